"""Schütze (1998), Automatic Word Sense Discrimination."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy

from lexbuilder.methods.contexts import representations
from lexbuilder.methods.contexts.embedder import Embedder
from lexbuilder.methods.contexts.windows import NEAR, NONE, WINDOW, Contexts
from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.senses import kmeans
from lexbuilder.methods.senses.division import (
    FEWEST_A_SENSE,
    Division,
    Inducer,
    can_divide,
)
from lexbuilder.methods.stream import BOUNDARY, Stream
from lexbuilder.methods.vectors import pair_counts, svd
from lexbuilder.methods.vectors.cell_weights import chi_square
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.settings import Features, InduceSettings
from lexbuilder.workers import ALONE, Workers

LOCAL_FEATURES = 1000
DIMENSIONS = 100
_SEED_CONTEXTS = 50
_ROUNDS = 5


class Schutze(Inducer):
    """Context-group discrimination. Global features are one table, and local ones one a word."""

    def __init__(self, features: "Embedder | LocalFeatures", senses: int | None) -> None:
        self._features, self._senses = features, senses
        self.shared = features if isinstance(features, Embedder) else None

    def embedder(self, contexts: Contexts) -> Embedder:
        features = self._features
        return features if isinstance(features, Embedder) else features.embedder(contexts)

    def divide(
        self, embedder: Embedder, contexts: Contexts, descriptors: tuple[int, int] | None
    ) -> Division:
        vectors = embedder.vectors(contexts)
        if not can_divide(len(contexts), self._senses):
            return Division.flat(vectors, np.zeros(len(contexts), np.int64), undivided=True)
        groups = min(self._senses or 2, len(contexts) // FEWEST_A_SENSE)
        return Division.flat(vectors, buckshot(vectors, groups))


def buckshot(vectors: Floats, groups: int) -> Ints:
    """Group-average clustering of the first contexts, which are a random sample, seeds k-means."""
    sample = vectors[:_SEED_CONTEXTS]
    distances = np.maximum(1 - sample @ sample.T, 0)[np.triu_indices(len(sample), 1)]
    labels = hierarchy.cut_tree(hierarchy.linkage(distances, "average"), groups).ravel()
    return kmeans.kmeans(vectors, kmeans.centroids(sample, labels), _ROUNDS)


class LocalFeatures:
    """Word vectors over the words that are most frequent, or highest by χ², near one target.

    The features of all targets are counted against each other in one pass over the text.
    """

    def __init__(
        self,
        stream: Stream,
        targets: Iterable[Contexts],
        settings: InduceSettings,
        workers: Workers,
    ) -> None:
        self._stream, self._settings = stream, settings
        self._idf = inverse_document_frequency(stream)
        wanted = np.zeros(stream.word_count, bool)
        for contexts in targets:
            wanted[self._choose(contexts)] = True
        words = np.flatnonzero(wanted)
        self._row = np.cumsum(wanted) - 1
        stream.expect_searches(len(words))

        def count(word: int) -> sparse.csr_array:
            row = pair_counts.count_around(stream, stream.anchors(word), WINDOW, stream.word_count)
            kept = wanted[row.columns]
            cells = row.counts[kept].astype(np.float32), self._row[row.columns[kept]]
            return sparse.csr_array((*cells, [0, kept.sum()]), shape=(1, len(words)))

        rows = list(workers.map(count, words.tolist()))
        self._counts = sparse.vstack(rows, format="csr") if rows else sparse.csr_array((0, 0))

    def embedder(self, contexts: Contexts) -> Embedder:
        words, vocabulary = self._choose(contexts), self._stream.text.vocabulary
        matrix = self._counts[self._row[words]][:, self._row[words]]
        if self._settings.svd and matrix.nnz:
            rows = svd.truncated_svd(matrix, DIMENSIONS, self._settings.seed, ALONE)[0]
        else:
            rows = np.pad(matrix.toarray().astype(np.float32), ((0, 0), (0, 1)))
        written = [vocabulary.terms[word] for word in words.tolist()]
        return Embedder(representations.for_schutze(written, rows, self._idf[words]), vocabulary)

    def _choose(self, contexts: Contexts) -> Ints:
        window = contexts.window
        others = (window != NONE) & (window != contexts.near[:, NEAR, None])
        words, counts = np.unique(window[others], return_counts=True)
        scores: Floats = counts.astype(np.float64)
        if self._settings.features == Features.CHI_SQUARE:
            frequency = self._stream.text.vocabulary.frequency[words].astype(np.float64)
            near, total = scores.sum(), float(self._stream.bounds[-1])
            # Overlapping windows can count a word more often than it occurs.
            scores = chi_square(np.minimum(scores, frequency), min(near, total), frequency, total)
        best = words[np.argsort(-scores, kind="stable")[:LOCAL_FEATURES]]
        return best if len(best) else contexts.near[:1, NEAR].clip(0, self._stream.word_count - 1)


def inverse_document_frequency(stream: Stream) -> Floats:
    """log(documents / documents with the word). In a file of one document, each segment is one."""
    text = stream.text
    files = [document[:2] for document in text.documents]
    shares_file = np.array([a == b for a, b in zip(files, [*files[1:], None], strict=True)])
    alone = ~(shares_file | np.roll(shares_file, 1))
    begins = alone[text.document] | (np.diff(text.document, prepend=-1) != 0)
    documents = np.zeros(stream.word_count, np.int64)
    _count_documents(stream.words, np.cumsum(begins), documents)
    return np.log(begins.sum() / np.maximum(documents, 1)).astype(np.float32)


@kernel
def _count_documents(words: Ints, document_of_segment: Ints, documents: Ints) -> None:
    last_seen = np.zeros(len(documents), np.int64)
    segment = -1
    for word in words:
        if word == BOUNDARY:
            segment += 1
        elif last_seen[word] != document_of_segment[segment]:
            last_seen[word] = document_of_segment[segment]
            documents[word] += 1
