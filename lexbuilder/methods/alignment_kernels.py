"""The word aligner's work on sentence pairs: posteriors in both directions, counts and links.

In direction 0 each target word chooses a source word or none; direction 1 is the reverse.
A grid has a row for each word that chooses, and a column for each word to choose from.
"""

from typing import NamedTuple

import numpy as np

from lexbuilder.methods.alignment_table import Table, look_up, nearness
from lexbuilder.methods.kernel import kernel
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.links import Sentences

MAX_TOKENS = 250
# Jumps of up to REACH words have chances of their own. One more entry is for a jump to anywhere.
REACH = 7
JUMPS = 2 * REACH + 1
# Rows have margins and are worked in whole vectors, so that the inner loops have no edge cases.
_LANES = 8
_FIRST = 8
_WIDTH = 288
_ZERO, _ONE = np.float32(0), np.float32(1)
_LEAST_COUNT = 0.002


class Model(NamedTuple):
    table: Table
    unlinked: Floats  # (2, words): the chance that a word stands for nothing, in each direction.
    jumps: Floats  # (2, JUMPS + 1)
    seen: tuple[Ints, Ints]  # How often each source word and each target word occurs.
    P: Floats


class Evidence(NamedTuple):
    """Expected counts, to be added up: `counts[k]` belongs to the table's slot `slots[k]`."""

    slots: Ints
    counts: Floats
    jumps: Floats


@kernel
def expect(
    source: Sentences, target: Sentences, pairs: Ints, cells: int, model: Model, ordered: bool
) -> Evidence:
    """The counts on which the directions agree, by the HMM if `ordered` and else by Model 1."""
    found, counts = np.empty(cells, np.int32), np.empty((cells, 2), np.float32)
    jumps = np.zeros((2, JUMPS + 1))
    slots, grids = _scratch()
    forward, backward = grids[0], grids[1]
    size = 0
    near = model.P[1] if ordered else model.P[2]
    for number, pair in enumerate(pairs):
        left, right = _sentence(source, pair), _sentence(target, pair)
        _posteriors(left, right, model, ordered, slots, grids, jumps, number % 4 == 0)
        for i in range(len(left)):
            for j in range(len(right)):
                one, other = forward[j + 1, _FIRST + i], backward[i + 1, _FIRST + j]
                if max(one, other) < _LEAST_COUNT:
                    continue
                beside_j = beside_i = _ZERO
                for step in (-2, -1, 1, 2):
                    if 0 <= j + step < len(right):
                        beside_j += (
                            backward[i + 1, _FIRST + j + step] * forward[j + step + 1, _FIRST + i]
                        )
                    if 0 <= i + step < len(left):
                        beside_i += (
                            forward[j + 1, _FIRST + i + step] * backward[i + step + 1, _FIRST + j]
                        )
                found[size] = slots[i, j]
                counts[size, 0] = one * (other + near * beside_j)
                counts[size, 1] = other * (one + near * beside_i)
                size += max(counts[size, 0], counts[size, 1]) > model.P[5]
    return Evidence(found[:size].copy(), counts[:size].copy(), jumps)


@kernel
def add(evidence: Evidence, totals: Floats) -> None:
    slots, counts, _ = evidence
    for index, slot in enumerate(slots):
        totals[slot, 0] += counts[index, 0]
        totals[slot, 1] += counts[index, 1]


@kernel
def decode(
    source: Sentences, target: Sentences, pairs: Ints, cells: int, model: Model
) -> tuple[Ints, Ints]:
    """How many links each pair has, and their source and target positions, of shape (links, 2)."""
    sizes, links = np.zeros(len(pairs), np.int64), np.empty((cells, 2), np.uint16)
    jumps = np.zeros((2, JUMPS + 1))
    slots, grids = _scratch()
    forward, backward = grids[0], grids[1]
    size = 0
    for number, pair in enumerate(pairs):
        left, right = _sentence(source, pair), _sentence(target, pair)
        _posteriors(left, right, model, True, slots, grids, jumps, False)
        for i in range(len(left)):
            for j in range(len(right)):
                one, other = forward[j + 1, _FIRST + i], backward[i + 1, _FIRST + j]
                if one * other > model.P[3]:
                    links[size, 0], links[size, 1] = i, j
                    size += 1
                    sizes[number] += 1
    return sizes, links[:size].copy()


@kernel
def _sentence(side: Sentences, pair: int) -> Ints:
    return side.words[side.starts[pair] : side.starts[pair + 1]]


@kernel
def _scratch() -> tuple[Ints, Floats]:
    slots = np.empty((MAX_TOKENS, MAX_TOKENS), np.uint32)
    return slots, np.zeros((5, MAX_TOKENS + 2, _WIDTH), np.float32)


