"""What people have decided about senses. A run only updates where examples stand."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from lexbuilder.db import bulk
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import CURRENT, of_experiment
from lexbuilder.db.ids import among, execute_in_batches, in_batches
from lexbuilder.db.schema import (
    analysis,
    entry,
    example,
    proposal,
    reviewed_example,
    reviewed_sense,
    reviewed_translation,
)
from lexbuilder.records.results import Example, Line, ReviewStatus
from lexbuilder.records.review import Choice, Values

_TABLES = [reviewed_sense, reviewed_translation, reviewed_example]
_ROWS_WORTH_ANALYSING = 500


class Decided(NamedTuple):
    entry_id: int
    version: int
    values: Values


def read(
    connection: Connection, entry_ids: Sequence[int], examples: bool = True
) -> dict[int, Decided]:
    """The reviewed senses of these entries, by number."""
    found = {}
    for number, entry_id, version, status, *rest in in_batches(
        connection, sa.select(reviewed_sense), reviewed_sense.c.entry_id, entry_ids
    ):
        found[number] = Decided(entry_id, version, Values(ReviewStatus(status), *rest))
    table = reviewed_translation
    query = sa.select(table).order_by(table.c.target_language, table.c.rank, table.c.translation)
    for number, target, text, status, *rest in in_batches(
        connection, query, table.c.sense_id, list(found)
    ):
        found[number].values.translations[target, text] = Choice(ReviewStatus(status), *rest)
    query = sa.select(reviewed_example).order_by(*reviewed_example.primary_key)
    for row in in_batches(
        connection, query, reviewed_example.c.sense_id, list(found) if examples else []
    ):
        found[row[0]].values.examples.append(Example(*row[2:]))
    return found


def versions(connection: Connection) -> dict[int, int]:
    """Of all reviewed senses."""
    query = sa.select(reviewed_sense.c.id, reviewed_sense.c.version)
    return dict(map(tuple, connection.execute(query).all()))


def write(
    connection: Connection, senses: Mapping[int, Decided | None], as_shown: Container[int] = ()
) -> None:
    """None takes a sense out of people's hands.

    Senses that are `as_shown` keep the examples that they are shown with, not their values'.
    """
    kept = {number: one for number, one in senses.items() if one}
    for table in _TABLES:
        spared = as_shown if table is reviewed_example else ()
        numbers = [number for number, one in senses.items() if not (one and number in spared)]
        execute_in_batches(connection, table.delete(), table.columns[0], numbers)
    plain = [column.name for column in list(reviewed_sense.c)[4:]]
    rows = (
        (number, entry_id, version, str(values.status), *(getattr(values, name) for name in plain))
        for number, (entry_id, version, values) in kept.items()
    )
    bulk.insert(connection, reviewed_sense, rows)
    choices = (
        (number, *key, str(choice.status), *choice[1:])
        for number, one in kept.items()
        for key, choice in one.values.translations.items()
    )
    bulk.insert(connection, reviewed_translation, choices)
    examples = (
        (number, rank, *vars(line).values())
        for number, one in kept.items()
        if number not in as_shown
        for rank, line in enumerate(sorted(one.values.examples, key=lambda e: not e.pinned), 1)
    )
    bulk.insert(connection, reviewed_example, examples)
    _adopt_examples(connection, sorted(number for number in kept if number in as_shown))
    if len(kept) >= _ROWS_WORTH_ANALYSING:
        bulk.analyse(connection, _TABLES)


def _adopt_examples(connection: Connection, numbers: Sequence[int]) -> None:
    """Copy the run's examples to those of the senses that have none of their own."""
    own = reviewed_example.c.sense_id
    having = {row[0] for row in in_batches(connection, sa.select(own).distinct(), own, numbers)}
    shown = sa.select(*list(example.c)[1:], sa.false()).select_from(CURRENT)
    shown = shown.join(proposal, proposal.c.analysis_id == analysis.c.id).where(
        of_experiment(None),
        example.c.analysis_id == proposal.c.analysis_id,
        example.c.sense_id == proposal.c.sense_id,
    )
    lacking = [number for number in numbers if number not in having]
    lines = shown.where(among(connection, proposal.c.sense_id, lacking))
    connection.execute(reviewed_example.insert().from_select(list(reviewed_example.c), lines))


def set_places(connection: Connection, moves: Sequence[tuple[int, Line, Line]]) -> None:
    """For each sense's example as it was: where that line now stands."""
    known, place = ("left_context", "form", "right_context"), ("corpus", "file", "document")
    table = reviewed_example.c
    statement = reviewed_example.update().where(
        table.sense_id == sa.bindparam("number"),
        *(table[name] == sa.bindparam(f"old_{name}") for name in known),
    )
    rows = [
        {"number": number, **{f"old_{name}": getattr(old, name) for name in known}}
        | {name: getattr(new, name) for name in (*place, "line", "address")}
        for number, old, new in moves
    ]
    connection.execute(statement, rows)


def with_outside_examples(connection: Connection, entry_ids: Sequence[int]) -> set[int]:
    """Those of the entries that have an example from outside the corpora."""
    query = sa.select(reviewed_sense.c.entry_id).where(
        reviewed_example.c.sense_id == reviewed_sense.c.id, reviewed_example.c.address == 0
    )
    return {row[0] for row in in_batches(connection, query, reviewed_sense.c.entry_id, entry_ids)}


def counts(connection: Connection, language: str) -> Counter[str]:
    """How many reviewed senses have each status."""
    query = sa.select(reviewed_sense.c.status, sa.func.count()).group_by(reviewed_sense.c.status)
    query = query.join(entry, entry.c.id == reviewed_sense.c.entry_id)
    rows = connection.execute(query.where(entry.c.language == language))
    return Counter({row[0]: row[1] for row in rows})


def has_terms(connection: Connection, language: str, target: str) -> bool:
    """Whether any translation is approved or forbidden."""
    table = reviewed_translation.c
    query = sa.select(table.sense_id).where(
        *(entry.c.language == language, entry.c.id == reviewed_sense.c.entry_id),
        *(table.sense_id == reviewed_sense.c.id, table.target_language == target),
        (table.status == str(ReviewStatus.APPROVED)) | table.forbidden,
    )
    return connection.scalar(query.limit(1)) is not None


def marked_forbidden(
    connection: Connection, language: str, target: str | None
) -> list[tuple[int, str, str]]:
    """Each translation that is marked as forbidden, after its entry's id and word."""
    table = reviewed_translation.c
    query = sa.select(entry.c.id, entry.c.word, table.translation).distinct()
    query = query.where(entry.c.language == language, entry.c.id == reviewed_sense.c.entry_id)
    query = query.where(table.sense_id == reviewed_sense.c.id, table.forbidden)
    if target:
        query = query.where(table.target_language == target)
    return sorted(map(tuple, connection.execute(query)))


def forbidden(
    connection: Connection, entry_ids: Sequence[int], target: str
) -> set[tuple[int, str]]:
    """The entries and translations of the pairs that an imported lexicon forbids."""
    sense, table, rejected = reviewed_sense.c, reviewed_translation.c, str(ReviewStatus.REJECTED)
    has_lines = sa.exists().where(proposal.c.sense_id == sense.id, proposal.c.occurrences > 0)
    query = sa.select(sense.entry_id, table.translation).where(
        *(sense.status == rejected, sense.source != "", ~has_lines),
        *(table.sense_id == sense.id, table.status == rejected, table.target_language == target),
    )
    return set(map(tuple, in_batches(connection, query, sense.entry_id, entry_ids)))
