"""Decide the sense and translation of one entry's new occurrences, within people's decisions."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lexbuilder.db.senses import StoredEntry, StoredSense
from lexbuilder.methods.contexts.windows import Occurrences
from lexbuilder.methods.stream import Stream
from lexbuilder.methods.translation.chooser import Chooser
from lexbuilder.records.analysis import ADDRESS_BYTES
from lexbuilder.records.arrays import Floats
from lexbuilder.records.results import ReviewStatus, Translation
from lexbuilder.records.text import addresses_in
from lexbuilder.senses.placing import Methods

# An approved sense wins a close call.
_WEIGHT = {ReviewStatus.APPROVED: 3.0, ReviewStatus.PROPOSED: 1.0, ReviewStatus.REJECTED: 0.0}
_SENSE_WEIGHT = 0.2
_TINY = 1e-300

# By sense, each translation with its occurrences.
Offers = Mapping[int, list[tuple[Translation, bytes]]]


class Decision(NamedTuple):
    sense: StoredSense
    confidence: float
    translation: str | None
    translation_confidence: float | None


def needs_context(entry: StoredEntry, offers: Offers) -> bool:
    return len(entry.senses) > 1 or len(offers.get(entry.senses[0].number, [])) > 1


class Decider:
    """With `approved_only`, an occurrence whose sense is not approved gets no decision at all."""

    def __init__(
        self, methods: Methods, entry: StoredEntry, offers: Offers, approved_only: bool
    ) -> None:
        self._methods, self._current, self._approved_only = methods, entry.current, approved_only
        self._placer = self._chooser = None
        if needs_context(entry, offers) and (defined := methods.defined(entry)):
            senses = defined.senses
            self._placer = methods.inducer(entry.current).placer(defined.earlier.known)
        else:  # With no contexts to go by, only a sense that has no rival can be chosen.
            senses = [sense for sense in entry.senses if _WEIGHT[sense.status]]
            senses = senses if len(senses) == 1 else []
        self._senses = [sense._replace(clusters=[]) for sense in senses]
        own = [offers.get(sense.number, []) for sense in senses]
        every = [offer for of_sense in own for offer in of_sense]
        self._texts = list(dict.fromkeys(one.translation for one, _ in every))
        self._allowed = np.zeros((len(senses), len(self._texts)))
        for number, of_sense in enumerate(own):
            for text in self._open([one for one, _ in of_sense]):
                self._allowed[number, self._texts.index(text)] = 1
        if self._placer and (self._allowed.sum(axis=1) > 1).any():
            blobs = [blob for _, blob in every]
            found, present = methods.defining.locate(entry.current.headword, addresses_in(blobs))
            numbers = [self._texts.index(one.translation) for one, _ in every]
            labels = np.repeat(numbers, [len(blob) // ADDRESS_BYTES for blob in blobs])[present]
            if len(labels):
                contexts = methods.gather(entry.current, methods.stream, found)
                vectors = self._placer.embed(contexts)
                self._chooser = Chooser(contexts, vectors, labels, len(self._texts))

    def decide(self, stream: Stream, occurrences: Occurrences) -> list[Decision | None]:
        count = len(occurrences.anchors)
        weights = np.array([_WEIGHT[sense.status] for sense in self._senses])
        if not weights.any():
            return [None] * count
        senses: Floats = np.ones((count, 1))
        texts: Floats = np.ones((count, len(self._texts)))
        if self._placer:
            contexts = self._methods.gather(self._current, stream, occurrences)
            senses, vectors, _ = self._placer(contexts)
            if self._chooser:
                texts = self._chooser.chances(contexts, vectors).astype(np.float64)
        # What speaks for a rejected sense goes to no other, and lowers the confidence.
        unrejected = senses[:, weights > 0].sum(axis=1)
        senses = (senses + _TINY) * weights
        senses /= senses.sum(axis=1, keepdims=True)
        # A translation that fits the context well speaks for its sense, in a close call. A sense
        # with no translation to offer is never passed over for that.
        likeliest = senses.argmax(axis=1)
        fits = (texts + _TINY) * (senses @ self._allowed) ** _SENSE_WEIGHT
        text_of, text_sure = _best(fits * (self._allowed[likeliest].sum(axis=1, keepdims=True) > 0))
        offering = np.pad(self._allowed, ((0, 0), (0, 1)))[:, text_of].T
        sense_of = np.where(text_sure, (senses * offering).argmax(axis=1), likeliest).tolist()
        sure = (senses[np.arange(count), sense_of] * unrejected).round(3).tolist()
        return [
            Decision(sense, confidence, self._texts[text] if chance else None, chance or None)
            if (sense.status == ReviewStatus.APPROVED and rest > 0.5) or not self._approved_only
            else None
            for sense, confidence, rest, text, chance in zip(
                map(self._senses.__getitem__, sense_of),
                sure,
                unrejected,
                text_of,
                text_sure,
                strict=True,
            )
        ]

    def _open(self, own: list[Translation]) -> list[str]:
        """A sense's approved translations, or failing those its proposed ones.

        One that people put first and the corpus never shows cannot be weighed, and is always taken.
        """
        chosen = [one for one in own if one.status == ReviewStatus.APPROVED]
        if not chosen and not self._approved_only:
            chosen = [one for one in own if one.status == ReviewStatus.PROPOSED]
        return [one.translation for one in (chosen if chosen and chosen[0].count else chosen[:1])]


def _best(weights: Floats) -> tuple[list[int], list[float]]:
    """Each row's heaviest column and its share of the row, which is 0 for a row of zeros."""
    weights = np.pad(weights, ((0, 0), (0, 1)))
    totals = weights.sum(axis=1)
    shares = weights.max(axis=1) / np.where(totals > 0, totals, 1)
    return weights.argmax(axis=1).tolist(), shares.round(3).tolist()
