"""Statuses and genders as other lexicons write them."""

import re
from functools import lru_cache

from lexbuilder.records.exchange import Omissions
from lexbuilder.records.grammar import grammar, part_of_speech
from lexbuilder.records.results import ReviewStatus

_STATUS_NAMES = {
    ReviewStatus.APPROVED: "approved accepted preferred admitted allowed standardized legal "
    "regulated recommended validated valid verified confirmed finalized final active ok yes",
    ReviewStatus.PROPOSED: "proposed draft new pending candidate provisional unprocessed "
    "provisionallyprocessed",
    ReviewStatus.REJECTED: "rejected forbidden deprecated superseded obsolete prohibited banned "
    "notrecommended donotuse no",
}
_STATUS_NAMED = {name: status for status, names in _STATUS_NAMES.items() for name in names.split()}


def review_status(written: list[str], term: str, omitted: Omissions) -> ReviewStatus:
    """The least favourable of a term's statuses. A term with none is people's work, so approved.

    >>> review_status(["finalized", "supersededTerm-admn-sts"], "wireless", Omissions()).value
    'rejected'
    """
    found = set()
    for status in filter(str.strip, written):
        key = re.sub(r"term|admn-sts|[\W_]", "", status.lower())
        if key not in _STATUS_NAMED:
            omitted.add("unknown statuses, read as proposed", f"{term}: {status}")
        found.add(_STATUS_NAMED.get(key, ReviewStatus.PROPOSED))
    doubts = (ReviewStatus.REJECTED, ReviewStatus.PROPOSED)
    return next((status for status in doubts if status in found), ReviewStatus.APPROVED)


@lru_cache
def grammar_of(part: str, gender: str, number: str) -> str:
    """Tags from separate fields, where n is clear.

    >>> grammar_of("N.", "n", "plural")
    'noun nt pl'
    """
    gender = re.sub(r"\bn\b", "nt", gender.lower().replace("other", ""))
    gender = re.sub(r"^m\w*\W+f\w*\W*$", "mf", gender)
    return grammar(re.sub(r"(?i)\bn\b", "noun", f"{part_of_speech(part)} {gender} {number}"))
