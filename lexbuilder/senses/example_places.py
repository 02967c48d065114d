"""Keep the reviewed senses' own examples pointing to where their lines now stand.

A new edition moves lines, and a JSON export of the first release names them only by file and line.
"""

from collections.abc import Iterator

import numpy as np

from lexbuilder.db import decisions, entries
from lexbuilder.lookup import occurrences
from lexbuilder.lookup.finder import Finder
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.stream import Stream
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Example, Line
from lexbuilder.records.review import line_key
from lexbuilder.text.language import Language


def update(workspace: Workspace, language: Language, words: list[str]) -> None:
    stream = workspace.stream(language)
    with workspace.database.reading() as connection:
        wanted = set(words)
        currents = [c for c in entries.reviewed(connection, language.code) if c.word in wanted]
        headwords = {current.entry_id: current.headword for current in currents}
        decided = decisions.read(connection, list(headwords))
    moves = [
        (number, *move)
        for number, (entry_id, _, values) in decided.items()
        for move in _moves(stream, language, headwords[entry_id], values.examples)
    ]
    if moves:
        with workspace.database.writing() as connection:
            decisions.set_places(connection, moves)


def _moves(
    stream: Stream, language: Language, headword: Headword, examples: list[Example]
) -> Iterator[tuple[Line, Line]]:
    text = stream.text
    examples = [one for one in examples if one.file]
    positions = text.position_of(np.array([one.address for one in examples], np.int64))
    segments = text.segment_of(positions).tolist()
    for old, position, segment in zip(examples, positions.tolist(), segments, strict=True):
        if position >= 0:
            place = *text.documents[text.document[segment]], text.lines[segment]
            if place == (old.corpus, old.file, old.document, old.line):
                continue
            found = np.array([position])
        else:
            found = occurrences.find(stream, language, headword).positions(stream)
            found = found[text.lines[text.segment_of(found)] == old.line]
        lines = text.lines_at(found, Finder(language, [headword]).extents(text, found)[0])
        if new := next((x for x in lines if position >= 0 or line_key(x) == line_key(old)), None):
            yield old, new
