"""What the Python API returns. The CLI's `--json` prints the same fields."""

from dataclasses import dataclass, field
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
    """`useful` leads with sure terms of the field, and words whose senses translate differently."""

    USEFUL = "useful"
    FREQUENCY = "frequency"
    WORD = "word"
    SENSES = "senses"
    CONFIDENCE = "confidence"
    AT_STAKE = "at-stake"
    TERMHOOD = "termhood"


@dataclass(frozen=True)
class Line:
    """A word in its context, and the line of the file that it came from.

    `address` names the occurrence in this database, and is 0 for a line from outside its corpora.
    """

    left_context: str
    form: str
    right_context: str
    corpus: str
    file: str
    document: str
    line: int
    address: int = 0


@dataclass(frozen=True)
class Example(Line):
    pinned: bool = False


@dataclass(frozen=True)
class ConcordanceLine(Line):
    """`targets` has, by language, the aligned sentence, whose `form` renders the word.

    Where no word is linked to it, `form` is empty and stands about where the word would.
    """

    targets: dict[str, Line] = field(default_factory=dict, hash=False)

    def alone(self) -> Line:
        return Line(**{name: value for name, value in vars(self).items() if name != "targets"})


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
class AlignedLine:
    source: Line
    target: Line


@dataclass(frozen=True)
class Translation:
    """`count` is of the aligned occurrences, and `probability` their share of the sense's.

    `grammar` has tags between spaces, such as "noun f". A `forbidden` translation is a rejected one
    that a person or a termbase says must never be used.
    """

    target_language: str
    translation: str
    count: int
    probability: float
    status: ReviewStatus
    examples: list[AlignedLine]
    grammar: str = ""
    note: str = ""
    forbidden: bool = False


