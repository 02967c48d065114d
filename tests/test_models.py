"""`tag` works from stored models, which decisions and JSON exports keep."""

import base64
import graphlib
import json
import random
from pathlib import Path

import pytest

from lexbuilder import InputError, Lexicon

RIVER, MONEY = "The boat drifted to the bank of the river.", "The bank lent money to its customer."


def bank(lexicon, sentence):
    [word] = (word for word in lexicon.tag(sentence) if word.word == "bank")
    return word


def test_tag_reads_no_corpus(demo, demo_db, raw_sql, sides):
    before = list(demo.tag(sides[0]))
    for table in ("text_block", "word_vector", "cluster", "word"):
        raw_sql(demo_db, f"DELETE FROM {table}")
    assert list(demo.tag(sides[0])) == before
    assert (bank(demo, RIVER).translation, bank(demo, MONEY).translation) == ("rive", "banque")


def test_one_sentence_is_tagged_as_in_a_long_text(local_demo, sides):
    numbers = random.Random(0).sample(range(len(sides[0])), 8)
    together = list(local_demo.tag(sides[0]))
    for number in numbers:
        own = [word for word in together if word.line == number + 1]
        alone = list(local_demo.tag(sides[0][number]))
        assert [(w.sense_id, w.translation) for w in alone] == [
            (w.sense_id, w.translation) for w in own
        ]
        assert [w.confidence for w in alone] == pytest.approx(
            [w.confidence for w in own], abs=0.002
        )


def test_one_sentence_starts_no_compiler(local_demo, python):
    code = (
        "import sys, lexbuilder; print(len([*lexbuilder.Lexicon().tag(sys.argv[1])]), *sys.modules)"
    )
    count, *modules = python("-c", code, RIVER).out.split()
    assert int(count) > 1
    assert {"numba", "scipy", "simplemma"}.isdisjoint(modules)


def test_a_json_export_tags_without_its_corpus(local_demo, lexicon, sides):
    local_demo.export("all.json", include_proposed=True)
    lexicon.import_file("all.json")
    assert list(lexicon.tag(sides[0])) == list(local_demo.tag(sides[0]))


def test_a_merge_and_its_undo_change_what_tag_gives(demo):
    river, money = (bank(demo, sentence).sense_id for sentence in (RIVER, MONEY))
    demo.merge([money, river])
    assert (bank(demo, RIVER).sense_id, bank(demo, RIVER).translation) == (money, "rive")
    demo.undo()
    assert [bank(demo, sentence).sense_id for sentence in (RIVER, MONEY)] == [river, money]


def test_a_representation_goes_with_the_last_model_that_names_it(local_demo, raw_sql, write):
    [old] = raw_sql("lexicon.db", "SELECT DISTINCT key FROM representation")
    local_demo.build(write("more.txt", "The old bank was sold to a new owner.\n"), lang="en")
    [new] = raw_sql("lexicon.db", "SELECT DISTINCT key FROM representation")
    assert new != old


@pytest.mark.parametrize(
    ("field", "damage"),
    [("centres", lambda data: data[:-1]), ("associates", lambda data: b"\xff" * len(data))],
)
def test_a_damaged_model_is_refused(local_demo, field, damage):
    local_demo.export("bank.json", include_proposed=True, words=["bank"])
    held = json.loads(Path("bank.json").read_text("utf-8"))
    model = held["entries"][0]["senses"][0]["corpus"]["model"]
    model[field] = base64.b64encode(damage(base64.b64decode(model[field]))).decode()
    Path("bank.json").write_text(json.dumps(held), "utf-8")
    with Lexicon("new.db") as new, pytest.raises(InputError, match="does not fit"):
        new.import_file("bank.json")


def test_no_module_imports_itself_through_others():
    grimp = pytest.importorskip("grimp", reason="it comes with the lint extra")
    graph = grimp.build_graph("lexbuilder", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    del imports["lexbuilder"]  # It only names the public classes.
    assert len([*graphlib.TopologicalSorter(imports).static_order()]) > 300
