"""Exports of the approved lexicon, imports of other people's, and the gaps between."""

import json
from pathlib import Path

import pytest
from deepl import convert_tsv_to_dict
from gensim.models import KeyedVectors
from translate.storage.tbx import tbxfile

from lexbuilder import InputError, Lexicon, NotFoundError

LEXICON_FORMATS = ["tbx", "dmlex", "glossary", "tsv", "json"]
TERMBASE = """<martif type="TBX-Basic" xml:lang="en"><text><body>
<termEntry id="c1"><descrip type="subjectField">industry</descrip><note>checked</note>
 <langSet xml:lang="en"><tig><term>plant</term></tig></langSet>
 <langSet xml:lang="fr"><tig><term>usine</term></tig><tig><term>manufacture</term>
  <termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>
 </tig></langSet></termEntry>
<termEntry id="c2"><langSet xml:lang="en"><tig><term>Assembly Plant</term></tig></langSet>
 <langSet xml:lang="fr"><tig><term>usine de montage</term></tig></langSet></termEntry>
</body></text></martif>"""


def approve(lexicon, *words):
    lexicon.approve([sense for word in words for sense in lexicon.entry(word).senses])


def rows(lexicon, view="approved_lexicon", columns="*"):
    return sorted(lexicon.sql(f"SELECT {columns} FROM {view}").rows, key=repr)


@pytest.mark.parametrize("format", LEXICON_FORMATS)
def test_an_export_holds_what_is_approved_or_says_why_it_is_empty(local_demo, run, write, format):
    command = ["export", write("out", "older"), "--format", format]
    assert "--include-proposed" in run(*command, code=1).err
    assert Path("out").read_text() == "older"
    approve(local_demo, "kitchen")
    run(*command)
    first = Path("out").read_text("utf-8")
    assert "cuisine" in first and "banque" not in first
    if format != "json":
        local_demo.build(seed=1)
        assert run("export", "-", "--format", format).out == first
    local_demo.reject(local_demo.entry("bicycle").senses[0])
    run(*command, "--include-proposed")
    assert "enfant" in Path("out").read_text("utf-8")
    assert not list(Path().glob(".*"))


def test_a_glossary_leaves_out_and_lists_the_ambiguous_words(demo):
    approve(demo, "plant", "kitchen")
    omitted, _grammar = demo.export("g.tsv", format="glossary").omitted[::-1]
    assert convert_tsv_to_dict(Path("g.tsv").read_text("utf-8").strip()) == {"kitchen": "cuisine"}
    assert omitted.count == 1 and "plant" in omitted.names[0]
    demo.export("g.tsv", format="glossary", commonest=True)
    assert "plant\tplante" in Path("g.tsv").read_text("utf-8")


def test_a_glossary_that_would_be_empty_says_why(local_demo, run):
    approve(local_demo, "plant")
    assert "--commonest" in run("export", "g.tsv", "--format", "glossary", code=1).err
    assert not Path("g.tsv").exists()


def test_stray_punctuation_in_a_glossary_is_no_headword(local, write):
    done = local.import_file(write("g.csv", "en,fr\n%,pour cent\n```\n"), lang="en")
    assert [(problem.row, problem.kind) for problem in done.problems] == [(3, "invalid")]
    assert [entry.word for entry in local.entries()] == ["%"]


def test_the_first_of_two_languages_is_the_source_only_in_an_empty_database(local, run, write):
    three = write("three.csv", "fr,en,de\nrive,bank,Ufer\n")
    assert "3 languages, but not which is the source" in run("import", three, code=1).err
    two = write("two.csv", "fr,en\nrive,bank\n")
    assert "first language, fr, is taken as the source" in run("import", two).err
    assert rows(local, columns="language, word, translation") == [("fr", "rive", "bank")]
    local.import_file(two, lang="en")
    assert "not which is the source. Give --lang one of: en, fr" in run("import", two, code=1).err


