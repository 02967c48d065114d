"""Read the sense inventory: the lexicon's entries, or an experiment's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from lexbuilder.db import corpora
from lexbuilder.db.connection import Connection
from lexbuilder.db.schema import (
    analysis,
    cluster,
    descriptor_pair,
    entry,
    example,
    proposal,
    run,
    sense,
    space,
)
from lexbuilder.records.results import (
    Basis,
    DescriptorPair,
    Entry,
    EntrySummary,
    Kind,
    Line,
    Order,
    ReviewStatus,
    Sense,
)
from lexbuilder.records.settings import InduceSettings

LIST_SEPARATOR = ", "
_IDS_A_QUERY = 5000

_CURRENT = entry.join(analysis, (analysis.c.entry_id == entry.c.id) & analysis.c.is_current).join(
    run, run.c.id == analysis.c.run_id
)
_SENSES = proposal.join(sense, sense.c.id == proposal.c.sense_id)


class Current(NamedTuple):
    """An entry's published analysis."""

    analysis_id: int
    language: str
    word: str
    basis: Basis
    frequency: int
    undivided: bool
    run_id: int
    settings: InduceSettings


class StoredCluster(NamedTuple):
    sense_id: str
    kind: Kind
    label: str
    share: float
    occurrences: bytes


class InduceRun(NamedTuple):
    """A run that some entries still rest on. `requested` are those asked for by name."""

    id: int
    settings: InduceSettings
    whole: bool
    stale: bool
    entries: int
    senses: int
    requested: list[str]


@dataclass(frozen=True)
class EntryFilter:
    prefix: str = ""
    min_frequency: int = 0
    min_senses: int = 1
    kind: Kind | None = None
    status: ReviewStatus | None = None


def of_experiment(experiment: str | None) -> sa.ColumnElement[bool]:
    return run.c.experiment.is_(None) if experiment is None else run.c.experiment == experiment


def _current(language: str, experiment: str | None, *columns: Any) -> sa.Select[Any]:
    query = sa.select(*columns).select_from(_CURRENT)
    return query.where(entry.c.language == language, of_experiment(experiment))


def find(
    connection: Connection, language: str, word: str, experiment: str | None = None
) -> Current | None:
    query = _current(language, experiment, analysis, run.c.settings)
    row = connection.execute(query.where(entry.c.word == word)).first()
    if row is None:
        return None
    facts = (Basis(row.basis), row.frequency, row.undivided)
    return Current(row.id, language, word, *facts, row.run_id, InduceSettings(**row.settings))


def exist(connection: Connection, language: str, experiment: str | None) -> bool:
    return connection.scalar(_current(language, experiment, entry.c.id).limit(1)) is not None


def confidence(connection: Connection, sense_id: str) -> float:
    query = sa.select(proposal.c.confidence).where(proposal.c.sense_id == int(sense_id[1:]))
    return connection.scalars(query).one()


def experiments(connection: Connection, language: str) -> list[str]:
    query = sa.select(run.c.experiment).select_from(_CURRENT).distinct()
    named = query.where(run.c.experiment.is_not(None), entry.c.language == language)
    return sorted(connection.scalars(named))


def read(connection: Connection, current: Current) -> Entry:
    examples = defaultdict(list)
    query = sa.select(example).where(example.c.analysis_id == current.analysis_id)
    for row in connection.execute(query.order_by(example.c.rank)):
        source = (row.corpus, row.file, row.document, row.line)
        examples[row.sense_id].append(Line(row.left_context, row.form, row.right_context, *source))
    rows = connection.execute(
        sa.select(proposal, sense.c.status)
        .select_from(_SENSES)
        .where(proposal.c.analysis_id == current.analysis_id)
        .order_by(proposal.c.rank)
    )
    senses = [
        Sense(
            _public_id(row.sense_id),
            Kind(row.kind),
            row.label,
            row.share,
            row.confidence,
            ReviewStatus(row.status),
            row.occurrences,
            _split(row.descriptors),
            _split(row.collocations),
            _split(row.nearest_words),
            examples[row.sense_id],
        )
        for row in rows
    ]
    return Entry(
        current.language,
        current.word,
        current.basis,
        current.frequency,
        current.undivided,
        current.settings.method,
        current.run_id,
        senses,
    )


def clusters(connection: Connection, current: Current) -> list[StoredCluster]:
    same = (proposal.c.analysis_id == cluster.c.analysis_id) & (
        proposal.c.sense_id == cluster.c.sense_id
    )
    rows = connection.execute(
        sa.select(proposal, cluster.c.occurrences.label("addresses"))
        .select_from(cluster.join(proposal, same))
        .where(cluster.c.analysis_id == current.analysis_id)
        .order_by(cluster.c.number)
    )
    return [
        StoredCluster(_public_id(row.sense_id), Kind(row.kind), row.label, row.share, row.addresses)
        for row in rows
    ]


