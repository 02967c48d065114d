"""Decide what each spelling counts as: a lemma, a function word, a number or punctuation."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from simplemma import Lemmatizer
from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from lexbuilder.records.arrays import Ints
from lexbuilder.records.raw_text import (
    AUXILIARY,
    PARTICLE,
    UNANNOTATED,
    Annotation,
    OwnLists,
)
from lexbuilder.records.vocabulary import Shape, Vocabulary
from lexbuilder.text.language import Language

MAX_WORD_LETTERS = 64
NUMBER = "0"
MARKUP = "<>"
_OPENERS = set('.!?…:。؟।！？¿¡"“«„‘*•—–|>#')
_CLOSED_CLASSES = {"pronoun", "preposition", "conjunction", "determiner", AUXILIARY, PARTICLE}
_PUBLIC_TAGS = {AUXILIARY: "verb", PARTICLE: "other"}
_ADDRESS = re.compile(r"://|@|^www\.")

Term = tuple[str, bool]


class Terms:
    """Maps forms to terms without looking at any text, so that corpora add up.

    `attested` holds what forms count as in tagged corpora, for text that comes without tags.

    >>> terms = Terms(Language("en"), frozenset({"the"}))
    >>> [terms.lemma(form) for form in ["plants", "went", "saw", "found"]]
    ['plant', 'go', 'saw', 'found']
    """

    def __init__(
        self,
        language: Language,
        function_words: frozenset[str],
        own: OwnLists | None = None,
        attested: Mapping[str, str] | None = None,
    ) -> None:
        self.language = language
        self.function_words = function_words
        self._own, self.attested = own or OwnLists(), attested or {}
        self._lemmatiser = Lemmatizer(cache_max_size=0)
        self._dictionary = _dictionary(language)
        self._corrections = language.lemma_corrections

    def lemma(self, form: str) -> str:
        lemma = self._own.lemmas.get(form) or self._looked_up(form)
        return form if self._is_listed(lemma) or not is_word(lemma) else lemma

    def possible_lemma(self, form: str) -> str:
        """What the form would count as, were it not also a word of its own (nouvelle: nouveau)."""
        return self._lemmatiser.lemmatize(form, self._dictionary) if self._dictionary else form

    def term(self, form: str, annotation: Annotation = UNANNOTATED) -> Term:
        """The form's term, and whether that is a content word. No term is both."""
        lower = self.language.lower(form) if self.language.capitalises_nouns else form
        if lower in self.function_words:
            return lower, False
        if annotation != UNANNOTATED and _is_tagged_word(form):
            return self._tagged_term(form, *annotation)
        if form in self.attested and form not in self._own.lemmas:
            return self.attested[form], True
        if is_word(form):
            return self.lemma(form), True
        if form[:1].isnumeric():
            return NUMBER, False
        return (form if len(form) == 1 else MARKUP), False

    def vocabulary(
        self, spellings: list[str], counts: Ints, annotations: Sequence[Annotation] = ()
    ) -> tuple[Vocabulary, dict[str, str]]:
        """The vocabulary of these tokens, and the usual lemma of each inflected form."""
        kinds: dict[tuple[str, Annotation], int] = {}
        annotations = annotations or [UNANNOTATED] * len(spellings)
        keys = zip(map(self.language.form, spellings), annotations, strict=True)
        kind_of = np.array([kinds.setdefault(key, len(kinds)) for key in keys], np.int32)
        terms = [self.term(*kind) for kind in kinds]
        counts = np.bincount(kind_of, counts, len(kinds)).astype(np.int64)
        given = sorted({tag for _, (_, tag) in kinds})
        tags = sorted({"", *(_PUBLIC_TAGS.get(tag, tag) for tag in given)})
        numbers = {tag: tags.index(_PUBLIC_TAGS.get(tag, tag)) for tag in given}
        vocabulary = Vocabulary.collect(
            spellings,
            kind_of,
            np.array([_shape(spelling.lstrip()) for spelling in spellings], np.uint8),
            [term for term, _ in terms],
            counts,
            [is_content for _, is_content in terms],
            np.array([numbers[tag] for _, (_, tag) in kinds], np.uint8)[kind_of],
            tags,
        )
        return vocabulary, _inflections([form for form, _ in kinds], terms, counts.tolist())

    def _is_listed(self, lemma: str) -> bool:
        return self.language.lower(lemma) in self.function_words

    def _looked_up(self, form: str) -> str:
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
            return self._looked_up(lemma)
        return form if " " in lemma else lemma

    def _tagged_term(self, form: str, given: str, tag: str) -> Term:
        if is_closed_class(tag) and not self._own.function_words:
            # In brackets, since the same form may be a word elsewhere, as like is.
            return f"<{self.language.lower(form)}>".replace(" ", "_"), False
        lemma = self.language.form(given)
        if form in self._own.lemmas or not _is_tagged_word(lemma):
            return self.lemma(form), True
        if not self._is_listed(lemma):
            return lemma, True
        # Cans stay a word although can is listed, but a verb goes with its listed infinitive.
        return (self.language.lower(lemma), False) if tag == "verb" else (form, True)


def has_lemmas(language: Language) -> bool:
    return _dictionary(language) is not None


def is_closed_class(tag: str) -> bool:
    return tag in _CLOSED_CLASSES


def is_word(form: str) -> bool:
    is_address = "." in form
    return form[:1].isalpha() and len(form) <= MAX_WORD_LETTERS and not is_address


def _is_tagged_word(form: str) -> bool:
    """A tagger's token may hold full stops, as U.S. does."""
    return is_word(form.replace(".", "-")) and not _ADDRESS.search(form)


def _inflections(forms: list[str], terms: list[Term], counts: list[int]) -> dict[str, str]:
    """Tags may give one form several lemmas, and then the commonest stands."""
    lemmas: dict[str, str] = {}
    repeated = {form for form, times in Counter(forms).items() if times > 1}
    rivals: dict[str, Counter[str]] = defaultdict(Counter)
    for form, (term, is_content), count in zip(forms, terms, counts, strict=True):
        if is_content and form in repeated:
            rivals[form][term] += count
        elif is_content and term != form:
            lemmas[form] = term
    for form, seen in rivals.items():
        if (term := max(sorted(seen), key=seen.__getitem__)) != form:
            lemmas[form] = term
    return lemmas


def _shape(written: str) -> Shape:
    first = written[:1]
    if first.isupper():
        return Shape.UPPER if len(written) > 1 and written.isupper() else Shape.CAPITALISED
    if first.isalpha():
        return Shape.MARK if "." in written else Shape.LOWER
    if first.isnumeric():
        return Shape.NUMBER
    return Shape.OPENER if written in _OPENERS else Shape.MARK


def _dictionary(language: Language) -> str | None:
    return language.data_code if language.data_code in SUPPORTED_LANGUAGES else None


@cache
def _inflected_lemmas(code: str) -> frozenset[str]:
    dictionary = DEFAULT_DICTIONARY_FACTORY.get_dictionary(code)
    return frozenset(lemma for form, lemma in dictionary.items() if form.lower() != lemma.lower())
