"""Corpus lines for a headword, read a block at a time and only as far as needed."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from lexbuilder.db import corpora, senses, texts
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.db.ids import sense_number
from lexbuilder.errors import NotFoundError
from lexbuilder.lookup import headwords
from lexbuilder.lookup.finder import Finder
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.arrays import Ints
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import ConcordanceLine, Line
from lexbuilder.records.text import Text
from lexbuilder.text.language import Language

_LINES_AT_ONCE = 200


def find(
    workspace: Workspace,
    language: Language,
    typed: str,
    sense_id: str | None,
    targets: Sequence[Language],
    translation: str | None,
    limit: int | None,
) -> list[ConcordanceLine]:
    """Every occurrence, or the sampled ones that define a sense, in the order of the corpora."""
    with workspace.database.reading() as connection:
        if sense_id is None:
            headword = headwords.to_look_up(connection, language, typed)
            lines = _all_lines(workspace, connection, language, headword)
            if not (first := list(islice(lines, 1))):
                raise headwords.unknown(connection, language, typed)
            lines = chain(first, lines)
        else:
            entry = headwords.require_entry(connection, language, typed)
            headword, clusters = entry.headword, clusters_of(connection, entry, sense_id)
            lines = lines_in(workspace, connection, entry, clusters)
        if not targets:
            return [ConcordanceLine(**vars(line)) for line in islice(lines, limit)]
        from lexbuilder.lookup.aligned_lines import beside

        with workspace.in_turn:
            found = beside(workspace, language, targets, lines, headword, translation)
            return list(islice(found, limit))


def clusters_of(connection: Connection, entry: CurrentEntry, sense_id: str) -> list[bytes]:
    """The stored addresses of one of the entry's senses."""
    [stored] = senses.stored(connection, [entry])
    for sense in stored.senses:
        if sense.number == sense_number(sense_id):
            return sense.clusters
    known = ", ".join(sense.sense_id for sense in stored.senses)
    raise NotFoundError(f"{entry.word!r} has no sense {sense_id!r}. Its senses: {known}.")


def lines_in(
    workspace: Workspace, connection: Connection, entry: CurrentEntry, blobs: list[bytes]
) -> Iterator[Line]:
    """The lines at these stored addresses."""
    addresses = np.frombuffer(b"".join(blobs), "<i8")
    finder = Finder(Language(entry.language), [entry.headword])
    for text_id in corpora.text_ids(connection, entry.language):
        for block in texts.blocks(connection, text_id, workspace.workers, holding=addresses):
            positions = np.sort(block.position_of(addresses))
            positions = positions[positions >= 0]
            yield from block.lines_at(positions, finder.extents(block, positions)[0])


def at(
    workspace: Workspace, connection: Connection, entry: CurrentEntry, place: int | tuple[str, int]
) -> list[Line]:
    """The entry's occurrence at an address, or those on a line of a file, named by its ending."""
    holding = np.array([place]) if isinstance(place, int) else None
    language, lines = Language(entry.language), []
    for block, found, lengths in _occurrences(
        workspace, connection, language, entry.headword, holding
    ):
        if isinstance(place, int):
            own = block.address_of(found) == place
            lines += block.lines_at(found[own], lengths[own])
            continue
        segments = block.segment_of(found)
        # A wrapped paragraph runs on until the next one begins.
        first, following = block.lines[segments], block.lines.take(segments + 1, mode="clip")
        near = (first <= place[1]) & ((following > place[1]) | (following <= first))
        lines += [
            line
            for line in block.lines_at(found[near], lengths[near])
            if line.line == place[1] and f"/{line.file}".endswith(f"/{place[0]}")
        ]
    return lines


def _all_lines(
    workspace: Workspace, connection: Connection, language: Language, headword: Headword
) -> Iterator[Line]:
    for block, found, lengths in _occurrences(workspace, connection, language, headword):
        for first in range(0, len(found), _LINES_AT_ONCE):
            rows = slice(first, first + _LINES_AT_ONCE)
            yield from block.lines_at(found[rows], lengths[rows])


def _occurrences(
    workspace: Workspace,
    connection: Connection,
    language: Language,
    headword: Headword,
    holding: Ints | None = None,
) -> Iterator[tuple[Text, Ints, Ints]]:
    """Each block, or each that is `holding` these addresses, with the headword's spans."""
    finder = Finder(language, [headword])
    for text_id in corpora.text_ids(connection, language.code):
        for block in texts.blocks(connection, text_id, workspace.workers, holding):
            yield block, *finder.spans(block)[0]
