"""A sheet that comes back more than once, from more than one person, or after a build."""

import io
import zlib
from pathlib import Path

import pytest
from test_released import as_released, released_db  # noqa: F401
from test_sheets import FRENCH, decisions, read, save, sheet
from test_web import visitor  # noqa: F401
from xopen import xopen

from lexbuilder import Lexicon

YES = {"decision": "approve"}


def state(lexicon):
    return [
        (s.sense_id, s.status, s.label, s.note, s.part_of_speech, s.headword, s.translations)
        for word in ("plant", "bank")
        for s in lexicon.entry(word).senses
    ]


def test_a_later_version_applies_under_any_name_and_names_what_it_overturns(demo, demo_db, run):
    rows = sheet(demo, "a.xlsx")
    first = [rows["usine"] | YES | {"label": "factory"}, rows["rive"] | YES]
    demo.import_file(save("first.xlsx", first))
    later = [rows["usine"] | YES | {"label": "works", "note": "new"}, rows["rive"]]
    shown = run("import", save("later.csv", later), "--db", demo_db, "--dry-run").out
    assert "plant: overturns this sheet's earlier import. label: factory → works" in shown
    done = demo.import_file("later.csv")
    assert [(one.row, one.value) for one in done.overturned] == [
        (2, "label: factory → works"),
        (3, "status: approved → proposed"),
        (3, "fr rive: approved {noun f} → none"),
    ]
    assert (done.problems, decisions(demo)) == ([], [("usine", "works", "noun f")])
    assert demo.import_file("later.csv").changed == 0
    demo.undo()
    assert demo.import_file("first.xlsx").changed == 0
    assert sorted(decisions(demo))[1] == ("usine", "factory", "noun f")


VERSIONS = [
    {},
    YES,
    {"decision": "reject", "note": "no"},
    {FRENCH: "fabrique {f}; usine {f}", "label": "works"},
    YES | {FRENCH: "usine {f}; fabrique", "headword": "Plant"},
    {FRENCH: "", "part_of_speech": "noun"},
    YES | {FRENCH: "atelier"},
]


@pytest.mark.parametrize("earlier", VERSIONS[1:])
def test_a_later_version_gives_what_it_would_have_given_alone(local_demo, earlier):
    row, alone = sheet(local_demo, "a.csv")["usine"], []
    for cells in VERSIONS:
        done = local_demo.import_file(save("alone.csv", [row | cells]))
        alone.append(state(local_demo))
        if done.changed:
            local_demo.undo()
    for cells, expected in zip(VERSIONS, alone, strict=True):
        assert local_demo.import_file(save("earlier.csv", [row | earlier])).problems == []
        assert local_demo.import_file(save("later.csv", [row | cells])).problems == []
        assert state(local_demo) == expected


def test_a_column_that_a_later_version_lacks_takes_nothing_back(local_demo):
    row = sheet(local_demo, "a.csv")["usine"]
    local_demo.import_file(save("b.csv", [row | YES | {"label": "works"}]))
    cut = {name: row[name] for name in ("sense_id", FRENCH, "stamp")} | {"note": "seen"}
    assert local_demo.import_file(save("c.csv", [cut])).overturned == []
    assert decisions(local_demo) == [("usine", "works", "noun f")]


def test_another_reviewers_copy_conflicts_even_at_the_same_path(demo):
    rows = sheet(demo, "a.csv")
    first = [rows["usine"] | YES, rows["rive"] | YES, rows["banque"] | YES, rows["plante"]]
    demo.import_file(save("a.csv", first), reviewer="Amina")
    second = [rows["usine"] | {"decision": "reject"}, rows["rive"], first[2], rows["plante"] | YES]
    done = demo.import_file(save("a.csv", second), reviewer="Bo")
    [problem] = done.problems
    assert (problem.row, problem.kind, "by Amina" in problem.reason) == (2, "stale", True)
    assert sorted(row[0] for row in decisions(demo)) == ["banque", "plante", "rive", "usine"]


def test_an_upload_is_known_by_its_sheet_and_its_reviewer(visitor):  # noqa: F811
    Path("a.csv").write_bytes(visitor.get("download?format=csv&prefix=bank").data)
    row = read("a.csv")[0]

    def upload(decision, **form):
        file = save(f"{decision}.csv", [row | {"decision": decision}])
        sent = io.BytesIO(Path(file).read_bytes()), file
        return visitor.post("upload", file=sent, apply="", **form).text

    assert "read as a review sheet" in upload("approve")
    assert "stale" in upload("reject", reviewer="Bo")
    later = upload("reject")
    assert "1 sense changed" in later and "<td>status: approved → rejected</td>" in later


def test_two_exports_of_the_same_rows_are_two_sheets(local_demo):
    one, other = sheet(local_demo, "a.csv"), sheet(local_demo, "a.csv")
    local_demo.import_file(save("a.csv", [one["usine"] | YES, one["rive"] | YES]))
    edited = [other["usine"], other["rive"] | {"decision": "reject"}]
    done = local_demo.import_file(save("a.csv", edited))
    assert (done.changed, [problem.kind for problem in done.problems]) == (0, ["stale"])


def test_halves_of_a_sheet_that_one_login_imports_add_up(local_demo):
    local_demo.export("a.csv")
    rows = read("a.csv")[:40]
    for half in (0, 1):
        edited = [row | YES if at % 2 == half else row for at, row in enumerate(rows)]
        done = local_demo.import_file(save(f"{half}.csv", edited))
        assert (done.changed, done.overturned) == (20, [])
    assert [one.names for one in done.omitted] == [["change 1"]]
    assert local_demo.import_file("a.csv").changed == 0


