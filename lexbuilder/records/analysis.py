"""What the corpus shows of a headword: the machine's side of an entry."""

import math
import struct
from collections import Counter
from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lexbuilder.records.headword import Headword
from lexbuilder.records.models import ChooserModel, Representation, SenseModel
from lexbuilder.records.results import AlignedLine, DescriptorPair, Kind, Line

ADDRESS_BYTES = 8
_MOST_ABSENT = 2000
_KIND_ORDER = {Kind.WORD: 0, Kind.PHRASE: 1, Kind.NAME: 2}
_LEAST_GAIN = 0.02
_WEIGHT_OF_GRAMMAR = 0.1


def addresses_of(blob: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(blob) // ADDRESS_BYTES}q", blob)


def address_blob(addresses: Collection[int]) -> bytes:
    return struct.pack(f"<{len(addresses)}q", *addresses)


def absent_blob(blobs: Iterable[bytes]) -> bytes:
    """The first of these addresses, as many as a sense remembers."""
    return b"".join(blobs)[: _MOST_ABSENT * ADDRESS_BYTES]


@dataclass(frozen=True)
class Cluster:
    """`branch` is its path from the root of the tree of merges, a character a step."""

    branch: str
    descriptors: list[str]
    occurrences: bytes  # Their addresses, as int64.


@dataclass(frozen=True)
class Proposal:
    """One sense. `weight` is its share of all the headword's uses; `number` is 0 until stored.

    A reviewed sense remembers its occurrences that are `absent` from the text, and has them back
    when their paragraphs return.
    """

    kind: Kind
    label: str
    weight: float = 0
    confidence: float = 0
    occurrences: int = 0
    descriptors: list[tuple[str, float]] = field(default_factory=list)
    collocations: list[str] = field(default_factory=list)
    nearest_words: list[str] = field(default_factory=list)
    examples: list[Line] = field(default_factory=list)
    clusters: list[Cluster] = field(default_factory=list)
    part_of_speech: str = ""
    number: int = 0
    first_run: int = 0
    shifted_run: int = 0
    absent: bytes = b""
    model: SenseModel | None = None
    headword: str = ""  # As a dictionary writes it.

    def without_occurrences(self) -> "Proposal":
        """What is left of a sense that the text no longer shows."""
        absent = absent_blob([*(one.occurrences for one in self.clusters), self.absent])
        return replace(self, weight=0, occurrences=0, clusters=[], absent=absent)


class Analysis(NamedTuple):
    """`representation` is the one that its models name, if no other headword shares it."""

    headword: Headword
    requested: bool
    frequency: int
    undivided: bool
    proposals: list[Proposal]
    pairs: list[DescriptorPair]
    representation: Representation | None = None
    termhood: float = 0
    keyness: float = 0
    abbreviation: str = ""
    long_form: str = ""


@dataclass(frozen=True)
class Rendering:
    """One translation of one sense. It has been about this likely since `since_run`.

    `confidence` is the chance that it can be approved as it stands.
    """

    translation: str
    grammar: str
    count: int
    probability: float
    occurrences: bytes
    examples: list[AlignedLine]
    since_run: int = 0
    confidence: float = 0


class Transfer(NamedTuple):
    """What parallel text shows of one entry: each sense's renderings, best first.

    Each counted occurrence stands for `scale` in the text.
    """

    entry_id: int
    scale: float
    renderings: dict[int, list[Rendering]]
    chooser: ChooserModel | None = None

    def at_stake(self, names: Container[int], verbs: Container[int]) -> int:
        """How many more occurrences each sense's best translation gets right than the word's best.

        The senses that are `names` take no part, and a gain that chance could give is 0. What is
        gained just by telling the `verbs` from the rest counts less, since any tagger can do that.
        """
        counted = {key: own for key, own in self.renderings.items() if own and key not in names}
        whole = _gain(counted.values())
        total = sum(one.count for own in counted.values() for one in own)
        if whole < max(3, _LEAST_GAIN * total):
            return 0
        within = sum(
            _gain([own for key, own in counted.items() if (key in verbs) == is_verb])
            for is_verb in (False, True)
        )
        return math.ceil((within + _WEIGHT_OF_GRAMMAR * (whole - within)) * self.scale)


def _gain(senses: Collection[list[Rendering]]) -> int:
    totals: Counter[str] = Counter()
    for own in senses:
        for one in own:
            totals[one.translation.lower()] += one.count
    return sum(own[0].count for own in senses) - max(totals.values(), default=0)


@dataclass(frozen=True)
class Evidence:
    """All that the corpus shows of one sense. `renderings` are by target language."""

    proposal: Proposal
    renderings: dict[str, list[Rendering]] = field(default_factory=dict)


def in_order(proposals: Sequence[Proposal]) -> list[Proposal]:
    return sorted(proposals, key=lambda one: (_KIND_ORDER[one.kind], -one.weight))


def unaccounted(weights: Iterable[float]) -> float:
    """The share of a word's uses whose senses are missing, as after a move by JSON.

    >>> unaccounted([0.25, 0.5]), unaccounted([0.4, 0.6]), unaccounted([0.0])
    (0.25, 0.0, 0.0)
    """
    total = sum(weights)
    return total and max(round(1 - total, 3), 0.0)


def shares(kinds: Sequence[Kind], weights: Sequence[float]) -> list[float]:
    """Senses of kind `word` share the uses as a word; names and phrases share all uses.

    >>> shares([Kind.WORD, Kind.WORD, Kind.NAME], [3, 1, 4])
    [0.75, 0.25, 0.5]
    """
    both = list(zip(kinds, weights, strict=True))
    as_word, total = sum(weight for kind, weight in both if kind == Kind.WORD), sum(weights)
    return [weight / ((as_word if kind == Kind.WORD else total) or 1) for kind, weight in both]
