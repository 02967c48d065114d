"""What the readers of parallel text yield."""

from collections.abc import Sequence
from typing import NamedTuple

from lexbuilder.formats.memories.units import Flaw
from lexbuilder.records.paragraph import Token


class GivenLinks(NamedTuple):
    """A user's links. They count a side's own tokens if it is `tokenised`, or else by spaces."""

    links: list[tuple[int, int]]
    tokenised: tuple[bool, ...]


class Pair(NamedTuple):
    """Either side may be empty. `file` and `line` are the source's, and `unit` is its id there.

    `flaw` is what the file itself holds against the translation. `tokens` has those of each side
    whose file brings its own.
    """

    source: str
    target: str
    file: str
    line: int
    unit: str | None = None
    flaw: Flaw | None = None
    links: GivenLinks | None = None
    tokens: tuple[Sequence[Token] | None, Sequence[Token] | None] = None, None

    @property
    def texts(self) -> tuple[str, str]:
        return self.source, self.target
