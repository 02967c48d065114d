"""Read a table as people save one: tabs, commas or semicolons, under a title, with gaps."""

import csv
import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import mode
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats.files import MAX_LINE_CHARACTERS, Source, uncompressed_path

# A header is sought this far down where the columns are known, and less far where it is optional.
_LINES_SEARCHED = 50
TITLE_ROWS = 5
_SUFFIXES = {".tsv", ".tab", ".csv"}
_SEPARATOR_NAMES = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
SEPARATORS = "".join(_SEPARATOR_NAMES)
_JUDGED_CHARACTERS = 5000
_LINES_A_CELL = 200
_QUOTED_CELL = re.compile(r'"((?:[^"]++|"")*+)"')
_TABBED_CELL = re.compile(r'("(?:[^"]++|"")*+"|[^\t]*+)\t')
_CELL_END = re.compile(r'(?:[^"\t]++|"")*+"(?=\t|$)')
_CELL_PART = re.compile(r'(?:[^"\t]++|"")*+')

csv.field_size_limit(MAX_LINE_CHARACTERS)


# A row's line, and its cells.
Cells = tuple[int, list[str]]


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


def read_table(file: str, columns: Sequence[str], encoding: str) -> Iterator[Row]:
    """The rows under the first line that names all `columns`, in any order and letter case.

    Cells are keyed by the header's names in lower case, without spaces or underscores.
    """
    yield from named_rows(Source.open(file, encoding), columns)


def named_rows(source: Source, columns: Sequence[str]) -> Iterator[Row]:
    name = source.name
    if not (found := _find_header(source.head[:_LINES_SEARCHED], columns)):
        raise InputError(
            f"{name}: no header names the columns {', '.join(columns)}. Put one above the rows, "
            "with tabs or commas between the names."
        )
    start, separator, header = found
    if twice := [column for column in columns if header.count(column) > 1]:
        raise InputError(f"{name}: two columns are named {twice[0]!r}. Rename one.")
    keys = distinct_keys(header)
    needed = 1 + max(map(header.index, columns))
    below = islice(source.lines, start + 1, None)
    for number, cells in split_rows(below, separator, start + 1, name, len(header)):
        filled = max((place + 1 for place, cell in enumerate(cells) if cell.strip()), default=0)
        if filled == 0 or list(map(heading_key, cells)) == header:
            continue
        # An editor that trims lines takes an empty last cell with it.
        if filled > len(header) or len(cells) < needed - 1:
            raise InputError(
                f"{name}, line {number}: {len(cells)} cells under a header of {len(header)}. "
                "Give each row one cell for each column. If a cell holds a tab or a line break, "
                "save the table as CSV."
            )
        padded = chain(cells, [""] * len(header))
        yield Row(number, dict(zip(keys, padded, strict=False)))


def is_named_as_table(file: str) -> bool:
    return uncompressed_path(file).suffix.lower() in _SUFFIXES


def opens_with(head: list[str], columns: Sequence[str]) -> bool:
    """Whether a header at the top, under any title, names these columns."""
    top = list(islice((line for line in head if line.strip(f" {SEPARATORS}")), TITLE_ROWS))
    return _find_header(top, columns) is not None


def heading_key(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell)
    return re.sub(r'[\s_"]', "", cell).lower()


def distinct_keys(header: Sequence[str]) -> list[str]:
    """A repeated key gets its place added, so that no cell hides another."""
    return [key if header.count(key) == 1 else f"{key}#{at}" for at, key in enumerate(header)]


