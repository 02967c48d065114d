"""Sentences of parallel text, and the links between their words."""

from typing import NamedTuple

import numpy as np

from lexbuilder.records.arrays import Flags, Ints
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

    def of_pairs(self, wanted: Flags) -> "Links":
        """The other pairs stay, with no links."""
        sizes = np.diff(self.bounds)
        kept = np.repeat(wanted, sizes)
        return Links(np.append(0, np.cumsum(sizes * wanted)), self.source[kept], self.target[kept])

    def only(self, wanted: Flags) -> "Links":
        """The other pairs go."""
        kept = self.of_pairs(wanted)
        return kept._replace(bounds=kept.bounds[np.append(True, wanted)])


class Bitext(NamedTuple):
    """The translations of a text. Its segment i is pair `pair[i]`, or has none if that is -1."""

    target: Text
    pair: Ints
    links: Links
