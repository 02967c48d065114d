"""Count which words occur within a window of each other.

Each word's occurrences are walked into a dense accumulator, with no hashing. Time is
O(occurrences × window), and memory that of one block of rows.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.stream import BOUNDARY, Stream
from lexbuilder.progress import Advance
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.vectors import CountBlock
from lexbuilder.workers import Workers

_NEIGHBOURS_A_BLOCK = 8_000_000
_ROWS_A_BLOCK = 50_000


def count_blocks(
    stream: Stream,
    window: int,
    rows: int,
    columns: int,
    workers: Workers,
    advance: Advance = lambda amount: None,
) -> Iterator[CountBlock]:
    """The counts of the first `rows` words by the first `columns`. Advances by occurrences."""
    bounds, index = stream.bounds[: rows + 1], stream.index
    words, told = stream.words, stream.word_count
    marks = np.arange(0, bounds[-1], _NEIGHBOURS_A_BLOCK // (2 * window))
    cuts = np.union1d(np.searchsorted(bounds, marks), [*range(0, rows, _ROWS_A_BLOCK), rows])

    def count(block: tuple[int, int]) -> CountBlock:
        first, last = block
        counted = _count_rows(words, index, bounds[first : last + 1], window, 1, columns, told)
        return counted._replace(first_row=first)

    for block in workers.spread(count, pairwise(cuts.tolist())):
        advance(int(bounds[block.first_row + len(block.entropy)] - bounds[block.first_row]))
        yield block


def count_around(
    stream: Stream, anchors: Ints, window: int, columns: int, span: int = 1
) -> CountBlock:
    """One row of counts, for a headword that covers `span` words from each anchor.

    Words past `columns` are counted together, in column `columns`, so the row keeps its sum.
    """
    bounds = np.array([0, len(anchors)])
    return _count_rows(stream.words, anchors, bounds, window, span, columns + 1, columns + 1)


def _count_rows(
    words: Ints, anchors: Ints, bounds: Ints, window: int, span: int, columns: int, told: int
) -> CountBlock:
    """Row i counts the neighbours of `anchors[bounds[i]:bounds[i + 1]]`.

    The first `told` words are told apart, which the entropy needs, and `columns` are kept.
    """
    room = int(np.minimum(np.diff(bounds) * 2 * window, columns).sum())
    found, counts = np.empty(room, np.int32), np.empty(room, np.int32)
    ends, entropy = np.zeros(len(bounds), np.int64), np.zeros(len(bounds) - 1)
    scratch = np.zeros(told, np.int32), np.empty(told + 1, np.int32)
    _count(words, anchors, bounds, window, span, columns, *scratch, ends, found, counts, entropy)
    return CountBlock(0, ends, found[: ends[-1]].copy(), counts[: ends[-1]].copy(), entropy)


def pair_totals(stream: Stream, window: int) -> Ints:
    """The sum of each word's row in the whole count matrix, which is also that of its column."""
    totals = np.zeros(stream.word_count, np.int64)
    _total(stream.words, window, totals)
    return totals


@kernel
def _count(
    words: Ints,
    anchors: Ints,
    bounds: Ints,
    window: int,
    span: int,
    columns: int,
    tally: Ints,
    touched: Ints,
    ends: Ints,
    found: Ints,
    counts: Ints,
    entropy: Floats,
) -> None:
    size = 0
    for row in range(len(bounds) - 1):
        distinct = 0
        for anchor in anchors[bounds[row] : bounds[row + 1]]:
            for step in (-1, 1):
                place = np.int64(anchor) + (span if step > 0 else -1)
                for _ in range(window):
                    word = min(words[place], len(tally) - 1)
                    if word == BOUNDARY:
                        break
                    touched[distinct] = word
                    distinct += tally[word] == 0
                    tally[word] += 1
                    place += step
        occurrences = max(bounds[row + 1] - bounds[row], 1)
        once = np.log(occurrences) / occurrences
        for word in touched[:distinct]:
            count, tally[word] = tally[word], 0
            share = count / occurrences
            entropy[row] += once if count == 1 else -share * np.log(share)
            if word < columns:
                found[size], counts[size] = word, count
                size += 1
        ends[row + 1] = size


@kernel
def _total(words: Ints, window: int, totals: Ints) -> None:
    first = 1
    for end in range(1, len(words)):
        if words[end] == BOUNDARY:
            for place in range(first, end):
                totals[words[place]] += min(window, place - first) + min(window, end - 1 - place)
            first = end + 1
