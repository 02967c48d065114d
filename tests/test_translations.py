"""Each sense's translations, and choosing among them in new text."""

import json
import subprocess
import sys

import pytest
from test_auto import background, lines
from test_parallel import table

from lexbuilder import InputError, Instance, Lexicon, Seen
from lexbuilder.records.analysis import Rendering, Transfer

GARDEN = "The plants in the garden need water for their roots."
FACTORY = "Workers at the plant went on strike over jobs."


def top(entry):
    return [
        sense.translations[0].translation if sense.translations else None for sense in entry.senses
    ]


def tagged(lexicon, sentence, word="plant", **options):
    return next((one for one in lexicon.tag(sentence, **options) if one.word == word), None)


def ingest_aligned(lexicon, write, word, uses):
    """Each use is a translation of `word` and its sentences. Nothing else in them is linked."""
    pairs = [(line, f"voici {into}") for into, own in uses for line in own]
    places = [line.replace(",", "").replace(".", "").split().index(word) for line, _ in pairs]
    links = write("links", "".join(f"{place}-1\n" for place in places))
    lexicon.ingest(write("fr.tsv", table(pairs)), lang="en", to="fr", alignments=links)


def test_each_sense_of_the_demo_has_its_own_translation(demo):
    assert [top(demo.entry(word)) for word in ("plant", "bat", "kitchen")] == [
        ["plante", "usine"],
        ["chauve-souris", "batte"],
        ["cuisine"],
    ]
    rows = demo.sql(
        "SELECT translation, count, probability, status FROM sense_translations "
        "WHERE word = 'plant'"
    )
    assert sorted(rows.rows) == [("plante", 25, 1, "proposed"), ("usine", 19, 1, "proposed")]


def test_what_a_tagger_can_tell_is_less_at_stake():
    def taking(translation, count):
        return [Rendering(translation, "", count, 1, b"", [])]

    senses = {1: taking("livre", 300), 2: taking("réserver", 100), 3: taking("carnet", 20)}
    transfer = Transfer(1, 1, senses)
    assert transfer.at_stake(names=(), verbs=()) == 120
    assert transfer.at_stake(names=(), verbs={2}) == 20 + 10
    assert transfer.at_stake(names={3}, verbs={2}) == 10


def test_the_work_list_has_the_words_that_translate_differently(local_demo):
    found = local_demo.entries(translations_differ=True)
    assert {"plant", "bank", "seal"} <= {entry.word for entry in found}
    assert not {"kitchen", "bicycle", "teacher"} & {entry.word for entry in found}
    stakes = {entry.word: entry.at_stake for entry in found}
    assert list(stakes.values()) == sorted(stakes.values(), reverse=True)
    assert stakes["plant"] == 19


def test_translations_are_dictionary_forms_in_their_own_case(local, write):
    things = {"old": "alte", "new": "neue", "big": "große", "small": "kleine", "red": "rote"}
    pairs = [(f"The {a} castle", f"Das {b} Schloss") for a, b in things.items()]
    pairs += [(f"Two {a} castles", f"Zwei {b} Schlösser") for a, b in things.items()]
    pairs += [(f"The {a} trees", f"Die {b}n Bäume") for a, b in things.items()]
    local.build(write("de.tsv", table(pairs)), lang="en", to="de")
    assert top(local.entry("castle")) + top(local.entry("tree")) == ["Schloss", "Baum"]


def test_a_translation_may_be_several_words_and_a_term_gets_its_own(local, write):
    verbs = {"eat": "mange", "buy": "achète", "sell": "vend", "wash": "lave", "cut": "coupe"}
    things = {
        "potato": "pomme de terre",
        "pear": "poire",
        "leek": "poireau",
        "power plant": "centrale",
    }
    pairs = [
        (f"We {a} the {c}", f"On {b} la {d}") for a, b in verbs.items() for c, d in things.items()
    ]
    pairs += [(f"Item{n} alone", f"Objet{n} seul") for n in range(150)]
    local.build(write("fr.tsv", table(pairs)), lang="en", to="fr")
    assert top(local.entry("potato")) == ["pomme de terre"]
    assert top(local.entry("power plants")) == ["centrale"]
    assert [one.word for one in local.tag("the power plant, a pear")] == ["power plant", "pear"]


def test_a_sense_that_the_parallel_text_lacks_gets_no_translation(local, write):
    strays = ["They spoke of the bank.", "The bank was there, and a heron."]
    money = lines("money", "by the bank", 80)
    ingest_aligned(local, write, "bank", [("banque", money + strays)])
    local.build(write("more.txt", "\n".join(lines("river", "by the bank", 60) + background())))
    first, second = local.entry("bank").senses
    assert ([one.translation for one in first.translations], first.no_evidence) == (["banque"], [])
    assert (second.translations, second.no_evidence) == ([], ["fr"])
    river = tagged(local, "an otter and a heron by the bank", "bank")
    assert (river.sense_id, river.translation) == (second.sense_id, None)


def test_clusters_that_translate_differently_are_split_and_synonyms_are_not(local, write):
    money, river = lines("money", "by the bank", 60), lines("river", "by the bank", 40)
    uses = [("banque", money[::2]), ("caisse", money[1::2]), ("rive", river)]
    ingest_aligned(local, write, "bank", uses)
    local.build()
    found = [{one.translation for one in s.translations} for s in local.entry("bank").senses]
    assert found == [{"banque", "caisse"}, {"rive"}]


