"""Read files of one language into a text in memory. The database is not touched."""

import hashlib
from collections.abc import Iterator, Mapping
from itertools import groupby

from lexbuilder.errors import InputError
from lexbuilder.formats import files
from lexbuilder.formats.corpus import read_paragraphs
from lexbuilder.progress import Advance, Progress
from lexbuilder.records.paragraph import Paragraph
from lexbuilder.records.text import ReadText
from lexbuilder.stages.text_building import BATCH_CHARACTERS, Batch, TextBuilder, some_of
from lexbuilder.workers import Workers


def read_files(
    paths: list[str],
    builder: TextBuilder,
    encoding: str,
    known: Mapping[str, tuple[str, str]],
    workers: Workers,
    progress: Progress,
) -> tuple[ReadText | None, dict[str, str]]:
    """The new text, if any, and the reason for each file that was skipped.

    A file is skipped if its text is repeated, or `known` (as corpus and file, by digest).
    """

    def tokenise(work: tuple[str, list[Paragraph]]) -> tuple[Batch, bytes]:
        file, paragraphs = work
        text = "".join(f"{paragraph.text}\n" for paragraph in paragraphs)
        return builder.tokenise(file, paragraphs), text.encode()

    seen = {digest: f"already in corpus {corpus!r}" for digest, (corpus, _) in known.items()}
    kept: list[Batch] = []
    digests, skipped = {}, {}
    with progress.step("Reading", files.total_bytes(paths)) as advance:
        tokenised = workers.map(tokenise, _batches(paths, encoding, advance))
        for file, of_file in groupby(tokenised, lambda done: done[0].file):
            hasher, first = hashlib.sha256(), len(kept)
            for batch, text in of_file:
                hasher.update(text)
                kept.append(batch)
            if (digest := hasher.hexdigest()) in seen:
                skipped[file] = seen[digest]
                del kept[first:]
            else:
                seen[digest], digests[file] = f"the same text as {file}", digest
    names = [files.display_name(path) for path in paths]
    empty = [name for name in names if name not in digests and name not in skipped]
    if len(empty) == len(names):
        raise InputError(f"{some_of(names)}: there is no text in it. Check the file.")
    skipped |= dict.fromkeys(empty, "no text in it")
    if not kept:
        return None, skipped
    with progress.step("Lemmatising"):
        return builder.assemble(kept, digests), skipped


def _batches(
    paths: list[str], encoding: str, advance: Advance
) -> Iterator[tuple[str, list[Paragraph]]]:
    for path in paths:
        batch, size = [], 0
        for paragraph in read_paragraphs(path, encoding, advance):
            batch.append(paragraph)
            size += len(paragraph.text)
            if size >= BATCH_CHARACTERS:
                yield files.display_name(path), batch
                batch, size = [], 0
        if batch:
            yield files.display_name(path), batch
