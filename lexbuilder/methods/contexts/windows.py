"""Sample a headword's occurrences, and gather what stands around each."""

import os
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.stream import BOUNDARY, STRIDE, Stream
from lexbuilder.records.arrays import Flags, Floats, Ints
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import PARTS, Shape

SAMPLE_SIZE = 2000
# An encoder is slow, and needs fewer contexts.
ENCODED_SAMPLE_SIZE = 240
WINDOW = 25
NEAR = 3
NONE = BOUNDARY
ENDINGS = 997
_HASHED_WORDS = 4
# Anything longer is a collection with no marked documents, and is cut into sources of this size.
_LONGEST_DOCUMENT = 200_000
_SOURCE_TOKENS = 5000
# Capitals tell names from other nouns more surely than tags do.
AS_USED = np.array([PARTS.index(part.removeprefix("proper-")) for part in PARTS], np.uint8)

# Gives a vector for the word at each token position.
Encode = Callable[[Text, Ints], Floats]


class Occurrences(NamedTuple):
    """Where a headword stands in a stream.

    Each anchor is its first content word, and it has `span` of those. A phrase has `extents`, a row
    for each occurrence: its tokens before the anchor, all its tokens, and those of any gap.
    `starts` are its positions among the tokens, once they have been `located`.
    """

    anchors: Ints
    span: int = 1
    extents: Ints | None = None
    starts: Ints | None = None

    @classmethod
    def of_spans(
        cls, stream: Stream, starts: Ints, lengths: Ints, gaps: Ints
    ) -> tuple["Occurrences", Flags]:
        """For those of the spans that have a content word, and which they are."""
        vocabulary, steps = stream.text.vocabulary, np.arange(lengths.max(initial=1))
        tokens = stream.text.tokens.take(starts[:, None] + steps, mode="clip")
        is_word = (vocabulary.term[tokens] < vocabulary.word_count) & (steps < lengths[:, None])
        present = is_word.sum(axis=1) > 0
        extents = np.column_stack([is_word.argmax(axis=1), lengths, gaps])[present]
        anchors = stream.anchor_at(starts[present] + extents[:, 0])
        span = int(is_word[present].sum(axis=1).min()) if len(anchors) else 1
        return cls(anchors, span, extents if len(steps) > 1 else None, starts[present]), present

    @property
    def lead(self) -> Ints | int:
        return 0 if self.extents is None else self.extents[:, 0]

    @property
    def length(self) -> Ints:
        return (
            np.ones(len(self.anchors), np.int64)
            if self.extents is None
            else self.extents[:, 1].copy()
        )

    @property
    def gap(self) -> Ints:
        return (
            np.zeros(len(self.anchors), np.int64)
            if self.extents is None
            else self.extents[:, 2].copy()
        )

    def only(self, rows: Ints) -> "Occurrences":
        extents, starts = (None if one is None else one[rows] for one in self[2:])
        return Occurrences(self.anchors[rows], self.span, extents, starts)

    def positions(self, stream: Stream) -> Ints:
        return stream.positions(self.anchors) - self.lead if self.starts is None else self.starts

    def located(self, stream: Stream) -> "Occurrences":
        return self._replace(starts=self.positions(stream))


@dataclass(frozen=True)
class Contexts:
    """A row for each of n occurrences, with NONE beyond the ends of its segment.

    window   (n, 2 × WINDOW) content words: the left ones nearest first, then the right ones
    near     (n, 2 × NEAR + 1) terms of the adjacent tokens in order, the headword in the middle
    shapes   the same tokens' shapes
    cased    (n,) whether capital letters mean anything in the segment
    ending   (n,) a number for the headword's inflection, equal across words
    part     (n,) the headword's place in PARTS, by its tag; 0 for a phrase or in untagged text
    source   (n,) a number for the document
    address  (n,) where the occurrence stands, for good
    encoded  (n, d) a language model's vectors at the headword; d is 0 without one
    translated  (n, t) the translation in each target language, as `Renderer.marks` numbers it
    meanings    (n, t, d) what else those translate, as `BackTranslations.meanings` has it
    """

    window: Ints
    near: Ints
    shapes: Ints
    cased: Flags
    ending: Ints
    part: Ints
    source: Ints
    address: Ints
    encoded: Floats
    translated: Ints
    meanings: Floats

    def __len__(self) -> int:
        return len(self.window)

    def __getitem__(self, rows: Ints | Flags | slice) -> Self:
        if isinstance(rows, slice):
            return type(self)(*(column[rows] for column in vars(self).values()))
        if rows.dtype == bool:
            rows = np.flatnonzero(rows)
        # Taking whole rows is several times as quick as indexing them.
        return type(self)(*(column.take(rows, axis=0) for column in vars(self).values()))

    def untranslated(self) -> Self:
        return replace(self, translated=self.translated[:, :0], meanings=self.meanings[:, :0, :0])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


