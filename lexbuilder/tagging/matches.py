"""Find entries in running text, so that each word counts for one."""

from collections.abc import Sequence

import numpy as np

from lexbuilder.lookup.finder import Finder, token_kinds, word_of
from lexbuilder.methods.terms.matcher import Matches
from lexbuilder.methods.terms.phrase_rules import ADVERB, VERB
from lexbuilder.records.arrays import Ints
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis
from lexbuilder.records.text import Text
from lexbuilder.text.language import Language


def every(text: Text, headwords: Sequence[Headword], language: Language) -> Matches:
    """All the places of these headwords, which may overlap."""
    vocabulary = text.vocabulary
    by_term, by_form = np.full(len(vocabulary.terms) + 1, -1), {}
    for number, headword in enumerate(headwords):
        if headword.basis == Basis.LEMMA:
            by_term[word_of(headword, vocabulary)] = number
        elif headword.basis == Basis.FORM:
            by_form[language.lower(headword.word)] = number
    tables = [by_term[vocabulary.term]]
    kinds = token_kinds(language, vocabulary)
    tables.append(np.array([by_form.get(form, -1) for form in kinds.forms]))
    found = [Finder(language, headwords).phrases(text)]
    for table in reversed(tables):
        starts = np.flatnonzero(table[text.tokens] >= 0)
        found.append(
            Matches(table[text.tokens[starts]], starts, np.ones_like(starts), np.zeros_like(starts))
        )
    return Matches(*map(np.concatenate, zip(*found, strict=True)))


def as_written(text: Text, headwords: Sequence[Headword], language: Language) -> Matches:
    """Where a lemma was taken for another word's form, as screening is for screen."""
    vocabulary, kinds = text.vocabulary, token_kinds(language, text.vocabulary)
    numbers = {h.word.lower(): n for n, h in enumerate(headwords) if h.basis == Basis.LEMMA}
    table = np.array([numbers.get(form, -1) for form in kinds.forms])
    table[(kinds.classes == VERB) | (kinds.classes > ADVERB)] = -1
    starts = np.flatnonzero(table[text.tokens] >= 0)
    own = np.array([word_of(one, vocabulary) for one in headwords], np.int64)
    starts = starts[own[table[text.tokens[starts]]] != vocabulary.term[text.tokens[starts]]]
    return Matches(table[text.tokens[starts]], starts, np.ones_like(starts), np.zeros_like(starts))


def winners(found: Matches, precedence: Ints, tokens: int) -> Matches:
    """In the order of the text. Of those that overlap, a headword with higher `precedence` wins,
    and then the longer. One of precedence 0 never does.
    """
    found = found.only(precedence[found.phrase] > 0)
    order = np.lexsort((found.start, found.gap - found.length, -precedence[found.phrase]))
    taken, kept = bytearray(tokens), []
    for row, start, length, gap in zip(
        order.tolist(), *(column[order].tolist() for column in found[1:]), strict=True
    ):
        if not (taken[start] or any(taken[start + 1 + gap : start + length])):
            taken[start] = 1
            taken[start + 1 + gap : start + length] = b"\1" * (length - gap - 1)
            kept.append(row)
    found = found.only(np.array(kept, np.int64))
    return found.only(np.argsort(found.start))
