"""The record of every change that people have made."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from lexbuilder.db import bulk
from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import in_batches, public_id, sense_number
from lexbuilder.db.runs import in_utc
from lexbuilder.db.schema import change, change_item, entry
from lexbuilder.records.review import Change, SenseChange


class Item(NamedTuple):
    """`evidence` is what the sense had before, as JSON, if the change gave it other occurrences."""

    entry_id: int
    changed: SenseChange
    evidence: bytes | None


@dataclass(frozen=True)
class Wanted:
    """Which changes, and which of their senses. Each field that is given narrows them.

    `action` is its first word, since that of a sheet goes on to name the file.
    """

    change_id: int | None = None
    after: int = 0
    reviewers: Sequence[str] | None = None
    action: str | None = None
    sense: int | None = None
    words: tuple[str, str] | None = None  # A language and a word.


def write(connection: Connection, made: Change, items: Sequence[Item]) -> None:
    connection.execute(
        change.insert().values(
            id=made.change_id,
            made_at=in_utc(made.made_at),
            reviewer=made.reviewer,
            action=made.action,
            undoes=made.undoes,
            undone_by=made.undone_by,
            senses=len(items),
        )
    )
    rows = (
        (
            *(made.change_id, number, sense_number(one.sense_id), entry_id),
            *(one.version_before, one.version_after),
            *(orjson.dumps(one.before).decode(), orjson.dumps(one.after).decode(), evidence),
        )
        for number, (entry_id, one, evidence) in enumerate(items)
    )
    bulk.insert(connection, change_item, rows)


def mark_undone(connection: Connection, change_id: int, by: int) -> None:
    """If that change was itself an undo, what it undid stands again, and so on down."""
    key: int | None = change_id
    undone = True
    while key is not None:
        marked = change.update().where(change.c.id == key).values(undone_by=by if undone else None)
        key, undone = connection.scalar(marked.returning(change.c.undoes)), not undone


def last_id(connection: Connection) -> int:
    return connection.scalar(sa.select(sa.func.max(change.c.id))) or 0


def reviewers(connection: Connection) -> list[str]:
    return sorted(connection.scalars(sa.select(change.c.reviewer).distinct()))


def last_standing(connection: Connection, reviewer: str) -> int | None:
    """The reviewer's latest change that is no undo, and has not been undone."""
    standing = change.c.undoes.is_(None) & change.c.undone_by.is_(None)
    query = sa.select(sa.func.max(change.c.id)).where(standing, change.c.reviewer == reviewer)
    return connection.scalar(query)


def set_by_people(connection: Connection, entry_ids: Sequence[int]) -> defaultdict[int, set[str]]:
    """By sense, the values that a standing change has set, other than an import of a lexicon."""
    standing = change.c.undoes.is_(None) & change.c.undone_by.is_(None)
    query = sa.select(change_item.c.sense_id, change_item.c.values_after)
    query = query.join(change, change.c.id == change_item.c.change_id)
    found: defaultdict[int, set[str]] = defaultdict(set)
    for number, after in in_batches(
        connection,
        query.where(standing, change.c.action != "import"),
        change_item.c.entry_id,
        entry_ids,
    ):
        found[number] |= set(orjson.loads(after) or ())
    return found


def typed_labels(connection: Connection, entry_id: int) -> set[str]:
    """Those that people have written for the entry's senses, and not taken over from a run."""
    query = sa.select(change_item.c.values_after).where(change_item.c.entry_id == entry_id)
    query = query.join(change, change.c.id == change_item.c.change_id)
    query = query.where(change.c.action.not_in(["import", "merge", "split", "undo"]))
    values = (orjson.loads(after) or {} for after in connection.scalars(query))
    return {one["label"] for one in values if "label" in one}


def senses(connection: Connection) -> set[int]:
    return set(connection.scalars(sa.select(change_item.c.sense_id)))


def touched(connection: Connection, after: int, reshaped_only: bool = False) -> list[int]:
    """The entries of the changes after this one."""
    query = sa.select(change_item.c.entry_id).where(change_item.c.change_id > after).distinct()
    reshaped = change_item.c.evidence.is_not(None) if reshaped_only else sa.true()
    return sorted(connection.scalars(query.where(reshaped)))


def items(connection: Connection, change_id: int) -> list[Item]:
    query = _items().add_columns(change_item.c.evidence).where(change_item.c.change_id == change_id)
    return [Item(row.entry_id, _changed(row), row.evidence) for row in connection.execute(query)]


def read(
    connection: Connection,
    wanted: Wanted,
    limit: int | None = None,
    senses: int | None = None,
    offset: int = 0,
) -> list[Change]:
    """Latest first, each with at most so many `senses`."""
    narrowed = []
    if wanted.sense is not None:
        narrowed.append(change_item.c.sense_id == wanted.sense)
    if wanted.words is not None:
        narrowed += [entry.c.language == wanted.words[0], entry.c.word == wanted.words[1]]
    query = sa.select(change).where(change.c.id > wanted.after).order_by(change.c.id.desc())
    if narrowed:
        holding = _items().with_only_columns(change_item.c.change_id).order_by(None)
        query = query.where(change.c.id.in_(holding.where(*narrowed)))
    elif senses is not None:
        narrowed.append(change_item.c.number < senses)
    if wanted.change_id is not None:
        query = query.where(change.c.id == wanted.change_id)
    if wanted.reviewers is not None:
        query = query.where(change.c.reviewer.in_(wanted.reviewers))
    if wanted.action is not None:
        query = query.where(change.c.action.startswith(wanted.action))
    rows = connection.execute(query.limit(limit).offset(offset)).all()
    own = defaultdict(list)
    for item in in_batches(
        connection, _items().where(*narrowed), change_item.c.change_id, [row.id for row in rows]
    ):
        own[item.change_id].append(_changed(item))
    return [
        Change(key, in_utc(made_at), reviewer, action, undoes, undone_by, count, own[key])
        for key, made_at, reviewer, action, undoes, undone_by, count in rows
    ]


def _items() -> sa.Select[Any]:
    query = sa.select(*list(change_item.c)[:-1], entry.c.language, entry.c.word)
    joined = change_item.join(entry, entry.c.id == change_item.c.entry_id)
    return query.select_from(joined).order_by(*change_item.primary_key)


def _changed(row: Any) -> SenseChange:
    _, _, number, _, version_before, version_after, before, after, language, word = row[:10]
    values = orjson.loads(before), orjson.loads(after)
    return SenseChange(public_id(number), language, word, *values, version_before, version_after)
