"""Find what an occurrence became in its translation."""

import zlib
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexbuilder.methods import tagged
from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.translation.citation import Citer
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.grammar import part_in
from lexbuilder.records.links import Bitext
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import Shape

_EXTRA_TOKENS = 4
_STEM_LETTERS = 4
_LOOSE_REACH = 3
_FEWEST_TO_COMPLETE = 3
_ALWAYS = 0.7
_MUCH = 0.1


class Spans(NamedTuple):
    """For each occurrence, `length` target tokens from `start`; none where nothing is linked.

    Spans of the same terms have the same `key`. One is `shared` if it renders another word too.
    `loose` has the distance, before and after, to a near word that renders no other; else 0.
    """

    start: Ints
    length: Ints
    key: Ints
    shared: Flags
    loose: Ints

    def only(self, rows: Ints | Flags) -> "Spans":
        return Spans._make(column[rows] for column in self)


class Renderer:
    def __init__(self, source: Text, bitext: Bitext, citer: Citer) -> None:
        self._source, self._bitext, self.target = source, bitext, bitext.target
        self.citer = citer
        vocabulary = bitext.target.vocabulary
        self._hyphen = vocabulary.find("-")
        self._glued = np.array([not spelling[0].isspace() for spelling in vocabulary.spellings])

    def is_translated(self, positions: Ints) -> Flags:
        return self._bitext.pair[self._source.segment_of(positions)] >= 0

    def opposite(self, positions: Ints) -> Ints:
        """For translated positions, the target token that is as far through its sentence."""
        segments, own = self._source.segment_of(positions), self._source.starts
        pairs, starts = self._bitext.pair[segments], self.target.starts
        done = (positions - own[segments]) / (own[segments + 1] - own[segments])
        return starts[pairs] + (done * (starts[pairs + 1] - starts[pairs])).astype(np.int64)

    def spans(self, positions: Ints, length: int) -> Spans:
        source, target = self._source, self.target
        segments, count = source.segment_of(positions), len(positions)
        start, size, key = (np.zeros(count, np.int64) for _ in range(3))
        shared, loose = np.zeros(count, bool), np.zeros((count, 2), np.int64)
        _find_spans(
            self._bitext.pair[segments],
            source.starts[segments],
            positions,
            length,
            (source.tokens, source.vocabulary.term, source.vocabulary.word_count),
            (target.tokens, target.vocabulary.term, target.vocabulary.word_count),
            (target.starts, target.vocabulary.shape, self._glued, self._hyphen),
            (self._bitext.links.bounds, self._bitext.links.source, self._bitext.links.target),
            (start, size, key, shared, loose),
        )
        return Spans(start, size, key, shared, loose)

    def completed(self, spans: Spans, scale: float) -> Spans:
        """Widen each translation by a loose word that nearly always comes with it, and that it
        accounts for much of, as terre does pomme. Each span stands for `scale` in the text.
        """
        start, length, key = spans.start.copy(), spans.length.copy(), spans.key.copy()
        vocabulary = self.target.vocabulary
        for side, edge in [(0, spans.start), (1, spans.start + spans.length - 1)]:
            reach = spans.loose[:, side]
            rows = np.flatnonzero(reach)
            terms = vocabulary.term[self.target.tokens[(edge + reach * (2 * side - 1))[rows]]]
            widened = (spans.key[rows] * 1_000_003 + terms) * 8 + 2 * reach[rows] + side
            keys, firsts, counts = np.unique(widened, return_index=True, return_counts=True)
            for found in np.flatnonzero(counts >= _FEWEST_TO_COMPLETE):
                row, count = rows[firsts[found]], counts[found]
                if (
                    count >= _ALWAYS * np.count_nonzero(spans.key == spans.key[row])
                    and count * scale >= _MUCH * vocabulary.frequency[terms[firsts[found]]]
                ):
                    taking = rows[widened == keys[found]]
                    start[taking] -= reach[row] * (side == 0)
                    length[taking] += reach[row]
                    key[taking] = key[taking] * 31 + keys[found : found + 1]
        return spans._replace(start=start, length=length, key=key)

    def stems(self, positions: Ints, length: int) -> Ints:
        """A number for each translation, the same for its derivatives; 0 where there is none."""
        spans = self.spans(positions, length)
        terms = self.target.vocabulary.term[self.target.tokens[spans.start]]
        return np.where(spans.length > 0, self._stems.take(terms, mode="clip"), 0)

    def grammar(self, spans: Spans) -> str:
        """The usual tag of their first word. A noun or verb speaks for several words."""
        vocabulary = self.target.vocabulary
        names, numbers = np.unique(vocabulary.dictionary_tags, return_inverse=True)
        tag = tagged.usual(numbers[vocabulary.tag[self.target.tokens[spans.start]]], names.tolist())
        return tag if spans.length[0] == 1 or part_in(tag) in ("noun", "verb") else ""

    def rarest_frequency(self, start: int, length: int) -> int:
        """No more than this many spans can hold these terms."""
        vocabulary = self.target.vocabulary
        return int(
            vocabulary.frequency[vocabulary.term[self.target.tokens[start : start + length]]].min()
        )

    @cached_property
    def _stems(self) -> Ints:
        vocabulary = self.target.vocabulary
        words = vocabulary.terms[: vocabulary.word_count]
        return np.array([zlib.crc32(word[:_STEM_LETTERS].lower().encode()) + 1 for word in words])


