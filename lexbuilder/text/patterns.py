"""Recognise a headword among tokens."""

import numpy as np

from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import Vocabulary
from lexbuilder.text.language import Language

_ABSENT = -1


class Pattern:
    """A headword in the numbers of one vocabulary. A phrase matches in any inflection.

    `word` is its first content word, which has `lead` tokens before it; -1 if it cannot occur.
    """

    def __init__(self, headword: Headword, vocabulary: Vocabulary, language: Language) -> None:
        self._headword, self._vocabulary, self._language = headword, vocabulary, language
        self.terms = [vocabulary.find(term) for term in headword.terms]
        content = [i for i, term in enumerate(self.terms) if 0 <= term < vocabulary.word_count]
        self.lead = content[0] if content else 0
        self.span = len(content)
        self.word = self.terms[self.lead] if content and _ABSENT not in self.terms else _ABSENT

    def matches(self, text: Text, positions: Ints) -> Flags:
        """Which of these occurrences of `word` belong to the headword."""
        if self._headword.basis == Basis.FORM:
            tokens = text.tokens[positions]
            spellings, form = self._vocabulary.spellings, self._language.form
            own = [t for t in np.unique(tokens) if form(spellings[t]) == self._headword.word]
            return np.isin(tokens, own)
        found = np.ones(len(positions), bool)
        if len(self.terms) > 1:
            firsts = positions.astype(np.int64) - self.lead
            for step, term in enumerate(self.terms):
                found &= self._vocabulary.term[text.tokens.take(firsts + step, mode="clip")] == term
            firsts = firsts[found]
            found[found] = text.segment_of(firsts) == text.segment_of(firsts + len(self.terms) - 1)
        return found
