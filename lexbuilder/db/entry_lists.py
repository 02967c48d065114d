"""List entries and senses by filter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import CurrentEntry, join_terms, select_current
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
from lexbuilder.records.results import Basis, Kind, Order, ReviewStatus

# A lesser translation that comes or goes is no reason to look at a sense again.
_NOTABLE = 0.2
# A word is worth at most this beside the surest term, and half of it with so much at stake.
_MOST_FOR_STAKES, _MIDDLING_STAKES = 0.9, 100.0
# A name is mostly kept as it is, and leaves less to decide than a term does.
_WORTH_OF_A_NAME = 0.8
_CHOSEN = sa.exists().where(reviewed_translation.c.sense_id == proposal.c.sense_id)


@dataclass(frozen=True)
class EntryFilter:
    """Only the senses that pass the tests from `kind` to `since` count.

    `target` is the language whose stakes are weighed; with `translated`, an entry must have a
    translation into it.
    """

    language: str
    target: str | None
    translated: bool
    experiment: str | None
    entry_ids: Sequence[int] | None
    prefix: str
    multiword: bool
    min_frequency: int
    min_senses: int
    kind: Kind | None
    sense_ids: Sequence[int] | None
    part_of_speech: str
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
    # Joins, since a subquery for each entry takes PostgreSQL several times as long.
    if reviewer is not None:
        own = (passed.c.reviewer == reviewer) & (passed.c.entry_id == entry.c.id)
        query = query.outerjoin(passed, own).order_by(sa.func.coalesce(passed.c.number, 0))
    _without_compiling(connection)
    return list(connection.scalars(_ordered(query, wanted, order).limit(limit).offset(offset)))


def sense_ids(connection: Connection, wanted: EntryFilter, order: Order) -> Sequence[int]:
    """An entry's senses stay together, but in the order of confidence each goes by its own."""
    query = select_current(wanted.language, wanted.experiment, proposal.c.sense_id)
    query = query.join(proposal, proposal.c.analysis_id == analysis.c.id)
    query = query.where(*_of_entry(wanted), *_counted(wanted))
    if order == Order.CONFIDENCE:
        query, order = query.order_by(proposal.c.confidence.desc()), Order.FREQUENCY
    _without_compiling(connection)
    with connection.execute(_ordered(query, wanted, order).order_by(proposal.c.rank)) as found:
        # Straight from the driver, since wrapping the rows would take half as long as sorting them.
        rows: Any = found.cursor.fetchall()
    return [number for (number,) in rows]


def count(connection: Connection, wanted: EntryFilter) -> int:
    _without_compiling(connection)
    return connection.scalars(_entries(wanted, sa.func.count())).one()


def counted_senses(
    connection: Connection, wanted: EntryFilter, ids: Sequence[int]
) -> dict[int, str]:
    """Those of these entries' senses that pass the filter, each with any change `since`."""
    change = sa.case(*_changes(wanted)) if wanted.since is not None else sa.literal("")
    query = select_current(wanted.language, wanted.experiment, proposal.c.sense_id, change)
    query = query.join(proposal, proposal.c.analysis_id == analysis.c.id).where(*_counted(wanted))
    return dict(map(tuple, in_batches(connection, query, entry.c.id, ids)))


def phrases_with(connection: Connection, current: CurrentEntry) -> Sequence[int]:
    """The longer entries that hold this one, commonest first, but for those wholly rejected."""
    terms = f" {join_terms(current.headword.terms).lower()} "
    holds = sa.literal(" ").concat(analysis.c.terms).concat(" ").contains(terms, autoescape=True)
    stands = sa.exists().where(
        proposal.c.analysis_id == analysis.c.id, ~_has_status(ReviewStatus.REJECTED, None)
    )
    query = select_current(current.language, current.experiment, entry.c.id).where(
        *(analysis.c.basis == str(Basis.PHRASE), holds),
        *(entry.c.id != current.entry_id, stands.correlate(analysis)),
    )
    return connection.scalars(query.order_by(analysis.c.frequency.desc(), entry.c.word)).all()


