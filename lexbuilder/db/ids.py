"""Sense ids as users see them, and queries over many ids."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from lexbuilder.db.connection import Connection
from lexbuilder.errors import InputError

_VALUES_A_QUERY = 5000


def public_id(number: int) -> str:
    return f"s{number}"


def sense_number(sense_id: str) -> int:
    """
    >>> sense_number("s7"), sense_number(" S007")
    (7, 7)
    """
    if not (match := re.fullmatch(r"s([0-9]{1,9})", sense_id.strip().lower())):
        raise InputError(f"{sense_id!r} is not a sense id. Give one like s7, as `show` prints.")
    return int(match[1])


def in_batches(
    connection: Connection,
    query: sa.Select[*tuple[Any, ...]],
    column: sa.Column[Any],
    values: Sequence[Any],
) -> Iterator[Any]:
    """The rows where `column` has one of `values`, which may be more than one query can take."""
    for some in _batches(values):
        yield from connection.execute(query.where(column.in_(some)))


def execute_in_batches(
    connection: Connection,
    statement: sa.Update | sa.Delete,
    column: sa.Column[Any],
    values: Sequence[Any],
) -> None:
    for some in _batches(values):
        connection.execute(statement.where(column.in_(some)))


def _batches(values: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (values[at : at + _VALUES_A_QUERY] for at in range(0, len(values), _VALUES_A_QUERY))
