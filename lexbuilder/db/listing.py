"""List entries by filter."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from lexbuilder.db import translations
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import SENSES, select_current
from lexbuilder.db.ids import in_batches, public_id
from lexbuilder.db.schema import analysis, entry, proposal, sense, transfer
from lexbuilder.records.results import EntrySummary, Kind, Order, ReviewStatus


@dataclass(frozen=True)
class EntryFilter:
    """Only the senses of `kind` and `status` are counted and labelled."""

    language: str
    target: str | None
    experiment: str | None
    prefix: str
    min_frequency: int
    min_senses: int
    kind: Kind | None
    status: ReviewStatus | None
    translations_differ: bool


def summaries(
    connection: Connection, wanted: EntryFilter, order: Order, limit: int | None
) -> list[EntrySummary]:
    counted: list[sa.ColumnElement[bool]] = []
    if wanted.kind:
        counted.append(proposal.c.kind == str(wanted.kind))
    if wanted.status:
        counted.append(sense.c.status == str(wanted.status))
    senses = sa.func.count().label("senses")
    weighted = sa.func.sum(proposal.c.confidence * proposal.c.occurrences)
    confidence = (weighted / sa.func.sum(proposal.c.occurrences)).label("confidence")
    at_stake = sa.func.coalesce(sa.func.max(transfer.c.at_stake), 0).label("at_stake")
    translated = (transfer.c.analysis_id == analysis.c.id) & transfer.c.is_current
    facts = (analysis.c.id, entry.c.word, analysis.c.frequency, analysis.c.undivided)
    first: dict[Order, Any] = {
        Order.FREQUENCY: analysis.c.frequency.desc(),
        Order.WORD: entry.c.word,
        Order.SENSES: senses.desc(),
        Order.CONFIDENCE: confidence.desc(),
        Order.AT_STAKE: at_stake.desc(),
    }
    rows = connection.execute(
        select_current(wanted.language, wanted.experiment, *facts, senses, confidence, at_stake)
        .join(SENSES, proposal.c.analysis_id == analysis.c.id)
        .outerjoin(transfer, translated & (transfer.c.target_language == (wanted.target or "")))
        .where(*counted, analysis.c.frequency >= wanted.min_frequency)
        .where(sa.func.substr(entry.c.word, 1, len(wanted.prefix)) == wanted.prefix)
        .where(transfer.c.at_stake > 0 if wanted.translations_differ else sa.true())
        .group_by(*facts)
        .having(sa.func.count() >= wanted.min_senses)
        .order_by(first[order], analysis.c.frequency.desc(), entry.c.word)
        .limit(limit)
    ).all()
    ids = [row.id for row in rows]
    best = _best_translations(connection, ids, wanted.target)
    labels, translated_as = defaultdict(list), defaultdict(list)
    query = sa.select(proposal.c.analysis_id, proposal.c.sense_id, proposal.c.label)
    query = query.select_from(SENSES).where(*counted).order_by(proposal.c.rank)
    for key, number, label in in_batches(connection, query, proposal.c.analysis_id, ids):
        labels[key].append(label)
        translated_as[key].append(best.get(public_id(number)))
    return [
        EntrySummary(
            wanted.language,
            row.word,
            row.frequency,
            row.undivided,
            row.senses,
            round(row.confidence, 3),
            labels[row.id],
            translated_as[row.id],
            row.at_stake,
        )
        for row in rows
    ]


def _best_translations(
    connection: Connection, ids: list[int], target: str | None
) -> dict[str, str]:
    best: dict[str, str] = {}
    for own in translations.renderings(connection, ids, target, False).values() if target else []:
        for one in sorted(own, key=lambda one: one.status != ReviewStatus.APPROVED):
            if one.status != ReviewStatus.REJECTED:
                best.setdefault(one.sense_id, one.translation)
    return best
