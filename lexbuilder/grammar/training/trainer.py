"""Fit the weights of the window, and the edits that make lemmas."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from lexbuilder.grammar import features
from lexbuilder.grammar.features import OFFSETS, PAIRS, SHARED_CLUES
from lexbuilder.grammar.model import Model, number_values
from lexbuilder.grammar.readings import read_spellings
from lexbuilder.grammar.tagger import kinds_of, rows_of
from lexbuilder.grammar.tags import CLASS, CLASSES, GENDER, NOUN, NUMBER, WIDTH, answers
from lexbuilder.grammar.training import softmax
from lexbuilder.grammar.training.lemma_rules import with_lemmas
from lexbuilder.grammar.training.profiles import ListedNouns, profiled
from lexbuilder.grammar.training.treebank import Sentence
from lexbuilder.grammar.training.variants import with_variants
from lexbuilder.grammar.word_list import WordList
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.text.language import Language

_KINDS = 200
# The variants repeat each word about three times.
_FEWEST_OWN, _FEWEST_NEAR = 3, 24
_RATE, _PASSES = 0.2, 3
_DROPOUT, _WORD_DROPOUT = 0.1, 0.4
# So many words are also guessed from their context alone. It then outweighs what is usual for a
# word, as it must in a field whose words have other uses (could not open, a commit).
_HIDDEN = 0.5
_SCALE = 16
_NAMING = [CLASSES.index(one) for one in ("noun", "proper-noun", "numeral", "interjection")]


def train(
    language: Language, sentences: Sequence[Sentence], nouns: ListedNouns | None = None
) -> Model:
    """The sentences are `projected` ones. The same ones always give the same model."""
    words = profiled(language, sentences, nouns or {})
    model = fit_window(language, with_variants(language, sentences), words)
    return with_lemmas(language, sentences, model)


def fit_window(language: Language, sentences: Sequence[Sentence], words: WordList) -> Model:
    numbers: dict[str, int] = {}
    every = [token for sentence in sentences for token in sentence]
    tokens = np.array([numbers.setdefault(token.spelling, len(numbers)) for token in every])
    spellings = read_spellings(language, list(numbers))
    lengths = np.array([*map(len, sentences)])
    numbered, places = features.number_readings(spellings.looks, tokens, lengths)
    used, rows, counts = np.unique(numbered, return_inverse=True, return_counts=True)
    clues = features.clues_of(features.readings_numbered(spellings, used), words)
    times = [*counts.tolist(), len(sentences)]

    def tally(values: Sequence[str | int]) -> Counter[str | int]:
        seen: Counter[str | int] = Counter()
        for value, count in zip(values, times, strict=True):
            seen[value] += count
        return seen

    seen = {clue: tally(values) for clue, values in clues.values.items()}
    own_rows, near_rows = (
        number_values({c: [v for v, n in seen[c].items() if n >= fewest] for c in chosen})
        for chosen, fewest in [(seen, _FEWEST_OWN), (SHARED_CLUES, _FEWEST_NEAR)]
    )
    commonest = seen["word"].most_common(_KINDS // 2) + tally(clues.classes).most_common(
        _KINDS // 2
    )
    kinds = {kind: number for number, (kind, _) in enumerate(commonest, 1)}

    targets = _targets([token.tag for token in every])
    # A stressed NOT is too rare to be worth taking the WHO for a pronoun.
    is_stressed = clues.is_abbreviation[rows] & ~targets[:, _NAMING].any(axis=1)
    is_tagged = targets[:, CLASS].any(axis=1) & ~is_stressed
    padded = features.padded(rows, places, len(used))
    window = {offset: padded[places[is_tagged] + offset] for offset in (0, *OFFSETS)}
    own_size, near_size = (1 + sum(map(len, one.values())) for one in (own_rows, near_rows))
    kind, kind_count = kinds_of(clues, kinds), len(kinds) + 1
    # All tables lie end to end in one matrix of weights.
    sizes = [own_size, *[near_size] * len(OFFSETS), *[kind_count**2] * len(PAIRS)]
    firsts = np.cumsum([0, *sizes]).tolist()
    near = rows_of(clues, near_rows)
    columns = [column.astype(np.int32)[window[0]] for column in rows_of(clues, own_rows)]
    for first, offset in zip(firsts[1:], OFFSETS, strict=False):
        columns += [((one + first) * (one > 0)).astype(np.int32)[window[offset]] for one in near]
    for first, (left, right) in zip(firsts[1 + len(OFFSETS) :], PAIRS, strict=False):
        pair = first + kind[window[left]] * kind_count + kind[window[right]]
        columns.append(pair.astype(np.int32))

    dropout = np.full(firsts[-1], _DROPOUT, np.float32)
    dropout[list(own_rows["word"].values())] = _WORD_DROPOUT
    examples = np.stack(columns, axis=1)
    is_own = [clue != "look" for clue in own_rows] + [False] * (len(OFFSETS) * len(near))
    is_own += [0 in pair for pair in PAIRS]
    hidden = np.random.default_rng(0).random(len(examples)) < _HIDDEN
    examples = np.concatenate([examples, examples[hidden] * np.logical_not(is_own)])
    targets = np.concatenate([targets[is_tagged], targets[is_tagged][hidden]])
    weights = softmax.fit(examples, targets, firsts[-1], _RATE, _PASSES, dropout)
    has_genders = bool(targets[:, GENDER].any())
    whole = np.clip(np.rint(weights * (1 - dropout[:, None]) * _SCALE), -127, 127).astype(np.int8)
    own, near_weights, pairs = np.split(whole, [firsts[1], firsts[1 + len(OFFSETS)]])
    return Model(
        words,
        own_rows,
        near_rows,
        kinds,
        own,
        near_weights.reshape(len(OFFSETS), near_size, WIDTH),
        pairs.reshape(len(PAIRS), kind_count, kind_count, WIDTH),
        has_genders,
        {},
        {},
        {},
    )


def _targets(tags: list[str]) -> Floats:
    """Only nouns are asked their gender and number."""
    known = {tag: answers(tag) for tag in set(tags)}
    columns: Ints = np.array([known[tag] for tag in tags])
    columns[columns[:, 0] != NOUN, 1:] = -1
    targets = np.zeros((len(tags), WIDTH + 1), np.float32)
    np.put_along_axis(targets, columns, 1, axis=1)
    return np.ascontiguousarray(targets[:, : NUMBER.stop])
