"""Review sheets, as they come back from a translator."""

import csv
import re
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from lexbuilder import InputError, Lexicon

FRENCH = "translations (fr)"


def read(file):
    if file.endswith(".xlsx"):
        page = CalamineWorkbook.from_path(file).get_sheet_by_index(0, load_merged_cells=False)
        header, *rows = page.to_python()
    else:
        with Path(file).open(encoding="utf-8-sig", newline="") as opened:
            header, *rows = csv.reader(opened)
    return [dict(zip(header, row, strict=True)) for row in rows]


def save(file, rows, above=(), encoding="utf-8", **dialect):
    table = [*above, list(rows[0]), *(list(row.values()) for row in rows)]
    if file.endswith(".xlsx"):
        with xlsxwriter.Workbook(file, {"strings_to_formulas": False}) as book:
            page = book.add_worksheet()
            for number, cells in enumerate(table):
                page.write_row(number, 0, cells)
    else:
        with Path(file).open("w", encoding=encoding, newline="") as opened:
            csv.writer(opened, **dialect).writerows(table)
    return file


def sheet(lexicon, file, words=("plant", "bank")):
    lexicon.export(file, words=words)
    return {row[FRENCH].partition(" {")[0]: row for row in read(file)}


def decisions(lexicon):
    query = "SELECT translation, label, grammar FROM approved_lexicon ORDER BY sense_id, rank"
    return lexicon.sql(query).rows


@pytest.mark.parametrize("file", ["a.xlsx", "a.csv"])
def test_a_sheet_is_applied_as_one_step_and_only_once(demo, file):
    rows = sheet(demo, file)
    assert "[plant" in rows["usine"]["example 1"] and "sample.en.txt:" in rows["usine"]["example 1"]
    assert demo.import_file(file).changed == 0
    rows["usine"] |= {
        "decision": "Approve ",
        "label": "factory",
        FRENCH: "fabrique {f}; usine {noun f}",
    }
    rows["plante"] |= {FRENCH: "végétal", "note": "two\nlines"}
    rows["rive"] |= {"decision": "reject"}
    save(file, list(rows.values()))
    preview = demo.import_file(file, dry_run=True)
    assert (preview.changed, preview.applied, demo.history()) == (3, False, [])
    assert demo.import_file(file).change.senses == preview.change.senses
    assert decisions(demo) == [("fabrique", "factory", "f"), ("usine", "factory", "noun f")]
    garden = demo.entry("plant").senses[0]
    assert [(t.translation, t.status) for t in garden.translations] == [
        ("végétal", "approved"),
        ("plante", "rejected"),
    ]
    assert (garden.status, garden.note) == ("proposed", "two\nlines")
    again = demo.import_file(file)
    assert (again.changed, again.problems, len(demo.history())) == (0, [], 1)
    demo.undo()
    assert demo.import_file(file).changed == 3


