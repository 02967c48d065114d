"""List entries by filter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import select_current
from lexbuilder.db.ids import in_batches
from lexbuilder.db.schema import (
    analysis,
    entry,
    passed,
    proposal,
    rendering,
    reviewed_sense,
    reviewed_translation,
    transfer,
)
from lexbuilder.records.results import Kind, Order, ReviewStatus

# A lesser translation that comes or goes is no reason to look at a sense again.
_NOTABLE = 0.2


@dataclass(frozen=True)
class EntryFilter:
    """Only the senses that pass `kind`, `status`, `min_confidence` and `since` count.

    `target` is the language whose stakes are weighed; with `translated`, an entry must have a
    translation into it.
    """

    language: str
    target: str | None
    translated: bool
    experiment: str | None
    entry_ids: Sequence[int] | None
    prefix: str
    min_frequency: int
    min_senses: int
    kind: Kind | None
    status: ReviewStatus | None
    min_confidence: float
    since: int | None
    translations_differ: bool


def entry_ids(
    connection: Connection,
    wanted: EntryFilter,
    order: Order,
    limit: int | None = None,
    offset: int = 0,
    reviewer: str | None = None,
) -> list[int]:
    """With a `reviewer`, the entries that they have moved past come last."""
    query = _entries(wanted, entry.c.id)
    keys: list[Any] = []
    # Joins, since a subquery for each entry takes PostgreSQL several times as long.
    if reviewer is not None:
        own = (passed.c.reviewer == reviewer) & (passed.c.entry_id == entry.c.id)
        query = query.outerjoin(passed, own)
        keys.append(sa.func.coalesce(passed.c.number, 0))
    if order in (Order.USEFUL, Order.AT_STAKE):
        staked = _stakes(wanted).subquery()
        query = query.outerjoin(staked, staked.c.entry_id == entry.c.id)
        keys.append(sa.func.coalesce(staked.c.at_stake, 0).desc())
    if order == Order.USEFUL:
        keys.append(analysis.c.ambiguity.desc())
    elif order == Order.WORD:
        keys.append(entry.c.sort_key)
    elif order in (Order.SENSES, Order.CONFIDENCE):
        weighted = sa.func.sum(proposal.c.confidence * proposal.c.occurrences)
        confidence = weighted / sa.func.nullif(sa.func.sum(proposal.c.occurrences), 0)
        measure = sa.func.count() if order == Order.SENSES else confidence
        each = _by_analysis(wanted).add_columns(measure.label("measure")).subquery()
        query = query.outerjoin(each, each.c.analysis_id == analysis.c.id)
        keys.append(sa.func.coalesce(each.c.measure, 0).desc())
    query = query.order_by(*keys, analysis.c.frequency.desc(), entry.c.word)
    _without_compiling(connection)
    return list(connection.scalars(query.limit(limit).offset(offset)))


def count(connection: Connection, wanted: EntryFilter) -> int:
    _without_compiling(connection)
    return connection.scalars(_entries(wanted, sa.func.count())).one()


def counted_senses(connection: Connection, wanted: EntryFilter, ids: Sequence[int]) -> set[int]:
    """Those of these entries' senses that pass the filter."""
    query = select_current(wanted.language, wanted.experiment, proposal.c.sense_id)
    query = query.join(proposal, proposal.c.analysis_id == analysis.c.id).where(*_counted(wanted))
    return {number for (number,) in in_batches(connection, query, entry.c.id, ids)}


def stakes(connection: Connection, wanted: EntryFilter, ids: Sequence[int]) -> dict[int, int]:
    rows = in_batches(connection, _stakes(wanted), transfer.c.entry_id, ids)
    return dict.fromkeys(ids, 0) | dict(map(tuple, rows))


def _entries(wanted: EntryFilter, *columns: Any) -> sa.Select[Any]:
    query = select_current(wanted.language, wanted.experiment, *columns)
    if wanted.entry_ids is not None:
        # Written into the statement, since a word list may be longer than its parameters allow.
        listed: Any = sa.bindparam("listed", wanted.entry_ids, expanding=True, literal_execute=True)
        query = query.where(entry.c.id.in_(listed))
    if wanted.prefix:
        query = query.where(
            entry.c.word >= wanted.prefix, entry.c.word < wanted.prefix + chr(0x10FFFF)
        )
    if wanted.min_frequency:
        query = query.where(analysis.c.frequency >= wanted.min_frequency)
    if wanted.translations_differ:
        query = query.where(entry.c.id.in_(_stakes(wanted).with_only_columns(transfer.c.entry_id)))
    if wanted.min_senses > 1:
        enough = _by_analysis(wanted).having(sa.func.count() >= wanted.min_senses)
        query = query.where(analysis.c.id.in_(enough))
    elif _counted(wanted):
        own = sa.exists().where(proposal.c.analysis_id == analysis.c.id, *_counted(wanted))
        query = query.where(own.correlate(analysis))
    return query


