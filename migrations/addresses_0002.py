"""For revision 2: name occurrences by their paragraph's wording, where the first used an offset.

The values in the history stay as they were written. An example that an undo brings back from them
is found again by its file and line.
"""

import base64
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import sqlalchemy as sa
import zstandard

from lexbuilder.methods import addresses
from lexbuilder.records.arrays import Ints

_OFFSET_BITS = 40
_ROWS_AT_ONCE = 2000
_PART_BYTES = 16 << 20


def convert(connection: sa.Connection) -> None:
    if not (texts := list(_address_texts(connection))):
        return
    firsts, new, sizes = map(
        np.concatenate, zip(*sorted(texts, key=lambda t: t[0][0]), strict=True)
    )

    def renamed(old: Ints) -> Ints:
        """0 for an occurrence in a corpus that has been removed."""
        segment = np.searchsorted(firsts, old, "right") - 1
        offset = old - firsts[segment]
        return np.where((segment >= 0) & (offset < sizes[segment]), new[segment] + offset, 0)

    def in_blob(blob: bytes) -> bytes:
        return renamed(np.frombuffer(blob, "<i8")).astype("<i8").tobytes()

    def in_json(value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            return {key: in_json(inner, key) for key, inner in value.items()}
        if isinstance(value, list):
            return [in_json(inner) for inner in value]
        if name == "occurrences" and isinstance(value, str):
            return base64.b64encode(in_blob(base64.b64decode(value))).decode()
        return int(renamed(np.array([value]))[0]) if name == "address" else value

    for table in ("cluster", "rendering"):
        _rewrite(connection, table, "occurrences", lambda blobs: list(map(in_blob, blobs)))
    for table in ("example", "rendering_example", "reviewed_example"):
        _rewrite(connection, table, "address", lambda old: renamed(np.array(old)).tolist())
    _rewrite(
        connection,
        "change_item",
        "evidence",
        lambda blobs: [json.dumps(in_json(json.loads(blob))).encode() for blob in blobs],
    )


def _address_texts(connection: sa.Connection) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Store each text's addresses. Yield its segments' old and new addresses, and their sizes."""
    earlier: dict[str, list[tuple[addresses.Layout, Ints]]] = defaultdict(list)
    for source, language, target in connection.execute(
        sa.text(
            "SELECT s.id, s.language, t.id FROM corpus_text s"
            " LEFT JOIN corpus_text t ON t.corpus_id = s.corpus_id AND t.is_translation"
            " WHERE s.corpus_id IS NOT NULL AND NOT s.is_translation ORDER BY s.corpus_id"
        )
    ).all():
        spellings = _array(connection, source, "spellings").decode().split("\0")
        blocks = "SELECT tokens, segments FROM text_block WHERE text_id = :id ORDER BY first_token"
        rows = connection.execute(sa.text(blocks), {"id": source}).all()
        tokens = np.frombuffer(bytearray().join(zstandard.decompress(r[0]) for r in rows), "<i4")
        sizes, _, document = np.concatenate(
            [np.frombuffer(zstandard.decompress(row[1]), "<i8").reshape(3, -1) for row in rows], 1
        )
        files = "SELECT file_number FROM document WHERE text_id = :id ORDER BY number"
        file = np.array(connection.scalars(sa.text(files), {"id": source}).all())[document]
        pairs = (
            np.frombuffer(_array(connection, target, "pair_hashes"), "<i8") if target else 0 * file
        )
        starts, layout = np.append(0, np.cumsum(sizes)), addresses.Layout(sizes, file, pairs)
        keys = addresses.paragraph_keys(spellings, tokens, starts)
        own = addresses.assign(keys, layout, earlier[language])
        earlier[language].append((layout, own))
        # Text that was there twice stays counted so, until the next build counts it again.
        arrays = {
            "addresses": own.astype("<i8").tobytes(),
            "counted": zstandard.compress(b"\1" * len(own)),
        }
        connection.execute(
            sa.text("INSERT INTO text_array VALUES (:id, :name, :part, :data)"),
            [
                {"id": key, "name": name, "part": part, "data": blob[at : at + _PART_BYTES]}
                for key in filter(None, (source, target))
                for name, blob in arrays.items()
                for part, at in enumerate(range(0, len(blob), _PART_BYTES))
            ],
        )
        yield starts[:-1] + (source << _OFFSET_BITS), own, sizes


def _array(connection: sa.Connection, text_id: int, name: str) -> bytes:
    query = sa.text(
        "SELECT data FROM text_array WHERE text_id = :id AND name = :name ORDER BY part"
    )
    return zstandard.decompress(b"".join(connection.scalars(query, {"id": text_id, "name": name})))


def _rewrite(connection: sa.Connection, name: str, column: str, change: Any) -> None:
    """`change` takes a list of the column's values, and returns the new ones."""
    table = sa.Table(name, sa.MetaData(), autoload_with=connection)
    key = list(table.primary_key)
    query = sa.select(table.c[column], *key).where(table.c[column].is_not(None)).order_by(*key)
    update = table.update().where(*(c == sa.bindparam(f"key{n}") for n, c in enumerate(key)))
    rows = connection.execute(query.limit(_ROWS_AT_ONCE)).all()
    while rows:
        values = change([row[0] for row in rows])
        connection.execute(
            update,
            [
                {column: value} | {f"key{n}": part for n, part in enumerate(row[1:])}
                for value, row in zip(values, rows, strict=True)
            ],
        )
        following = query.where(sa.tuple_(*key) > tuple(rows[-1][1:]))
        rows = connection.execute(following.limit(_ROWS_AT_ONCE)).all()
