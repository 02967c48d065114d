"""Gather the contexts of senses as Apertium sees them: in its lemmas, within its sentences."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from lexbuilder.db import corpora, entries, senses
from lexbuilder.db.connection import Connection
from lexbuilder.db.senses import StoredEntry
from lexbuilder.formats.apertium.additions import GAP, Place
from lexbuilder.formats.apertium.forms import Form, is_safe
from lexbuilder.formats.apertium.pair import Pair, Passage
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.analysis import unaccounted
from lexbuilder.records.arrays import Ints
from lexbuilder.records.results import Sense
from lexbuilder.records.text import Text, addresses_in
from lexbuilder.text.language import Language

# Tagging takes most of the time, so a large lexicon's words share this many lines.
_MOST_LINES = 200_000
_FEWEST_LINES_A_WORD = 20
# With fewer lines than this, a sense's descriptors and examples speak for it too.
_ENOUGH_LINES = 5
_TOKENS_A_SIDE = GAP + 5
_CONTENT = {"n", "np", "vblex", "adj", ""}
_ENTRIES_AT_ONCE = 2000

Feature = tuple[Place, str]


class Use(NamedTuple):
    """`form` is what the tagger took the headword for, and `translation` what it is aligned to."""

    form: Form
    translation: str
    features: list[Feature]


@dataclass
class SenseUses:
    """`weight` is the sense's share of the word. `hints` are the cues of a sense with few lines."""

    sense_id: str
    weight: float
    uses: list[Use] = field(default_factory=list)
    hints: list[Feature] | None = None
    part_of_speech: str = ""


class Gatherer:
    def __init__(
        self, workspace: Workspace, connection: Connection, language: Language, pair: Pair | None
    ) -> None:
        self._workspace, self._connection = workspace, connection
        self._language, self._pair = language, pair
        self._function_words = language.listed_function_words.forms

    def gather(self, words: Collection[str], target: str) -> dict[str, list[SenseUses]]:
        """By headword, all its senses, approved or not."""
        currents = entries.every(self._connection, self._language.code)
        stored = senses.stored(self._connection, [one for one in currents if one.word in words])
        found = {
            current.word: [SenseUses(sense.sense_id, sense.weight) for sense in own]
            for current, own in stored
        }
        by_id = {one.sense_id: one for own in found.values() for one in own}
        for own in found.values():
            if rest := unaccounted(one.weight for one in own):
                own.append(SenseUses("", rest, hints=[]))  # Nobody has approved those uses.
        thin = set(by_id)
        if self._pair and stored and corpora.text_ids(self._connection, self._language.code):
            shown = [entry for entry in stored if entry.current.frequency]
            thin -= self._add_uses(self._pair, shown, target, by_id) if shown else set()
        divided = (entry for entry in stored if len(found[entry.current.word]) > 1)
        wanted = [e.current for e in divided if any(s.sense_id in thin for s in e.senses)]
        described = [
            sense
            for at in range(0, len(wanted), _ENTRIES_AT_ONCE)
            for entry in senses.read(
                self._connection, wanted[at:][:_ENTRIES_AT_ONCE], aligned=False
            )
            for sense in entry.senses
            if sense.sense_id in thin
        ]
        for sense, hints in zip(described, self._hints(described), strict=True):
            by_id[sense.sense_id].hints = hints
            by_id[sense.sense_id].part_of_speech = sense.part_of_speech
        return found

    def _add_uses(
        self, pair: Pair, stored: list[StoredEntry], target: str, by_id: dict[str, SenseUses]
    ) -> set[str]:
        """Returns the senses that have enough."""
        text = self._workspace.stream(self._language).text
        offers = senses.offers(self._connection, stored, target)
        lines = []
        for entry in stored:
            own: dict[int, tuple[str, str]] = {}
            for sense in entry.senses:
                for translation, blobs in [
                    ("", sense.clusters),
                    *((one.translation, [blob]) for one, blob in offers[sense.number]),
                ]:
                    own |= dict.fromkeys(
                        addresses_in(blobs).tolist(), (sense.sense_id, translation)
                    )
            lines.append(own)
        most = _fair_share(np.array([len(own) for own in lines]))
        at: dict[int, list[tuple[str, str]]] = defaultdict(list)
        for own in lines:
            addresses = np.sort(np.fromiter(own, np.int64))
            addresses = addresses[np.linspace(0, len(own) - 1, min(most, len(own)), dtype=int)]
            positions = text.position_of(addresses).tolist()
            for address, position in zip(addresses.tolist(), positions, strict=True):
                if position >= 0:
                    at[position].append(own[address])
        ordered = sorted(at)
        units, places = pair.tag(list(_passages(text, np.array(ordered, np.int64))))
        cues = {unit: self._as_cue(unit) for unit in set(units)}
        for position, place in zip(ordered, places, strict=True):
            features = _features(units, place, cues)
            for sense_id, translation in at[position]:
                by_id[sense_id].uses.append(Use(units[place], translation, features))
        return {key for key, one in by_id.items() if len(one.uses) >= _ENOUGH_LINES}

    def _hints(self, described: Sequence[Sense]) -> Iterator[list[Feature]]:
        if not self._pair:  # Our lemmas are the best guess at the pair's.
            for sense in described:
                yield [(Place.NEAR, word) for word in sense.descriptors if is_safe(word)]
            return
        examples = (line for sense in described for line in sense.examples)
        units, places = self._pair.tag(
            [
                Passage(
                    line.left_context + line.form + line.right_context, [len(line.left_context)]
                )
                for line in examples
            ]
        )
        cues, following = {unit: self._as_cue(unit) for unit in set(units)}, iter(places)
        for sense in described:
            found = [f for _ in sense.examples for f in _features(units, next(following), cues)]
            for word in sense.descriptors:
                forms = self._pair.analyser.analyses(word) or [Form(word, ("",))]
                known = {cue for cue, is_content in map(self._as_cue, forms) if is_content}
                found += [(Place.NEAR, cue) for cue in sorted(known)]
            yield [feature for feature in found if feature[0] == Place.NEAR]

    def _as_cue(self, unit: Form) -> tuple[str, bool]:
        """Its lemma as rules write it, or "", and whether it says anything from a distance."""
        lemma = unit.lemma.lower()
        if not is_safe(lemma) or not any(map(str.isalpha, lemma)):
            return "", False
        is_content = unit.part in _CONTENT and lemma not in self._function_words
        return lemma if unit.part else f"*{lemma}", is_content


