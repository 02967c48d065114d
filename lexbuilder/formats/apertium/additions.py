"""What an export adds to a pair."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from lexbuilder.formats.apertium.forms import Form, Tags

# How many words may stand between a cue and the headword.
GAP = 5


class Place(Enum):
    """Where a cue stands. `ITSELF` is the headword, when it has a capital."""

    BEFORE = "before"
    AFTER = "after"
    NEAR = "near"
    ITSELF = "itself"


class Pairing(NamedTuple):
    """An entry of the bilingual dictionary."""

    source: Form
    target: Form


class Inflected(NamedTuple):
    """A monolingual entry. `endings` are the tags of each form, and what follows `stem`."""

    lemma: str
    stem: str
    endings: tuple[tuple[str, str], ...]
    model: str = ""


class Rule(NamedTuple):
    """Selects or removes `target` where `lemma` has one of `readings`, and any cue is in place.

    Readings and the target's tags are patterns, in which * is one tag or more.
    """

    lemma: str
    readings: list[Tags]
    selects: bool
    target: Form
    weight: float
    place: Place | None = None
    cues: tuple[str, ...] = ()


@dataclass
class Additions:
    """`rules` go before the pair's own, and `defaults` settle what those leave open."""

    headwords: list[Inflected] = field(default_factory=list)
    pairings: list[Pairing] = field(default_factory=list)
    inflected: list[Inflected] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    defaults: list[Rule] = field(default_factory=list)
