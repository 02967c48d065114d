"""Make two senses of one. The parts are described and translated from the text, as in a run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lexbuilder.db import analyses, entries, proposals, senses
from lexbuilder.db.ids import public_id
from lexbuilder.errors import ConflictError, InputError
from lexbuilder.lookup import occurrences
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.blas import single_threaded
from lexbuilder.methods.contexts.embedder import Embedder
from lexbuilder.methods.senses import halves, kmeans, model_fit
from lexbuilder.methods.senses.description import add_nearest_words
from lexbuilder.methods.senses.division import Division, FoundSense
from lexbuilder.methods.senses.placer import Candidate
from lexbuilder.records.analysis import ADDRESS_BYTES, Evidence, Proposal
from lexbuilder.records.results import Example, Kind, Line, ReviewStatus
from lexbuilder.records.review import Values, line_key
from lexbuilder.records.text import addresses_in
from lexbuilder.review import moved_translations
from lexbuilder.review.draft import Draft, DraftSense
from lexbuilder.senses import stored_models
from lexbuilder.senses.analyst import make_describer
from lexbuilder.senses.stored_models import ModelledEntry
from lexbuilder.senses.transfers import Translator
from lexbuilder.text.language import Language

_NEW = 0
# A translation that people chose goes with the part that has this much of its occurrences.
_NEARLY_ALL = 0.8


class Parts(NamedTuple):
    """`before` is the sense that was divided, and `chosen` the lines that were to leave it."""

    before: Proposal
    staying: Evidence
    leaving: Evidence
    chosen: Sequence[Line]


def divide(workspace: Workspace, number: int, chosen: Sequence[Line]) -> Parts | None:
    """By the `chosen` lines, or without any by the tree. This takes no lock."""
    with workspace.database.reading() as connection:
        currents = entries.by_ids(connection, list(entries.holding(connection, [number]).values()))
        if not currents:
            return None
        language = Language(currents[0].language)
        stored = senses.stored(connection, currents)
        [entry] = stored_models.load(workspace, connection, language, stored)
        [own] = proposals.read(connection, [entry.current.analysis_id]).values()
    [before] = (one for one in own if one.number == number)
    if before.occurrences < 2 or not entry.representation:
        raise _too_few(number)
    stream = workspace.stream(workspace.language(language.code))
    embedder = workspace.embedder(entry.representation, stream.text.vocabulary)
    with single_threaded():
        staying, leaving = _describe(workspace, embedder, entry, own, before, chosen)
        parted = _parted(entry, staying, leaving)
        transfers = {}
        if targets := workspace.targets(language):
            units = occurrences.units_of(workspace, language, [])
            for target in targets:
                transfers[target.code] = Translator(workspace, language, target, units)(
                    embedder, parted
                )
    shows = [
        Evidence(
            part, {to: found.renderings.get(part.number, []) for to, found in transfers.items()}
        )
        for part in (staying, leaving)
    ]
    return Parts(before, shows[0], shows[1], chosen)


def split(draft: Draft, sense: DraftSense, parts: Parts | None) -> None:
    """The part that stays keeps the id and the decisions. The other is proposed."""
    if parts is None or draft.evidence(sense).proposal != parts.before:
        raise ConflictError(f"{sense.sense_id} changed while it was being split. Try again.", [])
    gone = set(addresses_in([one.occurrences for one in parts.leaving.proposal.clusters]).tolist())
    placed = [one.occurrences for own in parts.leaving.renderings.values() for one in own]
    stays, leaves = moved_translations.parted(
        draft.evidence(sense).renderings,
        gone | set(addresses_in(placed).tolist()),
        [parts.staying.renderings, parts.leaving.renderings],
    )
    staying = Evidence(replace(parts.staying.proposal, absent=parts.before.absent), stays)
    leaving = Evidence(parts.leaving.proposal, leaves)
    [number] = analyses.sense_numbers(draft.connection, 1)
    values = Values(ReviewStatus.PROPOSED, leaving.proposal.label, shape=draft.change_id)
    draft.create(number, sense.entry_id, sense.language, sense.word, values, leaving)
    draft.reshape(sense, staying)
    old = sense.now
    if not sense.version:
        old.label = staying.proposal.label
    values.headword = old.headword
    # What people typed holds for both parts. Otherwise each has what its own lines show.
    if old.part_of_speech == parts.before.part_of_speech:
        old.part_of_speech = staying.proposal.part_of_speech
    else:
        values.part_of_speech = old.part_of_speech
    chosen = [Example(**vars(line)) for line in parts.chosen]
    keys = set(map(line_key, chosen))
    goes = [one for one in old.examples if one.address in gone or line_key(one) in keys]
    values.examples = _filled(goes + chosen, leaving.proposal)
    old.examples = _filled([one for one in old.examples if one not in goes], staying.proposal)
    for target, text in list(old.translations):
        left, stayed = (
            sum(one.count for one in part.renderings.get(target, []) if one.translation == text)
            for part in (leaving, staying)
        )
        if old.translations[target, text].status == ReviewStatus.REJECTED:
            values.translations[target, text] = old.translations[target, text]
        elif left > _NEARLY_ALL * (left + stayed):
            values.translations[target, text] = old.translations.pop((target, text))
    approved = (one.status == ReviewStatus.APPROVED for one in values.translations.values())
    if old.status == ReviewStatus.APPROVED and any(approved):  # Else exports would lose them.
        values.status = ReviewStatus.APPROVED


def _describe(
    workspace: Workspace,
    embedder: Embedder,
    entry: ModelledEntry,
    own: list[Proposal],
    before: Proposal,
    chosen: Sequence[Line],
) -> tuple[Proposal, Proposal]:
    """The whole entry is described, since descriptors tell a sense from the others."""
    current, language = entry.current, Language(entry.current.language)
    stream = workspace.stream(language)
    clusters = [(at, cluster) for at, one in enumerate(own) for cluster in one.clusters]
    addresses = addresses_in([cluster.occurrences for _, cluster in clusters])
    sizes = [len(cluster.occurrences) // ADDRESS_BYTES for _, cluster in clusters]
    located, present = occurrences.at(stream, language, current.headword, addresses)
    cluster = np.repeat(np.arange(len(clusters)), sizes)[present]
    sense_of = np.array([at for at, _ in clusters])[cluster]
    place = own.index(before)
    inside = sense_of == place
    if inside.sum() < 2:
        raise _too_few(before.number)
    contexts = embedder.contexts(stream, located)
    vectors = entry.placer(embedder).vectors(contexts)
    if chosen:
        named = np.isin(contexts.address[inside], [line.address for line in chosen])
        if named.all() or not named.any():
            raise InputError(
                f"Choose some, but not all, of the corpus lines that {public_id(before.number)} "
                "rests on. `lexbuilder concordance WORD --sense ID` lists them."
            )
        leaves = halves.by_examples(vectors[inside], cluster[inside], named)
    else:
        numbers, of_context, counts = np.unique(cluster[inside], False, True, True)
        branches = [clusters[number][1].branch for number in numbers.tolist()]
        if leaving := halves.by_tree(branches, counts.tolist()):
            leaves = np.array(leaving)[of_context]
        else:
            leaves = halves.by_contexts(vectors[inside])
    sense_of[np.flatnonzero(inside)[leaves]] = len(own)

    each = [one.weight for one in own] + [before.weight * leaves.mean()]
    each[place] -= each[-1]
    kept = np.unique(sense_of).tolist()
    # A phrase's frame holds for neither part.
    kind = Kind.WORD if before.kind == Kind.PHRASE else before.kind
    found = [FoundSense(kind, each[at] + 1e-9, before.confidence) for at in kept]
    pairs, cluster = np.unique(cluster * len(kept) + kmeans.renumber(sense_of), False, True)
    paths = [clusters[number][1].branch for number in (pairs // len(kept)).tolist()]
    division = Division(np.arange(len(cluster)), vectors, cluster, pairs % len(kept), found, paths)
    described, centres = make_describer(workspace, language).describe(located, contexts, division)
    add_nearest_words(embedder, described, [current.word] * len(described), centres)
    fitted = model_fit.fit(embedder, division.known(contexts))
    described = [replace(one, model=model) for one, model in zip(described, fitted, strict=True)]
    runs = {"first_run": before.first_run, "shifted_run": before.shifted_run}
    staying, left = (
        replace(described[kept.index(at)], weight=float(each[at]), number=number, **runs)
        for at, number in [(place, before.number), (len(own), _NEW)]
    )
    return staying, left


def _parted(entry: ModelledEntry, staying: Proposal, leaving: Proposal) -> ModelledEntry:
    place = [sense.number for sense in entry.senses].index(staying.number)
    own, candidates = [*entry.senses], [*entry.candidates]
    whole, _ = own.pop(place), candidates.pop(place)
    for part in (staying, leaving):
        assert part.model is not None
        share = whole.share * part.occurrences / (staying.occurrences + leaving.occurrences)
        blobs = [cluster.occurrences for cluster in part.clusters]
        own.append(whole._replace(number=part.number, clusters=blobs, absent=b""))
        candidates.append(Candidate(part.model, part.kind, share))
    return entry._replace(senses=own, candidates=candidates)


def _filled(examples: list[Example], proposal: Proposal) -> list[Example]:
    """Those that people have seen, made up to the usual number from the part's own."""
    first = {line_key(example): example for example in reversed(examples)}
    fresh = [Example(**vars(line)) for line in proposal.examples if line_key(line) not in first]
    kept = [first[key] for key in dict.fromkeys(map(line_key, examples))]
    return kept + fresh[: max(len(proposal.examples) - len(kept), 0)]


def _too_few(number: int) -> InputError:
    return InputError(
        f"The corpus has too few lines of {public_id(number)} to split it. "
        "`lexbuilder sense add` makes a sense without any."
    )
