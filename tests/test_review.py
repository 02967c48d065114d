"""Each decision, its history and its undo, and two reviewers at once."""

import os
import pty
import select
import subprocess
import sys
import termios
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest

from lexbuilder import ConflictError, InputError, Lexicon, NotFoundError, Seen
from lexbuilder.cli.review_screen import Screen


def chosen(sense):
    return [(one.translation, str(one.status)) for one in sense.translations]


def approved(lexicon):
    return sorted(lexicon.sql("SELECT word, translation FROM approved_lexicon").rows)


def lines_of(lexicon, word):
    return [
        {line.line for line in lexicon.concordance(word, sense=sense.sense_id, limit=None)}
        for sense in lexicon.entry(word).senses
    ]


@pytest.fixture
def whole(demo):
    """Plant as one sense, which translates as plante and usine."""
    demo.induce("plant", senses=1)
    return demo.entry("plant").senses[0]


def test_approval_takes_the_translations_shown_and_no_others(demo):
    seen = demo.entry("plant").senses[0]
    demo.induce("plant", senses=1)
    demo.approve(seen)
    [sense] = demo.entry("plant").senses
    assert (sense.status, chosen(sense)) == (
        "approved",
        [("plante", "approved"), ("usine", "proposed")],
    )
    assert approved(demo) == [("plant", "plante")]


def test_a_translation_is_decided_apart_from_its_sense(demo, whole):
    demo.reject(whole.sense_id, translation="Plante")
    demo.approve(whole.sense_id)
    assert chosen(demo.entry("plant").senses[0]) == [("usine", "approved"), ("plante", "rejected")]
    rows = demo.sql(
        "SELECT translation, status, count FROM sense_translations WHERE word = 'plant'"
    )
    assert sorted(rows.rows) == [("plante", "rejected", 25), ("usine", "approved", 19)]
    demo.reopen(whole.sense_id)
    assert approved(demo) == []
    with pytest.raises(NotFoundError, match="It has: usine, plante"):
        demo.approve(whole.sense_id, translation="fabrique")


def test_translations_are_added_changed_and_reordered(demo, whole):
    def edit(**changes):
        demo.edit(demo.entry("plant").senses[0], **changes)
        return [
            (t.translation, t.grammar, t.status[0])
            for t in demo.entry("plant").senses[0].translations
        ]

    assert edit(translations=["usine {Fem.}", "plante"]) == [
        ("usine", "f", "p"),
        ("plante", "noun f", "p"),
    ]
    assert edit(add_translations=["vegetal"])[2] == ("vegetal", "", "a")
    assert edit(change_translations={"vegetal": "végétal {m}"})[2:] == [("végétal", "m", "a")]
    assert edit(change_translations={"usine": "fabrique"}) == [
        ("fabrique", "", "a"),
        ("plante", "noun f", "p"),
        ("végétal", "m", "a"),
        ("usine", "f", "r"),
    ]
    assert edit(add_translations=["Werk {nt}"], to="de")[0] == ("Werk", "nt", "a")
    with pytest.raises(InputError, match="--to: de, fr"):
        edit(add_translations=["x"])


def test_history_has_who_when_and_both_values(demo_db, run):
    sense = run("show", "plant", "--json", "--db", demo_db).json["senses"][1]
    key, text = sense["sense_id"], "a'); DROP TABLE entry; --\n\x1b[31m"
    edit = ["--label", "factory", "--pos", "V", "--note", text, "--headword", "Plant"]
    run("sense", "edit", key, *edit, "--reviewer", "Ana", "--db", demo_db)
    assert run("sense", "edit", key, *edit, "--db", demo_db).out == "Nothing changed.\n"
    [change] = run("history", "plants", "--json", "--db", demo_db).json
    [changed] = change["senses"]
    assert (change["reviewer"], change["action"], change["made_at"][-6:]) == (
        "Ana",
        "edit",
        "+00:00",
    )
    assert changed["before"] == {
        "label": sense["label"],
        "headword": "",
        "part_of_speech": "noun",
        "note": "",
    }
    assert changed["after"] == {
        "label": "factory",
        "headword": "Plant",
        "part_of_speech": "verb",
        "note": text,
    }
    assert run("history", "bank", "--json", "--db", demo_db).json == []
    for command in (["history", key], ["show", "plant"]):
        shown = run(*command, "--db", demo_db).out
        assert "factory" in shown and "\x1b" not in shown


