"""Where few contexts are translated, let those settle what the contexts leave open."""

from itertools import product

import numpy as np

from lexbuilder.methods.senses import kmeans
from lexbuilder.methods.senses.auto.merge_tree import Merge
from lexbuilder.records.arrays import Flags, Floats, Ints

_FEWEST_ALIGNED = 6
# A translation must lead on its own side, and be rare on the other.
_LEADING_SHARE = 0.55
_RARE_SHARE = 0.12
_CANDIDATES = 5
_MIXED = -1


def join_by_translation(
    group: Ints, cluster: Ints, translated: Ints, tree: list[Merge], least_score: float
) -> Ints:
    """Each cluster's group, once groups that might well be one sense, and that have the same
    leading translation in every target language that shows both, are joined.
    """
    group = group.copy()
    sizes = np.bincount(cluster, minlength=len(group)).tolist()
    members = [[number] if size else [] for number, size in enumerate(sizes)]
    for first, second, score in tree:
        members.append(members[first] + members[second])
        sides = [sorted({*group[members[node]].tolist()}) for node in (first, second)]
        if score < least_score or sides[0] == sides[1]:
            continue
        for one, other in product(*sides):
            ours, theirs = (
                np.array([_leading(keys) for keys in translated[group[cluster] == side].T])
                for side in (one, other)
            )
            shown = (ours != 0) & (theirs != 0)
            if shown.any() and (ours == theirs)[shown].all() and (ours[shown] != _MIXED).all():
                group[group == other] = one
    return kmeans.renumber(group)


def _leading(keys: Ints) -> int:
    """The translation that most of these have; 0 if too few have any."""
    found, counts = np.unique(keys[keys != 0], return_counts=True)
    if counts.sum() < _FEWEST_ALIGNED:
        return 0
    return int(found[counts.argmax()]) if counts.max() >= 0.4 * counts.sum() else _MIXED


def split_by_translation(
    group: Ints, cluster: Ints, vectors: Floats, translated: Ints, smallest: float
) -> Ints:
    """Each cluster's group, with new numbers for the parts that are split off.

    `translated` has a column for each target language, with 0 where there is no translation.
    """
    group, sizes = group.copy(), np.bincount(cluster, minlength=len(group))
    waiting = np.unique(group[cluster]).tolist()
    while waiting:
        number = waiting.pop()
        inside = group[cluster] == number
        for keys in translated.T:
            known = inside & (keys != 0)
            sides = _two_sides(cluster[known], keys[known], len(group))
            if sides is None:
                continue
            # Clusters that the parallel text does not show go with the nearer side.
            sums = kmeans.group_sums(vectors, cluster, len(group))
            centres = kmeans.centroids(sums, np.select(sides, [0, 1], 2))[:2]
            nearer = kmeans.nearest(sums, centres) == 1
            moving = (group == number) & ~sides[0] & (sides[1] | nearer)
            if smallest <= sizes[moving].sum() <= inside.sum() - smallest:
                group[moving] = group.max() + 1
                waiting += [number, group.max()]
                break
    return group


def _two_sides(cluster: Ints, keys: Ints, clusters: int) -> list[Flags] | None:
    """The clusters that avoid some translation for another, and those that keep to it."""
    if len(keys) < 2 * _FEWEST_ALIGNED:
        return None
    _, key_of, counts = np.unique(keys, return_inverse=True, return_counts=True)
    aligned = np.bincount(cluster, minlength=clusters)
    commonest = np.argsort(-counts, kind="stable")[:_CANDIDATES]
    table = np.array([np.bincount(cluster[key_of == key], minlength=clusters) for key in commonest])
    for own in table:
        keeping = (own >= 2) & (own >= 0.4 * aligned)
        avoiding = (aligned > 0) & ~keeping
        rival = table[table[:, avoiding].sum(axis=1).argmax()]
        if (
            own[keeping].sum() >= max(_FEWEST_ALIGNED, _LEADING_SHARE * aligned[keeping].sum())
            and rival[avoiding].sum() >= max(_FEWEST_ALIGNED, aligned[avoiding].sum() / 3)
            and own[avoiding].sum() <= _RARE_SHARE * aligned[avoiding].sum()
            and rival[keeping].sum() <= _RARE_SHARE * aligned[keeping].sum()
        ):
            return [avoiding, keeping]
    return None
