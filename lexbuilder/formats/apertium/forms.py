"""Apertium's lexical forms, such as `bat<n><pl>`, and the stream that carries them."""

import re
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from lexbuilder.records.grammar import GENDERS

NOUNS = ("n", "np")
# Transfer rules expect a name to be of some kind, and this is the kind for any other.
NAME = ("np", "al")
NUMBERS = ("sg", "pl", "sp")
# The transfer rules fill these in, from the words that agree.
OPEN_GENDER, OPEN_NUMBER = "GD", "ND"
_INFLECTIONS = {
    *NUMBERS,
    OPEN_NUMBER,
    *("inf", "ger", "pp", "pprs", "pres", "past", "imp", "subs", "comp", "sup", "pst"),
    *("pri", "pii", "ifi", "fti", "cni", "prs", "pis", "p1", "p2", "p3"),
}
_AGREEMENT = {"m", "f", "nt", "ut", OPEN_GENDER}
_FORM = re.compile(r"([^<>]+)((?:<[^<>]+>)+)(#[^<>+]*)?")
_STREAM_MARKS = re.compile(r"[\\^$/<>@\[\]{}]")
# Escaping does not protect these in a lemma: lrx-proc and the transfer rules cut it at them.
_LEMMA_MARKS = re.compile(r"[\\^$/<>@\[\]{}*+~]|#(?! )")
_UNSAFE = re.compile(f"#|{_LEMMA_MARKS.pattern}")
# A blank in brackets, a unit, or an escaped character between units.
PIECES = re.compile(r"\[((?:\\.|[^\\\]])*+)\]|\^((?:\\.|[^\\$])*+)\$|\\.", re.DOTALL)

Tags = tuple[str, ...]


class Form(NamedTuple):
    """The invariable end of a multiword follows `#` in the lemma: `take# out`."""

    lemma: str
    tags: Tags

    def __str__(self) -> str:
        return self.lemma + spell(self.tags)

    @property
    def text(self) -> str:
        return self.lemma.replace("#", "")

    @property
    def part(self) -> str:
        return self.tags[0]

    @property
    def gender(self) -> str:
        return _gender(self.tags)

    def uninflected(self) -> "Form":
        """With only the tags that all the word's forms share. A noun's gender is one.

        >>> [str(parse(one).uninflected()) for one in ("red<n><f><pl>", "rojo<adj><f><pl>")]
        ['red<n><f>', 'rojo<adj>']
        """
        return Form(self.lemma, uninflected(self.tags))


# A pair has few sequences of tags, and each is asked about thousands of times.
@cache
def uninflected(tags: Tags) -> Tags:
    varying = _INFLECTIONS if tags[0] in NOUNS else _INFLECTIONS | _AGREEMENT
    return tuple(takewhile(lambda tag: tag not in varying, tags))


@cache
def _gender(tags: Tags) -> str:
    return next((tag for tag in tags if tag in GENDERS), "")


@lru_cache(1 << 16)
def parse(written: str) -> Form | None:
    """None for an unknown word, and for several words' analyses that are joined.

    >>> parse("take<vblex><inf># out"), parse("can<vaux>+not<adv>")
    (Form(lemma='take# out', tags=('vblex', 'inf')), None)
    """
    if not (match := _FORM.fullmatch(written)):
        return None
    return Form(match[1] + (match[3] or ""), tuple(match[2][1:-1].split("><")))


@cache
def spell(tags: Tags) -> str:
    return "".join(f"<{tag}>" for tag in tags)


@cache
def inflections(tags: Tags) -> Tags:
    return tuple(tag for tag in tags if tag in _INFLECTIONS)


def escape(text: str) -> str:
    """Running text, as the deformatter would write it."""
    return _STREAM_MARKS.sub(r"\\\g<0>", text)


def is_safe(lemma: str) -> bool:
    return lemma.isprintable() and not _LEMMA_MARKS.search(lemma)


def safe_lemma(text: str) -> str:
    """A lemma that passes through the pipeline. The generator turns it back into the text.

    >>> safe_lemma("I+D / C#")
    'I_2bD _2f C_23'
    """
    return _UNSAFE.sub(lambda mark: f"_{ord(mark[0]):x}", text)
