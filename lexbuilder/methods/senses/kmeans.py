"""Spherical k-means, and sums by cluster. Vectors are rows of length 1 or 0."""

import numpy as np

from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.records.arrays import Floats, Ints


def group_sums(vectors: Floats, labels: Ints, groups: int) -> Floats:
    sums = np.zeros((groups, vectors.shape[1]), np.float32)
    _add(vectors, labels.astype(np.int64, copy=False), sums)
    return sums


def centroids(vectors: Floats, labels: Ints) -> Floats:
    return unit(group_sums(vectors, labels, int(labels.max()) + 1))


def nearest(vectors: Floats, centres: Floats) -> Ints:
    return (vectors @ centres.T).argmax(axis=1)


def renumber(labels: Ints) -> Ints:
    """Close the gaps that empty clusters leave."""
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]


def absorb_small(vectors: Floats, labels: Ints, fewest: int) -> Ints:
    """Join each cluster that is too small to its nearest, smallest first.

    The nearest may be small too, so a rare sense that k-means has shattered comes together.

    >>> vectors = unit(np.array([[1, 0], [1, 0], [0, 1], [1, 9]], np.float32))
    >>> absorb_small(vectors, np.array([0, 0, 1, 2]), 2).tolist()
    [0, 0, 1, 1]
    """
    sizes = np.bincount(labels)
    if sizes.min() >= fewest:
        return labels
    sums, joined = group_sums(vectors, labels, len(sizes)), np.arange(len(sizes))
    alive = joined.tolist()
    while len(alive) > 1 and sizes[small := min(alive, key=sizes.__getitem__)] < fewest:
        alive.remove(small)
        target = alive[int((unit(sums[alive]) @ sums[small]).argmax())]
        sums[target] += sums[small]
        sizes[target] += sizes[small]
        joined[joined == small] = target
    return renumber(joined[labels])


def spread_seeds(vectors: Floats, count: int, random: np.random.Generator) -> Floats:
    """k-means++ (Arthur and Vassilvitskii 2007)."""
    chosen = np.zeros(count, np.int64)
    _spread(vectors, random.random(count), chosen)
    return vectors[chosen]


def kmeans(vectors: Floats, seeds: Floats, rounds: int) -> Ints:
    """Each vector's cluster. Time is O(rounds × vectors × clusters × dimensions).

    >>> vectors = unit(np.array([[1, 0], [9, 1], [0, 1], [1, 9]], np.float32))
    >>> kmeans(vectors, vectors[:2], 3).tolist()
    [0, 0, 1, 1]
    """
    labels = np.zeros(len(vectors), np.int64)
    _kmeans(vectors, seeds.copy(), rounds, labels)
    return renumber(labels)


@kernel
def _add(vectors: Floats, labels: Ints, sums: Floats) -> None:
    for row in range(len(labels)):
        total, vector = sums[labels[row]], vectors[row]
        for k in range(len(total)):
            total[k] += vector[k]


@kernel
def _spread(vectors: Floats, draws: Floats, chosen: Ints) -> None:
    weights = np.ones(len(vectors))
    for seed in range(len(draws)):
        left = draws[seed] * weights.sum()
        while chosen[seed] < len(weights) - 1 and left >= weights[chosen[seed]]:
            left -= weights[chosen[seed]]
            chosen[seed] += 1
        cosines = vectors @ vectors[chosen[seed]]
        for row in range(len(weights)):
            weights[row] = min(weights[row], abs(1 - cosines[row]))


@kernel
def _kmeans(vectors: Floats, centres: Floats, rounds: int, labels: Ints) -> None:
    sums = np.zeros_like(centres)
    for turn in range(rounds + 1):
        cosines = vectors @ centres.T
        for row in range(len(vectors)):
            old, new = labels[row], 0
            for cluster in range(1, len(centres)):
                if cosines[row, cluster] > cosines[row, new]:
                    new = cluster
            if turn == 0 or new != old:
                labels[row] = new
                for k in range(vectors.shape[1]):
                    sums[new, k] += vectors[row, k]
                    sums[old, k] -= vectors[row, k] * (turn > 0)
        for cluster in range(len(centres)):
            length = np.sqrt(sums[cluster] @ sums[cluster])
            for k in range(vectors.shape[1]):
                centres[cluster, k] = sums[cluster, k] / length if length > 1e-3 else 0