def test_what_was_decided_since_stands_against_a_row_that_says_nothing_new(local_demo):
    rows = sheet(local_demo, "a.csv")
    local_demo.import_file(save("b.csv", [rows["usine"] | YES, rows["rive"] | YES]))
    local_demo.reject([rows["usine"]["sense_id"], rows["rive"]["sense_id"]])
    done = local_demo.import_file(save("c.csv", [rows["usine"] | YES, rows["rive"]]))
    assert (done.changed, [(p.row, p.kind) for p in done.problems]) == (0, [(3, "stale")])


def test_a_sheet_of_the_first_release_can_be_edited_again(released_db, raw_sql):  # noqa: F811
    rows = read("sheet.csv")

    def version(file, decision):
        return save(file, [r | {"decision": decision} if r["word"] == "river" else r for r in rows])

    with Lexicon(released_db) as lexicon:
        lexicon.upgrade()
        for decision, status in [("no", "rejected"), ("", "approved"), ("reopen", "proposed")]:
            done = lexicon.import_file(version(f"{status}.csv", decision))
            assert (done.problems, lexicon.entry("river").senses[0].status) == ([], status)
        # As that release recorded an import.
        action = f"sheet x.csv #{zlib.crc32(bytes(Path('x.csv').resolve())):08x}"
        raw_sql(released_db, f"UPDATE change SET action = '{action}' WHERE action LIKE 'sheet %'")
        raw_sql(released_db, "DELETE FROM imported_row")
        assert lexicon.import_file(version("x.csv", "reject")).changed == 1


def test_a_sense_that_a_build_absorbed_comes_back_with_its_lines(demo):
    row = sheet(demo, "a.xlsx")["usine"]
    shown = demo.entry("plant").senses[1].examples[:3]
    demo.induce("plant", senses=1)
    save("b.xlsx", [row | YES | {FRENCH: "usine {f}, fabrique"}])
    assert demo.import_file("b.xlsx", dry_run=True).changed == 1
    assert len(demo.entry("plant").senses) == 1
    done = demo.import_file("b.xlsx")
    assert (done.changed, done.problems, demo.import_file("b.xlsx").changed) == (1, [], 0)
    garden, factory = demo.entry("plant").senses
    assert (factory.sense_id, factory.examples) == (row["sense_id"], shown)
    assert (garden.version, garden.occurrences, factory.occurrences) == (0, 41, 3)
    demo.build()
    assert decisions(demo) == [("usine", row["label"], "f"), ("fabrique", row["label"], None)]
    firsts = {s.translations[0].translation: s for s in demo.entry("plant").senses}
    assert firsts["plante"].sense_id == garden.sense_id
    assert firsts["usine"].occurrences >= 3


def test_rows_apply_after_their_corpus_is_gone(demo):
    rows = sheet(demo, "a.csv")
    demo.remove_corpus(demo.corpora()[0].name)
    edited = [rows["usine"] | YES, rows["rive"] | {"label": "shore"}, rows["banque"]]
    assert demo.import_file(save("b.csv", edited)).problems == []
    edited[1]["note"] = "again"
    assert demo.import_file(save("c.csv", edited)).overturned == []
    [factory], [shore] = (demo.entry(word).senses for word in ("plant", "bank"))
    assert (factory.sense_id, factory.status) == (rows["usine"]["sense_id"], "approved")
    line = factory.examples[0]
    assert rows["usine"]["example 1"].endswith(f"{line.right_context} ({line.file}:{line.line})")
    assert [(shore.label, t.translation, t.status) for t in shore.translations] == [
        ("shore", "rive", "proposed")
    ]
    demo.build_demo()
    assert demo.entry("plant").senses[1].sense_id == factory.sense_id
    assert demo.entry("plant").senses[1].occurrences > 10


def test_another_lexicons_rows_are_not_brought_back(local_demo, sample, write):
    with Lexicon("other.db") as other:
        other.build(write("half.txt", sample.read_text("utf-8")[:20_000]), lang="en")
        other.export("a.csv")
    rows = [row | YES for row in read("a.csv")]
    local_demo.induce(["bank", "plant", "nail", "seal"], senses=1)
    query = "SELECT sense_id, word FROM sense_inventory"
    here = set(map(tuple, local_demo.sql(query).rows))
    assert {row["sense_id"] for row in rows} - {key for key, _ in here}
    assert len(local_demo.import_file(save("a.csv", rows)).problems) > len(rows) / 2
    assert set(map(tuple, local_demo.sql(query).rows)) == here


def test_every_row_of_a_real_memorys_sheet_applies_after_more_text(local, data, write):
    with xopen(data / "memories" / "medical-en-es.tmx.zst", encoding="utf-8") as opened:
        head, *units = opened.read().split("<tu ")
    first = "<tu ".join([head, *units[:400]]) + "</body></tmx>"
    local.build(write("a.tmx", first), lang="en", to="es")
    local.export("a.csv")
    rows = [row | YES for row in read("a.csv")]
    local.build(
        write("b.tmx", "<tu ".join([head, *units[400:1000]]) + "</body></tmx>"), lang="en", to="es"
    )
    ids = {row["sense_id"] for row in rows}
    query = "SELECT sense_id FROM sense_inventory"
    assert len(ids - {key for (key,) in local.sql(query).rows}) > 0
    assert local.import_file(save("a.csv", rows)).problems == []
    local.build()
    query += " WHERE status = 'approved' AND occurrences > 0"
    assert {key for (key,) in local.sql(query).rows} == ids
