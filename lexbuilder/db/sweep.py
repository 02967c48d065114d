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
    schema.example,
    schema.descriptor_pair,
]
TRANSFER_PARTS = [schema.rendering, schema.rendering_example]


def sweep(database: Database) -> None:
    """Call this only under the build lock, since a live run is unpublished too."""
    text, space, analysis = schema.corpus_text, schema.space, schema.analysis
    transfer, rendering, translation = schema.transfer, schema.rendering, schema.translation
    _delete(database, text, text.c.corpus_id.is_(None), TEXT_PARTS, 1)
    _delete(database, space, space.c.name.is_(None), SPACE_PARTS, 1)
    of_old_analysis = transfer.c.analysis_id.in_(
        sa.select(analysis.c.id).where(~analysis.c.is_current)
    )
    unused = ~transfer.c.is_current | of_old_analysis
    swept = _delete(database, transfer, unused, TRANSFER_PARTS, _ANALYSES_AT_ONCE)
    swept += _delete(database, analysis, ~analysis.c.is_current, ANALYSIS_PARTS, _ANALYSES_AT_ONCE)
    with database.writing() as connection:
        connection.execute(schema.run.delete().where(schema.run.c.finished_at.is_(None)))
        if swept:
            sense, proposal = schema.sense, schema.proposal
            proposed = sa.exists().where(proposal.c.sense_id == sense.c.id)
            connection.execute(sense.delete().where(sense.c.status == "proposed", ~proposed))
            rendered = sa.exists().where(
                proposal.c.sense_id == translation.c.sense_id,
                transfer.c.analysis_id == proposal.c.analysis_id,
                transfer.c.target_language == translation.c.target_language,
                rendering.c.transfer_id == transfer.c.id,
                rendering.c.sense_id == translation.c.sense_id,
                rendering.c.translation == translation.c.translation,
            )
            undecided = translation.c.status == "proposed"
            connection.execute(translation.delete().where(undecided, ~rendered))


def _delete(
    database: Database,
    owner: sa.Table,
    unowned: sa.ColumnElement[bool],
    parts: list[sa.Table],
    at_once: int,
) -> int:
    """A transaction a table and batch, so that no other writer waits long. The owner goes last."""
    with database.reading() as connection:
        ids = connection.scalars(sa.select(owner.c.id).where(unowned)).all()
    for first in range(0, len(ids), at_once):
        for table in [*parts, owner]:
            with database.writing() as connection:
                owned = table.columns[0].in_(ids[first : first + at_once])
                connection.execute(table.delete().where(owned))
    return len(ids)
