"""Say what each sense is: descriptors, collocations, a label and examples."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lexbuilder.methods import clustering, thresholds
from lexbuilder.methods.bags import Bags
from lexbuilder.methods.contexts import NEAR, NONE, WINDOW, Contexts, Occurrences
from lexbuilder.methods.division import Division, FoundSense
from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.stream import Stream
from lexbuilder.records.analysis import Cluster, Proposal
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.printable import printable
from lexbuilder.records.results import Kind
from lexbuilder.records.vocabulary import Shape

DESCRIPTORS = 10
EXAMPLES = 5
COLLOCATIONS = 5
NEAREST_WORDS = 5
_CLUSTER_DESCRIPTORS = 5
_FORMS_COMPARED = 15
_KIND_ORDER = {Kind.WORD: 0, Kind.PHRASE: 1, Kind.NAME: 2}
# Where a collocate may stand. Only function words or hyphens come between it and the headword.
_STEPS = np.array([-1, 1, -2, 2, -3, 3])


class Describer:
    def __init__(self, stream: Stream, lower_case: bool) -> None:
        """With `lower_case`, collocations of the word's own senses lose their capitals."""
        self._stream, self._text = stream, stream.text
        vocabulary = stream.text.vocabulary
        self._terms, self._word_count = vocabulary.terms, vocabulary.word_count
        self._limit = vocabulary.words_seen(thresholds.vector_frequency(vocabulary.running_words))
        frequency = vocabulary.frequency[: vocabulary.word_count]
        self._shares = (frequency / frequency.sum()).astype(np.float32)
        self._hyphen = vocabulary.find("-")
        self._lower_case = lower_case

    def describe(
        self, headword: str, occurrences: Occurrences, contexts: Contexts, division: Division
    ) -> tuple[list[Proposal], list[Cluster], Floats]:
        """The senses in order of kind and share, their clusters, and their centroids."""
        contexts = contexts[division.rows]
        positions = occurrences.positions(self._stream)[division.rows]
        anchors, addresses = occurrences.anchors[division.rows], contexts.address
        found, sense_of = division.senses, division.sense[division.cluster]
        bags = Bags.of(contexts, self._limit)
        by_cluster = bags.counts(division.cluster, len(division.sense))
        by_sense = clustering.group_sums(by_cluster, division.sense, len(found))
        best, scores = self._descriptors(by_sense, bags.words, DESCRIPTORS)
        centres = clustering.centroids(division.vectors, sense_of)
        typical = (division.vectors @ centres.T)[np.arange(len(sense_of)), sense_of]
        collocates = self._collocates(contexts)

        shares = division.shares().tolist()
        order = sorted(
            range(len(found)), key=lambda s: (_KIND_ORDER[found[s].kind], -found[s].weight)
        )
        proposals: list[Proposal] = []
        for number in order:
            sense, rows = found[number], np.flatnonzero(sense_of == number)
            words = [word for word in best[number] if word != NONE]
            if sense.descriptor is not None:
                words = [sense.descriptor, *(w for w in words if w != sense.descriptor)]
            written = partial(self._written, contexts.window[rows], anchors[rows], occurrences.span)
            spans = (positions[rows], occurrences.length)
            collocations = self._collocations(collocates[rows], *spans, sense.kind)
            name = self._name(sense, contexts.shapes[rows], *spans, collocations)
            chosen = _examples(rows, typical, division.cluster, contexts.source)
            lines = self._text.lines_at(positions[chosen], occurrences.length)
            proposals.append(
                Proposal(
                    sense.kind,
                    _label(
                        headword, sense, name, words, written, {other.label for other in proposals}
                    ),
                    shares[number],
                    round(sense.confidence, 3),
                    len(rows),
                    list(zip(map(self._terms.__getitem__, words), scores[number], strict=False)),
                    [text for text, _ in collocations],
                    [],
                    list(zip(addresses[chosen].tolist(), lines, strict=True)),
                )
            )
        in_order = np.lexsort((addresses, division.cluster))
        ends = np.cumsum(np.bincount(division.cluster)).tolist()
        addresses = addresses[in_order]
        clusters = [
            Cluster(
                order.index(sense),
                [self._terms[w] for w in words if w != NONE],
                addresses[start:end],
            )
            for sense, words, start, end in zip(
                division.sense.tolist(),
                self._descriptors(by_cluster, bags.words, _CLUSTER_DESCRIPTORS)[0],
                [0, *ends],
                ends,
                strict=False,
            )
        ]
        return proposals, clusters, centres[order]

    def _descriptors(
        self, counts: Floats, words: Ints, wanted: int
    ) -> tuple[list[list[int]], list[list[float]]]:
        """For each row: words that are frequent there, beyond chance, and less so elsewhere."""
        best, scores = np.full((len(counts), wanted), NONE), np.zeros((len(counts), wanted))
        _best_descriptors(counts, counts.sum(axis=0), self._shares[words], best, scores)
        return np.append(words, NONE)[best].tolist(), scores.round(3).tolist()

    def _written(self, window: Ints, anchors: Ints, span: int, word: int) -> str:
        """The word as these contexts mostly write it, which reads better than its lemma."""
        rows, places = np.divmod(np.flatnonzero(window == word)[:_FORMS_COMPARED], 2 * WINDOW)
        found = anchors[rows] + np.where(places < WINDOW, -1 - places, span + places - WINDOW)
        tokens = self._text.tokens[self._stream.position[found]].tolist()
        forms = [self._text.vocabulary.spellings[token].strip() for token in tokens]
        return max(forms, key=forms.count, default=self._terms[word])

    def _collocates(self, contexts: Contexts) -> Ints:
        """Shape (n, places): the content word there, if it is the first on its side."""
        terms, shapes = contexts.near[:, NEAR + _STEPS], contexts.shapes[:, NEAR + _STEPS]
        content = (terms != NONE) & (terms < self._word_count)
        link = ~content & ((shapes < Shape.NUMBER) | ((terms == self._hyphen) & (terms != NONE)))
        content[:, 2:] &= link[:, :-2]
        content[:, 4:] &= link[:, :-4]
        return np.where(content, terms, NONE)

    def _collocations(
        self, collocates: Ints, positions: Ints, length: int, kind: Kind
    ) -> list[tuple[str, int]]:
        """Each as written in one of its occurrences, and how often it occurs."""
        rows, places = np.nonzero(collocates != NONE)
        keys = collocates[rows, places].astype(np.int64) * len(_STEPS) + places
        keys, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
        expected = len(collocates) * self._shares[keys // len(_STEPS)]
        scores = (counts - 1) * np.log(counts / expected)
        found = {}
        for index in np.argsort(-scores, kind="stable")[:COLLOCATIONS].tolist():
            if scores[index] > 0:
                position, step = positions[rows[firsts[index]]], _STEPS[places[firsts[index]]]
                text = self._spell(position + min(step, 0), position + length + max(step, 0), kind)
                found[text] = int(counts[index])
        return list(found.items())

    def _name(
        self,
        sense: FoundSense,
        shapes: Ints,
        positions: Ints,
        length: int,
        collocations: list[tuple[str, int]],
    ) -> str | None:
        """How a phrase is written, or the name that makes up much of a sense of kind `name`."""
        if sense.kind == Kind.PHRASE:
            before, after = sense.frame
            spelled = [
                self._spell(p - before, p + length + after, sense.kind) for p in positions[:9]
            ]
            return max(spelled, key=spelled.count)
        if sense.kind == Kind.NAME and collocations:
            text, count = collocations[0]
            if count > 0.4 * len(shapes) and text[0].isupper() and not text.split()[-1].islower():
                return text
        return None

    def _spell(self, start: int, end: int, kind: Kind) -> str:
        text = " ".join(printable(self._text.spell(start, end)).split())
        return text.lower() if self._lower_case and kind != Kind.NAME else text


def nearest_words(centres: Floats, word_vectors: Floats, own_words: Ints) -> Ints:
    """For each centroid, the words whose own contexts are most like it, without the headword."""
    cosines = centres @ word_vectors.T
    own = np.flatnonzero((own_words >= 0) & (own_words < len(word_vectors)))
    cosines[own, own_words[own]] = 0
    best = np.full((len(centres), NEAREST_WORDS), NONE)
    _best_columns(cosines, best, np.zeros(best.shape))
    return best


def _label(
    headword: str,
    sense: FoundSense,
    name: str | None,
    descriptors: list[int],
    written: Callable[[int], str],
    taken: set[str],
) -> str:
    """A phrase or name as written, or else two descriptors, and more only to be distinct."""
    if name and name not in taken:
        return name
    prefix = "verb: " if sense.is_verb else ""
    for size in (2 if sense.descriptor is None else 1, 3):
        label = prefix + (", ".join(map(written, descriptors[:size])) or headword)
        if label not in taken:
            return label
    return f"{label} ({len(taken) + 1})"


def _examples(rows: Ints, typical: Floats, cluster: Ints, source: Ints) -> list[int]:
    """The most typical context of each of the largest clusters, from different documents."""
    ranked = rows[np.argsort(-typical[rows], kind="stable")]
    _, firsts, sizes = np.unique(cluster[ranked], return_index=True, return_counts=True)
    leaders = ranked[firsts[np.argsort(-sizes, kind="stable")]]
    candidates = list(
        dict.fromkeys([*ranked[:1].tolist(), *leaders.tolist(), *ranked[:10].tolist()])
    )
    by_source = dict(zip(source[candidates].tolist()[::-1], candidates[::-1], strict=True))
    fresh = set(by_source.values())
    return sorted(candidates, key=lambda row: row not in fresh)[:EXAMPLES]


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
