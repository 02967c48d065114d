"""Statuses, preferences and genders as other lexicons write them."""

import re
from functools import lru_cache

from lexbuilder.records.exchange import Omissions
from lexbuilder.records.grammar import grammar, part_of_speech
from lexbuilder.records.results import ReviewStatus

_STATUS_NAMES = {
    ReviewStatus.APPROVED: "approved accepted preferred admitted allowed standardized legal "
    "regulated recommended validated valid verified confirmed finalized final active ok yes",
    ReviewStatus.PROPOSED: "proposed draft new pending candidate provisional unprocessed "
    "provisionallyprocessed fuzzy",
    ReviewStatus.REJECTED: "rejected forbidden deprecated superseded obsolete prohibited banned "
    "notrecommended donotuse no non",
}
_STATUS_NAMED = {name: status for status, names in _STATUS_NAMES.items() for name in names.split()}
_YES, _NO = {"true", "yes", "y", "1", "x"}, {"false", "no", "n", "0"}
_SHORT_TYPES = re.compile(r"(?i)abbrev|acronym|initialism|short|clipped|symbol|formula|variant")
# IATE's words for its codes.
_RELIABILITIES = {"minimumreliability": 6, "reliable": 9, "veryreliable": 10}

# Lower is better.
Preference = tuple[bool, bool, bool, bool, int]


def review_status(written: list[str], term: str, omitted: Omissions) -> ReviewStatus:
    """The least favourable of a term's statuses. A term with none is people's work, so approved.

    >>> review_status(["finalized", "supersededTerm-admn-sts"], "wireless", Omissions()).value
    'rejected'
    """
    found = set()
    for status in filter(str.strip, written):
        if (key := _key(status)) not in _STATUS_NAMED:
            omitted.add("unknown statuses, read as proposed", f"{term}: {status}")
        found.add(_STATUS_NAMED.get(key, ReviewStatus.PROPOSED))
    doubts = (ReviewStatus.REJECTED, ReviewStatus.PROPOSED)
    return next((status for status in doubts if status in found), ReviewStatus.APPROVED)


def is_forbidden(written: list[str]) -> bool:
    """A term that is only called rejected may be a machine's proposal that someone turned down.

    >>> is_forbidden(["NonTerm"]), is_forbidden(["rejected"])
    (True, False)
    """
    keys = set(map(_key, written)) - {ReviewStatus.REJECTED.value}
    return any(_STATUS_NAMED.get(key) == ReviewStatus.REJECTED for key in keys)


def ticked(status: str, written: str) -> str:
    """The status that a yes-or-no field of that name gives, if any. Other text is passed on.

    >>> [ticked("fuzzy", written) for written in ("True", "0", "maybe")]
    ['fuzzy', '', 'maybe']
    """
    answer = written.strip().lower()
    return status if answer in _YES else "" if answer in _NO else written


def flagged(flags: str) -> list[str]:
    """The statuses among a tool's flags, most of which say how to match the term.

    >>> flagged("CasePermissive;HalfPrefix;NonTerm"), flagged("read-only, forbidden")
    (['NonTerm'], ['forbidden'])
    """
    listed = (flag.strip() for flag in re.split("[,;]", flags))
    return [flag for flag in listed if _key(flag) in _STATUS_NAMED]


def preference(statuses: list[str], term_type: str = "", reliability: str = "") -> Preference:
    """Orders a concept's terms: the preferred one, then full forms, and the rejected last."""
    keys = set(map(_key, filter(str.strip, statuses)))
    status = review_status(statuses, "", Omissions())
    return (
        status == ReviewStatus.REJECTED,
        keys.isdisjoint({"preferred", "recommended"}),
        bool(_SHORT_TYPES.search(term_type)),
        status == ReviewStatus.PROPOSED or not keys.isdisjoint({"admitted", "allowed"}),
        -_reliability(reliability),
    )


def _reliability(written: str) -> int:
    is_code = re.fullmatch("[0-9]{1,2}", written)
    return int(written) if is_code else _RELIABILITIES.get(_key(written), 0)


@lru_cache(1000)
def _key(status: str) -> str:
    """Without the word term, so that memoQ's NonTerm is "non"."""
    return re.sub(r"term|admn-sts|[\W_]", "", status.lower())


@lru_cache
def grammar_of(part: str, gender: str, number: str) -> str:
    """Tags from separate fields, where n is clear.

    >>> grammar_of("N.", "n", "plural")
    'noun nt pl'
    """
    gender = re.sub(r"\bn\b", "nt", gender.lower().replace("other", ""))
    gender = re.sub(r"^m\w*\W+f\w*\W*$", "mf", gender)
    return grammar(re.sub(r"(?i)\bn\b", "noun", f"{part_of_speech(part)} {gender} {number}"))
