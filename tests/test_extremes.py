"""Text that is tiny, odd, scattered or huge."""

import gzip
import sys
from pathlib import Path

import naive
import pytest
from naive import stored_words

from lexbuilder import Lexicon

linux = pytest.mark.skipif(sys.platform != "linux", reason="resource limits differ")

# Ingests under limits, and prints any error and then the peak memory in megabytes.
LIMITED = """
import resource, sys
from lexbuilder import InputError, Lexicon
resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
for file in sys.argv[1:]:
    try:
        Lexicon(workers=2).ingest(file, lang="zu")
    except InputError as error:
        print(error)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0][:-3])
"""
FEW_THREADS = {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}


def test_ten_words_allow_any_number_of_dimensions_and_senses(local, write):
    nouns = naive.NOUNS[:10]
    local.build(
        write("a.txt", "\n".join(" ".join(nouns[n:] + nouns[:n]) for n in range(10))), lang="en"
    )
    assert 0 < local.vectors(dimensions=2000).dimensions <= 10
    for method in ("auto", "schutze"):
        local.induce("apple", method=method, senses=50)
        assert 1 <= len(local.entry("apple").senses) <= 10


def test_odd_tokens_are_words_or_set_aside_and_stay_in_the_text(lexicon, write):
    line = f"apple <unk> NULL nan None\0pear \\N {'x' * 5000} fig"
    tagged = f"1\tpl\0um\tN\0L\tNOUN{chr(9).join([''] + ['_'] * 6)}\n"
    lexicon.build([write("a.txt", line), write("b.conllu", tagged)], lang="en")
    assert set(stored_words(lexicon)) == {"apple", "null", "nan", "pear", "n", "fig", "n l"}
    assert [lexicon.entry(word).word for word in ("NULL", "nan")] == ["null", "nan"]
    [found] = lexicon.concordance("apple")
    assert found.form + found.right_context == line.replace("\0", " ")
    assert [word.word for word in lexicon.tag(line)][:3] == ["apple", "null", "nan"]


@linux
def test_500_files_with_64_handles(local, python, write):
    for number in range(500):
        write(f"many/{number}.txt", f"umuntu {number}")
    python("-c", LIMITED, "many", **FEW_THREADS)
    assert stored_words(local) == {"umuntu": 500}


@linux
def test_millions_of_junk_tokens_are_set_aside_in_little_memory(local, python):
    with Path("junk.txt").open("w") as file:
        for line in range(20_000):
            file.write(f"umuntu {f' x{line}y'.join(map(str, range(101)))}\n")
    assert int(python("-c", LIMITED, "junk.txt", **FEW_THREADS).out) < 900
    assert stored_words(local) == {"umuntu": 20_000}


@linux
def test_input_past_a_limit_is_refused_in_little_memory(python, write):
    gigabyte = gzip.compress(b"ab " * 3_500_000, 1) * 100
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    files = {
        write("line.gz", gigabyte): "longer than 50,000,000 characters",
        write("a.tmx.gz", gzip.compress(b"<tmx><seg>") + gigabyte): "a segment has over",
        write("b.tmx.gz", gzip.compress(b"<tmx><!--") + gigabyte): "a tag or comment has over",
        write("c.tmx", f'<!DOCTYPE tmx [<!ENTITY e0 "ha">{entities}]><tmx>&e12;</tmx>'): "entities",
        write("d.tmx", "<tmx>" + "<hi>" * 1_000_000): "nest over",
    }
    *errors, megabytes = python("-c", LIMITED, *files, **FEW_THREADS).out.splitlines()
    for (file, cause), error in zip(files.items(), errors, strict=True):
        assert error.startswith(file) and cause in error
    assert int(megabytes) < 700 and not Path("lexicon.db").exists()


def test_stored_text_is_the_same_with_any_hash_seed_workers_and_database(
    new_database, python, write
):
    tagged = "^umuntu<n>$ ^na<pr>$ ^saw/see<vblex>$ ^saw/saw<n>$\n"
    files = [write(f"{n}.txt", naive.prose(naive.paragraphs(n, 50))) for n in range(8)]
    files.append(write("a.apertium", tagged))
    found = []
    for number, backend in enumerate(["sqlite", "postgresql"], 1):
        with new_database(backend) as db, Lexicon(db) as lexicon:
            options = "--lang", "zu", "--workers", number**2, "--db", db
            python("-m", "lexbuilder", "ingest", *files, *options, PYTHONHASHSEED=str(number))
            tables = "corpus_text", "text_array", "text_block", "word_neighbours", "inflection"
            found.append([sorted(lexicon.sql(f"SELECT * FROM {name}").rows) for name in tables])
    assert found[0] == found[1]
