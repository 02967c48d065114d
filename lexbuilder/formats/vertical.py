"""Vertical files of CWB, Sketch Engine and TreeTagger: a token or an XML tag a line.

Each sentence is a segment.
"""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats import tagsets
from lexbuilder.formats.files import Source, check_sentence
from lexbuilder.records.paragraph import Paragraph, Token

_STRUCTURE = re.compile(r"\s*<(/?)([A-Za-z?!][\w.:-]*)(?:[\s/][^\t]*)?>\s*")
_TITLES = [re.compile(rf"""\s{key}=(["'])(.{{0,1000}}?)\1""") for key in ("title", "id")]
_ENTITY = re.compile(r"&#?\w{1,10};")
_LEMMA_WITH_PART = re.compile(r"(.+)-[a-z]")  # Sketch Engine's lempos: bat-n.
_DOCUMENTS = {"doc", "text"}
_BOUNDARIES = {"s", "p", "head", *_DOCUMENTS}
_SENTENCE_ENDS = set(".!?。！？؟।")
_ROLES = {"form": "form", "word": "form", "lemma": "lemma", "lempos": "lemma"}
_ROLES |= {"tag": "tag", "pos": "tag", "upos": "tag", "-": "-", "_": "-", "": "-"}


class _Columns(NamedTuple):
    form: int
    lemma: int | None
    tags: tuple[int, str] | None
    is_lempos: bool

    @property
    def needed(self) -> int:
        return 1 + max(self.form, self.lemma or 0, self.tags[0] if self.tags else 0)

    def token(self, cells: list[str], space: str) -> Token:
        lemma = "" if self.lemma is None else _unescape(cells[self.lemma])
        if self.is_lempos and (match := _LEMMA_WITH_PART.fullmatch(lemma)):
            lemma = match[1]
        tag = tagsets.named(self.tags[1], cells[self.tags[0]]) if self.tags else ""
        # TreeTagger puts bars between the lemmas that it cannot choose from.
        return Token(space + _unescape(cells[self.form]), lemma.partition("|")[0], tag)


def fits(head: Sequence[str]) -> bool:
    """Its lines are single tokens, among <s> tags or with a column of parts of speech."""
    rows = _rows(head)
    if not rows or sum(" " in row[0] for row in rows) > len(rows) / 10:
        return False
    names = {match[2] for match in map(_STRUCTURE.fullmatch, head) if match}
    is_columned = all(len(row) > 1 for row in rows)
    if "s" in names or (is_columned and names & _BOUNDARIES):
        return True
    return is_columned and tagsets.best_column(_by_column(rows)) is not None


def sentences(source: Source, order: str | None) -> Iterator[Paragraph]:
    """Outside <s>, a sentence ends at a blank line or a full stop. An empty <s> is yielded too."""
    columns = _find_columns(source, order)
    tokens: list[Token] = []
    document, title, first, space, in_sentence = 0, source.title, 0, " ", False
    needed = columns.needed
    for number, line in enumerate(source.lines, 1):
        if structure := _STRUCTURE.fullmatch(line):
            closes, name = structure[1], structure[2]
            space = "" if name == "g" else space
            if name in _BOUNDARIES:
                if tokens or (name == "s" and ((closes and in_sentence) or "/>" in line)):
                    yield Paragraph.of_tokens(tokens, first if tokens else number, document, title)
                tokens, in_sentence = [], name == "s" and not closes and "/>" not in line
            if name in _DOCUMENTS and not closes:
                document, title = document + 1, _title(line) or source.title
            continue
        ends = not line.strip()
        if not ends:
            cells = _cells(line)
            if len(cells) < needed:
                raise InputError(
                    f"{source.name}, line {number}: {len(cells)} of {needed} columns. Mend the "
                    "line, or give the order with --columns, such as form,tag,lemma."
                )
            if form := cells[columns.form]:
                first = first if tokens else number
                tokens.append(columns.token(cells, space))
                check_sentence(len(tokens), source.name, number)
            space, ends = " ", form in _SENTENCE_ENDS
        if ends and tokens and not in_sentence:
            yield Paragraph.of_tokens(tokens, first, document, title)
            tokens = []
    if tokens:
        yield Paragraph.of_tokens(tokens, first, document, title)


def _find_columns(source: Source, order: str | None) -> _Columns:
    """Without an `order`, the form comes first and the others are told by what they hold."""
    values = _by_column(_rows(source.head))
    if order is None:
        form, forms = 0, values.pop(0, [])
        tags = tagsets.best_column(values)
        lemma = _lemma_column(
            forms, {at: v for at, v in values.items() if not tags or at != tags[0]}
        )
        if values and lemma is None and tags is None:
            raise InputError(
                f"{source.name}: no column looks like lemmas or parts of speech. Give the order "
                "with --columns, such as -,form,lemma, or only form."
            )
    else:
        roles = _roles(order)
        places = {role: place for place, role in enumerate(roles)}
        form, lemma, tag = places["form"], places.get("lemma"), places.get("tag")
        tags = None if tag is None else tagsets.best_column({tag: values.get(tag, [])})
        if tag is not None and tags is None and values:
            raise InputError(
                f"{source.name}: column {tag + 1} holds no tags that lexbuilder knows. "
                "Put - for it in --columns."
            )
    lemmas = [] if lemma is None else values.get(lemma, [])
    is_lempos = sum(bool(_LEMMA_WITH_PART.fullmatch(one)) for one in lemmas) > len(lemmas) / 2
    return _Columns(form, lemma, tags, is_lempos)


def _roles(order: str) -> list[str]:
    roles = [_ROLES.get(name.strip().lower(), "?") for name in order.split(",")]
    if "?" in roles or roles.count("form") != 1 or max(map(roles.count, ("lemma", "tag"))) > 1:
        raise InputError(
            f"--columns {order} is not an order. Name form, and any lemma and tag, once each, "
            "with - for other columns: form,-,lemma,tag."
        )
    return roles


def _lemma_column(forms: Sequence[str], columns: dict[int, Sequence[str]]) -> int | None:
    """Lemmas mostly begin as their forms do, and unlike a lower-case copy they are fewer."""
    lowered = [form.lower() for form in forms]
    distinct = {}
    for place, values in columns.items():
        lemmas = [value.lower() for value in values]
        alike = sum(a[:1] == b[:1] for a, b in zip(lowered, lemmas, strict=True))
        if alike > 0.6 * len(forms):
            distinct[place] = lemmas == lowered, len(set(lemmas))
    return min(distinct, key=distinct.__getitem__, default=None)


def _rows(head: Sequence[str]) -> list[list[str]]:
    return [_cells(line) for line in head if line.strip() and not _STRUCTURE.fullmatch(line)]


def _by_column(rows: list[list[str]]) -> dict[int, Sequence[str]]:
    """The columns that most rows have. A short row is reported when it is read."""
    width = sorted(map(len, rows))[len(rows) // 2] if rows else 0
    return dict(enumerate(zip(*(row[:width] for row in rows if len(row) >= width), strict=True)))


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.replace("\0", " ").rstrip().split("\t")]


def _title(line: str) -> str:
    return next((_unescape(match[2]) for key in _TITLES if (match := key.search(line))), "")


def _unescape(text: str) -> str:
    """Only whole entities, since a bare & is often left as it is."""
    if "&" not in text:
        return text
    return _ENTITY.sub(lambda match: html.unescape(match[0]).strip() or match[0], text)
