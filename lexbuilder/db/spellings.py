"""All the headwords or translations of a language, each as one text to be searched.

Neither database can ignore case and accents in every script, so the searching is left to Python.
A line has a spelling, a tab and its sense's number. One string is read far quicker than its rows.
"""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import select_current
from lexbuilder.db.ids import among
from lexbuilder.db.schema import (
    analysis,
    entry,
    proposal,
    rendering,
    reviewed_sense,
    reviewed_translation,
    transfer,
)
from lexbuilder.records.results import ReviewStatus

_REJECTED = str(ReviewStatus.REJECTED)


def headwords(connection: Connection, language: str, senses: Sequence[int] | None = None) -> str:
    """Those of the entries, and those that people have typed. Of all senses, or of these."""
    listed = select_current(language, None)
    listed = listed.join(proposal, proposal.c.analysis_id == analysis.c.id)
    typed = sa.select().where(
        reviewed_sense.c.headword != "",
        reviewed_sense.c.headword != entry.c.word,
        reviewed_sense.c.entry_id == entry.c.id,
        entry.c.language == language,
    )
    return _lines(connection, listed, entry.c.word, proposal.c.sense_id, senses) + _lines(
        connection, typed, reviewed_sense.c.headword, reviewed_sense.c.id, senses
    )


def translations(
    connection: Connection, language: str, target: str | None, senses: Sequence[int] | None = None
) -> str:
    """Those that are not rejected, into `target` or into any language."""
    choice = reviewed_translation.c
    rejected = sa.exists().where(
        choice.sense_id == rendering.c.sense_id,
        choice.target_language == transfer.c.target_language,
        choice.translation == rendering.c.translation,
        choice.status == _REJECTED,
    )
    found = sa.select().where(
        *(rendering.c.transfer_id == transfer.c.id, transfer.c.is_current, ~rejected),
        *(transfer.c.entry_id == entry.c.id, entry.c.language == language),
        transfer.c.target_language == target if target else sa.true(),
    )
    chosen = sa.select().where(
        *(choice.sense_id == reviewed_sense.c.id, choice.status != _REJECTED),
        *(reviewed_sense.c.entry_id == entry.c.id, entry.c.language == language),
        choice.target_language == target if target else sa.true(),
    )
    return _lines(
        connection, found, rendering.c.translation, rendering.c.sense_id, senses
    ) + _lines(connection, chosen, choice.translation, choice.sense_id, senses)


def _lines(
    connection: Connection,
    query: sa.Select[Any],
    spelling: sa.Column[Any],
    number: sa.Column[Any],
    senses: Sequence[int] | None,
) -> str:
    line = "\n" + spelling + "\t" + sa.cast(number, sa.Text)
    query = query if senses is None else query.where(among(connection, number, senses))
    return connection.scalar(query.add_columns(sa.func.aggregate_strings(line, ""))) or ""
