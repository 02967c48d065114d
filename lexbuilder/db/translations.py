"""Store, publish and read what parallel text shows of each sense."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from lexbuilder.db import bulk, corpora, models, runs, schema
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import select_current
from lexbuilder.db.ids import execute_in_batches, in_batches
from lexbuilder.db.schema import (
    analysis,
    entry,
    proposal,
    rendering,
    rendering_example,
    reviewed_sense,
    reviewed_translation,
    run,
    transfer,
)
from lexbuilder.db.sweep import TRANSFER_PARTS
from lexbuilder.records.analysis import Rendering, Transfer
from lexbuilder.records.models import ChooserModel
from lexbuilder.records.results import AlignedLine, Kind, Line

_ROWS_WORTH_ANALYSING = 500
# The most confidence that a sense has where parallel text gives it no translation.
_UNTRANSLATED = 0.3


def write(connection: Connection, run_id: int, target: str, batch: Sequence[Transfer]) -> None:
    """Store a batch of transfers, unpublished."""
    keys = bulk.reserve_ids(connection, transfer, len(batch))
    by_key = dict(zip(keys, batch, strict=True))
    rows = [
        (key, by_key[key].entry_id, run_id, target, False, by_key[key].scale, at_stake)
        for key, at_stake in _stakes(connection, by_key).items()
    ]
    bulk.insert(connection, transfer, rows)
    _insert(connection, by_key)
    models.write_choosers(connection, {k: one.chooser for k, one in by_key.items() if one.chooser})


def add_choosers(connection: Connection, made: Mapping[tuple[int, str], ChooserModel]) -> None:
    """Give published transfers, by entry and target, the choosers that they lack."""
    query = _current(None, transfer.c.id, transfer.c.entry_id, transfer.c.target_language)
    query = query.where(~sa.exists().where(schema.chooser.c.transfer_id == transfer.c.id))
    rows = in_batches(connection, query, transfer.c.entry_id, list({key for key, _ in made}))
    models.write_choosers(connection, {k: made[e, to] for k, e, to in rows if (e, to) in made})


def rewrite(connection: Connection, changed: Mapping[tuple[int, str], Transfer]) -> None:
    """Replace the renderings of published transfers, which are given by entry and target."""
    query = _current(None, transfer.c.id, transfer.c.entry_id, transfer.c.target_language)
    rows = in_batches(connection, query, transfer.c.entry_id, list({key for key, _ in changed}))
    by_key = {key: changed[key_of, to] for key, key_of, to in rows if (key_of, to) in changed}
    for table in TRANSFER_PARTS:
        execute_in_batches(connection, table.delete(), table.c.transfer_id, list(by_key))
    _insert(connection, by_key)
    if stakes := [{"key": key, "at_stake": n} for key, n in _stakes(connection, by_key).items()]:
        connection.execute(transfer.update().where(transfer.c.id == sa.bindparam("key")), stakes)


def _stakes(connection: Connection, transfers: Mapping[int, Transfer]) -> dict[int, int]:
    query = sa.select(proposal.c.sense_id, proposal.c.kind, proposal.c.part_of_speech)
    query = query.join(analysis, analysis.c.id == proposal.c.analysis_id)
    divided = [one.entry_id for one in transfers.values() if len(one.renderings) > 1]
    rows = list(
        in_batches(connection, query.where(analysis.c.is_current), analysis.c.entry_id, divided)
    )
    names = {number for number, kind, _ in rows if kind == Kind.NAME}
    verbs = {number for number, _, part in rows if part == "verb"}
    return {key: one.at_stake(names, verbs) for key, one in transfers.items()}


def _insert(connection: Connection, transfers: Mapping[int, Transfer]) -> None:
    rows: list[bulk.Row] = []
    examples: list[bulk.Row] = []
    for key, found in transfers.items():
        for sense, own in found.renderings.items():
            for rank, one in enumerate(own, 1):
                facts = one.translation, one.grammar, one.count, one.probability, one.since_run
                rows.append((key, sense, rank, *facts, one.occurrences, float(one.confidence)))
                examples += [
                    (
                        *(key, sense, rank, number, *vars(pair.source).values()),
                        *(pair.target.left_context, pair.target.form, pair.target.right_context),
                        *(pair.target.file, pair.target.document),
                        *(pair.target.corpus, pair.target.line),
                    )
                    for number, pair in enumerate(one.examples, 1)
                ]
    bulk.insert(connection, rendering, rows)
    bulk.insert(connection, rendering_example, examples)


def publish(connection: Connection, run_id: int, target: str, but: Sequence[int] = ()) -> None:
    """Make the run's transfers current, `but` for these entries'."""
    discarded = transfer.update().where(transfer.c.run_id == run_id).values(run_id=0)
    execute_in_batches(connection, discarded, transfer.c.entry_id, but)
    new = transfer.alias()
    covered = transfer.c.entry_id.in_(sa.select(new.c.entry_id).where(new.c.run_id == run_id))
    published = connection.execute(
        transfer.update()
        .where(covered, transfer.c.target_language == target)
        .values(is_current=transfer.c.run_id == run_id)
    )
    if published.rowcount >= _ROWS_WORTH_ANALYSING:
        bulk.analyse(connection, [transfer, *TRANSFER_PARTS])
    runs.finish(connection, run_id)


def rate_senses(connection: Connection, run_id: int) -> None:
    """A sense of this run's entries is as sure as its least sure first translation."""
    own = sa.select(transfer.c.entry_id).where(transfer.c.run_id == run_id)
    lexicon = sa.select(run.c.id).where(run.c.experiment.is_(None))
    rated = sa.select(analysis.c.id).where(
        analysis.c.is_current, analysis.c.entry_id.in_(own), analysis.c.run_id.in_(lexicon)
    )
    least = _current(None, sa.func.min(rendering.c.confidence)).where(
        *(analysis.c.id == proposal.c.analysis_id, transfer.c.entry_id == analysis.c.entry_id),
        *(rendering.c.transfer_id == transfer.c.id, rendering.c.sense_id == proposal.c.sense_id),
        rendering.c.rank == 1,
    )
    capped = sa.case(
        (proposal.c.confidence > _UNTRANSLATED, _UNTRANSLATED), else_=proposal.c.confidence
    )
    sure = sa.func.coalesce(least.correlate(proposal).scalar_subquery(), capped)
    connection.execute(
        proposal.update().where(proposal.c.analysis_id.in_(rated)).values(confidence=sure)
    )


