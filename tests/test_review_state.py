"""Random decisions, undos, ingests and runs: no decision is lost, and no id is used twice.

LEXBUILDER_TEST_SEEDS runs that many sequences on each database, in place of the usual few.
"""

import os
import random
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from test_auto import background, lines
from test_database import AtStep

from lexbuilder import ConflictError, InputError, Lexicon, NotFoundError

WORDS = ["bank", "bar"]
USES = {
    ("bank", "money"): "banque",
    ("bank", "river"): "rive",
    ("bar", "policy"): "barreau",
    ("bar", "garden"): "barre",
}
FURTHER = [("bank", "garden"), ("bank", "money"), ("bar", "fiction"), ("bar", "policy")]
RUNS = [
    {},
    {"seed": 1},
    {"granularity": 0.9},
    {"granularity": 0},
    {"method": "schutze"},
    {"method": "rapp"},
]

SEEDS = range(int(os.environ.get("LEXBUILDER_TEST_SEEDS", "2")))
STEPS = 25
PICKS = range(12)
TEXTS = ["one", "two", "=1+1", "ẞ 語"]
BOTH = [False, True]
RULES = []


def rule(**choices):
    """A step that may be taken, with one of these values for each argument."""

    def register(step):
        RULES.append((step, choices))
        return step

    return register


def add_first_corpus(lexicon):
    pairs = [
        (line, into)
        for (word, topic), into in USES.items()
        for line in lines(topic, f"by the {word}", 30)
    ]
    Path("first.tsv").write_text("".join(f"{line}\tvoici {into}\n" for line, into in pairs))
    Path("links").write_text("10-1\n" * len(pairs))
    lexicon.ingest("first.tsv", lang="en", to="fr", alignments="links")


def peoples_work(sense):
    chosen = [(t.translation, t.status) for t in sense.translations if t.status != "proposed"]
    pinned = [(e.file, e.left_context) for e in sense.examples if e.pinned]
    return sense.version, sense.status, sense.label, sense.note, chosen, sorted(pinned)


