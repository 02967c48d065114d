"""Every command, as text and as JSON."""

import re
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
import typer

from lexbuilder.cli import app


def command_paths(command, path=()):
    yield path
    for name, below in getattr(command, "commands", {}).items():
        yield from command_paths(below, (*path, name))


def test_every_command_has_help_and_takes_json(run):
    paths = list(command_paths(typer.main.get_command(app)))
    for path in paths:
        text = run(*path, "--help").out
        assert "--json" in text or "Commands:" in text or path == ("serve",), path
        assert "Example: " in text or "Commands:" in text, path
    assert run("--version").out == f"lexbuilder {metadata.version('lexbuilder')}\n"


def test_demo_builds_beside_the_users_lexicon(run):
    first, _, entry = run("demo").out.partition("\nseal  en, ")
    assert "wax seal" in first and "sceau de cire {m}" in entry
    assert run("demo", "--json").json["word"] == "seal"
    assert Path("demo.db").exists() and not Path("lexicon.db").exists()


def test_the_stages_as_text(run, write):
    write("a.txt", "Red apples grow.\nGreen apples fall.\n")
    assert "is now up to date" in run("db", "upgrade").out
    assert "No text yet" in run("status").out
    assert run("ingest", "a.txt", "--lang", "en").out == (
        "Added corpus 'a' (en): 6 words in 1 document.\n"
    )
    assert "Skipped a.txt: already in corpus 'a'" in run("ingest", "a.txt").out
    assert "Stale: vectors, induce" in run("status").out
    assert (
        "5 words, ppmi, window ±3, 2 dimensions"
        in run("vectors", "--window", 3, "--dimensions", 2).out
    )
    assert run("induce", "apple").out == "Found 1 sense for 1 entry (en).\n"
    assert "Found 4 senses for 4 entries" in run("build").out
    assert run("build").out == "Everything is up to date.\n"
    assert run("corpus", "list").out.splitlines()[1].split() == ["a", "en", "1", "1", "2", "6"]
    assert run("corpus", "remove", "a").out == "Removed corpus 'a' (6 words).\n"


def test_the_stages_as_json(run, write, db):
    def json(*arguments, **options):
        return run(*arguments, "--json", "--db", db, **options).json

    corpus = {"name": "a", "language": "en", "files": 1, "documents": 1, "segments": 2, "words": 6}
    corpus["target_language"] = None
    nothing = {"copies": 0, "replaced": [], "foreign": [], "misaligned": [], "one_sided": []}
    nothing["damaged"] = []
    text = "Red apples grow.\nGreen apples fall.\n"
    assert [json("db", "upgrade")["changed"] for _ in range(2)] == [True, False]
    ingested = json("ingest", "-", "--lang", "en", "--name", "a", stdin=text)
    assert ingested == {"corpus": corpus, "skipped": {}, "pairs": None} | nothing
    assert json("vectors", "--weighting", "entropy", "--space", "e")["words"] == 5
    assert json("induce", "--method", "rapp", "--experiment", "x")["entries"] == 5
    assert json("build")["induced"][0]["entries"] == 5
    assert json("build") == {"ingested": None, "spaces": [], "induced": [], "translated": []}
    status = json("status")
    assert (status["corpora"], status["stale"]) == ([corpus], [])
    assert json("corpus", "list") == [corpus]
    query = "SELECT SUM(frequency) AS n, 1.5 AS n, NULL AS x FROM word_counts"
    assert json("sql", query) == [{"n": 6, "n:2": 1.5, "x": None}]
    assert json("sql", "SELECT * FROM word_counts WHERE word = ''") == []
    assert json("corpus", "remove", "a") == corpus


@pytest.mark.parametrize(
    ("arguments", "method", "key"),
    [
        (["list"], "entries", "word"),
        (["associates", "bank"], "associates", "word"),
        (["similar", "bank"], "similar", "word"),
        (["descriptors", "bank"], "descriptors", "second_word"),
    ],
)
def test_lookups_print_what_the_api_returns(run, local_demo, arguments, method, key):
    expected = [getattr(row, key) for row in getattr(local_demo, method)(*arguments[1:], limit=4)]
    assert len(expected) == 4
    assert [row[key] for row in run(*arguments, "-n", 4, "--json").json] == expected
    for value, line in zip(expected, run(*arguments, "-n", 4).out.splitlines()[-4:], strict=True):
        assert re.search(rf"\b{value}\b", line)


def test_a_concordance_has_the_translations_and_is_filtered_by_them(run, local_demo):
    every = local_demo.concordance("plant", limit=None)
    assert all(line.targets["fr"].line == line.line for line in every)
    factories = [line for line in every if line.targets["fr"].form.lower().startswith("usine")]
    assert {"usine", "usines"} <= {line.targets["fr"].form for line in factories}
    assert local_demo.concordance("plant", translation="Usine", limit=None) == factories
    asked = "concordance", "plant", "--translation", "usine", "-n", 4
    assert [row["line"] for row in run(*asked, "--json").json] == [x.line for x in factories[:4]]
    printed = run(*asked).out.splitlines()
    assert all("plant" in line for line in printed[::2])
    assert ["usine" in line for line in printed[1::2]] == [True] * 4
    assert local_demo.concordance("plant", translation="usine de montage")
    assert "No line matches" in run("concordance", "plant", "--translation", "montage usine").err
    assert local_demo.pin(local_demo.entry("plant").senses[0], factories[-1:]).count


def test_show(run, local_demo):
    senses = local_demo.entry("bank").senses
    shown = run("show", "banks")
    assert all(f"{sense.sense_id}  noun  {sense.label}" in shown.out for sense in senses)
    assert "'banks' counts as 'bank'" in shown.err
    assert [s["share"] for s in run("show", "bank", "--json").json["senses"]] == [
        sense.share for sense in senses
    ]


def test_sql_prints_a_table(run, local_demo):
    assert run("sql", "SELECT 'é' AS word, 7 AS total").out == "word  total\né         7\n"


def test_the_database_is_the_option_then_the_variable_then_the_default(run, monkeypatch):
    run("db", "upgrade")
    monkeypatch.setenv("LEXBUILDER_DB", "variable.db")
    run("db", "upgrade")
    run("--db", "before.db", "db", "upgrade")
    run("db", "upgrade", "--db", "sqlite:///url.db")
    run("db", "upgrade", "--db", "50% é?#.db")
    names = {path.stem for path in Path().glob("*.db")}
    assert names == {"lexicon", "variable", "before", "url", "50% é?#"}


@pytest.mark.parametrize("arguments", [["show", "a"], ["status"], ["build"], ["sql", "SELECT 1"]])
def test_a_missing_database_is_not_created(run, arguments):
    assert "There is no lexicon in lexicon.db" in run(*arguments, code=1).err
    assert list(Path().iterdir()) == []


def test_mistakes_get_one_line_with_the_remedy(run, demo_db):
    for arguments, remedy in [
        (["show", "bicylce"], "Did you mean: bicycle?"),
        (["show", "bank", "--experiment", "\udcff"], "No experiment"),
        (["similar", "bank", "--space", "x"], "Spaces: default, rapp"),
        (["associates", "bank", "-n", "-1"], "--limit"),
        (["concordance", "bank", "--sense", "s0"], "Its senses: s"),
        (["concordance", "bank", "--like", "No such thing."], "does not hold 'bank'"),
        (["vectors", "--window", "0"], "--window must be from 1"),
        (["induce", "--method", "rapp", "--senses", "3"], "two senses"),
        (["induce", "bank", "--space", "x"], "Spaces: default, rapp"),
        (["corpus", "remove", "x"], "Known corpora: demo"),
        (["list", "--prefix", "\udcff"], "--prefix"),
        (["sql", "SELEKT"], "The query failed"),
    ]:
        [error] = run(*arguments, "--db", demo_db, code=1).err.splitlines()
        assert remedy in error


LIBRARIES = (
    "alembic distributed flask icu numba numpy onnxruntime polars psycopg python_calamine "
    "rapidfuzz scipy simplemma sklearn waitress xlsxwriter"
)


@pytest.mark.parametrize(
    ("commands", "needed"),
    [
        ("show banks; list; status; --help; sql VALUES(1); history; sense approve s1", ""),
        ("sense approve s1; export a.tbx", ""),
        ("ingest a.txt", "numba numpy polars scipy simplemma"),
    ],
)
def test_a_command_imports_only_what_it_needs(python, local_demo, write, commands, needed):
    write("a.txt", "red apples")
    script = f"""
import sys
from lexbuilder.cli import app
for command in {commands!r}.split("; "):
    app(command.split(), standalone_mode=False)
print("loaded:", *(name for name in {LIBRARIES!r}.split() if name in sys.modules))
"""
    assert python("-c", script).out.splitlines()[-1].split() == ["loaded:", *needed.split()]


def test_output_is_utf_8_in_any_locale(python, local, write):
    local.ingest(write("a.txt", "A café."), lang="en")
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    found = python("-m", "lexbuilder", "sql", "SELECT word FROM word_counts", **ascii_locale)
    assert found.out.split() == ["word", "café"]


def test_every_package_is_listed_for_the_wheel(root):
    listed = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = (file.parent.relative_to(root) for file in root.glob("lexbuilder/**/*.py"))
    assert {".".join(folder.parts) for folder in folders} <= set(listed)
