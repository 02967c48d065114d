"""Work that is large enough to be shared among forked processes."""

import os
import pickle
import random
import subprocess
import sys
import time

import numpy as np
import pytest

from lexbuilder import DatabaseError, LexbuilderError, Lexicon, memory
from lexbuilder.methods.translation.alignment_kernels import decode
from lexbuilder.workers import Workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")


def test_forked_workers_keep_the_order_and_see_the_parents_data():
    squares = [number**2 for number in range(40)]
    done = list(Workers(3).spread(lambda number: (squares[number], os.getpid()), range(40), True))
    assert [square for square, _ in done] == squares
    assert len({process for _, process in done}) > 1


def test_a_killed_worker_gives_a_plain_error():
    with pytest.raises(LexbuilderError, match="fewer --workers"):
        list(Workers(2).spread(lambda number: number == 20 and os._exit(1), range(40), True))


def test_a_kernel_travels_by_name():
    assert pickle.loads(pickle.dumps(decode)) is decode


def many_words():
    chance = random.Random(0)
    sentences = [[chance.randrange(600) for _ in range(8)] for _ in range(1500)]
    lines = ("\t".join(" ".join(f"{side}{n}" for n in s) for side in "xy") for s in sentences)
    return "\n".join(lines)


def test_a_forked_build_gives_the_same_lexicon(db, write, contents):
    file = write("a.tsv", many_words())
    with Lexicon(db, workers=3) as forked, Lexicon("alone.db", workers=1) as alone:
        for lexicon in (forked, alone):
            assert lexicon.build(file, lang="en", to="fr").induced[0].entries >= 600
        assert contents(forked) == contents(alone)


def test_workers_do_not_keep_the_lock_of_a_killed_build(local_demo):
    program = """
import time
from lexbuilder.db.connection import Database
from lexbuilder.workers import Workers
with Database("lexicon.db").exclusive():
    for number in Workers(2).spread(lambda n: time.sleep(60 * (n > 1)) or n, range(40), True):
        print(number, flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as build:
        assert [build.stdout.readline() for _ in range(2)] == [b"0\n", b"1\n"]
        with pytest.raises(DatabaseError, match="Another command"):
            local_demo.build()
        build.kill()
        build.stdout.read()  # It ends once the workers, which share it, are gone.
    time.sleep(0.2)
    assert local_demo.build().induced == []


def test_a_text_kept_on_disk_gives_the_same_lexicon(built_demo, local, contents, monkeypatch):
    mapped = []
    monkeypatch.setattr(memory, "_PARTS", 1 << 20)
    monkeypatch.setattr(
        memory, "_mapped", lambda file, real=memory._mapped: mapped.append(file) or real(file)
    )
    with Lexicon(memory=1) as small, Lexicon(built_demo("sqlite")) as expected:
        small.build_demo()
        assert len(mapped) > 5 and contents(small) == contents(expected)


def test_a_repeated_file_is_taken_back_from_the_disk(local, write, monkeypatch):
    monkeypatch.setattr(memory, "_PARTS", 1 << 40)
    files = [write(f"{n}.txt", text) for n, text in enumerate(["red pear", "red pear", "plum"])]
    with Lexicon() as small:
        assert list(small.ingest(files, lang="en").skipped) == ["1.txt"]
    assert local.sql("SELECT SUM(frequency) FROM word_counts").rows == [(3,)]
    assert [line.file for line in local.concordance("plum")] == ["2.txt"]


def test_an_array_that_came_from_another_machine_is_only_copied():
    received = np.frombuffer(memoryview(np.arange(9, dtype=np.uint32)), np.uint32)
    assert memory.read_once(received, 2, 4).tolist() == [2, 3]


def test_the_defaults_follow_the_machine():
    assert Workers().count <= len(os.sched_getaffinity(0))
    assert (Workers(memory=1).count, Workers(3, memory=1).count) == (1, 3)
