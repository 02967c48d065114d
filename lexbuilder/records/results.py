"""What the Python API returns. The CLI's `--json` prints the same fields."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any


class Kind(StrEnum):
    WORD = "word"
    NAME = "name"
    PHRASE = "phrase"


class ReviewStatus(StrEnum):
    PROPOSED = "proposed"
    APPROVED = "approved"
    REJECTED = "rejected"


class Basis(StrEnum):
    """What a headword matches: every form of a lemma, one written form, or a phrase."""

    LEMMA = "lemma"
    FORM = "form"
    PHRASE = "phrase"


class Order(StrEnum):
    FREQUENCY = "frequency"
    WORD = "word"
    SENSES = "senses"
    CONFIDENCE = "confidence"


@dataclass(frozen=True)
class Line:
    """A word in its context, and the line of the file that it came from."""

    left_context: str
    form: str
    right_context: str
    corpus: str
    file: str
    document: str
    line: int


@dataclass(frozen=True)
class ScoredWord:
    word: str
    score: float


@dataclass(frozen=True)
class Associate:
    """A word seen within two content words of another; `score` is the log-likelihood ratio."""

    word: str
    score: float
    count: int


@dataclass(frozen=True)
class DescriptorPair:
    first_word: str
    second_word: str
    score: float


@dataclass(frozen=True)
class Sense:
    """Senses of kind `word` share the uses as a word; names and phrases share all uses.

    `occurrences` counts the sampled lines that define the sense. `confidence`, from 0 to 1,
    says how likely they are to be one sense.
    """

    sense_id: str
    kind: Kind
    label: str
    share: float
    confidence: float
    status: ReviewStatus
    occurrences: int
    descriptors: list[str]
    collocations: list[str]
    nearest_words: list[str]
    examples: list[Line]


@dataclass(frozen=True)
class Entry:
    """`undivided` marks a word with too little evidence to split."""

    language: str
    word: str
    basis: Basis
    frequency: int
    undivided: bool
    method: str
    run_id: int
    senses: list[Sense]


@dataclass(frozen=True)
class EntrySummary:
    """`confidence` is the mean over the entry's senses, weighted by their occurrences."""

    language: str
    word: str
    frequency: int
    undivided: bool
    senses: int
    confidence: float
    labels: list[str]


@dataclass(frozen=True)
class Corpus:
    name: str
    language: str
    files: int
    documents: int
    segments: int
    words: int


@dataclass(frozen=True)
class Ingested:
    """`corpus` is None when every file was skipped; `skipped` gives each one's reason."""

    corpus: Corpus | None
    skipped: dict[str, str]


@dataclass(frozen=True)
class Space:
    """`dimensions` is 0 for weighted vectors without SVD."""

    name: str
    language: str
    weighting: str
    window: int
    dimensions: int
    words: int
    stale: bool


@dataclass(frozen=True)
class Induced:
    run_id: int
    language: str
    experiment: str | None
    entries: int
    senses: int


@dataclass(frozen=True)
class Built:
    """What `build` did. All three are empty when everything was up to date."""

    ingested: Ingested | None
    spaces: list[Space]
    induced: list[Induced]


@dataclass(frozen=True)
class Run:
    run_id: int
    stage: str
    language: str
    experiment: str | None
    method: str | None
    settings: dict[str, Any]
    finished_at: datetime


@dataclass(frozen=True)
class Inventory:
    """The entries of one language. `stale` counts those that `build` would make again."""

    language: str
    entries: int
    senses: int
    stale: int


@dataclass(frozen=True)
class Status:
    """`stale` names the stages that `build` would run."""

    database: str
    corpora: list[Corpus]
    spaces: list[Space]
    inventories: list[Inventory]
    runs: list[Run]
    stale: list[str]


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[tuple[Any, ...]]


@dataclass(frozen=True)
class Instance:
    """A use of `word` in new text: `left + target + right` is the sentence."""

    id: str
    word: str
    left: str
    target: str
    right: str


@dataclass(frozen=True)
class Tagged:
    """`sense_id` is None where the word has no entry. `confidence` is the sense's probability."""

    id: str
    sense_id: str | None
    confidence: float | None
