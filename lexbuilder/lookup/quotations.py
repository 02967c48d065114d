"""Find quoted lines in the corpora again, by their words, in one pass over the text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from lexbuilder.db import corpora, texts
from lexbuilder.db.connection import Connection
from lexbuilder.records.arrays import Ints
from lexbuilder.records.headword import Headword
from lexbuilder.records.printable import printable
from lexbuilder.records.results import Line
from lexbuilder.records.text import Text
from lexbuilder.text.language import Language
from lexbuilder.text.patterns import Pattern
from lexbuilder.workers import Workers


@dataclass
class Found:
    """A headword's `frequency`, and the corpus's own line for each quotation that it still has."""

    frequency: int = 0
    lines: dict[Line, Line] = field(default_factory=dict)


def find(
    connection: Connection,
    workers: Workers,
    language: Language,
    quoted: Mapping[Headword, Sequence[Line]],
) -> dict[Headword, Found]:
    found = {headword: Found() for headword in quoted}
    for text_id in corpora.text_ids(connection, language.code):
        patterns = None
        for block in texts.blocks(connection, text_id, workers):
            vocabulary = block.vocabulary
            if patterns is None:
                patterns = {one: Pattern(one, vocabulary, language) for one in quoted}
                words = [pattern.word for pattern in patterns.values() if pattern.word >= 0]
                is_wanted = np.isin(vocabulary.term, words)
            anchors = np.flatnonzero(is_wanted.take(block.tokens))
            terms = vocabulary.term[block.tokens[anchors]]
            for headword, pattern in patterns.items():
                if pattern.word >= 0 and len(own := anchors[terms == pattern.word]):
                    positions = own[pattern.matches(block, own)] - pattern.lead
                    _match(block, positions, len(headword.terms), quoted[headword], found[headword])
    return found


def _match(block: Text, positions: Ints, length: int, quoted: Sequence[Line], found: Found) -> None:
    found.frequency += len(positions)
    # Spelling every line out would be slow, so the next token must fit first.
    rights = {line.right_context.strip() for line in quoted}
    spellings = block.vocabulary.spellings
    following = block.tokens.take(positions + length, mode="clip")
    fitting = [
        token
        for token in set(following.tolist())
        if "" in rights or any(r.startswith(printable(spellings[token]).strip()) for r in rights)
    ]
    by_words = {_words(line): line for line in quoted}
    for line in block.lines_at(positions[np.isin(following, fitting)], length):
        # The same words may stand on several lines.
        if (own := by_words.get(_words(line))) and (
            own not in found.lines or own.line == line.line
        ):
            found.lines[own] = line


def _words(line: Line) -> tuple[str, ...]:
    parts = line.left_context, line.form, line.right_context
    return tuple("".join(part.split()) for part in parts)