def test_an_export_never_replaces_the_database(local_demo, run):
    for file in ("lexicon.db", "no/such/folder.tsv", "."):
        run("export", file, "--format", "tsv", "--include-proposed", code=1)
    assert local_demo.entry("plant")


def test_odd_tokens_pass_through_every_export(lexicon, write):
    text = f'apple <unk> NULL nan\0pear {"x" * 5000} \x1b & "q" apple'
    lexicon.build(write("a.tsv", f"{text}\tpomme NULL\nnan\tnon\n"), lang="en", to="fr")
    lexicon.add("nan", "NULL", translations=["<unk> & \x0b\\N"], note='"\t\x01')
    for format in [*LEXICON_FORMATS, "xlsx", "csv", "word2vec"]:
        lexicon.export(format, format=format, include_proposed=True)
    assert ("nan", "<unk> & \\N") in [(u.source, u.target) for u in tbxfile.parsefile("tbx").units]
    assert "NULL" in [
        entry["headword"] for entry in json.loads(Path("dmlex").read_text())["entries"]
    ]
    assert {"null", "nan"} <= set(KeyedVectors.load_word2vec_format("word2vec").key_to_index)
    for format in ("xlsx", "csv", "json"):
        assert lexicon.import_file(format).changed == 0


def test_sense_vectors_lie_among_their_own_words(local_demo):
    approve(local_demo, "bank")
    money, river = (f"bank#{sense.sense_id}" for sense in local_demo.entry("bank").senses)
    local_demo.export("v.bin", vectors="both")
    vectors = KeyedVectors.load_word2vec_format("v.bin", binary=True)
    assert [vectors.most_similar_to_given(word, [money, river]) for word in ("loan", "fish")] == [
        money,
        river,
    ]


@pytest.fixture
def worked(demo):
    """A lexicon with every kind of decision."""
    approve(demo, "kitchen", "seal")
    demo.reject(demo.entry("bat").senses[0])
    demo.merge(demo.entry("bank").senses)
    garden, factory = demo.entry("plant").senses
    demo.edit(factory, label="é & <b>", note="a\nb", translations=["fabrique {f}", "usine"])
    demo.pin(garden, [2])
    demo.add("zebra", "animal", translations=["Zebra {nt}"], to="de", sentences=["Zebras run."])
    demo.undo(1)
    approve(demo, "bank")
    return demo


def test_json_moves_a_lexicon_to_the_other_database(worked, backend, new_database):
    worked.export("a.json")
    with (
        new_database({"sqlite": "postgresql"}.get(backend, "sqlite")) as location,
        Lexicon(location) as moved,
    ):
        moved.import_file("a.json")
        moved.export("b.json")
        assert Path("a.json").read_text("utf-8") == Path("b.json").read_text("utf-8")
        assert rows(moved) == rows(worked)
        for view in ("sense_translations", "sense_examples"):
            assert set(rows(moved, view)) <= set(rows(worked, view))
        assert moved.import_file("a.json").changed == 0
        reviewed = rows(moved, "sense_inventory", "sense_id, label, status, occurrences")
        moved.build_demo()
        assert set(reviewed) <= set(
            rows(moved, "sense_inventory", "sense_id, label, status, occurrences")
        )
        assert [len(moved.entry(word).senses) for word in ("bank", "bat", "plant")] == [1, 2, 2]
        moved.undo()
        moved.undo(3)
        assert [s.sense_id for s in moved.entry("bank").senses] == [
            one.sense_id for one in worked.history(3)[0].senses
        ]


def test_json_joins_a_lexicon_that_has_work_of_its_own(local_demo):
    approve(local_demo, "plant", "kitchen")
    local_demo.export("a.json")
    with Lexicon("other.db") as other:
        other.build_demo()
        other.reject(other.entry("kitchen").senses[0])
        done = other.import_file("a.json")
        assert [problem.kind for problem in done.problems] == ["differs"]
        assert rows(other, columns="word, translation") == [("plant", "plante"), ("plant", "usine")]
        assert other.import_file("a.json").changed == 0


