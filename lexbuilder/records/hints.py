"""What `hints` and `check` return."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum


class HintFormat(StrEnum):
    JSONL = "jsonl"
    PROMPT = "prompt"
    INLINE = "inline"


class Fault(StrEnum):
    MISSING = "missing"
    WRONG_SENSE = "wrong-sense"
    FORBIDDEN = "forbidden"


@dataclass(frozen=True)
class Hint:
    """An approved term at `form`, which is `text[start:end]` of its line.

    `alternatives` are approved too. Where the sense is in doubt, `translation` is None and they
    are all that there is. A word that has only `forbidden` translations has no sense at all.
    """

    start: int
    end: int
    form: str
    word: str
    sense_id: str | None
    label: str
    confidence: float
    part_of_speech: str
    translation: str | None
    grammar: str
    alternatives: list[str]
    forbidden: list[str]
    definition: str


@dataclass(frozen=True)
class HintedLine:
    line: int
    text: str
    terms: list[Hint]


@dataclass(frozen=True)
class Finding:
    """The term at `source[start:end]` should be `expected`, or one of `alternatives`.

    `found` is `target[found_start:found_end]`, and is None for a term that is only missing.
    `unit` is the id that a bilingual file gives the segment.
    """

    line: int
    word: str
    sense_id: str | None
    problem: Fault
    expected: str | None
    found: str | None
    alternatives: list[str]
    file: str
    unit: str | None
    source: str
    target: str
    start: int
    end: int
    found_start: int
    found_end: int


def by_term(counts: Counter[tuple[str, Fault]]) -> list[tuple[str, list[int]]]:
    """Each word with its number of each fault, the word with the most first."""
    rows = {word: [counts[word, fault] for fault in Fault] for word, _ in counts}
    return sorted(rows.items(), key=lambda row: (-sum(row[1]), row[0]))
