"""Find the expressions of parallel text: the phrases that do not translate word by word."""

from collections.abc import Callable

import numpy as np

from lexbuilder.methods.terms.matcher import Matches
from lexbuilder.methods.terms.phrase_rules import LINK, NOUN, PREPOSITION, VERB
from lexbuilder.records.arrays import Ints
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import Shape

# A verb with a particle, an object or a prepositional phrase; or such a phrase alone.
PATTERN = "[VG][PL]|[VG]D?A?N[PL]?|[VG][PL]D?A?N[PL]?|[PL]D?A?N[PL]?"
FEWEST = 5
_EXAMINED = 400
# Within an expression, a word has less than this part of the translations that chance would share.
_MOST_LITERAL = 0.45
_MOSTLY_UNLINKED = 0.6
_MOSTLY_AFTER_NOUN = 0.7
_NOTHING = -1


class ExpressionTest:
    """`linked` gives the target word that each position is linked to, or -1."""

    def __init__(
        self,
        text: Text,
        classes: Ints,
        linked: Callable[[Ints], Ints],
        positions_of: Callable[[int], Ints],
    ) -> None:
        self._text, self._linked, self._positions_of = text, linked, positions_of
        self._classes = classes
        self._samples: dict[int, tuple[Ints, Ints]] = {}

    def __call__(self, matches: Matches) -> bool:
        """Whether some word of the phrase becomes what it seldom does elsewhere."""
        own = matches.only(slice(None, None, -(-len(matches.start) // _EXAMINED)))
        vocabulary, size = self._text.vocabulary, int((own.length - own.gap).min())
        opens_with_verb = self._classes[self._text.tokens[own.start[0]]] <= VERB
        follows_noun = self._classes[self._text.tokens[own.start - 1]] == NOUN
        if not opens_with_verb and follows_noun.mean() > _MOSTLY_AFTER_NOUN:
            return False  # It completes those nouns, as "of conduct" does code.
        before = np.sort(vocabulary.term[self._text.tokens[own.start - 1]])
        usual = before[len(before) // 2]  # A term in over half of the places is their median.
        follows_link = np.isin(self._classes[self._text.tokens[own.start - 1]], [LINK, PREPOSITION])
        if (
            not opens_with_verb
            and min(follows_link.mean(), np.mean(before == usual)) > _MOSTLY_AFTER_NOUN
        ):
            return False  # It is the end of a longer one, as "of memory" is after out.
        for step in range(size):
            places = own.start + step + own.gap * (step > 0)
            word = int(vocabulary.term[self._text.tokens[places[0]]])
            if word >= vocabulary.word_count:
                continue
            if step and np.mean(vocabulary.shape[self._text.tokens[places]] != Shape.LOWER) > 0.5:
                return False  # A name translates as a name, whatever stands before it.
            positions, everywhere = self._sample(word)
            outside = everywhere[
                ~np.isin(positions, matches.start + step + matches.gap * (step > 0))
            ]
            if len(outside) >= FEWEST and _differs(self._linked(places), outside):
                return True
        return False

    def _sample(self, word: int) -> tuple[Ints, Ints]:
        if word not in self._samples:
            positions = self._positions_of(word)
            positions = positions[:: max(1, len(positions) // (5 * _EXAMINED))]
            self._samples[word] = positions, self._linked(positions)
        return self._samples[word]


def _differs(within: Ints, outside: Ints) -> bool:
    """A few samples of a varied word share little with the rest too, and set the measure."""
    if np.mean(within == _NOTHING) < _MOSTLY_UNLINKED:
        within, outside = within[within != _NOTHING], outside[outside != _NOTHING]
    if min(len(within), len(outside)) < FEWEST:
        return False
    is_drawn = np.arange(len(outside)) % max(2, len(outside) // len(within)) == 0
    by_chance = _overlap(outside[is_drawn], outside[~is_drawn])
    return _overlap(within, outside) < _MOST_LITERAL * by_chance


def _overlap(some: Ints, others: Ints) -> float:
    keys, counts = np.unique(some, return_counts=True)
    ordered = np.sort(others)
    elsewhere = np.searchsorted(ordered, keys, "right") - np.searchsorted(ordered, keys)
    return float(np.minimum(counts / len(some), elsewhere / len(others)).sum())