def test_merging_adds_up_and_splitting_parts_again(demo):
    before, (garden, factory) = lines_of(demo, "plant"), demo.entry("plant").senses
    demo.approve(factory)
    demo.merge([garden.sense_id, factory.sense_id])
    [merged] = demo.entry("plant").senses
    assert (merged.sense_id, merged.status, merged.share, merged.occurrences) == (
        garden.sense_id,
        "approved",
        1,
        44,
    )
    assert [(t.translation, t.count, t.probability) for t in merged.translations] == [
        ("usine", 19, 0.4318),
        ("plante", 25, 0.5682),
    ]
    assert "plant" not in [entry.word for entry in demo.entries(translations_differ=True)]
    demo.split(merged)
    stayed, left = demo.entry("plant").senses
    assert lines_of(demo, "plant") == before
    assert (chosen(stayed), chosen(left)) == ([("plante", "proposed")], [("usine", "approved")])
    assert left.sense_id not in (garden.sense_id, factory.sense_id)
    assert "worker" in left.descriptors and left.share == pytest.approx(factory.share)


def test_a_split_follows_the_chosen_examples(local_demo):
    before = lines_of(local_demo, "plant")
    local_demo.induce("plant", senses=1)
    [whole] = local_demo.entry("plant").senses
    local_demo.split(whole, [f"sample.en.txt:{line}" for line in sorted(before[1])[:2]])
    assert len(lines_of(local_demo, "plant")[1] ^ before[1]) <= 2


def test_an_example_is_moved_or_pinned_for_good(demo):
    garden, factory = demo.entry("plant").senses
    line = garden.examples[1].line
    other = min(lines_of(demo, "plant")[0] - {one.line for one in garden.examples})
    demo.move(garden, [2], factory)
    demo.pin(garden.sense_id, [f"sample.en.txt:{other}"])
    demo.induce(seed=4)
    garden, factory = demo.entry("plant").senses
    assert (garden.examples[0].line, garden.examples[0].pinned) == (other, True)
    assert [line in own for own in lines_of(demo, "plant")] == [False, True]
    assert [line in [e.line for e in s.examples] for s in (garden, factory)] == [False, True]
    query = "SELECT line FROM sense_examples WHERE word = 'plant' AND pinned = 1"
    assert demo.sql(query).rows == [(other,)]
    for name in (99, "sample.en.txt:1", "other.txt:88", 2**41):
        with pytest.raises(NotFoundError, match="has no example"):
            demo.pin(garden, [name])


def test_a_sense_is_added_even_for_a_word_that_the_corpus_lacks(demo):
    demo.add("Zebra crossing", "on a road", translations=["passage piéton {m}"])
    demo.add("plants", "spy", translations=["taupe"])
    demo.build()
    assert demo.status().stale == []
    assert approved(demo) == [("plant", "taupe"), ("zebra crossing", "passage piéton")]
    assert [sense.occurrences for sense in demo.entry("plant").senses] == [25, 19, 0]
    demo.undo(1)
    with pytest.raises(NotFoundError):
        demo.entry("zebra crossing")


ACTIONS = {
    "approve": lambda lexicon, a, b: lexicon.approve([a, b]),
    "edit": lambda lexicon, a, b: lexicon.edit(a, label="x", translations=["y"]),
    "merge": lambda lexicon, a, b: lexicon.merge([b, a]),
    "split": lambda lexicon, a, b: lexicon.split(a),
    "move": lambda lexicon, a, b: lexicon.move(a, [1], b),
    "pin": lambda lexicon, a, b: lexicon.pin(a, [3]),
    "add": lambda lexicon, a, b: lexicon.add("plant", "spy"),
}


