"""The word aligner's table: how likely each of two words is to translate the other."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.kernel import kernel
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.links import Sentences
from lexbuilder.workers import Workers

EMPTY = -1
# Any more, and in a small text the word order would outweigh which words occur together.
_TENSION = 1.0
_LEAST_SHARE = 1e-3
_TOKENS_A_BLOCK = 200_000


class Pairs(NamedTuple):
    """Pairs of words, and `counts[:, 0]` and `counts[:, 1]` for the two directions."""

    source: Ints
    target: Ints
    counts: Floats


class Table(NamedTuple):
    """A small hash table for each source word, so that one search serves both directions.

    Word w owns the slots `rows[w] : rows[w + 1]`, and `keys` holds their target words.
    `chances` is (slots, 2): P(target | source) and P(source | target), or 0 in an empty slot.
    """

    rows: Ints
    keys: Ints
    chances: Floats


def make_table(source: Ints, target: Ints, chances: Floats, source_words: int) -> Table:
    """A table of these distinct pairs. Over half of each row stays empty, so searches are short."""
    rows = np.zeros(source_words + 1, np.int64)
    np.cumsum(np.bincount(source, minlength=source_words) * 5 // 2 + 1, out=rows[1:])
    table = Table(rows, np.full(rows[-1], EMPTY, np.int32), np.zeros((rows[-1], 2), np.float32))
    _insert(table, source, target, chances)
    return table


def counted_pairs(table: Table, counts: Floats, least: float) -> Pairs:
    """The table's pairs whose count, of shape (slots, 2), passes `least` in either direction."""
    counted = (counts[:, 0] > least) | (counts[:, 1] > least)
    slots = np.flatnonzero(counted & (table.keys != EMPTY))
    source = np.searchsorted(table.rows, slots, "right").astype(np.int32) - 1
    return Pairs(source, table.keys[slots], counts[slots].astype(np.float32))


def occurrences(side: Sentences, usable: Ints, words: int) -> Ints:
    """How often each word occurs in the `usable` sentences."""
    seen = np.zeros(words, np.int64)
    _tally(side, usable, seen)
    return seen


def first_pairs(
    source: Sentences, target: Sentences, usable: Ints, seen: tuple[Ints, Ints], workers: Workers
) -> Pairs:
    """The words that meet in the `usable` sentence pairs, counted by nearness to the diagonal.

    This is the first round of Model 1. Each source word's occurrences are walked into a dense
    accumulator, and a pair that is a negligible share of how often either word is `seen` is
    dropped at once, so the table of all pairs is never held.
    """
    bounds = np.concatenate([[0], np.cumsum(seen[0])])
    sentence, place = np.empty(bounds[-1], np.int32), np.empty(bounds[-1], np.uint8)
    _index(source, usable, bounds[:-1].copy(), sentence, place)
    marks = np.searchsorted(bounds, np.arange(0, bounds[-1], _TOKENS_A_BLOCK))

    def count(block: tuple[int, int]) -> tuple[Ints, Ints, Floats]:
        return _meet(source, target, sentence, place, bounds, *block, seen[1], _LEAST_SHARE)

    blocks = pairwise(np.union1d(marks, [len(seen[0])]).tolist())
    sources, targets, counts = map(np.concatenate, zip(*workers.spread(count, blocks), strict=True))
    return Pairs(sources, targets, np.broadcast_to(counts[:, None], (len(counts), 2)))


@kernel
def look_up(table: Table, source: Ints, target: Ints, slots: Ints) -> None:
    """Set `slots[i, j]` to the slot of each pair of words, or to an empty one."""
    rows, keys = table.rows, table.keys
    for i in range(len(source)):
        first, last = rows[source[i]], rows[source[i] + 1]
        for j in range(len(target)):
            slots[i, j] = find_slot(keys, first, last, target[j])


@kernel
def find_slot(keys: Ints, first: int, last: int, word: int) -> int:
    # Knuth's multiplicative hash, scaled to the row, then linear probing.
    slot = first + ((((word * 2654435761) & 0xFFFFFFFF) * (last - first)) >> 32)
    while (keys[np.uint64(slot)] != word) & (keys[np.uint64(slot)] != EMPTY):
        slot = slot + 1 if slot + 1 < last else first
    return slot


@kernel
def _insert(table: Table, source: Ints, target: Ints, chances: Floats) -> None:
    rows, keys, stored = table
    for pair in range(len(source)):
        slot = find_slot(keys, rows[source[pair]], rows[source[pair] + 1], target[pair])
        keys[slot] = target[pair]
        stored[slot, 0], stored[slot, 1] = chances[pair, 0], chances[pair, 1]


@kernel
def nearness(place: int, length: int, other_place: int, other_length: int) -> float:
    """The diagonal prior: 1 at the same relative place, and four ninths half a sentence away."""
    distance = abs((place + 0.5) / length - (other_place + 0.5) / other_length)
    return 1 / (1 + _TENSION * distance) ** 2


@kernel
def _tally(side: Sentences, usable: Ints, seen: Ints) -> None:
    words, starts = side
    for pair in usable:
        for word in words[starts[pair] : starts[pair + 1]]:
            seen[word] += 1


@kernel
def _index(source: Sentences, usable: Ints, free: Ints, sentence: Ints, place: Ints) -> None:
    words, starts = source
    for pair in usable:
        for i in range(starts[pair + 1] - starts[pair]):
            word = words[starts[pair] + i]
            sentence[free[word]], place[free[word]] = pair, i
            free[word] += 1


@kernel
def _meet(
    source: Sentences,
    target: Sentences,
    sentence: Ints,
    place: Ints,
    bounds: Ints,
    first: int,
    last: int,
    target_seen: Ints,
    least: float,
) -> tuple[Ints, Ints, Floats]:
    words, starts = target
    tally, touched = np.zeros(len(target_seen)), np.empty(len(target_seen) + 1, np.int32)
    sources, targets, counts = [], [], []
    for word in range(first, last):
        distinct = 0
        for occurrence in range(bounds[word], bounds[word + 1]):
            pair = sentence[occurrence]
            length = source.starts[pair + 1] - source.starts[pair]
            start, other_length = starts[pair], starts[pair + 1] - starts[pair]
            weight = (2 + _TENSION) / (length + other_length + _TENSION)
            for j in range(other_length):
                other = words[start + j]
                touched[distinct] = other
                distinct += tally[other] == 0
                tally[other] += weight * nearness(place[occurrence], length, j, other_length)
        for other in touched[:distinct]:
            count, tally[other] = tally[other], 0
            if count > least * min(bounds[word + 1] - bounds[word], target_seen[other]):
                sources.append(np.int32(word))
                targets.append(other)
                counts.append(np.float32(count))
    return np.array(sources), np.array(targets), np.array(counts)