@kernel
def _posteriors(
    left: Ints,
    right: Ints,
    model: Model,
    ordered: bool,
    slots: Ints,
    grids: Floats,
    jumps: Floats,
    count_jumps: bool,
) -> None:
    """Fill `grids[0][1 + j, _FIRST + i]` and `grids[1][1 + i, _FIRST + j]` with P(i links to j)."""
    look_up(model.table, left, right, slots)
    chances, forward, backward = model.table.chances, grids[0], grids[1]
    floor = np.float32(model.P[0])
    for i in range(len(left)):
        for j in range(len(right)):
            forward[j + 1, _FIRST + i] = chances[slots[i, j], 0] + floor
            backward[i + 1, _FIRST + j] = chances[slots[i, j], 1] + floor
    for way in range(2):
        words, length = (right, len(left)) if way == 0 else (left, len(right))
        if ordered:
            _hmm(
                grids[way],
                words,
                length,
                model.unlinked[way],
                model.jumps[way],
                grids[2],
                grids[3],
                jumps[way],
                count_jumps,
            )
        else:
            _model_one(grids[way], words, length, model.unlinked[way])


@kernel
def _model_one(grid: Floats, words: Ints, length: int, unlinked: Floats) -> None:
    """Turn the chances in `grid` into posteriors, with a prior that favours the diagonal."""
    for row in range(len(words)):
        total = prior = _ZERO
        for i in range(length):
            weight = np.float32(nearness(i, length, row, len(words)))
            grid[row + 1, _FIRST + i] *= weight
            total += grid[row + 1, _FIRST + i]
            prior += weight
        scale = _ONE / (total + prior * unlinked[words[row]])
        for i in range(length):
            grid[row + 1, _FIRST + i] *= scale


@kernel
def _hmm(
    grid: Floats,
    words: Ints,
    length: int,
    unlinked: Floats,
    jumps: Floats,
    reached: Floats,
    work: Floats,
    counts: Floats,
    count_jumps: bool,
) -> None:
    """Turn the chances in `grid` into posteriors, by the scaled forward-backward algorithm.

    A path starts just before the first column and ends just after the last. A word that stands
    for nothing leaves it where it is. `reached[r]` is where it may be after r words.
    """
    last = len(words)
    padded = (length + _LANES) // _LANES * _LANES
    anywhere = jumps[JUMPS] / np.float32(length + 1)
    scales, ahead, arriving = 0, 1, 2

    for i in range(padded + 2 * _FIRST):
        reached[0, i] = work[ahead, i] = work[arriving, i] = 0
    reached[0, _FIRST - 1] = 1
    for row in range(last):
        for i in range(_LANES):
            grid[row + 1, _FIRST + length + i] = reached[row + 1, _FIRST + padded + i] = 0
        stay, total = unlinked[words[row]], _ZERO
        for i in range(padded):
            into = anywhere
            for jump in range(JUMPS):
                into += jumps[jump] * reached[row, i + (_FIRST + REACH - jump)]
            work[3 + 0, i] = into
        for i in range(padded):
            total += work[3, i] * grid[row + 1, _FIRST + i]
        scale = work[scales, row] = _ONE / (total + stay)
        reached[row + 1, _FIRST - 1] = reached[row, _FIRST - 1] * stay * scale
        for i in range(padded):
            linked = work[3, i] * grid[row + 1, _FIRST + i]
            reached[row + 1, _FIRST + i] = (
                linked + stay * reached[row, _FIRST + i]
            ) * scale + _TINY

    total = _ZERO
    for i in range(length + 1):
        work[ahead, _FIRST - 1 + i] = anywhere + (
            jumps[REACH + length + 1 - i] if length + 1 - i <= REACH else _ZERO
        )
        total += work[ahead, _FIRST - 1 + i] * reached[last, _FIRST - 1 + i]
    for i in range(padded):
        work[ahead, _FIRST + i] /= total
    for row in range(last - 1, -1, -1):
        scale, total = work[scales, row], _ZERO
        stay = unlinked[words[row]] * scale
        for i in range(padded):
            work[arriving, _FIRST + i] = grid[row + 1, _FIRST + i] * work[ahead, _FIRST + i] * scale
            total += work[arriving, _FIRST + i]
        for i in range(padded):
            grid[row + 1, _FIRST + i] = (
                reached[row + 1, _FIRST + i] - stay * reached[row, _FIRST + i]
            ) * work[ahead, _FIRST + i]
        total *= anywhere
        if count_jumps:
            counts[JUMPS] += total
            for jump in range(JUMPS):
                taken = _ZERO
                for i in range(padded):
                    taken += work[arriving, _FIRST + i] * reached[row, i + (_FIRST + REACH - jump)]
                counts[jump] += taken * jumps[jump]
        for i in range(padded):
            onward = total + stay * work[ahead, _FIRST + i]
            for jump in range(JUMPS):
                onward += jumps[jump] * work[arriving, i + (_FIRST - REACH + jump)]
            work[ahead, _FIRST + i] = onward


_TINY = np.float32(0)
