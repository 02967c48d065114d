"""Link the words of sentences to those of their translations."""

from collections.abc import Iterator

import numpy as np

from lexbuilder.methods.alignment_kernels import (
    JUMPS,
    MAX_TOKENS,
    REACH,
    Model,
    add,
    decode,
    expect,
)
from lexbuilder.methods.alignment_table import Pairs, counted_pairs, first_pairs, make_table
from lexbuilder.progress import Advance
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.links import Links, Sentences
from lexbuilder.workers import Workers

__all__ = ["MAX_TOKENS", "STEPS", "align"]

_MODEL_ONE_ROUNDS = 3
_HMM_ROUNDS = 3
STEPS = _MODEL_ONE_ROUNDS + _HMM_ROUNDS + 2
_CELLS_A_BLOCK = 1_000_000
_NULL = 0.1
_SMOOTH = 2.0
_PRUNE = 0.01
_JP = 100.0
_FLAT = 0.0
_DISC = 0.0
P = np.array([1e-7, 0.0, 0.0, 0.2, 0, 0.001, 0, 0, 0, 0])


def align(
    source: Sentences, target: Sentences, workers: Workers, advance: Advance = lambda amount: None
) -> Links:
    lengths = np.diff(source.starts), np.diff(target.starts)
    usable = np.flatnonzero((np.minimum(*lengths) > 0) & (np.maximum(*lengths) <= MAX_TOKENS))
    bounds = np.zeros(len(source.starts), np.int64)
    if not len(usable):
        advance(STEPS)
        return Links(bounds, np.empty(0, np.uint16), np.empty(0, np.uint16))
    blocks = list(_blocks(usable, (lengths[0] * lengths[1])[usable]))
    model = _train(source, target, usable, blocks, workers, advance)
    decoded = workers.map(lambda block: decode(source, target, *block, model), blocks)
    sizes, links = zip(*decoded, strict=True)
    bounds[usable + 1] = np.concatenate(sizes)
    advance(1)
    return Links(
        np.cumsum(bounds), *(np.concatenate([part[:, side] for part in links]) for side in (0, 1))
    )


def _blocks(pairs: Ints, cells: Ints) -> Iterator[tuple[Ints, int]]:
    cuts = np.flatnonzero(np.diff(np.cumsum(cells) // _CELLS_A_BLOCK)) + 1
    for block, sizes in zip(np.split(pairs, cuts), np.split(cells, cuts), strict=True):
        yield block, int(sizes.sum())


def _train(source, target, usable, blocks, workers, advance):
    words = int(max(source.words.max(), target.words.max())) + 1
    seen = _seen(source, usable, words), _seen(target, usable, words)
    model = _estimate(
        first_pairs(source, target, usable, seen, workers), np.zeros((2, JUMPS + 1)), seen, True
    )
    advance(1)
    for ordered in [False] * _MODEL_ONE_ROUNDS + [True] * _HMM_ROUNDS:
        counts, jumps = np.zeros(model.table.chances.shape), np.zeros((2, JUMPS + 1))
        for evidence in workers.map(
            lambda block: expect(source, target, *block, model, ordered), blocks
        ):
            add(evidence, counts)
            jumps += evidence.jumps
        pairs = counted_pairs(model.table, counts, _PRUNE)
        del counts
        model = _estimate(pairs, jumps, seen, not ordered)
        advance(1)
    return model


def _seen(side, usable, words):
    kept = np.zeros(len(side.starts) - 1, bool)
    kept[usable] = True
    return np.bincount(side.words[np.repeat(kept, np.diff(side.starts))], minlength=words)


def _estimate(pairs: Pairs, jumps: Floats, seen, early) -> Model:
    words = len(seen[0])
    chances = np.empty(pairs.counts.shape, np.float32)
    unlinked = np.empty((2, words), np.float32)
    for way, (given, chosen) in enumerate([pairs[:2], pairs[1::-1]]):
        counts = pairs.counts[:, way]
        totals = np.bincount(given, counts, words)
        chances[:, way] = (counts * counts / (counts + _DISC + 1e-9)) / (totals + _SMOOTH)[given]
        left = np.maximum(
            seen[1 - way] - np.bincount(chosen, counts, words), 0.02 * seen[1 - way] + 0.01
        )
        unlinked[way] = _NULL * left / left.sum()
    prior = np.append(0.5 ** np.abs(np.arange(JUMPS) - REACH - 1), 0.5)
    jumps = jumps + _JP * prior / prior.sum()
    jumps /= jumps.sum(axis=1, keepdims=True)
    jumps *= 1 - _FLAT
    jumps[:, -1] += _FLAT
    table = make_table(pairs.source, pairs.target, chances, words)
    return Model(table, unlinked, jumps.astype(np.float32), seen, P)
