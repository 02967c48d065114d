"""Read and tokenise files into one text in memory. The database is not touched."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from lexbuilder.errors import InputError
from lexbuilder.formats import files
from lexbuilder.formats.corpus import read_paragraphs
from lexbuilder.progress import Advance, Progress
from lexbuilder.records.arrays import Ints
from lexbuilder.records.paragraph import Paragraph
from lexbuilder.records.printable import printable
from lexbuilder.records.text import Document, Text
from lexbuilder.text.language import Language
from lexbuilder.text.terms import Terms, frequent_short_forms
from lexbuilder.text.tokens import Tokeniser
from lexbuilder.workers import Workers

_BATCH_CHARACTERS = 2_000_000
MAX_TOKENS = 4_000_000_000


@dataclass
class _Batch:
    file: int
    tokens: Ints
    lengths: Ints
    lines: Ints
    document: Ints
    titles: dict[int, str]
    digest_input: bytes


@dataclass
class Reading:
    """`text` is None when no file brought anything new. `digests` has the files that did."""

    text: Text | None
    function_words: frozenset[str]
    inflections: dict[str, str]
    digests: dict[str, str]
    skipped: dict[str, str]


def read_files(
    paths: list[str],
    language: Language,
    encoding: str,
    function_words: frozenset[str] | None,
    known: Mapping[str, tuple[str, str]],
    workers: Workers,
    progress: Progress,
) -> Reading:
    """Files whose text is `known` (corpus and file, by digest) or repeated are skipped."""
    tokeniser = Tokeniser(language)

    def tokenise(batch: tuple[int, list[Paragraph]]) -> _Batch:
        file, paragraphs = batch
        texts, lines, documents, titles = zip(*paragraphs, strict=True)
        return _Batch(
            file,
            *tokeniser.encode(texts),
            np.array(lines),
            np.array(documents),
            dict(zip(documents, titles, strict=True)),
            "\n".join([*texts, ""]).encode(),
        )

    reading = Reading(None, function_words or frozenset(), {}, {}, {})
    names = [files.display_name(path) for path in paths]
    seen = {digest: f"already in corpus {corpus!r}" for digest, (corpus, _) in known.items()}
    kept: list[_Batch] = []
    with progress.step("Reading", files.total_bytes(paths)) as advance:
        tokenised = workers.map(tokenise, _batches(paths, encoding, advance))
        for file, of_file in groupby(tokenised, lambda batch: batch.file):
            hasher, first = hashlib.sha256(), len(kept)
            for batch in of_file:
                hasher.update(batch.digest_input)
                batch.digest_input = b""
                kept.append(batch)
            if (digest := hasher.hexdigest()) in seen:
                reading.skipped[names[file]] = seen[digest]
                del kept[first:]
            else:
                seen[digest] = f"the same text as {names[file]}"
                reading.digests[names[file]] = digest
    empty = [name for name in names if name not in reading.digests and name not in reading.skipped]
    if len(empty) == len(names):
        raise InputError(f"{_some(names)}: there is no text in it. Check the file.")
    reading.skipped |= dict.fromkeys(empty, "no text in it")
    if kept:
        with progress.step("Lemmatising"):
            _assemble(reading, kept, names, tokeniser.spellings(), language, function_words is None)
    return reading


def _batches(
    paths: list[str], encoding: str, advance: Advance
) -> Iterator[tuple[int, list[Paragraph]]]:
    for file, path in enumerate(paths):
        batch, size = [], 0
        for paragraph in read_paragraphs(path, encoding, advance):
            batch.append(paragraph)
            size += len(paragraph.text)
            if size >= _BATCH_CHARACTERS:
                yield file, batch
                batch, size = [], 0
        if batch:
            yield file, batch


def _assemble(
    reading: Reading,
    batches: list[_Batch],
    names: list[str],
    spellings: list[str],
    language: Language,
    guess_function_words: bool,
) -> None:
    starts = np.cumsum(np.concatenate([[0], *(batch.lengths for batch in batches)]))
    if starts[-1] > MAX_TOKENS:
        raise InputError(f"The text has over {MAX_TOKENS:,} tokens. Build from a part of it.")
    counts = np.zeros(len(spellings), np.int64)
    for batch in batches:
        np.add.at(counts, batch.tokens, 1)
    # Numbered by frequency, tokens compress better and no longer depend on the threads' timing.
    order = np.array(sorted(np.flatnonzero(counts).tolist(), key=spellings.__getitem__), np.int64)
    order = order[np.argsort(-counts[order], kind="stable")]
    renumbered = np.zeros(len(spellings), np.int32)
    renumbered[order] = np.arange(len(order))
    spellings, counts = [spellings[number] for number in order.tolist()], counts[order]

    if guess_function_words:
        reading.function_words = frequent_short_forms(language, spellings, counts.tolist())
    terms = Terms(language, reading.function_words)
    vocabulary, reading.inflections = terms.vocabulary(spellings, counts)
    if vocabulary.word_count == 0:
        raise InputError(
            f"{_some(list(reading.digests))}: there are only function words, numbers and "
            "punctuation in it. Check the file and --lang."
        )

    tokens, filled = np.empty(starts[-1], np.int32), 0
    titles: dict[tuple[int, int], str] = {}
    for batch in batches:
        tokens[filled : filled + len(batch.tokens)] = renumbered[batch.tokens]
        filled += len(batch.tokens)
        batch.tokens = tokens[:0]
        titles |= {(batch.file, number): title for number, title in batch.titles.items()}
    keys = np.concatenate([(batch.file << 32) + batch.document for batch in batches])
    reading.text = Text(
        vocabulary,
        tokens,
        starts,
        np.concatenate([batch.lines for batch in batches]),
        np.unique(keys, return_inverse=True)[1],
        starts[:-1],
        [Document("", names[file], printable(title)) for (file, _), title in titles.items()],
    )


def _some(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"
