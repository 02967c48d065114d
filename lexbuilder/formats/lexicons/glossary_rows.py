"""Divide a glossary into rows and find its header, if it has one."""

import csv
import re
from itertools import dropwhile
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats.files import display_name, read_lines
from lexbuilder.formats.language_names import known_tag
from lexbuilder.formats.lexicons.glossary_columns import heading, is_header, only_unexpected
from lexbuilder.formats.tables import SEPARATORS, split_rows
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
            header, rows = Row(start + 1, cells), _rows(lines, start + 1, separator, name)
            for above in filled[:place]:
                omitted.add("lines above the header", lines[above].strip(SEPARATORS))
            return (None, [header, *rows]) if end_in_languages([header, *rows]) else (header, rows)
    filled = list(dropwhile(lambda at: _PREAMBLE.match(lines[at]), filled)) or filled
    separator = _separator([lines[at] for at in filled[:_LINES_JUDGED]], name)
    return None, _rows(lines, filled[0], separator, name)


def end_in_languages(rows: list[Row]) -> bool:
    """DeepL's CSV glossaries have no header, and add two language codes to each pair."""
    return all(len(row.cells) == 4 and all(map(known_tag, row.cells[2:])) for row in rows)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _is_pair(line: str, separator: str) -> bool:
    return sum(map(bool, _cells(line, separator))) > 1


def _separator(head: list[str], name: str) -> str:
    """The mark that parts the most rows. Terms hold commas, but hardly ever tabs."""
    fits = {mark: sum(_is_pair(line, mark) for line in head) for mark in SEPARATORS}
    best, second = sorted(fits, key=fits.__getitem__, reverse=True)[:2]
    if 2 * fits["\t"] > len(head) or fits["\t"] == fits[best] > 0:
        return "\t"
    if 2 * fits[best] < len(head):
        raise InputError(
            f"{name}: most lines have one column. Part source and target with a tab or a comma."
        )
    if fits[best] == fits[second]:
        raise InputError(
            f"{name}: either {best!r} or {second!r} could part its columns. "
            "Add a header, such as source;target."
        )
    return best


def _rows(lines: list[str], start: int, separator: str, name: str) -> list[Row]:
    rows = _quoted_rows(lines, start) if separator == "\t" else None
    rows = rows or [Row(*row) for row in split_rows(lines[start:], separator, start, name)]
    return [row for row in rows if any(map(str.strip, row.cells))]


def _quoted_rows(lines: list[str], start: int) -> list[Row] | None:
    """Tab-separated rows as spreadsheets save them, with line breaks inside quotes.

    None where the quotes do not pair up within cells, and so belong to the text.
    """
    reader = csv.reader((line + "\n" for line in lines[start:]), delimiter="\t", strict=True)
    try:
        rows = [Row(start + reader.line_num, cells) for cells in reader]
    except csv.Error:
        return None
    return None if any("\t" in "".join(row.cells) for row in rows) else rows
