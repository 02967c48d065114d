"""Tokenise the paragraphs of one language, and make one text of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexbuilder.errors import InputError
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.memory import GrowingArray
from lexbuilder.records.arrays import Ints
from lexbuilder.records.paragraph import Paragraph
from lexbuilder.records.printable import printable
from lexbuilder.records.reading import UNANNOTATED, Counting, ReadText, TokenTypes
from lexbuilder.records.text import Document, Text
from lexbuilder.stages.counting import LanguageCounts
from lexbuilder.text.language import Language
from lexbuilder.text.tokens import Cut, Tokeniser, as_given, cut

BATCH_CHARACTERS = 2_000_000
MAX_TOKENS = 4_000_000_000
MAX_DISTINCT_TOKENS = 50_000_000
# A text keeps this many spellings, and one more for every ten tokens. Only junk has more.
FEWEST_SPELLINGS_KEPT = 1_000_000
_TOKENS_A_SPELLING = 10
_JUNK = " \ufffd"


@dataclass
class Batch:
    file: str
    lengths: Ints
    lines: Ints
    document: Ints
    titles: dict[int, str]


def tokenise(language: Language, file: str, paragraphs: Sequence[Paragraph]) -> tuple[Batch, Cut]:
    """Either all of the paragraphs bring their tokens, or none does. This may run anywhere."""
    texts, lines, documents, titles, given = zip(*paragraphs, strict=True)
    tokens = as_given(given) if given[0] else cut(language, texts)
    by_number = dict(zip(documents, titles, strict=True))
    places = np.array(lines), np.array(documents), by_number
    return Batch(file, tokens.lengths, *places), tokens


class TextBuilder:
    def __init__(self, counts: LanguageCounts, workspace: Workspace) -> None:
        self.language, self._counts = counts.language, counts
        self._progress = workspace.progress
        self._tokeniser = Tokeniser(counts.language)
        self._tokens = GrowingArray(workspace.workers.memory, np.int32)
        self.batches: list[Batch] = []

    def add(self, batch: Batch, tokens: Cut) -> None:
        numbers = self._tokeniser.number(tokens)
        if numbers.max(initial=0) >= MAX_DISTINCT_TOKENS:
            raise InputError(
                f"{batch.file}: the text has over {MAX_DISTINCT_TOKENS:,} distinct tokens. "
                "Take out what is not language."
            )
        self._tokens.append(numbers)
        self.batches.append(batch)

    def keep_first(self, count: int) -> None:
        """Take back the batches after so many."""
        self._tokens.drop_last(sum(int(batch.lengths.sum()) for batch in self.batches[count:]))
        del self.batches[count:]

    def assemble(self, digests: dict[str, str]) -> ReadText:
        """`digests` has one for each file, in order."""
        batches = self.batches
        starts = np.cumsum(np.concatenate([[0], *(batch.lengths for batch in batches)]))
        if starts[-1] > MAX_TOKENS:
            raise InputError(f"The text has over {MAX_TOKENS:,} tokens. Build from a part of it.")
        tokens = self._tokens.finish()
        types, renumbered = self._by_frequency(tokens)
        terms = self._counts.terms_with(types)
        vocabulary, inflections = terms.vocabulary(types.spellings, types.counts, types.annotations)
        if vocabulary.word_count == 0:
            raise InputError(
                f"{some_of(list(digests))}: there are only function words, numbers and "
                f"punctuation in its {self.language.code!r} text. Check the file and its language."
            )

        for part in np.array_split(tokens, len(batches)):  # In place, with no copy of them all.
            part[:] = renumbered[part]
        titles = {
            (batch.file, number): title
            for batch in batches
            for number, title in batch.titles.items()
        }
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
        counting = Counting(terms.function_words, inflections)
        return ReadText(self.language.code, text, types.annotations, counting, digests)

    def _by_frequency(self, tokens: Ints) -> tuple[TokenTypes, Ints]:
        """So numbered, tokens compress better and do not depend on the batches."""
        counts = np.zeros(1 + tokens.max(initial=0), np.int64)
        np.add.at(counts, tokens, 1)
        room = FEWEST_SPELLINGS_KEPT + int(counts.sum()) // _TOKENS_A_SPELLING
        # Equally rare tokens all go or all stay, so that their order plays no part.
        too_rare = np.partition(counts, -room - 1)[-room - 1] if len(counts) > room else 0
        kept = np.flatnonzero(counts > too_rare)
        order, types = self._tokeniser.types(kept, counts[kept])
        renumbered = np.full(len(counts), len(order), np.int32)
        renumbered[order] = np.arange(len(order))
        if not too_rare:
            return types, renumbered
        dropped = counts[counts <= too_rare]
        self._progress.note(
            f"The text has {np.count_nonzero(counts):,} distinct tokens, far more than language "
            f"has. The {np.count_nonzero(dropped):,} rarest are not counted, and show as{_JUNK}."
        )
        return TokenTypes(
            [*types.spellings, _JUNK],
            [*types.annotations, UNANNOTATED],
            np.append(types.counts, dropped.sum()),
        ), renumbered


def some_of(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"
