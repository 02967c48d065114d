"""What goes into and comes out of lexicon files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from lexbuilder.records.results import Example, Kind, ReviewStatus
from lexbuilder.records.review import Change


@dataclass(frozen=True)
class Languages:
    """An export is of one language, into any number of others."""

    source: str
    targets: list[str]


@dataclass(frozen=True)
class Omission:
    """Things that a format could not hold or a reader did not take, each named."""

    reason: str
    count: int
    names: list[str]


class Omissions:
    def __init__(self) -> None:
        self._names: dict[str, list[str]] = {}

    def add(self, reason: str, name: str) -> None:
        """`reason` is a plural phrase, such as "words whose senses translate differently"."""
        self._names.setdefault(reason, []).append(name)

    def listed(self) -> list[Omission]:
        return [Omission(reason, len(names), names) for reason, names in self._names.items()]


@dataclass(frozen=True)
class ImportedTranslation:
    target_language: str
    translation: str
    status: ReviewStatus = ReviewStatus.APPROVED
    grammar: str = ""
    note: str = ""
    forbidden: bool = False


@dataclass
class ImportedSense:
    """One source term of another lexicon, from `line` of its file.

    `is_sense` is False where the file only pairs words, so that the translations of one word
    may belong to several senses.
    """

    line: int
    language: str
    word: str
    translations: list[ImportedTranslation]
    is_sense: bool = False
    status: ReviewStatus = ReviewStatus.APPROVED
    part_of_speech: str = ""
    label: str = ""
    definition: str = ""
    note: str = ""
    subject: str = ""
    concept_id: str = ""
    examples: list[str] = field(default_factory=list)
    kind: Kind = Kind.WORD
    sense_id: str = ""  # In the lexicon that wrote our own JSON.
    lines: list[Example] = field(default_factory=list)  # Examples that have a source.
    names_languages: bool = True  # False where the file names none, and the options stood in.


class Format(StrEnum):
    APERTIUM = "apertium"
    TBX = "tbx"
    DMLEX = "dmlex"
    GLOSSARY = "glossary"
    TSV = "tsv"
    JSON = "json"
    WORD2VEC = "word2vec"
    XLSX = "xlsx"
    CSV = "csv"


SHEETS = (Format.XLSX, Format.CSV)
TAKE_FORBIDDEN = (Format.TBX, Format.TSV)
REVERSIBLE = (Format.TBX, Format.TSV, Format.DMLEX, Format.GLOSSARY)
TAKE_COMMONEST = (Format.GLOSSARY, Format.APERTIUM)


class Vectors(StrEnum):
    WORDS = "words"
    SENSES = "senses"
    BOTH = "both"


@dataclass(frozen=True)
class ExportSettings:
    """`commonest` belongs to glossaries and Apertium, `vectors` and `space` to word2vec,
    `pair` and `missing_only` to Apertium, `header` to glossaries, and `include_forbidden` to TBX
    and TSV.
    """

    format: Format
    include_proposed: bool
    commonest: bool
    vectors: Vectors
    space: str
    pair: str | None = None
    missing_only: bool = False
    force: bool = False
    include_forbidden: bool = False
    header: bool = False


@dataclass(frozen=True)
class Exported:
    """The counts are of what was chosen for the file; `omitted` is what it could not hold."""

    file: str
    format: Format
    entries: int
    senses: int
    translations: int
    omitted: list[Omission]


@dataclass(frozen=True)
class Problem:
    """A row that was not applied. `kind` is stale, unknown, invalid or differs.

    `word` is given where `name` is only a sense's id.
    """

    row: int
    kind: str
    name: str
    reason: str
    word: str = ""


@dataclass(frozen=True)
class Overturned:
    """A value that an earlier version of a sheet set, and this one changes."""

    row: int
    sense_id: str
    word: str
    value: str


class Outcome(NamedTuple):
    """How many `senses` an import dealt with, and the rows that need a word."""

    senses: int
    problems: list[Problem]
    overturned: Sequence[Overturned] = ()


_FILE_KINDS = {
    "sheet": "a review sheet",
    "glossary": "a glossary",
    "tbx": "a TBX termbase",
    "multiterm": "a MultiTerm termbase",
    "dix": "an Apertium dictionary",
    "json": "a JSON export of lexbuilder",
}


@dataclass(frozen=True)
class Imported:
    """`matched` of the changed senses have corpus lines. `change` is None for a restored JSON
    export, which brings its own history.
    """

    file: str
    format: str
    applied: bool
    changed: int
    matched: int
    unchanged: int
    change: Change | None
    problems: list[Problem]
    omitted: list[Omission]
    overturned: list[Overturned] = field(default_factory=list)

    @property
    def kind(self) -> str:
        """The format in words."""
        return _FILE_KINDS[self.format]


@dataclass(frozen=True)
class Gap:
    """What the corpus shows and the lexicon lacks: a whole `word`, a `sense` or a `translation`."""

    lacks: str
    word: str
    sense_id: str
    label: str
    translation: str | None
    occurrences: int
    headword: str


@dataclass(frozen=True)
class Unsupported:
    """An approved entry that the corpus never shows. `occurrences` are the word's, and may be 0."""

    word: str
    sense_id: str
    translation: str | None
    occurrences: int


@dataclass(frozen=True)
class Gaps:
    missing: list[Gap]
    unsupported: list[Unsupported]
