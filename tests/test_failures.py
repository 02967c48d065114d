"""Real processes that die, or lose their disk or server, at many points of a build."""

import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from test_auto import lines
from test_database import AtStep

from lexbuilder import DatabaseError, InputError, Lexicon

CODES = {"SIGKILL": -9, "SIGINT": 130, "full disk": 1, "disconnect": 1}
PAIRS = "".join(
    f"{line}\tvoici la banque {n}\n" for n, line in enumerate(lines("money", "by the bank", 40))
)
COMPARED = {
    "word_counts": "*",
    "pair_counts": "*",
    "sense_inventory": "word, label, share, status",
    "sense_translations": "word, translation, count, status",
}


def results(lexicon):
    return [sorted(lexicon.sql(f"SELECT {c} FROM {view}").rows) for view, c in COMPARED.items()]


def start(lexicon, write):
    lexicon.build(write("first.tsv", "The bank\tLa rive\nA bank\tUne rive\n"), lang="en", to="fr")
    lexicon.approve(lexicon.entry("bank").senses)
    return write("more.tsv", PAIRS)


@pytest.mark.parametrize(
    ("where", "first", "failure"),
    [("sqlite", *one) for one in enumerate(["SIGKILL", "SIGINT", "full disk"], 1)]
    + [("postgresql", *one) for one in enumerate(["SIGKILL", "disconnect"], 1)],
)
def test_a_failed_build_leaves_the_last_lexicon_and_finishes_next_time(
    where, first, failure, new_database, built_demo, local, write, python
):
    shutil.copy(built_demo("sqlite"), "warm.db")
    local.build(start(local, write), to="fr")
    with new_database(where) as location, Lexicon(location) as lexicon:
        more = start(lexicon, write)
        lexicon.close()
        script = Path(__file__).with_name("failing_builds.py")
        done = python(script, location, failure, first, "build", more, "--to", "fr")
        *failed, last = map(json.loads, done.out.splitlines())
        assert "Traceback" not in done.err
        assert len(failed) >= 4 and {attempt["code"] for attempt in failed} == {CODES[failure]}
        for attempt in failed:
            assert attempt["senses"] in ([1, 1], last["senses"])
            assert attempt["words"] in (2, last["words"])
            assert attempt["approved"] == [["rive"]]
        assert results(lexicon) == results(local)
        assert lexicon.status().stale == []


def test_a_build_that_has_lost_its_lock_writes_no_more(new_database, write, raw_sql):
    def end_the_locks_session():
        here = "SELECT oid FROM pg_database WHERE datname = current_database()"
        held = f"locktype = 'advisory' AND database = ({here})"
        raw_sql(location, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE {held}")

    with new_database("postgresql") as location:
        with (
            Lexicon(location, progress=AtStep("Finding senses", end_the_locks_session)) as lexicon,
            pytest.raises(DatabaseError),
        ):
            lexicon.build(write("a.txt", "apple pie"), lang="en")
        assert raw_sql(location, "SELECT COUNT(*) FROM sense_inventory") == [(0,)]


def test_a_truncated_archive_changes_nothing(demo, write, contents):
    before, whole = contents(demo), gzip.compress(PAIRS.encode())
    with pytest.raises(InputError, match="cut short"):
        demo.build(write("more.tsv.gz", whole[:-30]), to="fr")
    assert contents(demo) == before
    assert demo.build(write("more.tsv.gz", whole), to="fr").ingested.pairs.added == 40


def test_builds_that_start_together_do_not_corrupt_each_other(db, lexicon, write):
    files = [write(f"{word}.txt", f"{word} tree\n") for word in ("apple", "pear", "plum")]
    commands = [
        [sys.executable, "-m", "lexbuilder", "ingest", f, "--lang", "en", "--db", db] for f in files
    ]
    for process in [subprocess.Popen(command, stderr=subprocess.PIPE) for command in commands]:
        assert b"Another command" in process.communicate()[1] or process.returncode == 0
    lexicon.build(files, lang="en")
    assert dict(lexicon.sql("SELECT word, frequency FROM word_counts").rows) == {
        "apple": 1,
        "pear": 1,
        "plum": 1,
        "tree": 3,
    }
