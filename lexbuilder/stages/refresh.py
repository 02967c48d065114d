"""Bring every stale stage up to date, each with the settings that it last ran with."""

from dataclasses import replace
from typing import Any

from lexbuilder.db import corpora, entries, spaces
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.results import Induced, Space, Translated
from lexbuilder.records.settings import AUTO_ENCODER, DEFAULT_SPACE, InduceSettings
from lexbuilder.stages import growth, induce, space, translate
from lexbuilder.text.language import Language


def checked_changes(**given: Any) -> dict[str, Any]:
    """The settings that were given, tried now so that a bad one stops the build at once."""
    changes = {name: value for name, value in given.items() if value is not None}
    if encoder := InduceSettings(**changes).encoder:
        from lexbuilder.formats.encoder import load_encoder, require_extra

        require_extra()
        if encoder != AUTO_ENCODER:  # That one waits for the language.
            load_encoder(encoder)
    return changes


def refresh(
    workspace: Workspace, lang: str | None, changes: dict[str, Any]
) -> tuple[list[Space], list[Induced], list[Translated]]:
    """Refresh one language or all. `changes` are new settings for the run over all words."""
    with workspace.database.reading() as connection:
        known = corpora.languages(connection)
    languages = [workspace.language(lang)] if lang or not known else map(Language, known)
    made, induced, translated = [], [], []
    for language in languages:
        before = _spaces(workspace, language)
        induced += _refresh(workspace, language, before, changes)
        after, known_ids = _spaces(workspace, language), {one.id for one in before.values()}
        made += [space.summary for name, space in after.items() if space.id not in known_ids]
        translated += translate.catch_up(workspace, language, workspace.targets(language))
    return made, induced, translated


def _spaces(workspace: Workspace, language: Language) -> dict[str, spaces.StoredSpace]:
    with workspace.database.reading() as connection:
        return spaces.catalogue(connection, language.code)


def _refresh(
    workspace: Workspace,
    language: Language,
    known: dict[str, spaces.StoredSpace],
    changes: dict[str, Any],
) -> list[Induced]:
    with workspace.database.reading() as connection:
        earlier = entries.induce_runs(connection, language.code)
    whole = [run for run in earlier if run.whole]
    by_name = [run for run in earlier if not run.whole and run.requested]
    # Entries that people added or imported follow the lexicon's settings.
    added = [run for run in earlier if not run.whole and not run.requested]
    last = induce.last_settings(workspace, language)
    settings = replace(last, **changes)
    induced = []
    if not whole or settings != last or any(run.stale for run in whole):
        keeps = settings == last and growth.is_slight(workspace, language, whole)
        replaced, kept = (added, whole) if keeps else (whole + added, [])
        induced.append(induce.again(workspace, language, settings, None, replaced, True, kept))
    elif stale := [run for run in added if run.stale]:
        induced.append(induce.again(workspace, language, settings, None, stale, whole=False))
    for name in [DEFAULT_SPACE, *known]:
        space.up_to_date(workspace, language, name, settings.seed)
    # Words asked for by name keep the settings that they were asked for with.
    for own in dict.fromkeys(run.settings for run in by_name if run.stale):
        alike = [run for run in by_name if run.stale and run.settings == own]
        induced.append(induce.again(workspace, language, own, None, alike, whole=False))
    return induced
