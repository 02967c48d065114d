"""Carry a headword's earlier senses over into a fresh division of its contexts.

The earlier occurrences are placed in the fresh senses. A fresh sense in which a reviewed one
lands is given to it, or shared with the others that land there. Any other keeps the id of the
unreviewed sense that it overlaps most, or is new.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.contexts.windows import NONE, Contexts
from lexbuilder.methods.senses import kmeans
from lexbuilder.methods.senses.division import (
    FEWEST_A_SENSE,
    Division,
    FoundSense,
    KnownSenses,
)
from lexbuilder.methods.senses.placer import Placer
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.records.arrays import Flags, Floats, Ints

# With fewer of its occurrences in the fresh sample, up to so many others are placed.
_ENOUGH_SHARED = 20
_MOST_PLACED = 100
# A reviewed sense that the sample hardly shows is topped up from its earlier occurrences.
_FEWEST_KEPT = 50
# A fresh sense is new if the earlier text had less than this part of its share.
_LEAST_EXPLAINED = 0.25
_LEAST_OF_FRESH = 0.12
_LEAST_OF_EARLIER = 0.3
_LEAST_OVERLAP = 0.35
# Where two sets of contexts share no more than this, they must at least be alike.
_LITTLE_SHARED = 0.05
# So many examples of a reviewed sense show that an unreviewed one is only its double.
_FEWEST_TO_TAKE_OVER = 3
_STEADY_OVERLAP = 0.75
_STEADY_WEIGHT = 0.2

PlacerFor = Callable[[KnownSenses], Placer]


class Earlier(NamedTuple):
    """Stored senses, each with its share of all uses.

    For each context: whether it is `in_text`, and whether it is one of its sense's `own` examples.
    """

    known: KnownSenses
    weights: Floats
    reviewed: Flags
    in_text: Flags
    own: Flags


class Continued(NamedTuple):
    """For each sense of the division: the earlier one that it is, or NONE; and if it shifted."""

    contexts: Contexts
    division: Division
    earlier: list[int]
    shifted: list[bool]


def carry_on(
    placer_for: PlacerFor, contexts: Contexts, fresh: Division, earlier: Earlier
) -> Continued:
    """Time is at most that of placing 100 contexts a sense, and the sample once."""
    known, sample = earlier.known, contexts[fresh.rows]
    _, ours, theirs = np.intersect1d(sample.address, known.contexts.address, return_indices=True)
    was = np.full(len(sample), NONE)
    was[ours] = known.sense_of[theirs]
    landed = np.full(len(known.contexts), NONE)
    landed[theirs] = fresh.sense_of[ours]
    unsampled = landed == NONE
    landing, drawn = _land(placer_for, contexts, fresh, earlier, landed)
    was = np.where(was == NONE, drawn, was)
    # Each fresh sense's share of the earlier text, by the earlier sense that it came from.
    mass = landing * np.maximum(earlier.weights, 0.02)[:, None]
    origin = mass / np.maximum(mass.sum(axis=0), 1e-9)
    weights = np.array([sense.weight for sense in fresh.senses])
    explained = mass.sum(axis=0) >= _LEAST_EXPLAINED * weights / weights.sum()
    claims = (explained & (origin >= _LEAST_OF_FRESH)) | (
        earlier.reviewed[:, None] & (landing >= _LEAST_OF_EARLIER)
    )
    claims &= claims[earlier.reviewed].any(axis=0)
    outside, every = (np.bincount(known.sense_of, flags) for flags in (~earlier.in_text, None))
    newcomers = earlier.reviewed & (outside == every) & (every >= _FEWEST_TO_TAKE_OVER)
    claims[~earlier.reviewed] &= ~claims[newcomers].any(axis=0)

    # Each context's owner: an earlier sense, or else its fresh one, numbered after those.
    count = len(earlier.weights)
    owner = count + fresh.sense_of
    claimed = claims.T[fresh.sense_of]
    owner[claimed.any(axis=1)] = claimed.argmax(axis=1)[claimed.any(axis=1)]
    if (disputed := claimed.sum(axis=1) > 1).any():
        chances = placer_for(known)(sample[disputed]).chances
        owner[disputed] = np.where(claimed[disputed], chances, -1).argmax(axis=1)
    stays = (was != NONE) & (earlier.reviewed[was] | claimed[np.arange(len(was)), was])
    owner[stays] = was[stays]

    overlap = 2 * landing * origin / np.maximum(landing + origin, 1e-9)
    steady = earlier.reviewed | claims.any(axis=1)
    open_to = overlap * ~earlier.reviewed[:, None] * ~claims.any(axis=0)
    while open_to.max() >= _LEAST_OVERLAP:
        old, new = np.unravel_index(open_to.argmax(), open_to.shape)
        owner[owner == count + new] = old
        steady[old] |= overlap[old, new] >= _STEADY_OVERLAP
        open_to[old], open_to[:, new] = 0, 0

    extra = _top_up(earlier, unsampled, np.bincount(owner, minlength=count)[:count])
    joined, division, owners = _regroup(placer_for, contexts, fresh, earlier, owner, extra)
    total = sum(sense.weight for sense in division.senses)
    shifted = [
        one < count and _has_shifted(steady[one], earlier.weights[one], sense.weight / total)
        for one, sense in zip(owners, division.senses, strict=True)
    ]
    return Continued(joined, division, [one if one < count else NONE for one in owners], shifted)


def likeness(one: Floats, other: Floats) -> float:
    """The cosine of the two means, as it would be if both sets were large.

    >>> likeness(np.array([[1.0, 0], [1, 0]]), np.array([[0, 1.0], [0, 1]]))
    0.0
    """

    def tightness(vectors: Floats) -> float:
        pairs = len(vectors) * (len(vectors) - 1)
        return (np.square(vectors.sum(axis=0)).sum() - np.square(vectors).sum()) / max(pairs, 1)

    # A few contexts show poorly how tight they are, and are taken to be no looser than the other.
    loosest = max(tightness(other), 0.02)
    spread = np.sqrt(max(tightness(one), loosest) * loosest)
    return float(one.mean(axis=0) @ other.mean(axis=0) / spread)


def _land(
    placer_for: PlacerFor, contexts: Contexts, fresh: Division, earlier: Earlier, landed: Ints
) -> tuple[Floats, Ints]:
    """Shape (earlier, fresh): the part of each earlier sense that falls to each fresh one.

    A reviewed sense that is unlike the one it lands in still draws any contexts that are nearer
    to it. The second array has that sense for each context, or NONE.
    """
    known, owner, count = earlier.known, earlier.known.sense_of, len(earlier.weights)

    def table() -> Floats:
        counts = np.zeros((count, len(fresh.senses)))
        np.add.at(counts, (owner[landed != NONE], landed[landed != NONE]), 1)
        return counts

    shared, drawn = table(), np.full(len(fresh.rows), NONE)
    wanted = np.minimum(_ENOUGH_SHARED, np.bincount(owner, minlength=count))
    lacking = np.flatnonzero(shared.sum(axis=1) < wanted)
    if not len(lacking):
        return shared / shared.sum(axis=1, keepdims=True), drawn
    rows = np.concatenate(
        [_spaced((owner == one) & (landed == NONE), _MOST_PLACED) for one in lacking]
    )
    placer = placer_for(fresh.known(contexts))
    placed = placer(known.contexts[rows])
    landed = landed.copy()
    landed[rows] = placed.chances.argmax(axis=1)
    counts = table()
    landing = counts / counts.sum(axis=1, keepdims=True)
    # Every context lands somewhere, even if the text now shows nothing like it.
    sizes = np.bincount(fresh.sense_of)
    unproven = (counts > shared) & (shared <= _LITTLE_SHARED * sizes)
    vectors = placer.vectors(contexts[fresh.rows]) if unproven.any() else fresh.vectors
    for old, new in zip(*np.nonzero(unproven), strict=True):
        own = placed.vectors[(owner[rows] == old) & (landed[rows] == new)]
        inside = np.flatnonzero(fresh.sense_of == new)
        if likeness(own, vectors[inside]) < placer.embedder.least_likeness:
            landing[old, new] = 0
            if earlier.reviewed[old] and len(own) >= _LEAST_OF_EARLIER * counts[old].sum():
                centres = unit(np.stack([vectors[inside].sum(axis=0), own.sum(axis=0)]))
                drawn[inside[kmeans.nearest(vectors[inside], centres) == 1]] = old
    return landing, drawn


def _top_up(earlier: Earlier, unsampled: Flags, held: Ints) -> Ints:
    """The earlier contexts that reviewed senses keep, though the sample lacks them."""
    owner = earlier.known.sense_of
    spare = unsampled & earlier.in_text & earlier.reviewed[owner]
    kept = spare & earlier.own
    for one in np.flatnonzero(earlier.reviewed & (held < _FEWEST_KEPT)):
        kept[_spaced(spare & (owner == one), _FEWEST_KEPT - held[one])] = True
    return np.flatnonzero(kept)


def _regroup(
    placer_for: PlacerFor,
    contexts: Contexts,
    fresh: Division,
    earlier: Earlier,
    owner: Ints,
    extra: Ints,
) -> tuple[Contexts, Division, list[int]]:
    """A sense for each owner, with the `extra` contexts added at no weight."""
    known, count = earlier.known, len(earlier.weights)
    is_reviewed = np.pad(earlier.reviewed, (0, len(fresh.senses)))
    sizes = np.bincount(fresh.sense_of)
    # What reviewed senses leave of a fresh one may be too little for a sense.
    kept = is_reviewed[owner] | (
        np.bincount(owner)[owner] >= np.minimum(FEWEST_A_SENSE + 1, sizes[fresh.sense_of])
    )
    kept |= not kept.any()
    rows, vectors, cluster = fresh.rows[kept], fresh.vectors[kept], fresh.cluster[kept]
    owner, came_from = owner[kept], fresh.sense_of[kept]
    each = np.array([sense.weight for sense in fresh.senses]) / sizes
    senses = {}
    for one in np.unique(np.append(owner, known.sense_of[extra])).tolist():
        parts = np.bincount(came_from[owner == one], minlength=len(sizes))
        sense = fresh.senses[parts.argmax()]._replace(weight=float(parts @ each))
        if one < count and is_reviewed[one] and (sense.kind != known.kinds[one] or not parts.any()):
            sense = FoundSense(known.kinds[one], sense.weight, sense.confidence)
        senses[one] = sense
    if len(extra):
        added = placer_for(fresh.known(contexts)).vectors(known.contexts[extra])
        vectors = np.concatenate([vectors, added])
        rows = np.append(rows, len(contexts) + np.arange(len(extra)))
        cluster = np.append(cluster, np.full(len(extra), len(fresh.branches)))
        owner = np.append(owner, known.sense_of[extra])
        contexts = Contexts.join([contexts.untranslated(), known.contexts[extra]])
    sense_of = kmeans.renumber(owner)
    pairs, cluster = np.unique(cluster * len(senses) + sense_of, return_inverse=True)
    paths = [*fresh.branches, "+"]
    branches = [paths[number] for number in (pairs // len(senses)).tolist()]
    undivided = fresh.undivided and len(senses) == 1
    found = list(senses.values())
    division = Division(rows, vectors, cluster, pairs % len(senses), found, branches, undivided)
    return contexts, division, list(senses)


def _has_shifted(steady: bool, before: float, after: float) -> bool:
    return bool(not steady or abs(after - before) >= _STEADY_WEIGHT or (before > 0) != (after > 0))


def _spaced(wanted: Flags, most: int) -> Ints:
    """At most so many of these rows, evenly spread."""
    rows = np.flatnonzero(wanted)
    return rows[:: max(1, -(-len(rows) // most))]
