"""The ways to choose entries, the same for listing, reviewing, approving in bulk and exporting."""

from collections.abc import Iterable
from typing import Literal, TypedDict

from lexbuilder.records.results import Kind, ReviewStatus


class Filters(TypedDict, total=False):
    """`words`, `prefix`, `multiword`, `min_frequency`, `min_senses` and `translations_differ`
    choose entries, and the rest choose senses.

    `since` keeps what is new or has shifted after that run, or in the "last" build. `to` keeps
    what has a translation into that language, and `translation` what has that one, unless it is
    rejected. `senses` are ids.
    """

    lang: str | None
    to: str | None
    words: Iterable[str] | None
    senses: Iterable[str] | None
    prefix: str
    multiword: bool
    min_frequency: int
    min_senses: int
    translations_differ: bool
    kind: Kind | str | None
    part_of_speech: str | None
    translation: str | None
    status: ReviewStatus | str | None
    min_confidence: float
    since: int | Literal["last"] | None
