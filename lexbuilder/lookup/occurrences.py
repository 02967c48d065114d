"""Find a headword's occurrences in the loaded text."""

from collections.abc import Callable, Sequence

import numpy as np

from lexbuilder.db import entries
from lexbuilder.lookup import headwords
from lexbuilder.lookup.finder import Finder, has_form, token_kinds, word_of
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.contexts.windows import Occurrences
from lexbuilder.methods.stream import Stream
from lexbuilder.methods.terms.coverage import Coverage
from lexbuilder.methods.terms.matcher import outermost
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis
from lexbuilder.text.language import Language
from lexbuilder.workers import ALONE, Workers


class Units:
    """Gives each occurrence to one entry: to the longest of the `phrases` that it lies within."""

    def __init__(
        self,
        stream: Stream,
        language: Language,
        phrases: Sequence[Headword],
        workers: Workers = ALONE,
    ) -> None:
        self._stream, self._language, text = stream, language, stream.text
        self._number = {phrase.word: number for number, phrase in enumerate(phrases)}
        self._matches = found = Finder(language, phrases).phrases(text, workers=workers)
        self._bounds = found.bounds(len(phrases))
        self.coverage = Coverage(text, token_kinds(language, text.vocabulary), found)
        self._is_own = outermost(found.start, found.length)
        self._is_own &= self.coverage.is_whole(found.start, found.length)

    def find(self, headword: Headword) -> tuple[Occurrences, Occurrences]:
        """All its occurrences, and its own. One that never stands alone has them all as its own."""
        if headword.basis == Basis.PHRASE and headword.word in self._number:
            rows = slice(*self._bounds[self._number[headword.word] :][:2])
            _, starts, lengths, gaps = self._matches.only(rows)
            every, present = Occurrences.of_spans(self._stream, starts, lengths, gaps)
            is_own = self._is_own[rows][present]
        else:
            every = find(self._stream, self._language, headword).located(self._stream)
            is_own = self.coverage.is_free(every.positions(self._stream))
        return every, every.only(np.flatnonzero(is_own)) if is_own.any() else every

    def counter(self, segments: Flags) -> Callable[[Headword], int]:
        """What tells how often a lemma or one of the phrases occurs in these segments."""
        text, found = self._stream.text, self._matches
        words = text.frequency_in(segments)
        inside = found.phrase[segments[text.segment_of(found.start)]]
        phrases = np.bincount(inside, minlength=len(self._number))

        def count(headword: Headword) -> int:
            if headword.basis == Basis.PHRASE:
                return int(phrases[self._number[headword.word]])
            word = word_of(headword, text.vocabulary)
            return int(words[word]) if word >= 0 else 0

        return count

    def places(self, headword: Headword, addresses: Ints) -> tuple[Occurrences, Flags]:
        """As `at`, but without searching again."""
        if headword.basis != Basis.PHRASE or headword.word not in self._number:
            return at(self._stream, self._language, headword, addresses)
        every, positions = self.find(headword)[0], self._stream.text.position_of(addresses)
        starts = every.positions(self._stream)
        present = np.isin(positions, starts)
        return every.only(np.searchsorted(starts, positions[present])), present


def find(stream: Stream, language: Language, headword: Headword) -> Occurrences:
    if headword.basis == Basis.PHRASE:
        return Occurrences.of_spans(stream, *Finder(language, [headword]).phrases(stream.text)[1:])[
            0
        ]
    word = word_of(headword, stream.text.vocabulary)
    anchors = stream.anchors(word) if word >= 0 else np.empty(0, np.uint32)
    if headword.basis == Basis.FORM:
        anchors = anchors[has_form(language, headword, stream.text, stream.positions(anchors))]
    return Occurrences(anchors)


def at(
    stream: Stream, language: Language, headword: Headword, addresses: Ints
) -> tuple[Occurrences, Flags]:
    """Those of the addresses that are still in the text, and which they are."""
    positions = stream.text.position_of(addresses)
    present = positions >= 0
    extents = Finder(language, [headword]).extents(stream.text, positions[present])
    found, present[present.copy()] = Occurrences.of_spans(stream, positions[present], *extents)
    return found, present


def require(workspace: Workspace, language: Language, headword: Headword) -> Occurrences:
    """Raises for a phrase that does not occur."""
    found = find(workspace.stream(language), language, headword)
    if not len(found.anchors):
        with workspace.database.reading() as connection:
            raise headwords.unknown(connection, language, headword.word)
    return found


def units_of(
    workspace: Workspace, language: Language, wanted: Sequence[Headword], whole: bool = False
) -> Units:
    """With the phrases among `wanted`, and the lexicon's too unless those are the `whole` of it."""
    phrases = {one.word: one for one in wanted if one.basis == Basis.PHRASE}
    if not whole:
        with workspace.database.reading() as connection:
            phrases = {
                c.word: c.headword for c in entries.phrases(connection, language.code)
            } | phrases
    return Units(workspace.stream(language), language, list(phrases.values()), workspace.workers)
