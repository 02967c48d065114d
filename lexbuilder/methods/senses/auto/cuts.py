"""Decide which groups of clusters are senses."""

import numpy as np

from lexbuilder.methods.senses.auto import merge_tree
from lexbuilder.methods.senses.auto.merge_tree import Merge
from lexbuilder.records.arrays import Flags, Floats, Ints

FEWEST_CONTEXTS = 6
# Where a word is seen in this many documents, a sense must be seen in a few.
MANY_SOURCES = 10
_FEWEST_SOURCES = 3
_RARE_SHARE = 0.15
_CLEAR_COSINE = 0.22


def clear(products: Floats, sizes: Ints, group: Ints) -> Flags:
    """A rare group must have a topic. Without one it is only what fitted nowhere else.

    `products` are those of the clusters' topics, or of an encoder's vectors.
    """
    member = np.eye(group.max() + 1)[group]
    totals = sizes @ member
    alike = ((products @ member) * member).sum(axis=0) / np.maximum(totals * (totals - 1), 1)
    return (totals >= _RARE_SHARE * sizes.sum()) | (alike >= _CLEAR_COSINE)


def substantial(group: Ints, source: Ints, smallest: float, clear: Flags) -> Flags:
    """Which groups are senses. The largest always is."""
    sizes = np.bincount(group)
    enough = clear & (sizes >= max(smallest, FEWEST_CONTEXTS))
    if enough.sum() > 1 and len(np.unique(source)) >= MANY_SOURCES:
        for number in np.flatnonzero(enough):
            enough[number] = len(np.unique(source[group == number])) >= _FEWEST_SOURCES
    enough[sizes.argmax()] |= not enough.any()
    return enough


def into(tree: list[Merge], sizes: Ints, senses: int) -> tuple[int, Flags]:
    """The coarsest cut that has this many groups worth the name, and its largest groups."""
    for merges in reversed(range(len(tree) + 1)):
        totals = np.bincount(merge_tree.groups_after(tree, merges), sizes)
        if np.count_nonzero(totals >= sizes.sum() * 0.3 / senses) >= senses:
            break
    kept = np.zeros(len(totals), bool)
    kept[np.argsort(-totals, kind="stable")[:senses]] = True
    return merges, kept
