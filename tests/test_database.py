"""Migrations, refusals, read-only SQL, locks, interruptions, and the same result everywhere."""

import re
from contextlib import contextmanager
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from lexbuilder import DatabaseError, InputError, Lexicon, Progress
from lexbuilder.db import schema

VIEWS = {
    "sense_translations": "sense_id language word target_language translation probability count",
    "approved_lexicon": "sense_id language word part_of_speech label target_language translation",
    "word_counts": "language word frequency",
    "pair_counts": "language word neighbour count",
    "descriptor_pairs": "language word rank first_word second_word score",
    "sense_inventory": "sense_id language word kind label descriptors share status",
    "sense_descriptors": "sense_id rank descriptor score",
    "context_clusters": "cluster_id sense_id run_id language word size descriptors",
    "runs": "run_id stage experiment method settings finished_at",
    "sense_examples": "sense_id language word left_context form right_context corpus document line",
}
WRITING_COMMANDS = [["build", "a.txt", "--lang", "en"], ["db", "upgrade"], ["demo"], ["induce"]]


class AtStep(Progress):
    """Calls `action` when the step whose description begins so has done its work."""

    def __init__(self, beginning, action):
        self.beginning, self.action = beginning, action

    @contextmanager
    def step(self, description, total=None):
        yield lambda amount: None
        if description.startswith(self.beginning):
            self.action()


def interrupt():
    raise KeyboardInterrupt


def table_sizes(lexicon):
    tables = [name for name in schema.metadata.tables if name not in ("counter", "entry")]
    return {name: lexicon.sql(f'SELECT COUNT(*) FROM "{name}"').rows for name in tables}


def test_alembic_creates_the_schema_of_the_models(lexicon, db, root, monkeypatch):
    monkeypatch.setenv("LEXBUILDER_DB", db)
    config = Config(root / "alembic.ini")
    command.upgrade(config, "head")
    command.check(config)
    assert lexicon.upgrade() is False
    assert lexicon.sql("SELECT * FROM alembic_version").rows == [(schema.REVISION,)]
    for view, columns in VIEWS.items():
        found = lexicon.sql(f"SELECT * FROM {view}").columns
        assert found[: len(columns.split())] == columns.split()


def test_one_word_or_sense_is_found_by_index(demo, demo_db, backend, raw_sql):
    """Only the tables with a row for each corpus, space or run may be scanned."""
    demo.approve(sense for entry in demo.select() for sense in entry.senses)
    queries = [f"{view} WHERE word = 'bank'" for view in {*VIEWS, "word_vectors"} - {"runs"}]
    queries += [f"{view} WHERE sense_id = 's7'" for view in VIEWS if "sense_id" in VIEWS[view]]
    if backend == "sqlite":
        explain, scan = "EXPLAIN QUERY PLAN", r"SCAN (\w+)(?!\w| VIRTUAL)"
        allowed = {
            "t",
            "s",
            "r",
            "word_counts",
            "pair_counts",
            "sense_translations",
            "sense_examples",
        }
    else:
        # On tables as small as the demo's, a scan would otherwise be cheaper than an index.
        raw_sql(demo_db, f"ALTER DATABASE {sa.make_url(demo_db).database} SET enable_seqscan = off")
        raw_sql(demo_db, "ANALYZE")
        explain, scan = "EXPLAIN", r"Scan (?:using \w+ )?on (\w+)(?!.*\n +(?:Index|Recheck) Cond)"
        allowed = {"corpus_text", "space", "run", "json_array_elements_text"}
    for query in queries:
        plan = "\n".join(row[-1] for row in raw_sql(demo_db, f"{explain} SELECT * FROM {query}"))
        assert set(re.findall(scan, plan)) <= allowed, plan


