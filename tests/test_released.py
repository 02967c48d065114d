"""What a release wrote opens whole in this version. released/README.md describes the files."""

import hashlib
import lzma
import shutil
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from conftest import ROOT, execute

from lexbuilder import DatabaseError, Lexicon
from lexbuilder.db.connection import Database

FILES = ROOT / "tests" / "released" / "0.1.0"
REVISION = "lexbuilder_0001"
PEOPLES_WORK = {
    "senses": "SELECT sense_id, word, label, status, definition, note, version "
    "FROM sense_inventory WHERE version > 0",
    "approved": "SELECT sense_id, word, target_language, translation, rank FROM approved_lexicon",
    "translations": "SELECT sense_id, target_language, translation, status "
    "FROM sense_translations WHERE status <> 'proposed'",
    "examples": "SELECT x.sense_id, left_context, form, right_context, file, line, x.rank, pinned "
    "FROM sense_examples x JOIN sense_inventory s ON s.sense_id = x.sense_id WHERE version > 0",
    "history": "SELECT change_id, reviewer, action, sense_id, word, undone_by FROM review_history",
}


def peoples_work(location):
    return {
        name: sorted(execute(location, query), key=repr) for name, query in PEOPLES_WORK.items()
    }


def copy_at_revision(file, url):
    """The release's own migration makes the tables, and they get the rows that it wrote."""
    source, target = Database(file), Database(url)
    config = Config(ROOT / "alembic.ini")
    config.attributes["database"] = target
    command.upgrade(config, REVISION)
    ours, theirs = sa.MetaData(), sa.MetaData()
    with source.engine.connect() as reading, target.engine.begin() as writing:
        ours.reflect(reading)
        theirs.reflect(writing)
        for table in theirs.sorted_tables:
            rows = reading.execute(ours.tables[table.name].select()).mappings().all()
            if rows and table.name != "alembic_version":
                writing.execute(table.insert(), rows)
    source.close()
    target.close()


@pytest.fixture
def as_released():
    """The release's files in the test's folder, and all that people did in its database."""
    shutil.copytree(FILES, ".", dirs_exist_ok=True)
    Path("released.db").write_bytes(lzma.decompress(Path("lexicon.db.xz").read_bytes()))
    work = peoples_work("released.db")
    assert all(work.values())
    return work


@pytest.fixture
def released_db(as_released, db, backend):
    if backend == "sqlite":
        return shutil.copy("released.db", db)
    copy_at_revision("released.db", db)
    return db


def test_a_released_migration_is_never_edited():
    [file] = (ROOT / "migrations" / "versions").glob(f"{REVISION}_*.py")
    digest = hashlib.sha256(file.read_text("utf-8").encode()).hexdigest()
    assert digest == "2cb07e8e3f1b2b3e3fefa7154bc49bb8cbb27634abd55bdfda7db6f7b2a0880f"


def test_a_released_database_upgrades_and_builds(released_db, as_released, write):
    values = "SELECT values_before, values_after FROM review_history ORDER BY change_id, sense_id"
    history = execute(released_db, values)
    with Lexicon(released_db) as lexicon:
        with pytest.raises(DatabaseError, match="db upgrade"):
            lexicon.entry("bank")
        assert lexicon.upgrade() is True
        assert peoples_work(released_db) == as_released
        [tagged] = (
            t for t in lexicon.tag("The boat hit a river bank.", to="fr") if t.word == "bank"
        )
        assert (tagged.sense_id, tagged.translation) == ("s1", "rive")
        lexicon.build()
        lexicon.build(write("more.txt", "The bank of the stream was muddy.\nA bank lends money."))
        assert peoples_work(released_db) == as_released
        assert execute(released_db, values) == history
        assert [s.occurrences > 15 for s in lexicon.entry("bank").senses] == [True, True]
        assert lexicon.entry("bank").senses[0].part_of_speech == "noun"
        query = "SELECT part_of_speech, grammar FROM approved_lexicon WHERE translation = 'rive'"
        assert execute(released_db, query) == [("noun", "noun f")]
        [added] = lexicon.add("bank", "row").senses
        assert int(added.sense_id[1:]) > 175


def test_released_text_is_tagged_and_reviewed_senses_keep_their_lines(as_released):
    def lines():
        return {
            key: {line.address for line in lexicon.concordance(word, sense=key, limit=None)}
            for key, word, *_ in as_released["senses"]
        }

    with Lexicon("released.db") as lexicon:
        lexicon.upgrade()
        before = lines()
        lexicon.build()
        assert lines() == before
        parts = lexicon.sql("SELECT DISTINCT part_of_speech FROM sense_inventory").rows
        assert {("noun",), ("verb",), ("adjective",)} <= set(parts)
        assert lexicon.build().induced == []


def test_a_released_change_can_be_undone(released_db):
    with Lexicon(released_db) as lexicon:
        lexicon.upgrade()
        [merge] = (change for change in lexicon.history() if change.action == "merge")
        lexicon.undo(merge.change_id)
        lexicon.build()
        firsts = {s.translations[0].translation for s in lexicon.entry("seal").senses}
        assert firsts == {"phoque", "sceau"}


def test_a_released_json_export_restores_and_builds(as_released, lexicon, db):
    lexicon.upgrade()
    lexicon.import_file("lexicon.json")
    assert peoples_work(db) == as_released
    lexicon.ingest(["memory.en", "memory.fr"], lang="en", to="fr")
    lexicon.build("notes.txt")
    assert peoples_work(db) == as_released
    assert [s.occurrences > 15 for s in lexicon.entry("bank").senses] == [True, True]


def test_a_sheet_that_a_release_wrote_still_applies(released_db):
    sheet = Path("sheet.csv")
    row = 's7,river,"bank, flood",'
    sheet.write_text(sheet.read_text("utf-8").replace(f"{row},", f"{row}reject,"), "utf-8")
    with Lexicon(released_db) as lexicon:
        lexicon.upgrade()
        imported = lexicon.import_file(sheet)
        assert (imported.changed, imported.problems) == (1, [])
        assert lexicon.entry("river").senses[0].status == "rejected"
