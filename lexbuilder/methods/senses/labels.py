"""Put a sense into the corpus's own words: its collocations and its label."""

from typing import NamedTuple

import numpy as np

from lexbuilder.methods.contexts.windows import NEAR, NONE, WINDOW, Contexts, Occurrences
from lexbuilder.methods.senses.division import FoundSense
from lexbuilder.methods.stream import Stream
from lexbuilder.records.arrays import Ints
from lexbuilder.records.printable import printable
from lexbuilder.records.results import Kind
from lexbuilder.records.vocabulary import Shape

COLLOCATIONS = 5
_SPELLINGS_COMPARED = 15
_NAME_SHARE = 0.4
# Where a collocate may stand. Only function words or hyphens come between it and the headword.
_STEPS = np.array([-1, 1, -2, 2, -3, 3])


class Usage(NamedTuple):
    """One sense, and the places where it occurs."""

    sense: FoundSense
    contexts: Contexts
    occurrences: Occurrences


class Collocation(NamedTuple):
    text: str
    times: int


class Wording:
    def __init__(self, stream: Stream, lower_case: bool) -> None:
        """With `lower_case`, collocations lose their capitals except in names."""
        self._stream, self._text = stream, stream.text
        self._vocabulary = stream.text.vocabulary
        self._hyphen = self._vocabulary.find("-")
        self._lower_case = lower_case

    def collocations(self, usage: Usage) -> list[Collocation]:
        """The content words that recur beside the headword, each as written in one occurrence."""
        collocates = self._collocates(usage.contexts)
        rows, places = np.nonzero(collocates != NONE)
        keys = collocates[rows, places].astype(np.int64) * len(_STEPS) + places
        keys, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
        expected = len(collocates) * self._vocabulary.word_shares[keys // len(_STEPS)]
        scores = (counts - 1) * np.log(counts / expected)
        best = np.argsort(-scores, kind="stable")[:COLLOCATIONS]
        best = best[scores[best] > 0]
        steps = _STEPS[places[firsts[best]]].tolist()
        return [
            Collocation(self._spell(usage, row, max(-step, 0), max(step, 0)), count)
            for row, step, count in zip(
                rows[firsts[best]], steps, counts[best].tolist(), strict=True
            )
        ]

    def label(
        self, usage: Usage, descriptors: list[int], collocations: list[Collocation], taken: set[str]
    ) -> str:
        """A name as written, or else two descriptors, and more only to be distinct."""
        sense = usage.sense
        if (name := self._name(usage, collocations)) and name not in taken:
            return name
        if sense.descriptor is None:
            descriptors = [
                w for w in descriptors if len(self._vocabulary.terms[w]) > 1
            ] or descriptors
        for size in (2 if sense.descriptor is None else 1, 3):
            words = ", ".join(self._written(usage, word) for word in descriptors[:size])
            label = words or self._spell(usage, 0, 0, 0)
            if label not in taken:
                return label
        return f"{label} ({len(taken) + 1})"

    def _collocates(self, contexts: Contexts) -> Ints:
        """Shape (n, places): the content word there, if it is the first on its side."""
        terms, shapes = contexts.near[:, NEAR + _STEPS], contexts.shapes[:, NEAR + _STEPS]
        present = terms != NONE
        content = present & (terms < self._vocabulary.word_count)
        link = present & ~content & ((shapes < Shape.NUMBER) | (terms == self._hyphen))
        content[:, 2:] &= link[:, :-2]
        content[:, 4:] &= link[:, :-4]
        return np.where(content, terms, NONE)

    def _name(self, usage: Usage, collocations: list[Collocation]) -> str | None:
        """The one name that makes up much of a sense."""
        size = len(usage.contexts)
        if usage.sense.kind == Kind.NAME and collocations:
            text, times = collocations[0]
            if times > _NAME_SHARE * size and text[0].isupper() and not text.split()[-1].islower():
                return text
        return None

    def _written(self, usage: Usage, word: int) -> str:
        """The word as this sense's contexts mostly write it, which reads better than its lemma."""
        cells = np.flatnonzero(usage.contexts.window == word)[:_SPELLINGS_COMPARED]
        if usage.sense.descriptor is not None or not len(cells):
            return self._vocabulary.terms[word]
        rows, places = np.divmod(cells, 2 * WINDOW)
        offsets = np.where(places < WINDOW, -1 - places, usage.occurrences.span + places - WINDOW)
        positions = self._stream.positions(usage.occurrences.anchors[rows] + offsets)
        spellings = self._vocabulary.spellings
        return _commonest([spellings[t].strip() for t in self._text.tokens[positions].tolist()])

    def _spell(self, usage: Usage, row: int, before: int, after: int) -> str:
        own = usage.occurrences.only(np.array([row]))
        start = int(own.positions(self._stream)[0])
        text = self._text.spell(start - before, start + int(own.length[0]) + after)
        text = " ".join(printable(text).split())
        return text.lower() if self._lower_case and usage.sense.kind != Kind.NAME else text


def _commonest(spellings: list[str]) -> str:
    return max(spellings, key=spellings.count)
