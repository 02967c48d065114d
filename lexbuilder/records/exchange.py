"""What goes into and comes out of lexicon files."""

from dataclasses import dataclass, field

from lexbuilder.records.results import ReviewStatus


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
