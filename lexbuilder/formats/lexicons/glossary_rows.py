"""Divide a glossary into rows and find its header, if it has one."""

import csv
import re
from itertools import dropwhile
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats.files import Source, display_name, read_lines
from lexbuilder.formats.language_names import known_tag
from lexbuilder.formats.lexicons.glossary_columns import heading, is_header, only_unexpected
from lexbuilder.formats.tables import SEPARATORS, find_separator, split_rows, usual_width
from lexbuilder.records.exchange import Omissions

_LINES_JUDGED = 50
_LINES_ABOVE_HEADER = 5
# Excel's hint of the separator, and the "# -*- coding" line of OmegaT.
_PREAMBLE = re.compile(r'"?sep=.|#\s')


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(
    file: str, lang: str | None, to: str | None, encoding: str, omitted: Omissions
) -> tuple[Row | None, list[Row]]:
    """The header, and the rows under it that are not empty."""
    name, lines = display_name(file), list(read_lines(file, encoding))
    filled = [at for at, line in enumerate(lines) if line.strip(SEPARATORS + ' "')]
    if not filled:
        raise InputError(f"{name}: it holds no terms. Check the path.")
    for place, start in enumerate(filled[: _LINES_ABOVE_HEADER + 1]):
        for separator in SEPARATORS:
            cells = _cells(lines[start], separator)
            headings = [heading(cell, lang, to) for cell in cells]
            under_pair = any(_is_pair(lines[above], separator) for above in filled[:place])
            if not is_header(headings) or (under_pair and only_unexpected(headings, lang, to)):
                continue
            header = Row(start + 1, cells)
            rows = _rows(lines, start + 1, separator, name, len(cells))
            for above in filled[:place]:
                omitted.add("lines above the header", lines[above].strip(SEPARATORS))
            return (None, [header, *rows]) if end_in_languages([header, *rows]) else (header, rows)
    filled = list(dropwhile(lambda at: _PREAMBLE.match(lines[at]), filled)) or filled
    head = [lines[at] for at in filled[:_LINES_JUDGED]]
    separator = find_separator(Source(name, head, iter(head)), is_table=True) or "\t"
    if 2 * sum(_is_pair(line, separator) for line in head) < len(head):
        raise InputError(
            f"{name}: most lines have one column. Part source and target with a tab or a comma."
        )
    return None, _rows(lines, filled[0], separator, name, usual_width(head))


def end_in_languages(rows: list[Row]) -> bool:
    """DeepL's CSV glossaries have no header, and add two language codes to each pair."""
    return all(len(row.cells) == 4 and all(map(known_tag, row.cells[2:])) for row in rows)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _is_pair(line: str, separator: str) -> bool:
    return sum(map(bool, _cells(line, separator))) > 1


def _rows(lines: list[str], start: int, separator: str, name: str, width: int) -> list[Row]:
    rows = split_rows(lines[start:], separator, start, name, width)
    return [Row(line, cells) for line, cells in rows if any(map(str.strip, cells))]
