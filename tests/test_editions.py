"""Text counts once however it comes, and a new edition replaces the old one."""

import gzip
from pathlib import Path

import naive
import numpy as np
import pytest
from test_counts import stored_pairs, stored_words

from lexbuilder import InputError, Lexicon
from lexbuilder.methods import addresses

EN_FR = {"lang": "en", "to": "fr"}


def firsts(lexicon, word, to="fr"):
    senses = lexicon.entry(word, to=to).senses
    return sorted((s.translations[0].translation, s.translations[0].count) for s in senses)


def lines_of(lexicon, word):
    return {
        sense.sense_id: {
            line.left_context + line.right_context
            for line in lexicon.concordance(word, sense=sense.sense_id, limit=None)
        }
        for sense in lexicon.entry(word).senses
    }


def test_addresses_never_change():
    keys = addresses.paragraph_keys([" a", "bank", " ."], np.int32([0, 1, 2]), np.array([0, 3]))
    layout = addresses.Layout(np.array([3]), np.array([0]), np.array([0]))
    assert addresses.assign(keys, layout, []).tolist() == [8957290766224665]


def test_a_renamed_file_with_one_more_line_counts_once(lexicon, write, sides):
    lexicon.ingest("c.en", lang="en")
    before = stored_words(lexicon)
    ingested = lexicon.ingest(write("other.txt", "\n".join(["A zebra.", *sides[0]])))
    assert (ingested.copies, ingested.replaced) == (520, [])
    assert stored_words(lexicon) == before | {"zebra": 1}
    assert before["bank"] == 46
    lexicon.remove_corpus("c")
    assert stored_words(lexicon) == before | {"zebra": 1}
    assert lexicon.concordance("bank")[0].file == "other.txt"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_text_alone_and_with_its_translation_counts_once(lexicon, sides, order):
    for files, to in [(["c.en"], None), (["c.en", "c.fr"], "fr")][::order]:
        lexicon.build(files, lang="en", to=to)
    assert lexicon.entry("bank").frequency == 46
    assert [text for text, _ in firsts(lexicon, "bank")] == ["banque", "rive"]


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_second_target_language_shares_the_source(lexicon, write, sides):
    english, french = sides
    lexicon.build(["c.en", "c.fr"], **EN_FR)
    counts = firsts(lexicon, "bank")
    rows = [f"{a}\t{b.replace('banque', 'caisse')}" for a, b in zip(english, french, strict=True)]
    built = lexicon.build(write("quebec.tsv", "\n".join(rows[::-1])), to="fr-CA")
    assert built.ingested.corpus.words == lexicon.corpora()[0].words
    assert lexicon.entry("bank").frequency == 46
    assert firsts(lexicon, "bank") == counts
    assert [text for text, _ in firsts(lexicon, "bank", "fr-CA")] == ["caisse", "rive"]
    for sense in lexicon.entry("bank", to="fr-CA").senses:
        for pair in sense.translations[0].examples:
            assert (pair.target.file, pair.target.line) == ("quebec.tsv", 521 - pair.source.line)
    lexicon.remove_corpus("c")
    lexicon.build()
    assert lexicon.entry("bank").frequency == 46
    assert [text for text, _ in firsts(lexicon, "bank", "fr-CA")] == ["caisse", "rive"]


def test_a_line_that_unrelated_files_share_counts_in_each(local, write):
    lists = [[["zebra"], *naive.paragraphs(seed, 40), ["zebra"]] for seed in (1, 2)]
    for number, own in enumerate(lists):
        local.ingest(write(f"{number}.txt", naive.prose(own)), lang="en")
    assert stored_words(local)["zebra"] == 4


def test_a_corrected_memory_replaces_the_old_and_keeps_every_decision(
    run, lexicon, db, write, sides
):
    english, french = sides
    lexicon.build(["c.en", "c.fr"], **EN_FR, name="memory")
    money, river = lexicon.entry("bank").senses
    lexicon.approve(river)
    lexicon.move(money.sense_id, [2], river.sense_id)
    decided, ids = lines_of(lexicon, "bank"), [s.sense_id for s in lexicon.entry("seal").senses]
    english = ["A zebra ran by.", *(line.replace("bicycle", "tricycle") for line in english)]
    french = ["Un zèbre passa.", *(line.replace("usine", "fabrique") for line in french)]
    files = write("june/c.en", "\n".join(english)), write("june/c.fr", "\n".join(french))
    said = run("build", *files, "--to", "fr", "--db", db).out
    assert "Replaced corpus 'memory'" in said
    assert said.startswith("Read 40 new pairs, and 481 unchanged or repeated.")
    assert [corpus.name for corpus in lexicon.corpora()] == ["memory"]
    words = stored_words(lexicon)
    assert (words["bank"], words["tricycle"], "bicycle" in words) == (46, 20, False)
    assert [text for text, _ in firsts(lexicon, "plant")] == ["fabrique", "plante"]
    assert lines_of(lexicon, "bank") == decided
    assert [s.sense_id for s in lexicon.entry("seal").senses] == ids
    for example in lexicon.entry("bank").senses[1].examples:
        assert example.file == files[0]
        assert example.left_context + example.form in english[example.line - 1]
    lexicon.undo()
    assert [len(s.examples) for s in lexicon.entry("bank").senses] == [5, 5]
    assert lexicon.ingest(files, to="fr").corpus is None


