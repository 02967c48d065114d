"""Make a vector space: count, weigh, and reduce."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from lexbuilder.memory import GrowingArray, Memory, give_back
from lexbuilder.methods import thresholds
from lexbuilder.methods.stream import Stream
from lexbuilder.methods.vectors import pair_counts, svd
from lexbuilder.methods.vectors.cell_weights import weigh
from lexbuilder.methods.vectors.word_table import WordTable
from lexbuilder.progress import Progress
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.settings import SpaceSettings, Weighting
from lexbuilder.records.vectors import CountBlock, Matrix, Projection, Vectors
from lexbuilder.workers import Workers

# It bounds the memory for a corpus of any size. A rarer word is projected when it is needed.
_MOST_ROWS = 100_000
# Rows are U·Σ^exponent. The published methods use U·Σ; after PPMI, U alone judges similarity best.
EXPONENT = {
    Weighting.PPMI: 0.0,
    Weighting.ENTROPY: 1.0,
    Weighting.LOG_LIKELIHOOD: 0.5,
    Weighting.COUNT: 1.0,
}


def make_space(
    stream: Stream, settings: SpaceSettings, workers: Workers, progress: Progress, title: str
) -> tuple[Vectors, Projection]:
    """A word with no neighbour among the columns keeps a row of zeros, and is never similar."""
    vocabulary = stream.text.vocabulary
    size = vocabulary.running_words
    frequent = max(vocabulary.words_seen(thresholds.vector_frequency(size)), 1)
    rows = min(frequent, settings.rows or _MOST_ROWS)
    columns = min(rows, settings.columns or rows)
    give_back()
    with progress.step(f"Counting for {title}", int(stream.bounds[rows])) as advance:
        totals = pair_counts.pair_totals(stream, settings.window)
        counted = pair_counts.count_blocks(stream, settings.window, rows, columns, workers, advance)
        projection = Projection(
            totals[:columns].astype(np.float64),
            np.zeros(columns),
            float(max(totals.sum(), 1)),
            np.empty((columns, 0), np.float32),
        )
        if settings.weighting == Weighting.ENTROPY:  # It must see all counts before it weighs any.
            blocks = _held(counted, workers.memory)
            projection.entropy[:] = np.concatenate([block.entropy for block in blocks])[:columns]
            counted = (blocks.pop(0) for _ in range(len(blocks)))

        def weigh_block(block: CountBlock) -> Matrix:
            row_totals = totals[block.first_row : block.first_row + len(block.entropy)]
            return _weighted(block, row_totals, settings.weighting, projection)

        matrix = _stacked(workers.map(weigh_block, counted), columns, workers.memory)
    words = vocabulary.terms[:rows]
    dimensions = thresholds.dimensions(size) if settings.dimensions is None else settings.dimensions
    if dimensions == 0 or matrix.nnz == 0:
        matrix.sort_indices()
        matrix.resize((rows, rows))
        return Vectors(settings, words, matrix, np.empty(0, np.float32)), projection
    with progress.step(f"Reducing {title}", svd.ROUNDS + 1) as advance:
        reduced, values, basis = svd.truncated_svd(
            matrix, dimensions, settings.seed, workers, advance
        )
    reduced *= values ** (EXPONENT[settings.weighting] - 1)
    return Vectors(settings, words, reduced, values), projection._replace(basis=basis)


def project(
    stream: Stream,
    anchors: Ints,
    span: int,
    table: WordTable,
    vectors: Vectors,
    projection: Projection,
) -> Floats:
    """The dense vector of a form or phrase, from its own counts."""
    settings = vectors.settings
    block = pair_counts.count_around(stream, anchors, settings.window, stream.word_count, span)
    total = np.array([block.counts.sum()])
    columns = table.row[block.columns]
    kept = (columns >= 0) & (columns < len(projection.totals))
    block = block._replace(
        bounds=np.array([0, kept.sum()]), columns=columns[kept], counts=block.counts[kept]
    )
    weights = weigh(block, total, settings.weighting, projection)
    if not vectors.is_reduced:
        return np.bincount(block.columns, weights, len(vectors.words)).astype(np.float32)
    reduced = weights @ projection.basis[block.columns].astype(np.float32)
    return reduced * vectors.singular_values ** (EXPONENT[settings.weighting] - 1)


def _weighted(
    block: CountBlock, row_totals: Ints, weighting: Weighting, projection: Projection
) -> Matrix:
    weights = weigh(block, row_totals, weighting, projection)
    shape = (len(row_totals), len(projection.totals))
    matrix = sparse.csr_array((weights, block.columns, block.bounds.astype(np.int32)), shape=shape)
    matrix.eliminate_zeros()
    return matrix


def _held(blocks: Iterable[CountBlock], memory: Memory) -> list[CountBlock]:
    """The same blocks, as parts of one array that may be on disk."""
    cells, emptied, none = GrowingArray(memory, np.int32), [], np.empty(0, np.int32)
    for block in blocks:
        cells.append(block.columns)
        cells.append(block.counts)
        emptied.append(block._replace(columns=none, counts=none))
    ends = np.cumsum(np.repeat([block.bounds[-1] for block in emptied], 2))
    parts = iter(np.split(cells.finish(), ends))
    return [block._replace(columns=next(parts), counts=next(parts)) for block in emptied]


def _stacked(blocks: Iterable[Matrix], width: int, memory: Memory) -> Matrix:
    weights, columns = GrowingArray(memory, np.float32), GrowingArray(memory, np.int32)
    sizes = []
    for block in blocks:
        weights.append(block.data)
        columns.append(block.indices)
        sizes.append(np.diff(block.indptr))
    bounds = np.cumsum(np.concatenate([[0], *sizes])).astype(np.int32)
    return sparse.csr_array((weights.finish(), columns.finish(), bounds), (len(bounds) - 1, width))
