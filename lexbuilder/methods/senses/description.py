"""Say what each sense is: its descriptors, nearest words, label, collocations and examples."""

from collections.abc import Mapping
from itertools import compress, pairwise

import numpy as np

from lexbuilder.methods import thresholds
from lexbuilder.methods.contexts.bags import Bags
from lexbuilder.methods.contexts.embedder import Embedder
from lexbuilder.methods.contexts.windows import NONE, Contexts, Occurrences
from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.senses import kmeans
from lexbuilder.methods.senses.division import Division
from lexbuilder.methods.senses.examples import examples
from lexbuilder.methods.senses.labels import Usage, Wording
from lexbuilder.methods.stream import Stream
from lexbuilder.methods.terms.citation import Cited, Citer
from lexbuilder.records.analysis import Cluster, Proposal
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.grammar import part_in
from lexbuilder.records.results import Kind

DESCRIPTORS = 10
NEAREST_WORDS = 5
_CLUSTER_DESCRIPTORS = 5


class Describer:
    def __init__(
        self, stream: Stream, wording: Wording, citer: Citer, general: Mapping[str, float]
    ) -> None:
        """`general` has the shares of forms in the language at large."""
        self._stream, self._wording, self._citer, self._general = stream, wording, citer, general
        self._vocabulary = vocabulary = stream.text.vocabulary
        self._limit = vocabulary.words_seen(thresholds.vector_frequency(vocabulary.running_words))

    def describe(
        self, occurrences: Occurrences, contexts: Contexts, division: Division
    ) -> tuple[list[Proposal], Floats]:
        """The division's senses, and their centroids."""
        contexts, occurrences = contexts[division.rows], occurrences.only(division.rows)
        found, sense_of = division.senses, division.sense_of
        bags = Bags.of(contexts, self._limit)
        by_cluster = bags.counts(division.cluster, len(division.sense))
        by_sense = kmeans.group_sums(by_cluster, division.sense, len(found))
        descriptors, scores = self._descriptors(by_sense, bags.words, DESCRIPTORS)
        centres = kmeans.centroids(division.vectors, sense_of)
        typical = (division.vectors @ centres.T)[np.arange(len(sense_of)), sense_of]
        total = sum(sense.weight for sense in found)

        addresses = contexts.address[np.lexsort((contexts.address, division.cluster))].astype("<i8")
        bounds = pairwise([0, *np.cumsum(np.bincount(division.cluster)).tolist()])
        telling, _ = self._descriptors(by_cluster, bags.words, _CLUSTER_DESCRIPTORS)
        clusters = [
            Cluster(branch, self._spell(words), addresses[start:end].tobytes())
            for branch, words, (start, end) in zip(division.branches, telling, bounds, strict=True)
        ]

        proposals: dict[int, Proposal] = {}
        # The larger sense has first choice of a label.
        for number in sorted(range(len(found)), key=lambda number: -found[number].weight):
            sense, words = found[number], descriptors[number]
            if sense.descriptor is not None:
                words = [sense.descriptor, *(word for word in words if word != sense.descriptor)]
            rows = np.flatnonzero(sense_of == number)
            usage = Usage(sense, contexts, occurrences)
            if len(found) > 1:
                usage = Usage(sense, contexts[rows], occurrences.only(rows))
            collocations = self._wording.collocations(usage)
            is_own = usage.contexts.part == sense.part
            cited = self._cite(occurrences.only(rows[is_own] if is_own.any() else rows), sense.kind)
            taken = {proposal.label for proposal in proposals.values()}
            proposals[number] = Proposal(
                sense.kind,
                self._wording.label(usage, words, collocations, taken),
                sense.weight / total,
                round(sense.confidence, 3),
                len(rows),
                list(zip(self._spell(words), scores[number], strict=False)),
                [collocation.text for collocation in collocations],
                [],
                examples(self._stream, usage, typical[rows], division.cluster[rows]),
                list(compress(clusters, division.sense == number)),
                part_in(cited.grammar),
                headword=cited.text,
            )
        return [proposals[number] for number in range(len(found))], centres

    def _cite(self, own: Occurrences, kind: Kind) -> Cited:
        own = own.only(np.flatnonzero(own.gap == own.gap.min()))
        spans = own.positions(self._stream), own.length
        is_plural = self._citer.is_only_plural(*spans, self._general)
        return self._citer.cite(*spans, "proper-noun" if kind == Kind.NAME else "", is_plural)

    def _descriptors(
        self, counts: Floats, words: Ints, wanted: int
    ) -> tuple[list[list[int]], list[list[float]]]:
        """For each row: words that are frequent there, beyond chance, and less so elsewhere."""
        best, scores = np.full((len(counts), wanted), NONE), np.zeros((len(counts), wanted))
        shares = self._vocabulary.word_shares[words]
        _best_descriptors(counts, counts.sum(axis=0), shares, best, scores)
        rows = np.append(words, NONE)[best].tolist()
        return [[word for word in row if word != NONE] for row in rows], scores.round(3).tolist()

    def _spell(self, words: list[int]) -> list[str]:
        return [self._vocabulary.terms[word] for word in words]


def add_nearest_words(
    embedder: Embedder, senses: list[Proposal], words: list[str], centres: Floats
) -> None:
    """Give each sense the words whose own contexts are most like it, but for its headword."""
    cosines, known = embedder.word_likeness(centres), embedder.representation
    for row, word in enumerate(words):
        if (own := known.row_of.get(word, NONE)) != NONE and own < cosines.shape[1]:
            cosines[row, own] = 0
    best = np.full((len(centres), NEAREST_WORDS), NONE)
    _best_columns(cosines, best, np.zeros(best.shape))
    for sense, nearest in zip(senses, best.tolist(), strict=True):
        sense.nearest_words.extend(known.words[word] for word in nearest if word != NONE)


@kernel
def _best_descriptors(
    counts: Floats, totals: Floats, shares: Floats, best: Ints, scores: Floats
) -> None:
    for row in range(len(counts)):
        size, fewest = counts[row].sum(), np.float32(1)
        for word in range(len(shares)):
            count = counts[row, word]
            if count >= fewest:
                strength = np.log((count + 1) / (size * shares[word] + 1))
                score = count * strength * np.sqrt(count / totals[word]) / np.sqrt(size)
                if score > scores[row, -1]:
                    _rank(word, score, best[row], scores[row])
                    # No word can score more than its count allows, so most need no logarithm.
                    while fewest * np.log(fewest + 1) < scores[row, -1] * np.sqrt(size):
                        fewest += np.float32(1)


@kernel
def _best_columns(values: Floats, best: Ints, scores: Floats) -> None:
    for row in range(len(values)):
        for column in range(values.shape[1]):
            if values[row, column] > scores[row, -1]:
                _rank(column, np.float64(values[row, column]), best[row], scores[row])


@kernel
def _rank(item: int, score: float, best: Ints, scores: Floats) -> None:
    """Put the item among the best, which are in falling order, if it scores above the last."""
    place = len(best)
    while place > 0 and score > scores[place - 1]:
        if place < len(best):
            best[place], scores[place] = best[place - 1], scores[place - 1]
        place -= 1
    if place < len(best):
        best[place], scores[place] = item, score
