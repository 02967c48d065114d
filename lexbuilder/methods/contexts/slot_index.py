"""Number what stands right next to a word. A slot is one term in one of four places."""

from collections.abc import Mapping

import numpy as np

from lexbuilder.methods.contexts.windows import NEAR, NONE, Contexts
from lexbuilder.records.arrays import Ints
from lexbuilder.records.vocabulary import Vocabulary, numbers_of

PLACES = NEAR + np.array([-2, -1, 1, 2])
PLACE_WEIGHTS = np.array([0.5, 1, 1, 0.5], np.float32)


class SlotIndex:
    """`columns` numbers the terms that have slots, and the contexts are in `vocabulary`."""

    def __init__(self, columns: Mapping[str, int], vocabulary: Vocabulary) -> None:
        self.width = len(columns) + 1
        self._column = np.pad(numbers_of(vocabulary.terms, columns), (0, 2), constant_values=NONE)
        self._column[NONE] = len(columns)  # The edge of the segment.

    def slots(self, contexts: Contexts) -> Ints:
        """Shape (n, 4), with NONE for a term too rare to have slots."""
        columns = self._column[contexts.near[:, PLACES]]
        offsets = np.arange(len(PLACES), dtype=np.int32) * self.width
        return np.where(columns == NONE, NONE, columns + offsets)
