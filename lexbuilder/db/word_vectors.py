"""Store and load the vectors of a space, a blob a word."""

from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np
import sqlalchemy as sa

from lexbuilder.db import blobs, bulk, schema
from lexbuilder.db.connection import Connection, Database
from lexbuilder.db.spaces import StoredSpace
from lexbuilder.records.models import SLOT_DIMENSIONS
from lexbuilder.records.vectors import Projection, Slots, Vectors

_WORDS_AT_ONCE = 10_000
_SPARSE_CELL = np.dtype([("column", "<i4"), ("weight", "<f4")])


def write(
    database: Database,
    language: str,
    run_id: int,
    vectors: Vectors,
    projection: Projection,
    slots: Slots | None,
) -> None:
    """Store an unpublished space."""
    with database.writing() as connection:
        space_id = bulk.reserve_ids(connection, schema.space)[0]
        connection.execute(
            schema.space.insert().values(
                id=space_id,
                language=language,
                run_id=run_id,
                dimensions=len(vectors.singular_values),
                words=len(vectors.words),
            )
        )
        arrays = {
            "singular_values": blobs.raw(vectors.singular_values, "<f4"),
            "totals": blobs.raw([*projection.totals, projection.all_pairs], "<f8"),
            "entropy": blobs.raw(projection.entropy, "<f8"),
            "basis": blobs.raw(projection.basis, "<f2"),
        }
        if slots:
            arrays |= {
                "slot_terms": blobs.pack_strings(slots.terms),
                "slot_vectors": blobs.raw(slots.vectors, "<f4"),
                "slot_words": blobs.raw(slots.words, "<f4"),
            }
        bulk.insert(connection, schema.space_array, blobs.named_rows(space_id, arrays))
    rows = (
        (space_id, number, vectors.words[number], blob)
        for number, blob in enumerate(_encode(vectors))
    )
    while batch := list(islice(rows, _WORDS_AT_ONCE)):
        with database.writing() as connection:
            bulk.insert(connection, schema.word_vector, batch)


def load(connection: Connection, space: StoredSpace) -> Vectors:
    table = schema.word_vector
    query = sa.select(table.c.word, table.c.vector).where(table.c.space_id == space.id)
    words, encoded = zip(*connection.execute(query.order_by(table.c.number)), strict=True)
    [values] = blobs.read_named(connection, schema.space_array, space.id, "singular_values")
    joined = bytearray().join(encoded)
    if values:
        rows = np.frombuffer(joined, "<f4").reshape(len(words), -1)
    else:
        from scipy.sparse import csr_array

        cells = np.frombuffer(joined, _SPARSE_CELL)
        bounds = np.cumsum([0, *map(len, encoded)]) // _SPARSE_CELL.itemsize
        arrays = (cells["weight"].copy(), cells["column"].copy(), bounds)
        rows = csr_array(arrays, shape=(len(words), len(words)))
    return Vectors(space.settings, list(words), rows, np.frombuffer(values, "<f4"))


def load_projection(connection: Connection, space: StoredSpace) -> Projection:
    totals, entropy, basis = blobs.read_named(
        connection, schema.space_array, space.id, "totals", "entropy", "basis"
    )
    sums = np.frombuffer(totals, "<f8")
    shape = (len(sums) - 1, space.summary.dimensions)
    return Projection(
        sums[:-1],
        np.frombuffer(entropy, "<f8"),
        float(sums[-1]),
        np.frombuffer(basis, "<f2").reshape(shape),
    )


def load_slots(connection: Connection, space: StoredSpace) -> Slots:
    names = ["slot_terms", "slot_vectors", "slot_words"]
    terms, *arrays = blobs.read_named(connection, schema.space_array, space.id, *names)
    slots, words = (np.frombuffer(array, "<f4").copy() for array in arrays)
    shape = (-1, SLOT_DIMENSIONS)
    return Slots(blobs.unpack_strings(terms), slots.reshape(shape), words.reshape(shape))


def _encode(vectors: Vectors) -> Iterator[bytes]:
    if vectors.is_reduced:
        yield from (blobs.raw(row, "<f4") for row in vectors.rows)
        return
    matrix = vectors.rows
    for start, end in pairwise(matrix.indptr.tolist()):
        cells = np.empty(end - start, _SPARSE_CELL)
        cells["column"], cells["weight"] = matrix.indices[start:end], matrix.data[start:end]
        yield cells.tobytes()
