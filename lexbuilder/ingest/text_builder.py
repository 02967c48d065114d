"""Tokenise the paragraphs of one language, and make one text of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexbuilder.errors import InputError
from lexbuilder.formats.language_names import english_name
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.memory import GrowingArray
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.paragraph import Paragraph
from lexbuilder.records.printable import printable
from lexbuilder.records.raw_text import UNANNOTATED, RawText, TokenTypes
from lexbuilder.records.results import Stretch
from lexbuilder.records.text import Document
from lexbuilder.text.foreign import foreign_stretches
from lexbuilder.text.language import Language
from lexbuilder.text.tokens import Cut, Tokeniser, as_given, cut

BATCH_CHARACTERS = 2_000_000
MAX_TOKENS = 4_000_000_000
MAX_DISTINCT_TOKENS = 50_000_000
# A text keeps this many spellings, and one more for every ten tokens. Only junk has more.
FEWEST_SPELLINGS_KEPT = 1_000_000
_TOKENS_A_SPELLING = 10
_JUNK = " \ufffd"
# With more than this in other languages, the text was given the wrong one.
_MOST_FOREIGN = 0.7


@dataclass
class Batch:
    file: str
    lengths: Ints
    lines: Ints
    document: Ints
    titles: dict[int, str]


class Tokenised(NamedTuple):
    """The paragraphs that are kept; the stretches in other languages, and their tokens in each."""

    batch: Batch
    tokens: Cut
    foreign: list[Stretch]
    foreign_tokens: Counter[str]


def tokenise(
    sides: Sequence[tuple[Language, str, Sequence[Paragraph]]],
) -> tuple[list[Tokenised], Flags]:
    """Each side's language, file and paragraphs. Also gives which are kept. It may run anywhere.

    A paragraph goes if any side has it in another language. Either all of a side's paragraphs
    bring their tokens, or none does.
    """
    read, kept = [], np.ones(len(sides[0][2]), bool)
    for language, file, paragraphs in sides:
        texts, lines, documents, titles, given = zip(*paragraphs, strict=True)
        tokens = as_given(given) if given[0] else cut(language, texts)
        foreign, sizes = [], Counter[str]()
        for first, last, code in foreign_stretches(language, texts, tokens):
            kept[first:last] = False
            foreign.append(Stretch(file, lines[first], last - first, code))
            sizes[code] += int(tokens.lengths[first:last].sum())
        by_number = dict(zip(documents, titles, strict=True))
        batch = Batch(file, tokens.lengths, np.array(lines), np.array(documents), by_number)
        read.append(Tokenised(batch, tokens, foreign, sizes))
    return [_only(side, kept) for side in read], kept


def _only(side: Tokenised, kept: Flags) -> Tokenised:
    if kept.all():
        return side
    old, (spellings, tokens, lengths) = side.batch, side.tokens
    document = old.document[kept]
    titles = {number: old.titles[number] for number in np.unique(document).tolist()}
    return side._replace(
        batch=Batch(old.file, lengths[kept], old.lines[kept], document, titles),
        tokens=Cut(spellings, tokens[np.repeat(kept, lengths)], lengths[kept]),
    )


class TextBuilder:
    def __init__(self, language: Language, workspace: Workspace) -> None:
        self.language, self._progress = language, workspace.progress
        self._tokeniser = Tokeniser(language)
        self._tokens = GrowingArray(workspace.workers.memory, np.int32)
        self.batches: list[Batch] = []
        self.foreign: list[Stretch] = []
        self._foreign_tokens: Counter[str] = Counter()
        self._size = 0

    def add(self, read: Tokenised) -> None:
        batch, tokens = read.batch, read.tokens
        self.foreign += read.foreign
        self._foreign_tokens += read.foreign_tokens
        self._size += len(tokens.tokens)
        if not len(tokens.tokens):
            return
        numbers = self._tokeniser.number(tokens)
        if numbers.max(initial=0) >= MAX_DISTINCT_TOKENS:
            raise InputError(
                f"{batch.file}: the text has over {MAX_DISTINCT_TOKENS:,} distinct tokens. "
                "Take out what is not language."
            )
        self._tokens.append(numbers)
        self.batches.append(batch)

    def true_language(self) -> str | None:
        """The language that the text is in, where that is not the one that it was read as."""
        foreign = self._foreign_tokens.total()
        is_wrong = foreign > _MOST_FOREIGN * (foreign + self._size)
        return self._foreign_tokens.most_common(1)[0][0] if is_wrong else None

    def assemble(self, digests: dict[str, str]) -> RawText:
        """`digests` has one for each file, in order."""
        batches = self.batches
        starts = np.cumsum(np.concatenate([[0], *(batch.lengths for batch in batches)]))
        if starts[-1] > MAX_TOKENS:
            raise InputError(f"The text has over {MAX_TOKENS:,} tokens. Build from a part of it.")
        tokens = self._tokens.finish()
        types, renumbered = self._by_frequency(tokens)
        for part in np.array_split(tokens, len(batches)):  # In place, with no copy of them all.
            part[:] = renumbered[part]
        titles = {
            (batch.file, number): title
            for batch in batches
            for number, title in batch.titles.items()
        }
        file_numbers = {file: number for number, file in enumerate(digests)}
        keys = [(file_numbers[batch.file] << 32) + batch.document for batch in batches]
        return RawText(
            self.language.code,
            types,
            tokens,
            starts,
            np.concatenate([batch.lines for batch in batches]),
            np.unique(np.concatenate(keys), return_inverse=True)[1],
            [Document("", file, printable(title)) for (file, _), title in titles.items()],
            digests,
        )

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


def wrong_language(text: str, found: str, option: str, given: Language) -> InputError:
    return InputError(
        f"{text} looks like {english_name(found)}, not {english_name(given.code)}. "
        f"Give {option} {found}, or check the file."
    )
