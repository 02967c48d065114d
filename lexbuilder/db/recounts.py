"""Put new counts in the place of a text's old ones. Its id, and so its addresses, stay."""

from collections.abc import Mapping

import sqlalchemy as sa

from lexbuilder.db.connection import Connection
from lexbuilder.db.schema import corpus_text, inflection, run, text_array, word, word_neighbours


def publish(connection: Connection, language: str, staged: Mapping[int, int]) -> None:
    """`staged` has, for the id of each text, that of an unpublished one that holds its counts."""
    for text_id, staged_id in staged.items():
        names = sa.select(text_array.c.name).where(text_array.c.text_id == staged_id)
        for table in (text_array, word, word_neighbours, inflection):
            old = table.delete().where(table.c.text_id == text_id)
            connection.execute(old.where(table.c.name.in_(names)) if table is text_array else old)
            connection.execute(
                table.update().where(table.c.text_id == staged_id).values(text_id=text_id)
            )
        query = sa.select(*corpus_text.c["function_words", "running_words", "distinct_words"])
        new = connection.execute(query.where(corpus_text.c.id == staged_id)).mappings().one()
        connection.execute(corpus_text.update().where(corpus_text.c.id == text_id).values(**new))
    if staged:
        _outdate_runs(connection, language)


def _outdate_runs(connection: Connection, language: str) -> None:
    """A run is stale once its `texts` are not the language's, and those that it read are gone."""
    for row in connection.execute(sa.select(run).where(run.c.stage != "ingest")).all():
        if language in (row.language, row.settings.get("to")) and row.inputs.get("texts"):
            inputs = row.inputs | {"texts": [], "texts_since_recounted": row.inputs["texts"]}
            connection.execute(run.update().where(run.c.id == row.id).values(inputs=inputs))
