"""The catalogue of corpora and the files that they came from."""

from typing import NamedTuple

import sqlalchemy as sa

from lexbuilder.db import bulk, runs
from lexbuilder.db.connection import Connection
from lexbuilder.db.schema import (
    corpus,
    corpus_text,
    run,
    source_file,
)
from lexbuilder.db.sweep import TEXT_PARTS
from lexbuilder.records.results import Corpus

PUBLISHED = corpus_text.join(corpus)
_IS_SOURCE = corpus_text.c.corpus_id.is_not(None) & ~corpus_text.c.is_translation
_target = corpus_text.alias("target")
_TRANSLATES = (_target.c.corpus_id == corpus_text.c.corpus_id) & _target.c.is_translation


def catalogue(connection: Connection) -> list[Corpus]:
    files = sa.select(sa.func.count()).where(source_file.c.text_id == corpus_text.c.id)
    query = sa.select(
        corpus.c.name,
        corpus_text.c.language,
        files.scalar_subquery(),
        corpus_text.c.documents,
        corpus_text.c.segments,
        corpus_text.c.running_words,
        _target.c.language,
    ).select_from(PUBLISHED.outerjoin(_target, _TRANSLATES))
    rows = connection.execute(query.where(_IS_SOURCE).order_by(corpus_text.c.id))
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
    rows = connection.execute(query.where(_target.c.language == target) if target else query)
    return sorted((source_id, target_id) for source_id, target_id in rows)


def parallel_sizes(connection: Connection, language: str) -> dict[int, int]:
    """The running words of each text of the language that has a translation, by its id."""
    query = text_ids_query(language).add_columns(corpus_text.c.running_words)
    return dict(sorted(map(tuple, connection.execute(query.join(_target, _TRANSLATES)))))


def variants(connection: Connection, language: str, target: str) -> list[str]:
    """The regional tags that TMX files have given this target language."""
    query = sa.select(run.c.settings).join(corpus).where(run.c.language == language)
    stored = [settings for settings in connection.scalars(query) if settings.get("to") == target]
    return [variant for settings in stored for variant in settings["variants"]]


def text_ids_query(language: str) -> sa.Select[tuple[int]]:
    return sa.select(corpus_text.c.id).where(corpus_text.c.language == language, _IS_SOURCE)


def text_ids(connection: Connection, language: str) -> list[int]:
    return sorted(connection.scalars(text_ids_query(language)))


def as_counted(connection: Connection, ids: list[int]) -> object:
    """Differs once these texts have been counted with other function words or lemmas."""
    query = sa.select(*corpus_text.c["id", "distinct_words", "function_words"])
    return sorted(map(tuple, connection.execute(query.where(corpus_text.c.id.in_(ids)))))


def running_words(connection: Connection, language: str) -> int:
    query = text_ids_query(language).with_only_columns(corpus_text.c.running_words)
    return sum(connection.scalars(query))


def function_words(connection: Connection, language: str) -> frozenset[str] | None:
    """Those that the language's corpora were read with, or None if it has none yet."""
    query = sa.select(corpus_text.c.function_words).select_from(PUBLISHED)
    listed = connection.scalar(query.where(corpus_text.c.language == language).limit(1))
    return None if listed is None else frozenset(listed.split())


def all_texts(connection: Connection, language: str) -> dict[int, bool]:
    """The ids of the language's texts in order, each with whether it is a translation."""
    query = sa.select(corpus_text.c.id, corpus_text.c.is_translation).select_from(PUBLISHED)
    return dict(
        sorted(map(tuple, connection.execute(query.where(corpus_text.c.language == language))))
    )


def all_languages(connection: Connection) -> list[str]:
    """Those of translations too."""
    query = sa.select(corpus_text.c.language).select_from(PUBLISHED)
    return sorted(connection.scalars(query.distinct()))


class KnownFile(NamedTuple):
    """`digest` is that of the text that was taken from the file."""

    digest: str
    corpus: str
    name: str
    text_id: int


def known_files(connection: Connection, language: str) -> list[KnownFile]:
    """Every file read so far, but for those of parallel text."""
    rows = connection.execute(
        sa.select(source_file.c.digest, corpus.c.name, source_file.c.name, corpus_text.c.id)
        .select_from(PUBLISHED.join(source_file, source_file.c.text_id == corpus_text.c.id))
        .where(corpus_text.c.language == language, source_file.c.digest != "")
        .order_by(corpus_text.c.id, source_file.c.number)
    )
    return [KnownFile(*row) for row in rows]


def publish(connection: Connection, name: str, run_id: int, ids: list[int]) -> None:
    corpus_id = bulk.reserve_ids(connection, corpus)[0]
    connection.execute(corpus.insert().values(id=corpus_id, name=name, run_id=run_id))
    connection.execute(
        corpus_text.update().where(corpus_text.c.id.in_(ids)).values(corpus_id=corpus_id)
    )
    bulk.analyse(connection, [corpus_text, *TEXT_PARTS])
    runs.finish(connection, run_id)


def withdraw(connection: Connection, name: str) -> None:
    """Unpublish a corpus."""
    corpus_id = sa.select(corpus.c.id).where(corpus.c.name == name).scalar_subquery()
    connection.execute(
        corpus_text.update().where(corpus_text.c.corpus_id == corpus_id).values(corpus_id=None)
    )
    connection.execute(corpus.delete().where(corpus.c.name == name))
