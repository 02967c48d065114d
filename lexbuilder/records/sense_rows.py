"""Senses as a table lists them, and as a search finds them."""

from dataclasses import dataclass

from lexbuilder.records.results import Entry, Sense


@dataclass(frozen=True)
class SenseRow:
    """One sense, with the entry that it belongs to."""

    entry: Entry
    sense: Sense


@dataclass(frozen=True)
class Matches:
    """Sense ids, in groups that fit the search less and less well.

    With `is_respelled`, nothing had the text, and these have the nearest spellings.
    """

    groups: list[list[str]]
    is_respelled: bool