def behind(
    connection: Connection, language: str, target: str, texts: list[tuple[int, int]]
) -> Sequence[int]:
    """The entries whose senses have not been translated from just these parallel texts.

    An entry that a build has kept beside more text keeps its translations too.
    """
    query = sa.select(run.c.id, run.c.inputs).where(run.c.stage == "translate")
    read = {key: list(map(tuple, inputs["texts"])) for key, inputs in connection.execute(query)}
    now = corpora.text_ids(connection, language)
    kept = [key for key, seen in runs.checked_texts(connection, language).items() if seen == now]
    is_fresh = transfer.c.run_id.in_([key for key in read if read[key] == texts])
    is_sound = transfer.c.run_id.in_([key for key in read if set(read[key]) <= set(texts)])
    done = _current(target, transfer.c.id).where(
        transfer.c.entry_id == entry.c.id,
        is_fresh | (is_sound & analysis.c.run_id.in_(kept)),
        transfer.c.run_id > analysis.c.run_id,
    )
    query = select_current(language, None, entry.c.id).where(~done.exists())
    return connection.scalars(query.order_by(analysis.c.id)).all()


def targets_of(connection: Connection, language: str) -> list[str]:
    """The languages that its senses have been translated into by a run."""
    query = _current(None, transfer.c.target_language).join(run, run.c.id == transfer.c.run_id)
    return sorted(connection.scalars(query.where(run.c.language == language).distinct()))


def all_targets(connection: Connection, language: str) -> list[str]:
    """The same, and those that only people have translated into."""
    target = reviewed_translation.c.target_language
    chosen = (
        sa.select(target)
        .join(reviewed_sense, reviewed_sense.c.id == reviewed_translation.c.sense_id)
        .join(entry, entry.c.id == reviewed_sense.c.entry_id)
        .where(entry.c.language == language)
    )
    found = set(targets_of(connection, language))
    # One row for each settles it, where joining them all would slow every page of a long review.
    for code in set(connection.scalars(sa.select(target).distinct())) - found:
        found.update(connection.scalars(chosen.where(target == code).limit(1)))
    return sorted(found)


def read(
    connection: Connection,
    entry_ids: Sequence[int],
    target: str | None = None,
    *,
    examples: bool = True,
    occurrences: bool = True,
) -> defaultdict[int, dict[str, Transfer]]:
    """Each entry's published transfers, by target language. What is not wanted is left empty."""
    found: defaultdict[int, dict[str, Transfer]] = defaultdict(dict)
    by_key = {}
    facts = transfer.c.id, transfer.c.entry_id, transfer.c.target_language, transfer.c.scale
    query = _current(target, *facts).order_by(transfer.c.target_language)
    for key, entry_id, into, scale in in_batches(connection, query, transfer.c.entry_id, entry_ids):
        found[entry_id][into] = by_key[key] = Transfer(entry_id, scale, {})
    blob = rendering.c.occurrences if occurrences else sa.literal(b"", sa.LargeBinary)
    query = sa.select(*list(rendering.c)[:-2], blob, rendering.c.confidence).order_by(
        *rendering.primary_key
    )
    for key, sense, _, text, grammar, count, probability, since, addresses, sure in in_batches(
        connection, query, rendering.c.transfer_id, list(by_key)
    ):
        one = Rendering(text, grammar, count, probability, addresses, [], since, sure)
        by_key[key].renderings.setdefault(sense, []).append(one)
    query = sa.select(rendering_example).order_by(*rendering_example.primary_key)
    for key, sense, rank, _, *columns, file, document, corpus, line in in_batches(
        connection, query, rendering_example.c.transfer_id, list(by_key) if examples else []
    ):
        source = Line(*columns[:-3])
        left, form, right = columns[-3:]
        other = Line(
            left, form, right, corpus or source.corpus, file, document, line or source.line
        )
        by_key[key].renderings[sense][rank - 1].examples.append(AlignedLine(source, other))
    return found


def scales(connection: Connection, entry_ids: Sequence[int]) -> defaultdict[int, dict[str, float]]:
    """By entry and target, how many occurrences each counted one stands for."""
    found: defaultdict[int, dict[str, float]] = defaultdict(dict)
    query = _current(None, transfer.c.entry_id, transfer.c.target_language, transfer.c.scale)
    query = query.order_by(transfer.c.target_language)
    for key, target, scale in in_batches(connection, query, transfer.c.entry_id, entry_ids):
        found[key][target] = scale
    return found


def _current(target: str | None, *columns: Any) -> sa.Select[Any]:
    query = sa.select(*columns).where(transfer.c.is_current)
    return query.where(transfer.c.target_language == target) if target else query
