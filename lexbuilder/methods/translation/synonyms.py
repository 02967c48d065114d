"""Find a sense's near-synonyms: the other words that its translations translate back to."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from lexbuilder.methods.contexts.embedder import Embedder
from lexbuilder.methods.contexts.windows import AS_USED
from lexbuilder.methods.translation.renderer import Renderer, Spans
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.records.arrays import Floats
from lexbuilder.records.vocabulary import PARTS

_FEWEST_LINKS = 3
_LEAST_SHARE_OF_TARGET = 0.01
_LEAST_SHARE_OF_SOURCE = 0.03
_LEAST_SHARE_OF_SENSE = 0.04
_LEAST_STRENGTH = 0.15
_SAME_STEM = 5


class BackTranslations:
    """For each target word, the source words of its part of speech that are often linked to it."""

    def __init__(self, renderer: Renderer) -> None:
        self.renderer, source = renderer, renderer.source.vocabulary
        ours, theirs = renderer.word_links()
        vocabulary = renderer.target.vocabulary
        part = AS_USED[vocabulary.parts[vocabulary.tag[theirs]]]
        alike = AS_USED[source.parts[source.tag[ours]]] == part
        keys = (vocabulary.term[theirs].astype(np.int64) * len(PARTS) + part) * source.word_count
        pairs, counts = np.unique((keys + source.term[ours])[alike], return_counts=True)
        targets, words = np.divmod(pairs, source.word_count)
        _, which = np.unique(targets, return_inverse=True)
        of_target = counts / np.bincount(which, counts)[which]
        of_source = counts / np.bincount(words, counts)[words]
        kept = (counts >= _FEWEST_LINKS) & (of_target >= _LEAST_SHARE_OF_TARGET)
        kept &= of_source >= _LEAST_SHARE_OF_SOURCE
        # A word that mostly becomes this one says more of it than a vaguer word does.
        self._strength = np.sqrt(of_target * of_source)[kept]
        self._targets, self._words = targets[kept], words[kept]

    def of(self, spans: Spans, part: int) -> Counter[int]:
        """Source words, by how strongly they go with the translations that are one word here."""
        tokens = self.renderer.target.tokens[spans.start[(spans.length == 1) & ~spans.shared]]
        terms, counts = np.unique(self.renderer.target.vocabulary.term[tokens], return_counts=True)
        shares = counts / max(int(np.count_nonzero(spans.length)), 1)
        found: Counter[int] = Counter()
        for term, share in zip(terms.tolist(), shares.tolist(), strict=True):
            if share >= _LEAST_SHARE_OF_SENSE:
                rows = self._rows(term, part)
                for word, strength in zip(
                    self._words[rows].tolist(), self._strength[rows].tolist(), strict=True
                ):
                    found[word] += share * strength
        return found

    def meanings(self, spans: Spans, embedder: Embedder, headword: int) -> Floats:
        """For each translation of one word: the vector of the other words that it translates.

        It is zeros where there are none.
        """
        vocabulary, tokens = (
            self.renderer.target.vocabulary,
            self.renderer.target.tokens[spans.head],
        )
        keys = (
            vocabulary.term[tokens].astype(np.int64) * len(PARTS)
            + AS_USED[vocabulary.parts[vocabulary.tag[tokens]]]
        )
        keys, which, counts = np.unique(np.where(spans.length == 1, keys, -1), False, True, True)
        vectors = np.zeros((len(keys), embedder.word_dimensions), np.float32)
        for number in np.flatnonzero((counts >= _FEWEST_LINKS) & (keys >= 0)).tolist():
            rows = self._rows(*divmod(int(keys[number]), len(PARTS)))
            strength = self._strength[rows] * (self._words[rows] != headword)
            if strength.sum() >= _LEAST_STRENGTH:
                vectors[number] = strength @ embedder.usage(self._words[rows])
        return unit(vectors)[which]

    def _rows(self, term: int, part: int) -> slice:
        key = term * len(PARTS) + part
        return slice(*np.searchsorted(self._targets, [key, key + 1]))


def are_akin(word: str, others: Sequence[str]) -> bool:
    """Whether it is only another form or spelling of one of these."""
    return any(
        word.lower()[:_SAME_STEM] == other.lower()[:_SAME_STEM]
        or word.lower() in other.lower().split()
        for other in others
    )
