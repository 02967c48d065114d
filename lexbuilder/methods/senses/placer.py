"""Put new contexts into senses, from their models alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.contexts.embedder import Associates, Embedder
from lexbuilder.methods.contexts.windows import NEAR, Contexts
from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.senses.auto import uses
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.records.arrays import Flags, Floats, Ints
from lexbuilder.records.models import UNIT, SenseModel
from lexbuilder.records.results import Kind
from lexbuilder.records.settings import Method
from lexbuilder.records.vocabulary import PARTS, Shape

_NAME_PRIOR = 0.3
# These are added to the log odds of a sense.
_DECISIVE = 100.0
_SAME_PART = 8.0
_IMPOSSIBLE = -1e6
# A sense that the text has lost must still be open to new contexts.
_LEAST_SHARE = 0.05
_PART_NUMBER = {part: number for number, part in enumerate(PARTS)}


class Candidate(NamedTuple):
    """A sense. If its model has no clusters, it takes no context from a sense that has some."""

    model: SenseModel
    kind: Kind
    share: float


class Placement(NamedTuple):
    """A row for each context. `chances` has a column for each sense."""

    chances: Floats
    vectors: Floats


class Placer:
    """Serves several entries at once, if they have equally many senses.

    A sense is a mixture of its clusters. Phrases, capitals and tags decide where they show.
    Time is O(contexts × an entry's clusters × dimensions).
    """

    def __init__(
        self, embedder: Embedder, entries: Sequence[Sequence[Candidate]], capitals_mark_names: bool
    ) -> None:
        self.embedder, self._shape = embedder, (len(entries), len(entries[0]))
        every = [sense for senses in entries for sense in senses]
        self._models = [sense.model for sense in every]
        self._associates = Associates.of([[one.model for one in senses] for senses in entries])
        self._sizes = np.frombuffer(b"".join(model.sizes for model in self._models), "<f4")
        centres = np.frombuffer(b"".join(model.centres for model in self._models), np.int8)
        self._centres = centres.reshape(-1, embedder.representation.dimensions)
        self._bounds = np.cumsum([0, *(len(model.sizes) // 4 for model in self._models)])
        kinds = np.array([sense.kind for sense in every]).reshape(self._shape)
        shares = np.array([sense.share or _LEAST_SHARE for sense in every]).reshape(self._shape)
        self._is_name = (kinds == Kind.NAME) & capitals_mark_names
        as_word = np.maximum(1 - (shares * (kinds != Kind.WORD)).sum(axis=1, keepdims=True), 0.01)
        scale = np.where(kinds == Kind.WORD, as_word, np.where(self._is_name, _NAME_PRIOR, 1))
        self._log_priors = np.log(shares * scale)

    def __call__(self, contexts: Contexts, entry: Ints | None = None) -> Placement:
        """`entry` has the number of each context's entry, if there are several."""
        entry = np.zeros(len(contexts), np.int64) if entry is None else entry
        vectors = self.vectors(contexts, entry)
        scores = self._log_priors[entry]
        sharpness = self.embedder.concentration / UNIT
        _add_likelihoods(
            vectors, entry, self._bounds, self._centres, self._sizes, sharpness, scores
        )
        if self.embedder.representation.method == Method.AUTO:
            self._add_cues(contexts, entry, scores)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return Placement(odds / odds.sum(axis=1, keepdims=True), vectors)

    def vectors(self, contexts: Contexts, entry: Ints | None = None) -> Floats:
        return self.embedder.vectors(contexts, self._associates, entry)

    def typical(self, vectors: Floats) -> Flags:
        """Shape (contexts, senses), for one entry: nearer than a quarter of its own contexts."""
        members = np.repeat(np.eye(self._shape[1], dtype=np.float32), np.diff(self._bounds), 1)
        centres = unit(members * self._sizes @ self._centres)
        return vectors @ centres.T >= [model.usual for model in self._models]

    def _add_cues(self, contexts: Contexts, entry: Ints, scores: Floats) -> None:
        plain = contexts.cased & (contexts.shapes[:, NEAR] == Shape.LOWER)
        as_name = uses.shows_name(contexts).astype(int) - plain
        scores += _DECISIVE * as_name[:, None] * self._is_name[entry]
        has_part = np.zeros((len(self._models), len(PARTS)), bool)
        for number, model in enumerate(self._models):
            for part in model.parts:
                has_part[number, _PART_NUMBER.get(part, 0)] = True
            if model.frame:
                own, sense = divmod(number, self._shape[1])
                rows = np.flatnonzero(entry == own)
                terms = np.array([*map(self.embedder.vocabulary.find, model.frame)])
                matches = uses.Frame(model.lead, terms).matches(contexts[rows]) & (terms >= 0).all()
                scores[rows, sense] += np.where(matches, _DECISIVE / 2, -2 * _DECISIVE)
        has_part[:, 0] = False
        scores += _SAME_PART * has_part.reshape(*self._shape, -1)[entry, :, contexts.part]


@kernel
def _add_likelihoods(
    vectors: Floats,
    entry: Ints,
    bounds: Ints,
    centres: Ints,
    sizes: Floats,
    sharpness: float,
    scores: Floats,
) -> None:
    for row in range(len(vectors)):
        vector = vectors[row]
        for sense in range(scores.shape[1]):
            number = entry[row] * scores.shape[1] + sense
            highest, total, size = _IMPOSSIBLE, 0.0, 0.0
            for cluster in range(bounds[number], bounds[number + 1]):
                centre, product = centres[cluster], np.float32(0)
                for k in range(len(vector)):
                    product += vector[k] * np.float32(centre[k])
                level = sharpness * float(product)
                if level > highest:  # The sum is kept beside its largest term, lest it overflow.
                    total, highest = total * np.exp(highest - level), level
                total += sizes[cluster] * np.exp(level - highest)
                size += sizes[cluster]
            scores[row, sense] += highest + (np.log(total / size) if size else 0.0)
