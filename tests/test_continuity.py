"""What a later run does with the senses of an earlier one."""

import pytest
from test_auto import background, lines, tag
from test_database import AtStep

from lexbuilder import Lexicon

RIVER = "The otter and the reed by the bank with the trout in the mud."


def add(lexicon, write, name, **uses):
    text = [
        line for topic, count in uses.items() for line in lines(topic, "by the bank", count, name)
    ]
    lexicon.build(write(f"{name}.txt", "\n".join(text)), lang="en")
    return lexicon.entry("bank").senses


def summary(senses):
    return [(sense.sense_id, str(sense.status), sense.occurrences) for sense in senses]


@pytest.fixture
def two(local, write):
    """Bank with 60 lines on money and 40 on rivers."""
    local.ingest(write("background.txt", "\n".join(background())), lang="en")
    return add(local, write, "first", money=60, river=40)


def test_senses_found_again_keep_their_ids_and_a_new_one_is_listed(local, write, two):
    run = local.status().runs[-1].run_id
    money, river, garden = add(local, write, "second", money=30, river=30, garden=30)
    assert summary([money, river]) == [
        (two[0].sense_id, "proposed", 90),
        (two[1].sense_id, "proposed", 70),
    ]
    for since in (run, "last"):
        [entry] = local.select(since=since, words=["bank"])
        assert [sense.sense_id for sense in entry.senses] == [garden.sense_id]
    assert local.entries(since=local.status().runs[-1].run_id) == []


def test_new_lines_join_reviewed_senses_and_a_rejected_one_stays_away(local, write, two):
    local.approve(two[0])
    local.reject(two[1])
    *old, garden = add(local, write, "second", money=30, river=30, garden=30)
    assert summary(old) == [(two[0].sense_id, "approved", 90), (two[1].sense_id, "rejected", 70)]
    assert (garden.status, garden.occurrences) == ("proposed", 30)
    assert [(s.label, s.examples) for s in old] == [(s.label, s.examples) for s in two]


def test_merged_senses_stay_merged(local, write, two):
    local.merge(two)
    assert summary(add(local, write, "second", money=30, river=30)) == [
        (two[0].sense_id, "proposed", 160)
    ]


@pytest.mark.parametrize(
    "options", [{"senses": 1}, {"method": "schutze", "senses": 1}, {"senses": 5}]
)
def test_split_senses_stay_split(local, write, two, options):
    local.merge(two)
    local.split(two[0].sense_id)
    ids = [sense.sense_id for sense in local.entry("bank").senses]
    local.ingest(write("b.txt", "\n".join(lines("river", "by the bank", 10, 1))))
    local.induce("bank", **options)
    assert summary(local.entry("bank").senses) == [
        (ids[0], "proposed", 60),
        (ids[1], "proposed", 50),
    ]


def test_a_reviewed_sense_outlives_its_corpus_and_finds_lines_in_the_next(local, write, two):
    local.approve(two[1])
    local.remove_corpus("first")
    money, river = add(local, write, "second", money=50)
    assert (money.status, money.occurrences, river.share) == ("proposed", 50, 0)
    assert (river.sense_id, river.status, river.examples) == (
        two[1].sense_id,
        "approved",
        two[1].examples,
    )
    assert tag(local, "bank", RIVER) == river.sense_id
    assert summary(add(local, write, "third", river=30))[1:] == [(river.sense_id, "approved", 30)]


def test_reviewed_senses_outlive_the_last_corpus(demo, sample):
    garden, factory = demo.entry("plant").senses
    demo.approve(factory)
    demo.remove_corpus("demo")
    assert [entry.word for entry in demo.entries()] == ["plant"]
    assert demo.sql("SELECT sense_id, translation FROM approved_lexicon").rows == [
        (factory.sense_id, "usine")
    ]
    assert demo.entry("plant").senses[0].examples == factory.examples
    demo.build_demo()
    new, kept = demo.entry("plant").senses
    assert summary([kept]) == [(factory.sense_id, "approved", 19)]
    assert new.sense_id != garden.sense_id and new.occurrences == 25


def test_an_added_sense_finds_the_lines_like_its_examples(local, write, two):
    change = local.add("bank", "of flowers", sentences=lines("garden", "by the bank", 2, 9))
    added = add(local, write, "second", garden=30)[-1]
    assert (added.sense_id, added.label, added.occurrences) == (
        change.senses[0].sense_id,
        "of flowers",
        30,
    )


@pytest.mark.parametrize("step", ["Finding senses", "Translating"])
def test_decisions_made_during_a_build_are_kept(demo, demo_db, step):
    garden, factory = demo.entry("plant").senses
    senses = [sense for entry in demo.select(min_frequency=6) for sense in entry.senses]
    waiting = [
        lambda: (
            demo.approve(senses),
            demo.merge([garden.sense_id, factory.sense_id]),
            demo.add("zebra", "z"),
        )
    ]
    progress = AtStep(step, lambda: waiting and waiting.pop()())
    with Lexicon(demo_db, progress=progress) as builder:
        builder.build(seed=2, granularity=0.45)
    assert len(senses) > 50 and demo.status().inventories[0].approved == len(senses)
    [merged] = demo.entry("plant").senses
    assert [(one.translation, one.count) for one in merged.translations] == [
        ("plante", 25),
        ("usine", 19),
    ]
    rows = demo.sql("SELECT COUNT(*) FROM sense_inventory WHERE status = 'approved'").rows
    assert rows == [(len(senses),)]


def test_a_new_main_translation_is_listed_as_a_shift(local_demo, write):
    pairs = [(f"The kitchen of {n} rooms", f"La kitchenette de {n} pièces") for n in range(30)]
    local_demo.build(write("a.tsv", "".join(f"{a}\t{b}\n" for a, b in pairs)), to="fr")
    changed = {entry.word for entry in local_demo.entries(since="last")}
    assert "kitchen" in changed and not {"plant", "bicycle"} & changed