@dataclass(frozen=True)
class Sense:
    """Senses of kind `word` share the uses as a word; names and phrases share all uses.

    `occurrences` counts the sampled lines that define the sense. `confidence`, from 0 to 1,
    says how likely they are to be one sense. `no_evidence` lists the target languages whose
    parallel text never shows the sense. `headword` is the form that exports write.

    `version` is the last change that people made to it, or 0. `first_run` found it, and
    `shifted_run` is the last run that changed it much. `source` names a file that it came from.
    Under the filter `since`, `change` says why the sense passes it.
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
    examples: list[Example]
    translations: list[Translation]
    no_evidence: list[str]
    headword: str = ""
    part_of_speech: str = ""
    definition: str = ""
    note: str = ""
    subject: str = ""
    concept_id: str = ""
    source: str = ""
    version: int = 0
    first_run: int = 0
    shifted_run: int = 0
    change: str = ""

    @property
    def awaits_review(self) -> bool:
        """It is proposed, or is approved and has only proposed translations into some language."""
        proposed, approved = (
            {one.target_language for one in self.translations if one.status == status}
            for status in (ReviewStatus.PROPOSED, ReviewStatus.APPROVED)
        )
        if self.status == ReviewStatus.APPROVED:
            return bool(proposed - approved)
        return self.status == ReviewStatus.PROPOSED

    def best(self, target: str | None) -> Translation | None:
        """Its first approved translation into that language, or else its first proposed one."""
        own = [one for one in self.translations if one.target_language == target]
        statuses = ReviewStatus.APPROVED, ReviewStatus.PROPOSED
        return next((one for status in statuses for one in own if one.status == status), None)


@dataclass(frozen=True)
class Phrase:
    """A term or expression that holds an entry's headword, and has an entry of its own, `word`.

    `translations` has its first sense's best into each language.
    """

    word: str
    headword: str
    frequency: int
    status: ReviewStatus
    translations: list[Translation]


@dataclass(frozen=True)
class Entry:
    """`undivided` marks a word with too little evidence to split.

    `termhood`, from 0 to 1, says how surely it is a term of the corpus's field. `keyness` is how
    many times commoner its most telling word is there than in general language, or 0 if unknown.

    Where the text defines an abbreviation, its entry has the `long_form`, whose entry has the
    `abbreviation`. `Lexicon.entry` also gives the best `phrases`, of `phrase_count` in all.
    """

    language: str
    word: str
    basis: Basis
    frequency: int
    undivided: bool
    method: str
    run_id: int
    senses: list[Sense]
    termhood: float = 0
    keyness: float = 0
    abbreviation: str = ""
    long_form: str = ""
    phrases: list[Phrase] = field(default_factory=list)
    phrase_count: int = 0

    @property
    def headword(self) -> str:
        """`word` as a dictionary writes it in the first sense."""
        return self.senses[0].headword if self.senses else self.word


@dataclass(frozen=True)
class EntrySummary:
    """`confidence` is the mean over the entry's senses, weighted by their occurrences.

    `translations` has each sense's best, or None, and `grammars` their grammar. `at_stake` counts
    the occurrences that are translated rightly by sense, and wrongly by one translation for the
    whole word. `headword` is `word` as a dictionary writes it. `changes` has each sense's `change`.
    """

    language: str
    word: str
    frequency: int
    undivided: bool
    senses: int
    confidence: float
    labels: list[str]
    translations: list[str | None]
    statuses: list[ReviewStatus]
    at_stake: int
    headword: str
    termhood: float
    parts_of_speech: list[str]
    grammars: list[str]
    changes: list[str]


@dataclass(frozen=True)
class TrainedTagger:
    """Fitted to so many `tokens`. `accuracy` is that of its parts of speech on those `held_out`."""

    language: str
    tokens: int
    held_out: int
    accuracy: float


@dataclass(frozen=True)
class Corpus:
    name: str
    language: str
    files: int
    documents: int
    segments: int
    words: int
    target_language: str | None


@dataclass(frozen=True)
class PairCounts:
    """How many pairs were added, and how many were left out for each cause.

    The source of a `misaligned` pair is kept, as text with no translation.
    """

    added: int
    empty: int
    untranslated: int
    repeated: int
    misaligned: int = 0
    foreign: int = 0
    fuzzy: int = 0
    do_not_translate: int = 0
    damaged: int = 0


@dataclass(frozen=True)
class Stretch:
    """So many `segments`, from this line on. `language` is the one that foreign text is in."""

    file: str
    line: int
    segments: int
    language: str | None = None


@dataclass(frozen=True)
class Replaced:
    """Files of an earlier edition, which were the `whole` of their corpus or a part of it."""

    corpus: str
    files: list[str]
    whole: bool


@dataclass(frozen=True)
class Ingested:
    """`corpus` is None when every file was skipped; `skipped` gives each one's reason.

    `copies` counts its segments that were there already, and still count once.
    """

    corpus: Corpus | None
    skipped: dict[str, str]
    pairs: PairCounts | None
    copies: int = 0
    replaced: list[Replaced] = field(default_factory=list)
    foreign: list[Stretch] = field(default_factory=list)
    misaligned: list[Stretch] = field(default_factory=list)
    one_sided: list[Stretch] = field(default_factory=list)
    damaged: list[Stretch] = field(default_factory=list)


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
    """`kept` counts the other entries, which a little more text has left as they were."""

    run_id: int
    language: str
    experiment: str | None
    entries: int
    senses: int
    kept: int = 0


@dataclass(frozen=True)
class Translated:
    """`without_evidence` counts the senses that the parallel text never shows."""

    run_id: int
    language: str
    target_language: str
    entries: int
    translations: int
    without_evidence: int


@dataclass(frozen=True)
class Built:
    """What `build` did. All are empty when everything was up to date."""

    ingested: Ingested | None
    spaces: list[Space]
    induced: list[Induced]
    translated: list[Translated]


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
    approved: int
    rejected: int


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
    """Fields are None where nothing is known. Each confidence is a probability."""

    id: str
    sense_id: str | None = None
    confidence: float | None = None
    translation: str | None = None
    translation_confidence: float | None = None


@dataclass(frozen=True)
class TaggedWord:
    """A use of `word` in running text. `form` is `text[start:end]` of that line, counted from 1."""

    line: int
    start: int
    end: int
    form: str
    word: str
    sense_id: str
    label: str
    confidence: float
    translation: str | None
    translation_confidence: float | None
    part_of_speech: str = ""
