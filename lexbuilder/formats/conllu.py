"""CoNLL-U: a word a line in ten columns. Each sentence is a segment.

Only four columns are needed, so splitting the lines is much quicker than a full parser.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from lexbuilder.errors import InputError
from lexbuilder.formats import tagsets
from lexbuilder.formats.files import Source, check_sentence
from lexbuilder.records.paragraph import Paragraph, Token

_WORD_LINE = re.compile(r"\d{1,9}([-.]\d{1,9})?(\t[^\t]*){9}\s*")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s*id\s*=(.*))?")
_GENDERS = {"Masc": "m", "Fem": "f", "Neut": "nt", "Com": "ut", "Fem,Masc": "mf"}
_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATURES, _MISC = 0, 1, 2, 3, 4, 5, 9

_Row = list[str]


def fits(head: Sequence[str]) -> bool:
    rows = [line for line in head if line.strip() and not line.startswith("#")]
    return bool(rows) and bool(_WORD_LINE.fullmatch(rows[0]))


def sentences(source: Source) -> Iterator[Paragraph]:
    words = [line.split("\t") for line in source.head if _WORD_LINE.fullmatch(line)]
    words = [row for row in words if row[_ID].isdecimal()]
    tags = tagsets.best_column({at: [row[at] for row in words] for at in (_UPOS, _XPOS)})
    for rows, line, document, title in _blocks(source):
        yield Paragraph.of_tokens(list(_tokens(rows, tags)), line, document, title)


def _blocks(source: Source) -> Iterator[tuple[list[_Row], int, int, str]]:
    """A sentence begins where the ids do, so that blank lines may be lost or doubled."""
    rows: list[_Row] = []
    document, title = 0, source.title
    place, words = (0, document, title), 0
    for number, line in enumerate(source.lines, 1):
        if line.startswith("#"):
            if match := _NEW_DOCUMENT.match(line):
                document, title = document + 1, (match[1] or "").strip() or source.title
        elif _WORD_LINE.fullmatch(line):
            row = line.replace("\0", " ").split("\t")
            if words and row[_ID].partition("-")[0] == "1":
                yield rows, *place
                rows, words = [], 0
            place = place if rows else (number, document, title)
            if "." not in row[_ID]:  # An empty node stands for no word of the text.
                rows.append(row)
                words += row[_ID].isdecimal()
                check_sentence(len(rows), source.name, number)
        elif line.strip():
            raise InputError(
                f"{source.name}, line {number}: not an id and nine more columns between tabs, as "
                "CoNLL-U has. Mend the line, or name another --format."
            )
    if rows:
        yield rows, *place


def _tokens(rows: list[_Row], tags: tuple[int, str] | None) -> Iterable[Token]:
    """The words of a contraction stay together if they spell it (I'm), and not if not (du)."""
    space, last_part, is_spelled, range_row = "", "", False, rows[0]
    for at, row in enumerate(rows):
        if "-" in row[_ID]:
            first, last = map(int, row[_ID].split("-"))
            parts = rows[at + 1 : at + 2 + min(last - first, 20)]
            last_part, range_row = str(last), row
            is_spelled = "".join(part[_FORM] for part in parts) == row[_FORM]
            continue
        tag = tagsets.named(tags[1], row[tags[0]], [_gender(row[_FEATURES])]) if tags else ""
        if form := row[_FORM].strip():
            yield Token(space + form, row[_LEMMA], tag)
        if last_part and row[_ID] != last_part:
            space = "" if is_spelled else " "
        else:
            space = "" if "SpaceAfter=No" in (range_row if last_part else row)[_MISC] else " "
            last_part = ""


@lru_cache(1 << 12)
def _gender(features: str) -> str:
    match = re.search(r"\bGender=([\w,]+)", features)
    return _GENDERS.get(match[1], "") if match else ""
