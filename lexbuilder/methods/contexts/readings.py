"""A masked language model's vector at each occurrence, from the sentence around it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol, Self

import numpy as np

from lexbuilder.methods.blas import single_threaded
from lexbuilder.methods.contexts.sentences import sentences_at
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.text import Text

# A longer sentence is read in blocks, each with a margin on both sides. These count tokens.
_LONGEST_SENTENCE = 36
_BLOCK, _MARGIN = 14, 8
# About 600 MB.
_CACHED_PASSAGES = 10_000
_PASSAGES_FOR_THE_MEAN = 60
_TRENDS, _WORDS_A_TREND = 30, 20
# Vectors are kept as int8, in steps of this part of a standard deviation.
_STEP = np.float32(1 / 20)


class LanguageModel(Protocol):
    name: str

    @property
    def spellings(self) -> list[str]: ...

    def vectors(self, words: Sequence[str | None]) -> list[Floats]: ...

    def substitutes(self, vectors: Floats) -> Floats: ...


class Readings:
    """Vectors in standard scores over the corpus's words, lest a few dimensions drown the rest.

    `trends` are the directions in which all words vary most. They tell of grammar and position
    more than of sense (Mu and Viswanath 2018).
    """

    def __init__(self, model: LanguageModel, mean: Floats, spread: Floats, trends: Floats) -> None:
        self.model, self.mean, self.spread, self._trends = model, mean, spread, trends
        # All the words of a passage share one reading of it.
        self._read = lru_cache(_CACHED_PASSAGES)(self._read_afresh)

    def __reduce__(self) -> tuple[type, tuple[LanguageModel, Floats, Floats, Floats]]:
        return type(self), (self.model, self.mean, self.spread, self._trends)

    @classmethod
    def fitted(cls, model: LanguageModel, corpus: Text) -> Self:
        evenly = np.linspace(0, len(corpus.tokens) - 1, _PASSAGES_FOR_THE_MEAN).astype(np.int64)
        passages = [words for words, _ in _passages(corpus, evenly, 0)]
        rows = np.concatenate([model.vectors(words)[0] for words in passages])
        mean, spread = rows.mean(axis=0), rows.std(axis=0).clip(1e-3)
        # Among few words, a trend may be the very difference between two senses.
        count = min(_TRENDS, len({word for words in passages for word in words}) // _WORDS_A_TREND)
        with single_threaded():
            trends = np.linalg.svd((rows - mean) / spread, full_matrices=False).Vh[:count]
        return cls(model, mean, spread, trends)

    def packed(self) -> tuple[bytes, bytes, bytes]:
        mean, spread, trends = (
            one.astype("<f4").tobytes() for one in (self.mean, self.spread, self._trends)
        )
        return mean, spread, trends

    def __call__(self, text: Text, positions: Ints, hidden: int = 0) -> Floats:
        """`hidden` tokens at each position are masked, as a pseudoword's must be."""
        rows = [self._read(words)[0][at] for words, at in _passages(text, positions, hidden)]
        return np.array(rows, np.float32).reshape(-1, len(self.mean)) * _STEP

    def substitutes(self, text: Text, positions: Ints) -> Floats:
        """The log odds of each of the model's spellings, in place of the word at each position."""
        tops = [self._read(words)[1][at] for words, at in _passages(text, positions, 0)]
        return self.model.substitutes(np.array(tops, np.float32))

    def _read_afresh(self, words: tuple[str | None, ...]) -> tuple[Ints, Floats]:
        upper, top = self.model.vectors(words)
        steps = np.rint((upper - self.mean) / self.spread / _STEP)
        return steps.clip(-127, 127).astype(np.int8), top.astype(np.float16)


def _passages(text: Text, positions: Ints, hidden: int) -> list[tuple[tuple[str | None, ...], int]]:
    """The words to read for each position, and its place among them."""
    start, end = sentences_at(text, positions, _LONGEST_SENTENCE + 1)
    block = positions - (positions - text.starts[text.segment_of(positions)]) % _BLOCK
    is_long = end - start > _LONGEST_SENTENCE
    start = np.where(is_long, np.maximum(start, block - _MARGIN), start)
    end = np.where(is_long, np.minimum(end, block + _BLOCK + _MARGIN), end)
    spellings, found = text.vocabulary.spellings, []
    for first, at, last in zip(start, positions - start, end, strict=True):
        words: list[str | None] = [spellings[t].strip() for t in text.tokens[first:last].tolist()]
        words[at : at + hidden] = [None] * bool(hidden)
        found.append((tuple(words), int(at)))
    return found
