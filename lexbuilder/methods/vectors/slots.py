"""Learn what the tokens right next to a word, function words included, say about its use."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from lexbuilder.methods import thresholds
from lexbuilder.methods.contexts.slot_index import PLACES, SlotIndex
from lexbuilder.methods.contexts.windows import NONE, Occurrences, gather
from lexbuilder.methods.stream import Stream
from lexbuilder.methods.vectors import svd
from lexbuilder.methods.vectors.cell_weights import CONTEXT_SMOOTHING
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.progress import Progress
from lexbuilder.records.arrays import Floats
from lexbuilder.records.models import SLOT_DIMENSIONS
from lexbuilder.records.vectors import NAMED_WORDS, Matrix, Slots
from lexbuilder.workers import Workers

_TERMS = 8000
_OCCURRENCES_A_WORD = 500
_WORDS_A_BLOCK = 250


def learn_slots(
    stream: Stream,
    seed: int,
    workers: Workers,
    progress: Progress,
) -> Slots:
    """Count words by slots, then reduce by PPMI and SVD, as for the topical vectors."""
    vocabulary = stream.text.vocabulary
    floor = thresholds.vector_frequency(vocabulary.running_words)
    commonest = np.argsort(-vocabulary.frequency, kind="stable")[:_TERMS]
    terms = [vocabulary.terms[term] for term in commonest if vocabulary.frequency[term] >= floor]
    index = SlotIndex(dict(zip(terms, range(len(terms)), strict=True)), vocabulary)
    slots = len(PLACES) * index.width
    rows = min(NAMED_WORDS, max(vocabulary.words_seen(floor), 1))
    stream.expect_searches(rows)

    def count(words: tuple[int, int]) -> Matrix:
        every = [stream.anchors(word) for word in range(*words)]
        some = [anchors[:: -(-len(anchors) // _OCCURRENCES_A_WORD)] for anchors in every]
        contexts = gather(stream, Occurrences(np.concatenate(some)))
        columns = index.slots(contexts)
        row = np.repeat(np.arange(len(some)), [len(anchors) for anchors in some])
        filled = columns != NONE
        cells = np.repeat(row, filled.sum(axis=1)), columns[filled]
        ones = np.ones(len(cells[0]), np.float32)
        return sparse.csr_array((ones, cells), shape=(len(some), slots))

    with progress.step("Learning slots"):
        cuts = [*range(0, rows, _WORDS_A_BLOCK), rows]
        counts = sparse.vstack(list(workers.map(count, pairwise(cuts))), format="csr")
        words, vectors = _reduce(counts, seed, workers)
    return Slots(terms, vectors, words)


def _reduce(counts: Matrix, seed: int, workers: Workers) -> tuple[Floats, Floats]:
    shares = counts.sum(axis=0) ** CONTEXT_SMOOTHING
    totals = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    expected = totals * shares[counts.indices] / max(shares.sum(), 1)
    counts.data = np.maximum(np.log(counts.data / expected), 0).astype(np.float32)
    reduced, values, basis = svd.truncated_svd(counts, SLOT_DIMENSIONS + 1, seed, workers)

    def scaled(factors: Floats) -> Floats:
        # The first dimension holds only what all words share.
        kept = factors[:, 1:]
        return unit(np.pad(kept, ((0, 0), (0, SLOT_DIMENSIONS - kept.shape[1]))))

    return scaled(reduced / np.sqrt(values)), scaled(basis * np.sqrt(values))
