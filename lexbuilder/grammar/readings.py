"""Tell where a capital letter says nothing: at a sentence's start, in a heading, in shouting.

A reading is a spelling, with or without regard to its case. The tagger scores each reading once.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.text.language import Language

# Headings leave words as short as "with" in lower case.
_LONGEST_MINOR_WORD = 4
# Up to this length, a word in capitals is an abbreviation sooner than the common word (WHO, AIDS).
LONGEST_ABBREVIATION = 4
_LONGEST_FORM = 64
_OPENERS = frozenset('.!?…:¿¡"“«„*•—–|>#')
_PLACEHOLDER = re.compile(r"[%${].|https?://|www\.")
_CLITIC = re.compile(r"['’]\w")


class Look(IntEnum):
    """How a reading is written. Those below MARK are words and numbers, and get tags."""

    MINOR = 0  # A short word in lower case.
    LOWER = 1
    CAPITALISED = 2
    UPPER = 3
    MIXED = 4  # As in iPod, PostgreSQL and H5N1.
    CASELESS = 5
    NUMBER = 6
    MARK = 7
    OPENER = 8
    PLACEHOLDER = 9
    EDGE = 10  # What lies beyond the segment.


class Readings(NamedTuple):
    """`forms` are in lower case. A mark that touches the token before it has ~ in front."""

    forms: list[str]
    looks: Ints


def read_spellings(language: Language, spellings: Sequence[str]) -> Readings:
    forms, looks = [], bytearray()
    for spelling in spellings:
        written = spelling.strip()
        look = _look(written)
        form = written.lower() if written.isascii() else language.lower(written)
        if look == Look.PLACEHOLDER:
            form = "%s"
        elif look == Look.NUMBER:
            form = re.sub(r"\d", "0", form)
        elif spelling in ("-", "_"):
            form = "~" + form
        forms.append(form[-_LONGEST_FORM:])
        looks.append(look)
    return Readings(forms, np.frombuffer(looks, np.uint8))


def _look(written: str) -> Look:
    if written.isalpha():
        if written.islower():
            return Look.LOWER if len(written) > _LONGEST_MINOR_WORD else Look.MINOR
        if written.istitle():
            return Look.CAPITALISED
    if _PLACEHOLDER.match(written):
        return Look.PLACEHOLDER
    if written[:1].isnumeric():
        return Look.NUMBER
    if not written[:1].isalpha() and not _CLITIC.match(written):
        return Look.OPENER if written in _OPENERS else Look.MARK
    letters = "".join(filter(str.isalpha, written))
    if any(map(str.isdigit, written)):
        return Look.MIXED
    if letters.istitle():
        return Look.CAPITALISED
    if letters.isupper():
        return Look.UPPER
    return Look.MINOR if letters == letters.lower() else Look.MIXED


def caseless(looks: Ints, lengths: Ints) -> Flags:
    """Given the look of each token of these segments, whose capitals are to be disregarded."""
    ends = np.cumsum(lengths)
    starts = (ends - lengths)[lengths > 0]
    sizes = lengths[lengths > 0]

    def count(look: Look) -> Ints:
        return np.add.reduceat(looks == look, starts, dtype=np.int32)

    minor, lower, capitalised, upper = map(count, list(Look)[: Look.MIXED])
    is_heading = (lower == 0) & (capitalised > minor)
    # A lone capital, such as I or A, counts as capitalised.
    is_shouted = (lower + minor == 0) & (upper > 1) & (upper > capitalised)
    opens = np.append(False, looks[:-1] == Look.OPENER)
    opens[starts] = True
    opens |= np.repeat(is_heading | is_shouted, sizes)
    is_upper = looks == Look.UPPER
    # Three words in capitals in a row are shouted too.
    follows = np.append(False, is_upper[:-1]) & is_upper
    follows[starts] = False
    middles = np.flatnonzero(follows[:-1] & follows[1:])
    shouts = np.repeat(is_shouted, sizes) & is_upper
    shouts[middles[:, None] + [-1, 0, 1]] = True
    return (opens & (looks == Look.CAPITALISED)) | shouts
