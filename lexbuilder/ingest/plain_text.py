"""Read files of one language into a text in memory. No database is touched."""

import hashlib
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import partial

import numpy as np

from lexbuilder.errors import InputError
from lexbuilder.formats import files
from lexbuilder.formats.corpus import read_paragraphs
from lexbuilder.ingest.text_builder import (
    BATCH_CHARACTERS,
    TextBuilder,
    Tokenised,
    tokenise,
    wrong_language,
)
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.progress import Advance
from lexbuilder.records.paragraph import Paragraph
from lexbuilder.records.raw_text import RawCorpus
from lexbuilder.records.results import Stretch
from lexbuilder.records.settings import IngestSettings
from lexbuilder.text.language import Language


def read_files(
    workspace: Workspace,
    paths: list[str],
    named: Container[str],
    language: Language,
    settings: IngestSettings,
) -> tuple[RawCorpus, list[Stretch], dict[str, str]]:
    """The text, the stretches in other languages that were left out of it, and the reason for
    each file that was passed over. Only one that the user has not `named` can be.
    """
    unread: dict[str, InputError] = {}
    builder, hashers = (
        TextBuilder(language, workspace),
        defaultdict[str, "hashlib._Hash"](hashlib.sha256),
    )
    with workspace.progress.step("Reading", files.total_bytes(paths)) as advance:
        for read, text in workspace.workers.spread(
            partial(_tokenise, language), _batches(paths, named, unread, settings, advance)
        ):
            hashers[read.batch.file].update(text)
            builder.add(read)
    names = files.some_of([files.display_name(path) for path in paths])
    if found := builder.true_language():
        raise wrong_language(f"{names}: it", found, "--lang", language)
    if unread and not builder.batches:
        raise next(iter(unread.values()))
    if not builder.batches:
        raise InputError(f"{names}: there is no text in it. Check the file.")
    raw = builder.assemble({one.file: hashers[one.file].hexdigest() for one in builder.batches})
    skipped = {files.display_name(one): files.cause_of(unread[one], one) for one in unread}
    return RawCorpus([raw], np.zeros(len(raw.lines), np.int64)), builder.foreign, skipped


def _tokenise(language: Language, work: tuple[str, list[Paragraph]]) -> tuple[Tokenised, bytes]:
    [read], _ = tokenise([(language, *work)])
    return read, "".join(f"{paragraph.text}\n" for paragraph in work[1]).encode()


def _batches(
    paths: list[str],
    named: Container[str],
    unread: dict[str, InputError],
    settings: IngestSettings,
    advance: Advance,
) -> Iterator[tuple[str, list[Paragraph]]]:
    for path in paths:
        try:
            paragraphs = read_paragraphs(path, settings.encoding, advance, settings.layout)
        except files.UnreadableError as error:
            if path in named:
                raise
            unread[path] = error
            continue
        batch, size = [], 0
        for paragraph in paragraphs:
            batch.append(paragraph)
            size += len(paragraph.text)
            if size >= BATCH_CHARACTERS:
                yield files.display_name(path), batch
                batch, size = [], 0
        if batch:
            yield files.display_name(path), batch
