"""Choose among a word's translations by its context.

It is a logistic regression on the context's vector, its slots, the word's ending and the nearest
words.
"""

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np

from lexbuilder.methods.contexts.embedder import Embedder
from lexbuilder.methods.contexts.windows import NONE, WINDOW, Contexts
from lexbuilder.methods.kernel import kernel
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.models import STEP, ChooserModel

_PASSES = 4
_RATE = 0.25
_VECTOR_RATE = 2.0
_TOKEN_WEIGHT = 0.35
_NEAREST_WORDS = [0, 1, WINDOW, WINDOW + 1]
_KINDS = np.array([0, 0, 0, 0, 1, 2, 2, 2, 2], np.int32)
# The log odds of a translation that the chooser never saw.
_UNSEEN = -8.0


def fit(embedder: Embedder, contexts: Contexts, vectors: Floats, taken: list[str]) -> ChooserModel:
    """`taken` has each context's translation. Time is O(contexts × dimensions × translations)."""
    texts = list(dict.fromkeys(taken))
    labels = np.array([*map(dict(zip(texts, count())).get, taken)])
    features, index, seen = np.unique(_features(embedder, contexts), False, True, True)
    is_learned = (seen > 1) & (features != NONE)
    index = np.where(is_learned, np.cumsum(is_learned) - 1, NONE)[index].reshape(len(labels), -1)
    dense = np.zeros((len(texts), vectors.shape[1]), np.float32)
    sparse = np.zeros((is_learned.sum() + 1, len(texts)), np.float32)
    biases = np.log(np.bincount(labels, minlength=len(texts)) + 0.5, dtype=np.float32)
    order, mean = np.random.default_rng(0).permutation(len(labels)), vectors.mean(axis=0)
    _train(vectors - mean, index, labels, order, dense, sparse, biases)
    dense_steps, sparse_steps = _in_steps(dense), _in_steps(sparse * _TOKEN_WEIGHT)
    rows, columns = np.nonzero(sparse_steps)
    return ChooserModel(
        embedder.representation.key,
        texts,
        (biases - dense_steps @ mean * STEP).astype("<f4").tobytes(),
        dense_steps.tobytes(),
        features[is_learned][rows].astype("<i4").tobytes(),
        columns.astype("<u2").tobytes(),
        sparse_steps[rows, columns].tobytes(),
    )


def log_odds(
    embedder: Embedder,
    models: Sequence[ChooserModel],
    wanted: Sequence[Sequence[str]],
    contexts: Contexts,
    vectors: Floats,
    entry: Ints,
) -> Floats:
    """Shape (contexts, texts). Each entry has a model, and equally many `wanted` texts."""

    def joined(name: str, dtype: str) -> Any:
        return np.frombuffer(b"".join(getattr(model, name) for model in models), dtype)

    firsts = np.cumsum([0, *(len(model.texts) for model in models)])
    scores = np.full((len(entry), np.diff(firsts).max() + 1), _UNSEEN, np.float32)
    _score(
        vectors,
        _features(embedder, contexts),
        entry,
        (firsts, joined("biases", "<f4"), joined("dense", "i1").reshape(firsts[-1], -1)),
        np.cumsum([0, *(len(model.sparse) for model in models)]),
        (joined("features", "<i4"), joined("labels", "<u2"), joined("sparse", "i1")),
        scores,
    )
    columns = [
        [model.texts.index(text) if text in model.texts else -1 for text in texts]
        for model, texts in zip(models, wanted, strict=True)
    ]
    return np.take_along_axis(scores, np.array(columns)[entry], axis=1)


def _features(embedder: Embedder, contexts: Contexts) -> Ints:
    """Each value paired with its kind, as one number."""
    nearest = embedder.row[contexts.window[:, _NEAREST_WORDS]]
    values = np.column_stack([embedder.slot_index.slots(contexts), contexts.ending, nearest])
    return np.where(values == NONE, NONE, values * 3 + _KINDS).astype(np.int32)


def _in_steps(weights: Floats) -> Ints:
    return np.rint(weights / STEP).clip(-127, 127).astype(np.int8)


@kernel
def _score(
    vectors: Floats,
    found: Ints,
    entry: Ints,
    by_text: tuple[Ints, Floats, Ints],
    bounds: Ints,
    by_feature: tuple[Ints, Ints, Ints],
    scores: Floats,
) -> None:
    (firsts, biases, dense), (features, labels, sparse) = by_text, by_feature
    for row in range(len(vectors)):
        own, vector = entry[row], vectors[row]
        for text in range(firsts[own], firsts[own + 1]):
            weights, product = dense[text], np.float32(0)
            for k in range(len(vector)):
                product += vector[k] * np.float32(weights[k])
            scores[row, text - firsts[own]] = biases[text] + product * STEP
        for feature in found[row]:
            at, end = bounds[own], bounds[own + 1]
            while at < end:
                middle = (at + end) // 2
                at, end = (middle + 1, end) if features[middle] < feature else (at, middle)
            while at < bounds[own + 1] and features[at] == feature:
                scores[row, labels[at]] += sparse[at] * STEP
                at += 1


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
