"""A sense's lines, from the text in memory."""

from collections.abc import Sequence

import numpy as np

from lexbuilder.db import corpora, senses
from lexbuilder.db.ids import sense_number
from lexbuilder.lookup import aligned_lines, concordance, headwords
from lexbuilder.lookup.finder import Finder
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.arrays import Ints
from lexbuilder.records.results import Line
from lexbuilder.records.sense_lines import LinePage, TranslatedLine
from lexbuilder.records.text import addresses_in
from lexbuilder.text.language import Language

# Fibonacci hashing: 2⁶⁴ divided by the golden ratio.
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


def has_text(workspace: Workspace, language: Language) -> bool:
    with workspace.database.reading() as connection:
        return bool(corpora.text_ids(connection, language.code))


def lines(
    workspace: Workspace,
    language: Language,
    targets: Sequence[Language],
    typed: str,
    sense_id: str,
    part: slice,
) -> LinePage:
    """The sense's examples, then the other occurrences that define it, in a mixed order."""
    with workspace.database.reading() as connection:
        current = headwords.require_entry(connection, language, typed)
        addresses = addresses_in(concordance.clusters_of(connection, current, sense_id))
        [entry] = senses.read(connection, [current], aligned=False)
    [sense] = (one for one in entry.senses if sense_number(one.sense_id) == sense_number(sense_id))
    examples: list[Line] = [*sense.examples]
    if not has_text(workspace, language):
        return LinePage([TranslatedLine(line, {}) for line in examples[part]], len(examples))
    with workspace.in_turn:
        text = workspace.stream(language).text
        first = np.array([line.address for line in examples], np.int64)
        others = np.setdiff1d(addresses, first)
        others = text.position_of(others[mixed_order(others)])
        every = np.concatenate([text.position_of(first), others[others >= 0]])
        positions, found = every[part], examples[part]
        lengths, gaps = Finder(language, [current.headword]).extents(text, positions)
        found += text.lines_at(positions[len(found) :], lengths[len(found) :])
        aligned = {
            target.code: aligned_lines.at(
                workspace.renderer(language, target), positions, lengths, gaps
            )
            for target in targets
        }
    return LinePage(
        [
            TranslatedLine(line, {code: own[row] for code, own in aligned.items() if row in own})
            for row, line in enumerate(found)
        ],
        len(every),
    )


def mixed_order(addresses: Ints) -> Ints:
    """An order that scatters neighbours, and in which no address's place depends on the others."""
    return np.argsort(addresses.astype(np.uint64) * _SCATTER)
