"""Rapp (2003), Word Sense Discovery Based on Sense Descriptor Dissimilarity."""

import numpy as np

from lexbuilder.methods import thresholds
from lexbuilder.methods.contexts.embedder import Embedder
from lexbuilder.methods.contexts.windows import Contexts, Occurrences
from lexbuilder.methods.senses import descriptor_pairs, kmeans
from lexbuilder.methods.senses.division import Division, Inducer, can_divide
from lexbuilder.methods.stream import Stream
from lexbuilder.methods.vectors import pair_counts, spaces
from lexbuilder.methods.vectors.cell_weights import log_likelihood
from lexbuilder.methods.vectors.word_table import WordTable
from lexbuilder.records.arrays import Ints
from lexbuilder.records.settings import PAIR_WINDOW
from lexbuilder.records.vectors import Projection, Vectors


class PairFinder:
    """Ranks the descriptor pairs of any headword in one text."""

    def __init__(self, stream: Stream, vectors: Vectors, projection: Projection) -> None:
        vocabulary = stream.text.vocabulary
        self._stream, self._vectors, self._projection = stream, vectors, projection
        self._table = WordTable.of(vectors, vocabulary)
        self._totals = pair_counts.pair_totals(stream, PAIR_WINDOW)
        self._all_pairs = max(int(self._totals.sum()), 1)
        self._frequent = vocabulary.words_seen(thresholds.entry_frequency(vocabulary.running_words))

    def best(
        self, occurrences: Occurrences, own_words: list[int], is_lemma: bool, count: int
    ) -> list[tuple[int, int, float]]:
        """The words of each pair, and its complementarity. Only a lemma has a stored vector."""
        stream = self._stream
        row = pair_counts.count_around(
            stream, occurrences.anchors, PAIR_WINDOW, self._frequent, occurrences.span
        )
        usable = (row.columns < self._frequent) & self._table.has(row.columns)
        for word in own_words:
            usable &= row.columns != word
        words = row.columns[usable]
        scores = log_likelihood(
            row.counts[usable], row.counts.sum(), self._totals[words], self._all_pairs
        )
        if len(scores) > descriptor_pairs.ASSOCIATES:  # Sorting them all would take longer.
            least = np.partition(scores, -descriptor_pairs.ASSOCIATES)[-descriptor_pairs.ASSOCIATES]
            words, scores = words[scores >= least], scores[scores >= least]
        order = np.lexsort((words, -scores))[: descriptor_pairs.ASSOCIATES]
        strongest = words[order[scores[order] > 0]]
        own = np.array(own_words)
        if is_lemma and self._table.has(own)[0]:
            vector = self._table.vectors(own)[0]
        else:
            places = occurrences.anchors, occurrences.span
            vector = spaces.project(stream, *places, self._table, self._vectors, self._projection)
        if not vector.any():
            return []
        first, second, score = descriptor_pairs.rank_pairs(vector, self._table.vectors(strongest))
        ranked = strongest[first[:count]], strongest[second[:count]], score[:count]
        return list(zip(*(column.tolist() for column in ranked), strict=True))


class Rapp(Inducer):
    """The paper stops at the descriptors. Each context is given to the nearer of the two."""

    def __init__(self, embedder: Embedder, senses: int | None) -> None:
        self.shared, self._senses = embedder, senses

    def divide(
        self, embedder: Embedder, contexts: Contexts, descriptors: tuple[int, int] | None
    ) -> Division:
        vectors = embedder.vectors(contexts)
        if descriptors is None or not can_divide(len(contexts), self._senses):
            return Division.flat(vectors, np.zeros(len(contexts), np.int64), undivided=True)
        pair: Ints = np.array(descriptors)
        nearer = kmeans.nearest(vectors, embedder.word_vectors(pair))
        division = Division.flat(vectors, kmeans.renumber(nearer))
        used = pair[np.unique(nearer)].tolist()
        division.senses = [
            sense._replace(descriptor=word)
            for sense, word in zip(division.senses, used, strict=True)
        ]
        return division
