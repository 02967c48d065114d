"""Find senses by whatever a person remembers: a headword, a form, a part, or a translation."""

import re
import unicodedata
from contextlib import suppress

from lexbuilder.db import senses, spellings
from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import public_id
from lexbuilder.errors import InputError
from lexbuilder.lookup import headwords
from lexbuilder.records.sense_rows import Matches
from lexbuilder.text.language import Language

_ACCENTS = re.compile("[\u0300-\u036f]")
_SPELLINGS_TRIED = 5


def find(connection: Connection, language: Language, target: str | None, typed: str) -> Matches:
    """Near spellings are tried only when nothing has the text itself."""
    wanted, own = [_bare(_checked(typed))], []
    with suppress(InputError):  # Function words alone are no headword, but may be part of one.
        if current := headwords.find_entry(connection, language, typed):
            wanted.append(_bare(current.word))
            own = [one.number for one in senses.stored(connection, [current])[0].senses]
    lines = _bare(
        spellings.headwords(connection, language.code)
        + spellings.translations(connection, language.code, target)
    )
    groups, near = [own, *_holding(lines, wanted)], []
    if not any(groups):
        groups = _holding(lines, near := _nearest(lines, wanted[0]))
    seen: set[int] = set()
    ranked = []
    for group in groups:
        ranked.append(list(map(public_id, sorted(set(group) - seen))))
        seen.update(group)
    return Matches([group for group in ranked if group], bool(near))


def translated_as(
    connection: Connection, language: Language, target: str | None, typed: str
) -> list[int]:
    """The senses that have just this translation, in any letter case."""
    lines = caseless(spellings.translations(connection, language.code, target))
    return _numbers(lines, rf"\n{re.escape(caseless(_checked(typed)))}")


def caseless(text: str) -> str:
    """
    >>> caseless("Maße d’Été")
    "masse d'été"
    """
    return unicodedata.normalize("NFC", text.casefold()).replace("’", "'").replace("\xa0", " ")


def _bare(text: str) -> str:
    """Without accents either, and with a hyphen like a space."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", caseless(text))).replace("-", " ")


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


def _nearest(lines: str, text: str) -> list[str]:
    """Among whole spellings for a phrase, and among their words for a word."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    whole = [line.partition("\t")[0] for line in lines.split("\n")]
    known = sorted(set(whole if " " in text else " ".join(whole).split()))
    near = process.extract(
        text, known, scorer=OSA.distance, score_cutoff=len(text) // 4, limit=_SPELLINGS_TRIED
    )
    return [spelling for spelling, distance, _ in near if distance == near[0][1]]
