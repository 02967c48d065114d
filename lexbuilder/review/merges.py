"""Make one sense of several."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TypeVar

from lexbuilder.db import history
from lexbuilder.errors import InputError
from lexbuilder.records.analysis import Evidence, Proposal, absent_blob
from lexbuilder.records.models import merged
from lexbuilder.records.results import Kind, ReviewStatus
from lexbuilder.records.review import line_key
from lexbuilder.review import edits, moved_translations
from lexbuilder.review.draft import Draft, DraftSense

Item = TypeVar("Item")


def merge(draft: Draft, senses: Sequence[DraftSense]) -> None:
    """The first keeps its id, and takes in the others' occurrences and all that people said."""
    if len(senses) < 2:
        raise InputError("Merging takes two or more different senses.")
    kept, *others = senses
    check_one_entry(senses)
    shows = [draft.evidence(sense) for sense in senses]
    _merge_values(senses, history.typed_labels(draft.connection, kept.entry_id))
    joined = moved_translations.joined([one.renderings for one in shows])
    draft.reshape(kept, Evidence(_proposal([one.proposal for one in shows]), joined))
    for other in others:
        draft.remove(other)


def check_one_entry(senses: Sequence[DraftSense]) -> None:
    for other in senses:
        if other.entry_id != senses[0].entry_id:
            raise InputError(
                f"{senses[0].sense_id} is a sense of {senses[0].word!r}, and {other.sense_id} of "
                f"{other.word!r}. Give senses of one word."
            )


def _merge_values(senses: Sequence[DraftSense], typed_labels: set[str]) -> None:
    kept, every = senses[0].now, [sense.now for sense in senses]
    statuses = {values.status for values in every}
    best_first = ReviewStatus.APPROVED, ReviewStatus.PROPOSED, ReviewStatus.REJECTED
    status = next(status for status in best_first if status in statuses)
    # A rejected sense's label and translations fell with it. The corpus may propose them again.
    standing = [s for s in senses if s.now.status != ReviewStatus.REJECTED] or senses
    for sense in senses:
        if all(sense is not other for other in standing):
            sense.now.translations = {}
    kept.status = status
    # A typed label beats one that people have only seen. An import's own repeats its terms.
    kept.label = max(
        standing, key=lambda s: (s.now.label in typed_labels, bool(s.version and not s.now.source))
    ).now.label
    for name in ("headword", "part_of_speech", "subject", "concept_id", "source"):
        setattr(kept, name, next(filter(None, (getattr(values, name) for values in every)), ""))
    for name in ("definition", "note"):
        texts = dict.fromkeys(getattr(values, name) for values in every)
        setattr(kept, name, "\n".join(filter(None, texts)))

    # A translation that was rejected for one of them may be right for another.
    targets = {target for sense in senses for target, _ in sense.offered}
    open_ = {(to, one.text) for s in senses for to in targets for one in edits.standing(s, to)}
    choices = [item for values in every for item in values.translations.items()]
    kept.translations, ranks = {}, Counter[str]()
    for key, choice in sorted(choices, key=lambda item: best_first.index(item[1].status)):
        if key in kept.translations:
            first = kept.translations[key]
            details = {
                "grammar": first.grammar or choice.grammar,
                "note": first.note or choice.note,
                "forbidden": first.status == choice.status
                and (first.forbidden or choice.forbidden),
            }
            kept.translations[key] = first._replace(**details)  # type: ignore[arg-type]
        elif choice.status != ReviewStatus.REJECTED or choice.forbidden or key not in open_:
            ranks[key[0]] += 1
            kept.translations[key] = choice._replace(rank=ranks[key[0]])
    examples = _in_turn(values.examples for values in every)
    kept.examples = list({line_key(example): example for example in examples}.values())


def _proposal(parts: Sequence[Proposal]) -> Proposal:
    shown = [part for part in parts if part.occurrences] or parts[:1]
    occurrences = sum(part.occurrences for part in shown)
    scores: Counter[str] = Counter()
    for part in shown:
        for word, score in part.descriptors:
            scores[word] = max(scores[word], score)  # type: ignore[assignment]
    longest = max(len(part.descriptors) for part in shown)
    return replace(
        shown[0],
        kind=Kind.WORD if any(part.kind == Kind.WORD for part in shown) else shown[0].kind,
        weight=sum(part.weight for part in shown),
        confidence=round(sum(p.confidence * p.occurrences for p in shown) / max(occurrences, 1), 3),
        occurrences=occurrences,
        model=merged([part.model for part in parts]),
        absent=absent_blob(part.absent for part in parts),
        descriptors=list(scores.most_common(longest)),
        collocations=_best_of([part.collocations for part in shown]),
        nearest_words=_best_of([part.nearest_words for part in shown]),
        examples=_best_of([part.examples for part in shown]),
        # Each stays a branch of its own, so that a split by the tree parts them again.
        clusters=[
            replace(cluster, branch=chr(ord("a") + number) + cluster.branch)
            for number, part in enumerate(shown)
            for cluster in part.clusters
        ],
    )


def _in_turn(lists: Iterable[Sequence[Item]]) -> list[Item]:
    return [item for items in zip_longest(*lists) for item in items if item is not None]


def _best_of(lists: Sequence[Sequence[Item]]) -> list[Item]:
    return list(dict.fromkeys(_in_turn(lists)))[: max(map(len, lists))]