def test_damaged_or_foreign_json_is_refused(local_demo, write):
    approve(local_demo, "plant")
    local_demo.export("a.json")
    whole = Path("a.json").read_text("utf-8")
    for text, cause in [
        (whole[:-50], "damaged"),
        (whole.replace('"approved"', '"fine"'), "damaged"),
        (whole.replace('"before":{"status"', '"before":{"colour"'), "damaged"),
        (whole.replace('"version":2', '"version":99', 1), "newer lexbuilder"),
        ('{"entries": []}', "not a lexbuilder export"),
    ]:
        with Lexicon("new.db") as new, pytest.raises(InputError, match=cause):
            new.import_file(write("b.json", text))
    assert not Path("new.db").exists()


def test_a_termbase_is_matched_to_the_senses_and_survives_builds_and_a_round_trip(demo, write):
    garden, factory = demo.entry("plant").senses
    done = demo.import_file(write("terms.tbx", TERMBASE))
    assert (done.changed, done.matched) == (2, 1)
    demo.build(seed=1)
    assert demo.import_file("terms.tbx").changed == 0
    sense = demo.entry("plant").senses[1]
    assert (sense.sense_id, sense.status, sense.concept_id, sense.subject) == (
        factory.sense_id,
        "approved",
        "c1",
        "industry",
    )
    assert [(t.translation, t.status) for t in sense.translations] == [
        ("usine", "approved"),
        ("manufacture", "rejected"),
    ]
    assert demo.entry("plant").senses[0].status == garden.status
    [phrase] = demo.entry("assembly plants").senses
    assert (phrase.headword, phrase.occurrences) == (
        "Assembly Plant",
        len(demo.concordance("assembly plant")),
    )
    demo.export("out.tbx")
    assert demo.import_file("out.tbx").changed == 0
    with Lexicon("new.db") as new:
        new.import_file("out.tbx")
        [back] = new.entry("plant").senses
        assert (back.concept_id, back.subject, back.note) == ("c1", "industry", "checked")


@pytest.mark.parametrize("first", ["import", "build"])
def test_a_glossary_meets_the_corpus_in_either_order(local, write, sample, first):
    glossary = write(
        "g.csv", "English;French\nplant;usine\nplant;taupe\nzebra;zèbre\nthe;le\nbank;banque\n"
    )
    steps = [
        lambda: local.import_file(glossary, lang="en"),
        lambda: local.build([sample, sample.with_name("sample.fr.txt")], lang="en", to="fr"),
    ]
    for step in steps if first == "import" else steps[::-1]:
        step()
    local.build()
    found = [
        (s.status, s.occurrences, s.translations[0].translation)
        for s in local.entry("plant").senses
    ]
    assert found == [
        ("proposed", 25, "plante"),
        ("approved", 19, "usine"),
        ("approved", 0, "taupe"),
    ]
    gaps = local.gaps()
    missing = {(gap.lacks, gap.word, gap.translation) for gap in gaps.missing}
    assert {
        ("sense", "plant", "plante"),
        ("sense", "bank", "rive"),
        ("word", "bat", "batte"),
    } <= missing
    assert not {"usine", "banque"} & {translation for *_, translation in missing}
    assert [(one.word, one.translation, one.occurrences) for one in gaps.unsupported] == [
        ("plant", "taupe", 46),
        ("zebra", "zèbre", 0),
    ]
    [imported] = local.history()
    local.undo(imported.change_id)
    assert [(s.status, s.occurrences) for s in local.entry("plant").senses] == [
        ("proposed", 25),
        ("proposed", 19),
    ]
    with pytest.raises(NotFoundError):
        local.entry("zebra")


