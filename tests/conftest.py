"""Fixtures for all tests. Each test runs in an empty folder of its own.

LEXBUILDER_TEST_POSTGRES is the URL of a server on which the tests may create databases.
LEXBUILDER_TEST_DATA is the folder of real corpora and gold data, by default ../shared/data.
"""

import gc
import json
import os
import shutil
import subprocess
import sys
import uuid
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
import sqlalchemy as sa
from hypothesis import settings
from typer.testing import CliRunner

from lexbuilder import Lexicon
from lexbuilder.cli import app

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("LEXBUILDER_TEST_DATA") or ROOT.parent / "shared" / "data").resolve()
BACKENDS = ["sqlite", "postgresql"]

# numba's cache can mix up signatures that two processes compile at once, so each has its own.
if worker := os.environ.get("PYTEST_XDIST_WORKER"):
    os.environ["NUMBA_CACHE_DIR"] = str(ROOT / ".pytest_cache" / f"numba-{worker}")

gc.set_threshold(200_000)  # As the command line does, for speed.
settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LEXBUILDER_DB", raising=False)


@pytest.fixture(scope="session")
def unavailable():
    """Call it with a reason to skip for want of a server or a model. In CI it fails instead."""
    return pytest.fail if os.environ.get("CI") == "true" else pytest.skip


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def data(unavailable):
    """The folder of real data, to be read in place."""
    if not DATA.is_dir():
        unavailable("no real data: set LEXBUILDER_TEST_DATA")
    return DATA


@pytest.fixture(scope="session")
def sample():
    """The demo's English text."""
    return ROOT / "lexbuilder" / "sample" / "sample.en.txt"


@pytest.fixture(scope="session")
def new_database(tmp_path_factory, unavailable):
    """`with new_database(backend) as location`: an empty database, or a `copy_of` another."""

    @contextmanager
    def create(backend, copy_of=None):
        if backend == "sqlite":
            path = str(tmp_path_factory.mktemp("db") / "lexicon.db")
            yield shutil.copy(copy_of, path) if copy_of else path
            return
        if not (server := os.environ.get("LEXBUILDER_TEST_POSTGRES")):
            unavailable("no PostgreSQL server: set LEXBUILDER_TEST_POSTGRES to its URL")
        url, name = sa.make_url(server), f"lexbuilder_test_{uuid.uuid4().hex}"
        template = sa.make_url(copy_of).database if copy_of else "template0"
        execute(server, f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            execute(server, f"DROP DATABASE {name} WITH (FORCE)")

    return create


def execute(location, statement):
    if "://" in location:
        url = sa.make_url(location).set(drivername="postgresql+psycopg")
    else:
        url = sa.URL.create("sqlite", database=location)
    engine = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with engine.connect() as connection:
        result = connection.execute(sa.text(statement))
        return [tuple(row) for row in result] if result.returns_rows else None


@pytest.fixture(scope="session")
def raw_sql():
    """`raw_sql(location, statement)` goes round lexbuilder, and may write."""
    return execute


@pytest.fixture(scope="session", params=BACKENDS)
def backend(request):
    return request.param


@pytest.fixture
def db(backend, new_database):
    """The location of an empty database, on each backend in turn."""
    with new_database(backend) as location:
        yield location


@pytest.fixture
def lexicon(db):
    """An empty lexicon in `db`."""
    with Lexicon(db) as opened:
        yield opened


@pytest.fixture
def local():
    """An empty lexicon in the CLI's default file, for tests in which the backend plays no part."""
    with Lexicon("lexicon.db") as opened:
        yield opened


@pytest.fixture(scope="session")
def built_demo(new_database):
    """`built_demo(backend)` is the location of the demo, built once. Only read it."""
    locations = {}
    with ExitStack() as stack:

        def location(backend):
            if backend not in locations:
                made = stack.enter_context(new_database(backend))
                with Lexicon(made) as opened:
                    opened.build_demo()
                locations[backend] = made
            return locations[backend]

        yield location


@pytest.fixture
def demo_db(backend, new_database, built_demo):
    """The location of the test's own copy of the built demo, on each backend in turn."""
    with new_database(backend, copy_of=built_demo(backend)) as location:
        yield location


@pytest.fixture
def demo(demo_db):
    """The lexicon in `demo_db`."""
    with Lexicon(demo_db) as opened:
        yield opened


@pytest.fixture
def local_demo(built_demo, local):
    """A copy of the built demo in the CLI's default file."""
    shutil.copy(built_demo("sqlite"), "lexicon.db")
    return local


@pytest.fixture
def write(tmp_path):
    """`write(name, text or bytes)` makes a file in the test's folder, and returns its name."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write_file


@pytest.fixture
def sides(sample, write):
    """The demo as the files c.en and c.fr, and the lines of each."""
    both = [sample.with_name(f"sample.{code}.txt").read_text("utf-8") for code in ("en", "fr")]
    write("c.en", both[0])
    write("c.fr", both[1])
    return [text.splitlines() for text in both]


@dataclass
class Output:
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="session")
def run():
    """`run("show", "bank")` runs the CLI in this process, and checks its exit `code`.

    With `code=1`, it also checks that the command printed no result and one line of error.
    """

    def run_cli(*arguments, stdin=None, code=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        if code == 1:
            lines = result.stderr.splitlines()
            assert result.stdout == ""
            assert [line for line in lines if line.startswith("error: ")] == lines[-1:] != []
        return Output(result.stdout, result.stderr)

    return run_cli


@pytest.fixture(scope="session")
def python():
    """`python("-m", "lexbuilder", ...)` runs a real process, which must succeed."""

    def run_python(*arguments, stdin=b"", **variables):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, env=os.environ | variables)
        assert done.returncode == 0, done.stderr.decode()
        return Output(done.stdout.decode(), done.stderr.decode())

    return run_python


@pytest.fixture(scope="session")
def contents():
    """`contents(lexicon)` is the sorted rows of each public view but `runs`, which holds times."""
    views = [
        *("word_counts", "pair_counts", "word_vectors", "descriptor_pairs", "sense_inventory"),
        *("sense_descriptors", "context_clusters", "sense_examples"),
        *("sense_translations", "translation_examples", "approved_lexicon"),
    ]
    return lambda opened: {
        view: sorted(opened.sql(f"SELECT * FROM {view}").rows, key=repr) for view in views
    }
