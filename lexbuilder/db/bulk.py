"""Load many rows quickly: COPY on PostgreSQL, one prepared statement on SQLite."""

from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from lexbuilder.db import schema
from lexbuilder.db.connection import Connection

Row = Sequence[Any]


def insert(connection: Connection, table: sa.Table, rows: Iterable[Row]) -> None:
    """Each row has all of the table's columns, in order."""
    cursor: Any = connection.connection.cursor()
    if connection.dialect.name == "sqlite":
        slots = ", ".join("?" * len(table.columns))
        cursor.executemany(f'INSERT INTO "{table.name}" VALUES ({slots})', rows)
        return
    with cursor.copy(f'COPY "{table.name}" FROM STDIN (FORMAT BINARY)') as copy:
        copy.set_types([_copy_type(column.type) for column in table.columns])
        for row in rows:
            copy.write_row(row)


def _copy_type(kind: sa.types.TypeEngine[Any]) -> str:
    names = {
        sa.BigInteger: "int8",
        sa.Boolean: "bool",
        sa.Double: "float8",
        sa.Integer: "int4",
        sa.JSON: "text",  # Passed already encoded, and in binary COPY json is plain text.
        sa.LargeBinary: "bytea",
        sa.Text: "text",
    }
    return names[type(kind)]


def analyse(connection: Connection, tables: Iterable[sa.Table]) -> None:
    """Without statistics on a fresh load, PostgreSQL would scan whole tables for one word."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL default_statistics_target = 10")
        connection.exec_driver_sql("ANALYZE " + ", ".join(f'"{table.name}"' for table in tables))


def reserve_ids(connection: Connection, table: sa.Table, count: int = 1) -> range:
    """Ids for `table` that are never handed out again, the same on both databases."""
    counter = schema.counter
    last = connection.scalar(
        counter.update()
        .where(counter.c.name == table.name)
        .values(last_id=counter.c.last_id + count)
        .returning(counter.c.last_id)
    )
    if last is None:
        last = count
        connection.execute(counter.insert().values(name=table.name, last_id=last))
    return range(last - count + 1, last + 1)
