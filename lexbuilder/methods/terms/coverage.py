"""Tell the uses of a word on its own from those within something larger."""

import numpy as np

from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.terms.matcher import Matches
from lexbuilder.methods.terms.phrase_rules import NUMBER, TokenKinds
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.text import Text


class Coverage:
    """Knows the tokens that lie within these matches, a bit for each."""

    def __init__(self, text: Text, kinds: TokenKinds, matches: Matches) -> None:
        self._tokens, self._kinds = np.asarray(text.tokens, np.int32), kinds
        self._joins = kinds.among({"-", "‐", "‑", "_"})
        self._bits = np.zeros(len(text.tokens) // 8 + 1, np.uint8)
        _cover(matches.start, matches.length, matches.gap, self._bits)

    def is_free(self, positions: Ints) -> Flags:
        """Whether each word stands outside every match, and is joined to no other."""
        return ~self.is_covered(positions) & self.is_whole(positions, 1)

    def is_covered(self, positions: Ints) -> Flags:
        return self._bits[positions >> 3] >> (positions & 7) & 1 == 1

    def is_whole(self, starts: Ints, length: int | Ints) -> Flags:
        """Whether no hyphen or underscore joins these spans to more, as in --force and pg_dump."""
        glued, joins = self._kinds.glued, self._joins
        before, first, after, further = (
            self._tokens.take(places, mode="clip")
            for places in (starts - 1, starts, starts + length, starts + length + 1)
        )
        runs_on = joins[after] & glued[after] & glued[further]
        runs_on &= self._kinds.classes[further] <= NUMBER
        return ~(joins[before] & glued[first] & (starts > 0)) & ~runs_on


@kernel
def _cover(starts: Ints, lengths: Ints, gaps: Ints, bits: Ints) -> None:
    for row in range(len(starts)):
        for place in range(starts[row], starts[row] + lengths[row]):
            if not starts[row] < place <= starts[row] + gaps[row]:
                bits[place >> 3] |= 1 << (place & 7)
