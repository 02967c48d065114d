"""From the terms that people bring to the headwords of their entries, many at once."""

from collections.abc import Sequence
from itertools import pairwise

from lexbuilder.db import entries
from lexbuilder.db.connection import Connection
from lexbuilder.lookup import headwords, new_text
from lexbuilder.lookup.finder import token_kinds
from lexbuilder.methods.terms.phrase_rules import GAP, HYPHEN, NOUN
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis
from lexbuilder.text.language import Language


def as_written(connection: Connection, language: Language, typed: Sequence[str]) -> list[Headword]:
    """A phrase matches in any inflection. A plural noun is a form of its lemma."""
    text = new_text.as_text(typed, headwords.stored_terms(connection, language))
    vocabulary, kinds = text.vocabulary, token_kinds(language, text.vocabulary)
    found = []
    for written, (first, last) in zip(typed, pairwise(text.starts.tolist()), strict=True):
        word, tokens = " ".join(language.form(written).split()), text.tokens[first:last].tolist()
        terms = [
            vocabulary.terms[term] if term < vocabulary.word_count else kinds.forms[token]
            for token, term in zip(tokens, vocabulary.term[tokens].tolist(), strict=True)
            if kinds.classes[token] != HYPHEN
        ]
        if len(tokens) > 1:
            found.append(Headword(word, Basis.PHRASE, tuple(term.lower() for term in terms)))
        elif terms and terms[0].isupper() and terms[0].lower() == word:  # WHO is not who.
            found.append(Headword(terms[0], Basis.LEMMA, (terms[0],)))
        else:
            is_noun = terms and kinds.classes[tokens[0]] == NOUN and terms[0] != word
            is_plural = is_noun and "pl" in vocabulary.tags[vocabulary.tag[tokens[0]]].split()
            basis, term = (Basis.FORM, terms[0]) if is_plural else (Basis.LEMMA, word)
            found.append(Headword(word, basis, (term,)))
    return found


def entry_words(connection: Connection, language: Language, typed: Sequence[str]) -> dict[str, str]:
    """The word of the entry that each term belongs to, which may not exist yet.

    A plural or a spelling variant joins the usual entry. It keeps apart if the list has both, as
    it may have custom and customs.
    """
    found = dict(zip(typed, as_written(connection, language, typed), strict=True))
    listed = {one.word for one in found.values()}
    known = entries.beginning_with(
        connection, language.code, None, {h.terms[0] for h in found.values()}
    )
    held = {c.word for c in entries.of_words(connection, language.code, list(listed))}
    phrases = {
        tuple(term for term in one.headword.terms if term not in ("-", GAP)): one.word
        for one in known
        if one.headword.basis == Basis.PHRASE
    }

    def word_of(one: Headword) -> str:
        usual = one.terms[0] if one.basis == Basis.FORM else phrases.get(one.terms, one.word)
        return one.word if one.word in held or usual in listed else usual

    return {written: word_of(one) for written, one in found.items()}