def _by_analysis(wanted: EntryFilter) -> sa.Select[Any]:
    """The senses that count, in groups."""
    query = sa.select(proposal.c.analysis_id).where(*_counted(wanted))
    if wanted.translated or wanted.since is not None:  # These tests need the sense's entry.
        query = query.join(analysis, analysis.c.id == proposal.c.analysis_id)
    return query.group_by(proposal.c.analysis_id).correlate(None)


def _without_compiling(connection: Connection) -> None:
    """PostgreSQL would take longer to compile these queries than to run them."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL jit = off")


def _counted(wanted: EntryFilter) -> list[sa.ColumnElement[bool]]:
    counted = []
    if wanted.kind:
        counted.append(proposal.c.kind == str(wanted.kind))
    if wanted.status:
        counted.append(_has_status(wanted.status, wanted.target if wanted.translated else None))
    if wanted.min_confidence:
        counted.append(proposal.c.confidence >= wanted.min_confidence)
    rendered = sa.exists().where(
        transfer.c.entry_id == analysis.c.entry_id,
        transfer.c.is_current,
        transfer.c.target_language == wanted.target if wanted.translated else sa.true(),
        rendering.c.transfer_id == transfer.c.id,
        rendering.c.sense_id == proposal.c.sense_id,
    )
    rendered = rendered.correlate(analysis, proposal)
    chosen = sa.exists().where(reviewed_translation.c.sense_id == proposal.c.sense_id)
    if wanted.translated:
        own = chosen.where(reviewed_translation.c.target_language == wanted.target)
        counted.append(rendered | own.correlate(proposal))
    if wanted.since is not None:
        decided = chosen.where(
            reviewed_translation.c.target_language == transfer.c.target_language,
            reviewed_translation.c.translation == rendering.c.translation,
        )
        new_translation = rendered.where(
            rendering.c.since_run > wanted.since,
            (rendering.c.rank == 1) | (rendering.c.probability >= _NOTABLE),
            ~decided.correlate(proposal, transfer, rendering),
        )
        counted.append(
            (proposal.c.first_run > wanted.since)
            | (proposal.c.shifted_run > wanted.since)
            | new_translation
        )
    return counted


def _has_status(status: ReviewStatus, target: str | None) -> sa.ColumnElement[bool]:
    """Proposed stands for `Sense.awaits_review`.

    PostgreSQL cannot estimate a test on `senses.STATUS`, and would choose a slow plan.
    """
    reviewed = sa.exists().where(reviewed_sense.c.id == proposal.c.sense_id).correlate(proposal)
    if status == ReviewStatus.PROPOSED:
        choice = reviewed_translation.c
        decided = sa.exists().where(
            choice.sense_id == reviewed_sense.c.id,
            choice.target_language == transfer.c.target_language,
            (choice.status == str(ReviewStatus.APPROVED))
            | ((choice.translation == rendering.c.translation) & (choice.status != str(status))),
        )
        waits = sa.exists().where(
            *(transfer.c.entry_id == reviewed_sense.c.entry_id, transfer.c.is_current),
            transfer.c.target_language == target if target else sa.true(),
            *(
                rendering.c.transfer_id == transfer.c.id,
                rendering.c.sense_id == reviewed_sense.c.id,
            ),
            ~decided.correlate(reviewed_sense, transfer, rendering),
        )
        is_settled = (reviewed_sense.c.status == str(ReviewStatus.REJECTED)) | ~waits.correlate(
            reviewed_sense
        )
        return ~reviewed.where(reviewed_sense.c.status != str(status), is_settled)
    return reviewed.where(reviewed_sense.c.status == str(status))


def _stakes(wanted: EntryFilter) -> sa.Select[Any]:
    """Of the entries that have anything at stake, which are few."""
    query = sa.select(transfer.c.entry_id, sa.func.max(transfer.c.at_stake).label("at_stake"))
    return query.group_by(transfer.c.entry_id).where(
        transfer.c.at_stake > 0,
        transfer.c.is_current,
        transfer.c.target_language == wanted.target if wanted.target else sa.true(),
    )
