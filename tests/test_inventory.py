"""What holds for the entries of every method, whatever their quality."""

import json
import re
import textwrap
from pathlib import Path
from random import Random

import pytest
from pytest import approx

from lexbuilder import InputError, Instance, NotFoundError, UnknownWordError

METHODS = {
    "auto": {},
    "rapp": {"method": "rapp"},
    **{
        f"schutze-{features}-{svd}": {"method": "schutze", "features": features, "svd": svd}
        for features in ("global", "local", "chi-square")
        for svd in (True, False)
    },
}
RIVER = ["river", "water", "fish", "mud", "boat", "willow"]
MONEY = ["money", "loan", "cash", "debt", "credit", "clerk"]


def two_topics():
    """Bank has two senses with no context word in common, on odd lines and on even ones."""
    draw = Random(0)
    rows = [draw.sample(topic, 6) for _ in range(60) for topic in (RIVER, MONEY)]
    return "".join(f"{' '.join(row[:3])} bank {' '.join(row[3:])}.\n" for row in rows)


def assert_traces(line):
    source = Path(line.file).read_text("utf-8").split("\n")[line.line - 1]
    assert line.left_context + line.form + line.right_context in source


@pytest.mark.parametrize("name", METHODS)
def test_each_method_parts_two_unrelated_uses(local, write, name):
    local.ingest(write("a.txt", two_topics()), lang="en")
    local.induce("bank", senses=2, **METHODS[name])
    entry = local.entry("bank")
    assert (entry.method, entry.frequency) == (name.partition("-")[0], 120)
    assert [sense.share for sense in entry.senses] == approx([0.5, 0.5], abs=0.05)
    ids = {}
    for sense in entry.senses:
        lines = local.concordance("bank", sense=sense.sense_id, limit=None)
        [is_river] = {line.line % 2 for line in lines}
        assert set(sense.descriptors) <= set(RIVER if is_river else MONEY)
        ids[is_river] = sense.sense_id
    new = [
        Instance("a", "bank", "A boat in the mud of the ", "bank", " of the river"),
        Instance("b", "Bank", "Cash from ", "banks", " is a loan of money"),
        Instance("c", "zebra", "A ", "zebra", ""),
    ]
    tagged = [(row.id, row.sense_id) for row in local.tag_instances(new)]
    assert tagged == [("a", ids[1]), ("b", ids[0]), ("c", None)]
    like = local.concordance("bank", like="The banks gave credit, loans and cash.", limit=None)
    assert like and all(line.line % 2 == 0 for line in like)


ODD_TEXTS = {
    "one word": "apple",
    "one word repeated": "apple " * 200,
    "words alone on their lines": "apple\npear\n" * 50,
    "ten words": "apple pear plum fig lemon lime cherry grape melon peach",
    "one line repeated": "Red apples grow.\n" * 100,
}


@pytest.mark.parametrize("text", ODD_TEXTS)
def test_a_tiny_corpus_gives_one_whole_sense_by_every_method(local, write, text):
    local.build(write("a.txt", ODD_TEXTS[text]), lang="en")
    local.induce("apple")
    for name, options in METHODS.items():
        local.induce("apple", experiment=name, **options)
    for experiment in (None, *METHODS):
        entry = local.entry("apple", experiment=experiment)
        assert entry.frequency == ODD_TEXTS[text].count("apple")
        assert [sense.share for sense in entry.senses] == [1], experiment


def test_a_rare_word_is_marked_undivided(local_demo):
    local_demo.induce("lion")
    entry = local_demo.entry("lion")
    assert entry.undivided and len(entry.senses) == 1
    assert not local_demo.entry("bank").undivided


@pytest.mark.parametrize("method", ["auto", "schutze"])
def test_more_senses_than_occurrences(local_demo, method):
    local_demo.induce("bicycle", method=method, senses=50)
    entry = local_demo.entry("bicycle")
    assert all(sense.occurrences > 0 for sense in entry.senses)
    assert sum(sense.occurrences for sense in entry.senses) <= entry.frequency


def test_odd_tokens_are_stored_and_shown(lexicon, db, run, write):
    text = f"apple <unk> NULL nan\0pear {'x' * 5000} \x1b[31m 😀 50% [/b] \\N apple\n"
    lexicon.build(write("a.txt", text), lang="en")
    counts = dict(lexicon.sql("SELECT word, frequency FROM word_counts").rows)
    counts.pop("n", None)  # The tagger may take it for "and".
    assert counts == {"apple": 2, "null": 1, "nan": 1, "pear": 1, "b": 1}
    for word in ("null", "nan", "pear"):
        assert run("show", word, "--json", "--db", db).json["word"] == word
        assert "\x1b" not in run("concordance", word, "--db", db).out