def test_a_renamed_memory_gives_its_sentences_their_later_translation(local, write, sides):
    english, french = sides
    local.ingest(["c.en", "c.fr"], **EN_FR)
    rows = [f"{a}\t{b.replace('usine', 'fabrique')}" for a, b in zip(english, french, strict=True)]
    local.build(write("june.tsv", "\n".join(rows)), to="fr")
    assert local.entry("plant").frequency == 46
    found = {t.translation for sense in local.entry("plant").senses for t in sense.translations}
    assert "fabrique" in found and "usine" not in found


def test_a_file_that_has_grown_is_one_corpus(lexicon, write):
    lists = naive.paragraphs(1, 90)
    for name, count in [("a.txt", 10), ("./a.txt", 60), (Path("a.txt").resolve(), 90)]:
        write("a.txt", naive.prose(lists[:count]))
        assert lexicon.ingest(name, lang="en").corpus.name == "a"
        assert stored_pairs(lexicon) == naive.pair_counts(lists[:count])
    packed = write("a.txt.gz", gzip.compress(Path("a.txt").read_bytes()))
    assert lexicon.ingest(packed).corpus is None


def test_a_single_line_that_was_edited_is_an_edition(local, write):
    line = naive.prose(naive.paragraphs(1, 20)).replace("\n", " ")
    local.ingest(write("a.txt", line), lang="en")
    before = stored_words(local)
    local.ingest(write("a.txt", f"{line} zebra"))
    assert stored_words(local) == before | {"zebra": 1}


def test_other_text_under_the_same_name_replaces_nothing(local, write):
    local.ingest(write("a.txt", "Red apples\nGreen pears\nRipe plums\n"), lang="en")
    assert local.ingest(write("a.txt", "Blue figs\nRed apples\n")).replaced == []
    assert stored_words(local) == dict.fromkeys(
        "red apple green pear ripe plum blue fig".split(), 1
    )
    with pytest.raises(InputError, match="corpus 'a' already, with other text"):
        local.ingest(write("b.txt", "Sour limes\n"), name="a")


def test_one_file_of_a_folder_is_replaced_alone_and_the_folder_whole(lexicon, write):
    lists = {name: naive.paragraphs(seed, 20) for seed, name in enumerate("abc")}
    for name, own in lists.items():
        write(f"docs/{name}.txt", naive.prose(own))
    lexicon.ingest("docs", lang="en")
    lists["a"][-2:] = [["zebra", "quince"]]
    [replaced] = lexicon.ingest(write("docs/a.txt", naive.prose(lists["a"]))).replaced
    assert (replaced.corpus, replaced.files, replaced.whole) == ("docs", ["docs/a.txt"], False)
    assert stored_pairs(lexicon) == naive.pair_counts([*lists["a"], *lists["b"], *lists["c"]])
    Path("docs/c.txt").unlink()
    write("docs/b.txt", naive.prose(lists["b"]) + "\n")
    lexicon.ingest("docs")
    assert stored_pairs(lexicon) == naive.pair_counts([*lists["a"], *lists["b"]])


def test_a_name_makes_a_renamed_file_an_edition(local, write):
    local.ingest(write("may.txt", "Red apples\nGreen pears\nRipe plums\n"), lang="en", name="fruit")
    local.ingest(write("june.txt", "Red apples\nGreen pears\nRipe figs\n"), name="fruit")
    assert stored_words(local) == dict.fromkeys("red apple green pear ripe fig".split(), 1)


@pytest.mark.parametrize("way", ["json", "removal", "removal and a build without it"])
@pytest.mark.parametrize("backend", ["sqlite"])
def test_moved_and_split_lines_come_back_with_their_text(lexicon, write, sides, way):
    lexicon.ingest(write("b.txt", "The bank was shut.\nA steep bank."), lang="en")
    lexicon.build(["c.en", "c.fr"], **EN_FR)
    money, river = lexicon.entry("bank").senses
    lines = lexicon.concordance("bank", sense=money.sense_id, limit=None)
    lexicon.move(money.sense_id, lines[5:9], river.sense_id)
    lexicon.split(money.sense_id, lines[10:12])
    decided = lines_of(lexicon, "bank")
    if way == "json":
        lexicon.export("all.json")
        lexicon = Lexicon("restored.db")
        lexicon.import_file("all.json")
        lexicon.ingest("b.txt", lang="en")
    else:
        lexicon.remove_corpus("c")
    if way.endswith("without it"):
        lexicon.build()
    lexicon.build(["c.en", "c.fr"], **EN_FR)
    assert lines_of(lexicon, "bank") == decided
    lexicon.close()
