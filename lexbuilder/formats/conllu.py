"""CoNLL-U: a word a line in ten columns. Each sentence is a segment.

Only four columns are needed, so splitting the lines is much quicker than a full parser.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from lexbuilder.errors import InputError
from lexbuilder.formats import tagsets
from lexbuilder.formats.files import Source, check_sentence
from lexbuilder.records.grammar import AUXILIARY, VERB_FORMS
from lexbuilder.records.paragraph import Paragraph, Token

_WORD_LINE = re.compile(r"\d{1,9}([-.]\d{1,9})?(\t[^\t]*){9}\s*")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s*id\s*=(.*))?")
_FEATURE_NAMES = {
    "Gender=Masc": "m",
    "Gender=Fem": "f",
    "Gender=Neut": "nt",
    "Gender=Com": "ut",
    "Gender=Fem,Masc": "mf",
    "Number=Sing": "sg",
    "Number=Plur": "pl",
    "VerbForm=Inf": "inf",
    "VerbForm=Part": "pp",
    "VerbForm=Ger": "ger",
    "VerbForm=Conv": "ger",
}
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


def written_words(source: Source) -> Iterator[list[Token]]:
    """A treebank's sentences as they were written, with all that a tagger learns of each word.

    A contraction that its words do not spell (du) has the tag of the first.
    """
    for rows, *_ in _blocks(source):
        words, space, last, whole = [], "", 0, rows[0]
        for at, row in enumerate(rows):
            if "-" in row[_ID]:
                first, last = map(int, row[_ID].split("-"))
                parts, whole = rows[at + 1 : at + 2 + min(last - first, 20)], row
                if "".join(part[_FORM] for part in parts) != row[_FORM]:
                    parts = [[*part[:_FORM], row[_FORM], "", *part[_UPOS:]] for part in parts[:1]]
            elif int(row[_ID]) > last:
                parts, whole = [row], row
            else:
                continue
            for part in parts:
                tag = tagsets.named(tagsets.UNIVERSAL, part[_UPOS])
                features = _features(part[_FEATURES]) if tag and tag != AUXILIARY else ()
                if "Mood=Imp" in part[_FEATURES] and part[_FORM].lower() == part[_LEMMA]:
                    features = ("inf",)  # An English command cannot be told from an infinitive.
                kept = (one for one in features if tag == "verb" or one not in VERB_FORMS)
                # The lemma of a slip or a short form is that of the word that was meant.
                lemma = "" if re.search("(Typo|Abbr)=Yes", part[_FEATURES]) else part[_LEMMA]
                words.append(Token(space + part[_FORM], lemma, " ".join([tag, *kept])))
                space = ""
            space = "" if "SpaceAfter=No" in whole[_MISC] else " "
        yield words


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
        tag = tagsets.named(tags[1], row[tags[0]], _features(row[_FEATURES])) if tags else ""
        if form := row[_FORM].strip():
            yield Token(space + form, row[_LEMMA], tag)
        if last_part and row[_ID] != last_part:
            space = "" if is_spelled else " "
        else:
            space = "" if "SpaceAfter=No" in (range_row if last_part else row)[_MISC] else " "
            last_part = ""


@lru_cache(1 << 12)
def _features(written: str) -> tuple[str, ...]:
    pairs = written.split("|")
    if "VerbForm=Part" in pairs and "Tense=Pres" in pairs:
        return ("ger",)
    return tuple(_FEATURE_NAMES[pair] for pair in pairs if pair in _FEATURE_NAMES)
