"""Weights, SVD, associates, similarity and descriptor pairs, against their definitions."""

import math
import struct
from itertools import combinations

import naive
import numpy as np
import pytest
from pytest import approx

from lexbuilder import NotFoundError

LISTS = naive.paragraphs(3)
WORDS = naive.word_counts(LISTS)
PAIRS = naive.pair_counts(LISTS)


def entropy_weight(pairs, word, column):
    shares = [count / WORDS[column] for (_, j), count in pairs.items() if j == column]
    return math.log(1 + pairs[word, column]) * -sum(p * math.log(p) for p in shares)


def ppmi(pairs, word, column):
    totals = naive.margins(pairs)
    share = totals[column] ** 0.75 / sum(total**0.75 for total in totals.values())
    return math.log(max(pairs[word, column] / totals[word] / share, 1))


WEIGHTS = {
    "count": lambda pairs, word, column: pairs[word, column],
    "entropy": entropy_weight,
    "ppmi": ppmi,
    "log-likelihood": naive.log_likelihood,
}


def matrix(weighting, words, pairs=PAIRS):
    return np.array([[WEIGHTS[weighting](pairs, a, b) for b in words] for a in words])


def stored(lexicon, space):
    """The words and rows of a space, decoded by the documented layout."""
    rows = lexicon.sql(
        f"SELECT word, dimensions, vector FROM word_vectors WHERE space = '{space}' ORDER BY number"
    ).rows
    decoded = np.zeros((len(rows), rows[0][1] or len(rows)))
    for row, (_, dimensions, blob) in zip(decoded, rows, strict=True):
        if dimensions:
            row[:] = struct.unpack(f"<{dimensions}f", blob)
        else:
            for column, weight in struct.iter_unpack("<if", blob):
                row[column] = weight
    return [row[0] for row in rows], decoded


def normalised(vector):
    return vector / np.abs(vector).sum()


@pytest.fixture
def counted(local, write):
    local.ingest(write("a.txt", naive.prose(LISTS)), lang="en")
    return local


def test_each_weighting_follows_its_definition_over_two_corpora(lexicon, write):
    lexicon.ingest(write("a.txt", naive.prose(LISTS[:100])), lang="en")
    lexicon.ingest(write("b.txt", naive.prose(LISTS[100:])))
    windows = {"entropy": 2, "ppmi": 5, "log-likelihood": 1, "count": 25}
    for weighting, window in windows.items():
        lexicon.vectors(space=weighting, weighting=weighting, window=window, dimensions=0)
    for weighting, window in windows.items():
        words, rows = stored(lexicon, weighting)
        assert words == sorted(WORDS, key=lambda word: (-WORDS[word], word))
        expected = matrix(weighting, words, naive.pair_counts(LISTS, window))
        assert rows == approx(expected, rel=1e-4, abs=1e-4), weighting


@pytest.mark.parametrize(("weighting", "exponent"), [("entropy", 1), ("count", 1), ("ppmi", 0)])
def test_svd_agrees_with_numpy(counted, weighting, exponent):
    counted.vectors(space="s", weighting=weighting, window=2, dimensions=3)
    words, rows = stored(counted, "s")
    u, values, _ = np.linalg.svd(matrix(weighting, words))
    expected = u[:, :3] * values[:3] ** exponent
    signs = np.sign((rows * expected).sum(axis=0))
    assert rows * signs == approx(expected, abs=2e-3 * np.abs(expected).max())


def test_more_dimensions_than_words_gives_the_rank(counted):
    space = counted.vectors(space="s", weighting="ppmi", window=2, dimensions=500)
    assert space.dimensions == np.linalg.matrix_rank(matrix("ppmi", list(WORDS)))


def test_log_likelihood_of_a_case_worked_by_hand(lexicon, write):
    lexicon.ingest(write("a.txt", "red apple\n" * 3 + "green pear\n" * 2), lang="en")
    # Of ten directed pairs, the table for (red, apple) is [[3, 0], [0, 7]].
    [found] = lexicon.associates("red")
    assert (found.word, found.count) == ("apple", 3)
    assert found.score == approx(2 * (3 * math.log(10 / 3) + 7 * math.log(10 / 7)))


def associates_of(word):
    scores = {other: naive.log_likelihood(PAIRS, word, other) for other in WORDS if other != word}
    return {other: score for other, score in scores.items() if score > 0}


def test_associates_are_ranked_by_log_likelihood(counted):
    expected = associates_of("harbour")
    found = counted.associates("harbour", limit=100)
    assert [a.word for a in found] == sorted(expected, key=expected.get, reverse=True)
    assert {a.word: a.score for a in found} == approx(expected)
    assert all(a.count == PAIRS["harbour", a.word] for a in found)


@pytest.mark.parametrize("dimensions", [0, 5])
@pytest.mark.parametrize("metric", ["cosine", "city-block"])
def test_similarity(counted, metric, dimensions):
    counted.vectors(space="s", weighting="entropy", dimensions=dimensions)
    rows = dict(zip(*stored(counted, "s"), strict=True))
    own = rows.pop("harbour")
    if metric == "cosine":
        norm = np.linalg.norm
        expected = {word: own @ row / norm(own) / norm(row) for word, row in rows.items()}
    else:
        apart = {word: np.abs(normalised(own) - normalised(row)) for word, row in rows.items()}
        expected = {word: 1 - cells.sum() / 2 for word, cells in apart.items()}
    found = counted.similar("harbour", space="s", metric=metric, limit=100)
    assert {s.word: s.score for s in found} == approx(expected, abs=1e-5)
    assert [s.score for s in found] == sorted((s.score for s in found), reverse=True)


def complementarities(rows, word):
    scores = {}
    for pair in combinations(associates_of(word), 2):
        x, y, a = (normalised(rows[one]) for one in (*pair, word))
        scores[frozenset(pair)] = np.abs(x - y).sum() / np.abs(x + y - 2 * a).sum()
    return scores


def test_descriptor_pairs_are_ranked_by_complementarity(counted):
    counted.vectors(space="s", weighting="entropy", dimensions=0)
    rows = dict(zip(WORDS, matrix("entropy", list(WORDS)), strict=True))
    found = counted.descriptors("harbour", space="s", limit=190)
    scores = {frozenset((p.first_word, p.second_word)): p.score for p in found}
    assert scores == approx(complementarities(rows, "harbour"), rel=1e-4)
    assert list(scores.values()) == sorted(scores.values(), reverse=True)


def test_a_default_build_stores_the_best_descriptor_pairs(counted):
    counted.build()
    expected = complementarities(dict(zip(*stored(counted, "rapp"), strict=True)), "harbour")
    best = sorted(expected, key=expected.get, reverse=True)[:10]
    rows = counted.sql(
        "SELECT first_word, second_word, score FROM descriptor_pairs "
        "WHERE word = 'harbour' ORDER BY rank"
    ).rows
    assert [frozenset(row[:2]) for row in rows] == best
    assert [row[2] for row in rows] == approx([expected[pair] for pair in best], rel=1e-4)


def test_a_space_is_replaced_by_name_and_others_stay(counted):
    counted.vectors(space="a", dimensions=2)
    counted.vectors(space="b", dimensions=3)
    counted.vectors(space="a", dimensions=4)
    assert [(s.name, s.dimensions) for s in counted.status().spaces] == [("a", 4), ("b", 3)]
    assert counted.sql("SELECT COUNT(*) FROM word_vector").rows == [(2 * len(WORDS),)]
    with pytest.raises(NotFoundError, match="Spaces: a, b"):
        counted.similar("apple", space="c")
