"""Tell what has happened to the lexicon between two readings."""

from typing import NamedTuple

import sqlalchemy as sa

from lexbuilder.db.connection import Connection
from lexbuilder.db.schema import change, change_item, corpus, counter, run

_MOST_SENSES = 1000


class Moment(NamedTuple):
    """`shape` is another once a run has ended, a corpus has gone, or senses have other lines."""

    shape: tuple[int, ...]
    change_id: int


def now(connection: Connection) -> Moment:
    facts = (
        sa.select(sa.func.sum(counter.c.last_id)),
        sa.select(sa.func.count(run.c.finished_at)),
        sa.select(sa.func.count(corpus.c.id)),
        sa.select(sa.func.max(change.c.id)),
    )
    query = sa.select(*(sa.func.coalesce(fact.scalar_subquery(), 0) for fact in facts))
    *shape, change_id = map(int, connection.execute(query).one())
    return Moment(tuple(shape), change_id)


def decided_between(connection: Connection, earlier: Moment, later: Moment) -> list[int] | None:
    """The senses that people have changed. None if they are many, or if more than that happened."""
    if earlier.shape != later.shape or earlier.change_id > later.change_id:
        return None
    query = sa.select(change_item.c.sense_id).where(change_item.c.change_id > earlier.change_id)
    numbers = connection.scalars(query.limit(_MOST_SENSES + 1)).all()
    return sorted(set(numbers)) if len(numbers) <= _MOST_SENSES else None
