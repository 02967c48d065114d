"""Count a language's texts, all with the same function words and lemmas.

Those can change: a user supplies a list, or a language with none finds others in its new text.
The stored texts are then counted again, so that counts never depend on the order of the ingests.
"""

from dataclasses import replace
from itertools import chain

from lexbuilder.db import corpora, counts, own_lists, recounts, texts
from lexbuilder.db.connection import Connection
from lexbuilder.errors import InputError
from lexbuilder.formats import word_lists
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods import counting
from lexbuilder.methods.stream import Stream
from lexbuilder.records.reading import Counting, OwnLists, TokenTypes
from lexbuilder.records.settings import PAIR_WINDOW, IngestSettings
from lexbuilder.records.text import Text
from lexbuilder.text import function_words
from lexbuilder.text.language import Language
from lexbuilder.text.terms import Terms, has_lemmas
from lexbuilder.text.tokens import Tokeniser


class LanguageCounts:
    """Call `terms_with` for any new text; then, under the build lock, `recount` and `publish`."""

    def __init__(self, workspace: Workspace, language: Language) -> None:
        self.language, self._workspace = language, workspace
        self._texts: dict[int, bool] = {}
        self._stored_words: frozenset[str] | None = None
        self._stored_own = OwnLists()
        if workspace.database.exists():
            with workspace.database.reading() as connection:
                self._texts = corpora.all_texts(connection, language.code)
                self._stored_words = corpora.function_words(connection, language.code)
                self._stored_own = own_lists.read(connection, language.code)
        self._own = self._stored_own
        self._terms: Terms | None = None
        self._staged: dict[int, int] = {}

    def is_outdated(self) -> bool:
        """Whether another command has given the language other lists since this one began."""
        with self._workspace.database.reading() as connection:
            return own_lists.read(connection, self.language.code) != self._stored_own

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

    def terms_with(self, *new: TokenTypes) -> Terms:
        """What all of the language's texts are to be counted with, once these are among them."""
        code, note = self.language.code, self._workspace.progress.note
        words = self._own.function_words or self.language.listed_function_words.forms
        is_first = new and not self._texts
        if is_first and not (has_lemmas(self.language) or self._own.lemmas or _has_lemmas(new)):
            note(f"No lemmatiser for {code!r}: each form counts as a word. See --lemmas.")
        if not words:
            stored = (self._load(text_id)[1] for text_id in self._texts)
            words = function_words.found_in(self.language, chain(stored, new))
            if is_first:
                note(
                    f"No list of function words for {code!r}: {len(words):,} were chosen by tags "
                    "or frequency. See --function-words."
                )
        self._terms = Terms(self.language, words, self._own)
        return self._terms

    def recount(self) -> None:
        """Count again, unpublished, the texts that were counted in another way."""
        terms = self._terms or self.terms_with()
        if (terms.function_words, self._own) == (self._stored_words, self._stored_own):
            return
        for text_id, is_translation in self._texts.items():
            text, types = self._load(text_id)
            with self._workspace.progress.step("Counting earlier text again"):
                vocabulary, inflections = terms.vocabulary(
                    types.spellings, types.counts, types.annotations
                )
            if vocabulary.word_count == 0 and self._own != self._stored_own:
                raise InputError(
                    f"Corpus {text.documents[0].corpus!r} would have only function words left. "
                    "Shorten the list, or remove the corpus."
                )
            text = replace(text, vocabulary=vocabulary)
            with self._workspace.database.writing() as connection:
                made = Counting(terms.function_words, inflections)
                staged = texts.write_terms(
                    connection, self.language.code, text, made, is_translation
                )
            if not is_translation:
                store_counts(
                    self._workspace, staged, Stream.of(text, self._workspace.workers.memory.array)
                )
            self._staged[text_id] = staged
        if self._staged:
            self._workspace.progress.note(
                f"The function words or lemmas of {self.language.code!r} have changed, so its "
                "earlier text was counted again."
            )

    def publish(self, connection: Connection) -> None:
        if self._own != self._stored_own:
            own_lists.write(connection, self.language.code, self._own)
        recounts.publish(connection, self.language.code, self._staged)

    def _load(self, text_id: int) -> tuple[Text, TokenTypes]:
        with self._workspace.database.reading() as connection:
            text = texts.load(connection, [text_id], self._workspace.workers)
            return text, texts.read_types(connection, text_id, text)


def settle(workspace: Workspace) -> None:
    """Bring every language's counts into line with the text that it has now."""
    with workspace.database.reading() as connection:
        codes = corpora.all_languages(connection)
    for code in codes:
        language_counts = LanguageCounts(workspace, Language(code))
        language_counts.recount()
        with workspace.database.writing() as connection:
            language_counts.publish(connection)


def store_counts(workspace: Workspace, text_id: int, stream: Stream) -> None:
    with workspace.progress.step("Counting pairs", int(stream.bounds[-1])) as advance:
        size = stream.word_count
        blocks = counting.count_blocks(stream, PAIR_WINDOW, size, size, workspace.workers, advance)
        totals = counting.pair_totals(stream, PAIR_WINDOW)
        counts.write(workspace.database, text_id, stream.text.vocabulary, totals, blocks)


def _has_lemmas(texts: tuple[TokenTypes, ...]) -> bool:
    return any(lemma for types in texts for lemma, _ in types.annotations)
