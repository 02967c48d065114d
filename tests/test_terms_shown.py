"""Terms, their grammar and their links, as people see, approve and export them."""

import csv
import json
from pathlib import Path

import pytest
from test_sheets import FRENCH, save, sheet

from lexbuilder import Lexicon
from lexbuilder.methods.terms.abbreviations import spelled_out

DEFINED = """\
He developed acute respiratory distress syndrome (ARDS) in hospital.
Acute respiratory distress syndrome is treated with oxygen.
Few patients with acute respiratory distress syndrome recover quickly.
The nurse said that ARDS is dangerous, and that ARDS needs oxygen.
The test uses PCR (polymerase chain reaction) on a swab.
A second PCR was done on the swab (see below), and the PCR failed.
The swab (UK) was lost, and the hospital (UK) sent another.
"""
APPROVED = "SELECT headword, part_of_speech, translation, grammar FROM approved_lexicon"


def test_terms_are_listed_by_termhood_and_apart_from_words(demo, demo_db, run):
    listed = run("list", "--multiword", "--sort", "termhood", "--json", "--db", demo_db).json
    assert {"wax seal", "tennis court"} <= {one["word"] for one in listed}
    assert all(" " in one["word"] or "-" in one["word"] for one in listed)
    scores = [one["termhood"] for one in listed]
    assert scores == sorted(scores, reverse=True) and scores[0] > scores[-1]
    [wax] = (one for one in listed if one["headword"] == "wax seal")
    assert (wax["parts_of_speech"], wax["grammars"]) == (["noun"], ["noun m"])
    rows = demo.sense_rows(demo.sense_ids(multiword=True, order="termhood"))
    assert list(dict.fromkeys(row.entry.word for row in rows)) == [one["word"] for one in listed]


def test_the_queue_and_the_gaps_lead_with_terms_and_what_is_at_stake(demo, demo_db, raw_sql):
    queue = demo.queue()
    assert max(map(queue.index, ["bark", "wax seal", "plant"])) < queue.index("day")
    assert demo.gaps().missing[0].word == queue[0]
    raw_sql(demo_db, "UPDATE analysis SET termhood = 0")
    assert demo.queue()[0] == demo.entries(translations_differ=True)[0].word


def test_an_entry_lists_its_terms_and_counts_the_rest(demo, demo_db, run):
    every = demo.entry("seal", phrases=None).phrases
    assert all("seal" in one.word.split() for one in every) and len(every) > 2
    [wax] = (one for one in every if one.word == "wax seal")
    assert [one.translation for one in wax.translations] == ["sceau de cire"]
    shown = run("show", "seal", "--phrases", 2, "--db", demo_db).out
    assert f"and {len(every) - 2} more" in shown and every[0].word in shown.partition("\nin ")[2]
    assert "as common here as in general language" in shown
    demo.reject(demo.entry("wax seal").senses)
    assert demo.entry("seal", phrases=1).phrase_count == len(every) - 1


@pytest.mark.parametrize(
    ("short", "text", "long"),
    [
        ("SARS", "cases of severe acute respiratory syndrome", "severe acute respiratory syndrome"),
        ("COVID-19", "causes coronavirus disease 2019", "coronavirus disease 2019"),
        ("DoH", "the department of health", "department of health"),
        ("UK", "the swab", ""),
        ("PCR", "a pcr", ""),
        ("see below", "some evidence below", ""),
    ],
)
def test_letters_are_matched_to_a_long_form(short, text, long):
    words = text.split()
    size = spelled_out(short, words, [word not in ("of", "the", "a") for word in words])
    assert " ".join(words[len(words) - size :]) == long


