"""What the evaluations return."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ClusterScores:
    """`senses` counts those that hold at least 3% of a word's instances."""

    adjusted_rand: float
    accuracy: float
    b_cubed: float
    paired_f: float
    v_measure: float
    senses: float


@dataclass(frozen=True)
class WordScores:
    word: str
    pos: str
    instances: int
    has_entry: bool
    scores: ClusterScores


@dataclass(frozen=True)
class SenseEvaluation:
    """Means over words, plain and weighted by instances, beside those of one cluster a word.

    `confidence_correlation` is Spearman's, between the confidence of a sense and the purity of
    its instances, over the senses that got at least ten.
    """

    instances: int
    instances_with_entry: int
    mean: ClusterScores
    weighted: ClusterScores
    baseline_mean: ClusterScores
    baseline_weighted: ClusterScores
    confidence_correlation: float | None
    words: list[WordScores]


@dataclass(frozen=True)
class Pseudoword:
    """`baseline` is the accuracy of always choosing the commoner half."""

    first: str
    second: str
    held_out: int
    senses: int
    accuracy: float
    baseline: float


@dataclass(frozen=True)
class PseudowordEvaluation:
    accuracy: float
    baseline: float
    pseudowords: list[Pseudoword]


@dataclass(frozen=True)
class SimilarityEvaluation:
    """`spearman` is over the `scored` pairs, whose words both have vectors."""

    spearman: float
    pairs: int
    scored: int
    unknown_words: list[str]


@dataclass(frozen=True)
class SynonymEvaluation:
    """`accuracy` is over all questions: one whose word or answer has no vector counts as wrong."""

    accuracy: float
    questions: int
    answered: int
    correct: int
    unknown_words: list[str]


@dataclass(frozen=True)
class TranslationScore:
    """Each from 0 to 1. `baseline` is for always taking a word's commonest translation."""

    words: int
    instances: int
    score: float
    baseline: float


@dataclass(frozen=True)
class TranslationEvaluation:
    """`with_choice` covers the words with several translations, and is None if there are none.

    `already_seen` counts the held-out pairs that were left out for being in the database.
    """

    overall: TranslationScore
    with_choice: TranslationScore | None
    already_seen: int
