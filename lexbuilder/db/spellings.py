"""All the headwords or translations of a language, each as one text to be searched.

Neither database can ignore case and accents in every script, so the searching is left to Python.
A line has a spelling, a tab and its sense's number. One string is read far quicker than its rows.
"""

from typing import Any

import sqlalchemy as sa

from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import select_current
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


def headwords(connection: Connection, language: str) -> str:
    """Those of the entries, and those that people have typed."""
    listed = select_current(language, None, _lines(entry.c.word, proposal.c.sense_id))
    listed = listed.join(proposal, proposal.c.analysis_id == analysis.c.id)
    typed = sa.select(_lines(reviewed_sense.c.headword, reviewed_sense.c.id)).where(
        reviewed_sense.c.headword != "",
        reviewed_sense.c.entry_id == entry.c.id,
        entry.c.language == language,
    )
    return _joined(connection, listed, typed)


def translations(connection: Connection, language: str, target: str | None) -> str:
    """Those that are not rejected, into `target` or into any language."""
    choice = reviewed_translation.c
    rejected = sa.exists().where(
        choice.sense_id == rendering.c.sense_id,
        choice.target_language == transfer.c.target_language,
        choice.translation == rendering.c.translation,
        choice.status == _REJECTED,
    )
    found = sa.select(_lines(rendering.c.translation, rendering.c.sense_id)).where(
        *(rendering.c.transfer_id == transfer.c.id, transfer.c.is_current, ~rejected),
        *(transfer.c.entry_id == entry.c.id, entry.c.language == language),
        transfer.c.target_language == target if target else sa.true(),
    )
    chosen = sa.select(_lines(choice.translation, choice.sense_id)).where(
        *(choice.sense_id == reviewed_sense.c.id, choice.status != _REJECTED),
        *(reviewed_sense.c.entry_id == entry.c.id, entry.c.language == language),
        choice.target_language == target if target else sa.true(),
    )
    return _joined(connection, found, chosen)


def _lines(spelling: sa.Column[Any], number: sa.Column[Any]) -> sa.ColumnElement[str]:
    return sa.func.aggregate_strings("\n" + spelling + "\t" + sa.cast(number, sa.Text), "")


def _joined(connection: Connection, *queries: sa.Select[Any]) -> str:
    return "".join(connection.scalar(query) or "" for query in queries)
