"""Undo what the tags say of lemmas, for a method that lemmatises without context."""

from dataclasses import replace

import numpy as np

from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import Vocabulary
from lexbuilder.text.language import Language

# A lemma with less of a form's uses is taken for the tagger's error.
_LEAST_SHARE = 0.05


def without_context(text: Text, language: Language) -> Text:
    """Each form has one lemma. As in Rapp (2003), one that has several (leaves) is left alone."""
    vocabulary = text.vocabulary
    counts = np.zeros(len(vocabulary.spellings), np.int64)
    np.add.at(counts, text.tokens, 1)
    words = np.flatnonzero(vocabulary.term < vocabulary.word_count)
    numbers: dict[str, int] = {}
    written = (language.form(vocabulary.spellings[word]) for word in words.tolist())
    form = np.array([numbers.setdefault(one, len(numbers)) for one in written], np.int64)

    keys, pair = np.unique(
        form * vocabulary.word_count + vocabulary.term[words], return_inverse=True
    )
    pair_form, pair_lemma = np.divmod(keys, vocabulary.word_count)
    uses = np.bincount(pair, counts[words])
    is_real = uses >= _LEAST_SHARE * np.bincount(pair_form, uses)[pair_form]
    lemma = np.zeros(len(numbers), np.int64)
    lemma[pair_form[is_real]] = pair_lemma[is_real]
    alone = np.flatnonzero(np.bincount(pair_form, is_real) != 1)
    lemma[alone] = len(vocabulary.terms) + np.arange(len(alone))

    forms = list(numbers)
    terms = [*vocabulary.terms, *(forms[number] for number in alone.tolist())]
    term = vocabulary.term.copy()
    term[words] = lemma[form]
    is_word = np.ones(len(terms), bool)
    is_word[vocabulary.word_count : len(vocabulary.terms)] = False
    frequency = np.bincount(term, counts, len(terms)).astype(np.int64)
    own = vocabulary.spellings, term, vocabulary.shape, terms, frequency, is_word
    return replace(text, vocabulary=Vocabulary.collect(*own, vocabulary.tag, vocabulary.tags))