def test_the_views_agree_with_each_other(demo):
    def rows(query):
        return demo.sql(query).rows

    shares = rows("SELECT SUM(share) FROM sense_inventory WHERE kind = 'word' GROUP BY word")
    assert [total for (total,) in shares] == approx([1] * len(shares), abs=1e-3)
    entries = dict(rows("SELECT word, frequency FROM sense_inventory"))
    covered = {word for entry in entries for word in entry.split()}
    entries = {word: frequency for word, frequency in entries.items() if " " not in word}
    counted = dict(rows("SELECT word, frequency FROM word_counts WHERE frequency >= 2"))
    assert {word for word, frequency in counted.items() if frequency > 4} <= covered
    assert {word: entries[word] for word in entries if "-" not in word}.items() <= counted.items()
    sizes = dict(rows("SELECT sense_id, occurrences FROM sense_inventory"))
    assert all(re.fullmatch(r"s\d+", sense_id) for sense_id in sizes)
    assert sizes == dict(rows("SELECT sense_id, SUM(size) FROM context_clusters GROUP BY sense_id"))
    assert set(sizes) == {key for (key,) in rows("SELECT sense_id FROM sense_examples")}
    assert len(set(rows("SELECT word, label FROM sense_inventory"))) == len(sizes)


def test_examples_and_lines_trace_to_their_file_and_line(lexicon, write, sample):
    lines = sample.read_text("utf-8").splitlines()
    write("news/a.txt", "\n\n".join(lines[:100]))
    write("news/b.txt", "\n".join(lines[100:200]))
    lexicon.ingest("news", lang="en")
    lexicon.build(write("c.txt", "\n".join(lines[200:])))
    found = lexicon.concordance("bank", limit=None)
    assert len(found) == len(re.findall(r"(?i)\bbanks?\b", " ".join(lines)))
    sources = {(line.corpus, line.file) for line in found}
    assert sources == {("news", "news/a.txt"), ("news", "news/b.txt"), ("c", "c.txt")}
    for word in ("bank", "plant", "teacher"):
        for sense in lexicon.entry(word).senses:
            found += sense.examples + lexicon.concordance(word, sense=sense.sense_id)
    for line in found:
        assert_traces(line)


def test_a_word_in_a_wrapped_paragraph_traces_to_its_own_line(local, write, sample):
    lines = sample.read_text("utf-8").splitlines()
    text = "\n\n".join(textwrap.fill(" ".join(lines[i : i + 8]), 70) for i in range(0, 160, 8))
    assert local.ingest(write("a.txt", text), lang="en").corpus.segments == 20
    numbered = enumerate(text.split("\n"), 1)
    expected = [n for n, line in numbered for _ in re.findall(r"(?i)\bbanks?\b", line)]
    assert [line.line for line in local.concordance("bank", limit=None)] == expected


def test_a_form_gets_an_entry_of_its_own_when_asked(lexicon, write):
    lexicon.build(write("a.txt", "Sharp axes cut.\nAn axe fell.\nAxes cross graphs."), lang="en")
    assert (lexicon.entry("axes").word, lexicon.entry("axes").frequency) == ("axe", 3)
    lexicon.induce("axes")
    entry = lexicon.entry("Axes")
    assert (entry.word, entry.basis, entry.frequency) == ("axes", "form", 2)
    assert [line.form for line in lexicon.concordance("axes")] == ["axes", "Axes"]
    assert {a.word for a in lexicon.associates("axes")} == {"sharp", "cut", "cross", "graph"}
    assert lexicon.entry("axe").frequency == 3


def test_a_phrase_matches_in_any_inflection_within_a_paragraph(lexicon, write):
    text = "A power plant burns coal.\nPower plants smoke.\nMore power\nplant seeds, power a plant"
    lexicon.build(write("a.txt", text), lang="en")
    lexicon.induce(["power plant", "a power plant"])
    entry = lexicon.entry("Power  plant")
    assert (entry.word, entry.basis, entry.frequency) == ("power plant", "phrase", 2)
    lines = lexicon.concordance("power plant")
    assert [(line.form, line.line) for line in lines] == [("power plant", 1), ("Power plants", 2)]
    assert [e.form for e in lexicon.entry("a power plant").senses[0].examples] == ["A power plant"]
    with pytest.raises(UnknownWordError):
        lexicon.induce("coal plant")


