"""The entries that each reviewer has moved past, which go to the end of their queue."""

from collections.abc import Sequence

from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import execute_in_batches
from lexbuilder.db.schema import passed


def bring_back(connection: Connection, reviewer: str, entry_ids: Sequence[int]) -> None:
    own = passed.delete().where(passed.c.reviewer == reviewer)
    execute_in_batches(connection, own, passed.c.entry_id, entry_ids)