@kernel
def _find_spans(
    pairs: Ints,
    segment_starts: Ints,
    positions: Ints,
    length: int,
    source: tuple[Ints, Ints, int],
    target: tuple[Ints, Ints, int],
    layout: tuple[Ints, Ints, Flags, int],
    links: tuple[Ints, Ints, Ints],
    found: tuple[Ints, Ints, Ints, Flags, Ints],
) -> None:
    source_tokens, source_term, source_words = source
    tokens, term, words = target
    starts, shape, glued, hyphen = layout
    bounds, link_source, link_target = links
    own, other = np.zeros(1 << 16, np.bool_), np.zeros(1 << 16, np.bool_)
    for row in range(len(positions)):
        pair = pairs[row]
        if pair < 0:
            continue
        sentence = tokens[starts[pair] : starts[pair + 1]][: len(own)]
        own[: len(sentence)], other[: len(sentence)] = False, False
        for link in range(bounds[pair], bounds[pair + 1]):
            position, place = segment_starts[row] + link_source[link], link_target[link]
            if term[sentence[place]] < words:
                if positions[row] <= position < positions[row] + length:
                    own[place] = True
                elif source_term[source_tokens[position]] < source_words:
                    other[place] = True

        # Words that render this one alone come first. Failing those, any that render it.
        first, last, shared = len(sentence), -1, False
        for _ in range(2):
            for place in range(len(sentence)):
                if own[place] and (shared or not other[place]):
                    first, last = min(first, place), place
            if last >= 0:
                break
            shared = True
        if last < 0:
            continue
        while (
            last + 2 < len(sentence)
            and term[sentence[last + 1]] == hyphen
            and glued[sentence[last + 1]] & glued[sentence[last + 2]]
            and term[sentence[last + 2]] < words
            and not other[last + 2]
        ):
            last += 2
        while (
            first >= 2
            and term[sentence[first - 1]] == hyphen
            and glued[sentence[first - 1]] & glued[sentence[first]]
            and shape[sentence[first - 2]] < Shape.NUMBER  # A prefix may be a function word.
            and not other[first - 2]
        ):
            first -= 2

        whole, key = last - first < length + _EXTRA_TOKENS, np.int64(0)
        for place in range(first, last + 1):
            token = sentence[place]
            whole &= own[place] or not other[place]
            whole &= shape[token] < Shape.NUMBER or term[token] == hyphen
            key = key * 1_000_003 + term[token] + 1
        if whole:
            found[0][row], found[1][row] = starts[pair] + first, last - first + 1
            found[2][row], found[3][row] = key, shared
            for side, (edge, step) in enumerate(((first, -1), (last, 1))):
                for reach in range(1, _LOOSE_REACH + 1):
                    place = edge + step * reach
                    if not 0 <= place < len(sentence) or shape[sentence[place]] >= Shape.NUMBER:
                        break
                    if term[sentence[place]] < words:
                        found[4][row, side] = 0 if other[place] else reach
                        break
