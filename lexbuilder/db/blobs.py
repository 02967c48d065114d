"""Arrays and string lists as blobs. docs/schema.md gives the layouts."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

import numpy as np
import sqlalchemy as sa
import zstandard
from numpy.typing import ArrayLike, NDArray

from lexbuilder.db import bulk
from lexbuilder.db.connection import Connection

_PART_BYTES = 16 << 20


def raw(values: ArrayLike, dtype: str) -> bytes:
    return np.asarray(values, dtype).tobytes()


def pack(values: ArrayLike, dtype: str) -> bytes:
    return zstandard.compress(raw(values, dtype), 1)


def unpack(blob: bytes, dtype: str) -> NDArray[Any]:
    return np.frombuffer(zstandard.decompress(blob), dtype)


def pack_strings(strings: list[str]) -> bytes:
    return zstandard.compress("\0".join(strings).encode(), 1)


def unpack_strings(blob: bytes) -> list[str]:
    return zstandard.decompress(blob).decode().split("\0")


def named_rows(owner: int, blobs: Mapping[str, bytes]) -> Iterator[bulk.Row]:
    """Rows of (owner, name, part, data), in parts far below either database's limit."""
    for name, blob in blobs.items():
        for part, start in enumerate(range(0, max(len(blob), 1), _PART_BYTES)):
            yield owner, name, part, blob[start : start + _PART_BYTES]


def read_named(connection: Connection, table: sa.Table, owner: int, *names: str) -> list[bytes]:
    rows = connection.execute(
        sa.select(table.c.name, table.c.data)
        .where(table.columns[0] == owner, table.c.name.in_(names))
        .order_by(table.c.name, table.c.part)
    )
    found = {
        name: b"".join(row.data for row in parts)
        for name, parts in groupby(rows, lambda row: row.name)
    }
    return [found[name] for name in names]
