"""Tokenise the paragraphs of one language, and make one text of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexbuilder.errors import InputError
from lexbuilder.records.arrays import Ints
from lexbuilder.records.paragraph import Paragraph
from lexbuilder.records.printable import printable
from lexbuilder.records.text import Document, ReadText, Text
from lexbuilder.text.language import Language
from lexbuilder.text.terms import Terms, frequent_short_forms
from lexbuilder.text.tokens import Tokeniser

BATCH_CHARACTERS = 2_000_000
MAX_TOKENS = 4_000_000_000


@dataclass
class Batch:
    file: str
    tokens: Ints
    lengths: Ints
    lines: Ints
    document: Ints
    titles: dict[int, str]


class TextBuilder:
    """`function_words` of None are guessed from the text. Threads may share `tokenise`."""

    def __init__(self, language: Language, function_words: frozenset[str] | None) -> None:
        self._language, self._function_words = language, function_words
        self._tokeniser = Tokeniser(language)

    def tokenise(self, file: str, paragraphs: Sequence[Paragraph]) -> Batch:
        texts, lines, documents, titles = zip(*paragraphs, strict=True)
        tokens, lengths = self._tokeniser.encode(texts)
        by_number = dict(zip(documents, titles, strict=True))
        return Batch(file, tokens, lengths, np.array(lines), np.array(documents), by_number)

    def assemble(self, batches: list[Batch], digests: dict[str, str]) -> ReadText:
        """`digests` has one for each file, in order. The batches are emptied, to save memory."""
        starts = np.cumsum(np.concatenate([[0], *(batch.lengths for batch in batches)]))
        if starts[-1] > MAX_TOKENS:
            raise InputError(f"The text has over {MAX_TOKENS:,} tokens. Build from a part of it.")
        spellings, counts, renumbered = self._by_frequency(batches)
        function_words = self._function_words
        if function_words is None:
            function_words = frequent_short_forms(self._language, spellings, counts.tolist())
        vocabulary, inflections = Terms(self._language, function_words).vocabulary(
            spellings, counts
        )
        if vocabulary.word_count == 0:
            raise InputError(
                f"{some_of(list(digests))}: there are only function words, numbers and "
                f"punctuation in its {self._language.code!r} text. Check the file and its language."
            )

        tokens, filled = np.empty(starts[-1], np.int32), 0
        titles: dict[tuple[str, int], str] = {}
        for batch in batches:
            tokens[filled : filled + len(batch.tokens)] = renumbered[batch.tokens]
            filled += len(batch.tokens)
            batch.tokens = tokens[:0]
            titles |= {(batch.file, number): title for number, title in batch.titles.items()}
        file_numbers = {file: number for number, file in enumerate(digests)}
        keys = [(file_numbers[batch.file] << 32) + batch.document for batch in batches]
        text = Text(
            vocabulary,
            tokens,
            starts,
            np.concatenate([batch.lines for batch in batches]),
            np.unique(np.concatenate(keys), return_inverse=True)[1],
            starts[:-1],
            [Document("", file, printable(title)) for (file, _), title in titles.items()],
        )
        return ReadText(self._language.code, text, function_words, inflections, digests)

    def _by_frequency(self, batches: list[Batch]) -> tuple[list[str], Ints, Ints]:
        """So numbered, tokens compress better and no longer depend on the threads' timing."""
        spellings = self._tokeniser.spellings()
        counts = np.zeros(len(spellings), np.int64)
        for batch in batches:
            np.add.at(counts, batch.tokens, 1)
        used = np.array(
            sorted(np.flatnonzero(counts).tolist(), key=spellings.__getitem__), np.int64
        )
        order = used[np.argsort(-counts[used], kind="stable")]
        renumbered = np.zeros(len(spellings), np.int32)
        renumbered[order] = np.arange(len(order))
        return [spellings[number] for number in order.tolist()], counts[order], renumbered


def some_of(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"
