"""Store and load tokenised text, in compressed blocks of whole segments."""

from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from lexbuilder.db import blobs, bulk, corpora, schema
from lexbuilder.db.connection import Connection, Database
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.raw_text import UNANNOTATED, CountedText, RawText, TokenTypes
from lexbuilder.records.text import AddressIndex, Document, Text, file_numbers
from lexbuilder.records.vocabulary import Shape, Vocabulary
from lexbuilder.workers import Workers

_BLOCK_TOKENS = 1 << 18


class Segments(NamedTuple):
    """What is stored of each segment of a text, but for its tokens. `block` is where those are."""

    sizes: Ints
    lines: Ints
    document: Ints
    addresses: Ints
    counted: Flags
    block: Ints


def write(database: Database, read: CountedText, is_translation: bool, workers: Workers) -> int:
    """Store an unpublished text and return its id."""
    raw, text, vocabulary = read.raw, read.text, read.text.vocabulary
    arrays = {
        "spellings": blobs.pack_strings(vocabulary.spellings),
        "shape": blobs.pack(vocabulary.shape, "u1"),
        "term": blobs.pack(vocabulary.term, "<i4"),
        "terms": blobs.pack_strings(vocabulary.terms),
        "frequency": blobs.pack(vocabulary.frequency, "<i8"),
        "addresses": blobs.raw(text.addresses, "<i8"),
        "counted": blobs.pack(read.counted, "?"),
    }
    if read.tagger:
        arrays["tagger"] = read.tagger.encode()
    if any(vocabulary.tags):
        arrays |= {
            "tag": blobs.pack(vocabulary.tag, "u1"),
            "tags": blobs.pack_strings(vocabulary.tags),
        }
    if any(annotation != UNANNOTATED for annotation in raw.types.annotations):
        arrays["annotations"] = blobs.pack_strings(
            [x for both in raw.types.annotations for x in both]
        )
    copied = (raw.types.counts - raw.counts_in(read.counted))[vocabulary.shape <= Shape.NUMBER]
    with database.writing() as connection:
        text_id = bulk.reserve_ids(connection, schema.corpus_text)[0]
        connection.execute(
            schema.corpus_text.insert().values(
                id=text_id,
                language=raw.language,
                is_translation=is_translation,
                function_words=" ".join(sorted(read.function_words)),
                documents=len(text.documents),
                segments=len(text.lines),
                running_words=vocabulary.running_words,
                distinct_words=vocabulary.word_count,
                copied_words=int(copied.sum()),
            )
        )
        files = ((text_id, number, *file) for number, file in enumerate(raw.digests.items()))
        bulk.insert(connection, schema.source_file, files)
        titles = zip(file_numbers(text.documents).tolist(), text.documents, strict=True)
        documents = ((text_id, n, file, one.title) for n, (file, one) in enumerate(titles))
        bulk.insert(connection, schema.document, documents)
        forms = ((text_id, *pair) for pair in sorted(read.inflections.items()))
        bulk.insert(connection, schema.inflection, forms)
        bulk.insert(connection, schema.text_array, blobs.named_rows(text_id, arrays))

    def block_row(bounds: tuple[int, int]) -> bulk.Row:
        first, last = bounds
        starts = text.starts[first : last + 1]
        segments = [np.diff(starts), text.lines[first:last], text.document[first:last]]
        tokens = text.tokens[starts[0] : starts[-1]]
        return text_id, int(starts[0]), blobs.pack(tokens, "<i4"), blobs.pack(segments, "<i8")

    cuts = np.searchsorted(text.starts, np.arange(0, len(text.tokens), _BLOCK_TOKENS))
    for row in workers.map(block_row, pairwise(np.union1d(cuts, [len(text.lines)]).tolist())):
        with database.writing() as connection:
            bulk.insert(connection, schema.text_block, [row])
    return text_id


def load(
    connection: Connection, text_ids: Sequence[int], workers: Workers, copies: bool = False
) -> Text:
    """Several texts as one. The segments that are `copies` of earlier ones are not counted."""
    every = [read_segments(connection, text_id) for text_id in text_ids]
    size = sum(int(own.sizes[own.counted | copies].sum()) for own in every)
    parts = (
        part
        for text_id, own in zip(text_ids, every, strict=True)
        for part in _blocks(connection, text_id, own, own.counted | copies, workers)
    )
    return Text.join(parts, size, workers.memory.array)


