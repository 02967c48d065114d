"""Sense ids as users see them, and queries over many ids."""

from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from lexbuilder.db.connection import Connection

_VALUES_A_QUERY = 5000


def public_id(number: int) -> str:
    return f"s{number}"


def sense_number(sense_id: str) -> int:
    return int(sense_id[1:])


def in_batches(
    connection: Connection, query: sa.Select[Any], column: sa.Column[Any], values: Sequence[Any]
) -> Iterator[Any]:
    """The rows where `column` has one of `values`, which may be more than one query can take."""
    for first in range(0, len(values), _VALUES_A_QUERY):
        some = values[first : first + _VALUES_A_QUERY]
        yield from connection.execute(query.where(column.in_(some)))
