"""What the stages and lookups of one command share, so that the text is loaded once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import RLock
from typing import TYPE_CHECKING

from lexbuilder.db import corpora, entries, spaces, translations
from lexbuilder.db.connection import Connection, Database
from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.lookup.kept_answers import KeptAnswers
from lexbuilder.progress import Progress
from lexbuilder.text.language import Language
from lexbuilder.workers import Workers

if TYPE_CHECKING:
    from lexbuilder.methods.contexts.embedder import Embedder
    from lexbuilder.methods.contexts.readings import Readings
    from lexbuilder.methods.stream import Stream
    from lexbuilder.methods.terms.citation import Citer
    from lexbuilder.methods.translation.renderer import Renderer
    from lexbuilder.records.models import Representation
    from lexbuilder.records.vectors import Vectors
    from lexbuilder.records.vocabulary import Vocabulary

# Schütze's local features have a representation for each word.
_REPRESENTATIONS_KEPT = 50


@dataclass
class Workspace:
    database: Database
    workers: Workers
    progress: Progress
    _stream: tuple[list[int], Stream] | None = None
    _vectors: dict[int, Vectors] = field(default_factory=dict)
    _renderers: dict[str, Renderer] = field(default_factory=dict)
    _representations: dict[int, Representation] = field(default_factory=dict)
    _embedders: dict[int, Embedder] = field(default_factory=dict)
    _encoders: dict[tuple[str, bytes], Readings] = field(default_factory=dict)
    _citer: Citer | None = None
    answers: KeptAnswers = field(default_factory=KeptAnswers)
    # Threads that share a workspace take turns with what it has loaded.
    in_turn: RLock = field(default_factory=RLock)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """Work that is sent to another machine leaves its database behind."""
        return object, ()

    def languages(self) -> list[str]:
        """Those that have text or entries."""
        with self.database.reading() as connection:
            return sorted({*corpora.languages(connection), *entries.languages(connection)})

    def language(self, code: str | None, with_text: bool = True) -> Language:
        """The language asked for, or the only one. Entries may be in one that has no text."""
        with self.database.reading() as connection:
            known = corpora.languages(connection) if with_text else self.languages()
        if not known:
            raise NotFoundError(
                f"{self.database} holds no text. Add some with `lexbuilder build FILE --lang LANG`."
            )
        if code is None:
            if len(known) > 1:
                raise InputError(f"Choose a language with --lang: {', '.join(known)}.")
            return Language(known[0])
        language = Language.parse(code)
        if language.code not in known:
            raise NotFoundError(f"No text in {language.code!r}. Languages: {', '.join(known)}.")
        return language

    def stream(self, language: Language) -> Stream:
        from lexbuilder.db import texts
        from lexbuilder.methods.stream import Stream

        with self.database.reading() as connection:
            text_ids = corpora.text_ids(connection, language.code)
            if self._stream is None or self._stream[0] != text_ids:
                self._forget()
                with self.progress.step("Loading the text"):
                    text = texts.load(connection, text_ids, self.workers)
                    self._stream = text_ids, Stream.of(text, self.workers.memory.array)
        return self._stream[1]

    def target(self, language: Language, code: str | None) -> Language | None:
        """The target language asked for, or the only one. None if text and entries have none."""
        known = self.target_codes(language)
        if code is None and len(known) <= 1:
            return Language(known[0]) if known else None
        wanted = Language.parse(code).code if code else None
        near = [
            one for one in known if wanted in (None, Language(one).base) or _base(wanted) == one
        ]
        if wanted in known or len(near) == 1:
            return Language(wanted if wanted in known else near[0])
        if near:
            raise InputError(f"Choose a target language with --to: {', '.join(near)}.")
        raise self.no_parallel_text(language, wanted, known)

    def require_target(self, language: Language, code: str | None) -> Language:
        if target := self.target(language, code):
            return target
        raise self.no_parallel_text(language)

    def require_translations(self, language: Language, target: Language) -> None:
        with self.database.reading() as connection:
            if target.code not in translations.all_targets(connection, language.code):
                raise NotFoundError(
                    f"Nothing has been translated into {target.code!r} yet. Run `lexbuilder build`."
                )

    def target_codes(self, language: Language) -> list[str]:
        with self.database.reading() as connection:
            in_text = corpora.target_languages(connection, language.code)
            return sorted({*in_text, *translations.all_targets(connection, language.code)})

    def targets(self, language: Language) -> list[Language]:
        """Those of the parallel text."""
        with self.database.reading() as connection:
            return list(map(Language, corpora.target_languages(connection, language.code)))

    def no_parallel_text(
        self, language: Language, code: str | None = None, known: Sequence[str] = ()
    ) -> NotFoundError:
        into = f" into {code!r}" if code else ""
        remedy = f"Add some with `lexbuilder build FILE... --to {code or 'LANG'}`."
        others = f"Target languages: {', '.join(known)}." if known else remedy
        return NotFoundError(f"No parallel text from {language.code!r}{into}. {others}")

    def renderer(self, language: Language, target: Language) -> Renderer:
        """What finds the translation of any occurrence in `stream(language)`."""
        from lexbuilder.db import bitexts
        from lexbuilder.lookup import finder
        from lexbuilder.methods.translation.renderer import Renderer

        text = self.stream(language).text
        if target.code not in self._renderers:
            with self.database.reading() as connection, self.progress.step("Loading translations"):
                bitext = bitexts.load(connection, language.code, target.code, text, self.workers)
            kinds, rules = (
                finder.token_kinds(language, text.vocabulary),
                finder.phrase_rules(language),
            )
            citer = finder.citer(target, bitext.target)
            self._renderers[target.code] = Renderer(text, kinds, rules, bitext, citer)
        return self._renderers[target.code]

    def citer(self, language: Language) -> Citer:
        """What writes the words of `stream(language)` as a dictionary would."""
        from lexbuilder.lookup import finder

        text = self.stream(language).text
        self._citer = self._citer or finder.citer(language, text)
        return self._citer

    def keep_stream(self, text_ids: list[int], stream: Stream) -> None:
        """Spare the next stage from loading what this one has just stored."""
        self._forget()
        self._stream = text_ids, stream

    def representation(self, connection: Connection, key: int) -> Representation:
        from lexbuilder.db import models

        if (found := self._representations.get(key)) is None:
            if len(self._representations) >= _REPRESENTATIONS_KEPT:
                self._representations, self._embedders = {}, {}
            found = self._representations[key] = models.read_representation(connection, key)
        return found

    def embedder(self, representation: Representation, vocabulary: Vocabulary) -> Embedder:
        """What turns the contexts of a text with this vocabulary into vectors."""
        from lexbuilder.methods.contexts.embedder import Embedder

        kept = self._embedders.get(id(representation))
        if kept is None or kept.vocabulary is not vocabulary:
            kept = Embedder.of(representation, vocabulary, self._stored_encoder(representation))
            self._embedders[id(representation)] = kept
        return kept

    def encoder(self, language: Language, name: str) -> Readings:
        """Fitted to the text. Later stages share it, and with it what it has read."""
        from lexbuilder.formats.encoder import load_encoder, model_for
        from lexbuilder.methods.contexts.readings import Readings

        with self.progress.step("Loading the encoder"):
            model = load_encoder(model_for(name, language.base))
            made = Readings.fitted(model, self.stream(language).text)
        return self._encoders.setdefault((model.name, made.packed()[0]), made)

    def _stored_encoder(self, representation: Representation) -> Readings | None:
        if representation.encoder is None:
            return None
        import numpy as np

        from lexbuilder.formats.encoder import load_encoder
        from lexbuilder.methods.contexts.readings import Readings

        name, mean = key = representation.encoder, representation.encoder_mean
        if key not in self._encoders:
            with self.progress.step("Loading the encoder"):
                model = load_encoder(name)
            packed = mean, representation.encoder_spread, representation.encoder_trends
            self._encoders[key] = Readings(model, *(np.frombuffer(one, "<f4") for one in packed))
        return self._encoders[key]

    def _forget(self) -> None:
        self._embedders, self._citer = {}, None
        self._stream, self._renderers, self._vectors = None, {}, {}

    def space(self, language: Language, name: str) -> spaces.StoredSpace:
        with self.database.reading() as connection:
            known = spaces.catalogue(connection, language.code)
        if name not in known:
            remedy = f"Spaces: {', '.join(known)}." if known else "Run `lexbuilder vectors`."
            raise NotFoundError(f"No vector space {name!r} for {language.code}. {remedy}")
        return known[name]

    def vectors(self, space: spaces.StoredSpace) -> Vectors:
        from lexbuilder.db import word_vectors

        if space.id not in self._vectors:
            with self.database.reading() as connection:
                self._vectors[space.id] = word_vectors.load(connection, space)
        return self._vectors[space.id]


def _base(code: str | None) -> str | None:
    return Language(code).base if code else None