def test_a_foreign_database_is_left_alone(db, backend, run, raw_sql, write):
    write("a.txt", "apple pie")
    raw_sql(db, "CREATE TABLE mine (a INTEGER)")
    for arguments in [*WRITING_COMMANDS, ["status"]]:
        assert "not lexbuilder's" in run(*arguments, "--db", db, code=1).err
    if backend == "sqlite":
        assert raw_sql(db, "SELECT name FROM sqlite_master") == [("mine",)]
        assert raw_sql(db, "PRAGMA journal_mode") == [("delete",)]
        assert list(Path(db).parent.iterdir()) == [Path(db)]
    else:
        tables = raw_sql(db, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        assert tables == [("mine",)]


def test_a_file_that_is_no_database_is_left_alone(run, write):
    write("a.txt", "apple pie\n" * 50)
    for arguments in WRITING_COMMANDS:
        assert "not a database" in run(*arguments, "--db", "a.txt", code=1).err
    assert Path("a.txt").read_text() == "apple pie\n" * 50
    assert list(Path().iterdir()) == [Path("a.txt")]


def test_a_newer_database_is_left_alone(demo_db, run, raw_sql, write):
    write("a.txt", "apple pie")
    raw_sql(demo_db, "UPDATE alembic_version SET version_num = 'lexbuilder_9999'")
    before = raw_sql(demo_db, "SELECT * FROM counter ORDER BY name")
    for arguments in [*WRITING_COMMANDS, ["show", "bank"]]:
        assert "Upgrade lexbuilder" in run(*arguments, "--db", demo_db, code=1).err
    assert raw_sql(demo_db, "SELECT * FROM counter ORDER BY name") == before


def test_sql_cannot_write(demo, demo_db, contents, raw_sql):
    before = contents(demo)
    for statement in [
        "DELETE FROM word",
        "DELETE FROM word RETURNING word",
        "WITH gone AS (DELETE FROM word RETURNING word) SELECT * FROM gone",
        "SELECT 1; COMMIT; DELETE FROM word",
        "SELECT * INTO copied FROM word",
        "DROP VIEW word_counts",
        "PRAGMA query_only = OFF",
        "PRAGMA user_version = 7",
        "PRAGMA journal_mode = DELETE",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "",
    ]:
        with pytest.raises(InputError):
            demo.sql(statement)
    assert contents(demo) == before
    assert not Path("other.db").exists()
    assert demo.induce("bank").entries == 1


def test_sql_is_passed_on_as_written(demo):
    query = "SELECT word, ':a ?' FROM word_counts WHERE word LIKE 'bicy%';"
    assert demo.sql(query).rows == [("bicycle", ":a ?")]
    with pytest.raises(InputError, match="nowhere"):
        demo.sql("SELECT * FROM nowhere")


def test_a_password_is_never_shown_or_stored(new_database, run, write):
    with new_database("postgresql") as location:
        url = sa.make_url(location)
        password = url.password or "hunter2"
        good = url.set(password=password).render_as_string(hide_password=False)
        in_query = url.update_query_dict({"password": password}).render_as_string(False)
        outputs = [
            run("build", write("a.txt", "apple pie"), "--lang", "en", "--db", good),
            run("status", "--db", good),
            run("status", "--json", "--db", in_query),
            run("sql", "SELECT * FROM runs", "--db", good),
            run("demo", "--db", good, code=1),
            run("status", "--db", good.replace(url.database, "lexbuilder_test_absent"), code=1),
            run("status", "--db", good.replace("postgresql", "mysql", 1), code=1),
            run("status", "--db", good.replace("://", ":/"), code=1),
            run("status", "--db", good.replace("://", "://a:b@"), code=1),
            run("status", "--db", f"dbname=lexicon password={password}", code=1),
        ]
        shown = repr(Lexicon(good)) + repr(outputs)
    # A server's password may also be its user's name, which is shown.
    assert (f":{password}@" if password == url.username else password) not in shown


def test_a_build_keeps_out_other_builds_but_not_readers(demo, demo_db, write):
    before, seen = demo.entry("bank"), []

    def meanwhile():
        with pytest.raises(DatabaseError, match="Another command is building"):
            demo.vectors()
        seen.append(demo.entry("bank"))

    with Lexicon(demo_db, progress=AtStep("Finding senses", meanwhile)) as builder:
        builder.build(write("a.txt", "A steep bank."))
    assert seen == [before]
    assert demo.induce("bank").entries == 1


@pytest.mark.parametrize("step", ["Storing the text", "Counting pairs", "Finding senses"])
def test_an_interrupted_run_is_invisible_and_swept(demo, demo_db, write, contents, step):
    before, sizes = contents(demo), table_sizes(demo)
    builder = Lexicon(demo_db, progress=AtStep(step, interrupt))
    with builder, pytest.raises(KeyboardInterrupt):
        if step == "Finding senses":
            builder.induce(seed=1)
        else:
            builder.ingest(write("a.txt", "A steep bank."))
    assert contents(demo) == before
    assert table_sizes(demo) != sizes
    assert demo.build().induced == []
    assert table_sizes(demo) == sizes


def test_both_databases_hold_the_same_lexicon(built_demo, contents):
    with Lexicon(built_demo("sqlite")) as one, Lexicon(built_demo("postgresql")) as other:
        assert contents(one) == contents(other)
        for order in ("word", "senses", "frequency", "confidence"):
            assert one.entries(order=order) == other.entries(order=order)
        assert one.associates("bank") == other.associates("bank")


@pytest.mark.parametrize("number", [1, 3])
def test_workers_and_hash_seed_change_nothing(built_demo, local, python, sample, contents, number):
    options = [sample.with_name("sample.fr.txt"), "--lang", "en", "--to", "fr"]
    options += ["--name", "demo", "--workers", number]
    python("-m", "lexbuilder", "build", sample, *options, PYTHONHASHSEED=str(number))
    with Lexicon(built_demo("sqlite")) as expected:
        assert contents(local) == contents(expected)


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_copy_is_the_same_lexicon_and_goes_on_from_there(demo, new_database, contents, kind):
    demo.merge(demo.entry("plant").senses)
    with new_database(kind) as location, Lexicon(location) as copied:
        demo.copy_to(location)
        assert contents(copied) == contents(demo) and copied.history() == demo.history()
        assert copied.status().runs == demo.status().runs and copied.status().stale == []
        for lexicon in (demo, copied):
            lexicon.undo()
            lexicon.induce("banks")
        assert copied.entry("banks") == demo.entry("banks")
        assert copied.entry("plant") == demo.entry("plant")
        with pytest.raises(DatabaseError, match="holds a lexicon already"):
            demo.copy_to(location)
        assert len(copied.history()) == 2


def test_a_missing_lexicon_names_the_file_beside_it(write, run):
    write("demo.db", "")
    assert "such as --db demo.db." in run("status", code=1).err
