"""Run one command again and again, each time in a process that fails four commits later.

Usage: failing_builds.py DATABASE FAILURE FIRST_COMMIT ARGUMENT...
Prints a line of JSON after each attempt. The processes are forks, so that each starts warm.
"""

import json
import os
import resource
import signal
import sys
from itertools import count
from pathlib import Path

import sqlalchemy as sa
from conftest import execute

import lexbuilder.ingest.stage
import lexbuilder.stages.refresh  # noqa: F401
from lexbuilder import Lexicon
from lexbuilder.cli import app
from lexbuilder.text.language import Language
from lexbuilder.text.terms import Terms

database, failure, first, *arguments = sys.argv[1:]


def fail():
    if failure == "disconnect":
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        execute(
            database, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}"
        )
    elif failure == "full disk":
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    else:
        os.kill(os.getpid(), getattr(signal, failure))


def attempt(point):
    commits = count(1)
    sa.event.listen(sa.Engine, "commit", lambda _: next(commits) == point and fail())
    try:
        app([*arguments, "--db", database])
    except SystemExit as ending:
        os._exit(ending.code)


def state():
    with Lexicon(database) as lexicon:
        senses = lexicon.sql("SELECT COUNT(*), COUNT(DISTINCT run_id) FROM sense_inventory").rows
        words = lexicon.sql("SELECT SUM(frequency) FROM word_counts").rows
        approved = lexicon.sql("SELECT translation FROM approved_lexicon").rows
        return {"senses": senses[0], "words": int(words[0][0]), "approved": approved}


for code in ("en", "fr"):
    Terms(Language(code), frozenset()).lemma("warm")
# This loads the compiled kernels. It starts none of the threads that a fork would lose.
with Lexicon(Path("warm.db"), workers=1) as warm:
    warm.induce("bank")
results = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
for point in count(int(first), 4):
    if not (child := os.fork()):
        attempt(point)
        os._exit(70)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    print(json.dumps({"code": code, **state()}), file=results, flush=True)
    if code in (0, 70):
        break
