"""A glossary forces one translation on a word, so it holds only words whose uses agree."""

from pathlib import Path

import pytest

from lexbuilder import Lexicon

UNSETTLED = "words whose other common senses are unreviewed or translate differently"


def glossary(lexicon, **options):
    """Its rows, and the words that were left out for their other senses."""
    done = lexicon.export("g.tsv", format="glossary", **options)
    rows = dict(line.split("\t") for line in Path("g.tsv").read_text("utf-8").splitlines())
    return rows, [name for one in done.omitted if one.reason == UNSETTLED for name in one.names]


def approve_river_bank(lexicon):
    """Returns the other sense, which has most of the uses."""
    money, river = lexicon.entry("bank").senses
    lexicon.approve([river, *lexicon.entry("kitchen").senses])
    return money.sense_id


def test_a_partly_approved_word_is_left_out_and_named(demo, demo_db, run):
    approve_river_bank(demo)
    assert glossary(demo) == ({"kitchen": "cuisine"}, ["bank"])
    assert glossary(demo, commonest=True) == ({"bank": "rive", "kitchen": "cuisine"}, [])
    command = ["export", "g.tsv", "--format", "glossary", "--db", demo_db]
    assert f"{UNSETTLED} (1): bank" in run(*command).out
    assert "(bank). Review them, or add --commonest" in run(*command, "--prefix", "b", code=1).err


DECIDED = {
    "rejected": (lambda lexicon, money: lexicon.reject(money), True),
    "translated alike": (
        lambda lexicon, money: (lexicon.edit(money, translations=["rive"]), lexicon.approve(money)),
        True,
    ),
    "only edited": (lambda lexicon, money: lexicon.edit(money, label="money"), False),
    "approved without a translation": (
        lambda lexicon, money: (lexicon.edit(money, translations=[]), lexicon.approve(money)),
        False,
    ),
}


@pytest.mark.parametrize("way", DECIDED)
def test_a_word_is_written_once_its_other_senses_are_settled(local_demo, way):
    decide, is_written = DECIDED[way]
    decide(local_demo, approve_river_bank(local_demo))
    assert glossary(local_demo)[0].get("bank") == ("rive" if is_written else None)


def test_a_filter_that_hides_a_sense_does_not_settle_the_word(local_demo, raw_sql):
    money = approve_river_bank(local_demo)
    local_demo.approve(money)
    raw_sql("lexicon.db", f"UPDATE proposal SET confidence = 0 WHERE sense_id = {money[1:]}")
    assert glossary(local_demo, min_confidence=0.01) == ({"kitchen": "cuisine"}, ["bank"])


def test_a_rare_unreviewed_sense_keeps_no_word_out(local_demo):
    money, river = local_demo.entry("bank").senses
    for line in local_demo.concordance("bank", sense=river.sense_id, limit=None)[2:]:
        local_demo.move(river.sense_id, [line], into=money.sense_id)
    local_demo.approve(money.sense_id)
    assert 0 < local_demo.entry("bank").senses[1].share < 0.1
    assert glossary(local_demo) == ({"bank": "banque"}, [])


def test_senses_that_a_json_export_left_behind_still_count(local_demo):
    approve_river_bank(local_demo)
    local_demo.export("a.json")
    with Lexicon("restored.db") as restored:
        restored.import_file("a.json")
        assert glossary(restored) == ({"kitchen": "cuisine"}, ["bank"])


def test_an_imported_term_is_written_unless_the_corpus_shows_another_sense(local, write, sample):
    terms = {"kitchen": "cuisine", "plant": "usine", "zebra": "zèbre"}
    lines = "".join(f"{word}\t{translation}\n" for word, translation in terms.items())
    local.import_file(write("terms.tsv", lines), lang="en", to="fr")
    assert glossary(local) == (terms, [])
    local.build(sample, lang="en")
    assert glossary(local) == ({"kitchen": "cuisine", "zebra": "zèbre"}, ["plant"])
