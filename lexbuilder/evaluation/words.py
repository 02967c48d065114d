"""Score a vector space against human judgements of similarity, and on synonym questions."""

from collections.abc import Iterable

from scipy import stats

from lexbuilder.errors import InputError
from lexbuilder.formats.gold import Question, ScoredPair
from lexbuilder.lookup import headwords
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.vectors.similarity import dense_rows, similarities
from lexbuilder.records.arrays import Floats
from lexbuilder.records.scores import SimilarityEvaluation, SynonymEvaluation
from lexbuilder.records.settings import Metric
from lexbuilder.text.language import Language


class Judge:
    """Compares words as typed, through the vectors of their lemmas."""

    def __init__(self, workspace: Workspace, language: Language, space: str, metric: Metric):
        self._vectors = workspace.vectors(workspace.space(language, space))
        self._metric = metric
        with workspace.database.reading() as connection:
            self._terms = headwords.stored_terms(connection, language)

    def similarity(self, first: str, second: str) -> float | None:
        one, other = self._vector(first), self._vector(second)
        if one is None or other is None:
            return None
        return float(similarities(one[None], other, self._metric)[0])

    def unknown(self, words: Iterable[str]) -> list[str]:
        return sorted(word for word in set(words) if self._vector(word) is None)

    def _vector(self, word: str) -> Floats | None:
        number = self._vectors.number.get(self._terms.term(self._terms.language.form(word))[0])
        vector = None if number is None else dense_rows(self._vectors.rows, [number])[0]
        return vector if vector is not None and vector.any() else None


def similarity(judge: Judge, pairs: list[ScoredPair]) -> SimilarityEvaluation:
    judged = [(judge.similarity(pair.first, pair.second), pair.score) for pair in pairs]
    ours = [found for found, _ in judged if found is not None]
    theirs = [score for found, score in judged if found is not None]
    if min(len(set(ours)), len(set(theirs))) < 2:
        raise InputError(
            f"Only {len(ours)} of {len(pairs)} pairs have vectors, and a correlation needs two "
            "that differ in score. Check the file and --lang, or add text."
        )
    unknown = judge.unknown(word for pair in pairs for word in (pair.first, pair.second))
    correlation = float(stats.spearmanr(ours, theirs).statistic)
    return SimilarityEvaluation(correlation, len(pairs), len(ours), unknown)


def synonyms(judge: Judge, questions: list[Question]) -> SynonymEvaluation:
    """A question is right when its answer is strictly nearer than every other known choice."""
    answered = correct = 0
    for word, answer, distractors in questions:
        if (right := judge.similarity(word, answer)) is not None:
            wrong = (judge.similarity(word, choice) for choice in distractors)
            answered += 1
            correct += all(score is None or score < right for score in wrong)
    unknown = judge.unknown(w for q in questions for w in (q.word, q.answer, *q.distractors))
    return SynonymEvaluation(correct / len(questions), len(questions), answered, correct, unknown)
