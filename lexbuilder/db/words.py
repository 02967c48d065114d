"""Look up words, their forms and their neighbours, summed over a language's corpora."""

from collections.abc import Sequence

import sqlalchemy as sa

from lexbuilder.db.connection import Connection
from lexbuilder.db.corpora import text_ids_query
from lexbuilder.db.ids import in_batches
from lexbuilder.db.schema import inflection, word

_pair_counts = sa.table("pair_counts", *map(sa.column, ["language", "word", "neighbour", "count"]))


def frequency(connection: Connection, language: str, text: str) -> int:
    query = sa.select(word.c.frequency).where(word.c.word == text, _in(language))
    return sum(connection.scalars(query))


def lemma_of(connection: Connection, language: str, form: str) -> str | None:
    """The lemma of an inflected form that occurs in the corpora."""
    in_language = inflection.c.text_id.in_(text_ids_query(language))
    query = sa.select(inflection.c.word).where(inflection.c.form == form, in_language)
    return connection.scalar(query.order_by(inflection.c.text_id).limit(1))


def inflections(connection: Connection, language: str) -> dict[str, list[str]]:
    """By lemma, the inflected forms that the corpora have."""
    in_language = inflection.c.text_id.in_(text_ids_query(language))
    query = sa.select(inflection.c.word, inflection.c.form).where(in_language)
    found: dict[str, list[str]] = {}
    for lemma, form in connection.execute(query).all():
        found.setdefault(lemma, []).append(form)
    return found


def lemmas_in(connection: Connection, text_id: int) -> dict[str, str]:
    """The usual lemma of each of a text's forms. A lemma stands for itself."""
    lemmas = connection.scalars(sa.select(word.c.word).where(word.c.text_id == text_id)).all()
    query = sa.select(inflection.c.form, inflection.c.word).where(inflection.c.text_id == text_id)
    return {lemma: lemma for lemma in lemmas} | dict(map(tuple, connection.execute(query)))


def commonest(connection: Connection, language: str, count: int) -> list[str]:
    """The `count` commonest words of each corpus, commonest first."""
    query = sa.select(word.c.word).where(_in(language), word.c.number < count)
    return list(dict.fromkeys(connection.scalars(query.order_by(word.c.number, word.c.text_id))))


def neighbours(connection: Connection, language: str, text: str) -> dict[str, int]:
    view = _pair_counts.c
    query = sa.select(view.neighbour, view["count"])
    rows = connection.execute(query.where(view.language == language, view.word == text))
    return dict(sorted(map(tuple, rows)))


def totals(
    connection: Connection, language: str, words: Sequence[str]
) -> dict[str, tuple[int, int]]:
    """Each word's frequency, and the number of pairs that it stands in."""
    query = sa.select(word.c.word, sa.func.sum(word.c.frequency), sa.func.sum(word.c.pairs))
    query = query.where(_in(language)).group_by(word.c.word)
    rows = in_batches(connection, query, word.c.word, words)
    return {text: (int(seen), int(pairs)) for text, seen, pairs in rows}


def all_pairs(connection: Connection, language: str) -> int:
    return int(connection.scalar(sa.select(sa.func.sum(word.c.pairs)).where(_in(language))) or 0)


def _in(language: str) -> sa.ColumnElement[bool]:
    return word.c.text_id.in_(text_ids_query(language))
