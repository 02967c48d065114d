"""Put new contexts into stored senses."""

import numpy as np
from scipy import special

from lexbuilder.methods import clustering
from lexbuilder.methods.auto import uses
from lexbuilder.methods.auto.views import Viewer
from lexbuilder.methods.contexts import NEAR, Contexts
from lexbuilder.methods.division import KnownSenses
from lexbuilder.records.arrays import Floats
from lexbuilder.records.results import Kind
from lexbuilder.records.vocabulary import Shape

_CONCENTRATION = 30
_NAME_PRIOR = 0.3
_DECISIVE = 100.0


def place(
    viewer: Viewer, known: KnownSenses, new: Contexts, word_count: int, capitals_mark_names: bool
) -> Floats:
    """Each sense is a mixture of its small clusters. Phrases and capitals decide where they show.

    Shape (new contexts, senses).
    """
    senses, size = len(known.kinds), len(known.contexts)
    if senses == 1:
        return np.ones((len(new), 1))
    both = Contexts.join([known.contexts, new])
    vectors = viewer.describe(both, known=size).vectors
    sense_of = known.sense[known.cluster]
    held = np.maximum(np.bincount(sense_of, minlength=senses), 1)

    cosines = vectors[size:] @ clustering.centroids(vectors[:size], known.cluster).T
    weights = np.bincount(known.cluster) / held[known.sense]
    likelihood = (np.exp(_CONCENTRATION * cosines) * weights) @ np.eye(senses)[known.sense]
    kinds = np.array(known.kinds)
    is_name = kinds == Kind.NAME
    as_word = max(1 - known.shares[kinds != Kind.WORD].sum(), 0.01)
    prior = known.shares * np.where(kinds == Kind.WORD, as_word, np.where(is_name, _NAME_PRIOR, 1))
    scores = np.log(likelihood * prior + 1e-30)

    odds = viewer.verb_odds(both).sum(axis=1)
    verbal = np.bincount(sense_of, odds[:size], senses) > 0
    scores += np.outer(odds[size:], verbal)
    if capitals_mark_names:
        plain = new.cased & (new.shapes[:, NEAR] == Shape.LOWER)
        scores += _DECISIVE * np.outer(uses.shows_name(new).astype(int) - plain, is_name)
    for sense in np.flatnonzero((kinds == Kind.PHRASE) & (held > 1)):
        if frame := uses.fixed_frame(known.contexts[sense_of == sense], word_count):
            scores[:, sense] += np.where(frame.matches(new), _DECISIVE / 2, -2 * _DECISIVE)
    return special.softmax(scores, axis=1)
