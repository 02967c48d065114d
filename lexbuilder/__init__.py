"""Find the senses of words in a corpus and build a lexicon for machine translation."""

from typing import TYPE_CHECKING

from lexbuilder.errors import (
    ConflictError,
    DatabaseError,
    InputError,
    LexbuilderError,
    NotFoundError,
    UnknownWordError,
)
from lexbuilder.progress import Progress
from lexbuilder.records.hints import Finding, Hint, HintedLine
from lexbuilder.records.results import (
    Entry,
    Instance,
    Kind,
    Line,
    Sense,
    Tagged,
    TaggedWord,
    Translation,
)
from lexbuilder.records.review import Change, Seen
from lexbuilder.records.settings import Features, Method, Metric, Weighting

if TYPE_CHECKING:
    from lexbuilder.lexicon import Lexicon
else:

    def __getattr__(name):
        """The command line imports SQLAlchemy in its own, quicker way."""
        if name != "Lexicon":
            raise AttributeError(f"module 'lexbuilder' has no attribute {name!r}")
        from lexbuilder.lexicon import Lexicon

        return Lexicon


__all__ = [
    "Change",
    "ConflictError",
    "DatabaseError",
    "Entry",
    "Features",
    "Finding",
    "Hint",
    "HintedLine",
    "InputError",
    "Instance",
    "Kind",
    "LexbuilderError",
    "Lexicon",
    "Line",
    "Method",
    "Metric",
    "NotFoundError",
    "Progress",
    "Seen",
    "Sense",
    "Tagged",
    "TaggedWord",
    "Translation",
    "UnknownWordError",
    "Weighting",
]