def test_an_experiment_replaces_nothing(demo, contents):
    before = contents(demo)
    demo.induce("bank", method="schutze", senses=3, experiment="three")
    demo.induce(method="rapp", experiment="all")
    after = contents(demo)
    for view in ("sense_inventory", "sense_examples", "sense_descriptors", "descriptor_pairs"):
        assert after[view] == before[view]
    assert len(demo.entry("bank", experiment="three").senses) == 3
    assert [entry.word for entry in demo.entries(experiment="three")] == ["bank"]
    named = demo.sql("SELECT experiment FROM context_clusters WHERE word = 'bank'").rows
    assert set(named) == {(None,), ("three",), ("all",)}
    assert demo.status().stale == []
    with pytest.raises(NotFoundError, match="Experiments: all, three"):
        demo.entry("bank", experiment="four")


def test_inducing_one_word_leaves_the_others(demo):
    plant = demo.entry("plant")
    demo.induce("bank", method="schutze", senses=3)
    assert (len(demo.entry("bank").senses), demo.entry("plant")) == (3, plant)


def test_build_brings_stale_stages_up_to_date_with_their_settings(demo, write):
    demo.induce("banks", method="schutze")
    demo.vectors(space="own", weighting="entropy", window=3, dimensions=4)
    seen = demo.entry("bank").frequency
    assert (demo.status().stale, demo.build().induced) == ([], [])
    demo.ingest(write("more.txt", "Zebras drink by banks.\nA zebra ran.\nThe zebra slept."))
    assert demo.status().stale == ["vectors", "induce", "translate"]
    assert demo.entry("bank").frequency == seen
    demo.build()
    status = demo.status()
    assert status.stale == []
    assert [(s.window, s.dimensions) for s in status.spaces if s.name == "own"] == [(3, 4)]
    assert (demo.entry("bank").frequency, demo.entry("zebra").frequency) == (seen + 1, 3)
    assert demo.entry("banks").method == "schutze"
    demo.remove_corpus("more")
    demo.build()
    assert demo.entry("bank").frequency == seen
    with pytest.raises(UnknownWordError):
        demo.entry("zebra")


def test_a_new_space_or_setting_makes_the_senses_again(local_demo):
    local_demo.vectors(dimensions=8)
    assert local_demo.status().stale == ["induce", "translate"]
    assert len(local_demo.build(seed=5).induced) == 1
    assert local_demo.build(seed=5).induced == local_demo.build().induced == []
    assert local_demo.status().runs[-2].settings["seed"] == 5


def test_entries_by_filter(demo):
    rows = demo.sql("SELECT word, frequency FROM word_counts WHERE frequency >= 20").rows
    expected = [word for word, _ in sorted(rows, key=lambda row: (-row[1], row[0]))]
    assert [e.word for e in demo.entries(min_frequency=20)] == expected
    assert [e.word for e in demo.entries(limit=3)] == expected[:3]
    found = demo.entries(prefix="Ba", min_frequency=20, order="word")
    assert [e.word for e in found] == sorted(word for word in expected if word.startswith("ba"))
    assert demo.entries(prefix="%") == demo.entries(status="approved") == []
    split = demo.sql("SELECT word FROM sense_inventory GROUP BY word HAVING COUNT(*) > 1").rows
    assert {(e.word,) for e in demo.entries(min_senses=2)} == set(split)


def test_words_that_cannot_be_looked_up(demo):
    with pytest.raises(UnknownWordError) as error:
        demo.entry("bicylce")
    assert error.value.suggestions == ["bicycle"]
    for word in ("the", "of the", "", "a\0b", "x" * 5000):
        with pytest.raises(InputError):
            demo.entry(word)


def test_induce_follows_the_lexicons_granularity_and_seed(local_demo):
    local_demo.build(granularity=0.8, seed=3)
    run_id = local_demo.induce("banks").run_id
    [(settings,)] = local_demo.sql(f"SELECT settings FROM runs WHERE run_id = {run_id}").rows
    assert {"granularity": 0.8, "seed": 3}.items() <= json.loads(settings).items()
