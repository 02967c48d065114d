"""What a database holds, and what `build` would bring up to date."""

from collections.abc import Sequence

from lexbuilder.db import corpora, decisions, entries, runs, spaces, translations
from lexbuilder.db.connection import Connection, Database
from lexbuilder.records.results import Inventory, ReviewStatus, Space, Status
from lexbuilder.records.settings import DEFAULT_SPACE


def status(database: Database) -> Status:
    all_spaces: list[Space] = []
    inventories, stale = [], set()
    with database.reading() as connection:
        with_text = corpora.languages(connection)
        for language in sorted({*with_text, *entries.languages(connection)}):
            induced = entries.induce_runs(connection, language)
            sizes = sum(run.entries for run in induced), sum(run.senses for run in induced)
            behind = sum(run.entries for run in induced if run.stale and language in with_text)
            reviewed = decisions.counts(connection, language)
            decided = reviewed[ReviewStatus.APPROVED], reviewed[ReviewStatus.REJECTED]
            inventories.append(Inventory(language, *sizes, behind, *decided))
            if language not in with_text:
                continue
            known = spaces.catalogue(connection, language)
            all_spaces += [space.summary for space in known.values()]
            if DEFAULT_SPACE not in known or any(space.summary.stale for space in known.values()):
                stale.add("vectors")
            if any(run.stale for run in induced) or not any(run.whole for run in induced):
                stale.add("induce")
            targets = corpora.target_languages(connection, language)
            if targets and (
                "induce" in stale or any(untranslated(connection, language, t) for t in targets)
            ):
                stale.add("translate")
        return Status(
            str(database),
            corpora.catalogue(connection),
            all_spaces,
            inventories,
            runs.finished(connection),
            [stage for stage in ("vectors", "induce", "translate") if stage in stale],
        )


def untranslated(connection: Connection, language: str, target: str) -> Sequence[int]:
    """The entries that have not been translated from the parallel text as it now is."""
    texts = corpora.parallel_ids(connection, language, target)
    return translations.behind(connection, language, target, texts)
