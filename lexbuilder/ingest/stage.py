"""Add a corpus: its text, its word and pair counts, and any translation with its word links."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from lexbuilder.db import corpora
from lexbuilder.errors import InputError
from lexbuilder.formats import files
from lexbuilder.formats.memories.units import base
from lexbuilder.formats.parallel import line_aligned
from lexbuilder.formats.parallel.bitext import Bitext, has_translated_memory
from lexbuilder.ingest.addition import Read, prepare
from lexbuilder.ingest.parallel_text import PairReader
from lexbuilder.ingest.plain_text import read_files
from lexbuilder.ingest.storage import CorpusUpdate
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.results import Ingested, PairCounts, Stretch
from lexbuilder.records.settings import IngestSettings
from lexbuilder.stages.build_lock import building, check_name
from lexbuilder.text.language import Language


class _LeftOut(NamedTuple):
    """The reason for each file that was passed over, and where units were damaged."""

    files: dict[str, str]
    damaged: list[Stretch]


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
    has_memory = has_translated_memory(found, paths, settings.encoding, settings.layout)
    if found and (settings.to or settings.alignments or has_memory):
        read, left_out = _read_pairs(workspace, update, found, paths, settings, has_memory)
    else:
        read, left_out = _read_text(workspace, update, found, paths, settings)
    added, ingested = None, Ingested(None, {}, None)
    if read:
        added, ingested = prepare(workspace, update, read, paths, settings)
        skipped = ingested.skipped | left_out.files
        ingested = replace(ingested, skipped=skipped, damaged=left_out.damaged)
    with building(database, create=True):
        update.apply(added)
        if added:
            with database.reading() as connection:
                ingested = replace(ingested, corpus=corpora.catalogue(connection)[-1])
        del read, added, update
        yield ingested


def _read_text(
    workspace: Workspace,
    update: CorpusUpdate,
    paths: list[str],
    named: Sequence[str],
    settings: IngestSettings,
) -> tuple[Read | None, _LeftOut]:
    if settings.lang is None and not update.stored:
        raise InputError(
            "The text's language is not known. Name it with --lang, such as --lang en."
        )
    language = Language.parse(settings.lang) if settings.lang else workspace.language(None)
    line_aligned.refuse_translations(paths, language.code)
    update.rules(language.code).take_lists(settings)
    if not paths:
        return None, _LeftOut({}, [])
    raw, foreign, skipped = read_files(workspace, paths, set(named), language, settings)
    return Read(raw, paths, foreign, None, {}, []), _LeftOut(skipped, [])


def _read_pairs(
    workspace: Workspace,
    update: CorpusUpdate,
    paths: list[str],
    named: Sequence[str],
    settings: IngestSettings,
    has_memory: bool,
) -> tuple[Read | None, _LeftOut]:
    lang, to = (code and Language.parse(code).code for code in (settings.lang, settings.to))
    if lang is None and update.stored and not has_memory:
        lang = workspace.language(None).code
    bitext = Bitext(paths, set(named), lang, to, settings.encoding, settings.layout)
    if update.stored:
        _fit_to_stored(workspace, bitext, may_rename=to is None)
    direction = bitext.direction
    for note in direction.notes:
        workspace.progress.note(note)
    update.rules(direction.source).take_lists(settings)
    reader = PairReader(bitext)
    raw, foreign = reader.read(settings.alignments, settings.encoding, workspace)
    details: dict[str, Any] = {"to": direction.target, "variants": direction.variants}
    details["alignments"] = settings.alignments and files.display_name(settings.alignments)
    pairs = replace(PairCounts(0, 0, 0, 0), **reader.dropped)
    sources = [given.source_file for given in bitext.inputs]
    read = Read(raw, sources, foreign, pairs, details, reader.one_sided)
    return read, _LeftOut(bitext.skipped, reader.damaged)


def _fit_to_stored(workspace: Workspace, bitext: Bitext, may_rename: bool) -> None:
    """A memory's fr-FR goes on joining the fr that it was once read as, but its fr-CA does not."""
    source, target = bitext.direction.source, bitext.direction.target
    with workspace.database.reading() as connection:
        if may_rename and target.lower() in corpora.variants(connection, source, base(target)):
            bitext.direction = replace(bitext.direction, target=base(target))
        earlier = corpora.variants(connection, source, bitext.direction.target)
    bitext.direction.check_variants(earlier)