def test_an_abbreviation_and_its_long_form_are_linked_and_travel(local, write, run):
    assert (
        "The first entries to review" in run("build", write("a.txt", DEFINED), "--lang", "en").out
    )
    long = "acute respiratory distress syndrome"
    local.approve(local.entry("ards").senses)
    local.export("all.json", include_proposed=True)
    with Lexicon("moved.db") as moved:
        moved.import_file("all.json")
        for lexicon in local, moved:
            assert (lexicon.entry("ARDS").long_form, lexicon.entry(long).abbreviation) == (
                long,
                "ARDS",
            )
            pcr = lexicon.entry("pcr")
            assert (pcr.headword, pcr.long_form) == ("PCR", "polymerase chain reaction")
            assert lexicon.entry("swab").abbreviation == ""
        assert moved.entries() == local.entries()
        assert moved.entry("pcr").keyness == local.entry("pcr").keyness > 1
    assert run("show", "ards").out.startswith("ARDS ") and long in run("show", "ards").out
    assert "\nPCR " in run("list").out


def rewrite_proposals(raw_sql, location):
    """As a later build might."""
    raw_sql(location, "UPDATE proposal SET headword = 'Plants', part_of_speech = 'verb'")
    raw_sql(location, "UPDATE rendering SET grammar = 'noun m'")


def test_every_export_has_what_was_approved(demo, demo_db, raw_sql):
    demo.approve(demo.sense_ids(translation="usine", words=["plant"]))
    assert [list(one.after) for one in demo.history()[0].senses] == [
        ["status", "translation fr usine"]
    ]
    rewrite_proposals(raw_sql, demo_db)
    assert demo.sql(APPROVED).rows == [("plant", "noun", "usine", "noun f")]
    for format in ("tsv", "tbx", "dmlex"):
        demo.export(format, format=format)
    [row] = csv.DictReader(Path("tsv").read_text("utf-8").splitlines(), delimiter="\t")
    assert (row["source"], row["part_of_speech"], row["grammar"]) == ("plant", "noun", "noun f")
    assert "<term>plant</term>" in (tbx := Path("tbx").read_text("utf-8")) and ">feminine<" in tbx
    [entry] = json.loads(Path("dmlex").read_bytes())["entries"]
    assert (entry["headword"], entry["partsOfSpeech"]) == ("plant", ["noun"])
    assert "f" in entry["senses"][0]["headwordTranslations"][0]["labels"]


@pytest.mark.parametrize("cell", ["usine {noun f}", "usine", "usine; fabrique {f}"])
def test_a_sheet_approves_the_grammar_that_it_showed(local_demo, raw_sql, cell):
    row = sheet(local_demo, "a.csv")["usine"]
    raw_sql("lexicon.db", "UPDATE proposal SET headword = 'Plants', part_of_speech = 'verb'")
    local_demo.import_file(save("b.csv", [row | {"decision": "approve", FRENCH: cell}]))
    rewrite_proposals(raw_sql, "lexicon.db")
    assert local_demo.sql(f"{APPROVED} WHERE rank = 1").rows == [
        ("plant", "noun", "usine", "noun f")
    ]


def test_what_people_typed_is_kept_as_typed(local_demo, raw_sql, write):
    [factory] = local_demo.sense_ids(translation="usine", words=["plant"])
    rewrite_proposals(raw_sql, "lexicon.db")
    local_demo.edit(factory, headword="plant", translations="usine {f pl}")
    local_demo.approve(factory)
    local_demo.edit(factory, translations="usine")
    local_demo.add("mRNA", "messenger", translations="ARNm")
    local_demo.import_file(write("own.tsv", "kitchen\tcuisine\n"), lang="en", to="fr")
    local_demo.induce()
    local_demo.build()
    assert {(row[0], *row[2:]) for row in local_demo.sql(APPROVED).rows} >= {
        ("plant", "usine", "f pl"),
        ("mRNA", "ARNm", None),
    }
    assert local_demo.entry("kitchen").headword == "kitchen"


def test_a_translation_of_another_part_of_speech_is_marked(local_demo, run):
    assert "another part" not in run("show", "kitchen").out
    local_demo.edit(local_demo.entry("kitchen").senses[0], add_translations="culinaire {adj}")
    assert "culinaire {adjective} approved [another part of speech]" in run("show", "kitchen").out
