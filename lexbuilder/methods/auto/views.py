"""Describe contexts: one vector to cluster them by, and five views to compare clusters by."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lexbuilder.methods import clustering, svd
from lexbuilder.methods.auto.slots import PLACE_WEIGHTS, PLACES, SlotIndex
from lexbuilder.methods.bags import DISTANCE, Bags, association, tally
from lexbuilder.methods.contexts import NONE, Contexts
from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.similarity import unit
from lexbuilder.methods.spaces import EXPONENT
from lexbuilder.methods.word_table import WordTable, weighted_sums
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.vectors import Slots, Vectors
from lexbuilder.records.vocabulary import Vocabulary
from lexbuilder.workers import Workers

VIEWS = ("topic", "associates", "grammar", "shared words", "shared slots")
_DIMENSIONS = 192
_GRAMMAR_WEIGHT = np.float32(0.6)
_ENCODER_WEIGHT = np.float32(1.0)
_BASE_WEIGHT = np.float32(0.5)
_BY_DISTANCE = 1 / np.sqrt(DISTANCE)
_SHARED_WORDS_WINDOW = (DISTANCE <= 12).astype(np.float32)


class Described(NamedTuple):
    """`vectors` joins `topic` and `grammar`. `strength` is each bag word's association."""

    vectors: Floats
    topic: Floats
    grammar: Floats
    bags: Bags
    counts: Floats
    strength: Floats
    slots: Ints


class Viewer:
    def __init__(self, vectors: Vectors, slots: Slots, vocabulary: Vocabulary) -> None:
        table = WordTable.of(vectors, vocabulary)
        self._table = replace(table, rows=_topic_rows(vectors)).standardised()
        self._slots = slots
        self._index = SlotIndex(slots.terms, vocabulary)
        self._limit = int(np.flatnonzero(self._table.row != NONE).max(initial=0)) + 1
        frequency = vocabulary.frequency[: vocabulary.word_count]
        self._shares = (frequency / frequency.sum()).astype(np.float32)

    def word_vectors(self) -> Floats:
        """The most frequent words, in the layout of context vectors without an encoder."""
        count = min(len(self._slots.words), len(self._table.rows))
        return _join(self._table.rows[:count], self._slots.words[:count], _GRAMMAR_WEIGHT)

    def describe(self, contexts: Contexts, known: int | None = None) -> Described:
        """Association with the headword is judged on the first `known` contexts, or on all."""
        bags = Bags.of(contexts, self._limit)
        counts = bags.counts(np.zeros(known or len(contexts), np.int64), 1)[0]
        strength = association(counts, self._shares[bags.words])
        topic = self._add_up(bags, strength + _BASE_WEIGHT)
        if contexts.encoded.shape[1]:
            topic = _join(topic, contexts.encoded, _ENCODER_WEIGHT)
        slots = self._index.slots(contexts)
        grammar = unit(weighted_sums(slots, PLACE_WEIGHTS, self._slots.vectors))
        vectors = _join(topic, grammar, _GRAMMAR_WEIGHT)
        return Described(vectors, topic, grammar, bags, counts, strength, slots)

    def verb_odds(self, contexts: Contexts) -> Floats:
        """The log odds that each context is a verb's, before anything is known of the word."""
        odds, slots = self._slots.verb_odds, self._index.slots(contexts)
        endings = len(PLACES) * self._index.width + contexts.ending
        return (odds[slots] * (slots != NONE)).sum(axis=1) + odds[endings]

    def products(self, described: Described, labels: Ints) -> Floats:
        """Shape (views, k, k): the sum of products between the contexts of each two clusters.

        No context is paired with itself, so that small clusters do not look tighter than they
        are. Merging two clusters then only adds up their rows and columns.
        """
        bags, counts, strength = described.bags, described.counts, described.strength
        associates = self._add_up(bags, strength**2)
        dense = (described.topic, associates, described.grammar)
        slot_numbers, slots = np.unique(described.slots, return_inverse=True)
        slots = np.where(described.slots == NONE, NONE, slots).astype(np.int32)
        slot_counts = np.bincount(slots[slots != NONE], minlength=len(slot_numbers))
        return np.array(
            [
                *(_dense_products(view, labels) for view in dense),
                _shared_products(bags.window, _SHARED_WORDS_WINDOW, counts, strength, labels),
                _shared_products(slots, PLACE_WEIGHTS, slot_counts, np.float32(1), labels),
            ],
            np.float64,
        )

    def _add_up(self, bags: Bags, weights: Floats) -> Floats:
        rows = self._table.rows
        sums = np.zeros((len(bags.window), rows.shape[1]), np.float32)
        _add_bags(bags.window, self._table.row[bags.words], weights, _BY_DISTANCE, rows, sums)
        return unit(sums)


def _topic_rows(vectors: Vectors) -> Floats:
    """U·Σ^½ of any space."""
    if vectors.is_reduced:
        rows, values = vectors.rows[:, :_DIMENSIONS], vectors.singular_values[:_DIMENSIONS]
        return rows * values ** (0.5 - EXPONENT[vectors.settings.weighting])
    if vectors.rows.nnz == 0:
        return np.zeros((len(vectors.words), 1), np.float32)
    rows, values, _ = svd.truncated_svd(vectors.rows, _DIMENSIONS, vectors.settings.seed, Workers())
    return rows / np.sqrt(values)


def _join(first: Floats, second: Floats, weight: np.float32) -> Floats:
    return unit(np.concatenate([first, second * weight], axis=1))


def _dense_products(view: Floats, labels: Ints) -> Floats:
    sums = clustering.group_sums(view, labels, int(labels.max()) + 1)
    return sums @ sums.T - np.diag(np.bincount(labels, np.einsum("ij,ij->i", view, view)))


def _shared_products(
    index: Ints,
    by_place: Floats,
    counts: Floats | Ints,
    strength: Floats | np.float32,
    labels: Ints,
) -> Floats:
    """Products over the very same words or slots, scaled to a mean of 0.1 over all contexts."""
    shared = np.flatnonzero(counts > 1)
    weights = (strength / np.sqrt(np.maximum(counts, 1), dtype=np.float32))[shared]
    renumbered = np.full(len(counts) + 1, NONE, np.int32)
    renumbered[shared] = np.arange(len(shared))
    index, groups = renumbered[index], int(labels.max()) + 1
    sums = tally(index, by_place, labels, groups, shared) * weights
    with_itself = tally(index, by_place**2, labels, groups, shared) @ weights**2
    products = sums @ sums.T - np.diag(with_itself)
    total = products.sum()
    return products * (0.1 * len(labels) ** 2 / total if total > 1e-3 else 0)


@kernel
def _add_bags(
    index: Ints, row: Ints, by_word: Floats, by_place: Floats, rows: Floats, sums: Floats
) -> None:
    bounds = np.zeros(len(index) + 1, np.int64)
    columns, weights = np.empty(index.size, np.int32), np.empty(index.size, np.float32)
    size = 0
    for context in range(len(index)):
        for place in range(index.shape[1]):
            word = index[context, place]
            if word != NONE and row[word] != NONE and by_word[word] > 0.01:
                columns[size], weights[size] = row[word], by_word[word] * by_place[place]
                size += 1
        bounds[context + 1] = size
    svd.add_rows(bounds, columns, weights, rows, sums)
