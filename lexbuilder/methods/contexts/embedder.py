"""From text and spans to vectors. What depends on how contexts are represented stays here."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.contexts.bags import DISTANCE, Bags, association
from lexbuilder.methods.contexts.slot_index import PLACE_WEIGHTS, SlotIndex
from lexbuilder.methods.contexts.windows import NEAR, NONE, Contexts, Encode, Occurrences, gather
from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.stream import Stream
from lexbuilder.methods.vectors.row_sums import add_rows, weighted_sums
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.models import SLOT_DIMENSIONS, STEP, UNIT, Representation, SenseModel
from lexbuilder.records.settings import Method
from lexbuilder.records.vectors import NAMED_WORDS
from lexbuilder.records.vocabulary import Vocabulary, numbers_of

BY_DISTANCE = (DISTANCE <= 15) / np.sqrt(DISTANCE)
_GRAMMAR_WEIGHT = np.float32(0.65)
_WEIGHT_BESIDE_ENCODER = np.float32(0.5)
_BASE_WEIGHT = 0.5
_NEGLIGIBLE = 0.02


class Associates(NamedTuple):
    """How strongly words go with each of some headwords. Words are rows of the representation.

    Headword h has `rows[bounds[h] : bounds[h + 1]]`.
    """

    rows: Ints
    strength: Floats
    bounds: Ints

    @classmethod
    def of(cls, entries: Sequence[Sequence[SenseModel]]) -> "Associates":
        every = [model for models in entries for model in models]
        sizes = [sum(len(model.strengths) for model in models) for models in entries]
        steps = np.frombuffer(b"".join(model.strengths for model in every), np.uint8)
        rows = np.frombuffer(bytearray().join(model.associates for model in every), "<i4")
        return cls(rows, steps * np.float32(STEP), np.cumsum([0, *sizes]))


class Embedder:
    """A representation, applied to the texts of one vocabulary.

    As it stands it serves the published methods: a context is the sum of its words' vectors.
    """

    # How sharply the chance of a cluster rises with its cosine. Here, the nearest takes all.
    concentration = 1e4
    # Two sets of contexts of one sense have means with at least this cosine.
    least_likeness = 0.68

    def __init__(
        self, representation: Representation, vocabulary: Vocabulary, encode: Encode | None = None
    ) -> None:
        self.representation, self.vocabulary, self._encode = representation, vocabulary, encode
        words = numbers_of(vocabulary.terms[: vocabulary.word_count], representation.row_of)
        self.row = np.append(words, np.int32(NONE))
        self.limit = int(np.flatnonzero(words != NONE).max(initial=0)) + 1
        self.slot_index = SlotIndex(representation.column_of, vocabulary)
        self._rows = np.frombuffer(representation.rows, np.int8).reshape(
            len(representation.words), -1
        )
        self._weights = np.append(np.frombuffer(representation.weights, "<f4"), np.float32(0))

    @staticmethod
    def of(
        representation: Representation, vocabulary: Vocabulary, encode: Encode | None = None
    ) -> "Embedder":
        kind = TopicsAndSlots if representation.method == Method.AUTO else Embedder
        return kind(representation, vocabulary, encode)

    def contexts(self, stream: Stream, occurrences: Occurrences) -> Contexts:
        return gather(stream, occurrences, self._encode)

    def vectors(
        self,
        contexts: Contexts,
        associates: Associates | None = None,
        entry: Ints | None = None,
        bags: Bags | None = None,
    ) -> Floats:
        """Unit vectors. Without `associates`, those are judged on these contexts.

        With the associates of several headwords, `entry` has each context's. `bags` are those of
        the contexts, if they are at hand.
        """
        rows = self.row[contexts.window]
        if self.representation.method == Method.RAPP:
            return unit(weighted_sums(rows, 1 / np.sqrt(DISTANCE), self._rows))
        others = contexts.window != contexts.near[:, NEAR, None]
        return unit(weighted_sums(rows, self._weights[rows] * others, self._rows))

    def strength(self, bags: Bags, counts: Floats) -> Floats:
        """How much more each word says about a headword whose contexts hold it `counts` times."""
        return np.zeros(len(bags.words), np.float32)

    def word_vectors(self, words: Ints) -> Floats:
        return unit(self._rows[self.row[words]].astype(np.float32))

    def word_likeness(self, centres: Floats) -> Floats:
        """Shape (centres, the commonest words): how like the words' own contexts they are."""
        return centres[:, -self._commonest.shape[1] :] @ self._commonest.T

    def usage(self, words: Ints) -> Floats:
        """How some words of the vocabulary are used, in vectors that compare with the ends of
        contexts' vectors. One that is too rare has zeros.
        """
        rows = self.row[words]
        is_known = (rows != NONE) & (rows < len(self._commonest))
        return self._commonest[rows * is_known] * is_known[:, None]

    @property
    def word_dimensions(self) -> int:
        return self._commonest.shape[1]

    @cached_property
    def _commonest(self) -> Floats:
        return unit(self._rows[:NAMED_WORDS].astype(np.float32))


