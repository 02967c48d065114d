"""The entries that each reviewer has moved past, which go to the end of their queue."""

from collections.abc import Sequence

import sqlalchemy as sa

from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import execute_in_batches
from lexbuilder.db.schema import passed


def mark(connection: Connection, reviewer: str, entry_id: int) -> None:
    own = passed.c.reviewer == reviewer
    last = connection.scalar(sa.select(sa.func.max(passed.c.number)).where(own)) or 0
    connection.execute(passed.delete().where(own, passed.c.entry_id == entry_id))
    connection.execute(
        passed.insert().values(reviewer=reviewer, entry_id=entry_id, number=last + 1)
    )


def forget(connection: Connection, reviewer: str) -> None:
    connection.execute(passed.delete().where(passed.c.reviewer == reviewer))


def bring_back(connection: Connection, reviewer: str, entry_ids: Sequence[int]) -> None:
    own = passed.delete().where(passed.c.reviewer == reviewer)
    execute_in_batches(connection, own, passed.c.entry_id, entry_ids)
