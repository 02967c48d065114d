"""Find the words of the same part of speech that could stand in a sense's contexts."""

from collections import Counter
from functools import cached_property

import numpy as np

from lexbuilder.methods.contexts.embedder import TopicsAndSlots
from lexbuilder.methods.contexts.readings import Readings
from lexbuilder.methods.contexts.slot_index import PLACES
from lexbuilder.methods.contexts.windows import NEAR, NONE, Contexts
from lexbuilder.methods.senses.division import Division
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.models import SLOT_DIMENSIONS
from lexbuilder.records.results import Kind
from lexbuilder.records.text import Text
from lexbuilder.records.vectors import NAMED_WORDS
from lexbuilder.records.vocabulary import PARTS

_TOKENS_A_VOTE = 5_000_000
_CONTEXTS_ASKED = 24
_GUESSES = 10
_CANDIDATES = 12_000
_FEWEST_USES = 25
_LEAST_LIKENESS = 0.62
_PART_OF_OWN_LIKENESS = 0.85
_BY_COMMONNESS = 0.02


def usual_parts(text: Text) -> Ints:
    """Each word's commonest part of speech, as its place in PARTS."""
    vocabulary = text.vocabulary
    counts = np.bincount(text.tokens[:: 1 + len(text.tokens) // _TOKENS_A_VOTE])
    tokens = np.flatnonzero((counts > 0) & (vocabulary.term[: len(counts)] < vocabulary.word_count))
    votes = np.zeros((vocabulary.word_count, len(PARTS)), np.int32)
    cells = vocabulary.term[tokens], vocabulary.parts[vocabulary.tag[tokens]]
    np.add.at(votes, cells, counts[tokens])
    return votes.argmax(axis=1)


def _usage(embedder: TopicsAndSlots, words: Ints) -> Floats:
    """Each word's topic and slots, at equal weight."""
    return np.hstack([*map(unit, np.split(embedder.usage(words), [-SLOT_DIMENSIONS], axis=1))])


class Substitutes:
    def __init__(self, text: Text, parts: Ints, encoder: Readings | None) -> None:
        self._text, self._vocabulary = text, text.vocabulary
        self._parts, self._encoder = parts, encoder
        self._by_part: dict[int, tuple[Ints, Floats, Floats]] = {}

    def of(
        self, embedder: TopicsAndSlots, contexts: Contexts, division: Division, centres: Floats
    ) -> list[Counter[int]]:
        """For each sense, words with a strength from 0 to 1. A name has none."""
        found = [Counter[int]() for _ in division.senses]
        for number, sense in enumerate(division.senses):
            if sense.kind == Kind.WORD:
                own = contexts[division.sense_of == number]
                part = sense.part or int(np.bincount(own.part).argmax())
                if own.encoded.size:
                    found[number] = self._guessed(own, part)
                else:
                    found[number] = self._in_like_slots(embedder, own, part, centres[number])
        return found

    def _guessed(self, contexts: Contexts, part: int) -> Counter[int]:
        """What the language model would write there instead."""
        assert self._encoder
        words = self._word_of_piece
        pieces = np.flatnonzero(
            (words != NONE) & (self._parts[words] == part) & (words != contexts.near[0, NEAR])
        )
        positions = self._text.position_of(contexts.address[:_CONTEXTS_ASKED])
        odds = self._encoder.substitutes(self._text, positions)[:, pieces]
        found: Counter[int] = Counter()
        by_rank = (2 / np.arange(2, _GUESSES + 2) / len(odds)).tolist()
        for guesses in words[pieces[np.argsort(-odds, kind="stable")[:, :_GUESSES]]].tolist():
            found.update(dict(zip(dict.fromkeys(guesses), by_rank, strict=False)))
        return found

    def _in_like_slots(
        self, embedder: TopicsAndSlots, contexts: Contexts, part: int, centre: Floats
    ) -> Counter[int]:
        """Words that have the sense's topic, and the slots that it fills beyond chance."""
        if len(contexts) < _FEWEST_USES:
            return Counter()
        words, usage, commonness = self._candidates(embedder, part)
        slots = embedder.slot_index.slots(contexts)
        distinct, firsts, counts = np.unique(slots, return_index=True, return_counts=True)
        terms = contexts.near[:, PLACES].ravel()[firsts]
        expected = len(slots) * self._vocabulary.frequency[terms] / self._vocabulary.running_words
        weights = np.maximum(np.log((counts + 0.5) / (expected + 0.5)), 0)
        weights *= (counts > 1) & (terms != NONE)
        topic = unit(centre[None, :-SLOT_DIMENSIONS])
        grammar = embedder.grammar(distinct[None], weights.astype(np.float32))
        profile = np.append(topic, grammar) / 2
        likeness, own = usage @ profile, _usage(embedder, contexts.near[:1, NEAR])[0] @ profile
        # A word must fit the sense nearly as well as the headword does.
        is_close = likeness > max(_LEAST_LIKENESS, _PART_OF_OWN_LIKENESS * own)
        words, strength = words[is_close], (likeness - _LEAST_LIKENESS + commonness)[is_close]
        best = np.argsort(-strength, kind="stable")[:_GUESSES]
        return Counter(dict(zip(words[best].tolist(), strength[best].tolist(), strict=True)))

    def _candidates(self, embedder: TopicsAndSlots, part: int) -> tuple[Ints, Floats, Floats]:
        """Common words, their topics and slots, and a bonus: the commoner word is the broader."""
        if part not in self._by_part:
            vocabulary = self._vocabulary
            most = min(_CANDIDATES, vocabulary.words_seen(_FEWEST_USES))
            words = np.flatnonzero(self._parts[:most] == part)
            bonus = _BY_COMMONNESS * np.log(most / (words + 100) + 1)
            self._by_part[part] = words, _usage(embedder, words), bonus
        return self._by_part[part]

    @cached_property
    def _word_of_piece(self) -> Ints:
        """For each of the model's spellings, the corpus's word that is written so, or NONE."""
        assert self._encoder
        vocabulary = self._vocabulary
        tokens = np.flatnonzero(vocabulary.term < min(vocabulary.word_count, NAMED_WORDS))
        # Where words share a spelling, the commonest comes last and keeps it.
        tokens = tokens[np.argsort(-vocabulary.term[tokens], kind="stable")]
        spellings = (vocabulary.spellings[token].strip() for token in tokens.tolist())
        word_of = dict(zip(spellings, vocabulary.term[tokens].tolist(), strict=True))
        pieces = self._encoder.model.spellings
        return np.array([word_of.get(one, NONE) if len(one) > 2 else NONE for one in pieces])
