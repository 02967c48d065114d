"""Store and load what makes two texts parallel: their word links, and the hashes of their pairs."""

from collections.abc import Iterator, Sequence

import numpy as np

from lexbuilder.db import blobs, bulk, corpora, schema, texts
from lexbuilder.db.connection import Connection
from lexbuilder.records.arrays import Ints
from lexbuilder.records.links import Bitext, Links
from lexbuilder.records.text import OFFSET_BITS, Text
from lexbuilder.workers import Workers


def write(connection: Connection, target_id: int, links: Links, hashes: Sequence[int]) -> None:
    arrays = {
        "link_counts": blobs.pack(np.diff(links.bounds), "<i4"),
        "link_sources": blobs.pack(links.source, "<u2"),
        "link_targets": blobs.pack(links.target, "<u2"),
        "pair_hashes": blobs.pack(hashes, "<i8"),
    }
    bulk.insert(connection, schema.text_array, blobs.named_rows(target_id, arrays))


def pair_hashes(connection: Connection, language: str, target: str) -> Ints:
    ids = corpora.parallel_ids(connection, language, target)
    return _joined(connection, [target_id for _, target_id in ids], "pair_hashes", "<i8")


def load(
    connection: Connection, language: str, target: str, source: Text, workers: Workers
) -> Bitext:
    """All translations into `target` of segments of `source`, the language's whole text."""
    source_ids, target_ids = zip(*corpora.parallel_ids(connection, language, target), strict=True)
    translated = np.isin(source.addresses >> OFFSET_BITS, source_ids)
    counts = _joined(connection, target_ids, "link_counts", "<i4")
    links = Links(
        np.concatenate([[0], np.cumsum(counts, dtype=np.int64)]),
        _joined(connection, target_ids, "link_sources", "<u2"),
        _joined(connection, target_ids, "link_targets", "<u2"),
    )
    pair = np.where(translated, np.cumsum(translated) - 1, -1)
    return Bitext(texts.load(connection, target_ids, workers), pair, links)


def first_pairs(
    connection: Connection, ids: list[tuple[int, int]], count: int, workers: Workers
) -> Iterator[list[Text]]:
    """Both sides of each of these parallel texts, cut short to `count` pairs in all."""
    for sides in ids:
        if count > 0:
            both = [texts.load_opening(connection, text_id, workers, count) for text_id in sides]
            count -= len(both[0].lines)
            yield both


def _joined(connection: Connection, ids: Sequence[int], name: str, dtype: str) -> Ints:
    found = (blobs.read_named(connection, schema.text_array, key, name)[0] for key in ids)
    return np.concatenate([np.empty(0, dtype), *(blobs.unpack(blob, dtype) for blob in found)])
