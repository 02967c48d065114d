"""The word aligner's work on sentence pairs: posteriors in both directions, counts and links.

In direction 0 each target word chooses a source word or none; direction 1 is the reverse.
A grid has a row for each word that chooses, and a column for each word to choose from.
"""

from typing import NamedTuple

import numpy as np

from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.translation.alignment_table import Table, look_up, nearness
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
_SCALES, _STAYS, _AHEAD, _ARRIVING, _INTO = range(5)  # The HMM's rows of working space.
_ZERO, _ONE = np.float32(0), np.float32(1)

_UNSEEN = np.float32(1e-7)
_DISPLACED = np.float32(0.03)
_LEAST_COUNT = 0.001
_PAIRS_A_JUMP_SAMPLE = 8
_LEAST_AGREEMENT = 0.3
# A word may join a link up to _GAP words away, as pomme joins potato - terre.
_GAP = 2
_NEIGHBOUR_SUPPORT = 0.3
_JOINING_POSTERIOR = 0.5
_JOINING_CHANCE = 0.1
_JOINING_COUNT = 1.5


class Model(NamedTuple):
    """The parameters of both directions."""

    table: Table
    unlinked: Floats  # (2, words): the chance that a word stands for nothing, in each direction.
    jumps: Floats  # (2, JUMPS + 1): the chance of each jump, from -REACH.
    seen: tuple[Ints, Ints]  # How often each source word and each target word occurs.


class ExpectedCounts(NamedTuple):
    """Expected counts, to be added up: `counts[k]` belongs to the table's slot `slots[k]`."""

    slots: Ints
    counts: Floats
    jumps: Floats


class _Chain(NamedTuple):
    """The HMM of one sentence pair in one direction: `words` choose among `length` columns.

    A path starts just before the first column and ends just after the last. A word that stands
    for nothing leaves it where it is. So does a displaced word, which may link to any column: a
    verb at the end of its clause would otherwise cost two far jumps, there and back.
    """

    words: Ints
    length: int
    unlinked: Floats
    jumps: Floats


@kernel
def expect(
    source: Sentences, target: Sentences, pairs: Ints, cells: int, model: Model, ordered: bool
) -> ExpectedCounts:
    """The counts on which the directions agree, by the HMM if `ordered` and else by Model 1.

    A link's count is the product of its two posteriors. That alone would starve all but one word
    of a multiword translation, so in the HMM an agreed link also supports its neighbours.
    """
    found, counts = np.empty(cells, np.int32), np.empty((cells, 2), np.float32)
    jumps = np.zeros((2, JUMPS + 1))
    slots, grids = _scratch()
    forward, backward = grids[0], grids[1]
    size = 0
    support = _NEIGHBOUR_SUPPORT if ordered else 0.0
    for number, pair in enumerate(pairs):
        left, right = _sentence(source, pair), _sentence(target, pair)
        sampled = number % _PAIRS_A_JUMP_SAMPLE == 0
        _posteriors(left, right, model, ordered, slots, grids, jumps, sampled)
        for i in range(len(left)):
            for j in range(len(right)):
                one, other = forward[j + 1, _FIRST + i], backward[i + 1, _FIRST + j]
                if max(one, other) < _LEAST_COUNT:
                    continue
                beside_j = beside_i = -one * other
                for k in range(max(j - _GAP, 0), min(j + _GAP + 1, len(right))):
                    beside_j += forward[k + 1, _FIRST + i] * backward[i + 1, _FIRST + k]
                for k in range(max(i - _GAP, 0), min(i + _GAP + 1, len(left))):
                    beside_i += forward[j + 1, _FIRST + k] * backward[k + 1, _FIRST + j]
                found[size] = slots[i, j]
                counts[size, 0] = one * (other + support * beside_j)
                counts[size, 1] = other * (one + support * beside_i)
                size += max(counts[size, 0], counts[size, 1]) > _LEAST_COUNT
    return ExpectedCounts(found[:size].copy(), counts[:size].copy(), jumps)


