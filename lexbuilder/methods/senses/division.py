"""What every method of finding senses takes and gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from lexbuilder.methods.contexts.windows import Contexts
from lexbuilder.methods.senses import kmeans
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.records.analysis import shares
from lexbuilder.records.arrays import Flags, Floats, Ints
from lexbuilder.records.results import Kind

# With fewer distinct contexts a word keeps one sense, unless a number of senses is asked for.
FEWEST_TO_DIVIDE = 16
FEWEST_A_SENSE = 2
_LEAST_SQUARE = 0.01
# In formulaic text all of a sense's contexts are alike, and rounding must not tell them apart.
_ROUNDING = 1e-4


class FoundSense(NamedTuple):
    """`weight` is how many sampled contexts the sense stands for, which may be more than it holds.

    `frame` is a phrase's extent in tokens before and after the headword.
    """

    kind: Kind
    weight: float
    confidence: float
    is_verb: bool = False
    frame: tuple[int, int] = (0, 0)
    descriptor: int | None = None


@dataclass
class Division:
    """The contexts `rows` fall into small clusters, and those into senses.

    `cluster` and `vectors` have a row for each of `rows`, and `sense` one for each cluster.
    `branches` has each cluster's path in the tree of merges.
    """

    rows: Ints
    vectors: Floats
    cluster: Ints
    sense: Ints
    senses: list[FoundSense]
    branches: list[str]
    undivided: bool = False

    @property
    def sense_of(self) -> Ints:
        return self.sense[self.cluster]

    def known(self, contexts: Contexts) -> "KnownSenses":
        """`contexts` are those that were divided."""
        kinds = [sense.kind for sense in self.senses]
        parts = np.array(shares(kinds, [sense.weight for sense in self.senses]))
        return KnownSenses(contexts[self.rows], self.cluster, self.sense, kinds, parts)

    @classmethod
    def flat(cls, vectors: Floats, labels: Ints, undivided: bool = False) -> "Division":
        """A sense of kind `word` for each label, as sure as its contexts are near its centre."""
        sums = kmeans.group_sums(vectors, labels, int(labels.max()) + 1)
        sizes = np.bincount(labels)
        tightness = np.linalg.norm(sums, axis=1) / sizes * evidence(sizes)
        senses = [
            FoundSense(Kind.WORD, size, sure)
            for size, sure in zip(sizes.tolist(), tightness.tolist(), strict=True)
        ]
        rows = np.arange(len(labels))
        return cls(
            rows, vectors, labels, np.arange(len(sizes)), senses, [""] * len(sizes), undivided
        )


class KnownSenses(NamedTuple):
    """Stored senses: their contexts, each context's cluster and each cluster's sense."""

    contexts: Contexts
    cluster: Ints
    sense: Ints
    kinds: Sequence[Kind]
    shares: Floats

    @property
    def sense_of(self) -> Ints:
        return self.sense[self.cluster]


class Placement(NamedTuple):
    """`chances` and `typical` have a row for each new context and a column for each sense."""

    chances: Floats
    vectors: Floats
    typical: Flags


class Placer:
    """Puts new contexts into known senses: all of the chance goes to the nearest centroid.

    A context is typical of a sense if it is nearer to it than a quarter of its own contexts are.
    """

    def __init__(
        self, known: KnownSenses, embed: Callable[[Contexts], Floats], vectors: Floats | None = None
    ) -> None:
        self.embed = embed
        vectors = embed(known.contexts) if vectors is None else vectors
        sense_of = known.sense_of
        sums = kmeans.group_sums(vectors, sense_of, len(known.kinds))
        self._centres = unit(sums)
        # The cosine of each vector to its sense's sum without it, from products alone.
        squares = np.einsum("ij,ij->i", vectors, vectors)
        to_all = (vectors @ sums.T)[np.arange(len(vectors)), sense_of]
        others = np.square(sums).sum(axis=1)[sense_of] - 2 * to_all + squares
        to_the_others = (to_all - squares) / np.sqrt(np.maximum(others, _LEAST_SQUARE))
        own = (np.sort(to_the_others[sense_of == sense]) for sense in range(len(sums)))
        self._usual = np.array([cosines[len(cosines) // 4] for cosines in own]) - _ROUNDING

    def __call__(self, new: Contexts) -> Placement:
        vectors = self.embed(new)
        typical = vectors @ self._centres.T >= self._usual
        return Placement(self.chances(new, vectors), vectors, typical)

    def chances(self, new: Contexts, vectors: Floats) -> Floats:
        return np.eye(len(self._centres))[kmeans.nearest(vectors, self._centres)]


class Inducer(Protocol):
    # A row for each of the most frequent words, comparable with context vectors or their end.
    word_vectors: Floats | None

    def divide(self, contexts: Contexts, descriptors: tuple[int, int] | None) -> Division:
        """`descriptors` is Rapp's best pair for the headword, if it has one."""

    def placer(self, known: KnownSenses) -> Placer: ...


def can_divide(contexts: int, senses: int | None) -> bool:
    return contexts >= (2 * FEWEST_A_SENSE if senses else FEWEST_TO_DIVIDE)


def evidence(sizes: Ints) -> Floats:
    """From 0 to 1: how far a sense of this many contexts can be trusted at all."""
    return sizes / (sizes + 5)
