"""Builds on a real Dask scheduler, with workers in processes of their own on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest
from test_workers import many_words

from lexbuilder import Lexicon, Progress


class Cluster:
    def __init__(self):
        self.processes = []
        self.start("scheduler", "--port", "0")
        deadline = time.monotonic() + 60
        while not (Path("scheduler.json").exists() and Path("scheduler.json").read_text()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        self.address = json.loads(Path("scheduler.json").read_text())["address"]

    def start(self, *arguments):
        shared = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", "scheduler.json"]
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            *shared,
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        self.processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))

    def add_worker(self):
        self.start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", ".")


class Watching(Progress):
    """Calls `action` once, when the step that is named has done its first block."""

    def __init__(self, name, action):
        self.name, self.actions = name, [action]

    @contextmanager
    def step(self, description, total=None):
        yield lambda amount: description == self.name and self.actions and self.actions.pop()()


@pytest.fixture
def cluster(unavailable):
    if not find_spec("distributed"):
        unavailable("Dask is not installed: add the dask extra")
    made = Cluster()
    yield made
    for process in made.processes:
        process.kill()
        process.wait()


def test_a_cluster_gives_the_local_lexicon_though_a_worker_is_killed(
    cluster, local, write, contents
):
    from distributed import Client, get_task_stream

    def kill_one():
        busy = client.get_task_stream()[-1]["worker"]
        os.kill(client.run(os.getpid, workers=[busy])[busy], signal.SIGKILL)
        cluster.add_worker()  # Its successor has none of what was sent.

    cluster.add_worker()
    local.build(write("a.tsv", many_words()), lang="en", to="fr")
    progress = Watching("Finding senses", kill_one)
    with Client(cluster.address, set_as_default=False) as client:
        client.wait_for_workers(1, timeout=60)
        with (
            get_task_stream(client) as tasks,
            Lexicon("far.db", scheduler=cluster.address, progress=progress) as far,
        ):
            far.build("a.tsv", lang="en", to="fr")
            assert contents(far) == contents(local)
    assert [process.poll() for process in cluster.processes].count(-signal.SIGKILL) == 1
    assert len(tasks.data) > 30 and len({task["worker"] for task in tasks.data}) == 2


def test_a_bad_address_gets_one_line(run, write, unavailable):
    if not find_spec("distributed"):
        unavailable("Dask is not installed: add the dask extra")
    arguments = ["build", write("a.txt", "apple pie"), "--lang", "en", "--scheduler", "odd://"]
    assert "No Dask scheduler" in run(*arguments, code=1).err
    assert not Path("lexicon.db").exists()
