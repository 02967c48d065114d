"""Choose a sense's examples: whole, short and typical sentences that differ from each other."""

import numpy as np

from lexbuilder.methods.contexts.sentences import sentences_at
from lexbuilder.methods.senses.labels import Usage
from lexbuilder.methods.stream import Stream
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.results import Line
from lexbuilder.records.text import CONTEXT_TOKENS
from lexbuilder.records.vocabulary import Shape

EXAMPLES = 5
_CANDIDATES = 40
_SHORTEST, _LONGEST = 7, 24
# Two sentences are too alike if the shorter has this share of its tokens in the other.
_MOST_SHARED = 0.6


def examples(stream: Stream, usage: Usage, typical: Floats, cluster: Ints) -> list[Line]:
    """Of the most typical contexts, each is the one with the fewest flaws, given those before it.

    It is a flaw to be cut off, to be a heading or a list, to be long, and to be like an earlier
    example in wording, cluster or document.
    """
    text = stream.text
    rows = np.argsort(-typical, kind="stable")[: min(_CANDIDATES, max(len(typical) // 2, EXAMPLES))]
    own = usage.occurrences.only(rows)
    positions, lengths = own.positions(stream), own.length
    start, end = sentences_at(text, positions, CONTEXT_TOKENS + 1)
    is_cut = np.maximum(positions - start, end - 1 - positions) > CONTEXT_TOKENS
    end = np.maximum(end, positions + lengths)
    places = start[:, None] + np.arange((end - start).max())
    inside, tokens = places < end[:, None], text.tokens.take(places, mode="clip")
    shapes, sizes = text.vocabulary.shape[tokens], end - start
    is_prose = ((shapes == Shape.LOWER) & inside).sum(axis=1) >= 0.6 * sizes
    is_closed = shapes[np.arange(len(rows)), sizes - 1] == Shape.OPENER
    flaws = 4 * is_cut + 2 * ~(is_prose & is_closed) + 2 * (sizes < _SHORTEST) + (sizes > _LONGEST)
    segments = text.segment_of(positions)
    # A line runs on into any neighbouring sentences of its paragraph.
    flaws += 1 * (start > text.starts[segments]) + (end < text.starts[segments + 1])
    flaws = flaws + np.linspace(0, 1, len(rows))
    terms = np.where(inside, text.vocabulary.term[tokens], -1)
    cluster, source, chosen = cluster[rows], usage.contexts.source[rows], []
    # Whether each sentence has each term, and how many of its tokens each other one has too.
    distinct, term = np.unique(terms, return_inverse=True)
    times = np.zeros((len(rows), len(distinct)), np.float32)
    np.add.at(times, (np.nonzero(inside)[0], term.reshape(terms.shape)[inside]), np.float32(1))
    shared = np.minimum(times, 1) @ times.T
    alike = 8 * (shared >= _MOST_SHARED * np.minimum(sizes, sizes[:, None]))
    alike = alike + 0.5 * (cluster == cluster[:, None]) + (source == source[:, None])
    np.fill_diagonal(alike, np.inf)
    for _ in range(min(EXAMPLES, len(rows))):
        chosen.append(best := int(flaws.argmin()))
        flaws += alike[best]
    return text.lines_at(positions[chosen], lengths[chosen])
