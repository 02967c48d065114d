"""The catalogue of corpora and the files that they came from."""

from itertools import groupby
from typing import NamedTuple

import sqlalchemy as sa

from lexbuilder.db import bulk, runs
from lexbuilder.db.connection import Connection
from lexbuilder.db.schema import (
    corpus,
    corpus_text,
    run,
    source_file,
    text_array,
)
from lexbuilder.db.sweep import TEXT_PARTS
from lexbuilder.records.results import Corpus

PUBLISHED = corpus_text.join(corpus)
_IS_SOURCE = corpus_text.c.corpus_id.is_not(None) & ~corpus_text.c.is_translation
_target = corpus_text.alias("target")
_TRANSLATES = (_target.c.corpus_id == corpus_text.c.corpus_id) & _target.c.is_translation
_TAGGER = (
    sa.select(text_array.c.data)
    .where(text_array.c.text_id == corpus_text.c.id, text_array.c.name == "tagger")
    .scalar_subquery()
)


class StoredText(NamedTuple):
    """`tagger` is the digest of the one that it was counted with, or ""."""

    id: int
    language: str
    function_words: frozenset[str]
    tagger: str


class StoredCorpus(NamedTuple):
    """`sides` has its text and then any translation."""

    id: int
    name: str
    sides: tuple[StoredText, ...]

    @property
    def languages(self) -> list[str]:
        return [side.language for side in self.sides]


def stored(connection: Connection) -> list[StoredCorpus]:
    """In the order in which they came."""
    query = sa.select(
        corpus.c.id, corpus.c.name, *corpus_text.c["id", "language", "function_words"], _TAGGER
    )
    rows = connection.execute(
        query.select_from(PUBLISHED).order_by(corpus.c.id, corpus_text.c.is_translation)
    )
    return [
        StoredCorpus(
            key,
            name,
            tuple(
                StoredText(r[2], r[3], frozenset(r[4].split()), (r[5] or b"").decode())
                for r in sides
            ),
        )
        for (key, name), sides in groupby(rows, lambda row: row[:2])
    ]


def catalogue(connection: Connection) -> list[Corpus]:
    files = sa.select(sa.func.count()).where(source_file.c.text_id == corpus_text.c.id)
    query = sa.select(
        corpus.c.name,
        corpus_text.c.language,
        files.scalar_subquery(),
        corpus_text.c.documents,
        corpus_text.c.segments,
        corpus_text.c.running_words + corpus_text.c.copied_words,
        _target.c.language,
    ).select_from(PUBLISHED.outerjoin(_target, _TRANSLATES))
    rows = connection.execute(query.where(_IS_SOURCE).order_by(corpus.c.id))
    return [Corpus(*row) for row in rows]


def languages(connection: Connection) -> list[str]:
    """Those with text of their own, and not only translations."""
    return sorted(
        connection.scalars(sa.select(corpus_text.c.language).where(_IS_SOURCE).distinct())
    )


def target_languages(connection: Connection, language: str) -> list[str]:
    query = text_ids_query(language).join(_target, _TRANSLATES)
    return sorted(set(connection.scalars(query.with_only_columns(_target.c.language))))


def parallel_ids(
    connection: Connection, language: str, target: str | None = None
) -> list[tuple[int, int]]:
    """The ids of both sides of the language's parallel texts, into one target or into any."""
    query = text_ids_query(language).add_columns(_target.c.id).join(_target, _TRANSLATES)
    query = query.order_by(corpus_text.c.corpus_id)
    rows = connection.execute(query.where(_target.c.language == target) if target else query)
    return [(source_id, target_id) for source_id, target_id in rows]


def sizes(connection: Connection, language: str, only_parallel: bool = False) -> dict[int, int]:
    """The running words of each text of the language, by its id."""
    size = corpus_text.c.running_words + corpus_text.c.copied_words
    query = text_ids_query(language).add_columns(size)
    query = query.join(_target, _TRANSLATES) if only_parallel else query
    return dict(sorted(map(tuple, connection.execute(query))))


def variants(connection: Connection, language: str, target: str) -> list[str]:
    """The regional tags that TMX files have given this target language."""
    query = sa.select(run.c.settings).join(corpus).where(run.c.language == language)
    stored = [settings for settings in connection.scalars(query) if settings.get("to") == target]
    return [variant for settings in stored for variant in settings["variants"]]


def text_ids_query(language: str) -> sa.Select[tuple[int]]:
    return sa.select(corpus_text.c.id).where(corpus_text.c.language == language, _IS_SOURCE)


def text_ids(connection: Connection, language: str) -> list[int]:
    """In the order of their corpora. A text that is counted again gets a new id."""
    return list(connection.scalars(text_ids_query(language).order_by(corpus_text.c.corpus_id)))


def running_words(connection: Connection, language: str) -> int:
    query = text_ids_query(language).with_only_columns(corpus_text.c.running_words)
    return sum(connection.scalars(query))


def function_words(connection: Connection, language: str) -> frozenset[str] | None:
    """Those that the language's corpora were read with, or None if it has none yet."""
    query = sa.select(corpus_text.c.function_words).select_from(PUBLISHED)
    listed = connection.scalar(query.where(corpus_text.c.language == language).limit(1))
    return None if listed is None else frozenset(listed.split())


def all_text_ids(connection: Connection, language: str) -> list[int]:
    """Those of translations too."""
    query = sa.select(corpus_text.c.id).select_from(PUBLISHED).order_by(corpus.c.id)
    return list(connection.scalars(query.where(corpus_text.c.language == language)))


def publish(connection: Connection, name: str, run_id: int, ids: list[int]) -> None:
    corpus_id = bulk.reserve_ids(connection, corpus)[0]
    connection.execute(corpus.insert().values(id=corpus_id, name=name, run_id=run_id))
    set_texts(connection, corpus_id, ids)
    runs.finish(connection, run_id)


def set_texts(connection: Connection, corpus_id: int, ids: list[int]) -> None:
    """Make these the corpus's texts, in place of any others. With none, it is withdrawn."""
    update = corpus_text.update()
    connection.execute(update.where(corpus_text.c.corpus_id == corpus_id).values(corpus_id=None))
    if ids:
        connection.execute(update.where(corpus_text.c.id.in_(ids)).values(corpus_id=corpus_id))
        bulk.analyse(connection, [corpus_text, *TEXT_PARTS])
    else:
        connection.execute(corpus.delete().where(corpus.c.id == corpus_id))
