"""Divide one sense in two, where a reviewer finds that it holds two."""

import numpy as np

from lexbuilder.methods.senses import kmeans
from lexbuilder.records.arrays import Flags, Floats, Ints

_FAIR_PART = 0.15
_ROUNDS = 10
_FEWEST_CLUSTERS = 4


def by_tree(branches: list[str], sizes: list[int]) -> list[bool] | None:
    """Which clusters leave: the highest branch that is a fair part of the sense, but not most.

    >>> by_tree(["0", "10", "110", "111"], [1, 50, 20, 10])
    [False, False, True, True]
    """
    total = sum(sizes)
    parts = {
        branch[:depth]: sum(
            n for b, n in zip(branches, sizes, strict=True) if b[:depth] == branch[:depth]
        )
        for branch in branches
        for depth in range(1, len(branch) + 1)
    }
    lesser = [path for path, size in parts.items() if size <= total / 2]
    if not lesser:
        return None
    fair = [path for path in lesser if parts[path] >= _FAIR_PART * total]
    chosen = min(fair, key=len) if fair else max(lesser, key=parts.__getitem__)
    return [branch.startswith(chosen) for branch in branches]


def by_examples(vectors: Floats, cluster: Ints, chosen: Flags) -> Flags:
    """Which contexts leave with the `chosen` ones: two-means, by whole clusters if there are many.

    >>> vectors = np.array([[1, 0], [0.9, 0.1], [0, 1], [0.1, 0.9]], np.float32)
    >>> by_examples(vectors, np.zeros(4, int), np.array([False, False, True, False])).tolist()
    [False, False, True, True]
    """
    unit = kmeans.renumber(cluster)
    if unit.max() + 1 < max(_FEWEST_CLUSTERS, 2 * len(np.unique(unit[chosen]))):
        unit = np.arange(len(cluster))
    sums = kmeans.group_sums(vectors, unit, int(unit.max()) + 1)
    seeds = np.bincount(unit, chosen) > 0
    leaving = seeds
    for _ in range(_ROUNDS):
        moved = seeds | (kmeans.nearest(sums, kmeans.centroids(sums, leaving * 1)) == 1)
        if moved.all():
            break
        leaving = moved
    return leaving[unit]


def by_contexts(vectors: Floats) -> Flags:
    """For a sense that is one cluster: which contexts leave with the least typical one."""
    seed = np.arange(len(vectors)) == (vectors @ vectors.sum(axis=0)).argmin()
    return by_examples(vectors, np.arange(len(vectors)), seed)