def find_separator(source: Source, is_table: bool = False) -> str | None:
    """Of a table with no known header: the mark that parts the most rows, and most into two.

    A file that is not known to be a table, by `is_table` or by its name, may well be prose.
    """
    head = [line[:_JUDGED_CHARACTERS] for line in source.head[:_LINES_SEARCHED] if line.strip()]
    is_table = is_table or uncompressed_path(source.name).suffix.lower() == ".csv"
    if not is_table and any("\t" in line for line in head):
        return "\t"
    fits = {}
    for mark in SEPARATORS:
        rows = csv.reader((line.replace("\r", " ") for line in head), delimiter=mark)
        widths = [width for row in rows if (width := sum(map(bool, row)))]
        # Prose has commas too, so there they must part nearly every row alike.
        if is_table or max(map(widths.count, set(widths) - {1}), default=0) > 0.7 * len(widths):
            fits[mark] = sum(width > 1 for width in widths), widths.count(2)
    if not fits:
        return None
    best = max(fits, key=fits.__getitem__)
    # Cells hold commas, but hardly ever tabs.
    if best == "\t" or 2 * fits.get("\t", (0, 0))[0] > len(head):
        return "\t"
    tied = [_SEPARATOR_NAMES[mark] for mark, fit in fits.items() if fit[1] and fit == fits[best]]
    if len(tied) > 1:
        raise InputError(
            f"{source.name}: either {' or '.join(tied)} could part its columns. "
            "Add a header, such as source;target."
        )
    return best


def usual_width(head: Iterable[str]) -> int:
    """How many cells most lines with a tab have."""
    return mode([line.count("\t") + 1 for line in head if "\t" in line] or [2])


def _find_header(head: list[str], columns: Sequence[str]) -> tuple[int, str, list[str]] | None:
    for start, line in enumerate(head):
        for separator in SEPARATORS:
            header = [heading_key(cell) for cell in line[:_JUDGED_CHARACTERS].split(separator)]
            if set(columns) <= set(header):
                return start, separator, header
    return None


def split_rows(
    lines: Iterable[str], separator: str, before: int, name: str, width: int | None = None
) -> Iterator[Cells]:
    """Each row and its line. The table's `width`, if known, settles doubtful quotes among tabs."""
    if separator == "\t":
        yield from _tabbed_rows(iter(lines), before, width)
        return
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, strict=True)
    try:
        for cells in reader:
            yield before + reader.line_num, cells
    except csv.Error as error:
        raise InputError(
            f"{name}, line {before + reader.line_num}: {error}. Check its quotes, or use tabs."
        ) from None


def _tabbed_rows(lines: Iterator[str], number: int, width: int | None) -> Iterator[Cells]:
    """Sentences open quotes that they never close, so only a wholly quoted cell is unquoted."""
    ahead: deque[str] = deque()
    while (line := ahead.popleft() if ahead else next(lines, None)) is not None:
        first, cells = number + 1, line.split("\t")
        number = first
        while count := _lines_to_close(cells[-1], ahead, lines):
            rest = ahead[count - 1].split("\t")
            if width and len(cells) + sum(map(bool, rest[1:])) > width:
                break
            middle = [ahead.popleft() for _ in range(count)][:-1]
            cells[-1:] = ["\n".join([cells[-1], *middle, rest[0]]), *rest[1:]]
            number += count
        yield first, _unquoted(cells, width)


def _lines_to_close(cell: str, ahead: deque[str], lines: Iterator[str]) -> int:
    """How many more lines a quoted cell runs over, or 0. Those that are read go into `ahead`."""
    if not (cell.startswith('"') and _CELL_PART.fullmatch(cell, 1)):
        return 0
    for count in range(_LINES_A_CELL):
        ahead.extend(islice(lines, int(count == len(ahead))))
        if count < len(ahead) and _CELL_END.match(ahead[count]):
            return count + 1
        if count == len(ahead) or not _CELL_PART.fullmatch(ahead[count]):
            break
    return 0


def _unquoted(cells: list[str], width: int | None) -> list[str]:
    """A tab between quotes is part of its cell only where the row would be too wide otherwise."""
    if width and len(cells) > width:
        joined = _TABBED_CELL.findall("\t".join(cells) + "\t")
        cells = joined if len(joined) == width else cells
    return [_unquote(cell) for cell in cells]


def _unquote(cell: str) -> str:
    match = _QUOTED_CELL.fullmatch(cell) if cell.startswith('"') else None
    return match[1].replace('""', '"') if match else cell