def test_context_chooses_among_one_senses_translations(local, write):
    uses = [
        ("grosse", lines("money", "by a hefty debt", 40)),
        ("lourde", lines("money", "by a hefty wage", 60)),
    ]
    ingest_aligned(local, write, "hefty", uses)
    local.induce("hefty", senses=1)
    local.translate()
    chosen = [tagged(local, f"a hefty {noun}", "hefty").translation for noun in ("debt", "wage")]
    assert chosen == ["gros", "lourd"]


def test_tag_marks_each_word_with_its_place(local_demo, run):
    text = f"{GARDEN}\n\n  Über {FACTORY}\n"
    words = [json.loads(line) for line in run("tag", "-", stdin=text).out.splitlines()]
    for word in words:
        assert text.split("\n")[word["line"] - 1][word["start"] : word["end"]] == word["form"]
    plants = [(w["line"], w["form"], w["translation"]) for w in words if w["word"] == "plant"]
    assert plants == [(1, "plants", "plante"), (3, "plant", "usine")]


def test_tag_answers_each_line_of_a_pipe_before_the_next(local_demo):
    command = [sys.executable, "-m", "lexbuilder", "tag"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as tag:
        for word, translation in [("kitchens", "cuisine"), ("bicycle", "vélo")]:
            print(f"Of all the {word}.", file=tag.stdin, flush=True)
            assert json.loads(tag.stdout.readline())["translation"] == translation


def test_tag_keeps_to_peoples_decisions(demo):
    plante, usine = (sense.sense_id for sense in demo.entry("plant").senses)
    assert tagged(demo, FACTORY, approved_only=True) is None
    demo.approve(Seen(usine, translations=[]))
    assert tagged(demo, FACTORY, approved_only=True).translation is None
    demo.approve(usine, translation="usine")
    assert tagged(demo, FACTORY, approved_only=True).translation == "usine"
    assert tagged(demo, GARDEN, approved_only=True) is None
    demo.edit(usine, translations=["fabrique", "usine"])
    assert tagged(demo, FACTORY).translation == "fabrique"
    demo.edit(usine, translations=[])
    demo.translate("plant")
    found = tagged(demo, FACTORY)
    assert (found.sense_id, found.translation) == (usine, None)
    demo.reject(usine)
    assert (found := tagged(demo, FACTORY)).sense_id == plante and found.confidence < 0.1
    demo.approve(plante)
    assert tagged(demo, FACTORY, approved_only=True) is None
    demo.reject(plante)
    assert next(demo.tag_instances([Instance("1", "plant", "", "plant", "")])).sense_id is None


def test_senses_found_again_are_translated_again(local_demo):
    local_demo.induce("plant", senses=1)
    [sense] = local_demo.entry("plant").senses
    assert [(one.translation, one.count) for one in sense.translations] == [
        ("plante", 25),
        ("usine", 19),
    ]
    assert local_demo.status().stale == []


def test_gold_translations_are_scored_by_their_counts(local_demo, write):
    rows = [("id", "word", "left", "target", "right")]
    rows += [
        (key, "plant", *text.partition("plant")) for key, text in [("a", GARDEN), ("b", FACTORY)]
    ]
    answers = "id,translation,count\na,Plante,3\na,végétal,1\nb,usine,1\nb,centrale,1\n"
    found = local_demo.evaluate_translations(write("i.tsv", table(rows)), write("a.csv", answers))
    assert (found.overall.score, found.overall.baseline) == ((0.75 + 0.5) / 2, 0.75 / 2)


def test_held_out_text_is_scored_against_its_reference(local_demo, write, run, sample):
    pairs = [
        ("Plants, soil and roots", "Les plantes"),
        ("Strike jobs: plant workers", "Des usines"),
    ]
    found = run("evaluate", "translations", "--held-out", write("h.tsv", table(pairs)), "--json")
    choice = local_demo.evaluate_held_out("h.tsv").with_choice
    assert found.json["with_choice"]["score"] == choice.score
    assert (choice.score - choice.baseline) * choice.instances == pytest.approx(1)
    with pytest.raises(InputError, match="0 new, 520 repeated or in the database"):
        local_demo.evaluate_held_out([sample, sample.with_name("sample.fr.txt")])


def test_a_doubtful_split_falls_if_both_sides_translate_alike(local, write):
    sentences = lines("garden", "by the shed", 400)
    with Lexicon("alone.db") as alone:
        alone.build(write("a.txt", "\n".join(sentences)), lang="en", granularity=1)
        assert len(alone.entry("shed").senses) > 5
    ingest_aligned(local, write, "shed", [("remise", sentences)])
    local.induce("shed", granularity=1)
    assert len(local.entry("shed").senses) == 1


def test_tag_stops_cleanly_while_its_input_is_still_open(local, write):
    local.build(write("a.tsv", "The house\tLa maison\n"), lang="en", to="fr")
    command = [sys.executable, "-m", "lexbuilder", "tag"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        process.stdin.write(b"A house\n")
        assert b'"translation":"maison"' in process.stdout.readline()
        process.stdout.close()
        process.stdin.write(b"Another house\n")
        assert (process.wait(60), process.stderr.read()) == (1, b"")


def test_a_hyphenated_translation_keeps_a_part_that_is_a_function_word(local, write):
    uses = [("sous-traitance", lines("money", "by outsourcing", 5))]
    ingest_aligned(local, write, "outsourcing", uses)
    local.build()
    assert top(local.entry("outsourcing")) == ["sous-traitance"]
