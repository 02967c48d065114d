"""Store, publish and read each sense's translations."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from lexbuilder.db import bulk, runs
from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import in_batches, public_id, sense_number
from lexbuilder.db.schema import rendering, rendering_example, run, transfer, translation
from lexbuilder.records.analysis import Transfer
from lexbuilder.records.results import AlignedLine, Line, ReviewStatus, Translation

_DECIDED = transfer.join(rendering, rendering.c.transfer_id == transfer.c.id).join(
    translation,
    (translation.c.sense_id == rendering.c.sense_id)
    & (translation.c.target_language == transfer.c.target_language)
    & (translation.c.translation == rendering.c.translation),
)
_ROWS_WORTH_ANALYSING = 500


class StoredRendering(NamedTuple):
    sense_id: str
    translation: str
    status: ReviewStatus
    times: int
    occurrences: bytes


def write(connection: Connection, run_id: int, target: str, batch: Sequence[Transfer]) -> None:
    """Store a batch of transfers, unpublished. A translation that is known keeps its status."""
    rows: dict[sa.Table, list[bulk.Row]] = defaultdict(list)
    senses = {sense_number(one.sense_id) for found in batch for one in found.renderings}
    query = sa.select(translation.c.sense_id, translation.c.translation)
    query = query.where(translation.c.target_language == target, translation.c.sense_id.in_(senses))
    known = set(map(tuple, connection.execute(query)))
    for key, found in zip(bulk.reserve_ids(connection, transfer, len(batch)), batch, strict=True):
        rows[transfer].append((key, found.analysis_id, run_id, target, False, found.at_stake))
        ranks: dict[str, int] = defaultdict(int)
        for number, (sense_id, text, probability, addresses, examples) in enumerate(
            found.renderings
        ):
            ranks[sense_id] += 1
            sense = sense_number(sense_id)
            evidence = len(addresses), probability, addresses.astype("<i8").tobytes()
            rows[rendering].append((key, number, sense, ranks[sense_id], text, *evidence))
            if (sense, text) not in known:
                rows[translation].append((sense, target, text, str(ReviewStatus.PROPOSED)))
            for rank, example in enumerate(examples, 1):
                other = example.target
                rows[rendering_example].append(
                    (
                        *(key, number, rank, *list(vars(example.source).values())[:7]),
                        *(other.left_context, other.form, other.right_context),
                        *(other.file, other.document),
                    )
                )
    for table, of_table in rows.items():
        bulk.insert(connection, table, of_table)


def publish(connection: Connection, run_id: int, target: str) -> None:
    new = transfer.alias()
    covered = transfer.c.analysis_id.in_(sa.select(new.c.analysis_id).where(new.c.run_id == run_id))
    published = connection.execute(
        transfer.update()
        .where(covered, transfer.c.target_language == target)
        .values(is_current=transfer.c.run_id == run_id)
    )
    if published.rowcount >= _ROWS_WORTH_ANALYSING:
        bulk.analyse(connection, [transfer, translation, rendering, rendering_example])
    runs.finish(connection, run_id)


def up_to_date(connection: Connection, target: str, texts: list[tuple[int, int]]) -> set[int]:
    """The analyses that have been translated from just these parallel texts."""
    query = sa.select(run.c.id, run.c.inputs).where(run.c.stage == "translate")
    fresh = [
        row.id
        for row in connection.execute(query)
        if list(map(tuple, row.inputs["texts"])) == texts
    ]
    return set(
        connection.scalars(
            _current(target, transfer.c.analysis_id).where(transfer.c.run_id.in_(fresh))
        )
    )


def targets_of(connection: Connection, analysis_id: int | None = None) -> list[str]:
    """The languages that one analysis has been translated into, or that any has."""
    query = _current(None, transfer.c.target_language).distinct()
    if analysis_id is not None:
        query = query.where(transfer.c.analysis_id == analysis_id)
    return sorted(connection.scalars(query))


def of_analysis(connection: Connection, analysis_id: int) -> dict[str, list[Translation]]:
    """Each sense's translations, by target language and then rank."""
    of_this = transfer.c.analysis_id == analysis_id
    examples = defaultdict(list)
    query = _current(None, rendering_example).where(of_this).order_by(rendering_example.c.rank)
    for x in connection.execute(query.where(rendering_example.c.transfer_id == transfer.c.id)):
        source = Line(x.left_context, x.form, x.right_context, x.corpus, x.file, x.document, x.line)
        texts = x.target_left_context, x.target_form, x.target_right_context
        target = Line(*texts, x.corpus, x.target_file, x.target_document, x.line)
        examples[x.transfer_id, x.number].append(AlignedLine(source, target))
    found = defaultdict(list)
    columns = rendering.c.transfer_id, rendering.c.number, rendering.c["count"].label("times")
    query = _current(None, *columns, rendering.c.probability, translation).select_from(_DECIDED)
    for row in connection.execute(
        query.where(of_this).order_by(transfer.c.target_language, rendering.c.number)
    ):
        found[public_id(row.sense_id)].append(
            Translation(
                row.target_language,
                row.translation,
                row.times,
                row.probability,
                ReviewStatus(row.status),
                examples[row.transfer_id, row.number],
            )
        )
    return found


def renderings(
    connection: Connection, analysis_ids: Sequence[int], target: str, with_occurrences: bool
) -> dict[int, list[StoredRendering]]:
    """By analysis, with each sense's best first."""
    occurrences = rendering.c.occurrences if with_occurrences else sa.literal(b"", sa.LargeBinary)
    query = _current(target, transfer.c.analysis_id, translation, occurrences.label("addresses"))
    query = query.add_columns(rendering.c["count"].label("times"))
    query = query.select_from(_DECIDED).order_by(rendering.c.number)
    found = defaultdict(list)
    for row in in_batches(connection, query, transfer.c.analysis_id, analysis_ids):
        status = ReviewStatus(row.status)
        one = StoredRendering(
            public_id(row.sense_id), row.translation, status, row.times, row.addresses
        )
        found[row.analysis_id].append(one)
    return found


def _current(target: str | None, *columns: Any) -> sa.Select[Any]:
    query = sa.select(*columns).where(transfer.c.is_current)
    return query.where(transfer.c.target_language == target) if target else query