SAVED = {
    "sorted and cut down": lambda rows: save("b.xlsx", rows[::-1]),
    "columns moved": lambda rows: save("b.xlsx", [dict(sorted(row.items())) for row in rows]),
    "under a title": lambda rows: save("b.xlsx", rows, above=[["Glossary"], []]),
    "semicolons": lambda rows: save("b.csv", rows, above=[["Glossary"], []], delimiter=";"),
    "tabs": lambda rows: save("b.txt", rows, delimiter="\t"),
    "headings retyped": lambda rows: save(
        "b.csv", [{k.upper().replace("_", " "): v for k, v in r.items()} for r in rows]
    ),
    "without its stamps": lambda rows: save(
        "b.csv", [{k: r[k] for k in ("sense_id", "decision", FRENCH)} for r in rows]
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_sheet_is_read_however_it_was_saved(local_demo, way):
    rows = sheet(local_demo, "a.xlsx")
    edited = [rows["usine"] | {"decision": "approve", FRENCH: "usine; unité"}, rows["rive"]]
    done = local_demo.import_file(SAVED[way](edited))
    assert (done.changed, done.problems) == (1, [])
    assert [row[0] for row in decisions(local_demo)] == ["usine", "unité"]


def test_stale_unknown_and_invalid_rows_are_reported_and_the_rest_applied(local_demo, run):
    rows = sheet(local_demo, "a.xlsx", ["plant", "bank", "nail", "seal"])
    local_demo.reject(rows["usine"]["sense_id"])
    local_demo.merge([rows["banque"]["sense_id"], rows["rive"]["sense_id"]])
    yes = {"decision": "approve"}
    edited = [
        rows["usine"] | yes,
        rows["rive"] | yes,
        rows["plante"] | yes,
        rows["clou"] | yes | {"sense_id": "s9999"},
        rows["clou"] | yes | {"sense_id": rows["ongle"]["sense_id"]},
        rows["phoque"] | {"decision": "maybe", "label": "x"},
        rows["sceau"] | yes,
        rows["sceau"] | {"decision": "reject"},
        rows["banque"],
    ]
    found = run("import", save("b.xlsx", edited), "--json").json["problems"]
    kinds = ["stale", "stale", "unknown", "unknown", "invalid", "invalid", "invalid"]
    assert [(p["row"], p["kind"]) for p in found] == list(
        zip([2, 3, 5, 6, 7, 8, 9], kinds, strict=True)
    )
    assert "proposed → rejected" in found[0]["reason"] and "status: approved" in found[0]["reason"]
    assert [row[0] for row in decisions(local_demo)] == ["plante"]
    assert local_demo.history()[0].count == 1


def test_a_row_can_be_edited_and_imported_again(local_demo):
    row = sheet(local_demo, "a.csv")["usine"] | {"decision": "approve"}
    label = row["label"]
    for cells, expected in [
        ({"label": "factory", FRENCH: "fabrique"}, [("fabrique", "factory", None)]),
        ({"label": "works", FRENCH: "atelier {m}"}, [("atelier", "works", "m")]),
        ({}, [("usine", label, "noun f")]),
        ({"decision": "reject"}, []),
    ]:
        done = local_demo.import_file(save("a.csv", [row | cells]))
        assert (done.changed, done.problems, decisions(local_demo)) == (1, [], expected)
        assert local_demo.import_file("a.csv").changed == 0


@pytest.mark.parametrize("between", ["a command", "another sheet", "a namesake", "someone else"])
def test_a_row_edited_again_is_stale_after_any_other_change(local_demo, between):
    row = sheet(local_demo, "a.csv")["usine"]
    local_demo.import_file(save("a.csv", [row | {"note": "first"}]))
    fresh = sheet(local_demo, "b.csv")["usine"] | {"note": "theirs"}
    if between == "a command":
        local_demo.edit(row["sense_id"], note="theirs")
    elif between == "another sheet":
        local_demo.import_file(save("b.csv", [fresh]))
    elif between == "a namesake":
        Path("theirs").mkdir()
        local_demo.import_file(save("theirs/a.csv", [fresh]))
    else:
        with Lexicon("lexicon.db", reviewer="Amina") as other:
            other.import_file(save("a.csv", [fresh]))
    [problem] = local_demo.import_file(save("a.csv", [row | {"note": "second"}])).problems
    assert (problem.kind, local_demo.entry("plant").senses[1].note) == ("stale", "theirs")
    local_demo.undo(2)
    assert local_demo.import_file("a.csv").problems == []
    assert local_demo.entry("plant").senses[1].note == "second"


def test_what_a_build_changed_meanwhile_is_not_taken_for_an_edit(local_demo):
    rows = sheet(local_demo, "a.csv")
    local_demo.induce("plant", senses=1)
    assert local_demo.import_file("a.csv").changed == 0
    local_demo.import_file(save("a.csv", [rows["plante"] | {"decision": "approve"}]))
    [sense] = local_demo.entry("plant").senses
    assert [(t.translation, t.status) for t in sense.translations] == [
        ("plante", "approved"),
        ("usine", "proposed"),
    ]


def test_text_that_looks_like_a_formula_or_number_stays_text(local, write):
    local.build(write("a.txt", "=SUM(1) apple\n@apple pie\n-apple\n"), lang="en")
    key = local.entry("apple").senses[0].sense_id
    local.edit(
        key, label="007", note="=1+1", definition="<r>\f</r>", translations=["+a;b"], to="fr"
    )
    local.export("a.xlsx", words=["apple"])
    local.export("a.csv", words=["apple"])
    assert b"<f>" not in zipfile.ZipFile("a.xlsx").read("xl/worksheets/sheet1.xml")
    assert b'type="list"' in zipfile.ZipFile("a.xlsx").read("xl/worksheets/sheet1.xml")
    assert [read("a.xlsx")[0][name] for name in ("label", "note")] == ["007", "=1+1"]
    assert not any(cell.startswith(tuple("=+-@0")) for cell in read("a.csv")[0].values())
    for file in ("a.xlsx", "a.csv"):
        assert local.import_file(file).changed == 0
    local.import_file(save("a.csv", [read("a.csv")[0] | {"decision": "approve"}]))
    assert decisions(local) == [("+a;b", "007", None)]


def test_a_file_that_is_no_sheet_is_refused(local_demo, write):
    save("other.xlsx", [{"word": "plant"}])
    with xlsxwriter.Workbook("vast.xlsx") as book:
        page = book.add_worksheet()
        page.write(0, 0, "sense_id")
        page.write(1_000_000, 16_000, "x")
    for file, cause in [
        ("other.xlsx", "no terms to import"),
        ("vast.xlsx", "beyond column AZ"),
        (
            write("cut.xlsx", Path("other.xlsx").read_bytes()[:900]),
            "damaged or cut short",
        ),
        (write("bare.csv", "sense_id,word\ns1,plant\n"), "editable columns"),
        (write("old.csv", "sense_id,note\ns1,é\n".encode("cp1252")), "--encoding"),
    ]:
        with pytest.raises(InputError, match=cause):
            local_demo.import_file(file)


def test_commas_part_translations_where_that_is_clear(local_demo):
    rows = sheet(local_demo, "a.xlsx")
    cells = {"usine": "usine, unité {noun, f}", "rive": "berge, bord", "banque": r"eh\, oui"}
    edited = [rows[old] | {"decision": "approve", FRENCH: new} for old, new in cells.items()]
    [problem] = local_demo.import_file(save("a.xlsx", edited)).problems
    assert (problem.row, problem.kind) == (3, "invalid")
    assert sorted(row[0] for row in decisions(local_demo)) == ["eh, oui", "unité", "usine"]


def renamed(row, old, new):
    return {new if name == old else name: cell for name, cell in row.items()}


@pytest.mark.parametrize("file", ["b.xlsx", "b.csv"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        *((name, "mine") for name in ("decision", "label", "note", "stamp", "sense_id", FRENCH)),
        ("decision", ""),
        ("decision", "Status"),
        ("sense_id", "id"),
        (FRENCH, "translations (French)"),
        (FRENCH, "translations (de)"),
    ],
)
def test_a_renamed_column_is_refused(local_demo, file, old, new):
    row = sheet(local_demo, "a.csv")["usine"] | {"decision": "reject"}
    with pytest.raises(InputError, match=re.escape(f"named {old!r}")):
        local_demo.import_file(save(file, [renamed(row, old, new)]))
    assert local_demo.history() == []


@pytest.mark.parametrize("file", ["b.xlsx", "b.csv", "b.txt"])
@pytest.mark.parametrize(
    "kept", [["word", "decision", FRENCH], ["word", FRENCH, "stamp"], ["word", "share", FRENCH]]
)
def test_a_sheet_without_its_ids_is_not_taken_for_a_glossary(local_demo, file, kept):
    row = sheet(local_demo, "a.csv")["usine"] | {"decision": "reject"}
    with pytest.raises(InputError, match="review sheet, but it has no column named 'sense_id'"):
        local_demo.import_file(save(file, [{name: row[name] for name in kept}]))


def test_a_sheet_without_its_header_is_not_taken_for_a_glossary(local_demo):
    sheet(local_demo, "a.csv")
    Path("a.csv").write_bytes(Path("a.csv").read_bytes().partition(b"\n")[2])
    with pytest.raises(InputError, match="no column named 'sense_id'"):
        local_demo.import_file("a.csv")


def test_a_column_that_was_added_is_named_and_the_rest_applied(local_demo):
    row = sheet(local_demo, "a.csv")["usine"] | {"decision": "approve", "Query": "why?"}
    done = local_demo.import_file(save("b.csv", [row]))
    assert (done.changed, [one.names for one in done.omitted]) == (1, [["query"]])


def test_a_decision_that_was_typed_under_status_is_reported(local_demo):
    row = sheet(local_demo, "a.csv")["usine"] | {"status": "approved"}
    [problem] = local_demo.import_file(save("b.csv", [row])).problems
    assert (problem.kind, "Under decision" in problem.reason) == ("invalid", True)


def test_closing_up_a_space_is_an_edit(local_demo):
    local_demo.edit(local_demo.entry("plant").senses[1], translations=["haut fourneau"])
    row = sheet(local_demo, "a.csv")["haut fourneau"]
    assert local_demo.import_file(save("b.csv", [row | {FRENCH: " haut  fourneau"}])).changed == 0
    local_demo.import_file(save("b.csv", [row | {FRENCH: "hautfourneau"}]))
    assert local_demo.entry("plant").senses[1].translations[0].translation == "hautfourneau"


def test_every_preview_says_what_kind_of_file_it_read(local_demo, run, write):
    local_demo.approve(local_demo.entry("kitchen").senses)
    for file in ("a.xlsx", "a.tbx", "a.json", "a.tsv"):
        local_demo.export(file)
    pair = "<e><p><l>bat</l><r>batte</r></p></e>"
    write("eng-fra.dix", f"<dictionary><section>{pair}</section></dictionary>")
    for file, kind in {
        "a.xlsx": "a review sheet",
        "a.tbx": "a TBX termbase",
        "a.json": "a JSON export of lexbuilder",
        "a.tsv": "a glossary",
        write("terms.tsv", "share\tpart\nstamp\tlabel\ndecision\tdécision\n"): "a glossary",
        "eng-fra.dix": "an Apertium dictionary",
    }.items():
        assert run("import", file, "--dry-run").out.startswith(f"Read {file} as {kind}.\n")
