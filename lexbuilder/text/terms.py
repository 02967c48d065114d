"""Decide what each spelling counts as: a lemma, a function word, a number or punctuation."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from simplemma import Lemmatizer
from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from lexbuilder.records.arrays import Ints
from lexbuilder.records.vocabulary import Shape, Vocabulary
from lexbuilder.text.language import Language

MAX_WORD_LETTERS = 64
NUMBER = "0"
MARKUP = "<>"
_OPENERS = set('.!?…:。؟।¿¡"“«„‘*•—–|>#')


class Terms:
    """Maps forms to terms without looking at any text, so that corpora add up.

    >>> terms = Terms(Language("en"), frozenset({"the"}))
    >>> [terms.lemma(form) for form in ["plants", "went", "saw", "found"]]
    ['plant', 'go', 'saw', 'found']
    """

    def __init__(self, language: Language, function_words: frozenset[str]) -> None:
        self.language = language
        self.function_words = function_words
        self._lemmatiser = Lemmatizer(cache_max_size=0)
        self._inflected_lemmas = _inflected_lemmas(language.base) if has_lemmas(language) else None
        self._corrections = language.lemma_corrections

    def lemma(self, form: str) -> str:
        """A form with inflections of its own (saw: saws, sawn) is a word, and is left alone."""
        if form in self._corrections.lemmas:
            return self._corrections.lemmas[form]
        if self._inflected_lemmas is None:
            return form
        if form in self._inflected_lemmas and form not in self._corrections.inflected:
            return form
        lemma = self.language.form(self._lemmatiser.lemmatize(form, self.language.base))
        if lemma != form and lemma in self._corrections.inflected:
            return self.lemma(lemma)
        set_aside = self.language.lower(lemma) in self.function_words
        return form if set_aside or not _is_word(lemma) or " " in lemma else lemma

    def term(self, form: str) -> tuple[str, bool]:
        """The form's term, and whether that is a content word."""
        lower = self.language.lower(form) if self.language.capitalises_nouns else form
        if lower in self.function_words:
            return lower, False
        if _is_word(form):
            return self.lemma(form), True
        if form[:1].isnumeric():
            return NUMBER, False
        return (form if len(form) == 1 else MARKUP), False

    def vocabulary(self, spellings: list[str], counts: Ints) -> tuple[Vocabulary, dict[str, str]]:
        """The vocabulary of these spellings, and the lemma of each inflected form."""
        forms: dict[str, int] = {}
        form_of = np.array(
            [forms.setdefault(form, len(forms)) for form in map(self.language.form, spellings)],
            np.int32,
        )
        terms = [self.term(form) for form in forms]
        vocabulary = Vocabulary.collect(
            spellings,
            form_of,
            np.array([_shape(spelling.lstrip()) for spelling in spellings], np.uint8),
            [term for term, _ in terms],
            np.bincount(form_of, counts, len(forms)).astype(np.int64),
            [is_word for _, is_word in terms],
        )
        inflections = {
            form: term
            for form, (term, is_word) in zip(forms, terms, strict=True)
            if is_word and term != form
        }
        return vocabulary, inflections


def has_lemmas(language: Language) -> bool:
    return language.base in SUPPORTED_LANGUAGES


def frequent_short_forms(
    language: Language, spellings: Sequence[str], counts: Iterable[int]
) -> frozenset[str]:
    """A stand-in for a list of function words: the short ones among the 100 commonest forms.

    A form must be seen 30 times, which keeps the words of a tiny text from all being set aside.
    """
    totals: Counter[str] = Counter()
    for spelling, count in zip(spellings, counts, strict=True):
        totals[language.lower(spelling)] += count
    common = [form for form, count in totals.items() if count >= 30 and _is_word(form)]
    common.sort(key=lambda form: (-totals[form], form))
    return frozenset(form for form in common[:100] if len(form) <= 4)


def _is_word(form: str) -> bool:
    is_address = "." in form
    return form[:1].isalpha() and len(form) <= MAX_WORD_LETTERS and not is_address


def _shape(written: str) -> Shape:
    first = written[:1]
    if first.isupper():
        return Shape.UPPER if len(written) > 1 and written.isupper() else Shape.CAPITALISED
    if first.isalpha():
        return Shape.MARK if "." in written else Shape.LOWER
    if first.isnumeric():
        return Shape.NUMBER
    return Shape.OPENER if written in _OPENERS else Shape.MARK


@cache
def _inflected_lemmas(base: str) -> frozenset[str]:
    dictionary = DEFAULT_DICTIONARY_FACTORY.get_dictionary(base)
    return frozenset(lemma for form, lemma in dictionary.items() if form.lower() != lemma.lower())
