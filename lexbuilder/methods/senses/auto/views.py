"""Compare clusters of contexts in several views: by topic, by grammar, and by what they share."""

from functools import partial
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.contexts.bags import DISTANCE, Bags
from lexbuilder.methods.contexts.embedder import BY_DISTANCE, TopicsAndSlots
from lexbuilder.methods.contexts.slot_index import PLACE_WEIGHTS
from lexbuilder.methods.contexts.windows import NEAR, NONE, Contexts
from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.thresholds import FULL_SIZE
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.vocabulary import PARTS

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
_NEAR_WINDOW = (DISTANCE <= 3).astype(np.float32)
_SHARED_WORDS_WINDOW = (DISTANCE <= 12).astype(np.float32)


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


class ClusterViews:
    def __init__(self, embedder: TopicsAndSlots) -> None:
        self._embedder = embedder
        size = embedder.vocabulary.running_words
        self._log_size = np.log(np.clip(size, _SMALLEST_CORPUS, FULL_SIZE))

    def describe(self, contexts: Contexts) -> Described:
        embedder = self._embedder
        bags, slots = Bags.of(contexts, embedder.limit), embedder.slot_index.slots(contexts)
        counts = bags.totals()
        strength = embedder.strength(bags, counts)
        topic = embedder.topics(bags, embedder.associates(bags, strength))
        grammar = embedder.grammar(slots)
        vectors = embedder.joined(contexts, topic, grammar)
        return Described(vectors, topic, grammar, bags, counts, strength, slots, contexts)

    def traits(self, contexts: Contexts) -> Floats:
        """The corpus's size, and how far the word is used as a verb and as a modifier.

        Verbs and adjectives range over topics more freely than nouns, within one sense.
        """
        following = contexts.near[:, NEAR + 1]
        modifies = (following != NONE) & (following < self._embedder.vocabulary.word_count)
        is_verb = contexts.part == PARTS.index("verb")
        return np.array([self._log_size, is_verb.mean(), modifies.mean()])

    def products(self, described: Described, labels: Ints) -> Floats:
        """Shape (views, k, k): the sum of products between the contexts of each two clusters.

        No context is paired with itself, so that small clusters do not look tighter than they
        are. Merging two clusters then only adds up their rows and columns. With an encoder,
        the contexts' whole vectors are the only view.
        """
        groups = int(labels.max()) + 1
        if described.contexts.encoded.size:
            products = np.empty((1, groups, groups))
            _dense_products(described.vectors, labels, products[0])
            return products
        bags, counts, strength = described.bags, described.counts, described.strength
        topics, weighed = self._embedder.topics, partial(self._embedder.associates, bags)
        associates = topics(bags, weighed(strength**2), 0)
        near = topics(bags, weighed(strength), 0.2, _NEAR_WINDOW)
        dense = (described.topic, associates, described.grammar, near)
        # A word seen once is shared by no two contexts.
        repeated = np.where(counts > 1, strength, np.float32(0))
        shared: list[tuple[Ints, Floats, Floats]] = [
            (bags.window, _SHARED_WORDS_WINDOW, repeated / np.sqrt(np.maximum(counts, 1))),
            (bags.window, BY_DISTANCE, repeated**2),
            _by_rarity(described.slots, PLACE_WEIGHTS),
            _by_rarity(described.contexts.source[:, None], np.ones(1, np.float32)),
        ]
        products = np.empty((len(VIEWS), groups, groups))
        for view, vectors in enumerate(dense):
            _dense_products(vectors, labels, products[view])
        for view, items in enumerate(shared, len(dense)):
            _shared_products(*items, labels, products[view])
        return products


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
