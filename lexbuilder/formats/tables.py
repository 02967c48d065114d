"""Read a table as people save one: tabs, commas or semicolons, under a title, with gaps."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats.files import display_name, read_lines

_SEPARATORS = "\t,;|"
_LINES_SEARCHED = 50
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


def read_table(file: str, columns: Sequence[str], encoding: str) -> Iterator[Row]:
    """The rows under the first line that names all `columns`, in any order and letter case.

    Cells are keyed by the header's names in lower case, without spaces or underscores.
    """
    name = display_name(file)
    lines = read_lines(file, encoding)
    head = list(islice(lines, _LINES_SEARCHED))
    start, separator, header = _find_header(head, columns, name)
    # An empty or repeated name gets its place added, so that no cell hides another.
    keys = [key if header.count(key) == 1 else f"{key}#{at}" for at, key in enumerate(header)]
    needed = 1 + max(map(header.index, columns))
    for number, cells in split_rows(chain(head[start + 1 :], lines), separator, start + 1, name):
        filled = max((place + 1 for place, cell in enumerate(cells) if cell.strip()), default=0)
        if filled == 0 or list(map(_key, cells)) == header:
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


def _find_header(head: list[str], columns: Sequence[str], name: str) -> tuple[int, str, list[str]]:
    for start, line in enumerate(head):
        for separator in _SEPARATORS:
            header = [_key(cell) for cell in line.split(separator)]
            if set(columns) <= set(header):
                if twice := [column for column in columns if header.count(column) > 1]:
                    raise InputError(f"{name}: two columns are named {twice[0]!r}. Rename one.")
                return start, separator, header
    raise InputError(
        f"{name}: no header names the columns {', '.join(columns)}. Put one above the rows, "
        "with tabs or commas between the names."
    )


def _key(cell: str) -> str:
    return re.sub(r'[\s_"]', "", cell).lower()


def split_rows(
    lines: Iterable[str], separator: str, before: int, name: str
) -> Iterator[tuple[int, list[str]]]:
    if separator == "\t":
        # Sentences open quotes that they never close, so only a wholly quoted cell is unquoted.
        for number, line in enumerate(lines, before + 1):
            yield number, [_unquote(cell) for cell in line.split("\t")]
        return
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, strict=True)
    try:
        for cells in reader:
            yield before + reader.line_num, cells
    except csv.Error as error:
        raise InputError(
            f"{name}, line {before + reader.line_num}: {error}. Check its quotes, or use tabs."
        ) from None


def _unquote(cell: str) -> str:
    match = _QUOTED_CELL.fullmatch(cell) if cell.startswith('"') else None
    return match[1].replace('""', '"') if match else cell
