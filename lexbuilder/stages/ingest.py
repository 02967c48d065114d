"""Add a corpus: its text, and its word and pair counts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from lexbuilder.db import corpora, counts, runs, texts
from lexbuilder.errors import InputError
from lexbuilder.formats import files
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods import counting
from lexbuilder.methods.stream import Stream
from lexbuilder.records.results import Ingested
from lexbuilder.records.settings import PAIR_WINDOW
from lexbuilder.records.text import OFFSET_BITS, Text
from lexbuilder.stages.building import building, check_name
from lexbuilder.stages.reading import Reading, read_files
from lexbuilder.text.language import Language
from lexbuilder.text.terms import has_lemmas


@contextmanager
def ingesting(
    workspace: Workspace,
    paths: Sequence[str],
    lang: str | None,
    name: str | None,
    encoding: str,
) -> Iterator[Ingested]:
    """Ingest, and keep the build lock for any stages that follow.

    All files are read before the database is created or written to, so bad input changes nothing.
    """
    check_name("--name", name)
    if not paths:
        raise InputError("No file was named. Give files or folders, or - for standard input.")
    database = workspace.database
    found = files.find_files(paths, ignored=database.files())
    language = _language(workspace, lang)
    before = known, function_words = _read_so_far(workspace, language)
    if function_words is None:
        function_words = language.listed_function_words.forms or None
        _say_what_is_lacking(workspace, language)
    reading = read_files(
        found, language, encoding, function_words, known, workspace.workers, workspace.progress
    )
    with building(database, create=True):
        if _read_so_far(workspace, language) != before:
            raise InputError(f"Another command changed the corpora in {database}. Run this again.")
        if reading.text is None:
            yield Ingested(None, reading.skipped)
            return
        name = _free_name(workspace, name, paths)
        _store(workspace, language, name, reading, reading.text, encoding)
        for corpus_name, file in known.values():
            if file in reading.digests and file != files.display_name(files.STDIN):
                workspace.progress.note(
                    f"Corpus {corpus_name!r} has other text from a file named {file}. If this "
                    f"replaces it, run `lexbuilder corpus remove {corpus_name}`."
                )
        with database.reading() as connection:
            added = corpora.catalogue(connection)[-1]
        skipped = reading.skipped
        del reading
        yield Ingested(added, skipped)


def _language(workspace: Workspace, lang: str | None) -> Language:
    if lang is not None:
        return Language.parse(lang)
    if workspace.database.exists():
        with workspace.database.reading() as connection:
            if corpora.languages(connection):
                return workspace.language(None)
    raise InputError("The text's language is not known. Name it with --lang, such as --lang en.")


def _read_so_far(
    workspace: Workspace, language: Language
) -> tuple[dict[str, tuple[str, str]], frozenset[str] | None]:
    if not workspace.database.exists():
        return {}, None
    with workspace.database.reading() as connection:
        return (
            corpora.known_files(connection, language.code),
            corpora.function_words(connection, language.code),
        )


def _say_what_is_lacking(workspace: Workspace, language: Language) -> None:
    if not has_lemmas(language):
        workspace.progress.note(f"No lemmatiser for {language.code!r}: each form counts as a word.")
    if not language.listed_function_words.forms:
        workspace.progress.note(
            f"No list of function words for {language.code!r}: frequent short words stand in."
        )


def _free_name(workspace: Workspace, name: str | None, paths: Sequence[str]) -> str:
    """The name asked for, or else one made from the file's or its folder's."""
    with workspace.database.reading() as connection:
        taken = {corpus.name for corpus in corpora.catalogue(connection)}
    if name in taken:
        raise InputError(f"There is a corpus {name!r} already. Choose another --name.")
    if name:
        return name
    first = paths[0]
    if first != files.STDIN and (len(paths) > 1 or Path(first).is_dir()):
        place = Path(first).resolve()
        stem = files.display_name((place if len(paths) == 1 else place.parent).name) or "corpus"
    else:
        stem = files.uncompressed_path(first).stem
    choices = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(choice for choice in choices if choice not in taken)


def _store(
    workspace: Workspace, language: Language, name: str, reading: Reading, text: Text, encoding: str
) -> None:
    database, workers = workspace.database, workspace.workers
    with database.writing() as connection:
        settings = {"name": name, "encoding": encoding}
        run_id = runs.start(connection, "ingest", language.code, settings, reading.digests)
    with workspace.progress.step("Storing the text"):
        text_id = texts.write(
            database,
            language.code,
            text,
            reading.function_words,
            reading.inflections,
            reading.digests,
            workers,
        )
    stream = Stream.of(
        replace(
            text,
            addresses=text.addresses + (text_id << OFFSET_BITS),
            documents=[document._replace(corpus=name) for document in text.documents],
        )
    )
    with workspace.progress.step("Counting pairs", int(stream.bounds[-1])) as advance:
        size = stream.word_count
        blocks = counting.count_blocks(stream, PAIR_WINDOW, size, size, workers, advance)
        totals = counting.pair_totals(stream, PAIR_WINDOW)
        counts.write(database, text_id, text.vocabulary, totals, blocks)
    with database.writing() as connection:
        corpora.publish(connection, name, run_id, text_id)
    workspace.keep_stream([text_id], stream)
