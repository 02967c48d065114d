"""What every method of finding senses takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.contexts.embedder import Embedder
from lexbuilder.methods.contexts.windows import Contexts
from lexbuilder.methods.senses import kmeans
from lexbuilder.records.analysis import shares
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.results import Kind

# With fewer distinct contexts a word keeps one sense, unless a number of senses is asked for.
FEWEST_TO_DIVIDE = 16
FEWEST_A_SENSE = 2


class FoundSense(NamedTuple):
    """`weight` is how many sampled contexts it stands for, which may be more than it holds."""

    kind: Kind
    weight: float
    confidence: float
    part: int = 0  # Its place in PARTS, or 0 if that is left to a vote.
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


class Inducer(ABC):
    """A method of finding senses. Most have one `shared` embedder for all headwords."""

    shared: Embedder | None

    def embedder(self, contexts: Contexts) -> Embedder:
        """The one for a headword with these contexts."""
        assert self.shared is not None
        return self.shared

    @abstractmethod
    def divide(
        self, embedder: Embedder, contexts: Contexts, descriptors: tuple[int, int] | None
    ) -> Division:
        """`descriptors` is Rapp's best pair for the headword, if it has one."""


def can_divide(contexts: int, senses: int | None) -> bool:
    return contexts >= (2 * FEWEST_A_SENSE if senses else FEWEST_TO_DIVIDE)


def evidence(sizes: Ints) -> Floats:
    """From 0 to 1: how far a sense of this many contexts can be trusted at all."""
    return sizes / (sizes + 5)
