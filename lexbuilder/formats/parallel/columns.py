"""Read pairs from the columns of tables and worksheets, and the keys of JSON Lines and Parquet."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, dropwhile, islice

from lexbuilder.errors import InputError
from lexbuilder.formats import jsonl, tables, workbook
from lexbuilder.formats.files import Source, UnreadableError, cause_of, display_name
from lexbuilder.formats.language_names import language_named
from lexbuilder.formats.parallel.headings import Places, find_places, is_near, language_of
from lexbuilder.formats.parallel.pairs import Pair
from lexbuilder.formats.tables import Cells
from lexbuilder.progress import Advance

_ROWS_JUDGED = 1000
# A column of labels has this many different rows to each of its values, or has only one value.
_ROWS_A_LABEL = 20
_FEWEST_ROWS_JUDGED = 4
# A number, an id or an address, and a credit such as Tatoeba's.
_ID = re.compile(r"(?=.*[0-9/])[!-~]{1,2000}")
_CREDIT = re.compile(r"CC[ -]?(BY|0)\b|Attribution:|©")


def from_records(
    records: Iterable[tuple[int, jsonl.Record]], name: str, lang: str, to: str
) -> Iterator[Pair]:
    """The keys are named as a table's columns are, and may lie under "translation"."""
    return _without_labels(_records(records, name, lang, to), name, lang, to)


def _records(
    numbered: Iterable[tuple[int, jsonl.Record]], name: str, lang: str, to: str
) -> Iterator[Pair]:
    """A record that lacks one of the usual keys has an empty side, and not another key's text."""
    records = ((number, record.get("id"), _texts(record)) for number, record in numbered)
    top = list(islice(records, _ROWS_JUDGED))
    usual = _keys(tuple(dict.fromkeys(key for *_, record in top for key in record)), lang, to, name)
    for number, unit, record in chain(top, records):
        is_usual = any(key in record for key in usual)
        if not (keys := usual if is_usual else _keys(tuple(record), lang, to, name) or usual):
            raise UnreadableError(
                f"{name}, line {number}: no keys {lang} and {to}, or source and target, among "
                f"{', '.join(list(record)[:20])[:200]}. Check --lang and --to, or rename them."
            )
        ours, theirs = (
            jsonl.text_of(record, key, name, number) if key in record else "" for key in keys
        )
        yield Pair(
            ours, theirs, name, number, None if "id" in keys else jsonl.title_of(unit) or None
        )


def _texts(record: jsonl.Record) -> jsonl.Record:
    """Hugging Face nests them by language, or as a list of languages beside a list of texts."""
    match record.get("translation") or record.get("translations"):
        case {"language": list(languages), "translation": list(texts)}:
            return dict(zip(map(str, languages), texts, strict=False))
        case dict(nested):
            return nested
    return record


@lru_cache(100)
def _keys(present: tuple[str, ...], lang: str, to: str, name: str) -> list[str]:
    places = find_places(present, lang, to, name)
    return [present[places.source], present[places.target]] if places else []


def from_table(source: Source, lang: str, to: str) -> Iterator[Pair]:
    name, separator = source.name, tables.find_separator(source)
    if separator is None and any(line.strip() for line in source.head):
        raise InputError(
            f"{name}: its lines have no tabs. With --to, give a memory, a table of source and "
            "target (named .csv if it has commas or semicolons), or two line-aligned files."
        )
    width = tables.usual_width(source.head)
    rows = tables.split_rows(source.lines, separator or "\t", 0, name, width)
    filled = (row for row in rows if any(cell.strip() for cell in row[1]))
    return _without_labels(_Table(filled, name, lang, to).pairs(), name, lang, to)


def from_workbook(
    file: str, lang: str, to: str, advance: Advance, skip: Callable[[str, str], None]
) -> Iterator[Pair]:
    """Beside a worksheet with a header, one with none holds notes or figures, and is skipped."""
    name, found, unread = display_name(file), {}, dict[str, InputError]()
    for title, rows in workbook.worksheets(file, advance):
        try:
            found[title] = _Table(rows, workbook.place(file, title), lang, to)
        except UnreadableError as error:
            unread[title] = error
    found = {title: table for title, table in found.items() if table.top}
    headed = {title: table for title, table in found.items() if table.header}
    if unread and not headed:
        raise next(iter(unread.values()))
    for title in [*unread, *(found.keys() - headed.keys() if headed else ())]:
        place = workbook.place(file, title)
        no_header = f"no header names {lang} and {to}"
        skip(place, cause_of(unread[title], place) if title in unread else no_header)
    for title, table in (headed or found).items():
        for pair in _without_labels(table.pairs(), table.name, lang, to):
            yield pair._replace(file=name, unit=pair.unit or (title if len(found) > 1 else None))


