"""Run a user's own SQL, which may read and nothing else."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lexbuilder.db.connection import Database
from lexbuilder.errors import InputError

Rows = Iterator[tuple[Any, ...]]


@contextmanager
def select(database: Database, query: str) -> Iterator[tuple[list[str], Rows]]:
    """Yield the column names and the rows, which stream."""
    with database.reading() as connection:
        driver: Any = connection.connection.driver_connection
        connection.detach()  # Whatever the query sets ends with this connection.
        if database.is_sqlite:
            driver.execute("PRAGMA query_only = ON")
            driver.set_authorizer(_deny_other_files)
            cursor = driver.cursor()
        else:
            # A named cursor takes one SELECT and no other statement.
            cursor = driver.cursor("lexbuilder_sql")
            cursor.itersize = 10_000
        try:
            cursor.execute(query)
            if cursor.description is None:
                raise InputError("The query returns no columns. `sql` runs one SELECT.")
            yield [column[0] for column in cursor.description], map(tuple, cursor)
        except (database.engine.dialect.loaded_dbapi.Error, UnicodeError) as error:
            cause = str(error).partition("\n")[0].rstrip(".")
            raise InputError(
                f"The query failed: {cause}. `sql` is read-only and runs one SELECT; "
                "`lexbuilder sql --help` lists the views."
            ) from None
        finally:
            cursor.close()


def _deny_other_files(action: int, *_details: str | None) -> int:
    """ATTACH and VACUUM INTO would write files even on a read-only connection."""
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK
