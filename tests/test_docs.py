"""The commands, queries and code in the manual work as written."""

import re
import shlex

import pytest
from conftest import ROOT


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


QUERIES = blocks("docs/schema.md", "sql")


def test_each_documented_query_finds_rows(demo):
    assert len(QUERIES) == 10
    for query in QUERIES:
        assert demo.sql(query).rows, query


def test_the_documented_queries_give_the_same_rows_on_both_databases(built_demo, raw_sql):
    for query in QUERIES:
        lite, postgres = (raw_sql(built_demo(b), query) for b in ("sqlite", "postgresql"))
        assert len(lite) == len(postgres)
        for ours, theirs in zip(lite, postgres, strict=True):
            cells = [c if isinstance(c, str | None) else float(c) for c in theirs]
            assert list(ours) == pytest.approx(cells), query


def test_the_documented_views_have_the_documented_columns(demo):
    page = (ROOT / "docs/schema.md").read_text("utf-8")
    views = re.findall(r"^\| `(\w+)` \| (.*) \|$", page.partition("## Ten")[0], re.MULTILINE)
    assert len(views) >= 9
    for view, columns in views:
        assert demo.sql(f"SELECT * FROM {view} LIMIT 0").columns == columns.split(", ")


@pytest.mark.parametrize(
    "page", ["../README", "tutorial", "translations", "review", "formats", "terms", "hints"]
)
def test_the_commands_run(run, sample, write, page, request):
    script = "".join(blocks(f"docs/{page}.md", "sh"))
    if "lexbuilder build" not in script:
        request.getfixturevalue("local_demo")
    for name in ("corpus.txt", "corpus.en", "europarl.en", "wiki/text.txt", "new.txt"):
        write(name, sample.read_bytes())
    for name in ("corpus.fr", "europarl.fr"):
        write(name, sample.with_name("sample.fr.txt").read_bytes())
    write("more.txt", "".join(f"Crew {n} painted the zeppelin hangar.\n" for n in range(20)))
    lines = re.sub(r"postgresql://\S+", "moved.db", script).splitlines()
    commands = [shlex.split(line, comments=True) for line in lines if line.startswith("lexbuilder")]
    assert commands
    for command in commands:
        if command[1] != "serve":  # It runs until it is stopped.
            assert run(*command[1:], stdin="Aq" * (command[1] == "review")).out


def test_the_command_reference_is_current(python):
    made = python(ROOT / "docs/make_commands.py").out
    assert made == (ROOT / "docs/commands.md").read_text("utf-8")


def test_the_readme_test_command_is_the_one_that_ci_runs():
    [command] = [block.strip() for block in blocks("README.md", "sh") if "pytest" in block]
    assert command in (ROOT / ".ci/run").read_text()


def test_the_chat_recipe_gives_the_sense_s_term(local_demo):
    local_demo.approve(local_demo.entry("plant").senses)
    names = {}
    exec(blocks("docs/hints.md", "python")[0], names)
    assert 'translate as "usine"' in names["messages"][1]["content"]


def test_the_python_example_tags_the_river_bank(capsys):
    for code in blocks("docs/python.md", "python"):
        exec(code, {})
    *senses, tagged = capsys.readouterr().out.splitlines()
    [river] = [line.split()[0] for line in senses if "river" in line]
    assert tagged.split()[0] == river
