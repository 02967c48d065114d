"""The files that were imported and exported, and the rows that were taken from sheets."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from lexbuilder.db import bulk
from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import in_batches
from lexbuilder.db.schema import change, imported_row, lexicon_file, reviewed_sense

NO_CHANGE = 0


class LexiconFile(NamedTuple):
    """`digest` is that of its bytes, and `lines` has the hashes of some lines of an export."""

    path: str
    digest: str
    is_export: bool
    lines: str = ""


def files(connection: Connection) -> list[LexiconFile]:
    return [LexiconFile(*row) for row in connection.execute(sa.select(lexicon_file))]


def add_file(connection: Connection, file: LexiconFile) -> None:
    table = lexicon_file.c
    connection.execute(
        lexicon_file.delete().where(table.path == file.path, table.digest == file.digest)
    )
    bulk.insert(connection, lexicon_file, [file])


def source_names(connection: Connection) -> set[str]:
    """The names, without folders, of the files that senses came from."""
    return set(connection.scalars(sa.select(reviewed_sense.c.source).distinct())) - {""}


def rows(connection: Connection, digests: Sequence[int]) -> defaultdict[int, set[int]]:
    """For each row's digest, the changes that it made and that have not been undone."""
    joined = imported_row.outerjoin(change, change.c.id == imported_row.c.change_id)
    query = sa.select(imported_row).select_from(joined).where(change.c.undone_by.is_(None))
    found = defaultdict(set)
    for digest, change_id in in_batches(connection, query, imported_row.c.digest, digests):
        found[digest].add(change_id)
    return found


def add_rows(connection: Connection, new: Collection[tuple[int, int]]) -> None:
    """Each is a digest and a change."""
    known = rows(connection, [digest for digest, _ in new])
    bulk.insert(connection, imported_row, sorted({r for r in new if r[1] not in known[r[0]]}))
