"""The commands, queries and code in the manual work as written."""

import re
import shlex
from xml.sax.saxutils import escape

import pytest
from conftest import ROOT
from typer.testing import CliRunner

from lexbuilder.cli import app

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
# Times, scores, bars and large counts. Ids, line numbers and small counts must be as shown.
ESTIMATE = re.compile(r"\d+%|\d+[.,:-]\d[\d.,:-]*|\b\d{3,}|[█░]+")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def session(page):
    """Each command of the page's console blocks, and the output that is shown for it."""
    for step in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        yield shlex.split(command), shown


def levelled(text):
    return [" ".join(ESTIMATE.sub("#", line).split()) for line in text.strip().splitlines()]


def assert_prints(command, shown):
    """A line `…` stands for any lines."""
    result = CliRunner().invoke(app, command[1:], catch_exceptions=False)
    assert result.exit_code == (command[1] == "check" and shown != "0 findings.\n")
    lines = (r"(?:.*\n)*" if line == "…" else re.escape(f"{line}\n") for line in levelled(shown))
    printed = "".join(f"{line}\n" for line in levelled(result.stdout))
    assert re.fullmatch("".join(lines), printed), f"{shlex.join(command)}\n{result.stdout}"


@pytest.fixture
def files(sides, write):
    """The files that the manual's examples read."""
    for code, lines in zip(("en", "fr"), sides, strict=True):
        write(f"memory.{code}", "\n".join(lines))
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="fr"><seg>{}</seg></tuv></tu>'
    units = "\n".join(unit.format(*map(escape, pair)) for pair in zip(*sides, strict=True))
    write("memory.tmx", f'<tmx version="1.4"><header srclang="en"/><body>{units}</body></tmx>')
    for command, shown in session("docs/tutorial.md"):
        if command[0] == "cat":
            write(command[1], shown)
    write("new.txt", "The workers closed the plant.\n")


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


def test_the_tutorial_prints_what_it_shows(files):
    steps = [step for step in session("docs/tutorial.md") if step[0][0] != "cat"]
    assert {"build", "sense", "export", "hints", "check"} <= {command[1] for command, _ in steps}
    for step in steps:
        assert_prints(*step)


def test_the_readme_prints_what_it_shows(files, run):
    build, *later = session("README.md")
    assert_prints(*build)
    run("sense", "approve", "--all", "--translations-differ", "--yes")  # In place of `serve`.
    for step in later:
        assert_prints(*step)


@pytest.mark.parametrize("page", ["entries", "review", "formats", "hints"])
def test_the_commands_run_on_the_demo(local_demo, files, run, page):
    for step in session(f"docs/{page}.md"):
        assert_prints(*step)
    lines = "".join(blocks(f"docs/{page}.md", "sh")).splitlines()
    commands = [shlex.split(line, comments=True) for line in lines if line.startswith("lexbuilder")]
    assert commands
    for command in commands:
        assert run(*command[1:], stdin="Aq" * (command[1] == "review")).out


def test_each_link_leads_to_a_file_and_heading():
    for page in PAGES:
        for path, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / (path or page.name)
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]
                assert anchor in anchors, f"{page.name}: {path}#{anchor}"


def test_the_command_reference_is_current(python):
    made = python(ROOT / "docs/make_commands.py").out
    assert made == (ROOT / "docs/commands.md").read_text("utf-8")


def test_the_readme_test_command_is_the_one_that_ci_runs():
    [command] = [block.strip() for block in blocks("README.md", "sh") if "pytest" in block]
    assert command in (ROOT / ".ci/run").read_text()


def test_the_engine_recipe_steers_a_stand_in(local_demo, capsys):
    def engine(lines):
        return [line.replace("plant", "plante") for line in lines]

    local_demo.approve(local_demo.entry("plant").senses)
    exec(blocks("docs/hints.md", "python")[1], {"engine": engine})
    assert capsys.readouterr().out.endswith("closed the usine.\n")


def test_the_chat_recipe_gives_the_sense_s_term(local_demo):
    local_demo.approve(local_demo.entry("plant").senses)
    names = {}
    exec(blocks("docs/hints.md", "python")[2], names)
    assert 'translate as "usine"' in names["messages"][1]["content"]


def test_the_python_example_tags_the_river_bank(capsys):
    for code in blocks("docs/python.md", "python"):
        exec(code, {})
    *senses, tagged = capsys.readouterr().out.splitlines()
    [river] = [line.split()[0] for line in senses if "river" in line]
    assert tagged.split()[0] == river
