"""Store and publish what `induce` found. `entries` reads it."""

from collections import defaultdict
from collections.abc import Sequence

import orjson
import sqlalchemy as sa

from lexbuilder.db import blobs, bulk, runs, schema
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import LIST_SEPARATOR, of_experiment
from lexbuilder.db.sweep import ANALYSIS_PARTS
from lexbuilder.records.analysis import Analysis
from lexbuilder.records.results import ReviewStatus

_ROWS_WORTH_ANALYSING = 500


def write(connection: Connection, language: str, run_id: int, batch: Sequence[Analysis]) -> None:
    """Store a batch of analyses, unpublished."""
    entry_ids = _entry_ids(connection, language, [found.headword.word for found in batch])
    analysis_ids = bulk.reserve_ids(connection, schema.analysis, len(batch))
    senses, clusters = sum(len(a.proposals) for a in batch), sum(len(a.clusters) for a in batch)
    sense_ids = iter(bulk.reserve_ids(connection, schema.sense, senses))
    cluster_ids = iter(bulk.reserve_ids(connection, schema.cluster, clusters))
    rows: dict[sa.Table, list[bulk.Row]] = defaultdict(list)
    join = LIST_SEPARATOR.join
    for key, found in zip(analysis_ids, batch, strict=True):
        entry_id, basis = entry_ids[found.headword.word], str(found.headword.basis)
        tree = orjson.dumps(found.tree).decode()
        terms = " ".join(found.headword.terms)
        facts = (basis, terms, found.requested, found.frequency, found.undivided, tree)
        rows[schema.analysis].append((key, entry_id, run_id, False, *facts))
        ids = [next(sense_ids) for _ in found.proposals]
        for rank, (sense_id, sense) in enumerate(zip(ids, found.proposals, strict=True), 1):
            rows[schema.sense].append((sense_id, entry_id, str(ReviewStatus.PROPOSED)))
            rows[schema.proposal].append(
                (
                    *(key, sense_id, rank, str(sense.kind), sense.label),
                    join(word for word, _ in sense.descriptors),
                    *(sense.share, sense.confidence),
                    *(join(sense.collocations), join(sense.nearest_words), sense.occurrences),
                )
            )
            rows[schema.descriptor] += [
                (key, sense_id, place, *scored) for place, scored in enumerate(sense.descriptors, 1)
            ]
            rows[schema.example] += [
                (key, sense_id, place, address, *list(vars(line).values())[:7])
                for place, (address, line) in enumerate(sense.examples, 1)
            ]
        rows[schema.cluster] += [
            (
                *(key, number, next(cluster_ids), ids[cluster.sense], len(cluster.addresses)),
                *(join(cluster.descriptors), blobs.raw(cluster.addresses, "<i8")),
            )
            for number, cluster in enumerate(found.clusters)
        ]
        rows[schema.descriptor_pair] += [
            (key, rank, *vars(pair).values()) for rank, pair in enumerate(found.pairs, 1)
        ]
    for table, of_table in rows.items():
        bulk.insert(connection, table, of_table)


def publish(
    connection: Connection, run_id: int, experiment: str | None, superseded_runs: Sequence[int]
) -> None:
    """Make the run's analyses current, in place of the same entries' and of `superseded_runs`."""
    analysis, run = schema.analysis, schema.run
    new = analysis.alias()
    covered = analysis.c.entry_id.in_(sa.select(new.c.entry_id).where(new.c.run_id == run_id))
    alike = analysis.c.run_id.in_(sa.select(run.c.id).where(of_experiment(experiment)))
    replaced = (covered & alike) | analysis.c.run_id.in_(superseded_runs)
    connection.execute(
        analysis.update().where(analysis.c.is_current, replaced).values(is_current=False)
    )
    published = connection.execute(
        analysis.update().where(analysis.c.run_id == run_id).values(is_current=True)
    )
    if published.rowcount >= _ROWS_WORTH_ANALYSING:
        bulk.analyse(connection, [run, schema.entry, schema.sense, analysis, *ANALYSIS_PARTS])
    runs.finish(connection, run_id)


def _entry_ids(connection: Connection, language: str, words: list[str]) -> dict[str, int]:
    entry = schema.entry
    query = sa.select(entry.c.word, entry.c.id).where(entry.c.language == language)
    ids = {row.word: row.id for row in connection.execute(query.where(entry.c.word.in_(words)))}
    missing = [word for word in words if word not in ids]
    ids |= zip(missing, bulk.reserve_ids(connection, entry, len(missing)), strict=True)
    bulk.insert(connection, entry, ((ids[word], language, word) for word in missing))
    return ids