def pairs(connection: Connection, current: Current) -> list[DescriptorPair]:
    table = descriptor_pair.c
    query = sa.select(table.first_word, table.second_word, table.score).order_by(table.rank)
    rows = connection.execute(query.where(table.analysis_id == current.analysis_id))
    return [DescriptorPair(*row) for row in rows]


def summaries(
    connection: Connection,
    language: str,
    experiment: str | None,
    wanted: EntryFilter,
    order: Order,
    limit: int | None,
) -> list[EntrySummary]:
    """Only the senses of the wanted kind and status are counted and labelled."""
    counted: list[sa.ColumnElement[bool]] = []
    if wanted.kind:
        counted.append(proposal.c.kind == str(wanted.kind))
    if wanted.status:
        counted.append(sense.c.status == str(wanted.status))
    senses = sa.func.count().label("senses")
    weighted = sa.func.sum(proposal.c.confidence * proposal.c.occurrences)
    confidence = (weighted / sa.func.sum(proposal.c.occurrences)).label("confidence")
    facts = (analysis.c.id, entry.c.word, analysis.c.frequency, analysis.c.undivided)
    first: dict[Order, Any] = {
        Order.FREQUENCY: analysis.c.frequency.desc(),
        Order.WORD: entry.c.word,
        Order.SENSES: senses.desc(),
        Order.CONFIDENCE: confidence.desc(),
    }
    rows = connection.execute(
        _current(language, experiment, *facts, senses, confidence)
        .join(_SENSES, proposal.c.analysis_id == analysis.c.id)
        .where(*counted, analysis.c.frequency >= wanted.min_frequency)
        .where(sa.func.substr(entry.c.word, 1, len(wanted.prefix)) == wanted.prefix)
        .group_by(*facts)
        .having(sa.func.count() >= wanted.min_senses)
        .order_by(first[order], analysis.c.frequency.desc(), entry.c.word)
        .limit(limit)
    ).all()
    labels = _labels(connection, [row.id for row in rows], counted)
    return [
        EntrySummary(
            language,
            r.word,
            r.frequency,
            r.undivided,
            r.senses,
            round(r.confidence, 3),
            labels[r.id],
        )
        for r in rows
    ]


def induce_runs(
    connection: Connection, language: str, experiment: str | None = None
) -> list[InduceRun]:
    """A run is stale once the text has changed, or a space that it used has been replaced."""
    senses = sa.select(sa.func.count()).where(proposal.c.analysis_id == analysis.c.id)
    each = _current(language, experiment, run.c.id, senses.scalar_subquery().label("n")).subquery()
    totals = sa.select(each.c.id, sa.func.count(), sa.func.sum(each.c.n)).group_by(each.c.id)
    sizes = {key: (count, int(total)) for key, count, total in connection.execute(totals)}
    requested = defaultdict(list)
    query = _current(language, experiment, run.c.id, entry.c.word).where(analysis.c.requested)
    for row in connection.execute(query.order_by(entry.c.word)):
        requested[row.id].append(row.word)
    texts = corpora.text_ids(connection, language)
    spaces = set(connection.scalars(sa.select(space.c.run_id).where(space.c.name.is_not(None))))
    return [
        InduceRun(
            row.id,
            InduceSettings(**row.settings),
            row.inputs["whole"],
            row.inputs["texts"] != texts or not spaces.issuperset(row.inputs["vector_runs"]),
            *sizes[row.id],
            requested[row.id],
        )
        for row in connection.execute(sa.select(run).where(run.c.id.in_(sizes)).order_by(run.c.id))
    ]


def _labels(
    connection: Connection, ids: Sequence[int], counted: list[sa.ColumnElement[bool]]
) -> dict[int, list[str]]:
    labels = defaultdict(list)
    query = sa.select(proposal.c.analysis_id, proposal.c.label).select_from(_SENSES)
    for first in range(0, len(ids), _IDS_A_QUERY):
        some = proposal.c.analysis_id.in_(ids[first : first + _IDS_A_QUERY])
        for key, label in connection.execute(query.where(some, *counted).order_by(proposal.c.rank)):
            labels[key].append(label)
    return labels


def _public_id(sense_id: int) -> str:
    return f"s{sense_id}"


def _split(joined: str) -> list[str]:
    return joined.split(LIST_SEPARATOR) if joined else []