def test_without_parallel_text_the_reviewer_assigns_the_translations(local, write, sample):
    local.build(sample, lang="en")
    local.import_file(write("g.tsv", "plant\tusine\nplant\tplante\n"), to="fr")
    _, factory, usine, _ = local.entry("plant").senses
    local.merge([factory, usine])
    local.build()
    [tagged] = [
        w for w in local.tag("Workers at the plant went on strike over jobs.") if w.word == "plant"
    ]
    assert (tagged.sense_id, tagged.label, tagged.translation) == (
        factory.sense_id,
        factory.label,
        "usine",
    )


def test_an_import_never_overturns_a_decision_made_here(local_demo, write):
    local_demo.reject(local_demo.entry("plant").senses[1], translation="usine")
    done = local_demo.import_file(write("g.tsv", f"plant\tusine\n{'x' * 300}\ty\n"))
    assert [(problem.row, problem.kind) for problem in done.problems] == [
        (1, "differs"),
        (2, "invalid"),
    ]
    assert done.changed == 0


CONCEPTS = "id\ten\tfr\tdefinition\nc1\tplant\tusine\ta factory\nc2\tplant\tfabrique\tworks\n"
DECIDED_SINCE = {
    "edit": lambda lexicon, a, b: lexicon.edit(a, definition="mine"),
    "clear": lambda lexicon, a, b: lexicon.edit(a, definition=""),
    "reject": lambda lexicon, a, b: lexicon.reject(a),
    "reopen": lambda lexicon, a, b: lexicon.reopen(a),
    "remove": lambda lexicon, a, b: lexicon.edit(b, translations=[]),
    "merge": lambda lexicon, a, b: lexicon.merge([a, b]),
}


@pytest.mark.parametrize("text", [CONCEPTS, "plant\tusine\nplant\tfabrique\n"])
@pytest.mark.parametrize("decision", DECIDED_SINCE)
def test_importing_again_reverses_nothing(local_demo, write, text, decision):
    local_demo.import_file(write("terms.tsv", text))
    DECIDED_SINCE[decision](local_demo, *local_demo.entry("plant").senses[1:])
    assert [local_demo.import_file("terms.tsv").changed for _ in range(2)] == [0, 0]


def test_a_newer_edition_corrects_only_what_the_older_one_said(local_demo, write):
    local_demo.import_file(write("terms.tsv", CONCEPTS))
    local_demo.edit(local_demo.entry("plant").senses[1], definition="mine")
    done = local_demo.import_file(write("terms.tsv", CONCEPTS.replace("works", "a mill")))
    assert [sense.definition for sense in local_demo.entry("plant").senses] == [
        "",
        "mine",
        "a mill",
    ]
    assert [problem.row for problem in done.problems] == [2]


def test_another_lexicons_ids_are_not_trusted(local_demo, write):
    garden, factory = local_demo.entry("plant").senses
    local_demo.import_file(write("a.tsv", f"id\ten\tfr\n{garden.sense_id}\tplant\tusine\n"))
    assert rows(local_demo, columns="sense_id, translation") == [(factory.sense_id, "usine")]


def test_the_parts_of_a_json_export_add_up(local_demo):
    approve(local_demo, "bank", "plant")
    with Lexicon("new.db") as new:
        for prefix in "bp":
            local_demo.export("a.json", prefix=prefix)
            new.import_file("a.json")
        assert rows(new, columns="word, translation") == rows(
            local_demo, columns="word, translation"
        )


@pytest.mark.parametrize("first", ["import", "build"])
def test_a_forbidden_pair_is_never_approved(local, write, sample, first):
    steps = [
        lambda: local.import_file(
            write("a.tsv", "en\tfr\tstatus\nplant\tusine\tforbidden\n"), lang="en"
        ),
        lambda: local.build([sample, sample.with_name("sample.fr.txt")], lang="en", to="fr"),
    ]
    for step in steps if first == "import" else steps[::-1]:
        step()
    assert local.import_file("a.tsv").changed == 0
    local.approve(local.select(words=["plant"], status="proposed")[0].senses)
    assert ("usine",) not in rows(local, columns="translation") != []
