"""Read files of one language into a text in memory. Nothing is written."""

import hashlib
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from lexbuilder.db.corpora import KnownFile
from lexbuilder.errors import InputError
from lexbuilder.formats import files
from lexbuilder.formats.corpus import read_paragraphs
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.progress import Advance
from lexbuilder.records.paragraph import Paragraph
from lexbuilder.records.reading import ReadText
from lexbuilder.records.settings import IngestSettings
from lexbuilder.stages.text_building import BATCH_CHARACTERS, Batch, TextBuilder, some_of, tokenise
from lexbuilder.stages.versions import Versions
from lexbuilder.text.language import Language
from lexbuilder.text.tokens import Cut


def read_files(
    workspace: Workspace,
    paths: list[str],
    builder: TextBuilder,
    settings: IngestSettings,
    known: list[KnownFile],
) -> tuple[ReadText | None, dict[str, str]]:
    """The new text, if any, and the reason for each file that was skipped."""
    progress, versions = workspace.progress, Versions(workspace, known)
    seen = {file.digest: f"already in corpus {file.corpus!r}" for file in known}
    digests, skipped = {}, {}
    with progress.step("Reading", files.total_bytes(paths)) as advance:
        tokenised = workspace.workers.spread(
            partial(_tokenise, builder.language), _batches(paths, settings, versions, advance)
        )
        for file, of_file in groupby(tokenised, lambda done: done[0].file):
            hasher, first = hashlib.sha256(), len(builder.batches)
            for batch, tokens, text in of_file:
                hasher.update(text)
                builder.add(batch, tokens)
            if (digest := hasher.hexdigest()) in seen:
                skipped[file] = seen[digest]
                builder.keep_first(first)
            else:
                seen[digest], digests[file] = f"the same text as {file}", digest
    skipped |= versions.unchanged
    names = [files.display_name(path) for path in paths]
    empty = [name for name in names if name not in digests and name not in skipped]
    if len(empty) == len(names):
        raise InputError(f"{some_of(names)}: there is no text in it. Check the file.")
    skipped |= dict.fromkeys(empty, "no text in it")
    if not builder.batches:
        return None, skipped
    with progress.step("Lemmatising"):
        return builder.assemble(digests), skipped


def _tokenise(language: Language, work: tuple[str, list[Paragraph]]) -> tuple[Batch, Cut, bytes]:
    file, paragraphs = work
    text = "".join(f"{paragraph.text}\n" for paragraph in paragraphs)
    return *tokenise(language, file, paragraphs), text.encode()


def _batches(
    paths: list[str], settings: IngestSettings, versions: Versions, advance: Advance
) -> Iterator[tuple[str, list[Paragraph]]]:
    for path in paths:
        batch, size = [], 0
        read = partial(read_paragraphs, path, settings.encoding, layout=settings.layout)
        for paragraph in versions.new_paragraphs(path, read, read(advance)):
            batch.append(paragraph)
            size += len(paragraph.text)
            if size >= BATCH_CHARACTERS:
                yield files.display_name(path), batch
                batch, size = [], 0
        if batch:
            yield files.display_name(path), batch