def typed_parts_of_speech(connection: Connection) -> list[str]:
    """Those that people have given, who may have names of their own."""
    return sorted(connection.scalars(sa.select(reviewed_sense.c.part_of_speech).distinct()))


def stakes(connection: Connection, wanted: EntryFilter, ids: Sequence[int]) -> dict[int, int]:
    rows = in_batches(connection, _stakes(wanted), transfer.c.entry_id, ids)
    return dict.fromkeys(ids, 0) | dict(map(tuple, rows))


def _ordered(query: sa.Select[Any], wanted: EntryFilter, order: Order) -> sa.Select[Any]:
    keys: list[Any] = []
    if order in (Order.USEFUL, Order.AT_STAKE):
        staked = _stakes(wanted).subquery()
        query = query.outerjoin(staked, staked.c.entry_id == entry.c.id)
        at_stake = sa.func.coalesce(staked.c.at_stake, 0)
        keys.append(at_stake.desc())
    if order == Order.USEFUL:
        first = proposal.alias()
        query = query.outerjoin(first, (first.c.analysis_id == analysis.c.id) & (first.c.rank == 1))
        as_term = analysis.c.termhood * (0.5 + 0.5 * sa.func.coalesce(first.c.confidence, 0))
        as_term *= sa.case((first.c.kind == str(Kind.NAME), _WORTH_OF_A_NAME), else_=1.0)
        as_word = _MOST_FOR_STAKES * at_stake / (at_stake + _MIDDLING_STAKES)
        worth = sa.case((as_term > as_word, as_term), else_=as_word)
        keys = [worth.desc(), *keys, analysis.c.ambiguity.desc()]
    elif order == Order.TERMHOOD:
        keys.append(analysis.c.termhood.desc())
    elif order == Order.WORD:
        keys.append(entry.c.sort_key)
    elif order in (Order.SENSES, Order.CONFIDENCE):
        weighted = sa.func.sum(proposal.c.confidence * proposal.c.occurrences)
        confidence = weighted / sa.func.nullif(sa.func.sum(proposal.c.occurrences), 0)
        measure = sa.func.count() if order == Order.SENSES else confidence
        each = _by_analysis(wanted).add_columns(measure.label("measure")).subquery()
        query = query.outerjoin(each, each.c.analysis_id == analysis.c.id)
        keys.append(sa.func.coalesce(each.c.measure, 0).desc())
    return query.order_by(*keys, analysis.c.frequency.desc(), entry.c.word)


def _entries(wanted: EntryFilter, *columns: Any) -> sa.Select[Any]:
    query = select_current(wanted.language, wanted.experiment, *columns).where(*_of_entry(wanted))
    if wanted.min_senses <= 1 and (counted := _counted(wanted)):
        own = sa.exists().where(proposal.c.analysis_id == analysis.c.id, *counted)
        query = query.where(own.correlate(analysis))
    return query


def _of_entry(wanted: EntryFilter) -> list[sa.ColumnElement[bool]]:
    tests = []
    if wanted.entry_ids is not None:
        tests.append(_among(entry.c.id, wanted.entry_ids))
    if wanted.sense_ids is not None:
        holding = sa.select(proposal.c.analysis_id).correlate(None)
        tests.append(
            analysis.c.id.in_(holding.where(_among(proposal.c.sense_id, wanted.sense_ids)))
        )
    if wanted.prefix:
        tests += [entry.c.word >= wanted.prefix, entry.c.word < wanted.prefix + chr(0x10FFFF)]
    if wanted.multiword:
        tests.append(analysis.c.basis == str(Basis.PHRASE))
    if wanted.min_frequency:
        tests.append(analysis.c.frequency >= wanted.min_frequency)
    if wanted.translations_differ:
        tests.append(analysis.c.id.in_(_translated_differently(wanted.target)))
    if wanted.min_senses > 1:
        enough = _by_analysis(wanted).having(sa.func.count() >= wanted.min_senses)
        tests.append(analysis.c.id.in_(enough))
    return tests


def _among(column: sa.ColumnElement[Any], numbers: Sequence[int]) -> sa.ColumnElement[bool]:
    """They are written into the statement, which could not take so many parameters."""
    return column.in_(sa.bindparam(None, numbers, expanding=True, literal_execute=True))


