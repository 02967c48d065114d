"""Copy a whole lexicon into another database, of either kind."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from lexbuilder.db import bulk, schema
from lexbuilder.db.connection import Connection, Database
from lexbuilder.db.runs import in_utc
from lexbuilder.errors import DatabaseError
from lexbuilder.progress import Progress

# Few, since one row may hold megabytes of text.
_ROWS_AT_ONCE = 50


def copy(source: Database, target: Database, progress: Progress) -> None:
    """From one snapshot and in one transaction, so the copy is whole or is not there."""
    tables = schema.metadata.sorted_tables
    with (
        source.reading() as ours,
        target.writing(durable=True) as theirs,
        progress.step("Copying", len(tables)) as advance,
    ):
        if any(theirs.scalar(sa.select(sa.exists().select_from(table))) for table in tables):
            raise DatabaseError(f"{target} holds a lexicon already. Name a new or empty database.")
        for table in tables:
            _copy_table(ours, theirs, table)
            advance(1)
        bulk.analyse(theirs, tables)


def _copy_table(ours: Connection, theirs: Connection, table: sa.Table) -> None:
    rows = ours.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE))
    if not any(isinstance(column.type, sa.DateTime | sa.JSON) for column in table.columns):
        bulk.insert(theirs, table, map(tuple, rows))
        return
    for some in rows.partitions():  # Each database writes these types in its own way.
        theirs.execute(table.insert().values([_in_utc(row) for row in some]))


def _in_utc(row: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(in_utc(value) if isinstance(value, datetime) else value for value in row)
