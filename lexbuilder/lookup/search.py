"""Find senses by whatever a person remembers: a headword, a form, a part, or a translation."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from lexbuilder.db import senses, spellings
from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import public_id
from lexbuilder.errors import InputError
from lexbuilder.lookup import headwords
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.sense_rows import Matches
from lexbuilder.text.language import Language

_ACCENTS = re.compile("[\u0300-\u036f]")
_SPELLINGS_TRIED = 5


@dataclass(frozen=True)
class Spellings:
    """`lines` are bare, in the layout of `db.spellings`."""

    lines: str

    def without(self, numbers: list[int]) -> str:
        """The lines of all other senses."""
        kept, start = [], 0
        for match in re.finditer(rf"\t(?:{'|'.join(map(str, numbers))})(?!\d)", self.lines):
            kept.append(self.lines[start : self.lines.rindex("\n", 0, match.start())])
            start = match.end()
        return "".join([*kept, self.lines[start:]])

    def nearest(self, text: str) -> list[str]:
        """Among whole spellings for a phrase, and among their words for a word."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        known = self._whole if " " in text else self._words
        near = process.extract(
            text, known, scorer=OSA.distance, score_cutoff=len(text) // 4, limit=None
        )
        nearest = {spelling for spelling, distance, _ in near if distance == near[0][1]}
        return sorted(nearest)[:_SPELLINGS_TRIED]

    @cached_property
    def _whole(self) -> list[str]:
        return self.lines.replace("\t", "\n").split("\n")[1::2]

    @cached_property
    def _words(self) -> list[str]:
        return list(set(" ".join(self._whole).split()))


def find(
    workspace: Workspace, connection: Connection, language: Language, target: str | None, typed: str
) -> Matches:
    """Near spellings are tried only when nothing has the text itself."""
    wanted, own = [_bare(_checked(typed))], []
    with suppress(InputError):  # Function words alone are no headword, but may be part of one.
        if current := headwords.find_entry(connection, language, typed):
            wanted.append(_bare(current.word))
            own = [one.number for one in senses.stored(connection, [current])[0].senses]
    known = spellings_of(workspace, connection, language, target)
    groups, near = [own, *_holding(known.lines, wanted)], []
    if not any(groups):
        groups = _holding(known.lines, near := known.nearest(wanted[0]))
    seen: set[int] = set()
    ranked = []
    for group in groups:
        ranked.append(list(map(public_id, sorted(set(group) - seen))))
        seen.update(group)
    return Matches([group for group in ranked if group], bool(near))


def spellings_of(
    workspace: Workspace, connection: Connection, language: Language, target: str | None
) -> Spellings:
    def lines(numbers: list[int] | None = None) -> str:
        return _bare(
            spellings.headwords(connection, language.code, numbers)
            + spellings.translations(connection, language.code, target, numbers)
        )

    def mend(earlier: Spellings, changed: list[int]) -> Spellings:
        return Spellings(earlier.without(changed) + lines(changed))

    question = Spellings, language, target
    return workspace.answers.get(connection, question, lambda: Spellings(lines()), mend)


def translated_as(
    connection: Connection, language: Language, target: str | None, typed: str
) -> list[int]:
    """The senses that have just this translation, in any letter case."""
    lines = caseless(spellings.translations(connection, language.code, target))
    return _numbers(lines, rf"\n{re.escape(caseless(_checked(typed)))}")


def caseless(text: str, form: Literal["NFC", "NFD"] = "NFC") -> str:
    """
    >>> caseless("Maße d’Été")
    "masse d'été"
    """
    return unicodedata.normalize(form, text.casefold()).replace("’", "'").replace("\xa0", " ")


def _bare(text: str) -> str:
    """Without accents either, and with a hyphen like a space."""
    return _ACCENTS.sub("", caseless(text, "NFD")).replace("-", " ")


def _checked(typed: str) -> str:
    text, most = " ".join(typed.split()), headwords.MAX_HEADWORD_CHARACTERS
    if not (0 < len(text) <= most and headwords.is_text(text)):
        raise InputError(f"A word or phrase has 1 to {most} characters of text.")
    return text


def _holding(lines: str, texts: list[str]) -> list[list[int]]:
    """The senses with a spelling that is one of these, has a word that begins so, or holds one."""
    if not (escaped := list(dict.fromkeys(re.escape(text) for text in texts if text))):
        return []
    # A pattern that opens with the text itself is searched for many times faster.
    patterns = r"{0}(?<=\n{0})", r"{0}(?<!\w{0})[^\t\n]*", r"{0}[^\t\n]*"
    return [
        [number for text in escaped for number in _numbers(lines, pattern.format(text))]
        for pattern in patterns
    ]


def _numbers(lines: str, pattern: str) -> list[int]:
    return list(map(int, re.findall(rf"{pattern}\t(\d+)", lines)))
