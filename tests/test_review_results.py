"""Decisions give the result that a reviewer means, in lists, labels, counts and `tag`."""

import pytest


def listed(lexicon, word, place=0):
    return [(t.translation, t.status) for t in lexicon.entry(word).senses[place].translations]


def counts(sense):
    return {t.translation: (t.count, t.probability) for t in sense.translations}


@pytest.fixture
def merged(demo):
    """One sense of bank, with a commoner and a rarer translation."""
    demo.merge(demo.entry("bank").senses)
    assert listed(demo, "bank") == [("banque", "proposed"), ("rive", "proposed")]
    return demo.entry("bank").senses[0].sense_id


@pytest.mark.parametrize("as_seen", [False, True])
def test_a_rejected_translation_that_is_typed_back_is_approved(demo, merged, as_seen):
    demo.reject(merged, translation="rive")
    sense = demo.entry("bank").senses[0] if as_seen else merged
    demo.edit(sense, translations=["banque", "rive"])
    assert dict(listed(demo, "bank"))["rive"] == "approved"


@pytest.mark.parametrize(
    "steps",
    [
        "reject rive, reopen rive",
        "approve rive, reopen rive",
        "reopen rive",
        "reject rive, approve, reopen rive",
        "reject rive, approve, approve rive",
        "approve, reject banque, approve banque",
    ],
)
def test_a_translation_comes_back_in_its_own_place(demo, merged, steps):
    for action, *text in map(str.split, steps.split(", ")):
        getattr(demo, action)(merged, translation=next(iter(text), None))
    demo.approve(merged)
    assert listed(demo, "bank") == [("banque", "approved"), ("rive", "approved")]
    query = "SELECT translation FROM approved_lexicon ORDER BY rank"
    assert demo.sql(query).rows == [("banque",), ("rive",)]


def test_a_merge_keeps_a_typed_label(demo):
    first, second = demo.entry("bank").senses
    demo.approve(first)
    demo.edit(second, label="typed")
    demo.merge([first.sense_id, second.sense_id])
    assert demo.entry("bank").senses[0].label == "typed"


@pytest.mark.parametrize("order", [1, -1])
def test_a_merge_takes_no_label_from_a_rejected_sense(demo, order):
    standing, rejected = demo.entry("bank").senses
    demo.edit(rejected, label="junk")
    demo.reject(rejected.sense_id)
    demo.merge([standing.sense_id, rejected.sense_id][::order])
    assert demo.entry("bank").senses[0].label == standing.label


def test_a_moved_line_takes_its_translation_along(demo):
    money, river = demo.entry("bank").senses
    pair, before = money.translations[0].examples[0], counts(money)["banque"][0]
    demo.move(money.sense_id, [pair.source], river.sense_id)
    money, river = demo.entry("bank").senses
    assert (counts(money)["banque"][0], counts(river)["banque"][0]) == (before - 1, 1)
    assert pair not in money.translations[0].examples
    assert [t.examples for t in river.translations if t.translation == "banque"] == [[pair]]
    assert sum(t.probability for t in river.translations) == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize("word", ["bank", "spring", "water", "court"])
def test_a_split_and_a_merge_give_the_same_percentages(demo, word):
    before = demo.entry(word).senses[0]
    change = demo.split(before.sense_id, [1])
    demo.merge([before.sense_id, *(one.sense_id for one in change.senses if not one.before)])
    [after] = (one for one in demo.entry(word).senses if one.sense_id == before.sense_id)
    assert counts(after) == counts(before)
    assert after.share == pytest.approx(before.share)


def test_a_kept_tagger_follows_decisions_and_builds(demo, write):
    tagger, line = demo.tagger(), ["The boat drifted to the muddy bank of the river."]

    def tagged():
        return next(one for one in tagger.tag_lines(line) if one.word == "bank")

    river = tagged().sense_id
    demo.edit(river, translations=["berge"])
    assert tagged().translation == "berge"
    demo.reject(river)
    assert tagged().sense_id != river
    demo.reopen(river)
    demo.build(write("more.txt", "We saw a zeppelin.\n" * 9))
    assert tagged().sense_id == river
    assert "zeppelin" in [one.word for one in tagger.tag_lines(["A zeppelin."])]


@pytest.mark.parametrize("whole", [False, True])
def test_an_undone_import_leaves_no_headword(demo, write, whole):
    before = [entry.word for entry in demo.entries()]
    terms = "en\tfr\nofficial seal\tcachet\ncooperative\tcoopérative\nbank\tétablissement\n"
    demo.import_file(write("terms.tsv", terms))
    demo.build(seed=1 if whole else None)
    assert demo.entry("cooperative").frequency == 1
    demo.undo()
    demo.build()
    assert [entry.word for entry in demo.entries()] == before
