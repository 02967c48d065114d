"""Judge how surely a word or phrase is a term of the corpus's field."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.terms.citation import Citer
from lexbuilder.methods.terms.phrase_rules import DETERMINER, HYPHEN, LINK, PARTICIPLE
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import PARTS

# The share that a word is taken to have in general language if the list lacks it.
_RAREST = 5e-8
# Beyond this power of ten, keyness only tells names and symbols from terms.
_MOST_KEYNESS = 3
_STRETCHES = 50
_SHORTEST_WORD = 3
_BY_PART = {"noun": 0.0, "proper-noun": -0.5, "adjective": -1.0, "verb": -1.5, "": -0.5}
_OTHER_PART = -3.0


class Termhood(NamedTuple):
    """`score` is from 0 to 1. `keyness` says how many times commoner its most telling word is in
    the corpus than in general language, and is 0 where that is not known.
    """

    score: float
    keyness: float


class TermJudge:
    """`samples` have each term's share of the whole text, and of the parts that stand apart."""

    def __init__(
        self, text: Text, citer: Citer, general: Mapping[str, float], samples: Sequence[Floats]
    ) -> None:
        self._text, self._kinds, self._shares = text, citer.kinds, general
        self._tokens_of, self._knows_language = citer.habits.tokens_of, bool(general)
        vocabulary = text.vocabulary
        self._in_corpus = np.max(samples, axis=0)
        self._general: dict[int, float] = {}
        self._is_name = vocabulary.parts[vocabulary.tag] == PARTS.index("proper-noun")

    def __call__(self, starts: Ints, lengths: Ints, own: int, part: str) -> Termhood:
        """For a headword with these occurrences, `own` of them outside any longer entry."""
        vocabulary = self._text.vocabulary
        tokens = self._text.tokens[starts[0] : starts[0] + lengths[0]]
        tokens = tokens[vocabulary.term[tokens] < vocabulary.word_count]
        terms = vocabulary.term[tokens]
        general = np.array([self._in_general(term) for term in terms.tolist()])
        keyness = self._in_corpus[terms] / (general + _RAREST)
        odds = (
            _BY_PART.get(part, _OTHER_PART)
            + self._by_use(starts)
            + self._by_words(tokens, keyness, bool(general.all()))
        )
        if len(tokens) > 1:
            odds += self._by_build(starts, lengths, tokens, own, part)
        shown = float(f"{keyness.max():.2g}") if self._knows_language else 0
        return Termhood(round(1 / (1 + math.exp(-odds)), 3), shown)

    def _in_general(self, term: int) -> float:
        """The share that all the word's forms have of general language."""
        if term not in self._general:
            forms = {self._kinds.forms[token] for token in self._tokens_of(term)}
            forms.add(self._text.vocabulary.terms[term].lower())
            billionths = (round(self._shares.get(form.casefold(), 0) * 1e9) for form in forms)
            self._general[term] = sum(billionths) / 1e9
        return self._general[term]

    def _by_use(self, starts: Ints) -> float:
        """A term recurs, and in more than one stretch of the text."""
        stretches = len(
            set((starts[:: len(starts) // 500 + 1] * _STRETCHES // len(self._text.tokens)).tolist())
        )
        return 0.5 * math.log10(len(starts)) + 1.0 * math.log10(stretches) - 1

    def _by_words(self, tokens: Ints, keyness: Floats, is_known: bool) -> float:
        """Its words are commoner here than elsewhere, and are words, not symbols."""
        forms = [self._kinds.forms[token] for token in tokens.tolist()]
        is_short = sum(map(len, forms)) < _SHORTEST_WORD or len(forms[-1]) == 1
        if not self._knows_language:
            return -3.0 * is_short - 1
        powers = np.log10(keyness.clip(0.1, 10**_MOST_KEYNESS))
        return float(powers.max() + 0.8 * powers.min() - 3.5 - 3 * is_short - 1.5 * (not is_known))

    def _by_build(self, starts: Ints, lengths: Ints, tokens: Ints, own: int, part: str) -> float:
        """A phrase's words keep together, and it is no free combination nor a piece of another."""
        vocabulary = self._text.vocabulary
        classes = self._kinds.classes[
            self._text.tokens[starts[0] : starts[0] + lengths[0]]
        ].tolist()
        bond = math.log10(len(starts) / vocabulary.frequency[vocabulary.term[tokens]].min())
        odds = 1.2 + 0.5 * bond + 0.5 * math.log10(own / len(starts))
        if HYPHEN not in classes:
            odds -= 0.5 * (len(tokens) - 2) + 0.5 * (PARTICIPLE in classes)
        odds -= 0.5 * classes.count(LINK) + 1.0 * classes.count(DETERMINER)
        return odds - 1.0 * (part != "proper-noun" and bool(self._is_name[tokens].any()))
