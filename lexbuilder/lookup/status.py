"""What a database holds, and what `build` would bring up to date."""

from lexbuilder.db import corpora, entries, runs, spaces
from lexbuilder.db.connection import Database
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
            [stage for stage in ("vectors", "induce") if stage in stale],
        )
