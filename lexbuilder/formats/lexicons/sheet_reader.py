"""Read a review sheet back, however it has been sorted, cut down or saved."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats import tables, workbook
from lexbuilder.formats.files import display_name, read_lines
from lexbuilder.formats.lexicons import sheet
from lexbuilder.formats.lexicons.cells import unguard
from lexbuilder.formats.lexicons.sheet import Stamp
from lexbuilder.formats.tables import heading_key

_ROWS_SEARCHED = 50
_TRANSLATIONS = re.compile(r"translations?\(([a-z0-9-]+)\)")
_HEADINGS = {heading_key(column.name) for column in sheet.columns([])}
_TEXTS = {heading_key(name): name for name in sheet.TEXTS}
_EXAMPLES = [f"example{number}" for number in range(1, sheet.EXAMPLES + 1)]
# No glossary has these columns.
_TELLING = {"decision", "stamp", "share"}


class SheetRow(NamedTuple):
    """Only the columns that the sheet still has are in `texts` and `translations`, and one that
    it lacks is None. `unread` names the reviewer's own columns that this row has text in.
    """

    number: int
    sense_id: str
    word: str | None
    decision: str | None
    texts: dict[str, str]
    translations: dict[str, str]
    stamp: Stamp | None
    status: str
    share: str
    context: str
    examples: list[str]
    unread: list[str]

    @property
    def edits(self) -> tuple[object, ...]:
        cells = self.texts | self.translations
        return self.decision or "", sorted((k, sheet.spaced(v)) for k, v in cells.items())

    @property
    def is_untouched(self) -> bool:
        """It reads as it did when it was exported."""
        if self.decision or not self.stamp or self.stamp.is_status_edited(self.status):
            return False
        cells = self.texts | self.translations
        return not any(self.stamp.is_edited(name, cell) for name, cell in cells.items())


def is_sheet(file: str, encoding: str) -> bool:
    if not workbook.is_workbook(file):
        return opens_as_sheet(read_lines(file, encoding))
    tops = (islice(rows, _ROWS_SEARCHED) for _, rows in workbook.worksheets(file))
    return any(_has_marks(cells for _, cells in top) for top in tops)


def opens_as_sheet(lines: Iterable[str]) -> bool:
    """Even as one that has lost its sense ids, and so must not be taken for a glossary."""
    return _has_marks(_opening(lines))


def _has_marks(rows: Iterable[list[str]]) -> bool:
    for cells in rows:
        # Our own TSV export has sense ids too, but a column for each translation's language.
        if "senseid" in (keys := set(map(heading_key, cells))):
            return "targetlanguage" not in keys
        if _is_of_sheet(cells):
            return True
    return False


def read(file: str, encoding: str) -> Iterator[SheetRow]:
    if workbook.is_workbook(file):
        return _from_workbook(file)
    if not any("senseid" in map(heading_key, row) for row in _opening(read_lines(file, encoding))):
        raise _without_ids(file)
    return (
        _parsed(row.line, {key: unguard(cell) for key, cell in row.cells.items()}, file)
        for row in tables.read_table(file, ["senseid"], encoding)
    )


def _opening(lines: Iterable[str]) -> Iterator[list[str]]:
    return (re.split(f"[{tables.SEPARATORS}]", line) for line in islice(lines, _ROWS_SEARCHED))


def _is_of_sheet(cells: Sequence[str]) -> bool:
    """Whether the row has a stamp, or headings that only a sheet has together."""
    keys = set(map(heading_key, cells))
    known = {key for key in keys if key in _HEADINGS or _TRANSLATIONS.fullmatch(key)}
    is_header = len(keys) > 2 and len(known) > 1 and not _TELLING.isdisjoint(known)
    return is_header or any(map(Stamp.parse, keys))


def _without_ids(file: str) -> InputError:
    return InputError(
        f"{display_name(file)}: this is a review sheet, but it has no column named 'sense_id', "
        "which says what each row is about. Put that column and its heading back."
    )


def _from_workbook(file: str) -> Iterator[SheetRow]:
    found = False
    for _, rows in workbook.worksheets(file):
        header: list[str] = []
        for number, cells in rows:
            may_be_header = not header or header[0] == heading_key(cells[0])
            if may_be_header and "senseid" in (
                keys := tables.distinct_keys(list(map(heading_key, cells)))
            ):
                header, found = keys, True
            elif header:
                # A CSV sheet that was saved as a workbook still has its guards.
                yield _parsed(number, dict(zip(header, map(unguard, cells), strict=True)), file)
            elif not header and _is_of_sheet(cells):
                raise _without_ids(file)
    if not found:
        raise _without_ids(file)


def _parsed(number: int, cells: dict[str, str], file: str) -> SheetRow:
    targets, strange = _layout(tuple(cells), file)
    decision = cells.get("decision")
    row = SheetRow(
        number,
        cells["senseid"].strip(),
        cells.get("word"),
        decision and decision.strip().lower(),
        {name: cells[key] for key, name in _TEXTS.items() if key in cells},
        {code: cells[key] for code, key in targets.items()},
        Stamp.parse(cells.get("stamp", "")),
        cells.get("status", "").strip(),
        cells.get("share", ""),
        cells.get("context", ""),
        [cells.get(key, "") for key in _EXAMPLES],
        [key.partition("#")[0] for key in strange if cells[key].strip()],
    )
    _check_renamed(row, {key.partition("#")[0]: cells[key] for key in strange}, file)
    return row


@lru_cache(8)
def _layout(keys: tuple[str, ...], file: str) -> tuple[dict[str, str], list[str]]:
    """The column of each language's translations, and the columns that no sheet is written with."""
    editable = {"decision", *_TEXTS}
    for name, _, place in (key.partition("#") for key in keys):
        if place and (name in editable or _TRANSLATIONS.fullmatch(name)):
            raise InputError(f"{display_name(file)}: two columns are named {name!r}. Rename one.")
    targets = {match[1]: key for key in keys if (match := _TRANSLATIONS.fullmatch(key))}
    if not targets and editable.isdisjoint(keys):
        raise InputError(
            f"{display_name(file)}: it has none of a review sheet's editable columns, such as "
            "decision. Give them their names back."
        )
    return targets, [key for key in keys if key not in _HEADINGS and key not in targets.values()]


def _check_renamed(row: SheetRow, strange: dict[str, str], file: str) -> None:
    """A column may be deleted, or one added. Both at once may be a new name, which hides edits."""
    found = [name for name in strange if name or name in row.unread]
    lost = ["decision"] * (row.decision is None)
    if row.stamp:
        if languages := [code for code in row.stamp.targets if code not in row.translations]:
            found += [f"translations ({c})" for c in row.translations if c not in row.stamp.targets]
        lost += [f"translations ({code})" for code in languages]
        lost += [name for name in sheet.TEXTS if name not in row.texts]
    elif stamped := [name for name, cell in strange.items() if Stamp.parse(cell)]:
        found, lost = stamped, ["stamp"]
    if found and lost:
        column = f"a column {found[0]!r}" if found[0] else "a column with no heading"
        raise InputError(
            f"{display_name(file)}: it has {column}, and none named {lost[0]!r}. Give that its "
            "name back, or delete it if it is a column of your own."
        )
