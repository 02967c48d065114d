"""What differs on macOS and Windows, and where a dependency has no wheel."""

import os
import sys
import time
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from lexbuilder import Lexicon, workers
from lexbuilder.web.job import Job, State


def build_without_forking(lexicon):
    workers.sys = SimpleNamespace(platform="darwin")
    workers._BLOCKS_WORTH_FORKING = 1
    vars(os).pop("fork", None)
    with Lexicon(lexicon.location, workers=2) as unforked:
        return unforked.build_demo()


def test_a_spawned_build_that_cannot_fork_gives_the_same_lexicon(built_demo, local, contents):
    with Lexicon(built_demo("sqlite")) as expected:
        job = Job(local, build_without_forking, TemporaryDirectory())
        while job.state == State.RUNNING:
            time.sleep(0.05)
        assert job.state == State.DONE, job.error
        assert contents(local) == contents(expected)


def test_only_postgresql_needs_its_driver(local_demo, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    run("show", "bank")
    assert "libpq" in run("status", "--db", "postgresql://localhost/lexicon", code=1).err
