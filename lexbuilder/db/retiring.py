"""Retire what was proposed for a language, or a target, that has lost its last corpus."""

import sqlalchemy as sa

from lexbuilder.db.connection import Connection
from lexbuilder.db.corpora import languages, target_languages
from lexbuilder.db.schema import analysis, entry, run, space, transfer


def retire_textless(connection: Connection) -> None:
    remaining = languages(connection)
    for language in remaining:
        runs_of_language = sa.select(run.c.id).where(run.c.language == language)
        untranslated = transfer.c.target_language.not_in(target_languages(connection, language))
        retired = transfer.update().where(transfer.c.run_id.in_(runs_of_language), untranslated)
        connection.execute(retired.values(is_current=False))
    connection.execute(space.update().where(space.c.language.not_in(remaining)).values(name=None))
    textless = sa.select(entry.c.id).where(entry.c.language.not_in(remaining))
    connection.execute(
        analysis.update().where(analysis.c.entry_id.in_(textless)).values(is_current=False)
    )
