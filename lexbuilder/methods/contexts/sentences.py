"""A sentence encoder's vector for the sentence around each occurrence."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import SENTENCE_ENDS

# A sentence reaches this many tokens from the word at most.
_FARTHEST = 40
_CACHED_SENTENCES = 200_000
_SENTENCES_FOR_THE_MEAN = 200


class SentenceVectors:
    """Unit vectors, less the mean over the corpus, which all of its sentences share."""

    def __init__(self, name: str, encode: Callable[[str], Floats], mean: Floats) -> None:
        self.name, self.mean = name, mean
        # All the words of a sentence share one reading of it.
        self._encode = lru_cache(_CACHED_SENTENCES)(lambda sentence: unit(encode(sentence)))

    @classmethod
    def fitted(cls, name: str, encode: Callable[[str], Floats], corpus: Text) -> "SentenceVectors":
        made = cls(name, encode, np.zeros(1, np.float32))
        spread = np.linspace(0, len(corpus.tokens) - 1, _SENTENCES_FOR_THE_MEAN).astype(np.int64)
        made.mean = made(corpus, spread).mean(axis=0)
        return made

    def __call__(self, text: Text, positions: Ints, hidden: int = 0) -> Floats:
        """`hidden` tokens are left out at each position, as a pseudoword's must be."""
        segments = text.segment_of(positions)
        firsts = np.maximum(text.starts[segments], positions - _FARTHEST)
        lasts = np.minimum(text.starts[segments + 1], positions + _FARTHEST)
        spellings = text.vocabulary.spellings
        vectors = []
        for first, position, last in zip(firsts, positions, lasts, strict=True):
            tokens = [spellings[token] for token in text.tokens[first:last].tolist()]
            at = position - first
            stops = [i for i, token in enumerate(tokens) if token.strip() in SENTENCE_ENDS]
            start = max((i + 1 for i in stops if i < at), default=0)
            end = min((i + 1 for i in stops if i > at + hidden), default=len(tokens))
            sentence = "".join(tokens[start:at] + tokens[at + hidden : end])
            vectors.append(self._encode(sentence.strip()))
        return unit(np.array(vectors, np.float32) - self.mean)
