"""Store and load what makes two texts parallel: their word links, and the hashes of their pairs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexbuilder.db import blobs, bulk, corpora, schema, texts
from lexbuilder.db.connection import Connection
from lexbuilder.records.arrays import Ints
from lexbuilder.records.links import Bitext, Links
from lexbuilder.records.text import Text
from lexbuilder.workers import Workers


def write(connection: Connection, target_id: int, links: Links, hashes: Ints) -> None:
    arrays = {
        "link_counts": blobs.pack(np.diff(links.bounds), "<i4"),
        "link_sources": blobs.pack(links.source, "<u2"),
        "link_targets": blobs.pack(links.target, "<u2"),
        "pair_hashes": blobs.pack(hashes, "<i8"),
    }
    bulk.insert(connection, schema.text_array, blobs.named_rows(target_id, arrays))


def pair_hashes(connection: Connection, target_ids: Sequence[int]) -> Ints:
    return _joined(connection, target_ids, "pair_hashes", "<i8")


def read_links(connection: Connection, target_ids: Sequence[int]) -> Links:
    return Links(
        np.append(
            0, np.cumsum(_joined(connection, target_ids, "link_counts", "<i4"), dtype=np.int64)
        ),
        _joined(connection, target_ids, "link_sources", "<u2"),
        _joined(connection, target_ids, "link_targets", "<u2"),
    )


def load(
    connection: Connection, language: str, target: str, source: Text, workers: Workers
) -> Bitext:
    """The translations into `target` of segments of `source`, the language's whole text.

    A segment that several corpora have takes the translation of the latest. A pair with no links
    is no translation.
    """
    ids = [target_id for _, target_id in corpora.parallel_ids(connection, language, target)]
    text, links = texts.load(connection, ids, workers), read_links(connection, ids)
    segment = source.by_address.segment_at(text.addresses)
    linked = np.flatnonzero((np.diff(links.bounds) > 0) & (segment >= 0))
    pair = np.full(len(source.lines), -1)
    np.maximum.at(pair, segment[linked], linked)
    unused = np.ones(len(text.lines), bool)
    unused[pair[pair >= 0]] = False
    vocabulary = text.vocabulary
    terms = vocabulary.term[text.only(unused).tokens]
    frequency = vocabulary.frequency - np.bincount(terms, minlength=len(vocabulary.terms))
    return Bitext(replace(text, vocabulary=replace(vocabulary, frequency=frequency)), pair, links)


def _joined(connection: Connection, ids: Sequence[int], name: str, dtype: str) -> Ints:
    found = (blobs.read_named(connection, schema.text_array, key, name)[0] for key in ids)
    return np.concatenate([np.empty(0, dtype), *(blobs.unpack(blob, dtype) for blob in found)])
