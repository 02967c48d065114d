"""Store a text's word and pair counts. `words` reads them."""

from collections.abc import Iterable
from itertools import pairwise, repeat

import numpy as np
import orjson

from lexbuilder.db import bulk, schema
from lexbuilder.db.connection import Database
from lexbuilder.records.arrays import Ints
from lexbuilder.records.vectors import CountBlock
from lexbuilder.records.vocabulary import Vocabulary


def write(
    database: Database,
    text_id: int,
    vocabulary: Vocabulary,
    pair_totals: Ints,
    blocks: Iterable[CountBlock],
) -> None:
    """A word's neighbours go in one row, as the JSON array that the view `pair_counts` unpacks."""
    for block in blocks:
        numbers = range(block.first_row, block.first_row + len(block.bounds) - 1)
        rows = slice(numbers.start, numbers.stop)
        words = zip(
            repeat(text_id),
            numbers,
            vocabulary.terms[rows],
            vocabulary.frequency[rows].tolist(),
            pair_totals[rows].tolist(),
        )
        packed = (block.counts.astype(np.int64) - 1) * vocabulary.word_count + block.columns
        arrays = (
            orjson.dumps(packed[start:end], option=orjson.OPT_SERIALIZE_NUMPY).decode()
            for start, end in pairwise(block.bounds.tolist())
        )
        with database.writing() as connection:
            bulk.insert(connection, schema.word, words)
            bulk.insert(connection, schema.word_neighbours, zip(repeat(text_id), numbers, arrays))
