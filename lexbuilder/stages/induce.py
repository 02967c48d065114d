"""Find, describe and store the senses of some words, or of all."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice

from lexbuilder.db import analyses, corpora, entries, runs
from lexbuilder.errors import UnknownWordError
from lexbuilder.lookup import headwords, inducers, occurrences
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.blas import single_threaded
from lexbuilder.records.analysis import Analysis
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis, Induced
from lexbuilder.records.settings import InduceSettings
from lexbuilder.stages import vectors
from lexbuilder.stages.analysing import Analyst
from lexbuilder.stages.selecting import frequent_headwords
from lexbuilder.text.language import Language

_WORDS_A_BLOCK = 50
_ENTRIES_A_TRANSACTION = 500


def some_words(
    workspace: Workspace,
    language: Language,
    typed: Sequence[str],
    settings: InduceSettings,
    experiment: str | None,
) -> Induced:
    """Each word as typed: an inflected form or a phrase gets an entry of its own."""
    with workspace.database.reading() as connection:
        wanted = list(dict.fromkeys(headwords.as_typed(connection, language, w) for w in typed))
    for headword in wanted:
        if headword.basis == Basis.PHRASE:
            occurrences.require(workspace, language, headword)
    return _run(workspace, language, settings, experiment, wanted, [], [], whole=False)


def all_words(
    workspace: Workspace, language: Language, settings: InduceSettings, experiment: str | None
) -> Induced:
    """Every frequent word, and every word that was ever asked for, in place of all entries."""
    with workspace.database.reading() as connection:
        earlier = entries.induce_runs(connection, language.code, experiment)
    return again(workspace, language, settings, experiment, earlier, whole=True)


def again(
    workspace: Workspace,
    language: Language,
    settings: InduceSettings,
    experiment: str | None,
    earlier: Sequence[entries.InduceRun],
    whole: bool,
    leave: Sequence[str] = (),
) -> Induced:
    """Replace the `earlier` runs, but `leave` the entries of these words as they are."""
    requested = []
    with workspace.database.reading() as connection:
        for word in sorted({word for run in earlier for word in run.requested}):
            try:
                requested.append(headwords.as_typed(connection, language, word))
            except UnknownWordError:
                workspace.progress.note(
                    f"{word!r} is no longer in any corpus, and loses its entry."
                )
    frequent = []
    if whole:
        taken = {*leave, *(headword.word for headword in requested)}
        frequent = [one for one in frequent_headwords(workspace, language) if one.word not in taken]
    superseded = [run.id for run in earlier]
    return _run(workspace, language, settings, experiment, requested, frequent, superseded, whole)


def _run(
    workspace: Workspace,
    language: Language,
    settings: InduceSettings,
    experiment: str | None,
    requested: list[Headword],
    frequent: list[Headword],
    superseded: list[int],
    whole: bool,
) -> Induced:
    database = workspace.database
    encode = inducers.make_encoder(workspace, language, settings)
    names = {*inducers.spaces_needed(settings), inducers.pairs_space(settings)}
    spaces = [
        vectors.up_to_date(workspace, language, name, settings.seed) for name in sorted(names)
    ]
    with database.writing() as connection:
        inputs = {
            "texts": corpora.text_ids(connection, language.code),
            "vector_runs": sorted(space.run_id for space in spaces),
            "whole": whole,
        }
        run_id = runs.start(
            connection, "induce", language.code, asdict(settings), inputs, experiment
        )
    wanted = frequent + requested
    stored = senses = 0
    with single_threaded():
        analyst = Analyst(workspace, language, settings, encode, wanted)
        found = _analyses(workspace, analyst, wanted, set(requested))
        while batch := list(islice(found, _ENTRIES_A_TRANSACTION)):
            with database.writing() as connection:
                analyses.write(connection, language.code, run_id, batch)
            stored += len(batch)
            senses += sum(len(analysis.proposals) for analysis in batch)
    with database.writing() as connection:
        analyses.publish(connection, run_id, experiment, superseded)
    return Induced(run_id, language.code, experiment, stored, senses)


def _analyses(
    workspace: Workspace, analyst: Analyst, wanted: list[Headword], requested: set[Headword]
) -> Iterator[Analysis]:
    size = _WORDS_A_BLOCK if len(wanted) > _WORDS_A_BLOCK else 1
    blocks = [wanted[first : first + size] for first in range(0, len(wanted), size)]
    with workspace.progress.step("Finding senses", len(wanted)) as advance:
        # An encoder's runtime cannot be forked, and it releases the GIL.
        workers = workspace.workers
        run_blocks = workers.map if analyst.uses_encoder else workers.map_forked
        for block, found in zip(blocks, run_blocks(analyst.analyse, blocks), strict=True):
            advance(len(block))
            for analysis in found:
                yield analysis._replace(requested=analysis.headword in requested)
