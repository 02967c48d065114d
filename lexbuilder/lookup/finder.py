"""Find headwords in a text, or in each block of one."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lexbuilder.methods.terms.citation import Citer
from lexbuilder.methods.terms.matcher import Matcher, Matches
from lexbuilder.methods.terms.phrase_rules import GAP, PhraseRules, TokenKinds, rules_for
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import Vocabulary
from lexbuilder.text.language import Language
from lexbuilder.workers import ALONE, Workers

# Not the tokeniser, whose threads a forked worker would wait for in vain.
_PIECE = re.compile(r"[^\W_]+|\S")


class Finder:
    """A phrase matches in any inflection, with or without its hyphens."""

    def __init__(self, language: Language, headwords: Sequence[Headword]) -> None:
        self._language, self._headwords = language, headwords
        self._phrases = [n for n, one in enumerate(headwords) if one.basis == Basis.PHRASE]

    def phrases(
        self, text: Text, positions: Ints | None = None, workers: Workers = ALONE
    ) -> Matches:
        """Those that begin anywhere, or at these positions."""
        if not self._phrases:
            return Matches(*np.empty((4, 0), np.int64))
        kinds = token_kinds(self._language, text.vocabulary)
        found = self._matcher.find(text, kinds, positions, workers)
        return found._replace(phrase=np.array(self._phrases)[found.phrase])

    def spans(self, text: Text) -> list[tuple[Ints, Ints]]:
        """For each headword, where it begins and how many tokens it has there."""
        phrases, vocabulary = self.phrases(text), text.vocabulary
        bounds = phrases.bounds(len(self._headwords))
        is_wanted = np.zeros(len(vocabulary.terms), bool)
        is_wanted[[word for one in self._headwords if (word := word_of(one, vocabulary)) >= 0]] = (
            True
        )
        anchors = np.flatnonzero(is_wanted[vocabulary.term].take(text.tokens))
        terms, found = vocabulary.term[text.tokens[anchors]], []
        for number, headword in enumerate(self._headwords):
            if headword.basis == Basis.PHRASE:
                own = phrases.only(slice(bounds[number], bounds[number + 1]))
                found.append((own.start, own.length))
            else:
                starts = anchors[terms == word_of(headword, vocabulary)]
                starts = starts[has_form(self._language, headword, text, starts)]
                found.append((starts, np.ones_like(starts)))
        return found

    def extents(self, text: Text, positions: Ints) -> tuple[Ints, Ints]:
        """The length and gap of the only headword, which begins at these positions or at -1."""
        lengths, gaps = np.ones(len(positions), np.int64), np.zeros(len(positions), np.int64)
        if self._phrases:
            # The lemmas may have changed since the occurrence was stored.
            lengths[:] = sum(term != GAP for term in self._headwords[0].terms)
            found = self.phrases(text, positions[positions >= 0])
            rows = np.flatnonzero(np.isin(positions, found.start))
            own = np.searchsorted(found.start, positions[rows])
            lengths[rows], gaps[rows] = found.length[own], found.gap[own]
        return np.minimum(lengths, len(text.tokens) - positions), gaps

    @cached_property
    def _matcher(self) -> Matcher:
        """A phrase also matches just as it is written, in case the tagger gives other lemmas."""
        own = [self._headwords[number] for number in self._phrases]
        return Matcher(
            [
                [
                    [term.lower() for term in one.terms],
                    _PIECE.findall(self._language.lower(one.word)),
                ]
                for one in own
            ]
        )


def word_of(headword: Headword, vocabulary: Vocabulary) -> int:
    """The term of a headword that is one word; -1 for a phrase, or if it is no word here."""
    word = vocabulary.find(headword.terms[0]) if headword.basis != Basis.PHRASE else -1
    return word if word < vocabulary.word_count else -1


def has_form(language: Language, headword: Headword, text: Text, positions: Ints) -> Flags:
    """Which of these occurrences of its lemma belong to the headword."""
    if headword.basis != Basis.FORM:
        return np.ones(len(positions), bool)
    tokens, spellings = text.tokens[positions], text.vocabulary.spellings
    own = [t for t in np.unique(tokens).tolist() if language.form(spellings[t]) == headword.word]
    return np.isin(tokens, own)


def phrase_rules(language: Language) -> PhraseRules:
    return rules_for(language.base, language.listed_function_words.before_noun)


def token_kinds(language: Language, vocabulary: Vocabulary) -> TokenKinds:
    """They are kept with the vocabulary, and go when it does."""
    if (kinds := vars(vocabulary).get("kinds")) is None:
        forms = list(map(language.lower, vocabulary.spellings))
        kinds = vars(vocabulary)["kinds"] = TokenKinds.of(vocabulary, forms, phrase_rules(language))
    return kinds


def citer(language: Language, text: Text) -> Citer:
    kinds = token_kinds(language, text.vocabulary)
    return Citer(text, kinds, phrase_rules(language), language.capitalises_nouns)
