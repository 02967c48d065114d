"""What a run found for one headword, on its way into the database."""

from typing import NamedTuple

from lexbuilder.records.arrays import Ints
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import AlignedLine, DescriptorPair, Kind, Line

# Two nodes and the score at which they merge. Clusters are nodes 0 to k - 1, and merge i is k + i.
Merge = tuple[int, int, float]


class Proposal(NamedTuple):
    kind: Kind
    label: str
    share: float
    confidence: float
    occurrences: int
    descriptors: list[tuple[str, float]]
    collocations: list[str]
    nearest_words: list[str]
    examples: list[tuple[int, Line]]  # Each with its address.


class Cluster(NamedTuple):
    sense: int  # An index into the analysis's proposals.
    descriptors: list[str]
    addresses: Ints


class Analysis(NamedTuple):
    headword: Headword
    requested: bool
    frequency: int
    undivided: bool
    proposals: list[Proposal]
    clusters: list[Cluster]
    tree: list[Merge]
    pairs: list[DescriptorPair]


class Rendering(NamedTuple):
    """One translation of one sense, with the addresses of the occurrences that take it."""

    sense_id: str
    translation: str
    probability: float
    addresses: Ints
    examples: list[AlignedLine]


class Transfer(NamedTuple):
    """What the parallel text shows of one entry. Each sense's renderings come best first."""

    analysis_id: int
    at_stake: int
    renderings: list[Rendering]
