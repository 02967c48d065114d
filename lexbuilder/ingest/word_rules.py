"""The tagger, function words and lemmas with which all of a language's texts are counted.

They can change: a user supplies a list or a tagger, or a language with no list finds others in its
new text. The stored texts are then counted again, so that the order of ingests plays no part.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from lexbuilder.db import corpora, own_lists
from lexbuilder.db.connection import Connection
from lexbuilder.formats import word_lists
from lexbuilder.lookup import taggers
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.raw_text import Annotated, OwnLists, RawText, TokenTypes
from lexbuilder.records.settings import IngestSettings
from lexbuilder.text import function_words
from lexbuilder.text.language import Language
from lexbuilder.text.lemmatiser import has_lemmas
from lexbuilder.text.terms import Terms
from lexbuilder.text.tokens import Tokeniser


class WordRules:
    def __init__(self, workspace: Workspace, language: Language) -> None:
        self.language, self._workspace = language, workspace
        self._has_text, self._stored_own = False, OwnLists()
        if workspace.database.exists():
            with workspace.database.reading() as connection:
                self._has_text = bool(corpora.all_text_ids(connection, language.code))
                self._stored_own = own_lists.read(connection, language.code)
                self._tagger = taggers.find(connection, language)
        else:
            self._tagger = taggers.find(None, language)
        self._own = self._stored_own

    @property
    def has_new_lists(self) -> bool:
        return self._own != self._stored_own

    def is_outdated(self, connection: Connection) -> bool:
        """Whether another command has given the language other rules since this one began."""
        tagger = taggers.find(connection, self.language)
        has_other_lists = own_lists.read(connection, self.language.code) != self._stored_own
        return has_other_lists or (tagger.digest if tagger else "") != self.tagger_digest

    @property
    def tagger_digest(self) -> str:
        return self._tagger.digest if self._tagger else ""

    def annotate(self, text: RawText) -> Annotated:
        """The text's tokens are renumbered in place, to suit the types that come back."""
        if not self._tagger:
            return Annotated(text.types, text.types.annotations)
        with self._workspace.progress.step("Tagging"):
            lengths, workers = np.diff(text.starts), self._workspace.workers
            return self._tagger.annotate(text.types, text.tokens, lengths, workers)

    def take_lists(self, settings: IngestSettings) -> None:
        """Read the lists that the user has named, each in place of any earlier one."""
        language, note = self.language, self._workspace.progress.note
        if settings.function_words:
            listed = word_lists.read_function_words(settings.function_words, settings.encoding)
            # English don't is two tokens, and is set aside only if both are.
            split = Tokeniser(language).split
            parts = [part for word in listed if "'" in language.lower(word) for part in split(word)]
            forms = frozenset(map(language.lower, listed + parts)) - {"", "'"}
            self._own = replace(self._own, function_words=forms)
            note(f"Your own function words for {language.code!r}: {len(forms) or 'none'}.")
        if settings.lemmas:
            lemmas: dict[str, str] = {}
            for row in word_lists.read_lemmas(settings.lemmas, settings.encoding):
                form, lemma = map(language.form, row)
                if form and lemma:
                    # A form with several lemmas is left alone.
                    lemmas[form] = lemma if lemmas.get(form, lemma) == lemma else form
            self._own = replace(self._own, lemmas=lemmas)
            note(f"Forms with your own lemma in {language.code!r}: {len(lemmas) or 'none'}.")

    def terms(self, stored: Iterable[TokenTypes], new: Sequence[TokenTypes]) -> Terms:
        """What these texts are to be counted with. The `stored` ones are read only at need."""
        code, note = self.language.code, self._workspace.progress.note
        words = self._own.function_words or self.language.listed_function_words.forms
        is_first = new and not self._has_text
        brings_lemmas = (lemma for types in new for lemma, _ in types.annotations)
        if is_first and not self._tagger:
            if not any(tag for types in new for _, tag in types.annotations):
                note(
                    f"No tagger for {code!r}: its words get no part of speech or gender. "
                    "See `lexbuilder grammar train`."
                )
            if not (has_lemmas(self.language) or self._own.lemmas or any(brings_lemmas)):
                note(f"No lemmatiser for {code!r}: each form counts as a word. See --lemmas.")
        if not words:
            words = function_words.found_in(self.language, chain(stored, new))
            if is_first:
                note(
                    f"No list of function words for {code!r}: {len(words):,} were chosen by tags "
                    "or frequency. See --function-words."
                )
        return Terms(self.language, words, self._own)

    def publish(self, connection: Connection) -> None:
        if self.has_new_lists:
            own_lists.write(connection, self.language.code, self._own)