def _fair_share(sizes: Ints) -> int:
    """The most lines that a word may have, so that all together stay within the limit."""
    ordered = np.sort(sizes)
    shares = (_MOST_LINES - np.cumsum(ordered) + ordered) // np.arange(len(ordered), 0, -1)
    return max(int(shares.max()), _FEWEST_LINES_A_WORD)


def _passages(text: Text, positions: Ints) -> Iterator[Passage]:
    """The text around the positions. Where it overlaps it is given once."""
    segments = text.segment_of(positions)
    starts = np.maximum(positions - _TOKENS_A_SIDE, text.starts[segments])
    ends = np.minimum(positions + _TOKENS_A_SIDE + 1, text.starts[segments + 1])
    written, marks, done = "", [], 0
    for position, start, end, following in zip(
        positions.tolist(),
        starts.tolist(),
        ends.tolist(),
        [*starts[1:].tolist(), None],
        strict=False,
    ):
        written += text.spell(max(start, done), position)
        done = position
        spelling = text.spell(position, position + 1)
        marks.append(len(written) + len(spelling) - len(spelling.lstrip()))
        if following is None or following >= end:
            yield Passage(written + text.spell(position, end), marks)
            written, marks = "", []
        else:
            written += text.spell(position, max(following, position))
            done = max(following, position)


def _features(units: list[Form], place: int, cues: dict[Form, tuple[str, bool]]) -> list[Feature]:
    found = []
    before, after = units[max(place - GAP - 1, 0) : place][::-1], units[place + 1 : place + GAP + 2]
    for side, words in ((Place.BEFORE, before), (Place.AFTER, after)):
        within = [cues[unit] for unit in takewhile(lambda unit: unit.part != "sent", words)]
        found += [(side, cue) for cue, _ in within[:1] if cue]
        found += [(Place.NEAR, cue) for cue, is_content in within if is_content]
    if units[place].lemma[0].isupper():
        found.append((Place.ITSELF, ""))
    return list(dict.fromkeys(found))