def test_every_change_is_undone_and_redone_exactly(demo):
    def state():
        return demo.entry("plant"), lines_of(demo, "plant"), demo.entries(translations_differ=True)

    before = state()
    for name, act in ACTIONS.items():
        change = act(demo, *before[0].senses)
        after = state()
        undone = demo.undo()
        assert (undone.undoes, state()) == (change.change_id, before), name
        with pytest.raises(InputError, match=f"undone by change {undone.change_id}"):
            demo.undo(change.change_id)
        demo.undo(undone.change_id)
        assert state() == after != before, name
        assert demo.undo().undoes == change.change_id


def test_undo_leaves_later_changes_or_names_the_one_in_the_way(demo):
    garden, factory = (sense.sense_id for sense in demo.entry("plant").senses)
    label, status = demo.edit(garden, label="one"), demo.approve(garden)
    relabel = demo.edit(garden, label="two")
    demo.undo(status.change_id)
    sense = demo.entry("plant").senses[0]
    assert (sense.label, sense.status, chosen(sense)) == (
        "two",
        "proposed",
        [("plante", "proposed")],
    )
    with pytest.raises(
        ConflictError, match=rf"change {relabel.change_id} \(edit by .* is in the way"
    ):
        demo.undo(label.change_id)
    merge = demo.merge([factory, garden])
    with pytest.raises(ConflictError, match=rf"change {merge.change_id} \(merge"):
        demo.undo(relabel.change_id)
    with pytest.raises(NotFoundError, match=f"undo {merge.change_id}"):
        demo.approve(garden)


def test_a_save_over_anothers_change_is_a_conflict_that_shows_both(demo, demo_db, run):
    garden, factory = demo.entry("plant").senses
    with Lexicon(demo_db, reviewer="Bo") as other:
        other.edit(garden, label="theirs")
    with pytest.raises(ConflictError, match=r"by Bo.*→ theirs.*Yours: label: mine") as error:
        demo.edit(garden, label="mine")
    [conflict] = error.value.conflicts
    assert (conflict.theirs[0].senses[0].after, conflict.yours) == (
        {"label": "theirs"},
        {"label": "mine"},
    )
    with pytest.raises(ConflictError):
        demo.approve([factory, garden])
    run("sense", "reject", garden.sense_id, "--if-version", 0, "--db", demo_db, code=1)
    assert len(demo.history()) == 1
    with pytest.raises(NotFoundError, match="no change left"):
        demo.undo()


def test_of_reviewers_who_save_at_once_none_is_overwritten(demo, demo_db):
    key = demo.entry("plant").senses[0].sense_id

    def sign(name):
        with Lexicon(demo_db, reviewer=name) as own:
            while True:
                sense = own.entry("plant").senses[0]
                try:
                    return own.edit(sense, note=f"{sense.note} {name}")
                except ConflictError:
                    pass

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(sign, "abcdef"))
    assert sorted(demo.entry("plant").senses[0].note.split()) == list("abcdef")
    assert [change.change_id for change in demo.history(key)] == [6, 5, 4, 3, 2, 1]


def test_bulk_approval_previews_and_is_one_step(local_demo, run, write):
    command = ["sense", "approve", "--all", "--words", write("w.txt", "Plants\n\nbank\nzebra\n")]
    preview = run(*command)
    assert "4 senses of 2 words" in preview.out and "zebra" in preview.err
    assert approved(local_demo) == []
    run(*command, "--yes")
    assert approved(local_demo) == [
        ("bank", "banque"),
        ("bank", "rive"),
        ("plant", "plante"),
        ("plant", "usine"),
    ]
    assert local_demo.status().inventories[0].approved == 4
    run("undo")
    assert approved(local_demo) == []


