"""Label senses by near-synonyms, which say what they mean."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from lexbuilder.methods.contexts.embedder import Embedder
from lexbuilder.methods.translation.synonyms import are_akin
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.records.arrays import Floats

_LEAST_STRENGTH = 0.02
_LEAST_PART_OF_BEST = 0.3
_WORDS = 2
_LEAST_LIKENESS = 0.15


def labels(
    embedder: Embedder, headword: str, candidates: Sequence[Counter[int]], centres: Floats | None
) -> list[str]:
    """For each sense, from the words that may be its synonyms; "" where none is.

    A translation has other senses too, so with `centres`, a word must be used as the sense's own
    contexts are. A word that would do for several senses goes to the one that it fits best.
    """
    words = sorted({word for own in candidates for word in own})
    terms = embedder.vocabulary.terms
    words = [word for word in words if not are_akin(terms[word], [headword])]
    if not words:
        return [""] * len(candidates)
    strength = np.array([[own[word] for word in words] for own in candidates])
    scores = strength * (strength >= _LEAST_STRENGTH)
    if centres is not None:
        centres = unit(centres[:, -embedder.word_dimensions :])
        scores *= np.maximum(centres @ embedder.usage(np.array(words)).T - _LEAST_LIKENESS, 0)
    scores *= scores == scores.max(axis=0)
    found = []
    for own in scores:
        chosen: list[str] = []
        for place in np.argsort(-own, kind="stable")[: 2 * _WORDS].tolist():
            if own[place] > _LEAST_PART_OF_BEST * own.max() and not are_akin(
                terms[words[place]], chosen
            ):
                chosen.append(terms[words[place]])
        found.append(", ".join(chosen[:_WORDS]))
    return found
