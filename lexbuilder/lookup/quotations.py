"""Find quoted lines in the corpora again, by their words, in one pass over the text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from lexbuilder.db import corpora, texts
from lexbuilder.db.connection import Connection
from lexbuilder.lookup.finder import Finder
from lexbuilder.records.arrays import Ints
from lexbuilder.records.headword import Headword
from lexbuilder.records.printable import printable
from lexbuilder.records.results import Line
from lexbuilder.records.text import Text
from lexbuilder.text.language import Language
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
    finder = Finder(language, list(quoted))
    for text_id in corpora.text_ids(connection, language.code):
        for block in texts.blocks(connection, text_id, workers):
            for headword, (starts, lengths) in zip(quoted, finder.spans(block), strict=True):
                if len(starts):
                    _match(block, starts, lengths, quoted[headword], found[headword])
    return found


def _match(
    block: Text, positions: Ints, lengths: Ints, quoted: Sequence[Line], found: Found
) -> None:
    found.frequency += len(positions)
    # Spelling every line out would be slow, so the next token must fit first.
    rights = {line.right_context.strip() for line in quoted}
    spellings = block.vocabulary.spellings
    following = block.tokens.take(positions + lengths, mode="clip")
    fitting = [
        token
        for token in set(following.tolist())
        if "" in rights or any(r.startswith(printable(spellings[token]).strip()) for r in rights)
    ]
    by_words = {_words(line): line for line in quoted}
    rows = np.isin(following, fitting)
    for line in block.lines_at(positions[rows], lengths[rows]):
        # The same words may stand on several lines.
        if (own := by_words.get(_words(line))) and (
            own not in found.lines or own.line == line.line
        ):
            found.lines[own] = line


def _words(line: Line) -> tuple[str, ...]:
    parts = line.left_context, line.form, line.right_context
    return tuple("".join(part.split()) for part in parts)
