"""Decide what each spelling counts as: a lemma, a function word, a number or punctuation."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Protocol

import numpy as np

from lexbuilder.records.arrays import Ints
from lexbuilder.records.grammar import CLOSED_CLASSES
from lexbuilder.records.raw_text import UNANNOTATED, Annotated, Annotation, OwnLists, TokenTypes
from lexbuilder.records.vocabulary import Shape, Vocabulary
from lexbuilder.text.language import Language
from lexbuilder.text.tokens import cut

if TYPE_CHECKING:
    from lexbuilder.text.lemmatiser import Lemmatiser

MAX_WORD_LETTERS = 64
NUMBER = "0"
MARKUP = "<>"
_OPENERS = set('.!?…:。؟।！？¿¡"“«„‘*•—–|>#')
_ADDRESS = re.compile(r"://|@|^www\.")

Term = tuple[str, bool]


class Annotator(Protocol):
    """What `grammar.tagger.Tagger` does for text that comes without tags."""

    digest: str

    def annotate(self, types: TokenTypes, tokens: Ints, lengths: Ints) -> Annotated: ...


class Terms:
    """Maps a form, with any lemma and tag, to its term. No count plays a part, so corpora add up.

    `attested` holds what forms count as in corpora that came tagged, for new text to follow.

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
        tagger: Annotator | None = None,
    ) -> None:
        self.language = language
        self.function_words = function_words
        self._own, self.attested = own or OwnLists(), attested or {}
        self.tagger = tagger

    def annotate(self, types: TokenTypes, tokens: Ints, lengths: Ints) -> Annotated:
        """Tag the segments that came without tags. `tokens` are renumbered in place."""
        if self.tagger:
            return self.tagger.annotate(types, tokens, lengths)
        return Annotated(types, types.annotations)

    def lemma(self, form: str) -> str:
        """The lemma of a form that has no tag."""
        lemma = self._own.lemmas.get(form) or self._lemmatiser.lemma(form)
        return form if self._is_listed(lemma) or not is_word(lemma) else lemma

    def possible_lemma(self, form: str) -> str:
        """What the form would count as, were it not also a word of its own (nouvelle: nouveau)."""
        return self._lemmatiser.possible_lemma(form)

    def term(self, form: str, annotation: Annotation = UNANNOTATED) -> Term:
        """The form's term, and whether that is a content word. No term is both."""
        lower = self.language.lower(form) if self.language.capitalises_nouns else form
        if lower in self.function_words:
            given, tag = annotation
            is_name = "noun" in tag and len(given) > 1 and given.isupper()
            return (given, True) if is_name else (lower, False)  # The WHO is no pronoun.
        if annotation != UNANNOTATED and _is_tagged_word(form):
            term, is_content = self._tagged_term(form, *annotation)
            if term in self.attested or form not in self.attested or not is_content:
                return term, is_content
        if form in self.attested and form not in self._own.lemmas:
            return self.attested[form], True
        if is_word(form):
            return self.lemma(form), True
        if form[:1].isnumeric():
            return NUMBER, False
        return (form if len(form) == 1 else MARKUP), False

    def of_texts(self, texts: Sequence[str]) -> list[list[Term]]:
        """The term of each token of each text, as it stands there."""
        series, tokens, lengths = cut(self.language, texts)
        tokens = tokens.astype(np.int32)
        types = self.annotate(TokenTypes.bare(series.to_list(), tokens), tokens, lengths).types
        forms = map(self.language.form, types.spellings)
        terms = list(map(self.term, forms, types.annotations))
        each = map(terms.__getitem__, tokens.tolist())
        return [list(islice(each, length)) for length in lengths.tolist()]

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
        tags = sorted({"", *(tag for _, (_, tag) in kinds)})
        numbers = {tag: number for number, tag in enumerate(tags)}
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

    @cached_property
    def _lemmatiser(self) -> "Lemmatiser":
        """Tagged text seldom needs it, and it is slow to load."""
        from lexbuilder.text.lemmatiser import Lemmatiser

        return Lemmatiser(self.language)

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
        return (self.language.lower(lemma), False) if tag.startswith("verb") else (form, True)


def is_closed_class(tag: str) -> bool:
    return tag in CLOSED_CLASSES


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
        if term != form and term.isupper() and term.lower() == form:
            continue  # The pronoun who is no form of WHO.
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
