"""The methods that score a lexicon. docs/evaluation.md gives the layout of their files."""

import os

from lexbuilder.lexicon.base import Base, FilePath
from lexbuilder.records.scores import (
    PseudowordEvaluation,
    SenseEvaluation,
    SimilarityEvaluation,
    SynonymEvaluation,
)
from lexbuilder.records.settings import (
    DEFAULT_SPACE,
    GRANULARITY,
    Features,
    InduceSettings,
    Method,
    Metric,
    check_range,
    choice,
)
from lexbuilder.stages.building import building

_MAX_PSEUDOWORDS = 1000


class Evaluating(Base):
    def evaluate_senses(
        self,
        file: FilePath,
        *,
        lang: str | None = None,
        experiment: str | None = None,
        encoding: str = "utf-8",
    ) -> SenseEvaluation:
        """Tag labelled sentences, and compare the senses with their labels."""
        from lexbuilder.evaluation import senses
        from lexbuilder.formats.gold import read_labelled

        labelled = read_labelled(os.fspath(file), encoding)
        workspace = self._workspace()
        return senses.evaluate(workspace, workspace.language(lang), labelled, experiment)

    def evaluate_pseudowords(
        self,
        *,
        lang: str | None = None,
        count: int = 50,
        method: Method | str = Method.AUTO,
        senses: int | None = 2,
        granularity: float = GRANULARITY,
        encoder: str | None = None,
        space: str | None = None,
        features: Features | str = Features.GLOBAL,
        svd: bool = True,
        seed: int = 0,
    ) -> PseudowordEvaluation:
        """Test a method on merged word pairs. With `senses=None` it chooses their number.

        No senses are stored, but vectors that the method lacks are made and kept.
        """
        from lexbuilder.evaluation import pseudowords

        check_range("--count", count, 1, _MAX_PSEUDOWORDS)
        settings = InduceSettings.of(
            method, senses, space, granularity, encoder, features, svd, seed
        )
        workspace = self._workspace()
        with building(self._database):
            return pseudowords.evaluate(workspace, workspace.language(lang), settings, count)

    def evaluate_similarity(
        self,
        file: FilePath,
        *,
        lang: str | None = None,
        space: str = DEFAULT_SPACE,
        metric: Metric | str = Metric.COSINE,
        encoding: str = "utf-8",
    ) -> SimilarityEvaluation:
        """Correlate the similarity of word pairs with human scores."""
        from lexbuilder.evaluation import words
        from lexbuilder.formats.gold import read_pairs

        pairs = read_pairs(os.fspath(file), encoding)
        workspace = self._workspace()
        judge = words.Judge(workspace, workspace.language(lang), space, choice(Metric, metric))
        return words.similarity(judge, pairs)

    def evaluate_synonyms(
        self,
        file: FilePath,
        *,
        lang: str | None = None,
        space: str = DEFAULT_SPACE,
        metric: Metric | str = Metric.COSINE,
        encoding: str = "utf-8",
    ) -> SynonymEvaluation:
        """Answer multiple-choice synonym questions with the nearest choice."""
        from lexbuilder.evaluation import words
        from lexbuilder.formats.gold import read_questions

        questions = read_questions(os.fspath(file), encoding)
        workspace = self._workspace()
        judge = words.Judge(workspace, workspace.language(lang), space, choice(Metric, metric))
        return words.synonyms(judge, questions)