class _Table:
    """A header that names the languages or sides picks the columns, and ends any title."""

    def __init__(self, rows: Iterator[Cells], name: str, lang: str, to: str) -> None:
        self.name, self._rows, self._languages = name, rows, (lang, to)
        self.top = top = list(islice(rows, _ROWS_JUDGED))
        self.header: list[str] | None = None
        for place, (number, cells) in enumerate(top[: tables.TITLE_ROWS]):
            if places := find_places(cells, lang, to, name):
                if _repeats(cells, top[place + 1 : place + 2], places):
                    break
                self.header, self.top = cells, top[place + 1 :]
                self._places, self._width = places, len(cells)
                return
            if not any(len(earlier) > 1 and earlier[1].strip() for _, earlier in top[:place]):
                _refuse_other_languages(cells, lang, to, f"{name}, line {number}")
        self._places, self._width = _text_columns([cells for _, cells in top])

    def pairs(self) -> Iterator[Pair]:
        for number, cells in chain(self.top, self._rows):
            if any(cell.strip() for cell in cells[self._width :]):
                raise InputError(
                    f"{self.name}, line {number}: {len(cells)} columns. Keep only source and "
                    f"target, or head each column, and those two {' and '.join(self._languages)}."
                )
            if cells != self.header:
                ours, theirs, unit = (
                    cells[at] if at is not None and at < len(cells) else "" for at in self._places
                )
                yield Pair(ours, theirs, self.name, number, jsonl.title_of(unit.strip()) or None)


def _repeats(cells: list[str], below: list[Cells], places: Places) -> bool:
    """Some sets give the two languages in every row, which looks like a header."""
    return any(
        row != cells and all(row[at : at + 1] == [cells[at]] for at in places[:2])
        for _, row in below
    )


def _text_columns(rows: Sequence[list[str]]) -> tuple[Places, int]:
    """With no header: the two columns of text among any ids, scores and credits, and the width."""
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 2
    texts, ids = [], []
    # Any title is narrower than the table.
    top = dropwhile(lambda row: sum(map(bool, row)) <= 2, rows[: tables.TITLE_ROWS])
    rows = [*top, *rows[tables.TITLE_ROWS :]] or rows
    half = len(rows) / 2
    for at in range(width):
        filled = [cell for row in rows if at < len(row) and (cell := row[at].strip())]
        is_label = len(set(filled)) == 1 and len(filled) > max(1, half)
        if sum(bool(_ID.fullmatch(cell)) for cell in filled) > half:
            ids += [at] * (not any("." in cell for cell in filled))  # A score is no id.
        elif filled and not is_label and sum(bool(_CREDIT.search(c)) for c in filled) <= half:
            texts.append(at)
    if width <= 2 or len(texts) != 2:
        return Places(0, 1), 2
    return Places(*texts, *[at for at in ids if at < texts[0]][:1]), width


def _without_labels(pairs: Iterator[Pair], name: str, lang: str, to: str) -> Iterator[Pair]:
    """Refuse a side that holds a few names, of corpora or languages, beside the other's text."""
    top = list(islice(pairs, _ROWS_JUDGED))
    sides = [Counter(pair.source for pair in top), Counter(pair.target for pair in top)]
    for role, own, other in zip(("source", "target"), sides, sides[::-1], strict=True):
        are_names = any(own) and all(len(value.split()) <= 1 for value in own)
        are_few = len(own) <= max(1, len(other) // _ROWS_A_LABEL)
        if are_names and are_few and len(other) >= _FEWEST_ROWS_JUDGED:
            raise InputError(
                f"{name}: its {role} column repeats labels such as {max(own)[:60]!r}, and holds "
                f"no text. Name the two columns or keys that do {lang} and {to}."
            )
    yield from chain(top, pairs)


def _refuse_other_languages(cells: list[str], lang: str, to: str, place: str) -> None:
    """Of a header that has one of the two languages, and another in place of the second."""
    codes = [language_of(code, lang, to) for code in (lang, to)]
    named = [
        (cell.strip(), tag)
        for cell in cells
        if (tag := language_of(cell, lang, to)) and language_named(tag)
    ]
    is_header = 2 * len(named) > sum(bool(cell.strip()) for cell in cells) and len(named) > 1
    if is_header and any(is_near(tag, code) for _, tag in named for code in codes):
        *first, last = (cell for cell, _ in named)
        raise UnreadableError(
            f"{place}: its columns are {', '.join(first)} and {last}, not {lang} and {to}. "
            "Check --lang and --to, or head the columns source and target."
        )
