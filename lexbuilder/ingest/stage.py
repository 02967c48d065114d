"""Add a corpus: its text, its word and pair counts, and any translation with its word links."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexbuilder.db import corpora
from lexbuilder.errors import InputError
from lexbuilder.formats import files, parallel
from lexbuilder.formats.detection import is_tmx
from lexbuilder.ingest.addition import Read, prepare
from lexbuilder.ingest.direction import check_variants, find_direction
from lexbuilder.ingest.parallel_text import PairReader
from lexbuilder.ingest.plain_text import read_files
from lexbuilder.ingest.storage import CorpusUpdate
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.results import Ingested, PairCounts
from lexbuilder.records.settings import IngestSettings
from lexbuilder.stages.build_lock import building, check_name
from lexbuilder.text.language import Language


@contextmanager
def ingesting(
    workspace: Workspace, paths: Sequence[str], settings: IngestSettings
) -> Iterator[Ingested]:
    """Ingest, and keep the build lock for any stages that follow.

    All files are read before the database is created or written to, so bad input changes nothing.
    With no file, the user's word lists are applied to the text that is there.
    """
    check_name("--name", settings.name)
    if not (paths or settings.function_words or settings.lemmas):
        raise InputError("No file was named. Give files or folders, or - for standard input.")
    database, update = workspace.database, CorpusUpdate(workspace)
    lists = {Path(file).resolve() for file in (settings.function_words, settings.lemmas) if file}
    found = files.find_files(paths, ignored={*database.files(), *lists})
    has_tmx = any(is_tmx(file, settings.layout) for file in found)
    is_parallel = found and (settings.to or settings.alignments or has_tmx)
    read = (_read_pairs if is_parallel else _read_text)(workspace, update, found, settings)
    added, ingested = None, Ingested(None, {}, None)
    if read:
        added, ingested = prepare(workspace, update, read, paths, settings)
    with building(database, create=True):
        update.apply(added)
        if added:
            with database.reading() as connection:
                ingested = replace(ingested, corpus=corpora.catalogue(connection)[-1])
        del read, added, update
        yield ingested


def _read_text(
    workspace: Workspace, update: CorpusUpdate, paths: list[str], settings: IngestSettings
) -> Read | None:
    if settings.lang is None and not update.stored:
        raise InputError(
            "The text's language is not known. Name it with --lang, such as --lang en."
        )
    language = Language.parse(settings.lang) if settings.lang else workspace.language(None)
    parallel.refuse_translations(paths, language.code)
    update.rules(language.code).take_lists(settings)
    if not paths:
        return None
    raw, foreign = read_files(workspace, paths, language, settings)
    return Read(raw, paths, foreign, None, {}, [])


def _read_pairs(
    workspace: Workspace, update: CorpusUpdate, paths: list[str], settings: IngestSettings
) -> Read:
    lang = settings.lang
    if lang is None and update.stored and not any(is_tmx(x, settings.layout) for x in paths):
        lang = workspace.language(None).code
    inputs = parallel.group_files(paths, lang, settings.to, settings.encoding, settings.layout)
    direction = find_direction(inputs, lang, settings.to)
    if settings.to is None and update.stored:
        # A memory's fr-FR goes on joining the fr that it was once read as.
        with workspace.database.reading() as connection:
            known = corpora.variants(connection, direction.source.code, direction.target.base)
        if direction.target.code.lower() in known:
            direction = find_direction(inputs, lang, direction.target.base)
    for note in direction.notes:
        workspace.progress.note(note)
    codes = direction.source.code, direction.target.code
    if update.stored:
        with workspace.database.reading() as connection:
            check_variants(direction, corpora.variants(connection, *codes))
    update.rules(codes[0]).take_lists(settings)
    reader = PairReader(direction, settings.encoding)
    raw, foreign = reader.read(inputs, settings.alignments, workspace)
    details: dict[str, Any] = {"to": codes[1], "variants": direction.variants}
    details["alignments"] = settings.alignments and files.display_name(settings.alignments)
    dropped = {
        cause: reader.dropped[cause] for cause in ("empty", "untranslated", "repeated", "foreign")
    }
    pairs = PairCounts(0, **dropped)
    sources = [given.source_file for given in inputs]
    return Read(raw, sources, foreign, pairs, details, reader.one_sided)