def test_mistakes_get_one_line_and_change_nothing(local_demo, run):
    a, b = (sense.sense_id for sense in local_demo.entry("plant").senses)
    other = local_demo.entry("bank").senses[0].sense_id
    for command in [
        ["approve"],
        ["approve", "plant"],
        ["approve", a, "s99999"],
        ["approve", a, "--prefix", "p"],
        ["reject", a, "--to", "fr"],
        ["edit", a, "--label", " "],
        ["edit", a, "--note", "x" * 20_000],
        ["edit", a, "--translation", "x {n}"],
        ["edit", a, "--change", "plante"],
        ["merge", a, a],
        ["merge", a, other],
        ["move", a, "1", "--into", other],
        ["move", a, "first", "--into", b],
        ["add", "", "--label", "x"],
        ["approve", a, "--reviewer", "a\nb"],
    ]:
        run("sense", *command, code=1)
    run("undo", 7, code=1)
    assert local_demo.history() == []


def test_review_takes_a_key_a_decision_and_resumes(local_demo, run):
    queue = run("review", "--json").json
    assert queue[:3] == [entry.word for entry in local_demo.entries(order="useful", limit=3)]
    differ = ["review", "--translations-differ"]
    queue = run(*differ, "--json").json
    run(*differ, stdin="ar\nn\n1el\nmine\nA\nAuq")
    assert [s.status for s in local_demo.entry(queue[0]).senses] == ["approved", "rejected"]
    edited = local_demo.entry(queue[2]).senses[0]
    assert (edited.label, edited.status, edited.translations[-1].status) == (
        "mine",
        "approved",
        "rejected",
    )
    resumed = run(*differ, "--json").json
    assert (resumed[0], resumed[-1]) == (queue[3], queue[1])
    assert run(*differ, "--json", "--reviewer", "Bo").json[0] == queue[1]
    assert run("review", "--json", "--status", "rejected").json == queue[:1]


def test_review_in_a_real_terminal(local_demo):
    second = local_demo.entry("plant").senses[1].sense_id
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "lexbuilder", "review", "plant"]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
    try:
        for awaited, keys in [
            ("q quit", "m"),
            ("Merge with", f"{second}\r"),
            ("Merge:", "t"),
            ("; usine {noun f}", "; pied\r"),
            ("Edit:", "\r"),
            ("last entry", "q"),
        ]:
            shown, deadline = b"", time.monotonic() + 30
            # Keys that come before the program asks for one are dropped.
            while awaited.encode() not in shown or termios.tcgetattr(theirs)[3] & termios.ICANON:
                assert time.monotonic() < deadline, shown.decode()
                if select.select([ours], [], [], 0.01)[0]:
                    shown += os.read(ours, 65536)
            os.write(ours, keys.encode())
        assert process.wait(30) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
    assert approved(local_demo) == [("plant", "pied"), ("plant", "plante"), ("plant", "usine")]


def test_a_typed_list_is_approved_and_so_is_an_approved_senses(demo, whole):
    demo.edit(whole.sense_id, translations=["usine", "plante"])
    assert chosen(demo.entry("plant").senses[0]) == [("usine", "approved"), ("plante", "approved")]
    demo.undo()
    demo.approve(Seen(whole.sense_id, translations=[("fr", "usine")]))
    demo.edit(demo.entry("plant").senses[0], translations=["plante", "usine"])
    assert chosen(demo.entry("plant").senses[0]) == [("plante", "approved"), ("usine", "approved")]


def test_undo_is_blocked_by_a_later_change_that_set_the_same_value_again(local_demo):
    key = local_demo.entry("plant").senses[0].sense_id
    first, _, last = local_demo.approve(key), local_demo.reject(key), local_demo.approve(key)
    with pytest.raises(ConflictError, match=f"change {last.change_id} "):
        local_demo.undo(first.change_id)


def test_a_merge_that_is_undone_after_a_build_is_built_again(local_demo, write):
    merge = local_demo.merge(local_demo.entry("plant").senses)
    local_demo.build(write("a.txt", "The workers at the plant want their jobs."))
    local_demo.undo(merge.change_id)
    assert local_demo.status().stale == ["induce", "translate"]
    local_demo.build()
    sizes = [sense.occurrences for sense in local_demo.entry("plant").senses]
    assert (len(sizes), sum(sizes)) == (2, 45)


