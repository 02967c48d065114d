"""Retire what was proposed for a language, or a target, that has lost its last corpus."""

import sqlalchemy as sa

from lexbuilder.db import corpora, decisions, entries, evidence
from lexbuilder.db.connection import Connection
from lexbuilder.db.schema import analysis, entry, run, space, transfer
from lexbuilder.records.analysis import Evidence


def retire(connection: Connection, language: str, target: str | None = None) -> None:
    """Call it once a corpus in these languages has been withdrawn. Reviewed senses stay."""
    has_text = language in corpora.languages(connection)
    own_runs = sa.select(run.c.id).where(run.c.language == language)
    retired = transfer.update().where(transfer.c.run_id.in_(own_runs)).values(is_current=False)
    if has_text:
        if target and target not in corpora.target_languages(connection, language):
            connection.execute(retired.where(transfer.c.target_language == target))
        return
    connection.execute(retired)
    connection.execute(space.update().where(space.c.language == language).values(name=None))
    reviewed = entries.reviewed(connection, language)
    decided = decisions.read(connection, [one.entry_id for one in reviewed], examples=False)
    kept = {
        current: {
            number: Evidence(one.proposal.without_occurrences())
            for number, one in own.items()
            if number in decided
        }
        for current, own in evidence.read(connection, reviewed).items()
    }
    textless = analysis.c.entry_id.in_(sa.select(entry.c.id).where(entry.c.language == language))
    connection.execute(analysis.update().where(textless).values(is_current=False, frequency=0))
    evidence.rewrite(connection, kept)
