"""Forbidden terms, the lexicon written the other way round, and what other tools need of a file."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from test_bilingual_files import CASES
from test_termbases import EN_FR

from lexbuilder import InputError, Lexicon, NotFoundError

FR_EN = {"lang": "fr", "to": "en"}


def forbidden(lexicon):
    return {
        (entry.word, one.translation)
        for entry in map(lexicon.entry, [summary.word for summary in lexicon.entries()])
        for sense in entry.senses
        for one in sense.translations
        if one.forbidden
    }


def sense_with(lexicon, word, translation):
    senses = lexicon.entry(word).senses
    return next(s.sense_id for s in senses if s.translations[0].translation == translation)


def lines(file):
    return Path(file).read_text("utf-8").splitlines()


def test_a_rejected_proposal_is_not_forbidden_until_someone_says_so(demo):
    factory = sense_with(demo, "plant", "usine")
    demo.reject(factory, translation="usine")
    assert forbidden(demo) == set()
    demo.edit(factory, forbid=["usine", "plante verte"])
    assert forbidden(demo) == {("plant", "usine"), ("plant", "plante verte")}
    demo.build(granularity=0.6)
    demo.approve(factory, translation="usine")
    assert forbidden(demo) == {("plant", "plante verte")}
    demo.undo()
    assert len(forbidden(demo)) == 2


def test_the_terminal_forbids_and_shows_it(local_demo, run):
    told = run("sense", "edit", sense_with(local_demo, "plant", "usine"), "--forbid", "fabrique")
    assert "forbidden" in told.out and "forbidden" in run("show", "plant").out


@pytest.mark.parametrize("name", ["a.tbx", "a.tsv", "a.json"])
def test_forbidden_terms_travel_and_rejected_ones_do_not(local_demo, write, name):
    local_demo.import_file(CASES / "memoq.csv", **EN_FR)
    local_demo.import_file(write("b.csv", "en,fr,status\nriver,ru,forbidden\nbank,bord,rejected\n"))
    local_demo.edit(sense_with(local_demo, "plant", "usine"), forbid=["fabrique"])
    local_demo.reject(sense_with(local_demo, "plant", "plante"), translation="plante")
    expected = {("email", "mail"), ("river", "ru"), ("plant", "fabrique")}
    assert forbidden(local_demo) == expected
    local_demo.export(
        name, to=None if "json" in name else "fr", include_forbidden="json" not in name
    )
    assert local_demo.import_file(name).changed == 0
    with Lexicon("other.db") as other:
        other.import_file(name)
        assert forbidden(other) == expected
        rows = other.sql("SELECT word, translation FROM approved_lexicon").rows
        assert list(map(tuple, rows)) == [("email", "courriel")]


def test_an_export_has_forbidden_terms_only_when_asked(local):
    local.import_file(CASES / "memoq.csv", **EN_FR)
    [omitted] = local.export("a.tsv").omitted
    assert (omitted.names, len(lines("a.tsv"))) == (["email: mail"], 2)
    local.export("a.tsv", include_forbidden=True)
    assert lines("a.tsv")[2].endswith("\tmail\t\tforbidden\t")
    local.export("a.tbx", include_forbidden=True)
    assert lines("a.tbx")[1] == '<!DOCTYPE martif SYSTEM "TBXBasiccoreStructV02.dtd">'
    terms = [[part.text for part in tig[:2]] for tig in ElementTree.parse("a.tbx").iter("tig")]
    assert terms[1:] == [
        ["courriel", "preferredTerm-admn-sts"],
        ["mail", "deprecatedTerm-admn-sts"],
    ]
    with pytest.raises(InputError, match="belongs to --format tbx or tsv"):
        local.export("a.txt", format="glossary", include_forbidden=True)


@pytest.mark.parametrize(("to", "code"), [("fr-FR", "fr"), ("fr-CA", "fr-CA")])
def test_a_glossary_has_amazons_header_when_asked(local, write, to, code):
    local.import_file(write("a.tsv", "valve\tvanne\n"), lang="en", to=to)
    local.export("out.csv", format="glossary", header=True)
    assert lines("out.csv") == [f"en,{code}", "valve,vanne"]
    assert local.import_file("out.csv").changed == 0


def test_the_approved_lexicon_is_written_the_other_way_round(demo):
    demo.approve(
        [sense.sense_id for word in ("bank", "plant") for sense in demo.entry(word).senses]
    )
    assert demo.export("a.tsv", format="glossary", **FR_EN).entries == 4
    assert lines("a.tsv") == ["banque\tbank", "plante\tplant", "rive\tbank", "usine\tplant"]
    demo.export("a.tsv", format="glossary", prefix="Pl", **FR_EN)
    assert lines("a.tsv") == ["plante\tplant"]
    demo.export("a.tbx", **FR_EN)
    with Lexicon("other.db") as other:
        other.import_file("a.tbx")
        [sense] = other.entry("usine", lang="fr").senses
    assert [(one.target_language, one.translation) for one in sense.translations] == [
        ("en", "plant")
    ]
    assert sense.examples and all(line.form.startswith("usine") for line in sense.examples)


TERMS = """id,en,fr,status,gender
1,car,voiture,preferred,f
1,car,auto,admitted,f
1,car,bagnole,forbidden,f
1,motorcar,voiture,preferred,f
2,carriage,voiture,,f
3,truck,camion,draft,m
"""


def test_synonyms_become_one_sense_and_other_meanings_stay_apart(local, write):
    local.import_file(write("a.csv", TERMS), **EN_FR)
    local.export("a.json", format="dmlex", **FR_EN)
    entries = json.loads(Path("a.json").read_bytes())["entries"]
    assert {
        entry["headword"]: [[t["text"] for t in s["headwordTranslations"]] for s in entry["senses"]]
        for entry in entries
    } == {"auto": [["car"]], "voiture": [["car", "motorcar"], ["carriage"]]}
    assert len({sense["id"] for entry in entries for sense in entry["senses"]}) == 3
    done = local.export("a.tsv", format="glossary", **FR_EN)
    assert lines("a.tsv") == ["auto\tcar"]
    assert {one.reason: one.names for one in done.omitted}[
        "words whose senses translate differently"
    ] == ["voiture"]


def test_a_turned_glossary_forces_nothing_on_a_word_that_mostly_translates_another(local_demo):
    local_demo.add("foundry", label="factory", translations=["usine"], to="fr")
    with pytest.raises(NotFoundError, match="usine"):
        local_demo.export("a.tsv", format="glossary", **FR_EN)
    local_demo.export("a.tsv", format="glossary", commonest=True, **FR_EN)
    assert lines("a.tsv") == ["usine\tfoundry"]


def test_a_lexicon_that_goes_the_way_asked_is_not_turned(local, write):
    local.import_file(write("a.tsv", "valve\tvanne\n"), **EN_FR)
    with pytest.raises(InputError, match="other way round as tbx"):
        local.export("a.xlsx", **FR_EN)
    local.import_file(write("b.tsv", "pompe\tpump\n"), **FR_EN)
    local.export("c.tsv", format="glossary", **FR_EN)
    assert lines("c.tsv") == ["pompe\tpump"]
