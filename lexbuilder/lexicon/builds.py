"""The methods that write to a lexicon."""

import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from importlib import resources

from lexbuilder.db import corpora, translations
from lexbuilder.db.connection import Database
from lexbuilder.errors import InputError
from lexbuilder.lexicon.base import Base, FilePath, as_list
from lexbuilder.records.results import (
    Built,
    Corpus,
    Induced,
    Ingested,
    Space,
    TrainedTagger,
    Translated,
)
from lexbuilder.records.settings import (
    DEFAULT_SPACE,
    GRANULARITY,
    Features,
    Format,
    InduceSettings,
    IngestSettings,
    Layout,
    Method,
    Weighting,
    space_settings,
)
from lexbuilder.stages.build_lock import building, check_name
from lexbuilder.text.language import Language

DEMO_CORPUS = "demo"


class Builds(Base):
    def build(
        self,
        files: FilePath | Iterable[FilePath] = (),
        *,
        lang: str | None = None,
        to: str | None = None,
        name: str | None = None,
        encoding: str = "utf-8",
        alignments: FilePath | None = None,
        format: Format | str | None = None,
        columns: str | None = None,
        text_key: str | None = None,
        function_words: FilePath | None = None,
        lemmas: FilePath | None = None,
        granularity: float | None = None,
        encoder: str | None = None,
        encoder_words: int | None = None,
        seed: int | None = None,
    ) -> Built:
        """Ingest any files, then bring the vectors, senses and translations up to date.

        The last four settings stay as they were in the last build unless given.
        """
        from lexbuilder.ingest.storage import settle
        from lexbuilder.stages.refresh import checked_changes, refresh

        changes = checked_changes(
            granularity=granularity, encoder=encoder, encoder_words=encoder_words, seed=seed
        )
        workspace = self._workspace()
        if not ((paths := as_list(files)) or function_words or lemmas):
            with building(self._database):
                settle(workspace)
                return Built(None, *refresh(workspace, lang, changes))
        from lexbuilder.ingest.stage import ingesting

        layout = Layout.of(format, columns, text_key)
        own = _paths(alignments, function_words, lemmas)
        settings = IngestSettings(lang, to, name, encoding, layout, *own)
        with ingesting(workspace, paths, settings) as ingested:
            return Built(ingested, *refresh(workspace, lang, changes))

    def build_demo(self) -> Built:
        """Build the bundled sample, as any corpus is built. It is never mixed with other text."""
        if self._database.exists():
            with self._database.reading() as connection:
                if any(corpus.name != DEMO_CORPUS for corpus in corpora.catalogue(connection)):
                    raise InputError(
                        f"{self._database} holds other text, which the sample would mix with. "
                        "Run `lexbuilder demo --db demo.db`."
                    )
        with (
            resources.as_file(resources.files("lexbuilder.sample") / "sample.en.txt") as english,
            resources.as_file(resources.files("lexbuilder.sample") / "sample.fr.txt") as french,
        ):
            return self.build([english, french], lang="en", to="fr", name=DEMO_CORPUS)

    def ingest(
        self,
        files: FilePath | Iterable[FilePath],
        *,
        lang: str | None = None,
        to: str | None = None,
        name: str | None = None,
        encoding: str = "utf-8",
        alignments: FilePath | None = None,
        format: Format | str | None = None,
        columns: str | None = None,
        text_key: str | None = None,
        function_words: FilePath | None = None,
        lemmas: FilePath | None = None,
    ) -> Ingested:
        """Add files, folders, zip archives or "-" (standard input) as one corpus.

        Text that is there already still counts once, and a new edition replaces the old.

        With `to`, they are memories (TMX, XLIFF, PO, MO), tables, or line-aligned files. Their
        words are aligned, unless `alignments` names a file of Pharaoh links.

        `format`, `columns` (of vertical files) and `text_key` (of JSON Lines and tables) follow
        from each file unless given. The files `function_words` and `lemmas` stay with `lang`,
        and apply to all of its text.
        """
        from lexbuilder.ingest.stage import ingesting

        layout = Layout.of(format, columns, text_key)
        own = _paths(alignments, function_words, lemmas)
        settings = IngestSettings(lang, to, name, encoding, layout, *own)
        with ingesting(self._workspace(), as_list(files), settings) as ingested:
            return ingested

    def vectors(
        self,
        *,
        lang: str | None = None,
        space: str = DEFAULT_SPACE,
        weighting: Weighting | str | None = None,
        window: int | None = None,
        dimensions: int | None = None,
        seed: int = 0,
    ) -> Space:
        """Make or replace a named space. `dimensions=0` keeps the weighted vectors, with no SVD."""
        from lexbuilder.stages.space import run

        check_name("--space", space)
        settings = space_settings(space, weighting, window, dimensions, seed)
        workspace = self._workspace()
        with building(self._database):
            return run(workspace, workspace.language(lang), space, settings).summary

    def induce(
        self,
        words: str | Iterable[str] = (),
        *,
        lang: str | None = None,
        method: Method | str = Method.AUTO,
        senses: int | None = None,
        granularity: float | None = None,
        encoder: str | None = None,
        space: str | None = None,
        features: Features | str = Features.GLOBAL,
        svd: bool = True,
        experiment: str | None = None,
        seed: int | None = None,
    ) -> Induced:
        """Find the senses of these words, forms or phrases, or of all words.

        Vectors that are missing or stale are made first, and once the lexicon has been translated,
        new senses are too. An experiment replaces nothing. `granularity`, `encoder` and `seed` are
        the last build's unless given.
        """
        from lexbuilder.stages import induce, translate

        check_name("--experiment", experiment)
        workspace = self._workspace()
        with building(self._database):
            language = workspace.language(lang)
            last = induce.last_settings(workspace, language)
            if granularity is None:
                granularity = last.granularity if method == Method.AUTO else GRANULARITY
            if encoder is None and method == Method.AUTO:
                encoder = last.encoder
            seed = last.seed if seed is None else seed
            settings = InduceSettings.of(
                method, senses, space, granularity, encoder, features, svd, seed
            )
            settings = replace(settings, encoder_words=last.encoder_words)
            with self._database.reading() as connection:
                translated = translations.targets_of(connection, language.code)
            if typed := as_list(words):
                induced = induce.some_words(workspace, language, typed, settings, experiment)
            else:
                induced = induce.all_words(workspace, language, settings, experiment)
            if experiment is None:
                targets = [to for to in workspace.targets(language) if to.code in translated]
                translate.catch_up(workspace, language, targets)
            return induced

    def translate(
        self, words: str | Iterable[str] = (), *, lang: str | None = None, to: str | None = None
    ) -> list[Translated]:
        """Translate the senses of these words, or of all, into one target language or into each."""
        from lexbuilder.stages import translate

        workspace = self._workspace()
        with building(self._database):
            language = workspace.language(lang)
            targets = (
                [workspace.require_target(language, to)] if to else workspace.targets(language)
            )
            if not targets:
                raise workspace.no_parallel_text(language)
            return [translate.words(workspace, language, one, as_list(words)) for one in targets]

    def train_grammar(
        self, files: FilePath | Iterable[FilePath], *, lang: str, encoding: str = "utf-8"
    ) -> TrainedTagger:
        """Fit a part-of-speech tagger to CoNLL-U files, and keep it for all text in `lang`.

        Stored text is tagged at once. `build` then brings the senses up to date.
        """
        from lexbuilder.ingest.own_tagger import train_tagger

        return train_tagger(self._workspace(), as_list(files), Language.parse(lang), encoding)

    def remove_corpus(self, name: str) -> Corpus:
        """Remove a corpus with its text and counts. `build` then brings the senses up to date."""
        from lexbuilder.ingest.storage import remove_corpus

        with building(self._database):
            return remove_corpus(self._workspace(), name)

    def copy_to(self, db: FilePath) -> None:
        """Copy everything, with its ids, into a new file or an empty PostgreSQL database."""
        from lexbuilder.db.copies import copy

        self._database.check()
        with closing(Database(os.fspath(db))) as target, building(target, create=True):
            copy(self._database, target, self._progress)

    def upgrade(self) -> bool:
        """Create the database or migrate it to this version. Return whether it changed."""
        from lexbuilder.db import migrate
        from lexbuilder.stages import missing_models

        self._database.exists()  # Refuses one that is not ours before a lock is put beside it.
        with self._database.exclusive():
            changed = migrate.upgrade(self._database)
            missing_models.fit_all(self._workspace())
            return changed


def _paths(*files: FilePath | None) -> list[str | None]:
    return [os.fspath(file) if file else None for file in files]
