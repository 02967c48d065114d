"""Logistic regression on sparse clues, with one softmax for each of the tagger's questions."""

import numpy as np

from lexbuilder.grammar.tags import CLASS, GENDER, NUMBER, WIDTH
from lexbuilder.methods.kernel import kernel
from lexbuilder.records.arrays import Floats, Ints

_BOUNDS = np.array([CLASS.start, GENDER.start, NUMBER.start, WIDTH])
_SMALLEST_STEP = 1e-3


def fit(
    rows: Ints, targets: Floats, size: int, rate: float, passes: int, dropout: Floats
) -> Floats:
    """Weights of shape (size, WIDTH), by AdaGrad (Duchi, Hazan and Singer 2011).

    Example i has the clues `rows[i]`, among which 0 is none. `targets[i]` holds its chances for
    each question, or zeros for one that it does not answer. Clue j is withheld with the chance
    `dropout[j]`, so that the others learn to do without it.
    """
    weights, squares = np.zeros((size, WIDTH), np.float32), np.ones((size, WIDTH), np.float32)
    random = np.random.default_rng(0)
    for _ in range(passes):
        order = random.permutation(len(rows))
        _descend(rows, targets, order, weights, squares, _BOUNDS, rate, dropout, random)
    return weights


def chances(rows: Ints, weights: Floats) -> Floats:
    scores = np.zeros((len(rows), WIDTH), np.float32)
    for column in rows.T:
        scores += weights[column]
    for question in (CLASS, GENDER, NUMBER):
        odds = np.exp(scores[:, question] - scores[:, question].max(axis=1, keepdims=True))
        scores[:, question] = odds / odds.sum(axis=1, keepdims=True)
    return scores


@kernel
def _descend(
    rows: Ints,
    targets: Floats,
    order: Ints,
    weights: Floats,
    squares: Floats,
    bounds: Ints,
    rate: float,
    dropout: Floats,
    random: np.random.Generator,
) -> None:
    slope, present = np.zeros(WIDTH, np.float32), np.zeros(rows.shape[1], np.int64)
    for example in order:
        count = 0
        slope[:] = 0
        for row in rows[example]:
            if row and random.random() >= dropout[row]:
                present[count] = row
                count += 1
                for column in range(WIDTH):
                    slope[column] += weights[row, column]
        for question in range(len(bounds) - 1):
            own = slope[bounds[question] : bounds[question + 1]]
            wanted = targets[example, bounds[question] : bounds[question + 1]]
            top, total, weight = own.max(), 0.0, wanted.sum()
            for column in range(len(own)):
                own[column] = np.exp(own[column] - top)
                total += own[column]
            for column in range(len(own)):
                own[column] = weight * own[column] / total - wanted[column]
        for column in range(WIDTH):
            step = slope[column]
            if abs(step) > _SMALLEST_STEP:
                for row in present[:count]:
                    squares[row, column] += step * step
                    weights[row, column] -= rate * step / np.sqrt(squares[row, column])
