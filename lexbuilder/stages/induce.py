"""Find, describe and store the senses of some words, or of all."""

from collections.abc import Sequence
from dataclasses import asdict

from lexbuilder.db import corpora, entries, models, runs
from lexbuilder.lookup import headwords, occurrences
from lexbuilder.lookup.finder import word_of
from lexbuilder.lookup.occurrences import units_of
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.blas import single_threaded
from lexbuilder.methods.terms.phrase_rules import GAP
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis, Induced
from lexbuilder.records.settings import InduceSettings
from lexbuilder.senses import example_places, inducers
from lexbuilder.senses.analyst import Analyst
from lexbuilder.senses.induction import Induction
from lexbuilder.stages import space
from lexbuilder.stages.entry_words import frequent_headwords
from lexbuilder.text.language import Language


def last_settings(workspace: Workspace, language: Language) -> InduceSettings:
    """Those of the last run over all words, or else the defaults."""
    with workspace.database.reading() as connection:
        whole = [run for run in entries.induce_runs(connection, language.code) if run.whole]
    return whole[-1].settings if whole else InduceSettings()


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
    """Every word that is frequent, was asked for or is reviewed, in place of all entries."""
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
) -> Induced:
    """Replace the `earlier` runs. Entries that rest on other runs are left as they are."""
    superseded, vocabulary = [run.id for run in earlier], workspace.stream(language).text.vocabulary
    requested: list[Headword] = []
    reviewed: list[Headword] = []
    with workspace.database.reading() as connection:
        frames = models.reviewed_frames(connection, language.code)
    taken, frequent = set(), frequent_headwords(workspace, language, but=frames)
    with workspace.database.reading() as connection:
        held = (
            set() if experiment else {c.word for c in entries.reviewed(connection, language.code)}
        )
        every = entries.every(connection, language.code, experiment)
        for current in every:
            if current.run_id not in superseded:
                taken.add(current.word)
            elif current.requested or current.word in held:
                is_lost = (
                    current.headword.basis != Basis.PHRASE
                    and word_of(current.headword, vocabulary) < 0
                )
                headword = headwords.resolved(connection, language, current, is_lost)
                (requested if current.requested else reviewed).append(headword)
    taken |= {headword.word for headword in requested}
    if not whole:
        own = {current.word for current in every}
        frequent = [headword for headword in frequent if headword.word in own]
    # A phrase that people have worked on stays the one entry, however it would now be written.
    kept = {_unhyphenated(one): one.word for one in [*requested, *reviewed]}
    frequent = [one for one in frequent if kept.get(_unhyphenated(one), one.word) == one.word]
    found = {one.word: one for one in frequent if one.basis == Basis.PHRASE}
    others = {w.word: found.get(w.word, w) for w in [*frequent, *reviewed] if w.word not in taken}
    return _run(
        workspace, language, settings, experiment, requested, [*others.values()], superseded, whole
    )


def _unhyphenated(headword: Headword) -> tuple[object, ...]:
    return headword.basis, *(term.lower() for term in headword.terms if term not in ("-", GAP))


def _run(
    workspace: Workspace,
    language: Language,
    settings: InduceSettings,
    experiment: str | None,
    requested: list[Headword],
    others: list[Headword],
    superseded: list[int],
    whole: bool,
) -> Induced:
    database = workspace.database
    encode = inducers.make_encoder(workspace, language, settings)
    names = {*inducers.spaces_needed(settings), inducers.pairs_space(settings)}
    spaces = [space.up_to_date(workspace, language, name, settings.seed) for name in sorted(names)]
    with database.writing() as connection:
        inputs = {
            "texts": corpora.text_ids(connection, language.code),
            "vector_runs": sorted(space.run_id for space in spaces),
            "whole": whole,
        }
        run_id = runs.start(
            connection, "induce", language.code, asdict(settings), inputs, experiment
        )
    wanted = others + requested
    if experiment is None:
        example_places.update(workspace, language, [headword.word for headword in wanted])
    with single_threaded():
        units = units_of(workspace, language, wanted, whole)
        analyst = Analyst(workspace, language, settings, encode, wanted, requested, units, run_id)
        run = Induction(workspace, language, analyst, run_id, experiment, superseded)
        return run.finish(wanted, {headword.word for headword in requested})
