"""Store and load tokenised text, in compressed blocks of whole segments."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import sqlalchemy as sa

from lexbuilder.db import blobs, bulk, corpora, schema
from lexbuilder.db.connection import Connection, Database
from lexbuilder.records.arrays import Ints
from lexbuilder.records.reading import UNANNOTATED, Counting, ReadText, TokenTypes
from lexbuilder.records.text import OFFSET_BITS, Document, Text
from lexbuilder.records.vocabulary import Vocabulary
from lexbuilder.workers import Workers

_BLOCK_TOKENS = 1 << 18


def write(database: Database, read: ReadText, is_translation: bool, workers: Workers) -> int:
    """Store an unpublished text and return its id."""
    language, text, annotations, counting, digests = read
    file_numbers = {file: number for number, file in enumerate(digests)}
    with database.writing() as connection:
        text_id = write_terms(connection, language, text, counting, is_translation)
        files = ((text_id, file_numbers[file], file, digests[file]) for file in digests)
        bulk.insert(connection, schema.source_file, files)
        documents = (
            (text_id, number, file_numbers[document.file], document.title)
            for number, document in enumerate(text.documents)
        )
        bulk.insert(connection, schema.document, documents)
        arrays = {
            "spellings": blobs.pack_strings(text.vocabulary.spellings),
            "shape": blobs.pack(text.vocabulary.shape, "u1"),
        }
        if any(annotation != UNANNOTATED for annotation in annotations):
            arrays |= {
                "tag": blobs.pack(text.vocabulary.tag, "u1"),
                "tags": blobs.pack_strings(text.vocabulary.tags),
                "annotations": blobs.pack_strings([part for both in annotations for part in both]),
            }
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


def write_terms(
    connection: Connection, language: str, text: Text, counting: Counting, is_translation: bool
) -> int:
    """Begin an unpublished text with what depends on function words and lemmas. Return its id."""
    vocabulary = text.vocabulary
    text_id = bulk.reserve_ids(connection, schema.corpus_text)[0]
    connection.execute(
        schema.corpus_text.insert().values(
            id=text_id,
            language=language,
            is_translation=is_translation,
            function_words=" ".join(sorted(counting.function_words)),
            documents=len(text.documents),
            segments=len(text.lines),
            running_words=vocabulary.running_words,
            distinct_words=vocabulary.word_count,
        )
    )
    forms = ((text_id, *pair) for pair in sorted(counting.inflections.items()))
    bulk.insert(connection, schema.inflection, forms)
    arrays = {
        "term": blobs.pack(vocabulary.term, "<i4"),
        "terms": blobs.pack_strings(vocabulary.terms),
        "frequency": blobs.pack(vocabulary.frequency, "<i8"),
    }
    bulk.insert(connection, schema.text_array, blobs.named_rows(text_id, arrays))
    return text_id


def load(connection: Connection, text_ids: Sequence[int], workers: Workers) -> Text:
    """Several texts as one."""
    frequencies = (
        blobs.read_named(connection, schema.text_array, key, "frequency") for key in text_ids
    )
    size = sum(int(blobs.unpack(blob, "<i8").sum()) for [blob] in frequencies)
    parts = (part for text_id in text_ids for part in blocks(connection, text_id, workers))
    return Text.join(parts, size, workers.memory.array)


def load_opening(connection: Connection, text_id: int, workers: Workers, segments: int) -> Text:
    """The first `segments` of a text."""
    parts, loaded = [], 0
    for part in blocks(connection, text_id, workers):
        parts.append(part)
        if (loaded := loaded + len(part.lines)) >= segments:
            break
    text = Text.join(parts, sum(len(part.tokens) for part in parts))
    starts = text.starts[: segments + 1]
    per_segment = (column[:segments] for column in (text.lines, text.document, text.addresses))
    lines, document, addresses = per_segment
    return Text(
        text.vocabulary,
        text.tokens[: starts[-1]],
        starts,
        lines,
        document,
        addresses,
        text.documents,
    )


def blocks(
    connection: Connection, text_id: int, workers: Workers, holding: Ints | None = None
) -> Iterator[Text]:
    """One text a block at a time: all blocks, or those `holding` any of these addresses."""
    table = schema.text_block
    vocabulary = read_vocabulary(connection, text_id)
    documents = _read_documents(connection, text_id)
    of_text = table.c.text_id == text_id
    firsts: Sequence[int] = sorted(
        connection.scalars(sa.select(table.c.first_token).where(of_text))
    )
    if holding is not None:
        offsets = holding[holding >> OFFSET_BITS == text_id] - (text_id << OFFSET_BITS)
        firsts = np.unique(np.take(firsts, np.searchsorted(firsts, offsets, "right") - 1)).tolist()

    def fetch(first: int) -> tuple[int, bytes, bytes]:
        query = sa.select(table.c.tokens, table.c.segments)
        row = connection.execute(query.where(of_text, table.c.first_token == first)).one()
        return first, row.tokens, row.segments

    def decode(row: tuple[int, bytes, bytes]) -> Text:
        first, tokens, segments = row
        lengths, lines, document = blobs.unpack(segments, "<i8").reshape(3, -1)
        starts = np.concatenate([[0], np.cumsum(lengths)])
        addresses = starts[:-1] + first + (text_id << OFFSET_BITS)
        decoded = blobs.unpack(tokens, "<i4")
        return Text(vocabulary, decoded, starts, lines, document, addresses, documents)

    return workers.map(decode, map(fetch, firsts))


def read_vocabulary(connection: Connection, text_id: int) -> Vocabulary:
    spellings, term, shape, terms, frequency = blobs.read_named(
        connection, schema.text_array, text_id, "spellings", "term", "shape", "terms", "frequency"
    )
    text, shapes = schema.corpus_text, blobs.unpack(shape, "u1").copy()
    tag, tags = np.zeros_like(shapes), [""]
    if is_tagged(connection, text_id):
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


def is_tagged(connection: Connection, text_id: int) -> bool:
    """Whether any of its files brought lemmas or tags."""
    array = schema.text_array.c
    query = sa.select(array.part).where(array.text_id == text_id, array.name == "annotations")
    return connection.scalar(query.limit(1)) is not None


def read_types(connection: Connection, text_id: int, text: Text) -> TokenTypes:
    """The tokens of a loaded text as its files gave them."""
    spellings = text.vocabulary.spellings
    annotations = [UNANNOTATED] * len(spellings)
    if is_tagged(connection, text_id):
        [blob] = blobs.read_named(connection, schema.text_array, text_id, "annotations")
        parts = blobs.unpack_strings(blob)
        annotations = list(zip(parts[::2], parts[1::2], strict=True))
    counts = np.zeros(len(spellings), np.int64)
    np.add.at(counts, text.tokens, 1)
    return TokenTypes(spellings, annotations, counts)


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
