"""Decide the sense and translation of one entry's new occurrences, within people's decisions."""

from typing import NamedTuple

import numpy as np

from lexbuilder.db.entries import StoredCluster
from lexbuilder.db.translations import StoredRendering
from lexbuilder.lookup.placing import Methods, StoredEntry
from lexbuilder.methods.choosing import Chooser
from lexbuilder.methods.contexts import Occurrences
from lexbuilder.methods.stream import Stream
from lexbuilder.records.arrays import Floats
from lexbuilder.records.results import ReviewStatus

# An approved sense wins a close call.
_WEIGHT = {ReviewStatus.APPROVED: 3.0, ReviewStatus.PROPOSED: 1.0, ReviewStatus.REJECTED: 0.0}
_SENSE_WEIGHT = 0.2
_TINY = 1e-300


class Decision(NamedTuple):
    sense: StoredCluster
    confidence: float
    translation: str | None
    translation_confidence: float | None


def needs_context(entry: StoredEntry, renderings: list[StoredRendering]) -> bool:
    return len(entry.senses) > 1 or len(renderings) > 1


class Decider:
    """With `approved_only`, an occurrence whose sense is not approved gets no decision at all."""

    def __init__(
        self,
        methods: Methods,
        entry: StoredEntry,
        renderings: list[StoredRendering],
        approved_only: bool,
    ) -> None:
        self._methods, self._entry = methods, StoredEntry(entry.current, [])
        self._approved_only = approved_only
        self._senses = [sense._replace(occurrences=b"") for sense in entry.senses]
        self._placer = self._chooser = None
        if needs_context(entry, renderings):
            known, self._senses = methods.known(entry) or (None, [])
            self._placer = methods.inducer(entry).placer(known) if known else None
        self._texts = list(dict.fromkeys(one.translation for one in renderings))
        self._allowed = np.zeros((len(self._senses), len(self._texts)))
        for number, sense in enumerate(self._senses):
            for one in self._open_to(sense, renderings):
                self._allowed[number, self._texts.index(one.translation)] = 1
        if self._placer and (self._allowed.sum(axis=1) > 1).any():
            occurrences, present = methods.occurrences(entry, (r.occurrences for r in renderings))
            numbers = [self._texts.index(one.translation) for one in renderings]
            labels = np.repeat(numbers, [len(one.occurrences) // 8 for one in renderings])[present]
            if len(labels):
                contexts = methods.gather(entry, methods.stream, occurrences)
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
            contexts = self._methods.gather(self._entry, stream, occurrences)
            senses, vectors, _ = self._placer(contexts)
            if self._chooser:
                texts = self._chooser.chances(contexts, vectors).astype(np.float64)
        senses = (senses + _TINY) * weights
        senses /= senses.sum(axis=1, keepdims=True)
        # A translation that fits the context well speaks for its sense, in a close call. A sense
        # with no translation to offer is never passed over for that.
        likeliest = senses.argmax(axis=1)
        fits = (texts + _TINY) * (senses @ self._allowed) ** _SENSE_WEIGHT
        text_of, text_sure = _best(fits * (self._allowed[likeliest].sum(axis=1, keepdims=True) > 0))
        offering = np.pad(self._allowed, ((0, 0), (0, 1)))[:, text_of].T
        sense_of = np.where(text_sure, (senses * offering).argmax(axis=1), likeliest).tolist()
        sure = senses[np.arange(count), sense_of].round(3).tolist()
        return [
            Decision(sense, confidence, self._texts[text] if chance else None, chance or None)
            if sense.status == ReviewStatus.APPROVED or not self._approved_only
            else None
            for sense, confidence, text, chance in zip(
                map(self._senses.__getitem__, sense_of), sure, text_of, text_sure, strict=True
            )
        ]

    def _open_to(
        self, sense: StoredCluster, renderings: list[StoredRendering]
    ) -> list[StoredRendering]:
        """A sense's approved translations, or failing those its proposed ones."""
        own = [one for one in renderings if one.sense_id == sense.sense_id]
        approved = [one for one in own if one.status == ReviewStatus.APPROVED]
        proposed = [one for one in own if one.status == ReviewStatus.PROPOSED]
        return approved if approved or self._approved_only else proposed


def _best(weights: Floats) -> tuple[list[int], list[float]]:
    """Each row's heaviest column and its share of the row, which is 0 for a row of zeros."""
    weights = np.pad(weights, ((0, 0), (0, 1)))
    totals = weights.sum(axis=1)
    shares = weights.max(axis=1) / np.where(totals > 0, totals, 1)
    return weights.argmax(axis=1).tolist(), shares.round(3).tolist()