class TopicsAndSlots(Embedder):
    """A context is the topic of the words around it, joined with what its slots say.

    Any encoder's vector comes first.
    """

    concentration = 30

    def vectors(
        self,
        contexts: Contexts,
        associates: Associates | None = None,
        entry: Ints | None = None,
        bags: Bags | None = None,
    ) -> Floats:
        bags = bags or Bags.of(contexts, self.limit)
        associates = associates or self.associates(bags, self.strength(bags, bags.totals()))
        topic = self.topics(bags, associates, entry=entry)
        return self.joined(contexts, topic, self.grammar(self.slot_index.slots(contexts)))

    def strength(self, bags: Bags, counts: Floats) -> Floats:
        rows = self.row[bags.words]
        return association(counts, self._weights[rows]) * (rows != NONE)

    def associates(self, bags: Bags, strength: Floats) -> Associates:
        return Associates(self.row[bags.words], strength, np.array([0, len(strength)]))

    def topics(
        self,
        bags: Bags,
        associates: Associates,
        base: float = _BASE_WEIGHT,
        by_place: Floats = BY_DISTANCE,
        entry: Ints | None = None,
    ) -> Floats:
        """Each word counts by its place, and by `base` and its strength."""
        sums = np.zeros((len(bags.window), self._rows.shape[1]), np.float32)
        entry = np.zeros(len(sums), np.int64) if entry is None else entry
        rows = self.row[bags.words]
        _add_bags(
            bags.window, rows, entry, associates, np.float32(base), by_place, self._rows, sums
        )
        return unit(sums)

    def grammar(self, slots: Ints, weights: Floats = PLACE_WEIGHTS) -> Floats:
        return unit(weighted_sums(slots, weights, _slot_rows(self.representation.slots)))

    def joined(self, contexts: Contexts, topic: Floats, grammar: Floats) -> Floats:
        vectors = _join(topic, grammar, _GRAMMAR_WEIGHT)
        if contexts.encoded.shape[1]:
            encoded = contexts.encoded
            trends = np.frombuffer(self.representation.encoder_trends, "<f4")
            trends = trends.reshape(-1, encoded.shape[1])
            encoded = unit(encoded - encoded @ trends.T @ trends)
            return _join(encoded, vectors, _WEIGHT_BESIDE_ENCODER)
        return vectors

    @cached_property
    def _commonest(self) -> Floats:
        slots = _slot_rows(self.representation.word_slots).astype(np.float32)
        return _join(self._rows[: len(slots)].astype(np.float32), slots, _GRAMMAR_WEIGHT)


def packed_units(vectors: Floats) -> bytes:
    return np.rint(vectors * UNIT).astype(np.int8).tobytes()


def _slot_rows(packed: bytes) -> Ints:
    return np.frombuffer(packed, np.int8).reshape(-1, SLOT_DIMENSIONS)


def _join(first: Floats, second: Floats, weight: np.float32) -> Floats:
    return unit(np.concatenate([first, second * weight], axis=1))


@kernel
def _add_bags(
    index: Ints,
    row: Ints,
    entry: Ints,
    associated: Associates,
    base: np.float32,
    by_place: Floats,
    rows: Ints,
    sums: Floats,
) -> None:
    by_row, bounds = np.zeros(len(rows) + 1, np.float32), np.zeros(len(index) + 1, np.int64)
    columns, weights = np.empty(index.size + 1, np.int32), np.empty(index.size + 1, np.float32)
    associates, strength, firsts = associated
    size, first, last = 0, 0, 0
    for context in range(len(index)):
        if context == 0 or entry[context] != entry[context - 1]:
            for at in range(first, last):
                by_row[associates[at]] = 0
            first, last = firsts[entry[context]], firsts[entry[context] + 1]
            for at in range(first, last):
                by_row[associates[at]] = strength[at]
        for place in range(index.shape[1]):
            word = index[context, place]
            if word != NONE:
                columns[size] = row[word]
                weights[size] = (by_row[row[word]] + base) * by_place[place]
                size += (row[word] != NONE) & (weights[size] > _NEGLIGIBLE)
        bounds[context + 1] = size
    add_rows(bounds, columns, weights, rows, sums)