@kernel
def add(evidence: ExpectedCounts, totals: Floats) -> None:
    """Add the counts to `totals`, of shape (slots, 2)."""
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
    marks = np.empty((MAX_TOKENS, MAX_TOKENS), np.uint8)
    jumps = np.zeros((2, JUMPS + 1))
    slots, grids = _scratch()
    forward, backward = grids[0], grids[1]
    size = 0
    for number, pair in enumerate(pairs):
        left, right = _sentence(source, pair), _sentence(target, pair)
        # For plain True and False, numba would compile the HMM a second time.
        _posteriors(left, right, model, bool(1), slots, grids, jumps, bool(0))
        linked, found = marks[: len(left), : len(right)], slots[: len(left), : len(right)]
        for i in range(len(left)):
            for j in range(len(right)):
                agreement = forward[j + 1, _FIRST + i] * backward[i + 1, _FIRST + j]
                linked[i, j] = agreement > _LEAST_AGREEMENT
        _extend(linked, forward, found, model.table.chances[:, 0], left, model.seen[0])
        _extend(linked.T, backward, found.T, model.table.chances[:, 1], right, model.seen[1])
        for i in range(len(left)):
            for j in range(len(right)):
                if linked[i, j]:
                    links[size, 0], links[size, 1] = i, j
                    size += 1
                    sizes[number] += 1
    return sizes, links[:size].copy()


@kernel
def _extend(
    linked: Ints, grid: Floats, slots: Ints, chances: Floats, words: Ints, seen: Ints
) -> None:
    """Let each of `words` take the unlinked neighbours of its translation that it often has.

    The two words must have been linked elsewhere too, so a rare word collects nothing.
    """
    length = linked.shape[1]
    for i in range(len(words)):
        for step in range(2 * length):
            j = min(step, 2 * length - 1 - step)  # Rightwards, then back.
            if grid[j + 1, _FIRST + i] < _JOINING_POSTERIOR or linked[i, j]:
                continue
            chance = chances[slots[i, j]]
            usual = chance >= _JOINING_CHANCE and chance * seen[words[i]] >= _JOINING_COUNT
            if usual and not linked[:, j].any():
                linked[i, j] = linked[i, max(j - _GAP, 0) : j + _GAP + 1].any()


@kernel
def _sentence(side: Sentences, pair: int) -> Ints:
    return side.words[side.starts[pair] : side.starts[pair + 1]]


@kernel
def _scratch() -> tuple[Ints, Floats]:
    """Room for a pair's slots, for its two grids, and for two more that the HMM works in."""
    slots = np.empty((MAX_TOKENS, MAX_TOKENS), np.uint32)
    return slots, np.zeros((4, MAX_TOKENS + 2, _WIDTH), np.float32)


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
    """Set `grids[0][1 + j, _FIRST + i]` and `grids[1][1 + i, _FIRST + j]` to P(i links to j)."""
    look_up(model.table, left, right, slots)
    chances, forward, backward = model.table.chances, grids[0], grids[1]
    for i in range(len(left)):
        for j in range(len(right)):
            forward[j + 1, _FIRST + i] = chances[slots[i, j], 0] + _UNSEEN
            backward[i + 1, _FIRST + j] = chances[slots[i, j], 1] + _UNSEEN
    for way in range(2):
        words, length = (right, len(left)) if way == 0 else (left, len(right))
        grid, unlinked = grids[way], model.unlinked[way]
        if ordered:
            chain = _Chain(words, length, unlinked, model.jumps[way])
            _forward(chain, grid, grids[2], grids[3])
            _backward(chain, grid, grids[2], grids[3], jumps[way], count_jumps)
        else:
            _model_one(grid, words, length, unlinked)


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
def _forward(chain: _Chain, grid: Floats, reached: Floats, work: Floats) -> None:
    """Set `reached[r]` to where the path may be after r words, scaled to a sum of 1."""
    words, length, unlinked, jumps = chain
    padded = (length + _LANES) // _LANES * _LANES
    anywhere = jumps[JUMPS] / np.float32(length + 1)
    displaced = _DISPLACED / np.float32(length)
    for i in range(padded + 2 * _FIRST):
        reached[0, i] = work[_AHEAD, i] = work[_ARRIVING, i] = 0
    reached[0, _FIRST - 1] = 1
    for row in range(len(words)):
        for i in range(_LANES):
            grid[row + 1, _FIRST + length + i] = reached[row + 1, _FIRST + padded + i] = 0
        total = chances = _ZERO
        for i in range(padded):
            into = anywhere
            for jump in range(JUMPS):
                into += jumps[jump] * reached[row, i + (_FIRST + REACH - jump)]
            work[_INTO, i] = into
        for i in range(padded):
            total += work[_INTO, i] * grid[row + 1, _FIRST + i]
            chances += grid[row + 1, _FIRST + i]
        stay = work[_STAYS, row] = unlinked[words[row]] + displaced * chances
        scale = work[_SCALES, row] = _ONE / (total + stay)
        reached[row + 1, _FIRST - 1] = reached[row, _FIRST - 1] * stay * scale
        for i in range(padded):
            linked = work[_INTO, i] * grid[row + 1, _FIRST + i]
            reached[row + 1, _FIRST + i] = (linked + stay * reached[row, _FIRST + i]) * scale


