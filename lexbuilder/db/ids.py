"""Sense ids as users see them, and queries over many ids."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import orjson
import sqlalchemy as sa

from lexbuilder.db.connection import Connection
from lexbuilder.errors import InputError

_VALUES_A_QUERY = 5000
_SENSE_ID = re.compile(r"\s*[sS]([0-9]{1,9})\s*")


def public_id(number: int) -> str:
    return f"s{number}"


def sense_number(sense_id: str) -> int:
    """
    >>> sense_number("s7"), sense_number(" S007")
    (7, 7)
    """
    if not (match := _SENSE_ID.fullmatch(sense_id)):
        raise InputError(f"{sense_id!r} is not a sense id. Give one like s7, as `show` prints.")
    return int(match[1])


def in_batches(
    connection: Connection,
    query: sa.Select[*tuple[Any, ...]],
    column: sa.Column[Any],
    values: Sequence[Any],
) -> Iterator[Any]:
    """The rows where `column` has one of `values`, read a batch at a time."""
    for some in _batches(values):
        yield from connection.execute(query.where(among(connection, column, some))).all()


def execute_in_batches(
    connection: Connection,
    statement: sa.Update | sa.Delete,
    column: sa.Column[Any],
    values: Sequence[Any],
) -> None:
    for some in _batches(values):
        connection.execute(statement.where(among(connection, column, some)))


def among(
    connection: Connection, column: sa.Column[Any], values: Sequence[Any]
) -> sa.ColumnElement[bool]:
    """The values go as one parameter, since binding each would take longer than finding its row."""
    if connection.dialect.name == "postgresql":
        return column == sa.any_(sa.literal(list(values), sa.ARRAY(column.type)))
    listed = sa.func.json_each(orjson.dumps(list(values)).decode()).table_valued("value")
    return column.in_(sa.select(listed.c.value))


def _batches(values: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (values[at : at + _VALUES_A_QUERY] for at in range(0, len(values), _VALUES_A_QUERY))
