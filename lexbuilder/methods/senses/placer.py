"""Put new contexts into stored senses."""

from functools import partial

import numpy as np
from scipy import special

from lexbuilder.methods.contexts.windows import NEAR, Contexts
from lexbuilder.methods.senses import kmeans
from lexbuilder.methods.senses.auto import uses
from lexbuilder.methods.senses.auto.views import Viewer
from lexbuilder.methods.senses.division import KnownSenses, Placer
from lexbuilder.records.arrays import Floats
from lexbuilder.records.results import Kind
from lexbuilder.records.vocabulary import Shape

_CONCENTRATION = 30
_NAME_PRIOR = 0.3
_DECISIVE = 100.0


class MixturePlacer(Placer):
    """A sense is a mixture of its small clusters. Phrases and capitals decide where they show."""

    def __init__(
        self, viewer: Viewer, known: KnownSenses, word_count: int, capitals_mark_names: bool
    ) -> None:
        described = viewer.describe(known.contexts)
        embed = partial(viewer.vectors, associates=described.associates())
        super().__init__(known, embed, described.vectors)
        self._viewer = viewer
        senses, sense_of = len(known.kinds), known.sense_of
        kinds, held = np.array(known.kinds), np.bincount(sense_of, minlength=senses)
        self._is_name = (kinds == Kind.NAME) & capitals_mark_names
        as_word = max(1 - known.shares[kinds != Kind.WORD].sum(), 0.01)
        scale = np.where(kinds == Kind.WORD, as_word, np.where(self._is_name, _NAME_PRIOR, 1))
        weights = np.bincount(known.cluster) * (known.shares * scale / held)[known.sense]
        self._mixture = np.eye(senses)[known.sense] * weights[:, None]
        self._clusters = kmeans.centroids(described.vectors, known.cluster)
        odds = viewer.verb_odds(known.contexts).sum(axis=1)
        self._is_verb = np.bincount(sense_of, odds, senses) > 0
        self._frames = {
            sense: uses.fixed_frame(known.contexts[sense_of == sense], word_count)
            for sense in np.flatnonzero(kinds == Kind.PHRASE).tolist()
        }

    def chances(self, new: Contexts, vectors: Floats) -> Floats:
        likelihood = np.exp(_CONCENTRATION * (vectors @ self._clusters.T)) @ self._mixture
        scores = np.log(likelihood + 1e-30)
        scores += np.outer(self._viewer.verb_odds(new).sum(axis=1), self._is_verb)
        plain = new.cased & (new.shapes[:, NEAR] == Shape.LOWER)
        scores += _DECISIVE * np.outer(uses.shows_name(new).astype(int) - plain, self._is_name)
        for sense, frame in self._frames.items():
            if frame:
                scores[:, sense] += np.where(frame.matches(new), _DECISIVE / 2, -2 * _DECISIVE)
        return special.softmax(scores, axis=1)
