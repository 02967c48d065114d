"""Open a database, check that it is ours, and hand out transactions."""

import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection as Connection

from lexbuilder.db import read_only, schema
from lexbuilder.errors import DatabaseError

_BUSY_SECONDS = 60
_POLL_SECONDS = 0.002
# Any fixed numbers name PostgreSQL's advisory locks.
_BUILD_LOCK, _WRITE_LOCK = 0x6C6578, 0x6C6579
# Taken for a file's name, a mistyped URL would be printed with its password.
_MEANT_AS_URL = re.compile(r"://|^postgres(ql)?(\+\w+)?:|\bpassword\s*=")
_OLDEST_SQLITE = (3, 35)  # For RETURNING.
_NEW_UTF8 = "Create one with `createdb -E UTF8 -T template0 NAME`"
# By SQLSTATE.
_POSTGRESQL_REMEDIES = {
    "22P05": f"The database is not UTF-8. {_NEW_UTF8}, and move there with `lexbuilder db copy`.",
    "25006": "Give --db a server and a user that may write.",
    "42501": "Ask the database's owner for that right, or give --db another user.",
    "53100": "Make room on the server's disk.",
}


class Database:
    """Nothing is opened or created until a transaction is asked for."""

    def __init__(self, location: str) -> None:
        self.url = _parse(location)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        if self.is_sqlite and sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise DatabaseError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and lexbuilder needs "
                f"{'.'.join(map(str, _OLDEST_SQLITE))}. Use a Python with a newer one, or give "
                "--db a PostgreSQL URL."
            )
        self._checked = False
        self._lock_holder: Connection | None = None

    def __str__(self) -> str:
        """The location, without any password."""
        if self.is_sqlite:
            return str(self.url.database)
        return self.url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)

    @cached_property
    def engine(self) -> sa.Engine:
        if self.is_sqlite:
            return self._sqlite_engine(connect_args={"timeout": _BUSY_SECONDS})
        try:
            return sa.create_engine(self.url, pool_pre_ping=True, client_encoding="utf8")
        except ImportError:
            raise DatabaseError(
                f"{self} needs PostgreSQL's client library, libpq, which was not found. Install "
                'it with PostgreSQL\'s own tools, or try `pip install "psycopg[binary]"`.'
            ) from None

    @cached_property
    def _read_only_engine(self) -> sa.Engine:
        """With no pool, since such a connection would not notice the owner's later changes."""
        creator = partial(read_only.connect, str(self), _BUSY_SECONDS)
        return self._sqlite_engine(creator=creator, poolclass=sa.NullPool)

    def _sqlite_engine(self, **options: Any) -> sa.Engine:
        engine = sa.create_engine(self.url, **options)
        sa.event.listen(engine, "connect", _set_up_sqlite)
        return engine

    @property
    def is_read_only(self) -> bool:
        """Whether it is a file that this user may not write."""
        return self.is_sqlite and read_only.unwritable_part(str(self)) is not None

    def close(self) -> None:
        if "engine" in vars(self):
            self.engine.dispose()

    def files(self) -> set[Path]:
        """The resolved paths that a SQLite database may take up."""
        endings = ["", "-wal", "-shm", ".lock"] if self.is_sqlite else []
        return {Path(f"{Path(str(self)).resolve()}{ending}") for ending in endings}

    def exists(self) -> bool:
        """Whether a lexicon is there. Raises if something else is."""
        return self.revision() is not None

    def revision(self) -> str | None:
        """The schema's revision, or None where there is no database or an empty one."""
        if self.is_sqlite and not Path(str(self)).exists():
            return None
        with self.connect() as connection:
            tables = sa.inspect(connection).get_table_names()
            if not tables:
                if not self.is_sqlite:
                    self._check_fit_for_tables(connection)
                return None
            found = ""
            if "alembic_version" in tables:
                found = connection.scalar(sa.text("SELECT version_num FROM alembic_version")) or ""
        if not found.startswith("lexbuilder_"):
            raise DatabaseError(
                f"{self} holds tables that are not lexbuilder's, and was left alone. "
                "Give --db a new file or an empty database."
            )
        if found != schema.REVISION and found not in schema.OLDER_REVISIONS:
            raise DatabaseError(f"{self} was written by a newer lexbuilder. Upgrade lexbuilder.")
        return found

    def _check_fit_for_tables(self, connection: Connection) -> None:
        """Now, and not when a long build comes to store its work."""
        may_create = sa.func.has_schema_privilege(sa.func.current_schema(), "CREATE")
        facts = sa.func.current_setting("server_encoding"), sa.func.current_user(), may_create
        encoding, user, is_allowed = connection.execute(sa.select(*facts)).one()
        if encoding != "UTF8":
            raise DatabaseError(f"{self} is a {encoding} database, not UTF-8. {_NEW_UTF8}.")
        if not is_allowed:
            raise DatabaseError(
                f"{self} has no lexicon, and {user} may not create tables there. Ask its owner "
                f'to run: GRANT USAGE, CREATE ON SCHEMA public TO "{user}"'
            )

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """A connection whose failures become one-line errors."""
        failures = sa.exc.DBAPIError, self.engine.dialect.loaded_dbapi.Error
        try:
            with self._read_only() if self.is_read_only else self.engine.connect() as connection:
                yield connection
        except failures as error:
            raise self._failure(getattr(error, "orig", error)) from error

    @contextmanager
    def _read_only(self) -> Iterator[Connection]:
        """Without the side files nothing holds a writer back, so a change is told afterwards."""
        path, is_shared = Path(str(self)), read_only.is_shared(str(self))
        written = path.stat().st_mtime_ns
        with self._read_only_engine.connect() as connection:
            yield connection
        if not is_shared and path.stat().st_mtime_ns != written:
            raise DatabaseError(f"{self} was changed while it was read. Run this again.")

    def _failure(self, error: Any) -> DatabaseError:
        if self.is_sqlite:
            cause, remedy = str(error), "Check --db, and that the disk has room."
        else:
            cause = error.diag.message_primary or str(error)
            unknown = "Check --db, and that the server is running."
            remedy = _POSTGRESQL_REMEDIES.get(error.sqlstate, unknown)
        return DatabaseError(f"{self}: {' '.join(cause.split())}. {remedy}")

    def _check_writable(self) -> None:
        if self.is_sqlite and (part := read_only.unwritable_part(str(self))):
            raise DatabaseError(
                f"{self} cannot be written, since {part} is read-only for you. "
                "Change its permissions, or work in another place."
            )

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A snapshot: a run published meanwhile is seen whole or not at all."""
        self.check()
        with self.connect() as connection:
            connection.exec_driver_sql(
                "BEGIN"
                if self.is_sqlite
                else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
            )
            yield connection

    @contextmanager
    def writing(self, durable: bool = False) -> Iterator[Connection]:
        """One writer at a time, on both databases. What is `durable` outlasts a power cut."""
        self.check()
        self._check_writable()
        with self.connect() as connection, connection.begin():
            if self.is_sqlite:
                _begin_writing(connection.connection.driver_connection, durable)
            else:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(*_lock(_WRITE_LOCK))))
                if self._lock_holder:
                    # The pool would reconnect, and the build go on without its lock.
                    self._lock_holder.exec_driver_sql("SELECT 1")
                    self._lock_holder.commit()
            began = time.monotonic()
            yield connection
        if self.is_sqlite and time.monotonic() - began > 10 * _POLL_SECONDS:
            time.sleep(2 * _POLL_SECONDS)  # SQLite has no queue, so a waiting writer needs a gap.

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keep other builds out. Readers go on, and the lock dies with its process."""
        busy = DatabaseError(f"Another command is building in {self}. Try again when it ends.")
        if self.is_sqlite:
            from filelock import FileLock, Timeout

            if not Path(str(self)).parent.is_dir():
                raise DatabaseError(f"{self}: its folder does not exist. Create it, or check --db.")
            self._check_writable()
            lock = FileLock(f"{Path(str(self)).resolve()}.lock", timeout=0)
            try:
                lock.acquire()
            except Timeout:
                raise busy from None
            except OSError as error:
                raise DatabaseError(f"{self}: {error.strerror}. Check --db.") from None
            try:
                yield
            finally:
                lock.release()
        else:
            with self.connect() as connection:
                key = _lock(_BUILD_LOCK)
                if not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(*key))):
                    raise busy
                connection.commit()
                connection.detach()  # Closing it then ends the session, and so the lock.
                self._lock_holder = connection
                try:
                    yield
                finally:
                    self._lock_holder = None
                    # The session ends a moment after it is closed, too late for the next command.
                    with suppress(sa.exc.SQLAlchemyError):
                        connection.execute(sa.select(sa.func.pg_advisory_unlock(*key)))

    def check(self) -> None:
        """Raise unless this is a lexicon that this version can use."""
        if self._checked:
            return
        found = self.revision()
        if found is None:
            raise DatabaseError(
                f"There is no lexicon in {self}. "
                "Make one with `lexbuilder build FILE --lang LANG`, or name another with --db"
                f"{self._neighbour()}."
            )
        if found != schema.REVISION:
            raise DatabaseError(f"{self} has an older layout. Run `lexbuilder db upgrade`.")
        self._checked = True

    def _neighbour(self) -> str:
        others = Path(str(self)).parent.glob("*.db") if self.is_sqlite else []
        other = min((one for one in others if one != Path(str(self))), default=None)
        return f", such as --db {other}" if other else ""


