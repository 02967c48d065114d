"""Keep the capitals that a word has although no sentence or heading calls for them."""

from collections import Counter

import numpy as np

from lexbuilder.methods.kernel import kernel
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import Shape

# A word's uses at large weigh as much as so many of the occurrences at hand.
WEIGHT_OF_HABIT = 3
_MOSTLY_CAPITALS = 0.7


class Habits:
    """How a text writes its words. With `nouns_have_capitals`, as in German, all nouns do."""

    def __init__(self, text: Text, nouns_have_capitals: bool) -> None:
        self._text, self._vocabulary = text, text.vocabulary
        self._nouns_have_capitals = nouns_have_capitals
        self.counts, telling = np.zeros((2, len(text.vocabulary.spellings)), np.int64)
        tokens, is_lower = (
            np.require(text.tokens, np.int32, "W"),
            text.vocabulary.shape == Shape.LOWER,
        )
        _count_tokens(tokens, text.starts, is_lower, self.counts, telling)
        term = text.vocabulary.term
        self._by_term = np.argsort(term, kind="stable")
        self._bounds = np.searchsorted(
            term[self._by_term], np.arange(len(text.vocabulary.terms) + 1)
        )
        # A word's habit shows where it follows a word in lower case, and else hardly at all.
        self._is_told = np.bincount(term, telling, len(text.vocabulary.terms)) > 0
        habit = np.where(self._is_told[term], telling, self.counts * 1e-3)
        self._habit = WEIGHT_OF_HABIT * habit / np.maximum(np.bincount(term, habit), 1)[term]

    def tokens_of(self, term: int) -> list[int]:
        return self._by_term[self._bounds[term] : self._bounds[term + 1]].tolist()

    def cased(self, word: str, token: int, own: list[int], is_noun: bool, in_name: bool) -> str:
        """A form of this token's word, as the `own` tokens and the text at large write it.

        Within a name, the text at large has no say.
        """
        vocabulary = self._vocabulary
        term = int(vocabulary.term[token])
        if term >= vocabulary.word_count:
            is_number = vocabulary.shape[token] == Shape.NUMBER
            return vocabulary.spellings[token].strip() if is_number else word
        others = [] if in_name else self.tokens_of(term)
        votes: Counter[str] = Counter()
        seen = Counter(own or [token] * in_name)
        for one, weight in [*seen.items(), *zip(others, self._habit[others].tolist(), strict=True)]:
            votes[_recased(word, vocabulary.spellings[one].strip())] += weight
        usual = max(sorted(votes), key=votes.__getitem__)
        if self._nouns_have_capitals and is_noun and usual[1:] == word[1:]:
            return word.capitalize() if votes[word.capitalize()] else word
        only_opens = usual[1:] == word[1:] and not (seen or self._is_told[term])
        if only_opens and "proper" not in vocabulary.tags[vocabulary.tag[token]]:
            return word
        return word if votes[word] > (1 - _MOSTLY_CAPITALS) * votes.total() else usual

    def is_inside(self, positions: Ints) -> Flags:
        """Whether a capital letter there would say something of the word."""
        text = self._text
        opens = text.starts[text.segment_of(positions)] == positions
        return ~opens & (self._vocabulary.shape[text.tokens[positions - 1]] != Shape.OPENER)


@kernel
def _count_tokens(tokens: Ints, starts: Ints, is_lower: Flags, counts: Ints, telling: Ints) -> None:
    """How often each token occurs, and how often it follows a word in lower case."""
    for segment in range(len(starts) - 1):
        follows = False
        for token in tokens[starts[segment] : starts[segment + 1]]:
            counts[token] += 1
            telling[token] += follows
            follows = is_lower[token]


def _recased(word: str, model: str) -> str:
    """The word with the capitals of another form of it.

    >>> _recased("rna", "RNAs"), _recased("état", "États"), _recased("case", "CASES")
    ('RNA', 'État', 'CASE')
    """
    if model.islower():
        return word
    letters = (
        ours.upper() if theirs.isupper() else ours
        for ours, theirs in zip(word, model, strict=False)
    )
    recased = "".join(letters) + word[len(model) :]
    return recased if recased.lower() == word else word