def test_a_rejected_senses_translations_are_not_approved_by_a_merge(local_demo):
    garden, factory = (sense.sense_id for sense in local_demo.entry("plant").senses)
    local_demo.approve([garden, factory])
    local_demo.reject(factory)
    local_demo.merge([factory, garden])
    assert approved(local_demo) == [("plant", "plante")]


def test_an_approved_sense_is_queued_again_for_a_new_language(demo, write):
    demo.approve(demo.entry("kitchen").senses)
    assert demo.queue(words=["kitchen"], status="proposed") == []
    pairs = "".join(f"The kitchen {n}\tLa cocina {n}\n" for n in range(9))
    demo.build(write("es.tsv", pairs), to="es")
    queues = [demo.queue(words=["kitchen"], status="proposed", to=to) for to in (None, "es", "fr")]
    assert queues == [["kitchen"], ["kitchen"], []]
    [sense] = demo.entry("kitchen").senses
    assert sense.awaits_review
    demo.reject(sense, translation="cocina")
    assert demo.queue(words=["kitchen"], status="proposed") == []


def test_a_reviewed_word_keeps_its_lines_under_another_lemma(local_demo, write):
    local_demo.approve(local_demo.entry("plant").senses)
    local_demo.build(lemmas=write("lemmas.tsv", "plant\therb\nplants\therb\n"))
    assert all(sense.occurrences for sense in local_demo.entry("plant").senses)


def test_ranks_in_the_views_run_from_1_with_the_rejected_last(demo, whole):
    demo.reject(whole.sense_id, translation="plante")
    demo.edit(whole.sense_id, add_translations="fabrique {f}; atelier")
    demo.approve(Seen(whole.sense_id, translations=[]))

    def ranked(view):
        return demo.sql(
            f"SELECT rank, translation FROM {view} WHERE word = 'plant' ORDER BY 1"
        ).rows

    every = [(1, "fabrique"), (2, "atelier"), (3, "usine"), (4, "plante")]
    assert [one.translation for one in demo.entry("plant").senses[0].translations] == [
        text for _, text in every
    ]
    assert (ranked("sense_translations"), ranked("approved_lexicon")) == (every, every[:2])


@pytest.mark.parametrize("rows", [12, 18, 26, 80])
def test_the_chosen_sense_stays_in_view_in_a_small_terminal(local_demo, monkeypatch, rows):
    monkeypatch.setenv("LINES", str(rows))
    monkeypatch.setenv("COLUMNS", "200")
    for number in range(8):
        local_demo.add("plant", f"added {number}", translations=["taupe"])
    text = Screen(local_demo.entry("plant"), 5, {5: "new sense"}, "1 of 1", "").fitted()
    [chosen] = [line for line in text.splitlines() if line.startswith("▶")]
    assert len(text.splitlines()) < rows and "plant" in text.splitlines()[0]
    assert "new sense" in chosen and ("more, which" in text) == (rows < 26)


def test_review_since_opens_on_the_sense_that_changed(local_demo, run, write):
    words = ["secret", "enemy", "embassy", "agent", "police", "informer", "spy"]
    local_demo.build(
        write(
            "more.txt",
            "".join(f"The {a} was a plant of the {b} {c}.\n" for a, b, c in permutations(words, 3)),
        )
    )
    shown = run("review", "plant", "--since", "last", stdin="q").out
    rows = {line[2:].split()[0]: line for line in shown.splitlines() if line[2:].strip()}
    changed = local_demo.select(words="plant", since="last")[0].senses
    assert all(sense.change and sense.change in rows[sense.sense_id] for sense in changed)
    assert "▶" in [rows[sense.sense_id][0] for sense in changed]


@pytest.mark.parametrize(("new", "grammar"), [("fábrica", "f"), ("taller", "")])
def test_only_a_respelling_keeps_its_grammar(local_demo, new, grammar):
    key = local_demo.add("plant", "works", translations=["fabrica {f}"], to="es").senses[0].sense_id
    local_demo.edit(key, change_translations={"fabrica": new})
    [one] = local_demo.entry("plant").senses[-1].translations
    assert (one.translation, one.grammar) == (new, grammar)
