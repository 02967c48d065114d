"""The content words of a text in order, indexed by word. All context windows run over this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexbuilder.memory import read_once
from lexbuilder.methods.kernel import kernel
from lexbuilder.records.arrays import Allocate, Flags, Ints
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import Shape

BOUNDARY = -1
STRIDE = 32
_ANCHORS_A_MARK = 8
_SCANS_AN_INDEX = 30


@dataclass(frozen=True)
class Stream:
    """`words` has a BOUNDARY on each side of every segment. An index into it is an anchor.

    `marks` has the place among the text's tokens of every so many anchors, and the others are
    found from there. A segment is `cased` if it has both capitals and words without, as headings
    and lower-cased text do not.
    """

    text: Text
    words: Ints
    marks: Ints
    cased: Flags
    allocate: Allocate

    @classmethod
    def of(cls, text: Text, allocate: Allocate = np.empty) -> "Stream":
        vocabulary = text.vocabulary
        size = int(vocabulary.frequency[: vocabulary.word_count].sum()) + len(text.starts)
        words = allocate(size + 1, np.int32)
        marks = allocate(size // _ANCHORS_A_MARK + 1, np.uint32)
        tokens = np.require(text.tokens, np.int32, "W")
        _keep_words(tokens, text.starts, vocabulary.term, vocabulary.word_count, words, marks)
        small = (vocabulary.shape == Shape.LOWER) & (vocabulary.term < vocabulary.word_count)
        capital = np.isin(vocabulary.shape, [Shape.CAPITALISED, Shape.UPPER])
        cased = np.zeros(len(text.lines), bool)
        _find_both(tokens, text.starts, small, capital, cased)
        return cls(text, words[:size], marks[: -(-size // _ANCHORS_A_MARK)], cased, allocate)

    @property
    def word_count(self) -> int:
        return self.text.vocabulary.word_count

    @cached_property
    def bounds(self) -> Ints:
        """Word w has the anchors `index[bounds[w]:bounds[w + 1]]`."""
        return np.concatenate([[0], np.cumsum(self.text.vocabulary.frequency[: self.word_count])])

    @cached_property
    def index(self) -> Ints:
        index = self.allocate(self.bounds[-1], np.uint32)
        _sort_by_word(self.words, self.bounds.copy(), index)
        return index

    def anchors(self, word: int) -> Ints:
        """Until something has needed the index, a scan is quicker than making it."""
        if "index" not in vars(self):
            return np.flatnonzero(self.words == word).astype(np.uint32)
        return read_once(self.index, self.bounds[word], self.bounds[word + 1])

    def expect_searches(self, count: int) -> None:
        """Make the index now, if this many calls of `anchors` will repay it."""
        if count > _SCANS_AN_INDEX:
            _ = self.index

    @cached_property
    def segments_before(self) -> Ints:
        """How many segments begin before each multiple of STRIDE anchors."""
        boundaries = np.flatnonzero(self.words == BOUNDARY)
        return np.searchsorted(boundaries, np.arange(0, len(self.words), STRIDE))

    def positions(self, anchors: Ints) -> Ints:
        """The place of each anchor's word among the tokens."""
        positions = anchors.astype(np.int64)
        _to_positions(*self._walked, positions)
        return positions

    def steps(self, anchors: Ints) -> Ints:
        """How many tokens further on the next word stands; 0 where either is a boundary."""
        nexts = np.minimum(anchors.astype(np.int64) + 1, len(self.words) - 1)
        inside = (self.words[anchors] != BOUNDARY) & (self.words[nexts] != BOUNDARY)
        return (self.positions(nexts) - self.positions(anchors)) * inside

    def anchor_at(self, positions: Ints) -> Ints:
        """The anchor of the word at each token position."""
        positions = positions.astype(np.uint32)
        anchors = (np.searchsorted(self.marks, positions, side="right") - 1) * _ANCHORS_A_MARK
        _to_anchors(*self._walked, positions, anchors)
        return anchors.astype(np.uint32)

    @cached_property
    def _walked(self) -> tuple[Ints, Ints, Ints, Ints, int]:
        return self.words, self.marks, self.text.tokens, self.text.vocabulary.term, self.word_count


@kernel
def _keep_words(
    tokens: Ints, starts: Ints, term: Ints, word_count: int, words: Ints, marks: Ints
) -> None:
    size = 0
    for segment in range(len(starts)):
        words[size] = BOUNDARY
        if size % _ANCHORS_A_MARK == 0:
            marks[size // _ANCHORS_A_MARK] = starts[segment]
        size += 1
        for place in range(starts[segment], starts[min(segment + 1, len(starts) - 1)]):
            # Written always and kept only for a word, which spares an unpredictable branch.
            words[size] = term[tokens[place]]
            if size % _ANCHORS_A_MARK == 0:
                marks[size // _ANCHORS_A_MARK] = place
            size += words[size] < word_count


@kernel
def _to_positions(
    words: Ints, marks: Ints, tokens: Ints, term: Ints, word_count: int, anchors: Ints
) -> None:
    for row in range(len(anchors)):
        anchor, ahead = anchors[row], 1
        for other in range(anchor - anchor % _ANCHORS_A_MARK, anchor):
            ahead += words[other] != BOUNDARY
        place = np.int64(marks[anchor // _ANCHORS_A_MARK])
        while ahead and place < len(tokens):
            ahead -= term[tokens[place]] < word_count
            place += 1
        anchors[row] = place - 1


@kernel
def _to_anchors(
    words: Ints,
    marks: Ints,
    tokens: Ints,
    term: Ints,
    word_count: int,
    positions: Ints,
    anchors: Ints,
) -> None:
    """Each anchor starts at the last mark before its position."""
    for row in range(len(anchors)):
        anchor, ahead = anchors[row], 0
        for token in tokens[marks[anchor // _ANCHORS_A_MARK] : positions[row] + 1]:
            ahead += term[token] < word_count
        while ahead:
            ahead -= words[anchor] != BOUNDARY
            anchors[row], anchor = anchor, anchor + 1


@kernel
def _find_both(tokens: Ints, starts: Ints, first: Flags, second: Flags, found: Flags) -> None:
    for segment in range(len(found)):
        has_first = has_second = False
        for token in tokens[starts[segment] : starts[segment + 1]]:
            has_first |= first[token]
            has_second |= second[token]
            if has_first and has_second:
                found[segment] = True
                break


@kernel
def _sort_by_word(words: Ints, free: Ints, index: Ints) -> None:
    for anchor in range(len(words)):
        word = words[anchor]
        if word != BOUNDARY:
            index[free[word]] = anchor
            free[word] += 1
