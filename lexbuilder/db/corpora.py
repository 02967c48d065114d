"""The catalogue of corpora and the files that they came from."""

import sqlalchemy as sa

from lexbuilder.db import bulk, runs
from lexbuilder.db.connection import Connection
from lexbuilder.db.schema import analysis, corpus, corpus_text, entry, source_file, space
from lexbuilder.db.sweep import TEXT_PARTS
from lexbuilder.records.results import Corpus

PUBLISHED = corpus_text.join(corpus)


def catalogue(connection: Connection) -> list[Corpus]:
    files = sa.select(sa.func.count()).where(source_file.c.text_id == corpus_text.c.id)
    query = sa.select(
        corpus.c.name,
        corpus_text.c.language,
        files.scalar_subquery(),
        corpus_text.c.documents,
        corpus_text.c.segments,
        corpus_text.c.running_words,
    )
    rows = connection.execute(query.select_from(PUBLISHED).order_by(corpus_text.c.id))
    return [Corpus(*row) for row in rows]


def languages(connection: Connection) -> list[str]:
    query = sa.select(corpus_text.c.language).select_from(PUBLISHED).distinct()
    return sorted(connection.scalars(query))


def text_ids_query(language: str) -> sa.Select[tuple[int]]:
    return sa.select(corpus_text.c.id).where(
        corpus_text.c.language == language, corpus_text.c.corpus_id.is_not(None)
    )


def text_ids(connection: Connection, language: str) -> list[int]:
    return sorted(connection.scalars(text_ids_query(language)))


def running_words(connection: Connection, language: str) -> int:
    query = text_ids_query(language).with_only_columns(corpus_text.c.running_words)
    return sum(connection.scalars(query))


def function_words(connection: Connection, language: str) -> frozenset[str] | None:
    """Those that the language's corpora were read with, or None if it has none yet."""
    query = text_ids_query(language).with_only_columns(corpus_text.c.function_words)
    listed = connection.scalar(query.limit(1))
    return None if listed is None else frozenset(listed.split())


def known_files(connection: Connection, language: str) -> dict[str, tuple[str, str]]:
    """The corpus and name of every file read so far, by the digest of its text."""
    rows = connection.execute(
        sa.select(source_file.c.digest, corpus.c.name, source_file.c.name)
        .select_from(PUBLISHED.join(source_file, source_file.c.text_id == corpus_text.c.id))
        .where(corpus_text.c.language == language)
    )
    return {digest: (corpus_name, file) for digest, corpus_name, file in rows}


def publish(connection: Connection, name: str, run_id: int, text_id: int) -> None:
    corpus_id = bulk.reserve_ids(connection, corpus)[0]
    connection.execute(corpus.insert().values(id=corpus_id, name=name, run_id=run_id))
    connection.execute(
        corpus_text.update().where(corpus_text.c.id == text_id).values(corpus_id=corpus_id)
    )
    bulk.analyse(connection, [corpus_text, *TEXT_PARTS])
    runs.finish(connection, run_id)


def withdraw(connection: Connection, name: str) -> None:
    """Unpublish a corpus. With a language's last corpus go its vectors and proposed senses."""
    corpus_id = sa.select(corpus.c.id).where(corpus.c.name == name).scalar_subquery()
    connection.execute(
        corpus_text.update().where(corpus_text.c.corpus_id == corpus_id).values(corpus_id=None)
    )
    connection.execute(corpus.delete().where(corpus.c.name == name))
    remaining = languages(connection)
    connection.execute(space.update().where(space.c.language.not_in(remaining)).values(name=None))
    textless = sa.select(entry.c.id).where(entry.c.language.not_in(remaining))
    connection.execute(
        analysis.update().where(analysis.c.entry_id.in_(textless)).values(is_current=False)
    )