def _translated_differently(target: str | None) -> sa.Select[Any]:
    """The analyses whose senses lead with different translations. Names take no part."""
    choice, rejected = reviewed_translation.c, str(ReviewStatus.REJECTED)
    own = (choice.sense_id == proposal.c.sense_id) & (choice.target_language == target)
    chosen = sa.select(choice.translation).where(own, choice.status != rejected)
    chosen = chosen.order_by(choice.status != str(ReviewStatus.APPROVED), choice.rank)
    is_chosen = sa.exists().where(own, choice.translation == rendering.c.translation)
    found = sa.select(rendering.c.translation).where(
        *(transfer.c.entry_id == analysis.c.entry_id, transfer.c.is_current),
        *(transfer.c.target_language == target, rendering.c.transfer_id == transfer.c.id),
        *(rendering.c.sense_id == proposal.c.sense_id, ~is_chosen.correlate(proposal, rendering)),
    )
    first = sa.func.coalesce(
        chosen.limit(1).correlate(proposal).scalar_subquery(),
        found.order_by(rendering.c.rank).limit(1).correlate(analysis, proposal).scalar_subquery(),
    )
    divided = sa.select(proposal.c.analysis_id).group_by(proposal.c.analysis_id)
    return (
        sa.select(analysis.c.id)
        .join(proposal, proposal.c.analysis_id == analysis.c.id)
        .where(analysis.c.id.in_(divided.having(sa.func.count() > 1).correlate(None)))
        .where(proposal.c.kind != str(Kind.NAME), ~_has_status(ReviewStatus.REJECTED, None))
        .group_by(analysis.c.id)
        .having(sa.func.count(sa.distinct(sa.func.lower(first))) > 1)
        .correlate(None)
    )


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
    if wanted.sense_ids is not None:
        # By the plain column, SQLite would look up every one of them for every entry.
        counted.append(_among(proposal.c.sense_id + 0, wanted.sense_ids))
    if wanted.part_of_speech:
        typed = sa.select(sa.func.nullif(reviewed_sense.c.part_of_speech, ""))
        typed = typed.where(reviewed_sense.c.id == proposal.c.sense_id).correlate(proposal)
        part = sa.func.coalesce(typed.scalar_subquery(), proposal.c.part_of_speech)
        counted.append(part == wanted.part_of_speech)
    if wanted.status:
        counted.append(_has_status(wanted.status, wanted.target if wanted.translated else None))
    if wanted.min_confidence:
        counted.append(proposal.c.confidence >= wanted.min_confidence)
    if wanted.translated:
        own = _CHOSEN.where(reviewed_translation.c.target_language == wanted.target)
        counted.append(_rendered(wanted) | own.correlate(proposal))
    if wanted.since is not None:
        counted.append(sa.or_(*(test for test, _ in _changes(wanted))))
    return counted


def _rendered(wanted: EntryFilter) -> sa.Exists:
    rendered = sa.exists().where(
        transfer.c.entry_id == analysis.c.entry_id,
        transfer.c.is_current,
        transfer.c.target_language == wanted.target if wanted.translated else sa.true(),
        rendering.c.transfer_id == transfer.c.id,
        rendering.c.sense_id == proposal.c.sense_id,
    )
    return rendered.correlate(analysis, proposal)


def _changes(wanted: EntryFilter) -> list[tuple[sa.ColumnElement[bool], str]]:
    """What may have happened to a sense `since`, and the words for it."""
    decided = _CHOSEN.where(
        reviewed_translation.c.target_language == transfer.c.target_language,
        reviewed_translation.c.translation == rendering.c.translation,
    )
    new_translation = _rendered(wanted).where(
        rendering.c.since_run > wanted.since,
        (rendering.c.rank == 1) | (rendering.c.probability >= _NOTABLE),
        ~decided.correlate(proposal, transfer, rendering),
    )
    return [
        (proposal.c.first_run > wanted.since, "new sense"),
        (new_translation, "new translation"),
        (proposal.c.shifted_run > wanted.since, "different lines"),
    ]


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
