"""The word aligner, on made-up languages whose links are known, and on real text."""

import runpy
from itertools import pairwise, product

import numpy as np
import pytest

from lexbuilder.methods.translation import alignment, alignment_kernels, alignment_table
from lexbuilder.methods.translation.alignment import MAX_TOKENS, STEPS, align
from lexbuilder.records.links import Sentences
from lexbuilder.workers import Workers

WORDS = 200
COMPOUND, SECOND_HALF, PARTICLE, RARE = 7, WORDS, WORDS + 1, WORDS + 2


def side(sentences):
    words = np.array([word for sentence in sentences for word in sentence], np.int32)
    return Sentences(words, np.cumsum([0, *map(len, sentences)]))


def aligned(sources, targets, workers=1):
    links = align(side(sources), side(targets), Workers(workers))
    assert [array.dtype for array in links] == [np.int64, np.uint16, np.uint16]
    both = list(zip(links.source.tolist(), links.target.tolist(), strict=True))
    return [both[first:last] for first, last in pairwise(links.bounds)]


def made_up(pairs, order=lambda places: places):
    """Sources, targets and links. One word translates as two, and a particle as nothing."""
    random = np.random.default_rng(0)
    sources, targets, links = [], [], []
    for _ in range(pairs):
        source = random.choice(WORDS, random.integers(3, 25), replace=False).tolist()
        target, found = [], []
        for i in order(list(range(len(source)))):
            if random.random() < 0.1:
                target.append(PARTICLE)
            for word in [WORDS - 1 - source[i], *[SECOND_HALF] * (source[i] == COMPOUND)]:
                found.append((i, len(target)))
                target.append(word)
        sources.append(source)
        targets.append(target)
        links.append(sorted(found))
    return sources, targets, links


def share_right(found, expected):
    return np.mean([one == other for one, other in zip(found, expected, strict=True)])


@pytest.mark.parametrize(
    "order",
    [
        lambda places: places,
        lambda places: sorted(places, key=lambda i: i ^ 1),
        lambda places: [places[0], *places[2:], places[1]],
        lambda places: places[::-1],
    ],
    ids=["same order", "neighbours swapped", "second word last", "reversed"],
)
def test_finds_the_known_links(order):
    sources, targets, links = made_up(1500, order)
    assert share_right(aligned(sources, targets), links) > 0.98


def test_links_a_word_to_both_words_of_its_translation_in_either_direction():
    sources, targets, links = made_up(1500)
    chosen = [pair for pair, source in enumerate(sources) if COMPOUND in source]
    mirrored = [sorted((i, j) for j, i in pair) for pair in aligned(targets, sources)]
    for found in aligned(sources, targets), mirrored:
        assert share_right([found[k] for k in chosen], [links[k] for k in chosen]) > 0.95


def test_order_tells_repeated_words_apart():
    sources, targets, _ = made_up(500)
    sentence = [1, 2, 1, 3, 1]
    found = aligned([*sources, sentence], [*targets, [WORDS - 1 - word for word in sentence]])
    assert found[-1] == [(i, i) for i in range(5)]


def test_a_rare_word_takes_its_translation_and_no_stray_words():
    sources, targets, _ = made_up(500)
    sources.append([1, RARE, 2, 3])
    targets.append([WORDS - 2, RARE, PARTICLE, WORDS - 3, WORDS - 50, WORDS - 4])
    assert aligned(sources, targets)[-1] == [(0, 0), (1, 1), (2, 3), (3, 5)]


def test_any_number_of_workers_gives_the_same_links(monkeypatch):
    monkeypatch.setattr(alignment, "_CELLS_A_BLOCK", 5000)
    monkeypatch.setattr(alignment_table, "_TOKENS_A_BLOCK", 500)
    sources, targets, _ = made_up(300)
    targets[::3] = targets[::-3]  # Wrong pairs have doubtful links, which small changes would tip.
    assert aligned(sources, targets, 1) == aligned(sources, targets, 2)
    assert aligned(sources, targets, 1) == aligned(sources, targets, 5)


def test_empty_and_overlong_pairs_get_no_links_and_shift_nothing():
    sources, targets, _ = made_up(300)
    long = [1] * (MAX_TOKENS + 1)
    found = aligned([[], [1], long, [1], *sources, []], [[1], [], [1], long, *targets, []])
    assert found == [[], [], [], [], *aligned(sources, targets), []]


def test_the_longest_sentences_are_aligned():
    sources, targets, _ = made_up(500)
    longest = [10 + i % 150 for i in range(MAX_TOKENS)]
    translated = [WORDS - 1 - word for word in longest]
    found = aligned([*sources, longest, [10]], [*targets, translated, translated])
    assert found[-2] == [(i, i) for i in range(MAX_TOKENS)]
    assert set(found[-1]) <= {(0, 0), (0, 150)}


@pytest.mark.parametrize(
    ("sources", "targets", "links"),
    [([], [], []), ([[]], [[]], [[]]), ([[0]], [[]], [[]]), ([[3]], [[5]], [[(0, 0)]])],
)
def test_tiny_inputs(sources, targets, links):
    assert aligned(sources, targets) == links
    amounts = []
    align(side(sources), side(targets), Workers(1), amounts.append)
    assert sum(amounts) == STEPS


def test_sides_of_unequal_length_are_refused():
    with pytest.raises(ValueError, match="same number of sentences"):
        aligned([[0], [1]], [[0]])


def test_the_hmm_gives_the_posteriors_of_all_paths_written_out():
    kernels, rows, length = alignment_kernels, 3, 10
    random = np.random.default_rng(0)
    chances, unlinked = random.random((rows, length)), random.random(rows).astype(np.float32)
    jumps = random.random(kernels.JUMPS + 1).astype(np.float32)

    def jump(step):
        near = jumps[kernels.REACH + step] if abs(step) <= kernels.REACH else 0
        return near + jumps[-1] / (length + 1)

    expected = np.zeros((rows, length + 1))
    choices = [(length, False), *product(range(length), [False, True])]
    for path in product(choices, repeat=rows):
        place, weight = -1, 1.0
        for row, (column, displaced) in enumerate(path):
            if column == length:
                weight *= unlinked[row]
            elif displaced:
                weight *= float(kernels._DISPLACED) / length * chances[row, column]
            else:
                place, weight = column, weight * jump(column - place) * chances[row, column]
        expected[range(rows), [column for column, _ in path]] += weight * jump(length - place)

    grid, _, reached, work = kernels._scratch()[1]
    cells = grid[1 : rows + 1, kernels._FIRST : kernels._FIRST + length]
    cells[:] = chances
    chain = kernels._Chain(np.arange(rows, dtype=np.int32), length, unlinked, jumps)
    kernels._forward(chain, grid, reached, work)
    kernels._backward(chain, grid, reached, work, np.zeros(len(jumps)), False)
    assert cells == pytest.approx(expected[:, :length] / expected[0].sum(), abs=1e-5)


def test_error_rate_on_real_text(data, root):
    benchmark = runpy.run_path(str(root / "benchmarks" / "alignment.py"))
    sides = [benchmark["read_side"](data, code, 5000)[0] for code in ("en", "fr")]
    gold = benchmark["read_gold"](data)
    found = benchmark["last_links"](align(*sides, Workers(2)), len(gold))
    error, precision, _ = benchmark["score"](found, gold)
    assert error < 9.5
    assert precision > 91
