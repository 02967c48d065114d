"""Find the multiword terms that recur in a text, such as "file name" and "rule of law"."""

from collections.abc import Iterator

import numpy as np

from lexbuilder.methods.stream import Stream
from lexbuilder.records.arrays import Flags, Floats, Ints

_LEAST_LIFT = 20
_LEAST_SHARE_OF_RARER_WORD = 0.03
_LEAST_AFTER_CUE = 0.2
_MOST_RUNNING_ON = 0.5


def recurring_terms(
    stream: Stream, anchors: Ints, fewest: int, noun_cues: Flags
) -> Iterator[tuple[Ints, int]]:
    """For each term that begins at `fewest` of these anchors: its positions and its length.

    A term is two or three adjacent words, or two around a hyphen or one of `noun_cues`, which
    flags the terms that stand before nouns. Its words go together far beyond chance, it is not
    mostly part of something longer, and it often follows a cue itself, as commands do not.
    """
    text, words = stream.text, stream.words
    vocabulary = text.vocabulary
    size = len(anchors)
    frequency = np.bincount(words[anchors], minlength=stream.word_count)
    usable = np.append(frequency >= fewest, False)
    usable[[word for word in np.flatnonzero(usable) if len(vocabulary.terms[word]) == 1]] = False
    anchors = anchors[usable[words[anchors]] & usable[words[anchors + 1]]]

    def term_at(positions: Ints) -> Ints:
        return vocabulary.term[text.tokens.take(positions, mode="clip")]

    def adjoins(firsts: Ints) -> Flags:
        return stream.steps(firsts) == 1

    steps = stream.steps(anchors)
    pairs = anchors[steps == 1]
    triples = pairs[adjoins(pairs + 1) & usable[words[pairs + 2]]]
    linked = anchors[steps == 2]
    link = term_at(stream.positions(linked) + 1)
    linked = linked[noun_cues[link] | (link == vocabulary.find("-"))]

    for firsts, span, length in [(pairs, 2, 2), (triples, 3, 3), (linked, 2, 3)]:
        starts = stream.positions(firsts)
        key = np.zeros(len(firsts), np.int64)
        for step in range(length):
            key = key * 2_000_003 + term_at(starts + step)
        _, example, which, counts = np.unique(key, True, True, True)

        def share(flags: Flags, which: Ints = which, counts: Ints = counts) -> Floats:
            return np.bincount(which, flags, len(counts)) / counts

        ends = frequency[words[firsts[example]]], frequency[words[firsts[example] + span - 1]]
        good = (counts >= fewest) & (counts * size >= _LEAST_LIFT * ends[0] * ends[1])
        good &= counts >= _LEAST_SHARE_OF_RARER_WORD * np.minimum(*ends)
        good &= share(adjoins(firsts - 1)) <= _MOST_RUNNING_ON
        good &= share(adjoins(firsts + span - 1)) <= _MOST_RUNNING_ON
        if noun_cues.any():
            inside = starts > text.starts[text.segment_of(starts)]
            good &= share(inside & noun_cues[term_at(starts - 1)]) >= _LEAST_AFTER_CUE
        order, bounds = np.argsort(which, kind="stable"), np.cumsum(counts)
        for found in np.flatnonzero(good).tolist():
            yield starts[order[bounds[found] - counts[found] : bounds[found]]], length
