"""Lemmas without context, from simplemma's dictionaries."""

from functools import cache

from simplemma import Lemmatizer
from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from lexbuilder.text.language import Language


class Lemmatiser:
    def __init__(self, language: Language) -> None:
        self.language, self._lemmatiser = language, Lemmatizer(cache_max_size=0)
        self._dictionary = _dictionary(language)
        self._corrections = language.lemma_corrections

    def lemma(self, form: str) -> str:
        """A form with inflections of its own (saw: saws, sawn) is a word, and is left alone."""
        if form in self._corrections.lemmas:
            return self._corrections.lemmas[form]
        if self._dictionary is None:
            return form
        inflected = self._corrections.inflected
        if form in _inflected_lemmas(self._dictionary) and form not in inflected:
            return form
        lemma = self.language.form(self._lemmatiser.lemmatize(form, self._dictionary))
        if lemma != form and lemma in inflected:
            return self.lemma(lemma)
        return form if " " in lemma else lemma

    def possible_lemma(self, form: str) -> str:
        return self._lemmatiser.lemmatize(form, self._dictionary) if self._dictionary else form


def has_lemmas(language: Language) -> bool:
    return _dictionary(language) is not None


def _dictionary(language: Language) -> str | None:
    return language.data_code if language.data_code in SUPPORTED_LANGUAGES else None


@cache
def _inflected_lemmas(code: str) -> frozenset[str]:
    dictionary = DEFAULT_DICTIONARY_FACTORY.get_dictionary(code)
    return frozenset(lemma for form, lemma in dictionary.items() if form.lower() != lemma.lower())
