"""Describe contexts: one vector to cluster them by, and several views to compare clusters by."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.contexts.bags import DISTANCE, Bags, association
from lexbuilder.methods.contexts.windows import NEAR, NONE, Contexts
from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.thresholds import FULL_SIZE
from lexbuilder.methods.vectors import svd
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.methods.vectors.slots import PLACE_WEIGHTS, PLACES, SlotIndex
from lexbuilder.methods.vectors.spaces import EXPONENT
from lexbuilder.methods.vectors.word_table import WordTable, weighted_sums
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.vectors import Slots, Vectors
from lexbuilder.records.vocabulary import Vocabulary
from lexbuilder.workers import Workers

VIEWS = (
    "topic",
    "associates",
    "grammar",
    "near words",
    "shared words",
    "shared associates",
    "shared slots",
    "shared documents",
)
TRAITS = 3
_SMALLEST_CORPUS = 10_000
_DIMENSIONS = 96
_GRAMMAR_WEIGHT = np.float32(0.65)
_WEIGHT_BESIDE_ENCODER = np.float32(1.0)
_BASE_WEIGHT = np.float32(0.5)
_NEGLIGIBLE = 0.02
_BY_DISTANCE = (DISTANCE <= 15) / np.sqrt(DISTANCE)
_NEAR_WINDOW = (DISTANCE <= 3).astype(np.float32)
_SHARED_WORDS_WINDOW = (DISTANCE <= 12).astype(np.float32)


class Associates(NamedTuple):
    """Words in order, the last beyond all others, and how strongly each goes with a headword."""

    words: Ints
    strength: Floats


class Described(NamedTuple):
    """`vectors` joins any encoder's, `topic` and `grammar`. `strength` is a word's association."""

    vectors: Floats
    topic: Floats
    grammar: Floats
    bags: Bags
    counts: Floats
    strength: Floats
    slots: Ints
    contexts: Contexts

    def associates(self) -> Associates:
        order = np.argsort(self.bags.words)
        words = np.append(self.bags.words[order], np.int32(np.iinfo(np.int32).max))
        return Associates(words, np.append(self.strength[order], np.float32(0)))


class Viewer:
    def __init__(self, vectors: Vectors, slots: Slots, vocabulary: Vocabulary) -> None:
        table = WordTable.of(vectors, vocabulary)
        self._table = replace(table, rows=_topic_rows(vectors)).standardised()
        self._slots = slots
        self._log_size = np.log(np.clip(vocabulary.running_words, _SMALLEST_CORPUS, FULL_SIZE))
        self._index = SlotIndex(slots.terms, vocabulary)
        self._limit = int(np.flatnonzero(self._table.row != NONE).max(initial=0)) + 1
        self._shares = vocabulary.word_shares

    def word_vectors(self) -> Floats:
        """The most frequent words, in the layout of the last columns of context vectors."""
        count = min(len(self._slots.words), len(self._table.rows))
        return _join(self._table.rows[:count], self._slots.words[:count], _GRAMMAR_WEIGHT)

    def vectors(self, contexts: Contexts, associates: Associates) -> Floats:
        return self.describe(contexts, associates).vectors

    def describe(self, contexts: Contexts, associates: Associates | None = None) -> Described:
        """Association with the headword is judged on these contexts, unless it is given."""
        bags = Bags.of(contexts, self._limit)
        counts = bags.counts(np.zeros(len(contexts), np.int64), 1)[0]
        if associates is None:
            strength = association(counts, self._shares[bags.words])
        else:
            found = np.searchsorted(associates.words, bags.words)
            strength = associates.strength[found] * (associates.words[found] == bags.words)
        topic = self._add_up(bags, strength + _BASE_WEIGHT, _BY_DISTANCE)
        slots = self._index.slots(contexts)
        grammar = unit(weighted_sums(slots, PLACE_WEIGHTS, self._slots.vectors))
        vectors = _join(topic, grammar, _GRAMMAR_WEIGHT)
        if contexts.encoded.shape[1]:
            vectors = _join(contexts.encoded, vectors, _WEIGHT_BESIDE_ENCODER)
        return Described(vectors, topic, grammar, bags, counts, strength, slots, contexts)

    def verb_odds(self, contexts: Contexts) -> Floats:
        """Shape (n, 5): what each slot, then the ending, adds to the log odds of a verb."""
        odds, slots = self._slots.verb_odds, self._index.slots(contexts)
        endings = len(PLACES) * self._index.width + contexts.ending
        return np.column_stack([odds[slots] * (slots != NONE), odds[endings]])

    def traits(self, contexts: Contexts) -> Floats:
        """The corpus's size, and how far the word is used as a verb and as a modifier.

        Verbs and adjectives range over topics more freely than nouns, within one sense.
        """
        following = contexts.near[:, NEAR + 1]
        modifies = (following != NONE) & (following < len(self._shares))
        is_verb = self.verb_odds(contexts).sum(axis=1) > 0
        return np.array([self._log_size, is_verb.mean(), modifies.mean()])

    def products(self, described: Described, labels: Ints) -> Floats:
        """Shape (views, k, k): the sum of products between the contexts of each two clusters.

        No context is paired with itself, so that small clusters do not look tighter than they
        are. Merging two clusters then only adds up their rows and columns. An encoder is one
        view more.
        """
        bags, counts, strength = described.bags, described.counts, described.strength
        associates = self._add_up(bags, strength**2, _BY_DISTANCE)
        near = self._add_up(bags, strength + np.float32(0.2), _NEAR_WINDOW)
        dense = (described.topic, associates, described.grammar, near)
        # A word seen once is shared by no two contexts.
        repeated = np.where(counts > 1, strength, np.float32(0))
        shared: list[tuple[Ints, Floats, Floats]] = [
            (bags.window, _SHARED_WORDS_WINDOW, repeated / np.sqrt(np.maximum(counts, 1))),
            (bags.window, _BY_DISTANCE, repeated**2),
            _by_rarity(described.slots, PLACE_WEIGHTS),
            _by_rarity(described.contexts.source[:, None], np.ones(1, np.float32)),
        ]
        groups = int(labels.max()) + 1
        encoded = described.contexts.encoded
        products = np.empty((len(VIEWS) + bool(encoded.size), groups, groups))
        if encoded.size:
            _dense_products(encoded, labels, products[-1])
        for view, vectors in enumerate(dense):
            _dense_products(vectors, labels, products[view])
        for view, items in enumerate(shared, len(dense)):
            _shared_products(*items, labels, products[view])
        return products

    def _add_up(self, bags: Bags, weights: Floats, by_place: Floats) -> Floats:
        rows = self._table.rows
        sums = np.zeros((len(bags.window), rows.shape[1]), np.float32)
        _add_bags(bags.window, self._table.row[bags.words], weights, by_place, rows, sums)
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


def _by_rarity(items: Ints, by_place: Floats) -> tuple[Ints, Floats, Floats]:
    """The items numbered from 0, and weighed so that a common one does not drown the rest."""
    distinct, index, counts = np.unique(items, return_inverse=True, return_counts=True)
    weights = ((counts > 1) & (distinct != NONE)) / np.sqrt(counts, dtype=np.float32)
    return index.reshape(items.shape).astype(np.int32), by_place, weights


@kernel
def _dense_products(vectors: Floats, labels: Ints, products: Floats) -> None:
    sums = np.zeros((len(products), vectors.shape[1]), np.float32)
    with_itself = np.zeros(len(products))
    for row in range(len(vectors)):
        total, vector, square = sums[labels[row]], vectors[row], np.float32(0)
        for k in range(len(vector)):
            total[k] += vector[k]
            square += vector[k] * vector[k]
        with_itself[labels[row]] += square
    _multiply(sums, with_itself, products)


@kernel
def _shared_products(
    index: Ints, by_place: Floats, by_item: Floats, labels: Ints, products: Floats
) -> None:
    """Products over the very same items, scaled to a mean of 0.1 over all contexts."""
    column, columns = np.zeros(len(by_item), np.int32), 0
    for item in range(len(by_item)):
        column[item] = columns
        columns += by_item[item] > 0
    sums = np.zeros((len(products), columns + 1), np.float32)
    with_itself = np.zeros(len(products))
    for row in range(len(index)):
        for place in range(index.shape[1]):
            item = index[row, place]
            if item != NONE:
                weight = by_item[item] * by_place[place]
                sums[labels[row], column[item]] += weight
                with_itself[labels[row]] += weight * weight
    _multiply(sums, with_itself, products)
    total = products.sum()
    products *= 0.1 * len(index) ** 2 / total if total > 1e-2 else 0.0


@kernel
def _multiply(sums: Floats, with_itself: Floats, products: Floats) -> None:
    gram = sums @ sums.T
    for a in range(len(products)):
        for b in range(len(products)):
            products[a, b] = gram[a, b] - with_itself[a] * (a == b)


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
            if word != NONE:
                columns[size], weights[size] = row[word], by_word[word] * by_place[place]
                size += (row[word] != NONE) & (weights[size] > _NEGLIGIBLE)
        bounds[context + 1] = size
    svd.add_rows(bounds, columns, weights, rows, sums)
