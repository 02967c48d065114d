"""What people look at to judge an entry: a sense's lines, and the map of a word's contexts."""

from dataclasses import dataclass

from lexbuilder.records.results import Line


@dataclass(frozen=True)
class TranslatedLine:
    """`targets` has, by language, the aligned sentence, centred on what renders the word."""

    line: Line
    targets: dict[str, Line]


@dataclass(frozen=True)
class LinePage:
    """Some of a sense's `total` lines."""

    lines: list[TranslatedLine]
    total: int


@dataclass(frozen=True)
class Dot:
    """One context of a word. `x` and `y` run from 0 to 1, and only nearness has a meaning."""

    sense_id: str
    x: float
    y: float
    line: Line