class Sampler:
    """Chooses by a seeded hash of the content, so the order of the corpora plays no part."""

    def __init__(self, stream: Stream, seed: int) -> None:
        self._stream = stream
        self._seed = seed
        words = stream.text.vocabulary.terms[: stream.word_count]
        hashes = map(zlib.crc32, map(str.encode, words))
        self._hashes = np.fromiter(hashes, np.uint32, len(words))

    def sample(self, occurrences: Occurrences, size: int) -> Occurrences:
        """At most `size`, in random order, no two with the same words around them or overlapping.

        Repeated lines and boilerplate thus count once.
        """
        anchors = occurrences.anchors
        keys, kept = np.empty(len(anchors), np.uint64), np.empty(len(anchors), np.uint32)
        count = _hash_contexts(self._stream.words, self._hashes, anchors, self._seed, keys, kept)
        keys, kept = keys[:count], kept[:count]
        if count > 8 * size:  # Sort only the lowest keys, unless too many of them are repeats.
            low = keys <= np.partition(keys, 4 * size)[4 * size]
            if np.count_nonzero(np.diff(np.sort(keys[low]))) + 1 >= size:
                keys, kept = keys[low], kept[low]
        return occurrences.only(kept[np.unique(keys, return_index=True)[1][:size]])


def gather(stream: Stream, occurrences: Occurrences, encode: Encode | None = None) -> Contexts:
    text, vocabulary = stream.text, stream.text.vocabulary
    anchors, count = occurrences.anchors, len(occurrences.anchors)
    positions = occurrences.positions(stream)
    window, segments = np.empty((count, 2 * WINDOW), np.int32), np.empty(count, np.int64)
    _fill_window(stream.words, stream.segments_before, anchors, occurrences.span, window, segments)
    near = np.full((count, 2 * NEAR + 1), NONE, np.int32)
    shapes = np.full(near.shape, Shape.OPENER, np.uint8)
    tokens = (text.tokens, text.starts, vocabulary.term, vocabulary.shape)
    _fill_near(*tokens, segments, positions, occurrences.length, near, shapes)

    heads = text.tokens[positions]
    spellings = np.array(sorted(set(heads.tolist())), np.int64)
    endings = [
        _ending(vocabulary.spellings[token], vocabulary.terms[term])
        for token, term in zip(spellings.tolist(), vocabulary.term[spellings].tolist(), strict=True)
    ]
    document = text.document[segments]
    piece = np.where(text.document_sizes[document] > _LONGEST_DOCUMENT, positions, 0)
    return Contexts(
        window,
        near,
        shapes,
        stream.cased[segments],
        np.array(endings, np.int32)[np.searchsorted(spellings, heads)],
        AS_USED[vocabulary.parts[vocabulary.tag[heads]]] * (occurrences.extents is None),
        (document << 32) + piece // _SOURCE_TOKENS,
        text.addresses[segments] + (positions - text.starts[segments]),
        encode(text, positions) if encode else np.empty((count, 0), np.float32),
        np.empty((count, 0), np.int64),
        np.empty((count, 0, 0), np.float32),
    )


@lru_cache(maxsize=4096)
def _ending(spelling: str, lemma: str) -> int:
    """0 for the lemma itself."""
    form = spelling.strip().lower()
    stem = os.path.commonprefix([form, lemma.lower()])  # noqa: RUF071  (letters, not paths)
    return zlib.crc32(form[len(stem) :][-3:].encode()) % ENDINGS


@kernel
def _hash_contexts(
    words: Ints, hashes: Ints, anchors: Ints, seed: int, keys: Ints, kept: Ints
) -> int:
    count, previous = 0, np.int64(-2 * WINDOW)
    for row in range(len(anchors)):
        anchor = np.int64(anchors[row])
        overlaps = anchor - previous <= WINDOW
        if overlaps:
            for place in range(previous, anchor):
                overlaps &= words[place] != BOUNDARY
        if overlaps:
            continue
        key = np.uint64(seed) << np.uint64(32) | np.uint64(hashes[words[anchor]])
        for step in (-1, 1):
            for distance in range(1, _HASHED_WORDS + 1):
                word = words[anchor + step * distance]
                key *= np.uint64(0x9E3779B97F4A7C15)
                key ^= key >> np.uint64(29)
                if word == BOUNDARY:
                    break
                key += np.uint64(hashes[word])
        keys[count], kept[count] = key * np.uint64(0xBF58476D1CE4E5B9), row
        count, previous = count + 1, anchor
    return count


@kernel
def _fill_window(
    words: Ints, segments_before: Ints, anchors: Ints, span: int, window: Ints, segments: Ints
) -> None:
    for row in range(len(anchors)):
        anchor = np.int64(anchors[row])
        segments[row] = segments_before[anchor // STRIDE] - 1
        for place in range(anchor - anchor % STRIDE, anchor):
            segments[row] += words[place] == BOUNDARY
        left, right = anchor - 1, anchor + span
        for distance in range(WINDOW):
            # BOUNDARY is NONE, so each side stays on it once it is reached.
            window[row, distance], window[row, WINDOW + distance] = words[left], words[right]
            left -= words[left] != BOUNDARY
            right += words[right] != BOUNDARY


@kernel
def _fill_near(
    tokens: Ints,
    starts: Ints,
    term: Ints,
    shape: Ints,
    segments: Ints,
    positions: Ints,
    lengths: Ints,
    near: Ints,
    shapes: Ints,
) -> None:
    for row in range(len(positions)):
        for step in range(-NEAR, NEAR + 1):
            place = positions[row] + step + (lengths[row] - 1 if step > 0 else 0)
            if starts[segments[row]] <= place < starts[segments[row] + 1]:
                near[row, NEAR + step] = term[tokens[place]]
                shapes[row, NEAR + step] = shape[tokens[place]]
