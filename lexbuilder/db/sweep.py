"""Delete what nothing published owns: replaced results, and the remains of interrupted runs."""

import sqlalchemy as sa

from lexbuilder.db import schema
from lexbuilder.db.connection import Database

_ANALYSES_AT_ONCE = 2000

TEXT_PARTS = [
    schema.source_file,
    schema.document,
    schema.text_block,
    schema.text_array,
    schema.word,
    schema.word_neighbours,
    schema.inflection,
]
SPACE_PARTS = [schema.word_vector, schema.space_array]
ANALYSIS_PARTS = [
    schema.proposal,
    schema.descriptor,
    schema.cluster,
    schema.sense_model,
    schema.example,
    schema.descriptor_pair,
]
TRANSFER_PARTS = [schema.rendering, schema.rendering_example]


def sweep(database: Database) -> None:
    """Call this only under the build lock, since a live run is unpublished too."""
    text, space = schema.corpus_text, schema.space
    analysis, transfer = schema.analysis, schema.transfer
    _delete(database, text, text.c.corpus_id.is_(None), TEXT_PARTS, 1)
    _delete(database, space, space.c.name.is_(None), SPACE_PARTS, 1)
    _delete(
        database,
        transfer,
        ~transfer.c.is_current,
        [*TRANSFER_PARTS, schema.chooser],
        _ANALYSES_AT_ONCE,
    )
    _delete(database, analysis, ~analysis.c.is_current, ANALYSIS_PARTS, _ANALYSES_AT_ONCE)
    with database.writing() as connection:
        used = sa.select(schema.sense_model.c.representation).distinct()
        unused = schema.representation.c.key.not_in(used)
        connection.execute(schema.representation.delete().where(unused))
        connection.execute(schema.run.delete().where(schema.run.c.finished_at.is_(None)))


def _delete(
    database: Database,
    owner: sa.Table,
    unowned: sa.ColumnElement[bool],
    parts: list[sa.Table],
    at_once: int,
) -> None:
    """A transaction a table and batch, so that no other writer waits long. The owner goes last."""
    # A build that has just lost its lock may still be publishing, so this waits its turn.
    with database.writing() as connection:
        ids = connection.scalars(sa.select(owner.c.id).where(unowned)).all()
    for first in range(0, len(ids), at_once):
        for table in [*parts, owner]:
            with database.writing() as connection:
                owned = table.columns[0].in_(ids[first : first + at_once])
                connection.execute(table.delete().where(owned))
