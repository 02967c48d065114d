"""Add a corpus: its text, its word and pair counts, and any translation with its word links."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from lexbuilder.db import bitexts, corpora, counts, runs, texts
from lexbuilder.errors import InputError
from lexbuilder.formats import files, parallel
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods import counting
from lexbuilder.methods.stream import Stream
from lexbuilder.records.arrays import Ints
from lexbuilder.records.links import Links
from lexbuilder.records.results import Corpus, Ingested, PairCounts
from lexbuilder.records.settings import PAIR_WINDOW, IngestSettings
from lexbuilder.records.text import OFFSET_BITS, ReadText
from lexbuilder.stages import aligning, reading_pairs
from lexbuilder.stages.building import building, check_name
from lexbuilder.stages.reading import read_files
from lexbuilder.stages.text_building import TextBuilder
from lexbuilder.text.language import Language
from lexbuilder.text.terms import has_lemmas


@dataclass
class _Prepared:
    """`sides` has the text and then any translation, or nothing if no text is new."""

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
    """
    check_name("--name", settings.name)
    if not paths:
        raise InputError("No file was named. Give files or folders, or - for standard input.")
    database = workspace.database
    found = files.find_files(paths, ignored=database.files())
    before = _catalogue(workspace)
    is_parallel = settings.to or settings.alignments or any(map(parallel.is_tmx, found))
    prepared = (_read_pairs if is_parallel else _read_text)(workspace, found, settings, before)
    with building(database, create=True):
        if _catalogue(workspace) != before:
            raise InputError(f"Another command changed the corpora in {database}. Run this again.")
        if prepared.sides:
            name = _free_name(settings.name, paths, {corpus.name for corpus in before})
            _store(workspace, name, settings.encoding, prepared)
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
    known: dict[str, tuple[str, str]] = {}
    if before:
        with workspace.database.reading() as connection:
            known = corpora.known_files(connection, language.code)
    builder = _builder(workspace, language)
    read, skipped = read_files(
        paths, builder, settings.encoding, known, workspace.workers, workspace.progress
    )
    if read and (table := next((p for p in paths if parallel.is_named_as_table(p)), None)):
        workspace.progress.note(
            f"Every column of {files.display_name(table)} was read as {language.code!r} text. "
            "If one is a translation, remove the corpus and ingest it with --to."
        )
    for corpus, file in known.values():
        if read and file in read.digests and file != files.display_name(files.STDIN):
            workspace.progress.note(
                f"Corpus {corpus!r} has other text from a file named {file}. If this "
                f"replaces it, run `lexbuilder corpus remove {corpus}`."
            )
    return _Prepared([read] if read else [], skipped)


def _read_pairs(
    workspace: Workspace, paths: list[str], settings: IngestSettings, before: list[Corpus]
) -> _Prepared:
    lang = settings.lang
    if lang is None and before and not any(map(parallel.is_tmx, paths)):
        lang = workspace.language(None).code
    inputs = parallel.group_files(paths, lang, settings.to, settings.encoding)
    direction = reading_pairs.find_direction(inputs, lang, settings.to)
    known: Ints = np.empty(0, np.int64)
    if before:
        codes = direction.source.code, direction.target.code
        with workspace.database.reading() as connection:
            known = bitexts.pair_hashes(connection, *codes)
            reading_pairs.check_variants(direction, corpora.variants(connection, *codes))
    reader = reading_pairs.PairReader(direction, settings.encoding, known)
    builders = _builder(workspace, direction.source), _builder(workspace, direction.target)
    sides = reader.read(
        inputs, settings.alignments, builders, workspace.workers, workspace.progress
    )
    links = None
    if sides and settings.alignments:
        links = aligning.adopt(reader.links, sides[0].text, sides[1].text)
    elif sides:
        links = aligning.align(workspace, *sides)
    details: dict[str, Any] = {"to": direction.target.code, "variants": direction.variants}
    details["alignments"] = settings.alignments and files.display_name(settings.alignments)
    return _Prepared(sides, reader.skipped, reader.counts, links, reader.hashes, details)


def _builder(workspace: Workspace, language: Language) -> TextBuilder:
    """A language keeps the function words that its first text was read with."""
    if workspace.database.exists():
        with workspace.database.reading() as connection:
            if (stored := corpora.function_words(connection, language.code)) is not None:
                return TextBuilder(language, stored)
    note, listed = workspace.progress.note, language.listed_function_words.forms
    if not has_lemmas(language):
        note(f"No lemmatiser for {language.code!r}: each form counts as a word.")
    if not listed:
        note(f"No list of function words for {language.code!r}: frequent short words stand in.")
    return TextBuilder(language, listed or None)


def _free_name(name: str | None, paths: Sequence[str], taken: set[str]) -> str:
    """The name asked for, or else one made from the file's or its folder's."""
    if name in taken:
        raise InputError(f"There is a corpus {name!r} already. Choose another --name.")
    if name:
        return name
    first = paths[0]
    stem = files.uncompressed_path(first).stem
    one_stem = all(files.uncompressed_path(path).stem == stem for path in paths)
    if first != files.STDIN and (not one_stem or Path(first).is_dir()):
        place = Path(first).resolve()
        stem = files.display_name((place if len(paths) == 1 else place.parent).name) or "corpus"
    choices = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(choice for choice in choices if choice not in taken)


def _store(workspace: Workspace, name: str, encoding: str, prepared: _Prepared) -> None:
    database, workers, source = workspace.database, workspace.workers, prepared.sides[0]
    with database.writing() as connection:
        settings = {"name": name, "encoding": encoding, **prepared.details}
        inputs = {file: digest for side in prepared.sides for file, digest in side.digests.items()}
        run_id = runs.start(connection, "ingest", source.language, settings, inputs)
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
        )
    )
    with workspace.progress.step("Counting pairs", int(stream.bounds[-1])) as advance:
        size = stream.word_count
        blocks = counting.count_blocks(stream, PAIR_WINDOW, size, size, workers, advance)
        totals = counting.pair_totals(stream, PAIR_WINDOW)
        counts.write(database, ids[0], source.text.vocabulary, totals, blocks)
    with database.writing() as connection:
        corpora.publish(connection, name, run_id, ids)
    workspace.keep_stream(ids[:1], stream)
