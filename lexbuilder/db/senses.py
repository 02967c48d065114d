"""Read senses as users see them: what the corpus shows, under what people have decided."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from lexbuilder.db import decisions, proposals, translations
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.db.ids import in_batches, public_id
from lexbuilder.db.proposals import split_list
from lexbuilder.db.schema import cluster, proposal, reviewed_sense
from lexbuilder.records.analysis import Rendering, Transfer
from lexbuilder.records.results import Entry, Example, Kind, ReviewStatus, Sense, Translation
from lexbuilder.records.review import Choice, Values

SENSES = proposal.outerjoin(reviewed_sense, reviewed_sense.c.id == proposal.c.sense_id)
STATUS = sa.func.coalesce(reviewed_sense.c.status, str(ReviewStatus.PROPOSED))
_NO_RENDERING = Rendering("", "", 0, 0, b"", [])
_NO_CHOICE = Choice(ReviewStatus.PROPOSED, 0)


class StoredSense(NamedTuple):
    """What it takes to place contexts in a sense. Each of `clusters` is a blob of addresses."""

    number: int
    kind: Kind
    label: str
    share: float
    weight: float
    status: ReviewStatus
    is_reviewed: bool
    first_run: int
    shifted_run: int
    clusters: list[bytes]
    absent: bytes
    part_of_speech: str
    headword: str
    definition: str
    is_imported: bool

    @property
    def sense_id(self) -> str:
        return public_id(self.number)


class StoredEntry(NamedTuple):
    current: CurrentEntry
    senses: list[StoredSense]


def stored(
    connection: Connection, currents: Sequence[CurrentEntry], occurrences: bool = True
) -> list[StoredEntry]:
    ids = [current.analysis_id for current in currents]
    blobs, found = defaultdict(list), defaultdict(list)
    query = sa.select(cluster.c.sense_id, cluster.c.occurrences).order_by(*cluster.primary_key)
    for number, blob in in_batches(connection, query, cluster.c.analysis_id, ids * occurrences):
        blobs[number].append(blob)
    p = proposal.c
    query = sa.select(
        *(p.analysis_id, p.sense_id, p.kind, sa.func.coalesce(reviewed_sense.c.label, p.label)),
        *(p.share, p.weight, STATUS, reviewed_sense.c.version, p.first_run, p.shifted_run),
        p.absent if occurrences else sa.null(),
        sa.func.coalesce(sa.func.nullif(reviewed_sense.c.part_of_speech, ""), p.part_of_speech),
        sa.func.coalesce(sa.func.nullif(reviewed_sense.c.headword, ""), p.headword),
        *(reviewed_sense.c.definition, reviewed_sense.c.source),
    )
    rows = in_batches(connection, query.select_from(SENSES).order_by(p.rank), p.analysis_id, ids)
    for key, number, kind, label, share, weight, status, version, first, last, *rest in rows:
        absent, part, written, definition, source = rest
        facts = share, weight, ReviewStatus(status), bool(version), first, last
        said = part, written, definition or "", bool(source)
        found[key].append(
            StoredSense(number, Kind(kind), label, *facts, blobs[number], absent or b"", *said)
        )
    return [StoredEntry(current, found[current.analysis_id]) for current in currents]


def read(
    connection: Connection,
    currents: Sequence[CurrentEntry],
    examples: bool = True,
    aligned: bool = True,
) -> list[Entry]:
    """`examples` of the senses, and `aligned` ones of their translations, take most of the time."""
    ids = [one.analysis_id for one in currents]
    entry_ids = [one.entry_id for one in currents if one.experiment is None]
    lines = proposals.examples(connection, ids if examples else [])
    decided = decisions.read(connection, entry_ids, examples)
    transfers = translations.read(connection, entry_ids, examples=aligned, occurrences=False)
    rows = defaultdict(list)
    query = sa.select(*(c for c in proposal.c if c.name != "absent")).order_by(proposal.c.rank)
    for row in in_batches(connection, query, proposal.c.analysis_id, ids):
        rows[row[0]].append(row)

    def sense(current: CurrentEntry, row: Any) -> Sense:
        _, number, _, kind, share, _, confidence, occurrences, first_run, shifted_run = row[:10]
        label, part_of_speech, *lists, written = row[10:]
        _, version, values = decided.get(number) or (0, 0, Values(ReviewStatus.PROPOSED, label))
        own = transfers[current.entry_id]
        offered = offered_to(number, values.translations, own)
        descriptors, collocations, nearest_words = map(split_list, lists)
        return Sense(
            public_id(number),
            Kind(kind),
            values.label,
            share,
            confidence,
            values.status,
            occurrences,
            descriptors,
            collocations,
            nearest_words,
            values.examples or [Example(**vars(line)) for line in lines[number]],
            [one for one, _ in offered],
            [target for target, transfer in own.items() if not transfer.renderings.get(number)],
            values.headword or written or current.word,
            values.part_of_speech or part_of_speech,
            values.definition,
            values.note,
            values.subject,
            values.concept_id,
            values.source,
            version,
            first_run,
            shifted_run,
        )

    return [
        Entry(
            current.language,
            current.word,
            current.headword.basis,
            current.frequency,
            current.undivided,
            current.settings.method,
            current.run_id,
            [sense(current, row) for row in rows[current.analysis_id]],
            current.termhood,
            current.keyness,
            current.abbreviation,
            current.long_form,
        )
        for current in currents
    ]


def offered_to(
    number: int, choices: Mapping[tuple[str, str], Choice], transfers: Mapping[str, Transfer]
) -> list[tuple[Translation, bytes]]:
    """A sense's translations, each with its occurrences.

    For each target, those that people chose come first, then the corpus's, then the rejected.
    """
    shown = {
        (target, one.translation): one
        for target, transfer in transfers.items()
        for one in transfer.renderings.get(number, [])
    }
    found = []
    for target, text in {**choices, **shown}:
        one = shown.get((target, text), _NO_RENDERING)
        status, _, grammar, note, forbidden = choices.get((target, text)) or _NO_CHOICE
        facts = one.count, one.probability, status, one.examples, grammar or one.grammar
        found.append((Translation(target, text, *facts, note, forbidden), one.occurrences))
    return sorted(found, key=lambda f: (f[0].target_language, f[0].status == ReviewStatus.REJECTED))


def offers(
    connection: Connection, entries: Sequence[StoredEntry], target: str, occurrences: bool = True
) -> dict[int, list[tuple[Translation, bytes]]]:
    """By sense, its translations into one language, with their occurrences."""
    ids = [entry.current.entry_id for entry in entries]
    decided = decisions.read(connection, ids, examples=False)
    transfers = translations.read(connection, ids, target, examples=False, occurrences=occurrences)
    found = {}
    for current, senses in entries:
        for number in (sense.number for sense in senses):
            choices = decided[number].values.translations if number in decided else {}
            own = {key: choice for key, choice in choices.items() if key[0] == target}
            found[number] = offered_to(number, own, transfers[current.entry_id])
    return found
