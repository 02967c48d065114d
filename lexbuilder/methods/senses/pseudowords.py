"""Make ambiguous words with known senses, by merging the occurrences of two word pairs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexbuilder.methods import thresholds
from lexbuilder.methods.contexts.windows import NEAR, NONE, Contexts, Occurrences
from lexbuilder.methods.stream import BOUNDARY, Stream
from lexbuilder.records.arrays import Ints
from lexbuilder.records.vocabulary import Shape

Bigram = tuple[int, int]
_FEWEST_OCCURRENCES = 12


def choose_bigrams(stream: Stream, count: int, random: np.random.Generator) -> list[Bigram]:
    """Adjacent content words, no word in two of them, seen 500 to 1,000 times as in Schütze.

    The range shrinks with the corpus, and widens if too few fall within it.
    """
    vocabulary = stream.text.vocabulary
    low = max(5 * thresholds.entry_frequency(vocabulary.running_words), _FEWEST_OCCURRENCES)
    frequent = vocabulary.words_seen(low)
    usable = (stream.words != BOUNDARY) & (stream.words < frequent)
    first = np.flatnonzero(usable[:-1] & usable[1:])
    first = first[stream.steps(first) == 1]
    keys = stream.words[first].astype(np.int64) * frequent + stream.words[first + 1]
    keys, counts = np.unique(keys, return_counts=True)
    inside, above = keys[(counts >= low) & (counts <= 2 * low)], keys[counts > 2 * low]
    chosen: list[Bigram] = []
    used: set[int] = set()
    for key in [*random.permutation(inside).tolist(), *random.permutation(above).tolist()]:
        bigram = divmod(key, frequent)
        if len(chosen) < count and len({*bigram} - used) == 2:
            chosen.append(bigram)
            used.update(bigram)
    return chosen


def occurrences_of(stream: Stream, bigram: Bigram) -> Occurrences:
    anchors = stream.anchors(bigram[0])
    anchors = anchors[stream.words[anchors + 1] == bigram[1]]
    anchors = anchors[stream.steps(anchors) == 1]
    return Occurrences(anchors, 2, np.tile([0, 2, 0], (len(anchors), 1)))


def conflate(parts: Sequence[Contexts], words: Sequence[int]) -> tuple[Contexts, Ints]:
    """The contexts as one word's, with no trace of the source `words`, and each one's part."""
    joined = Contexts.join(parts)
    near, shapes = np.where(np.isin(joined.near, words), words[0], joined.near), joined.shapes
    shapes[:, NEAR] = Shape.LOWER
    hidden = replace(
        joined,
        window=np.where(np.isin(joined.window, words), NONE, joined.window),
        near=near,
        ending=np.zeros_like(joined.ending),
    )
    return hidden, np.repeat(np.arange(len(parts)), [len(part) for part in parts])
