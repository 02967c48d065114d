"""The catalogue of vector spaces."""

from typing import NamedTuple

import sqlalchemy as sa

from lexbuilder.db import bulk, corpora, runs
from lexbuilder.db.connection import Connection
from lexbuilder.db.schema import run, space, word_vector
from lexbuilder.records.results import Space
from lexbuilder.records.settings import SpaceSettings


class StoredSpace(NamedTuple):
    id: int
    run_id: int
    settings: SpaceSettings
    summary: Space


def catalogue(connection: Connection, language: str) -> dict[str, StoredSpace]:
    texts = corpora.text_ids(connection, language)
    checked = runs.checked_texts(connection, language)
    rows = connection.execute(
        sa.select(space, run.c.settings, run.c.inputs)
        .join(run)
        .where(space.c.language == language, space.c.name.is_not(None))
        .order_by(space.c.name)
    )
    found = {}
    for row in rows:
        settings = SpaceSettings(**row.settings)
        summary = Space(
            row.name,
            language,
            settings.weighting,
            settings.window,
            row.dimensions,
            row.words,
            stale=checked.get(row.run_id, row.inputs["texts"]) != texts,
        )
        found[row.name] = StoredSpace(row.id, row.run_id, settings, summary)
    return found


def publish(connection: Connection, language: str, name: str, run_id: int) -> None:
    """Give the name to the run's space, taking it from any space that had it."""
    named = (space.c.language == language) & (space.c.name == name)
    connection.execute(space.update().where(named).values(name=None))
    connection.execute(space.update().where(space.c.run_id == run_id).values(name=name))
    bulk.analyse(connection, [space, word_vector])
    runs.finish(connection, run_id)
