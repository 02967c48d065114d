"""Make each method's representation of contexts from word vectors."""

import numpy as np

from lexbuilder.methods.contexts.embedder import packed_units
from lexbuilder.methods.contexts.readings import Readings
from lexbuilder.methods.vectors import svd
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.methods.vectors.spaces import EXPONENT
from lexbuilder.records.arrays import Floats
from lexbuilder.records.models import Representation
from lexbuilder.records.settings import Method
from lexbuilder.records.vectors import Slots, Vectors
from lexbuilder.records.vocabulary import Vocabulary
from lexbuilder.workers import Workers

_TOPIC_DIMENSIONS = 96
_REDUCED_DIMENSIONS = 300


def for_auto(
    vectors: Vectors, slots: Slots, vocabulary: Vocabulary, encoder: Readings | None
) -> Representation:
    """Topics are U·Σ^½ of any space."""
    if vectors.is_reduced:
        values = vectors.singular_values[:_TOPIC_DIMENSIONS]
        exponent = 0.5 - EXPONENT[vectors.settings.weighting]
        rows = vectors.rows[:, :_TOPIC_DIMENSIONS] * values**exponent
    else:
        rows, values = _reduced(vectors, _TOPIC_DIMENSIONS)
        rows = rows / np.sqrt(values)
    frequency = _frequency(vectors.words, vocabulary)
    shares = frequency / vocabulary.frequency[: vocabulary.word_count].sum()
    return Representation(
        Method.AUTO,
        vectors.words,
        packed_units(_standardised(rows, frequency)),
        shares.astype("<f4").tobytes(),
        slots.terms,
        packed_units(slots.vectors),
        packed_units(slots.words[: len(rows)]),
        encoder.model.name if encoder else None,
        *(encoder.packed() if encoder else (b"", b"", b"")),
    )


def for_rapp(vectors: Vectors, vocabulary: Vocabulary) -> Representation:
    rows = _standardised(dense(vectors), _frequency(vectors.words, vocabulary))
    weights = np.ones(len(rows), "<f4").tobytes()
    return Representation(Method.RAPP, vectors.words, packed_units(rows), weights)


def for_schutze(words: list[str], rows: Floats, weights: Floats) -> Representation:
    """Rows become unit vectors, so that a frequent word weighs no more than a rare one."""
    packed = packed_units(unit(rows)), weights.astype("<f4").tobytes()
    return Representation(Method.SCHUTZE, words, *packed)


def dense(vectors: Vectors) -> Floats:
    """A space that was made without SVD is reduced here."""
    return vectors.rows if vectors.is_reduced else _reduced(vectors, _REDUCED_DIMENSIONS)[0]


def _reduced(vectors: Vectors, dimensions: int) -> tuple[Floats, Floats]:
    if vectors.rows.nnz == 0:
        return np.zeros((len(vectors.words), 1), np.float32), np.ones(1, np.float32)
    return svd.truncated_svd(vectors.rows, dimensions, vectors.settings.seed, Workers())[:2]


def _frequency(words: list[str], vocabulary: Vocabulary) -> Floats:
    """0 for a word that the text has lost since the space was made."""
    if vocabulary.terms[: len(words)] == words:
        return vocabulary.frequency[: len(words)].astype(np.float32)
    found = [*map(vocabulary.find, words)]
    return np.append(vocabulary.frequency, 0)[found].astype(np.float32)


def _standardised(rows: Floats, frequency: Floats) -> Floats:
    """Unit vectors, less what all words share."""
    rows, weights = unit(rows), np.sqrt(frequency)
    mean = weights @ rows / max(weights.sum(), np.float32(1))
    return unit(rows - mean * rows.any(axis=1, keepdims=True))
