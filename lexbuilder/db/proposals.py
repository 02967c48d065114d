"""The senses of analyses, with their descriptors, clusters and examples."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from lexbuilder.db import bulk, models
from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import execute_in_batches, in_batches
from lexbuilder.db.schema import analysis, cluster, descriptor, example, proposal, sense_model
from lexbuilder.records.analysis import ADDRESS_BYTES, Cluster, Proposal, in_order, shares
from lexbuilder.records.results import Kind, Line

_SEPARATOR = ", "
_PARTS = [proposal, descriptor, cluster, example, sense_model]


def insert(connection: Connection, senses: Mapping[int, Sequence[Proposal]]) -> None:
    """All the senses of each analysis."""
    count = sum(len(one.clusters) for own in senses.values() for one in own)
    cluster_ids = iter(bulk.reserve_ids(connection, cluster, count))
    rows: dict[sa.Table, list[bulk.Row]] = defaultdict(list)
    join = _SEPARATOR.join
    for analysis_id, unordered in senses.items():
        own = in_order(unordered)
        parts = shares([one.kind for one in own], [one.weight for one in own])
        for rank, (one, share) in enumerate(zip(own, parts, strict=True), 1):
            key = analysis_id, one.number
            rows[proposal].append(
                (
                    *(*key, rank, str(one.kind), share, one.weight, one.confidence),
                    *(one.occurrences, one.first_run, one.shifted_run),
                    *(one.label, one.part_of_speech, join(word for word, _ in one.descriptors)),
                    *(join(one.collocations), join(one.nearest_words), one.absent or None),
                    one.headword,
                )
            )
            rows[descriptor] += [(*key, n, *scored) for n, scored in enumerate(one.descriptors, 1)]
            rows[example] += [
                (*key, n, *vars(line).values()) for n, line in enumerate(one.examples, 1)
            ]
            rows[cluster] += [
                (
                    *(*key, number, next(cluster_ids), len(part.occurrences) // ADDRESS_BYTES),
                    *(part.branch, join(part.descriptors), part.occurrences),
                )
                for number, part in enumerate(one.clusters)
            ]
    for table, of_table in rows.items():
        bulk.insert(connection, table, of_table)
    fitted = {(key, s.number): s.model for key, own in senses.items() for s in own if s.model}
    models.write_senses(connection, fitted)


def rewrite(connection: Connection, senses: Mapping[int, Sequence[Proposal]]) -> None:
    """Give stored analyses other senses. One that is left with none is withdrawn."""
    for table in _PARTS:
        execute_in_batches(connection, table.delete(), table.c.analysis_id, list(senses))
    insert(connection, senses)
    query = sa.select(analysis.c.id, analysis.c.frequency)
    facts = [
        {
            "key": key,
            "ambiguity": ambiguity(frequency, senses[key]),
            "is_current": bool(senses[key]),
        }
        for key, frequency in in_batches(connection, query, analysis.c.id, list(senses))
    ]
    if facts:
        connection.execute(analysis.update().where(analysis.c.id == sa.bindparam("key")), facts)


def ambiguity(frequency: int, senses: Sequence[Proposal]) -> int:
    """How many uses as a word lie outside its main sense."""
    weights = [one.weight for one in senses if one.kind == Kind.WORD]
    return round(frequency * (sum(weights) - max(weights, default=0)))


def read(
    connection: Connection, analysis_ids: Sequence[int], clusters: bool = True
) -> dict[int, list[Proposal]]:
    """Each analysis's senses, whole and in order."""
    found: dict[int, list[Proposal]] = {key: [] for key in analysis_ids}
    lines, by_number = examples(connection, analysis_ids), {}
    scored = descriptors(connection, analysis_ids)
    fitted = models.read_senses(connection, analysis_ids if clusters else [])
    query = sa.select(proposal).order_by(proposal.c.rank)
    for row in in_batches(connection, query, proposal.c.analysis_id, analysis_ids):
        by_number[row.sense_id] = one = Proposal(
            Kind(row.kind),
            row.label,
            row.weight,
            row.confidence,
            row.occurrences,
            descriptors=scored[row.sense_id],
            collocations=split_list(row.collocations),
            nearest_words=split_list(row.nearest_words),
            examples=lines[row.sense_id],
            part_of_speech=row.part_of_speech,
            number=row.sense_id,
            first_run=row.first_run,
            shifted_run=row.shifted_run,
            absent=row.absent or b"",
            headword=row.headword,
            model=fitted.get(row.sense_id),
        )
        found[row.analysis_id].append(one)
    query = sa.select(cluster).order_by(cluster.c.number)
    for _, number, *_, branch, words, occurrences in in_batches(
        connection, query, cluster.c.analysis_id, analysis_ids if clusters else []
    ):
        by_number[number].clusters.append(Cluster(branch, split_list(words), occurrences))
    return found


def examples(connection: Connection, analysis_ids: Sequence[int]) -> defaultdict[int, list[Line]]:
    """By sense."""
    found = defaultdict(list)
    query = sa.select(example).order_by(*example.primary_key)
    for row in in_batches(connection, query, example.c.analysis_id, analysis_ids):
        found[row[1]].append(Line(*row[3:]))
    return found


def descriptors(
    connection: Connection, analysis_ids: Sequence[int]
) -> defaultdict[int, list[tuple[str, float]]]:
    """By sense, each with its score."""
    found = defaultdict(list)
    query = sa.select(descriptor).order_by(*descriptor.primary_key)
    for row in in_batches(connection, query, descriptor.c.analysis_id, analysis_ids):
        found[row[1]].append((row[3], row[4]))
    return found


def stored_shares(connection: Connection, analysis_ids: Sequence[int]) -> dict[int, float]:
    query = sa.select(proposal.c.sense_id, proposal.c.share)
    return dict(map(tuple, in_batches(connection, query, proposal.c.analysis_id, analysis_ids)))


def weights(connection: Connection, analysis_ids: Sequence[int]) -> dict[int, float]:
    query = sa.select(proposal.c.sense_id, proposal.c.weight)
    return dict(map(tuple, in_batches(connection, query, proposal.c.analysis_id, analysis_ids)))


def set_shares(connection: Connection, by_sense: Mapping[int, float]) -> None:
    statement = proposal.update().where(proposal.c.sense_id == sa.bindparam("key"))
    connection.execute(statement, [{"key": key, "share": share} for key, share in by_sense.items()])


def confidence(connection: Connection, number: int) -> float:
    query = sa.select(proposal.c.confidence).where(proposal.c.sense_id == number)
    current = query.join(analysis, analysis.c.id == proposal.c.analysis_id)
    return connection.scalars(current.where(analysis.c.is_current)).one()


def split_list(joined: str) -> list[str]:
    return joined.split(_SEPARATOR) if joined else []
