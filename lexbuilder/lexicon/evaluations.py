"""The methods that score a lexicon. docs/evaluation.md gives the layout of their files."""

import os
from collections.abc import Iterable

from lexbuilder.lexicon.base import Base, FilePath, as_list
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.scores import (
    PseudowordEvaluation,
    SenseEvaluation,
    SimilarityEvaluation,
    SynonymEvaluation,
    TranslationEvaluation,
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
from lexbuilder.stages.build_lock import building
from lexbuilder.text.language import Language

_MAX_PSEUDOWORDS = 1000


class Evaluations(Base):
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

    def evaluate_translations(
        self,
        file: FilePath,
        answers: FilePath | None = None,
        *,
        lang: str | None = None,
        to: str | None = None,
        encoding: str = "utf-8",
    ) -> TranslationEvaluation:
        """Score the translations chosen for instances, against their own column or `answers`."""
        from lexbuilder.evaluation.translations import against_gold
        from lexbuilder.formats.gold import read_answered

        gold = read_answered(os.fspath(file), os.fspath(answers or "") or None, encoding)
        return against_gold(*self._translating(lang, to), gold)

    def evaluate_held_out(
        self,
        files: FilePath | Iterable[FilePath],
        *,
        lang: str | None = None,
        to: str | None = None,
        encoding: str = "utf-8",
    ) -> TranslationEvaluation:
        """Score the translations chosen in parallel text that has not been ingested."""
        from lexbuilder.evaluation.translations import against_text

        return against_text(*self._translating(lang, to), as_list(files), encoding)

    def _translating(
        self, lang: str | None, to: str | None
    ) -> tuple[Workspace, Language, Language]:
        workspace = self._workspace()
        language = workspace.language(lang)
        target = workspace.require_target(language, to)
        workspace.require_translations(language, target)
        return workspace, language, target
