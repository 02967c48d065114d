"""Merge small clusters into senses, by a learned estimate that two of them are one sense.

The estimate is a small neural network over how alike two clusters are, and how tight each is, in
each view. It never sees a word, so it serves any language. benchmarks/fit_merging.py fits it.
With an encoder, a cosine does as well.
"""

import json
from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.senses.auto.views import TRAITS, VIEWS
from lexbuilder.records.arrays import Floats, Ints

# Two nodes and the score at which they merge. Clusters are nodes 0 to k - 1, and merge i is k + i.
Merge = tuple[int, int, float]

FEATURES = 4 * len(VIEWS) + 3 + TRAITS
_SLOPE = 15
_EVEN_COSINE = 0.725


class Network(NamedTuple):
    """One hidden layer of rectified units. The last weight of each unit is its bias."""

    hidden: Floats
    output: Floats


@cache
def fitted_network() -> Network:
    file = resources.files("lexbuilder.methods.senses.auto") / "merge_tree.json"
    weights = json.loads(file.read_text())
    return Network(np.array(weights["hidden"]), np.array(weights["output"]))


def cosine_rule() -> Network:
    """For one view and no traits: the log odds rise with the cosine alone.

    That is the cosine that the clusters' means would have if both were large. Plain average link
    would shatter common words, whose contexts are less alike within each sense.
    """
    cosine_plus_one = np.array([[0.0, 0, 1, 0, 0, 0, 0, 1]])
    return Network(cosine_plus_one, np.array([_SLOPE, -_SLOPE * (1 + _EVEN_COSINE)]))


def merge_all(products: Floats, sizes: Ints, traits: Floats, network: Network) -> list[Merge]:
    """Merge the likeliest pair until one cluster is left. Time is O(k³) for k clusters."""
    nodes, scores = np.zeros((len(sizes) - 1, 2), np.int64), np.zeros(len(sizes) - 1)
    _merge_all(products.copy(), sizes.astype(np.float64), traits, *network, nodes, scores)
    return list(zip(*nodes.T.tolist(), scores.clip(0.001, 0.999).round(3).tolist(), strict=True))


def groups_after(tree: list[Merge], merges: int) -> Ints:
    """Each cluster's group once the first `merges` are made.

    >>> groups_after([(0, 2, 0.9), (1, 3, 0.2)], 1).tolist()
    [1, 0, 1]
    """
    clusters = len(tree) + 1
    top = list(range(clusters + merges))
    for step in reversed(range(merges)):
        first, second, _ = tree[step]
        top[first] = top[second] = top[clusters + step]
    return np.unique(top[:clusters], return_inverse=True)[1]


def merges_above(tree: list[Merge], threshold: float) -> int:
    return next((step for step, merge in enumerate(tree) if merge[2] < threshold), len(tree))


def cohesion(tree: list[Merge], sizes: Ints, merges: int) -> Floats:
    """For each group of `groups_after`: the chance that two of its contexts share a sense."""
    size = sizes.astype(float).tolist()
    alike = [count**2 for count in size]
    merged = set()
    for first, second, score in tree[:merges]:
        alike.append(alike[first] + alike[second] + 2 * score * size[first] * size[second])
        size.append(size[first] + size[second])
        merged |= {first, second}
    return np.array([alike[n] / size[n] ** 2 for n in range(len(size)) if n not in merged])


def branches(tree: list[Merge]) -> list[str]:
    """Each cluster's path from the root.

    >>> branches([(0, 2, 0.9), (1, 3, 0.2)])
    ['10', '0', '11']
    """
    clusters = len(tree) + 1
    paths = [""] * (clusters + len(tree))
    for step, (first, second, _) in reversed(list(enumerate(tree))):
        paths[first], paths[second] = (paths[clusters + step] + side for side in "01")
    return paths[:clusters]


@kernel
def pair_features(
    products: Floats, sizes: Floats, a: int, b: int, total: float, traits: Floats, features: Floats
) -> None:
    """Fill `features` for clusters a and b of a word with `total` contexts."""
    large, small = (a, b) if sizes[a] >= sizes[b] else (b, a)
    for view in range(len(products)):
        across = products[view, a, b] / (sizes[a] * sizes[b])
        for side, one in enumerate((large, small)):
            within = products[view, one, one] / max(sizes[one] * (sizes[one] - 1), 1)
            features[4 * view + side] = np.sqrt(max(within, 0.002))
        cosine = across / (features[4 * view] * features[4 * view + 1])
        features[4 * view + 2] = min(max(cosine, -1), 1.5)
        features[4 * view + 3] = np.sign(across) * np.sqrt(abs(across))
    rest = features[4 * len(products) :]
    rest[0], rest[1], rest[2] = np.log(sizes[large]), np.log(sizes[small]), np.log(total)
    for trait in range(len(traits)):
        rest[3 + trait] = traits[trait]


@kernel
def _merge_all(
    products: Floats,
    sizes: Floats,
    traits: Floats,
    hidden: Floats,
    output: Floats,
    nodes: Ints,
    scores: Floats,
) -> None:
    count, total = len(sizes), sizes.sum()
    node, features = np.arange(count), np.zeros(hidden.shape[1] - 1)
    odds = np.zeros((count, count))
    changed = -1
    for step in range(count - 1):
        best, first, second = -np.inf, 0, 0
        for a in range(count):
            for b in range(a + 1, count):
                if sizes[a] == 0 or sizes[b] == 0:
                    continue
                if step == 0 or changed in (a, b):
                    pair_features(products, sizes, a, b, total, traits, features)
                    odds[a, b] = output[-1]
                    for unit in range(len(hidden)):
                        level = hidden[unit, -1]
                        for k in range(len(features)):
                            level += hidden[unit, k] * features[k]
                        odds[a, b] += output[unit] * max(level, 0)
                if odds[a, b] > best:
                    best, first, second = odds[a, b], a, b
        nodes[step, 0], nodes[step, 1] = node[first], node[second]
        scores[step] = 1 / (1 + np.exp(-best))
        for view in range(len(products)):
            for other in range(count):
                products[view, first, other] += products[view, second, other]
            for other in range(count):
                products[view, other, first] += products[view, other, second]
        sizes[first] += sizes[second]
        sizes[second], node[first], changed = 0, count + step, first
