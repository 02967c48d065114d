"""What an entry is about, and how its occurrences are recognised."""

from dataclasses import dataclass

from lexbuilder.records.results import Basis


@dataclass(frozen=True)
class Headword:
    """`terms` has a term for each token: one for a lemma or a form, several for a phrase."""

    word: str
    basis: Basis
    terms: tuple[str, ...]
