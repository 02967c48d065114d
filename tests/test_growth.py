"""A build after a little more text does only what that text calls for."""

import pytest

from lexbuilder.stages import growth

EN_FR = {"lang": "en", "to": "fr"}
MORE = [
    ("The zeppelin landed beside the bank.", "Le zeppelin a atterri près de la banque."),
    ("A zeppelin is slow and quiet.", "Un zeppelin est lent et silencieux."),
    ("We painted the zeppelin twice.", "Nous avons peint le zeppelin deux fois."),
    ("The bicycle stood in the garden.", "Le vélo était dans le jardin."),
    ("Her bicycle has a new wheel.", "Son vélo a une nouvelle roue."),
]


@pytest.fixture(autouse=True)
def _any_size_counts_as_large(monkeypatch):
    monkeypatch.setattr(growth, "FEWEST_WORDS", 0)


def more(write, name="more.tsv", pairs=MORE):
    return write(name, "".join(f"{source}\t{target}\n" for source, target in pairs))


def test_only_new_entries_and_those_that_grew_are_analysed(demo, write):
    bank, bicycle, seal = (demo.entry(word) for word in ("bank", "bicycle", "seal"))
    demo.approve(bicycle.senses[0].sense_id)
    built = demo.build(more(write), **EN_FR)
    [induced], [translated] = built.induced, built.translated
    assert built.spaces == [] and induced.entries == translated.entries < induced.kept / 10
    assert demo.entry("seal") == seal
    assert demo.entry("bank").frequency == bank.frequency + 1
    assert demo.entry("bank").senses == bank.senses
    grown = demo.entry("bicycle")
    assert (grown.run_id, grown.frequency) == (induced.run_id, bicycle.frequency + 2)
    assert grown.senses[0].status == "approved"
    assert demo.entry("zeppelin").senses[0].translations[0].translation == "zeppelin"
    assert demo.status().stale == [] and demo.build().induced == []
    assert {one.word: one.changes for one in demo.entries(since="last")}["zeppelin"] == [
        "new sense"
    ]
    assert demo.entries(since="last", words=["bank", "bicycle", "seal"]) == []


def test_list_gives_the_reason(local_demo, write, run):
    local_demo.build(more(write), **EN_FR)
    [row] = [x for x in run("list", "--since", "last").out.splitlines() if "zeppelin" in x]
    assert "new sense" in row and "change" not in run("list").out.splitlines()[0]


def test_small_additions_add_up(local_demo, write):
    first = local_demo.entry("bank")
    places = ["harbour", "market", "school", "bridge", "tower"]
    for number, place in enumerate(places, 1):
        local_demo.build(write(f"{place}.txt", f"The bank is by the {place}."), lang="en")
        is_due = number >= growth.GROWTH * first.frequency
        assert (local_demo.entry("bank").run_id != first.run_id) == is_due
    assert is_due


def test_much_text_other_settings_or_less_text_build_everything(local_demo, write, sides):
    before = local_demo.entry("bank").frequency
    assert local_demo.build(more(write), **EN_FR).induced[0].kept
    local_demo.remove_corpus("more")
    assert local_demo.status().stale == ["vectors", "induce", "translate"]
    assert not local_demo.build().induced[0].kept
    assert local_demo.entry("bank").frequency == before
    assert not local_demo.build(more(write), granularity=0.6, **EN_FR).induced[0].kept
    much = "\n".join(f"Yesterday {line.lower()}" for line in sides[0][:50])
    built = local_demo.build(write("much.txt", much), lang="en")
    assert built.spaces and not built.induced[0].kept


def test_a_word_is_analysed_again_if_its_few_translated_uses_grow(local, write, sides):
    local.build("c.en", lang="en")
    [induced] = local.build(more(write), **EN_FR).induced
    assert induced.kept and local.entry("bank").run_id == induced.run_id
