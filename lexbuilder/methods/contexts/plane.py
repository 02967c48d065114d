"""Lay context vectors out on a plane."""

import numpy as np
from sklearn.manifold import TSNE

from lexbuilder.methods.blas import single_threaded
from lexbuilder.records.arrays import Floats

FEWEST_POINTS = 4
_PERPLEXITY = 30
_ROUNDS = 350
# The narrower axis is stretched to use the room, but not so far that shapes mislead.
_MOST_STRETCH = 1.8


def to_plane(vectors: Floats) -> Floats:
    """Shape (n, 2), within the unit square: t-SNE (van der Maaten and Hinton, 2008).

    It is not told the senses. Axes chosen to part them, such as those through their centroids,
    would show a gap between any two halves of one sense. Time grows as n log n.

    >>> noise = np.random.default_rng(0).normal(0, 0.1, (40, 2))
    >>> points = to_plane(np.repeat(np.eye(2), 20, axis=0) + noise)
    >>> distances = np.linalg.norm(points - points[0], axis=1)
    >>> bool(distances[:20].max() < distances[20:].min())
    True
    """
    if not np.ptp(vectors, axis=0).any():
        return np.full((len(vectors), 2), 0.5)
    method = TSNE(
        perplexity=min(_PERPLEXITY, (len(vectors) - 1) / 3),
        max_iter=_ROUNDS,
        init="pca" if vectors.shape[1] > 1 else "random",
        angle=0.8,
        random_state=0,
    )
    with single_threaded():
        points = method.fit_transform(vectors)
    middle, extent = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
    return 0.5 + (points - middle) / np.maximum(extent, extent.max() / _MOST_STRETCH)
