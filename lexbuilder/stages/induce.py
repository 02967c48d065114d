"""Find, describe and store the senses of some words, or of all."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

from lexbuilder.db import corpora, entries, models, runs
from lexbuilder.db.entries import CurrentEntry, InduceRun
from lexbuilder.lookup import headwords, occurrences
from lexbuilder.lookup.finder import word_of
from lexbuilder.lookup.occurrences import Units, units_of
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.blas import single_threaded
from lexbuilder.methods.terms.phrase_rules import GAP
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis, Induced
from lexbuilder.records.settings import InduceSettings
from lexbuilder.senses import example_places, inducers
from lexbuilder.senses.analyst import Analyst
from lexbuilder.senses.induction import Induction
from lexbuilder.stages import growth, space
from lexbuilder.stages.entry_words import frequent_headwords
from lexbuilder.text.language import Language


class _Plan(NamedTuple):
    """What a run analyses, and the runs that it replaces or, with their `steady` entries, keeps."""

    requested: list[Headword]
    others: list[Headword]
    units: Units
    whole: bool = False
    superseded: Sequence[InduceRun] = ()
    kept: Sequence[InduceRun] = ()
    steady: Mapping[CurrentEntry, int] = {}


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
    units = units_of(workspace, language, wanted)
    return _run(workspace, language, settings, experiment, _Plan(wanted, [], units))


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
    earlier: Sequence[InduceRun],
    whole: bool,
    kept: Sequence[InduceRun] = (),
) -> Induced:
    """Replace the `earlier` runs, and those entries of the `kept` ones that new text has changed.

    Entries that rest on other runs are left as they are.
    """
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
    kept_ids = {run.id for run in kept}
    staying = [current for current in every if current.run_id in kept_ids]
    # A phrase that stays is the one entry, however it would now be written.
    written = {
        _unhyphenated(one): one.word
        for one in [*requested, *reviewed, *(current.headword for current in staying)]
    }
    frequent = [one for one in frequent if written.get(_unhyphenated(one), one.word) == one.word]
    found = {one.word: one for one in frequent if one.basis == Basis.PHRASE}
    by_word = {w.word: found.get(w.word, w) for w in [*frequent, *reviewed] if w.word not in taken}
    others = list(by_word.values())
    units = units_of(workspace, language, others + requested, whole and not kept)
    steady = growth.steady(workspace, language, kept, staying, units, others) if kept else {}
    for current in staying:
        if current not in steady:
            (requested if current.requested else others).append(current.headword)
    plan = _Plan(requested, others, units, whole, earlier, kept, steady)
    return _run(workspace, language, settings, experiment, plan)


def _unhyphenated(headword: Headword) -> tuple[object, ...]:
    return headword.basis, *(term.lower() for term in headword.terms if term not in ("-", GAP))


def _run(
    workspace: Workspace,
    language: Language,
    settings: InduceSettings,
    experiment: str | None,
    plan: _Plan,
) -> Induced:
    encode = inducers.make_encoder(workspace, language, settings)
    if plan.kept:
        vector_runs = plan.kept[0].vector_runs
    else:
        names = sorted({*inducers.spaces_needed(settings), inducers.pairs_space(settings)})
        spaces = (space.up_to_date(workspace, language, name, settings.seed) for name in names)
        vector_runs = sorted(one.run_id for one in spaces)
    with workspace.database.writing() as connection:
        inputs = {
            "texts": corpora.text_ids(connection, language.code),
            "vector_runs": vector_runs,
            "whole": plan.whole,
            "kept": [*(run.id for run in plan.kept), *vector_runs] if plan.kept else [],
        }
        run_id = runs.start(
            connection, "induce", language.code, asdict(settings), inputs, experiment
        )
    wanted, requested = plan.others + plan.requested, plan.requested
    if experiment is None:
        example_places.update(workspace, language, [headword.word for headword in wanted])
    with single_threaded():
        analyst = Analyst(
            workspace, language, settings, encode, wanted, requested, plan.units, run_id
        )
        superseded = [run.id for run in plan.superseded]
        run = Induction(workspace, language, analyst, run_id, experiment, superseded, plan.steady)
        return run.finish(wanted, {headword.word for headword in requested})
