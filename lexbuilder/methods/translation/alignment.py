"""Link the words of sentences to those of their translations.

Model 1 (Brown and others 1993) with a diagonal prior starts an HMM (Vogel, Ney and Tillmann 1996).
The two directions are trained by agreement (Liang, Taskar and Klein 2006), on one sparse table.
"""

from collections.abc import Iterator

import numpy as np

from lexbuilder.methods.translation.alignment_kernels import (
    JUMPS,
    MAX_TOKENS,
    REACH,
    ExpectedCounts,
    Model,
    add,
    decode,
    expect,
)
from lexbuilder.methods.translation.alignment_table import (
    Pairs,
    counted_pairs,
    first_pairs,
    make_table,
    occurrences,
)
from lexbuilder.progress import Advance
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.links import Links, Sentences
from lexbuilder.workers import Workers

__all__ = ["MAX_TOKENS", "STEPS", "align"]

_MODEL_ONE_ROUNDS = 3
_HMM_ROUNDS = 3
STEPS = 1 + _MODEL_ONE_ROUNDS + _HMM_ROUNDS + 1

_CELLS_A_BLOCK = 1_000_000
_LEAST_KEPT_COUNT = 0.01
# Both make a rare word less sure of its translations, so that it does not collect stray words.
_ADDED_OCCURRENCES = 2.0
_DISCOUNT = 0.3
_UNLINKED = 0.1
_PRIOR_UNLINKED = 100
_LEAST_UNLINKED_SHARE = 0.02
_PRIOR_JUMPS = 100
_LEAST_FAR_JUMPS = 0.05

# The numbers of some sentence pairs, and the sum of their source lengths times target lengths.
_Block = tuple[Ints, int]


def align(
    source: Sentences, target: Sentences, workers: Workers, advance: Advance = lambda amount: None
) -> Links:
    """The links on which both directions agree, and those that complete multiword translations.

    A pair with an empty side, or with a side of over `MAX_TOKENS`, gets no links and teaches
    nothing. Time is O(pairs × source length × target length). Memory is about 10 bytes a source
    word, and 100 for each pair of words that meet often enough. Advances by `STEPS` in all.

    >>> starts = np.arange(0, 121, 2)
    >>> source = Sentences(np.int32([0, 1, 0, 2, 1, 2] * 20), starts)
    >>> target = Sentences(np.int32([1, 0, 0, 2, 1, 2] * 20), starts)
    >>> links = align(source, target, Workers(1))
    >>> links.source[:4].tolist(), links.target[:4].tolist()
    ([0, 1, 0, 1], [1, 0, 0, 1])
    """
    if len(source.starts) != len(target.starts):
        raise ValueError("The source and the target must have the same number of sentences.")
    lengths = np.diff(source.starts), np.diff(target.starts)
    usable = np.flatnonzero((np.minimum(*lengths) > 0) & (np.maximum(*lengths) <= MAX_TOKENS))
    sizes = np.zeros(len(source.starts), np.int64)
    if not len(usable):
        advance(STEPS)
        return Links(sizes, np.empty(0, np.uint16), np.empty(0, np.uint16))
    blocks = list(_blocks(usable, (lengths[0] * lengths[1])[usable]))

    model = _first_model(source, target, usable, workers)
    advance(1)
    for ordered in [False] * _MODEL_ONE_ROUNDS + [True] * _HMM_ROUNDS:
        model = _estimate(*_count(source, target, blocks, model, ordered, workers), model.seen)
        advance(1)

    decoded = list(workers.spread(lambda block: decode(source, target, *block, model), blocks))
    sizes[usable + 1] = np.concatenate([part for part, _ in decoded])
    places = (np.concatenate([links[:, side] for _, links in decoded]) for side in (0, 1))
    advance(1)
    return Links(np.cumsum(sizes), *places)


def _blocks(pairs: Ints, cells: Ints) -> Iterator[_Block]:
    cuts = np.flatnonzero(np.diff(np.cumsum(cells) // _CELLS_A_BLOCK)) + 1
    for block, sizes in zip(np.split(pairs, cuts), np.split(cells, cuts), strict=True):
        yield block, int(sizes.sum())


def _first_model(source: Sentences, target: Sentences, usable: Ints, workers: Workers) -> Model:
    words = int(max(source.words.max(), target.words.max())) + 1
    seen = occurrences(source, usable, words), occurrences(target, usable, words)
    pairs = first_pairs(source, target, usable, seen, workers)
    return _estimate(pairs, np.zeros((2, JUMPS + 1)), seen)


def _count(
    source: Sentences,
    target: Sentences,
    blocks: list[_Block],
    model: Model,
    ordered: bool,
    workers: Workers,
) -> tuple[Pairs, Floats]:
    """The expected counts of word pairs and of jumps, added up in the order of the blocks."""

    def count(block: _Block) -> ExpectedCounts:
        return expect(source, target, *block, model, ordered)

    counts, jumps = np.zeros(model.table.chances.shape), np.zeros(model.jumps.shape)
    for evidence in workers.spread(count, blocks):
        add(evidence, counts)
        jumps += evidence.jumps
    return counted_pairs(model.table, counts, _LEAST_KEPT_COUNT), jumps


def _estimate(pairs: Pairs, jumps: Floats, seen: tuple[Ints, Ints]) -> Model:
    """The model of these counts. What links leave of a word's occurrences stands for nothing."""
    words = len(seen[0])
    chances = np.empty(pairs.counts.shape, np.float32)
    unlinked = np.empty((2, words), np.float32)
    directions = (pairs.source, pairs.target), (pairs.target, pairs.source)
    for way, (given, chosen) in enumerate(directions):
        counts, occurring = pairs.counts[:, way], seen[1 - way]
        totals = (np.bincount(given, counts, words) + _ADDED_OCCURRENCES).astype(np.float32)
        chances[:, way] = counts * counts / (counts + _DISCOUNT) / totals[given]
        rest = occurring - np.bincount(chosen, counts, words)
        rest = np.maximum(rest, _LEAST_UNLINKED_SHARE * occurring)
        unlinked[way] = _UNLINKED * rest / (rest.sum() + _PRIOR_UNLINKED)
    table = make_table(pairs.source, pairs.target, chances, words)
    return Model(table, unlinked, _jump_chances(jumps), seen)


def _jump_chances(counts: Floats) -> Floats:
    """The prior favours the next word, and halves with each step away from it."""
    prior = np.append(0.5 ** np.abs(np.arange(JUMPS) - REACH - 1), 0.5)
    counts = counts + _PRIOR_JUMPS * prior / prior.sum()
    chances = (1 - _LEAST_FAR_JUMPS) * counts / counts.sum(axis=1, keepdims=True)
    chances[:, JUMPS] += _LEAST_FAR_JUMPS
    return chances.astype(np.float32)
