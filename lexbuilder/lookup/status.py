"""What a database holds, and what `build` would bring up to date."""

from lexbuilder.db import corpora, entries, runs, spaces, translations
from lexbuilder.db.connection import Connection, Database
from lexbuilder.records.results import Inventory, Space, Status
from lexbuilder.records.settings import DEFAULT_SPACE


def status(database: Database) -> Status:
    all_spaces: list[Space] = []
    inventories, stale = [], set()
    with database.reading() as connection:
        for language in corpora.languages(connection):
            known = spaces.catalogue(connection, language)
            all_spaces += [space.summary for space in known.values()]
            if DEFAULT_SPACE not in known or any(space.summary.stale for space in known.values()):
                stale.add("vectors")
            induced = entries.induce_runs(connection, language)
            if any(run.stale for run in induced) or not any(run.whole for run in induced):
                stale.add("induce")
            targets = corpora.target_languages(connection, language)
            if targets and (
                "induce" in stale or any(_is_behind(connection, language, t) for t in targets)
            ):
                stale.add("translate")
            inventories.append(
                Inventory(
                    language,
                    sum(run.entries for run in induced),
                    sum(run.senses for run in induced),
                    sum(run.entries for run in induced if run.stale),
                )
            )
        return Status(
            str(database),
            corpora.catalogue(connection),
            all_spaces,
            inventories,
            runs.finished(connection),
            [stage for stage in ("vectors", "induce", "translate") if stage in stale],
        )


def untranslated(connection: Connection, language: str, target: str) -> list[entries.Current]:
    """The entries that have not been translated from the parallel text as it now is."""
    done = _translated(connection, language, target)
    return [one for one in entries.every(connection, language) if one.analysis_id not in done]


def _is_behind(connection: Connection, language: str, target: str) -> bool:
    return not _translated(connection, language, target).issuperset(
        entries.ids(connection, language)
    )


def _translated(connection: Connection, language: str, target: str) -> set[int]:
    texts = corpora.parallel_ids(connection, language, target)
    return translations.up_to_date(connection, target, texts)
