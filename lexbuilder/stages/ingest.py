"""Add a corpus: its text, its word and pair counts, and any translation with its word links."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from lexbuilder.db import bitexts, corpora, runs, texts
from lexbuilder.errors import InputError
from lexbuilder.formats import files, parallel
from lexbuilder.formats.detection import is_tmx
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.stream import Stream
from lexbuilder.records.arrays import Ints
from lexbuilder.records.links import Links
from lexbuilder.records.reading import ReadText
from lexbuilder.records.results import Corpus, Ingested, PairCounts
from lexbuilder.records.settings import IngestSettings
from lexbuilder.records.text import OFFSET_BITS
from lexbuilder.stages import aligning, reading_pairs
from lexbuilder.stages.counting import LanguageCounts, store_counts
from lexbuilder.stages.direction import check_variants, find_direction
from lexbuilder.stages.locking import building, check_name
from lexbuilder.stages.reading import read_files
from lexbuilder.stages.text_building import TextBuilder
from lexbuilder.text.language import Language


@dataclass
class _Prepared:
    """`sides` has the text and then any translation, or nothing if no text is new."""

    languages: list[LanguageCounts]
    sides: list[ReadText]
    skipped: dict[str, str]
    pairs: PairCounts | None = None
    links: Links | None = None
    hashes: list[int] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)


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
    database = workspace.database
    lists = {Path(file).resolve() for file in (settings.function_words, settings.lemmas) if file}
    found = files.find_files(paths, ignored={*database.files(), *lists})
    before = _catalogue(workspace)
    has_tmx = any(is_tmx(file, settings.layout) for file in found)
    is_parallel = found and (settings.to or settings.alignments or has_tmx)
    prepared = (_read_pairs if is_parallel else _read_text)(workspace, found, settings, before)
    with building(database, create=True):
        if _catalogue(workspace) != before or any(one.is_outdated() for one in prepared.languages):
            raise InputError(f"Another command changed the corpora in {database}. Run this again.")
        taken = {corpus.name for corpus in before}
        name = _free_name(settings.name, paths, taken) if prepared.sides else None
        _store(workspace, name, settings, prepared)
        added = _catalogue(workspace)[-1] if prepared.sides else None
        ingested = Ingested(added, prepared.skipped, prepared.pairs)
        del prepared
        yield ingested


def _catalogue(workspace: Workspace) -> list[Corpus]:
    if not workspace.database.exists():
        return []
    with workspace.database.reading() as connection:
        return corpora.catalogue(connection)


def _read_text(
    workspace: Workspace, paths: list[str], settings: IngestSettings, before: list[Corpus]
) -> _Prepared:
    if settings.lang is None and not before:
        raise InputError(
            "The text's language is not known. Name it with --lang, such as --lang en."
        )
    language = Language.parse(settings.lang) if settings.lang else workspace.language(None)
    parallel.refuse_translations(paths, language.code)
    counts = LanguageCounts(workspace, language)
    counts.take_lists(settings)
    if not paths:
        return _Prepared([counts], [], {})
    known = []
    if before:
        with workspace.database.reading() as connection:
            known = corpora.known_files(connection, language.code)
    builder = TextBuilder(counts, workspace)
    read, skipped = read_files(workspace, paths, builder, settings, known)
    return _Prepared([counts], [read] if read else [], skipped)


def _read_pairs(
    workspace: Workspace, paths: list[str], settings: IngestSettings, before: list[Corpus]
) -> _Prepared:
    lang = settings.lang
    if lang is None and before and not any(is_tmx(path, settings.layout) for path in paths):
        lang = workspace.language(None).code
    inputs = parallel.group_files(paths, lang, settings.to, settings.encoding, settings.layout)
    direction = find_direction(inputs, lang, settings.to)
    for note in direction.notes:
        workspace.progress.note(note)
    known: Ints = np.empty(0, np.int64)
    if before:
        codes = direction.source.code, direction.target.code
        with workspace.database.reading() as connection:
            known = bitexts.pair_hashes(connection, *codes)
            check_variants(direction, corpora.variants(connection, *codes))
    reader = reading_pairs.PairReader(direction, settings.encoding, known)
    languages = [LanguageCounts(workspace, side) for side in (direction.source, direction.target)]
    languages[0].take_lists(settings)
    builders = [TextBuilder(counts, workspace) for counts in languages]
    sides = reader.read(
        inputs, settings.alignments, builders, workspace.workers, workspace.progress
    )
    links = None
    if sides:
        reading_pairs.check_sides(*sides)
    if sides and settings.alignments:
        links = aligning.adopt(reader.links, sides[0].text, sides[1].text)
    elif sides:
        links = aligning.align(workspace, *sides)
    details: dict[str, Any] = {"to": direction.target.code, "variants": direction.variants}
    details["alignments"] = settings.alignments and files.display_name(settings.alignments)
    return _Prepared(languages, sides, reader.skipped, reader.counts, links, reader.hashes, details)


def _free_name(name: str | None, paths: Sequence[str], taken: set[str]) -> str:
    """The name asked for, or else the first file's, or that of a folder which holds them all."""
    if name in taken:
        raise InputError(f"There is a corpus {name!r} already. Choose another --name.")
    if name:
        return name
    stem = files.uncompressed_path(paths[0]).stem
    if paths[0] != files.STDIN:
        first = Path(paths[0]).resolve()
        one_stem = all(files.uncompressed_path(path).stem == stem for path in paths)
        one_folder = all(Path(path).resolve().parent == first.parent for path in paths)
        if one_folder and not one_stem and first.parent != Path.cwd():
            stem = first.parent.name
        elif first.is_dir():
            stem = first.name
    stem = files.display_name(stem) or "corpus"
    choices = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(choice for choice in choices if choice not in taken)


def _store(
    workspace: Workspace, name: str | None, settings: IngestSettings, prepared: _Prepared
) -> None:
    """The new corpus, if there is a `name` for one, appears together with any recounts."""
    for counts in prepared.languages:
        counts.recount()
    written = _write(workspace, name, settings, prepared) if name else None
    with workspace.database.writing() as connection:
        for counts in prepared.languages:
            counts.publish(connection)
        if name and written:
            corpora.publish(connection, name, *written)


def _write(
    workspace: Workspace, name: str, settings: IngestSettings, prepared: _Prepared
) -> tuple[int, list[int]]:
    """The ids of the unpublished run and texts."""
    database, workers, source = workspace.database, workspace.workers, prepared.sides[0]
    lists = {"function_words": settings.function_words, "lemmas": settings.lemmas}
    given = {key: value for key, value in (asdict(settings.layout) | lists).items() if value}
    stored = {"name": name, "encoding": settings.encoding, **prepared.details}
    stored |= {key: files.display_name(value) for key, value in given.items()}
    with database.writing() as connection:
        inputs = {file: digest for side in prepared.sides for file, digest in side.digests.items()}
        run_id = runs.start(connection, "ingest", source.language, stored, inputs)
    with workspace.progress.step("Storing the text"):
        ids = [texts.write(database, side, side is not source, workers) for side in prepared.sides]
        if prepared.links:
            with database.writing() as connection:
                bitexts.write(connection, ids[1], prepared.links, prepared.hashes)
    stream = Stream.of(
        replace(
            source.text,
            addresses=source.text.addresses + (ids[0] << OFFSET_BITS),
            documents=[document._replace(corpus=name) for document in source.text.documents],
        ),
        workers.memory.array,
    )
    store_counts(workspace, ids[0], stream)
    workspace.keep_stream(ids[:1], stream)
    return run_id, ids
