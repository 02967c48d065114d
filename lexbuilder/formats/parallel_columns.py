"""Find the two languages among the columns of a table, or the keys of JSON Lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from lexbuilder.errors import InputError
from lexbuilder.formats import jsonl, tables
from lexbuilder.formats.files import Source
from lexbuilder.formats.language_names import language_named, language_tag

# The surest come first. Beside text and translation, "source" says where the text is from.
_ROLE_PAIRS = [
    *[("sourcetext", "targettext"), ("sourcesentence", "targetsentence"), ("srctext", "tgttext")],
    *[("src", "tgt"), ("src", "trg"), ("original", "translation"), ("text", "translation")],
    *[("sentence", "translation"), ("source", "target")],
]
_ROWS_JUDGED = 1000
# A column of labels has this many different rows to each of its values, or has only one value.
_ROWS_A_LABEL = 20
_FEWEST_ROWS_JUDGED = 4

# The source, the target and their line.
Row = tuple[str, str, int]


def from_records(source: Source, lang: str, to: str) -> Iterator[Row]:
    """The keys are named as a table's columns are, and may lie under "translation"."""
    return _without_labels(_records(source, lang, to), source.name, lang, to)


def _records(source: Source, lang: str, to: str) -> Iterator[Row]:
    """A record that lacks one of the usual keys has an empty side, and not another key's text."""
    records = (
        (number, nested if isinstance(nested := record.get("translation"), dict) else record)
        for number, record in jsonl.records(source)
    )
    top = list(islice(records, _ROWS_JUDGED))
    usual = _keys([key for _, record in top for key in record], lang, to)
    for number, record in chain(top, records):
        keys = usual if any(key in record for key in usual) else _keys(record, lang, to)
        if not keys:
            raise InputError(
                f"{source.name}, line {number}: no keys {lang} and {to}, or source and target. "
                "Rename them, or give a file for each language."
            )
        ours, theirs = (
            jsonl.text_of(record, key, source.name, number) if key in record else "" for key in keys
        )
        yield ours, theirs, number


def _keys(present: Iterable[str], lang: str, to: str) -> list[str]:
    keys = list(dict.fromkeys(present))
    return [keys[at] for at in _order(keys, lang, to) or ()]


def from_table(source: Source, lang: str, to: str) -> Iterator[Row]:
    """A header that names the languages or sides picks the columns, and ends any title."""
    return _without_labels(_table(source, lang, to), source.name, lang, to)


def _table(source: Source, lang: str, to: str) -> Iterator[Row]:
    name, separator = source.name, tables.find_separator(source)
    if separator is None and any(line.strip() for line in source.head):
        raise InputError(
            f"{name}: its lines have no tabs. With --to, give TMX, a table of source and "
            "target (named .csv if it has commas or semicolons), or two line-aligned files."
        )
    width = tables.usual_width(source.head)
    rows = tables.split_rows(source.lines, separator or "\t", 0, name, width)
    filled = (row for row in rows if any(cell.strip() for cell in row[1]))
    top = list(islice(filled, tables.TITLE_ROWS))
    order, header = (0, 1), None
    for place, (number, cells) in enumerate(top):
        if found := _order(cells, lang, to):
            order, header, top = found, cells, top[place + 1 :]
            break
        if not any(len(earlier) > 1 and earlier[1].strip() for _, earlier in top[:place]):
            _refuse_other_languages(cells, lang, to, f"{name}, line {number}")
    for number, cells in chain(top, filled):
        if any(cell.strip() for cell in cells[len(header or order) :]):
            raise InputError(
                f"{name}, line {number}: {len(cells)} columns. Keep only source and target, or "
                f"head each column, and those two {lang} and {to}."
            )
        if cells != header:
            ours, theirs = (cells[at] if at < len(cells) else "" for at in order)
            yield ours, theirs, number


def _without_labels(rows: Iterator[Row], name: str, lang: str, to: str) -> Iterator[Row]:
    """Refuse a side that holds a few names, of corpora or languages, beside the other's text."""
    top = list(islice(rows, _ROWS_JUDGED))
    sides = [Counter(row[0] for row in top), Counter(row[1] for row in top)]
    for role, own, other in zip(("source", "target"), sides, sides[::-1], strict=True):
        are_names = any(own) and all(len(value.split()) <= 1 for value in own)
        are_few = len(own) <= max(1, len(other) // _ROWS_A_LABEL)
        if are_names and are_few and len(other) >= _FEWEST_ROWS_JUDGED:
            raise InputError(
                f"{name}: its {role} column repeats labels such as {max(own)[:60]!r}, and holds "
                f"no text. Name the two columns or keys that do {lang} and {to}."
            )
    yield from chain(top, rows)


def _order(headings: list[str], lang: str, to: str) -> tuple[int, int] | None:
    """The places of the source and the target. A language's name outranks the word source."""
    languages = [_side(heading, lang, to) for heading in headings]
    keys = [tables.heading_key(heading).replace("-", "") for heading in headings]
    pairs = sorted(_ROLE_PAIRS, key=lambda pair: not set(pair) <= set(keys))
    places = [
        languages.index(side)
        if side in languages
        else next((keys.index(pair[side]) for pair in pairs if pair[side] in keys), None)
        for side in (0, 1)
    ]
    return None if places[0] is None or places[1] is None else (places[0], places[1])


def _refuse_other_languages(cells: list[str], lang: str, to: str, place: str) -> None:
    sides = [_side(cell, lang, to) for cell in cells[:2]]
    if sides in ([0, None], [None, 1]) and all(
        language_named(cell, lang, to) for cell in cells[:2]
    ):
        raise InputError(
            f"{place}: its columns are {cells[0].strip()} and {cells[1].strip()}, not {lang} and "
            f"{to}. Check --lang and --to, or head the columns source and target."
        )


def _side(heading: str, lang: str, to: str) -> int | None:
    codes = [(language_tag(code) or code).lower() for code in (lang, to)]
    tag = (language_named(heading, lang, to) or language_tag(heading) or "").lower()
    if tag in codes:
        return codes.index(tag)
    for side, code in enumerate(codes):
        if code.startswith(f"{tag}-") or re.fullmatch(rf"{code}-[a-z]{{2}}", tag):
            return side
    return None
