"""Sentences of parallel text, and the links between their words."""

from typing import NamedTuple

from lexbuilder.records.arrays import Ints
from lexbuilder.records.text import Text


class Sentences(NamedTuple):
    """One side of a parallel text. Sentence k is `words[starts[k] : starts[k + 1]]`."""

    words: Ints  # int32 ids from 0, all sentences end to end.
    starts: Ints  # int64, one more than there are sentences.


class Links(NamedTuple):
    """The links of pair k are `[bounds[k] : bounds[k + 1]]`, sorted by source, then target."""

    bounds: Ints  # int64, one more than there are pairs.
    source: Ints  # uint16 positions within the sentence.
    target: Ints


class Bitext(NamedTuple):
    """The translations of a text. Its segment i is pair `pair[i]`, or has none if that is -1."""

    target: Text
    pair: Ints
    links: Links
