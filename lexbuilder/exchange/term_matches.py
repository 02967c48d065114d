"""Find the sense that an imported term belongs to."""

from collections.abc import Container, Iterator, Mapping, Sequence

from lexbuilder.records.exchange import ImportedSense
from lexbuilder.records.results import ReviewStatus
from lexbuilder.records.review import line_key, translation_name
from lexbuilder.review.draft import DraftSense
from lexbuilder.senses.adoption import may_match, only_sense, support

_LABEL_CHARACTERS = 60


def match(
    senses: Sequence[DraftSense],
    terms: Sequence[ImportedSense],
    peoples: Mapping[int, Container[str]],
) -> Iterator[tuple[ImportedSense, DraftSense | None]]:
    """Each term with the sense that has it already, or else the one that shows it, or else None.

    `peoples` has the values of each sense that people have set.
    """
    taken: set[int] = set()
    waiting = []
    for term in terms:
        # A sense of the file takes one of ours for itself, unless people have merged several.
        free = (s for s in senses if not term.is_sense or s.number not in taken or s.now.shape)
        if is_ban(term):
            yield from _ban(senses, term)
        elif same := next((s for s in free if _has(s, term, peoples.get(s.number, ()))), None):
            taken.add(same.number)
            yield term, same
        else:
            waiting.append(term)
    scored = [(_fit(sense, term), sense, at) for sense in senses for at, term in enumerate(waiting)]
    left = dict(enumerate(waiting))
    # A rejected sense is matched last, so that the row is reported rather than added beside it.
    scored.sort(key=lambda one: (one[1].now.status == ReviewStatus.REJECTED, -one[0]))
    for fit, sense, at in scored:
        if (
            fit
            and at in left
            and not (left[at].is_sense and (sense.number in taken or sense.now.source))
        ):
            taken.add(sense.number)
            yield left.pop(at), sense
    by_id = {s.sense_id: s for s in senses if not s.version and s.number not in taken}
    if len(terms) == len(left) == 1 and (term := terms[0]).status == ReviewStatus.APPROVED:
        shown = [sense.shown for sense in senses if sense.shown]
        if (only := only_sense(shown, term.word, term.part_of_speech)) and only.sense_id in by_id:
            yield left.pop(0), by_id[only.sense_id]
    yield from ((term, None) for term in left.values())


def is_ban(term: ImportedSense) -> bool:
    """A pair that is forbidden, whatever the sense."""
    return not term.is_sense and bool(term.translations) and term.status == ReviewStatus.REJECTED


def label_of(term: ImportedSense) -> str:
    texts = (one.translation for one in term.translations)
    label = " ".join(next(filter(None, (term.definition, term.subject, *texts)), term.word).split())
    return term.label or label[:_LABEL_CHARACTERS] + "…" * (len(label) > _LABEL_CHARACTERS)


def _ban(
    senses: Sequence[DraftSense], term: ImportedSense
) -> Iterator[tuple[ImportedSense, DraftSense | None]]:
    """It gets a rejected sense of its own, which keeps later builds from proposing it."""
    offering = [sense for sense in senses if sense.offered.keys() & _keys(term)]
    yield from ((term, sense) for sense in offering)
    if not any(
        sense.now.source and sense.shown and not sense.shown.occurrences for sense in offering
    ):
        yield term, None


def _has(sense: DraftSense, term: ImportedSense, peoples: Container[str]) -> bool:
    values, keys = sense.now, _keys(term)
    is_named_alike = label_of(term) == values.label or term.definition == values.definition != ""
    if sense.sense_id in (term.concept_id, term.sense_id):
        # Another lexicon has senses of these ids too, so something else must agree.
        lines = {*map(line_key, values.examples)} & {*map(line_key, term.lines)}
        if is_named_alike or lines or keys & sense.offered.keys():
            return True
    if not sense.version:
        return False
    if term.concept_id and values.concept_id and not values.shape:
        return term.concept_id == values.concept_id
    if term.concept_id == values.concept_id != "":
        return True
    if not _may_agree(values.part_of_speech, term.part_of_speech):
        return False
    chosen = (key in values.translations or translation_name(*key) in peoples for key in keys)
    return any(chosen) if keys else is_named_alike


def _fit(sense: DraftSense, term: ImportedSense) -> int:
    shown = sense.shown
    if not shown or term.status == ReviewStatus.REJECTED:
        return 0
    if not (
        may_match(shown, term.word) and _may_agree(sense.now.part_of_speech, term.part_of_speech)
    ):
        return 0
    # A draft translation finds its sense too, but never in order to approve it.
    usable = {ReviewStatus.APPROVED, term.status}
    own = (one for one in term.translations if one.status in usable)
    keys = {(one.target_language, one.translation.lower()) for one in own}
    if term.is_sense or shown.status == ReviewStatus.REJECTED:
        return support(shown, keys)
    return sum(
        t.count for t in shown.translations if (t.target_language, t.translation.lower()) in keys
    )


def _keys(term: ImportedSense) -> set[tuple[str, str]]:
    return {(one.target_language, one.translation) for one in term.translations}


def _may_agree(one: str, other: str) -> bool:
    return not one or not other or one == other
