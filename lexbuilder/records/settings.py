"""The choices that shape a run. They are stored with it, so that `build` can repeat it."""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from lexbuilder.errors import InputError

PHRASES_SHOWN = 8
DEFAULT_SPACE = "default"
RAPP_SPACE = "rapp"
SCHUTZE_SPACE = "schutze"
PAIR_WINDOW = 2
GRANULARITY = 0.5
AUTO_ENCODER, NO_ENCODER = "auto", "none"
ENCODER_WORDS = 500
MAX_WINDOW = 100
MAX_DIMENSIONS = 2000
MAX_SENSES = 50
MAX_ENCODER_WORDS = 100_000
MAX_SEED = 2**31 - 1

Choice = TypeVar("Choice", bound=StrEnum)


class Weighting(StrEnum):
    PPMI = "ppmi"
    ENTROPY = "entropy"
    LOG_LIKELIHOOD = "log-likelihood"
    COUNT = "count"


class Method(StrEnum):
    AUTO = "auto"
    SCHUTZE = "schutze"
    RAPP = "rapp"


class Features(StrEnum):
    """Schütze's three ways to choose the words that describe a context."""

    GLOBAL = "global"
    LOCAL = "local"
    CHI_SQUARE = "chi-square"


class Metric(StrEnum):
    COSINE = "cosine"
    CITY_BLOCK = "city-block"


class Format(StrEnum):
    TEXT = "text"
    WIKIEXTRACTOR = "wikiextractor"
    JSONL = "jsonl"
    LEIPZIG = "leipzig"
    CONLLU = "conllu"
    VERTICAL = "vertical"
    APERTIUM = "apertium"
    TABLE = "table"
    TMX = "tmx"
    XLIFF = "xliff"
    PO = "po"
    MO = "mo"
    SPREADSHEET = "spreadsheet"
    PARQUET = "parquet"
    DOCX = "docx"
    HTML = "html"


@dataclass(frozen=True)
class Layout:
    """How corpus files are laid out. What is None follows from each file.

    `columns` is a vertical file's column order, and `text_key` the JSON key or heading of the text.
    """

    format: Format | None = None
    columns: str | None = None
    text_key: str | None = None

    @classmethod
    def of(cls, format: str | None, columns: str | None, text_key: str | None) -> "Layout":
        return cls(None if format is None else choice(Format, format), columns, text_key)


@dataclass(frozen=True)
class IngestSettings:
    """`to` marks parallel text. The last three name files: the user's own links and word lists."""

    lang: str | None
    to: str | None
    name: str | None
    encoding: str
    layout: Layout
    alignments: str | None
    function_words: str | None
    lemmas: str | None


@dataclass(frozen=True)
class SpaceSettings:
    """`dimensions` of None follows the corpus's size, and 0 means no SVD.

    `rows` and `columns` keep only that many of the most frequent words.
    """

    weighting: Weighting
    window: int
    dimensions: int | None = None
    seed: int = 0
    rows: int | None = None
    columns: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "weighting", choice(Weighting, self.weighting))
        check_range("--window", self.window, 1, MAX_WINDOW)
        check_range("--dimensions", self.dimensions, 0, MAX_DIMENSIONS)
        check_range("--seed", self.seed, 0, MAX_SEED)


@dataclass(frozen=True)
class InduceSettings:
    """`granularity` and `encoder` belong to `auto`; `features` and `svd` to `schutze`."""

    method: Method = Method.AUTO
    senses: int | None = None
    space: str | None = None
    granularity: float = GRANULARITY
    encoder: str | None = None
    features: Features = Features.GLOBAL
    svd: bool = True
    seed: int = 0
    encoder_words: int = ENCODER_WORDS

    @classmethod
    def of(
        cls,
        method: str,
        senses: int | None,
        space: str | None,
        granularity: float,
        encoder: str | None,
        features: str,
        svd: bool,
        seed: int,
    ) -> "InduceSettings":
        chosen = choice(Method, method), choice(Features, features)
        return cls(chosen[0], senses, space, granularity, encoder, chosen[1], svd, seed)

    def __post_init__(self) -> None:
        object.__setattr__(self, "method", choice(Method, self.method))
        object.__setattr__(self, "features", choice(Features, self.features))
        if self.encoder == NO_ENCODER:
            object.__setattr__(self, "encoder", None)
        if self.encoder and self.encoder != AUTO_ENCODER and Path(self.encoder).is_dir():
            # Stored with the run, it must be found again from any folder.
            object.__setattr__(self, "encoder", str(Path(self.encoder).resolve()))
        check_range("--senses", self.senses, 1, MAX_SENSES)
        check_range("--seed", self.seed, 0, MAX_SEED)
        check_range("--encoder-words", self.encoder_words, 1, MAX_ENCODER_WORDS)
        check_range("--granularity", self.granularity, 0, 1)
        if self.method != Method.AUTO and (self.granularity != GRANULARITY or self.encoder):
            raise InputError("--granularity and --encoder need --method auto.")
        if self.method != Method.SCHUTZE and (self.features != Features.GLOBAL or not self.svd):
            raise InputError("--features and --no-svd are Schütze's. Add --method schutze.")
        if self.space and (self.features != Features.GLOBAL or not self.svd):
            raise InputError("--features and --no-svd make their own vectors. Leave out --space.")
        if self.method == Method.RAPP and self.senses not in (None, 2):
            raise InputError("Rapp's method finds two senses. Leave out --senses.")


def choice(kind: type[Choice], value: str) -> Choice:
    """The member of `kind` with this value."""
    try:
        return kind(value)
    except ValueError:
        name = kind.__name__.lower()
        raise InputError(f"No {name} {value!r}. Choose from: {', '.join(kind)}.") from None


def check_range(option: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise InputError(f"{option} must be from {low} to {high}, not {value}.")


# Made on first need. `auto` and `similar` use the default; the others are as published.
BUILT_IN_SPACES = {
    DEFAULT_SPACE: SpaceSettings(Weighting.PPMI, window=10, columns=30_000),
    RAPP_SPACE: SpaceSettings(Weighting.ENTROPY, window=PAIR_WINDOW),
    SCHUTZE_SPACE: SpaceSettings(Weighting.COUNT, 25, dimensions=100, rows=20_000, columns=2000),
}


def space_settings(
    name: str, weighting: str | None, window: int | None, dimensions: int | None, seed: int
) -> SpaceSettings:
    """What is not given follows the built-in space of that weighting, or else of that name."""
    settings = BUILT_IN_SPACES.get(name, BUILT_IN_SPACES[DEFAULT_SPACE])
    if weighting is not None:
        chosen = choice(Weighting, weighting)
        alike = (built_in for built_in in BUILT_IN_SPACES.values() if built_in.weighting == chosen)
        settings = next(alike, SpaceSettings(chosen, PAIR_WINDOW))
    return replace(
        settings,
        window=settings.window if window is None else window,
        dimensions=settings.dimensions if dimensions is None else dimensions,
        seed=seed,
    )
