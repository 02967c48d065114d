"""Read a review sheet back, however it has been sorted, cut down or saved."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats import tables
from lexbuilder.formats.files import display_name, read_lines
from lexbuilder.formats.lexicons import sheet, workbook
from lexbuilder.formats.lexicons.cells import unguard
from lexbuilder.formats.tables import heading_key

_ROWS_SEARCHED = 50
_TRANSLATIONS = re.compile(r"translations?\(([a-z0-9-]+)\)")


class SheetRow(NamedTuple):
    """Only the columns that the sheet still has are in `texts` and `translations`."""

    number: int
    sense_id: str
    word: str | None
    decision: str
    texts: dict[str, str]
    translations: dict[str, str]
    stamp: str | None


def is_sheet(file: str, encoding: str) -> bool:
    """Our own TSV export has sense ids too, but a column for each translation's language."""
    if workbook.is_workbook(file):
        return True
    for line in islice(read_lines(file, encoding), _ROWS_SEARCHED):
        keys = set(map(heading_key, re.split(f"[{tables.SEPARATORS}]", line)))
        if "senseid" in keys:
            return "targetlanguage" not in keys
    return False


def read(file: str, encoding: str) -> Iterator[SheetRow]:
    if workbook.is_workbook(file):
        return _from_workbook(file)
    return (
        _parsed(row.line, {key: unguard(cell) for key, cell in row.cells.items()}, file)
        for row in tables.read_table(file, ["senseid"], encoding)
    )


def _from_workbook(file: str) -> Iterator[SheetRow]:
    found = False
    for rows in workbook.worksheets(file):
        header: list[str] = []
        for number, cells in enumerate(rows, 1):
            may_be_header = not header or header[0] == heading_key(cells[0])
            if may_be_header and "senseid" in (
                keys := tables.distinct_keys(list(map(heading_key, cells)))
            ):
                header, found = keys, True
            elif header and any(cell.strip() for cell in cells):
                # A CSV sheet that was saved as a workbook still has its guards.
                yield _parsed(number, dict(zip(header, map(unguard, cells), strict=True)), file)
    if not found:
        raise InputError(
            f"{display_name(file)}: no worksheet has a column sense_id, as review sheets do. "
            "If it is a glossary, save it as CSV."
        )


def _parsed(number: int, cells: dict[str, str], file: str) -> SheetRow:
    editable = {"decision", *map(heading_key, sheet.TEXTS)}
    for name, _, place in (key.partition("#") for key in cells):
        if place and (name in editable or _TRANSLATIONS.fullmatch(name)):
            raise InputError(f"{display_name(file)}: two columns are named {name!r}. Rename one.")
    targets = {
        match[1]: cells[match[0]] for key in cells if (match := _TRANSLATIONS.fullmatch(key))
    }
    if not targets and editable.isdisjoint(cells):
        raise InputError(
            f"{display_name(file)}: it has none of a review sheet's editable columns, such as "
            "decision. Give them their names back."
        )
    _check_languages(cells, targets, file)
    return SheetRow(
        number,
        cells["senseid"].strip(),
        cells.get("word"),
        cells.get("decision", "").strip().lower(),
        {name: cells[heading_key(name)] for name in sheet.TEXTS if heading_key(name) in cells},
        targets,
        cells.get("stamp"),
    )


def _check_languages(cells: dict[str, str], targets: dict[str, str], file: str) -> None:
    """A renamed column of translations would have its edits passed over."""
    stamp = sheet.Stamp.parse(cells.get("stamp", ""))
    present = {sheet.key_of(name) for name in (*sheet.TEXTS, *targets)}
    if lost := [key for key in (stamp.cells if stamp else ()) if key not in present]:
        known = {heading_key(column.name) for column in sheet.columns(list(targets))}
        if strange := [key for key in cells if key not in known and not key.startswith("#")]:
            raise InputError(
                f"{display_name(file)}: it has a column {strange[0]!r}, and none named "
                f"'translations ({lost[0].replace('_', '-')})'. Give that its name back."
            )
