"""Link the words of a new parallel text: by the aligner, or from the user's own alignments."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from lexbuilder.db import bitexts, corpora
from lexbuilder.formats.parallel import GivenLinks
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods import alignment
from lexbuilder.records.links import Links, Sentences
from lexbuilder.records.reading import ReadText
from lexbuilder.records.text import Text

# A small addition learns too little from itself, so earlier pairs make it up to this many.
_PAIRS_TO_LEARN_FROM = 100_000
_LAST_POSITION = np.iinfo(np.uint16).max


def align(workspace: Workspace, source: ReadText, target: ReadText) -> Links:
    count = len(source.text.lines)
    sides = [[source.text], [target.text]]
    if count < _PAIRS_TO_LEARN_FROM and workspace.database.exists():
        with workspace.database.reading() as connection:
            earlier = corpora.parallel_ids(connection, source.language, target.language)
            for texts in bitexts.first_pairs(
                connection, earlier, _PAIRS_TO_LEARN_FROM - count, workspace.workers
            ):
                for side, text in zip(sides, texts, strict=True):
                    side.append(text)
    joined = (
        Text.join(side, sum(len(text.tokens) for text in side), workspace.workers.memory.array)
        for side in sides
    )
    sentences = [Sentences(text.vocabulary.term[text.tokens], text.starts) for text in joined]
    with workspace.progress.step("Aligning words", alignment.STEPS) as advance:
        links = alignment.align(sentences[0], sentences[1], workspace.workers, advance)
    end = links.bounds[count]
    return Links(links.bounds[: count + 1], links.source[:end], links.target[:end])


def adopt(given: list[GivenLinks], source: Text, target: Text) -> Links:
    """Links between space-separated tokens become links between all of our tokens in each."""
    found = []
    sides = (
        _parts(text, [one.tokenised[side] for one in given])
        for side, text in enumerate([source, target])
    )
    for (links, _), ours, theirs in zip(given, *sides, strict=True):
        pairs = {(a, b) for i, j in links for a in ours[i] for b in theirs[j]}
        found.append(sorted(pair for pair in pairs if max(pair) <= _LAST_POSITION))
    flat = np.array([pair for pairs in found for pair in pairs], np.uint16).reshape(-1, 2)
    return Links(np.cumsum([0, *map(len, found)]), flat[:, 0].copy(), flat[:, 1].copy())


def _parts(text: Text, tokenised: list[bool]) -> Iterator[dict[int, list[int]]]:
    """For each segment, the tokens that lie in each of its space-separated parts.

    In a segment that came `tokenised`, each token is a part.
    """
    spellings = text.vocabulary.spellings
    gaps = [len(f"x{spelling}".split()) - 1 for spelling in spellings]
    for (start, end), as_given in zip(pairwise(text.starts.tolist()), tokenised, strict=True):
        parts, part = defaultdict(list), 0
        for position, token in enumerate(text.tokens[start:end].tolist()):
            part += gaps[token]
            parts[position if as_given else part].append(position)
        yield parts
