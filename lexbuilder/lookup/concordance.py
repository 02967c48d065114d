"""Corpus lines for a headword, read a block at a time and only as far as needed."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from lexbuilder.db import corpora, entries, texts
from lexbuilder.db.connection import Connection
from lexbuilder.errors import NotFoundError
from lexbuilder.lookup import headwords
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.arrays import Ints
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Line
from lexbuilder.text.language import Language
from lexbuilder.text.matching import Pattern

_LINES_AT_ONCE = 200


def of_word(workspace: Workspace, language: Language, typed: str, limit: int | None) -> list[Line]:
    """Every occurrence, in the order of the corpora."""
    with workspace.database.reading() as connection:
        headword = headwords.to_look_up(connection, language, typed)
        lines = list(islice(_all_lines(workspace, connection, language, headword), limit))
        if not lines:
            raise headwords.unknown(connection, language, typed)
    return lines


def of_sense(
    workspace: Workspace, language: Language, typed: str, sense_id: str, limit: int | None
) -> list[Line]:
    """The sampled occurrences that define a sense, in the order of the corpora."""
    with workspace.database.reading() as connection:
        entry = headwords.require_entry(connection, language, typed)
        clusters = entries.clusters(connection, [entry.analysis_id])[entry.analysis_id]
        blobs = [c.occurrences for c in clusters if c.sense_id == sense_id.strip().lower()]
        if not blobs:
            known = ", ".join(dict.fromkeys(cluster.sense_id for cluster in clusters))
            raise NotFoundError(f"{entry.word!r} has no sense {sense_id!r}. Its senses: {known}.")
        length = len(entry.headword.terms)
        addresses = np.sort(np.frombuffer(b"".join(blobs), "<i8"))
        return list(islice(_lines_at(workspace, connection, language, addresses, length), limit))


def _all_lines(
    workspace: Workspace, connection: Connection, language: Language, headword: Headword
) -> Iterator[Line]:
    for text_id in corpora.text_ids(connection, language.code):
        pattern = None
        for block in texts.blocks(connection, text_id, workspace.workers):
            if pattern is None:
                pattern = Pattern(headword, block.vocabulary, language)
                wanted = block.vocabulary.term == pattern.word
            if pattern.word < 0:
                break
            found = np.flatnonzero(wanted.take(block.tokens))
            found = found[pattern.matches(block, found)] - pattern.lead
            for first in range(0, len(found), _LINES_AT_ONCE):
                yield from block.lines_at(found[first : first + _LINES_AT_ONCE], len(pattern.terms))


def _lines_at(
    workspace: Workspace, connection: Connection, language: Language, addresses: Ints, length: int
) -> Iterator[Line]:
    for text_id in corpora.text_ids(connection, language.code):
        for block in texts.blocks(connection, text_id, workspace.workers, holding=addresses):
            positions = block.position_of(addresses)
            yield from block.lines_at(positions[positions >= 0], length)
