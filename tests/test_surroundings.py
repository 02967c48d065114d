"""Full disks, old or unfit databases, and lexicons that may only be read."""

import os
import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import uuid
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import sqlalchemy as sa

from lexbuilder import DatabaseError
from lexbuilder.db.connection import Database

COMMAND = [sys.executable, "-m", "lexbuilder"]
NOBODY = 65534


def one_line(done):
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and line.startswith("error: ")
    return line


@pytest.mark.parametrize(
    "arguments", ["list", "sql VALUES(1)", "--help", "export - --format tsv --include-proposed"]
)
def test_output_to_a_full_disk_ends_in_one_line(local_demo, arguments):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(
            [*COMMAND, *arguments.split()], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert "No space left" in one_line(done) and "Make room" in done.stderr


@pytest.fixture
def server(new_database, raw_sql):
    """The URL of a new PostgreSQL database, whose name is also that of a user with no rights."""
    with new_database("postgresql") as location:
        url = sa.make_url(location)
        raw_sql(location, f"CREATE ROLE {url.database} LOGIN PASSWORD 'x'")
        yield url
        raw_sql(location, f"DROP OWNED BY {url.database}")
        raw_sql(location, f"DROP ROLE {url.database}")


def spelt(url, **changes):
    return url.set(**changes).render_as_string(hide_password=False)


def test_an_old_sqlite_is_named_before_anything_is_written(run, write, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    error = run("ingest", write("a.txt", "apple pie"), "--lang", "en", code=1).err
    assert "has SQLite 3.34.1, and lexbuilder needs 3.35" in error
    assert list(Path().iterdir()) == [Path("a.txt")]


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_is_not_utf_8_is_refused(server, raw_sql, run, write, encoding):
    name = f"lexbuilder_test_{uuid.uuid4().hex}"
    options = f"ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0"
    raw_sql(spelt(server), f"CREATE DATABASE {name} {options}")
    try:
        arguments = write("a.txt", "A 銀行"), "--lang", "en", "--db", spelt(server, database=name)
        assert f"is a {encoding} database, not UTF-8" in run("ingest", *arguments, code=1).err
    finally:
        raw_sql(spelt(server), f"DROP DATABASE {name} WITH (FORCE)")


def test_a_user_without_rights_is_told_which_to_ask_for(server, raw_sql, run, write):
    user = spelt(server, username=server.database, password="x")
    ingest = "ingest", write("a.txt", "apple pie"), "--lang", "en", "--db", user
    raw_sql(spelt(server), "REVOKE ALL ON SCHEMA public FROM PUBLIC")
    error = run(*ingest, code=1).err
    assert "may not create tables" in error
    raw_sql(spelt(server), error.partition("to run: ")[2])
    run(*ingest)
    raw_sql(spelt(server), f"REVOKE SELECT ON alembic_version FROM {server.database}")
    assert "Ask the database's owner" in run("status", "--db", user, code=1).err


@pytest.fixture
def folder(built_demo, run, monkeypatch):
    """The current folder, with the demo in it. Both belong to the user of `as_a_user`."""
    shutil.copy(built_demo("sqlite"), "lexicon.db")
    for command in [*READING, APPROVE, ["build"]]:  # That user may be unable to import modules.
        run(*command)
    run("tag", stdin="The bank lends money.")
    with tempfile.TemporaryDirectory(prefix="a b?#") as made:
        monkeypatch.chdir(made)
        shutil.copy(built_demo("sqlite"), "lexicon.db")
        for path in (made, "lexicon.db") if os.getuid() == 0 else ():
            os.chown(path, NOBODY, NOBODY)
        yield Path(made).resolve()


@contextmanager
def as_a_user():
    """Root may write anything, so it acts as someone else for the while."""
    own = os.getresuid()
    os.setresuid(*((NOBODY, NOBODY, 0) if own[0] == 0 else own))
    try:
        yield
    finally:
        os.setresuid(*own)


APPROVE = "sense", "approve", "s1", "--reviewer", "Ann"
READING = [["show", "bank"], ["list"], ["export", "-", "--format", "csv"]]


@pytest.mark.parametrize("locked", [".", "lexicon.db"])
def test_a_read_only_lexicon_is_read_and_stays_as_it_was(folder, run, locked):
    mode = Path(locked).stat().st_mode
    Path(locked).chmod(0o555)
    with as_a_user():
        for command in READING:
            assert "banque" in run(*command).out
        assert "banque" in run("tag", stdin="The bank lends money.").out
        for command in (APPROVE, ["build"]):
            assert f"{folder / locked} is read-only" in run(*command, code=1).err
        assert list(Path().iterdir()) == [Path("lexicon.db")]
        Path(locked).chmod(mode)
        run(*APPROVE)


def test_a_reader_who_may_not_write_sees_changes_that_are_still_in_the_log(folder, run):
    script = "import lexbuilder, os; (a := lexbuilder.Lexicon()).approve('s1'); os._exit(0)"
    subprocess.run([sys.executable, "-c", script], check=True)
    shutil.copytree(folder, "copy", ignore=shutil.ignore_patterns("*-shm", "copy"))
    for path in [*folder.rglob("*"), folder]:
        path.chmod(0o555)
    with as_a_user():
        for db in ("lexicon.db", "copy/lexicon.db"):
            assert len(run("list", "--status", "approved", "--json", "--db", db).json) == 1


def test_a_change_under_a_reader_who_holds_no_lock_is_reported(local_demo, monkeypatch):
    monkeypatch.setattr(Database, "is_read_only", True)
    with (
        pytest.raises(DatabaseError, match="was changed while"),
        Database("lexicon.db").reading(),
        closing(sqlite3.connect("lexicon.db")) as owner,
    ):
        owner.execute("PRAGMA user_version = 1")


@pytest.mark.parametrize("room", [33_000, 250_000])
def test_a_sheet_that_does_not_fit_ends_in_one_line_and_leaves_nothing(local_demo, write, room):
    older = Path(write("out/older.txt", "")).parent
    done = subprocess.run(
        [*COMMAND, "export", "out/sheet.xlsx"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        env=os.environ | {"TMPDIR": str(older.resolve())},
        capture_output=True,
        text=True,
    )
    assert "Make room" in one_line(done)
    assert [path.name for path in older.iterdir()] == ["older.txt"]