def load_raw(connection: Connection, stored: corpora.StoredText, workers: Workers) -> RawText:
    """The whole text, with its tokens as its files gave them."""
    text = load(connection, [stored.id], workers, copies=True)
    spellings = text.vocabulary.spellings
    annotations = [UNANNOTATED] * len(spellings)
    if came_tagged(connection, stored.id):
        [blob] = blobs.read_named(connection, schema.text_array, stored.id, "annotations")
        parts = blobs.unpack_strings(blob)
        annotations = list(zip(parts[::2], parts[1::2], strict=True))
    # The types that a tagger has split stand side by side.
    keys = list(zip(spellings, annotations, strict=True))
    is_first = [True, *(one != other for one, other in pairwise(keys))]
    spellings, annotations = [*compress(spellings, is_first)], [*compress(annotations, is_first)]
    numbers, counts = np.cumsum(is_first, dtype=np.int32) - 1, np.zeros(len(spellings), np.int64)
    for part in np.array_split(text.tokens, 1 + len(text.tokens) // _BLOCK_TOKENS):
        part[:] = numbers[part]
        np.add.at(counts, part, 1)
    places = text.starts, text.lines, text.document, text.documents
    types, digests = TokenTypes(spellings, annotations, counts), read_files(connection, stored.id)
    return RawText(stored.language, types, text.tokens, *places, digests)


def blocks(
    connection: Connection, text_id: int, workers: Workers, holding: Ints | None = None
) -> Iterator[Text]:
    """A text's counted segments a block at a time: all, or those `holding` these addresses."""
    own = read_segments(connection, text_id)
    wanted = own.counted
    if holding is not None:
        found = AddressIndex(own.addresses, own.sizes).segment_at(holding)
        wanted = wanted & np.isin(own.block, own.block[found[found >= 0]])
    return _blocks(connection, text_id, own, wanted, workers)


def _blocks(
    connection: Connection, text_id: int, own: Segments, wanted: Flags, workers: Workers
) -> Iterator[Text]:
    if not wanted.any():
        return iter([])
    table = schema.text_block
    vocabulary = read_vocabulary(connection, text_id)
    documents = _read_documents(connection, text_id)

    def fetch(first: int) -> tuple[int, bytes]:
        place = table.c.text_id == text_id, table.c.first_token == first
        return first, connection.scalars(sa.select(table.c.tokens).where(*place)).one()

    def decode(row: tuple[int, bytes]) -> Text:
        rows = slice(*np.searchsorted(own.block, [row[0], row[0] + 1]))
        starts = np.append(0, np.cumsum(own.sizes[rows]))
        places = starts, own.lines[rows], own.document[rows], own.addresses[rows]
        return Text(vocabulary, blobs.unpack(row[1], "<i4"), *places, documents).only(wanted[rows])

    return workers.map(decode, map(fetch, np.unique(own.block[wanted]).tolist()))


def read_segments(connection: Connection, text_id: int) -> Segments:
    table = schema.text_block
    query = sa.select(table.c.first_token, table.c.segments).where(table.c.text_id == text_id)
    rows = connection.execute(query.order_by(table.c.first_token)).all()
    parts = [blobs.unpack(row.segments, "<i8").reshape(3, -1) for row in rows]
    sizes, lines, document = np.concatenate(parts, axis=1)
    block = np.repeat([row.first_token for row in rows], [part.shape[1] for part in parts])
    [counted] = blobs.read_named(connection, schema.text_array, text_id, "counted")
    addresses = read_addresses(connection, text_id)
    return Segments(sizes, lines, document, addresses, blobs.unpack(counted, "?"), block)


def read_addresses(connection: Connection, text_id: int) -> Ints:
    [blob] = blobs.read_named(connection, schema.text_array, text_id, "addresses")
    return np.frombuffer(blob, "<i8")


def read_files(connection: Connection, text_id: int) -> dict[str, str]:
    """The names of the text's files in order, each with its digest."""
    file = schema.source_file.c
    query = sa.select(file.name, file.digest).where(file.text_id == text_id).order_by(file.number)
    return dict(map(tuple, connection.execute(query)))


def read_file_numbers(connection: Connection, text_id: int) -> Ints:
    """For each document."""
    document = schema.document.c
    query = sa.select(document.file_number).where(document.text_id == text_id)
    return np.array(connection.scalars(query.order_by(document.number)).all())


def read_vocabulary(connection: Connection, text_id: int) -> Vocabulary:
    spellings, term, shape, terms, frequency = blobs.read_named(
        connection, schema.text_array, text_id, "spellings", "term", "shape", "terms", "frequency"
    )
    text, shapes = schema.corpus_text, blobs.unpack(shape, "u1").copy()
    tag, tags = np.zeros_like(shapes), [""]
    if _has_array(connection, text_id, "tags"):
        packed = blobs.read_named(connection, schema.text_array, text_id, "tag", "tags")
        tag, tags = blobs.unpack(packed[0], "u1").copy(), blobs.unpack_strings(packed[1])
    return Vocabulary(
        blobs.unpack_strings(spellings),
        blobs.unpack(term, "<i4").copy(),
        shapes,
        blobs.unpack_strings(terms),
        blobs.unpack(frequency, "<i8").copy(),
        connection.scalars(sa.select(text.c.distinct_words).where(text.c.id == text_id)).one(),
        tag,
        tags,
    )


def came_tagged(connection: Connection, text_id: int) -> bool:
    """Whether any of its files brought lemmas or tags."""
    return _has_array(connection, text_id, "annotations")


def _has_array(connection: Connection, text_id: int, name: str) -> bool:
    array = schema.text_array.c
    query = sa.select(array.part).where(array.text_id == text_id, array.name == name)
    return connection.scalar(query.limit(1)) is not None


def _read_documents(connection: Connection, text_id: int) -> list[Document]:
    document, file = schema.document, schema.source_file
    rows = connection.execute(
        sa.select(schema.corpus.c.name, file.c.name, document.c.title)
        .select_from(corpora.PUBLISHED)
        .join(document, document.c.text_id == schema.corpus_text.c.id)
        .join(file, (file.c.text_id == text_id) & (file.c.number == document.c.file_number))
        .where(document.c.text_id == text_id)
        .order_by(document.c.number)
    )
    return [Document(*row) for row in rows]
