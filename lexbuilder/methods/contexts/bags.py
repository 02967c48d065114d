"""The words around one headword, numbered afresh so that arrays over them stay small."""

from typing import NamedTuple

import numpy as np

from lexbuilder.methods.contexts.windows import NEAR, NONE, WINDOW, Contexts
from lexbuilder.methods.kernel import kernel
from lexbuilder.records.arrays import Floats, Ints

DISTANCE = np.tile(np.arange(1, WINDOW + 1, dtype=np.float32), 2)


class Bags(NamedTuple):
    """`window` holds indices into `words`, with NONE in place of the headword itself,
    of words past the limit, and of any but a word's nearest occurrence in a context.
    """

    words: Ints
    window: Ints

    @classmethod
    def of(cls, contexts: Contexts, limit: int) -> "Bags":
        index = np.full(contexts.window.shape, NONE, np.int32)
        words = np.empty(min(index.size, limit), np.int32)
        headwords = np.ascontiguousarray(contexts.near[:, NEAR])
        count = _number(contexts.window, headwords, np.zeros(limit, np.int32), words, index)
        return cls(words[:count], index)

    def counts(self, labels: Ints, groups: int) -> Floats:
        """Shape (groups, words): how many of each group's contexts hold each word."""
        counts = np.zeros((groups, len(self.words)), np.float32)
        _tally(self.window, labels.astype(np.int64, copy=False), counts)
        return counts

    def totals(self) -> Floats:
        return self.counts(np.zeros(len(self.window), np.int64), 1)[0]


def association(counts: Floats, shares: Floats) -> Floats:
    """Smoothed PPMI between contexts that hold words `counts` times, and those words.

    `shares` are the words' shares of the whole text.

    >>> association(np.array([9.0, 1.0]), np.array([0.1, 0.5])).round(2).tolist()
    [1.61, 0.0]
    """
    expected = counts.sum(axis=-1, keepdims=True) * shares
    return np.maximum(np.log((counts + 1) / (expected + 1)), 0)


@kernel
def _tally(index: Ints, labels: Ints, counts: Floats) -> None:
    for row in range(len(labels)):
        for word in index[row]:
            if word != NONE:
                counts[labels[row], word] += 1


@kernel
def _number(window: Ints, headwords: Ints, numbers: Ints, words: Ints, index: Ints) -> int:
    last_row = np.empty(len(words), np.int32)
    count = 0
    for row in range(len(window)):
        for distance in range(WINDOW):
            for place in (distance, WINDOW + distance):
                word = window[row, place]
                if word == NONE or word >= len(numbers) or word == headwords[row]:
                    continue
                if numbers[word] == 0:
                    words[count], last_row[count] = word, NONE
                    count += 1
                    numbers[word] = count
                number = numbers[word] - 1
                if last_row[number] != row:
                    index[row, place], last_row[number] = number, row
    return count
