"""Name a sense's examples, pin them, and move them to another sense."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from lexbuilder.db import entries, senses
from lexbuilder.db.ids import sense_number
from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.analysis import Cluster, Evidence, Proposal, address_blob, addresses_of
from lexbuilder.records.results import ConcordanceLine, Example, Line
from lexbuilder.records.review import line_key
from lexbuilder.review import moved_translations
from lexbuilder.review.draft import Draft, DraftSense

# A line, its number among the sense's examples, its address, or its place as FILE:LINE.
LineName = Line | int | str
_MOST_EXAMPLES = 1_000_000
_MOVED = "+"


def find(workspace: Workspace, sense_id: str, names: Sequence[LineName]) -> list[Line]:
    """Any occurrence of the headword can be named. Where a file's line has several, the sense's."""
    number = sense_number(sense_id)
    with workspace.database.reading() as connection:
        currents = entries.by_ids(connection, list(entries.holding(connection, [number]).values()))
        if not currents:
            return []  # The draft will tell what became of it.
        [entry], [stored] = senses.read(connection, currents), senses.stored(connection, currents)
        [shown] = (one.examples for one in entry.senses if sense_number(one.sense_id) == number)
        [blobs] = (one.clusters for one in stored.senses if one.number == number)
        found: list[Line] = []
        for name in map(_parsed, names):
            if isinstance(name, Line):
                lines = [name.alone() if isinstance(name, ConcordanceLine) else name]
            elif isinstance(name, int) and name < _MOST_EXAMPLES:
                lines = [*shown[name - 1 : name]] if name > 0 else []
            elif not (lines := [line for line in shown if line.address == name]):
                from lexbuilder.lookup import concordance

                lines = concordance.at(workspace, connection, currents[0], name)
                own = [line for line in lines if line.address in addresses_of(b"".join(blobs))]
                lines = own or lines[:1]
            if not lines:
                written = ":".join(map(str, name)) if isinstance(name, tuple) else name
                raise NotFoundError(
                    f"{sense_id} has no example {written}. Give its number as `show` prints it "
                    f"(1 to {len(shown)}), or a FILE:LINE that holds {entry.word!r}."
                )
            found += lines
    return found


def pin(draft: Draft, sense: DraftSense, line: Line, pinned: bool) -> None:
    """A pinned example is shown first. One that belonged to another sense is moved."""
    if pinned:
        bring(draft, sense, line)
    key = line_key(line)
    sense.now.examples = [
        replace(one, pinned=pinned) if line_key(one) == key else one for one in sense.now.examples
    ]


def bring(draft: Draft, sense: DraftSense, line: Line) -> None:
    """Make the line an example of this sense, and an occurrence of no other."""
    key, example, weight = line_key(line), Example(**vars(line)), 0.0
    translations = []
    for other in draft.senses_of(sense.entry_id):
        if other is not sense:
            example = next((one for one in other.now.examples if line_key(one) == key), example)
            other.now.examples = [one for one in other.now.examples if line_key(one) != key]
            shows = draft.evidence(other)
            staying, going = moved_translations.parted(shows.renderings, {line.address})
            if (rest := without(shows.proposal, line)) != shows.proposal or any(going.values()):
                weight += shows.proposal.weight - rest.weight
                translations.append(going)
                draft.reshape(other, Evidence(rest, staying))
    if all(line_key(one) != key for one in sense.now.examples):
        sense.now.examples.append(example)
    shows = draft.evidence(sense)
    own = shows.proposal
    if line.address and not any(line.address in addresses_of(c.occurrences) for c in own.clusters):
        moved = Cluster(_MOVED, [], address_blob([line.address]))
        grown = replace(
            own,
            weight=own.weight + weight,
            occurrences=own.occurrences + 1,
            clusters=[*own.clusters, moved],
            model=own.model and msgspec.structs.replace(own.model, lacks_examples=True),
        )
        draft.reshape(
            sense, Evidence(grown, moved_translations.joined([shows.renderings, *translations]))
        )


def without(proposal: Proposal, line: Line) -> Proposal:
    def others(blob: bytes) -> bytes:
        return address_blob([one for one in addresses_of(blob) if one != line.address])

    clusters = [replace(one, occurrences=others(one.occurrences)) for one in proposal.clusters]
    left = proposal.occurrences - (clusters != proposal.clusters)
    return replace(
        proposal,
        weight=proposal.weight * left / proposal.occurrences
        if left < proposal.occurrences
        else proposal.weight,
        occurrences=left,
        clusters=[cluster for cluster in clusters if cluster.occurrences],
        examples=[one for one in proposal.examples if line_key(one) != line_key(line)],
        absent=others(proposal.absent),
    )


def _parsed(name: LineName) -> Line | int | tuple[str, int]:
    if not isinstance(name, str):
        return name
    file, _, number = name.strip().rpartition(":")
    if not (number.isascii() and number.isdigit() and len(number) < 19):
        raise InputError(f"{name!r} names no example. Give its number, or its place as FILE:LINE.")
    return (file, int(number)) if file else int(number)
