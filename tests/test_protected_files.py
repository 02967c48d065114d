"""An export replaces an earlier export, and none of people's files."""

import gzip
import shutil
from html import escape
from pathlib import Path

import pytest
from test_released import as_released, released_db  # noqa: F401
from test_sheets import FRENCH, read, save, sheet

from lexbuilder import InputError, Lexicon

GLOSSARY = {"format": "glossary", "include_proposed": True}
FORMATS = ["tbx", "dmlex", "glossary", "tsv", "json", "word2vec", "xlsx", "csv"]
YES = {"decision": "approve"}


def assert_kept(lexicon, file, cause):
    before = Path(file).read_bytes()
    with pytest.raises(InputError, match=f"{cause}.*--force"):
        lexicon.export(file, **GLOSSARY)
    assert Path(file).read_bytes() == before


@pytest.fixture
def pairs(sample):
    sides = (sample, sample.with_name("sample.fr.txt"))
    return list(zip(*(side.read_text("utf-8").splitlines()[:80] for side in sides), strict=True))


def table(pairs):
    return "".join(f"{source}\t{target}\n" for source, target in pairs)


def tmx(pairs):
    side = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    units = (f"<tu>{side('en', escape(a))}{side('fr', escape(b))}</tu>\n" for a, b in pairs)
    return f'<tmx version="1.4"><header srclang="en"/><body>{"".join(units)}</body></tmx>'


def test_a_corpus_is_replaced_only_by_force(lexicon, db, run, write, pairs):
    lexicon.build(write("memory.tsv", table(pairs)), lang="en", to="fr")
    command = ["export", "memory.tsv", "--include-proposed", "--db", db]
    assert "memory.tsv is a file of the corpus 'memory'" in run(*command, code=1).err
    assert Path("memory.tsv").read_text("utf-8") == table(pairs)
    run(*command, "--force")
    run(*command)
    assert Path("memory.tsv").read_text("utf-8").startswith("sense_id")


def test_a_corpus_is_known_under_any_name_and_from_any_folder(local, write, pairs, monkeypatch):
    write("data/old.tmx", tmx(pairs[:20]).encode("utf-16"))
    write("data/a.en.gz", gzip.compress("\n".join(a for a, _ in pairs[20:40]).encode()))
    write("data/a.fr", "\n".join(b for _, b in pairs[20:40]))
    write("data/b.tsv", table(pairs[40:]))
    monkeypatch.chdir("data")
    with Lexicon("../lexicon.db") as there:
        there.ingest(["old.tmx", "a.en.gz", "a.fr", "b.tsv"], lang="en", to="fr")
    monkeypatch.chdir("..")
    for file in Path("data").iterdir():
        assert_kept(local, file, "corpus")
        assert_kept(local, shutil.copy(file, "renamed"), "corpus")
    Path("link.tsv").symlink_to("data/b.tsv")
    assert_kept(local, "link.tsv", "corpus")
    assert_kept(local, write("data/b.tsv", "Next month's text is here.\tLe voici.\n"), "corpus")


def test_a_corpus_of_terms_is_told_from_a_glossary_of_its_name(local_demo, write):
    local_demo.ingest(write("in/en-fr.tsv", "zebra\tzèbre\nyak\tyack\n"), lang="en", to="fr")
    assert_kept(local_demo, "in/en-fr.tsv", "corpus")
    local_demo.export(write("en-fr.tsv", "bank\trive\n"), **GLOSSARY)


def test_the_corpora_of_the_first_release_are_known(released_db):  # noqa: F811
    with Lexicon(released_db) as lexicon:
        lexicon.upgrade()
        for file in ("memory.en", "memory.fr", "notes.txt"):
            assert_kept(lexicon, Path(file).rename("moved.tsv"), "corpus")
        for file in ("sheet.csv", "lexicon.json"):
            lexicon.export(file)


def test_a_database_is_kept_and_the_lexicons_own_even_from_force(local_demo, write):
    assert_kept(local_demo, shutil.copy("lexicon.db", "other.tsv"), "is a database")
    assert_kept(local_demo, write("other.tsv-wal", "its latest changes"), "is a database")
    local_demo.export("other.tsv", force=True, **GLOSSARY)
    with pytest.raises(InputError, match="the database itself"):
        local_demo.export("lexicon.db", force=True, **GLOSSARY)


def test_an_imported_glossary_is_kept_wherever_it_goes(demo, write):
    Path("out").mkdir()
    demo.import_file(write("in/g.tsv", "zebra\tzèbre\n"))
    for _ in range(2):
        demo.export("out/g.tsv", format="glossary")
    assert Path("out/g.tsv").read_bytes() == Path("in/g.tsv").read_bytes()
    assert_kept(demo, "in/g.tsv", "of your own")
    assert_kept(demo, shutil.copy("in/g.tsv", "renamed.tsv"), "of your own")
    assert_kept(demo, write("in/g.tsv", "zebra\tzèbre\nyak\tyack\n"), "of your own")
    assert_kept(demo, Path("in").rename("moved") / "g.tsv", "of your own")