@kernel
def _backward(
    chain: _Chain, grid: Floats, reached: Floats, work: Floats, counts: Floats, count_jumps: bool
) -> None:
    """After `_forward`, turn the chances in `grid` into posteriors, and add up the jumps taken."""
    words, length, _, jumps = chain
    padded = (length + _LANES) // _LANES * _LANES
    anywhere = jumps[JUMPS] / np.float32(length + 1)
    displaced = _DISPLACED / np.float32(length)
    total = _ZERO
    for i in range(-1, length):
        ending = anywhere + (jumps[REACH + length - i] if length - i <= REACH else _ZERO)
        work[_AHEAD, _FIRST + i] = ending
        total += ending * reached[len(words), _FIRST + i]
    for i in range(-1, length):
        work[_AHEAD, _FIRST + i] /= total
    for row in range(len(words) - 1, -1, -1):
        scale = work[_SCALES, row]
        stay, total, stayed = work[_STAYS, row] * scale, _ZERO, _ZERO
        for i in range(padded):
            arriving = grid[row + 1, _FIRST + i] * work[_AHEAD, _FIRST + i] * scale
            work[_ARRIVING, _FIRST + i] = arriving
            total += arriving
            stayed += reached[row, _FIRST + i] * work[_AHEAD, _FIRST + i]
        stayed += reached[row, _FIRST - 1] * work[_AHEAD, _FIRST - 1]
        share = displaced * scale * stayed
        for i in range(padded):
            linked = reached[row + 1, _FIRST + i] - stay * reached[row, _FIRST + i]
            linked *= work[_AHEAD, _FIRST + i]
            grid[row + 1, _FIRST + i] = linked + share * grid[row + 1, _FIRST + i]
        total *= anywhere
        if count_jumps:
            counts[JUMPS] += total
            for jump in range(JUMPS):
                taken, shift = _ZERO, _FIRST + REACH - jump
                for i in range(padded):
                    taken += work[_ARRIVING, _FIRST + i] * reached[row, i + shift]
                counts[jump] += taken * jumps[jump]
        for i in range(padded):
            onward = total + stay * work[_AHEAD, _FIRST + i]
            for jump in range(JUMPS):
                onward += jumps[jump] * work[_ARRIVING, i + (_FIRST - REACH + jump)]
            work[_AHEAD, _FIRST + i] = onward
        onward = total + stay * work[_AHEAD, _FIRST - 1]
        for step in range(1, REACH + 1):
            onward += jumps[REACH + step] * work[_ARRIVING, _FIRST - 1 + step]
        work[_AHEAD, _FIRST - 1] = onward
