"""Store and publish what `induce` found."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from datetime import datetime

import sqlalchemy as sa

from lexbuilder.db import bulk, models, proposals, runs, schema
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import CurrentEntry, join_terms, of_experiment, select_current
from lexbuilder.db.ids import execute_in_batches, in_batches
from lexbuilder.db.schema import analysis, entry, run, transfer
from lexbuilder.db.sweep import ANALYSIS_PARTS
from lexbuilder.records.analysis import Analysis
from lexbuilder.records.collation import sort_key

_ROWS_WORTH_ANALYSING = 500
_KEYS_TRIED = 20
_NO_RUN = 0
_NO_INPUTS = {"texts": [], "vector_runs": [], "whole": False}


def write(connection: Connection, language: str, run_id: int, batch: Sequence[Analysis]) -> None:
    """Store a batch of analyses, unpublished. A sense without a number gets a new one."""
    ids = entry_ids(connection, language, [found.headword.word for found in batch])
    new = sum(not one.number for found in batch for one in found.proposals)
    numbers = iter(sense_numbers(connection, new))
    rows: list[bulk.Row] = []
    pairs: list[bulk.Row] = []
    senses, used = {}, [found.representation for found in batch]
    for key, found in zip(bulk.reserve_ids(connection, analysis, len(batch)), batch, strict=True):
        headword = found.headword
        rows.append(
            (
                *(key, ids[headword.word], run_id, False, str(headword.basis)),
                *(join_terms(headword.terms), found.requested, found.frequency, found.undivided),
                proposals.ambiguity(found.frequency, found.proposals),
                *(join_terms(headword.terms[:1]), float(found.termhood), float(found.keyness)),
                *(found.abbreviation, found.long_form),
            )
        )
        senses[key] = [
            one if one.number else replace(one, number=next(numbers), first_run=run_id)
            for one in found.proposals
        ]
        pairs += [(key, rank, *vars(pair).values()) for rank, pair in enumerate(found.pairs, 1)]
    bulk.insert(connection, analysis, rows)
    bulk.insert(connection, schema.descriptor_pair, pairs)
    proposals.insert(connection, senses)
    models.write_representations(connection, {one.key: one for one in used if one}.values())


def add(connection: Connection, language: str, stage: str, batch: Sequence[Analysis]) -> int:
    """Publish entries that people brought, as a run that the next build follows up."""
    run_id = runs.start(connection, stage, language, {}, _NO_INPUTS)
    write(connection, language, run_id, batch)
    publish(connection, language, run_id, None)
    return run_id


def outdate(
    connection: Connection,
    currents: Sequence[CurrentEntry],
    unless_made_before: datetime | None = None,
) -> None:
    """Leave these entries for the next build to analyse again."""
    made = {one.run_id: one.finished_at for one in runs.finished(connection)}
    alike = defaultdict(list)
    for current in currents:
        if unless_made_before is None or made[current.run_id] > unless_made_before:
            alike[current.language, current.settings].append(current.analysis_id)
    for (language, settings), ids in alike.items():
        run_id = runs.start(connection, "review", language, asdict(settings), _NO_INPUTS)
        execute_in_batches(connection, analysis.update().values(run_id=run_id), analysis.c.id, ids)
        runs.finish(connection, run_id)


def recount(connection: Connection, frequencies: Mapping[CurrentEntry, int]) -> None:
    rows = [
        {"key": current.analysis_id, "frequency": frequency}
        for current, frequency in frequencies.items()
        if frequency != current.frequency
    ]
    if rows:
        connection.execute(analysis.update().where(analysis.c.id == sa.bindparam("key")), rows)


def sense_numbers(connection: Connection, count: int) -> range:
    return bulk.reserve_ids(connection, schema.proposal, count)


def last_sense(connection: Connection) -> int:
    query = sa.select(schema.counter.c.last_id).where(schema.counter.c.name == schema.proposal.name)
    return connection.scalar(query) or 0


def discard(connection: Connection, run_id: int, entries: Sequence[int]) -> None:
    """Take these entries' analyses out of an unpublished run."""
    statement = analysis.update().where(analysis.c.run_id == run_id).values(run_id=_NO_RUN)
    execute_in_batches(connection, statement, analysis.c.entry_id, entries)


def publish(
    connection: Connection,
    language: str,
    run_id: int,
    experiment: str | None,
    superseded_runs: Sequence[int] = (),
) -> None:
    """Make the run's analyses current, in place of the same entries' and of `superseded_runs`."""
    new = analysis.alias()
    same = analysis.c.entry_id.in_(sa.select(new.c.entry_id).where(new.c.run_id == run_id))
    alike = analysis.c.run_id.in_(sa.select(run.c.id).where(of_experiment(experiment)))
    replaced = (same & alike) | analysis.c.run_id.in_(superseded_runs)
    connection.execute(
        analysis.update().where(analysis.c.is_current, replaced).values(is_current=False)
    )
    published = connection.execute(
        analysis.update().where(analysis.c.run_id == run_id).values(is_current=True)
    )
    if published.rowcount >= _ROWS_WORTH_ANALYSING:
        bulk.analyse(connection, [run, entry, analysis, *ANALYSIS_PARTS])
    if superseded_runs:
        retire_transfers(connection, language)
    runs.finish(connection, run_id)


def retire_transfers(connection: Connection, language: str) -> None:
    """Those of words that have lost their entry."""
    has_entry = select_current(language, None, entry.c.id).where(entry.c.id == transfer.c.entry_id)
    of_language = transfer.c.run_id.in_(sa.select(run.c.id).where(run.c.language == language))
    orphans = transfer.update().where(transfer.c.is_current, of_language, ~has_entry.exists())
    connection.execute(orphans.values(is_current=False))


def entry_ids(connection: Connection, language: str, words: Sequence[str]) -> dict[str, int]:
    """A word keeps its id for good, and gets one if it has none."""
    query = sa.select(entry.c.word, entry.c.id).where(entry.c.language == language)
    ids = {row.word: row.id for row in in_batches(connection, query, entry.c.word, words)}
    missing = [word for word in dict.fromkeys(words) if word not in ids]
    if missing:
        _renew_sort_keys(connection, language)
    ids |= zip(missing, bulk.reserve_ids(connection, entry, len(missing)), strict=True)
    rows = ((ids[word], language, word, sort_key(language, word)) for word in missing)
    bulk.insert(connection, entry, rows)
    return ids


def _renew_sort_keys(connection: Connection, language: str) -> None:
    """Keys from another version of ICU cannot be compared with new ones."""
    query = sa.select(entry.c.id, entry.c.word, entry.c.sort_key).where(
        entry.c.language == language
    )
    some = connection.execute(query.limit(_KEYS_TRIED))
    if any(key != sort_key(language, word) for _, word, key in some.all()):
        keys = [
            {"key": key, "sort_key": sort_key(language, word)}
            for key, word, _ in connection.execute(query)
        ]
        connection.execute(entry.update().where(entry.c.id == sa.bindparam("key")), keys)
