"""What the stages and lookups of one command share, so that the text is loaded once."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lexbuilder.db import corpora, spaces
from lexbuilder.db.connection import Database
from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.progress import Progress
from lexbuilder.text.language import Language
from lexbuilder.workers import Workers

if TYPE_CHECKING:
    from lexbuilder.methods.stream import Stream
    from lexbuilder.records.vectors import Vectors


@dataclass
class Workspace:
    database: Database
    workers: Workers
    progress: Progress
    _stream: tuple[list[int], Stream] | None = None
    _vectors: dict[int, Vectors] = field(default_factory=dict)

    def language(self, code: str | None) -> Language:
        """The language asked for, or the only one in the database."""
        with self.database.reading() as connection:
            known = corpora.languages(connection)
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
                self._stream = None
                with self.progress.step("Loading the text"):
                    text = texts.load(connection, language.code, self.workers)
                    self._stream = text_ids, Stream.of(text)
        return self._stream[1]

    def keep_stream(self, text_ids: list[int], stream: Stream) -> None:
        """Spare the next stage from loading what this one has just stored."""
        self._stream = text_ids, stream

    def space(self, language: Language, name: str) -> spaces.StoredSpace:
        with self.database.reading() as connection:
            known = spaces.catalogue(connection, language.code)
        if name not in known:
            remedy = f"Spaces: {', '.join(known)}." if known else "Run `lexbuilder vectors`."
            raise NotFoundError(f"No vector space {name!r} for {language.code}. {remedy}")
        return known[name]

    def vectors(self, space: spaces.StoredSpace) -> Vectors:
        from lexbuilder.db import vectors

        if space.id not in self._vectors:
            with self.database.reading() as connection:
                self._vectors[space.id] = vectors.load(connection, space)
        return self._vectors[space.id]
