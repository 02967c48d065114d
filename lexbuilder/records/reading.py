"""A text on its way into the database, and what decides which of its tokens are words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lexbuilder.records.arrays import Ints
from lexbuilder.records.text import Text

# Readers tell these apart from other verbs and words, as they are function words.
AUXILIARY = "auxiliary"
PARTICLE = "particle"

Annotation = tuple[str, str]
UNANNOTATED: Annotation = "", ""


class TokenTypes(NamedTuple):
    """Each distinct token: its spelling, the lemma and tag that its file gave it, and its count."""

    spellings: list[str]
    annotations: Sequence[Annotation]
    counts: Ints


@dataclass(frozen=True)
class OwnLists:
    """What a user has supplied for a language. Each is empty if they have not."""

    function_words: frozenset[str] = frozenset()
    lemmas: Mapping[str, str] = field(default_factory=dict)


class Counting(NamedTuple):
    """What a text's words were counted with, and what came of it."""

    function_words: frozenset[str]
    inflections: dict[str, str]


class ReadText(NamedTuple):
    """`digests` names the files that it was read from."""

    language: str
    text: Text
    annotations: Sequence[Annotation]
    counting: Counting
    digests: dict[str, str]