class Review:
    def __init__(self, location, lexicon):
        self.location, self.lexicon = location, lexicon
        self.expected = {}
        self.words = {}
        self.replaced = set()
        self.changes = []
        self.files = 0
        self.no_id_is_used_twice()

    def senses(self, word=None):
        found = self.lexicon.select(words=[word] if word else WORDS)
        return {s.sense_id: s for e in found for s in self.lexicon.entry(e.word).senses}

    def reviewed(self):
        return {key: peoples_work(sense) for key, sense in self.senses().items() if sense.version}

    def owners(self):
        """The sense of each occurrence."""
        query = "SELECT sense_id, occurrences FROM context_clusters WHERE word IN ('bank', 'bar')"
        rows = self.lexicon.sql(query).rows
        return {
            address: key for key, blob in rows for address in np.frombuffer(blob, "<i8").tolist()
        }

    def pick(self, number, word=None):
        senses = list(self.senses(word).values())
        return senses[number % len(senses)] if senses else None

    def decide(self, act):
        """Only the senses that the change names may differ afterwards."""
        before = self.reviewed()
        try:
            change = act()
        except InputError:
            assert self.reviewed() == before
            return None
        self.expected = self.reviewed()
        named = {one.sense_id for one in change.senses}
        assert {k for k in before | self.expected if before.get(k) != self.expected.get(k)} <= named
        if change.change_id:
            self.changes.append((change, before))
        return change

    def run(self, act):
        ids, owners = set(self.senses()), self.owners()
        act()
        assert self.reviewed() == self.expected
        moved = {owners[a] for a, key in self.owners().items() if owners.get(a, key) != key}
        assert not moved & set(self.expected)
        self.replaced |= ids - set(self.senses())

    @rule(number=PICKS, action=["approve", "reject", "reopen"])
    def set_status(self, number, action):
        if sense := self.pick(number):
            self.decide(partial(getattr(self.lexicon, action), sense))
            status = {"approve": "approved", "reject": "rejected", "reopen": "proposed"}[action]
            assert self.senses()[sense.sense_id].status == status

    @rule(number=PICKS, text=TEXTS, field=["label", "note", "translations"])
    def edit(self, number, text, field):
        if sense := self.pick(number):
            value = [text] if field == "translations" else text
            self.decide(partial(self.lexicon.edit, sense, to="fr", **{field: value}))
            assert text in repr(peoples_work(self.senses()[sense.sense_id]))

    @rule(word=WORDS, first=PICKS, second=PICKS, moves=BOTH)
    def merge_or_move(self, word, first, second, moves):
        one, other = self.pick(first, word), self.pick(second, word)
        if one and not moves:
            self.decide(partial(self.lexicon.merge, [one, other]))
        elif one and one.examples:
            self.decide(partial(self.lexicon.move, one, [1], other))

    @rule(number=PICKS, by_example=BOTH)
    def split(self, number, by_example):
        if (sense := self.pick(number)) and self.lexicon.corpora():
            self.decide(partial(self.lexicon.split, sense, sense.examples[:by_example]))

    @rule(number=PICKS)
    def pin(self, number):
        if (sense := self.pick(number)) and sense.examples:
            self.decide(partial(self.lexicon.pin, sense, sense.examples[-1:]))

    @rule(word=WORDS, label=TEXTS)
    def add(self, word, label):
        sentences = lines("fiction", f"by the {word}", 2)
        self.decide(partial(self.lexicon.add, word, label, sentences=sentences))

    @rule(back=[1, 1, 2, 3, 4])
    def undo(self, back):
        if len(self.changes) < back:
            return
        change, before = self.changes[-back]
        try:
            undone = self.decide(partial(self.lexicon.undo, change.change_id))
        except ConflictError as error:
            later = [one.change_id for c in error.conflicts for one in c.theirs]
            gone = {one.sense_id for one in change.senses} & self.replaced
            assert min(later) > change.change_id if later else gone
            assert self.reviewed() == self.expected
        else:
            if undone and back == 1:
                assert self.expected == before

    @rule(use=FURTHER)
    def ingest_and_build(self, use):
        self.files += 1
        text = lines(use[1], f"by the {use[0]}", 30, self.files) + lines(
            "river", "so", 9, self.files
        )
        Path(name := f"more-{self.files}.txt").write_text("\n".join(text))
        self.run(partial(self.lexicon.build, name, lang="en"))

    @rule(number=PICKS, by_removal=BOTH)
    def bring_the_same_text_again(self, number, by_removal):
        """After its removal, or as a new edition. Reviewed lines return to their senses."""
        if not (own := [c.name for c in self.lexicon.corpora() if not c.target_language]):
            return
        name, owners = own[number % len(own)], self.owners()
        file = Path(f"{name}.txt")
        if by_removal:
            self.run(partial(self.lexicon.remove_corpus, name))
        file.write_text(f"\n{file.read_text()}")
        self.run(partial(self.lexicon.build, file, lang="en"))
        assert [c.name for c in self.lexicon.corpora()].count(name) == 1
        moved = {owners[a] for a, key in self.owners().items() if owners.get(a, key) != key}
        assert not moved & set(self.expected)

    @rule(number=PICKS, builds=BOTH)
    def remove_corpus(self, number, builds):
        if corpora := self.lexicon.corpora():
            self.run(partial(self.lexicon.remove_corpus, corpora[number % len(corpora)].name))
        if builds and len(corpora) > 1:
            self.run(self.lexicon.build)

    @rule(
        options=RUNS,
        number=PICKS,
        meanwhile=["reject", "split", None],
    )
    def induce(self, options, number, meanwhile):
        def decide():
            if meanwhile and (sense := self.pick(number)):
                self.decide(partial(getattr(self.lexicon, meanwhile), sense))
                owners.update(self.owners())

        owners, ids = self.owners(), set(self.senses())
        progress = AtStep("Finding senses", decide)
        with (
            Lexicon(self.location, progress=progress, workers=1) as builder,
            suppress(NotFoundError),
        ):
            builder.induce(**options)
        self.run(lambda: None)
        moved = {owners[a] for a, key in self.owners().items() if owners.get(a, key) != key}
        assert not moved & set(self.expected)
        self.replaced |= ids - set(self.senses())

    def no_id_is_used_twice(self):
        rows = self.lexicon.sql("SELECT sense_id, word FROM sense_inventory").rows
        assert len(dict(rows)) == len(rows)
        highest = max((int(key[1:]) for key in self.words), default=0)
        for key, word in rows:
            assert self.words[key] == word if key in self.words else int(key[1:]) > highest
        self.words |= dict(rows)

    def the_views_hold_every_decision(self):
        rows = self.lexicon.sql("SELECT DISTINCT sense_id FROM approved_lexicon").rows
        approved = {key for key, work in self.expected.items() if work[1] == "approved"}
        assert {key for (key,) in rows} == approved
        query = "SELECT SUM(share) FROM sense_inventory WHERE kind = 'word' GROUP BY word"
        assert {round(total, 6) for (total,) in self.lexicon.sql(query).rows} <= {0, 1}


@pytest.fixture
def first_build(db):
    with Lexicon(db) as lexicon:
        add_first_corpus(lexicon)
        Path("background.txt").write_text("\n".join(background()))
        lexicon.build("background.txt")
        assert [len(lexicon.entry(word).senses) for word in WORDS] == [2, 2]
    return db


@pytest.mark.parametrize("number", SEEDS)
def test_no_decision_is_lost_and_no_id_reused(backend, first_build, number):
    chance = random.Random(f"{backend} {number}")
    with Lexicon(first_build, reviewer="a", workers=1) as lexicon:
        review = Review(first_build, lexicon)
        for step, choices in chance.choices(RULES, k=STEPS):
            arguments = {name: chance.choice(values) for name, values in choices.items()}
            print(step.__name__, arguments)
            step(review, **arguments)
            review.no_id_is_used_twice()
            review.the_views_hold_every_decision()
