"""Choose among a word's translations by its context."""

import numpy as np

from lexbuilder.methods.contexts.windows import NONE, WINDOW, Contexts
from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.vectors.slots import PLACES
from lexbuilder.records.arrays import Floats, Ints

_PASSES = 4
_RATE = 0.25
_VECTOR_RATE = 2.0
_TOKEN_WEIGHT = 0.35
_NEAREST_WORDS = [0, 1, WINDOW, WINDOW + 1]


class Chooser:
    """Logistic regression on the context vector, the ending and the nearest tokens and words.

    A few passes of gradient descent train it, in O(contexts × dimensions × translations).
    """

    def __init__(self, contexts: Contexts, vectors: Floats, labels: Ints, count: int) -> None:
        features, seen = np.unique(_features(contexts), return_counts=True)
        self._features = np.append(
            features[(seen > 1) & (features != NONE)], np.iinfo(np.int64).max
        )
        self._dense = np.zeros((count, vectors.shape[1]), np.float32)
        self._sparse = np.zeros((len(self._features), count), np.float32)
        self._bias = np.log(np.bincount(labels, minlength=count) + 0.5, dtype=np.float32)
        order = np.random.default_rng(0).permutation(len(labels))
        self._mean = vectors.mean(axis=0)
        weights = self._dense, self._sparse, self._bias
        _train(vectors - self._mean, self._index(contexts), labels, order, *weights)

    def chances(self, contexts: Contexts, vectors: Floats) -> Floats:
        """Shape (contexts, translations)."""
        scores = (vectors - self._mean) @ self._dense.T + self._bias
        scores += _TOKEN_WEIGHT * self._sparse[self._index(contexts)].sum(axis=1)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def _index(self, contexts: Contexts) -> Ints:
        """A feature that was not learned is NONE, whose row of weights stays 0."""
        features = _features(contexts)
        index = np.searchsorted(self._features, features)
        return np.where(self._features[index] == features, index, NONE)


def _features(contexts: Contexts) -> Ints:
    """Each value paired with its kind, as one number. The nearest words are all of one kind."""
    values = np.column_stack(
        [contexts.near[:, PLACES], contexts.ending, contexts.window[:, _NEAREST_WORDS]]
    ).astype(np.int64)
    kinds = np.minimum(np.arange(values.shape[1]), len(PLACES) + 1)
    return np.where(values == NONE, NONE, values * 8 + kinds)


@kernel
def _train(
    vectors: Floats,
    index: Ints,
    labels: Ints,
    order: Ints,
    dense: Floats,
    sparse: Floats,
    bias: Floats,
) -> None:
    errors = np.zeros(len(bias), np.float32)
    for turn in range(_PASSES):
        step = np.float32(_RATE * (_PASSES - turn) / _PASSES)
        for row in order:
            vector = vectors[row]
            for label in range(len(bias)):
                score = bias[label]
                for k in range(len(vector)):
                    score += dense[label, k] * vector[k]
                for feature in index[row]:
                    score += np.float32(_TOKEN_WEIGHT) * sparse[feature, label]
                errors[label] = np.exp(min(score, np.float32(60)))
            total = errors.sum()
            for label in range(len(bias)):
                change = step * ((label == labels[row]) - errors[label] / total)
                bias[label] += change * np.float32(0.05)
                for k in range(len(vector)):
                    dense[label, k] += np.float32(_VECTOR_RATE) * change * vector[k]
                for feature in index[row]:
                    if feature != NONE:
                        sparse[feature, label] += change * np.float32(_TOKEN_WEIGHT)