def test_a_glossary_that_the_first_release_imported_is_kept(local_demo, write, raw_sql):
    local_demo.import_file(write("g.csv", "en,fr\nzebra,zèbre\n"))
    raw_sql("lexicon.db", "DELETE FROM lexicon_file")
    assert_kept(local_demo, "g.csv", "of your own")


def test_a_users_glossary_that_was_saved_over_an_export_is_kept(local_demo, write):
    local_demo.export("g.tsv", **GLOSSARY)
    local_demo.import_file(write("g.tsv", "zebra\tzèbre\n"))
    assert_kept(local_demo, "g.tsv", "of your own")


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_can_be_repeated_and_go_round(demo, format):
    file = "sample.en.txt"  # The demo's corpus has this name, in another folder.
    for word in ("kitchen", "bicycle", "river"):
        demo.approve(demo.entry(word).senses)
        demo.export(file, format=format, include_proposed=True, prefix="k" * (word == "kitchen"))
        if word == "bicycle" and format not in ("dmlex", "word2vec"):
            demo.import_file(file)


@pytest.mark.parametrize("backend", ["postgresql"], scope="session")
def test_a_lexicon_that_can_only_be_read_repeats_an_export(demo_db):
    with Lexicon(f"{demo_db}?options=-c%20default_transaction_read_only%3Don") as lexicon:
        assert lexicon.export("g.tsv", **GLOSSARY) == lexicon.export("g.tsv", **GLOSSARY)
        assert lexicon.sql("SELECT * FROM lexicon_file").rows == []


def test_a_glossary_that_was_edited_and_imported_can_be_written_again(local_demo):
    for word in ("yak", "zebra"):
        local_demo.export("g.tsv", **GLOSSARY)
        with Path("g.tsv").open("a", encoding="utf-8") as file:
            file.write(f"{word}\tanimal\n")
        local_demo.import_file("g.tsv")
    local_demo.export("g.tsv", **GLOSSARY)


def test_a_lexicon_that_is_made_afresh_replaces_the_last_ones_exports(write, pairs):
    corpus, terms = write("in/en-fr.tsv", table(pairs)), write("in/g.tsv", "zebra\tzèbre\n")
    for night in range(2):
        with Lexicon(f"{night}.db") as lexicon:
            lexicon.build(corpus, lang="en", to="fr")
            lexicon.import_file(terms)
            for file in ("en-fr.tsv", "g.tsv"):
                lexicon.export(file, **GLOSSARY)


@pytest.mark.parametrize("file", ["a.xlsx", "a.csv"])
def test_a_sheet_is_kept_until_its_edits_are_imported(demo, file):
    rows = sheet(demo, file)
    save(file, [rows["rive"], rows["usine"] | YES | {FRENCH: "fabrique"}])
    assert_kept(demo, file, r"has not taken \(row 3\)")
    demo.import_file(file, dry_run=True)
    assert_kept(demo, file, "has not taken")
    demo.import_file(file, reviewer="Amina")
    demo.undo(1)
    assert_kept(demo, file, "has not taken")
    demo.undo(2)
    demo.reject(rows["usine"]["sense_id"])
    demo.export(file)


def test_a_sheet_whose_copy_was_imported_can_be_written_again(local_demo):
    row = sheet(local_demo, "a.csv")["usine"]
    Path("back").mkdir()
    local_demo.import_file(save("back/a.csv", [row | YES]))
    shutil.copy("back/a.csv", "b.csv")
    for file in ("a.csv", "b.csv"):
        local_demo.export(file)
    assert_kept(local_demo, save("back/a.csv", [row]), "has not taken")


def test_whatever_an_import_cannot_take_keeps_a_sheet(local_demo):
    row = sheet(local_demo, "a.csv")["usine"]
    for edited, cause in [
        (row | {"decision": "maybe"}, "has not taken"),
        (row | {"sense_id": "", "word": "new", "stamp": ""}, "has not taken"),
        (row | {"comment": "ask the client"}, "a column that was added"),
    ]:
        local_demo.import_file(save("a.xlsx", [edited]))
        assert_kept(local_demo, "a.xlsx", cause)
    row["verdict"] = row.pop("decision")
    assert_kept(local_demo, save("a.csv", [row]), "cannot be read as a review sheet")
    assert_kept(local_demo, save("b.xlsx", [{"budget": "1"}]), "cannot be read as a review sheet")


@pytest.mark.parametrize(("encoding", "cause"), [("cp1252", "may have"), ("utf-16", "with edits")])
def test_a_sheet_in_another_encoding_is_kept_until_it_is_imported(local_demo, encoding, cause):
    row = sheet(local_demo, "a.csv")["usine"] | {"note": "vérifié"}
    assert_kept(local_demo, save("a.csv", [row], encoding=encoding), cause)
    local_demo.import_file("a.csv", encoding=encoding)
    local_demo.export("a.csv")
    assert len(read("a.csv")) > 100