def _parse(location: str) -> sa.URL:
    if not _MEANT_AS_URL.search(location):
        return sa.URL.create("sqlite", database=str(Path(location).expanduser()))
    try:
        url = sa.make_url(location)
    except (sa.exc.ArgumentError, ValueError):
        url = sa.URL.create("unreadable")
    if url.get_backend_name() in ("postgresql", "postgres"):
        if location.count("@") > 1:
            raise DatabaseError("--db has more than one @. In a name or password, write it as %40.")
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return sa.URL.create("sqlite", database=url.database)
    # The location is not repeated, since it may hold a password.
    raise DatabaseError(
        "--db is neither a file nor a PostgreSQL URL. "
        "Write it like lexicon.db or postgresql://user@host:5432/name."
    )


def _lock(name: int) -> tuple[int, sa.Function[Any]]:
    return name, sa.func.hashtext(sa.func.current_schema())


def _begin_writing(driver: Any, durable: bool) -> None:
    """SQLite's own waiting backs off to 100 ms, and would miss the gaps that a build leaves."""
    driver.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
    driver.execute("PRAGMA busy_timeout = 0")
    deadline = time.monotonic() + _BUSY_SECONDS
    try:
        while not driver.in_transaction:
            try:
                driver.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if "BUSY" not in error.sqlite_errorname or time.monotonic() > deadline:
                    raise
                time.sleep(_POLL_SECONDS)
    finally:
        driver.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")


def _set_up_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # Transactions are begun by `reading` and `writing`.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA cache_size = -65536")
