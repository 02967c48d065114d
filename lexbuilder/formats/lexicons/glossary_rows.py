"""Divide a glossary into rows and find its header, if it has one."""

import csv
import re
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats.files import Source, display_name, read_lines
from lexbuilder.formats.language_names import known_tag
from lexbuilder.formats.lexicons.glossary_columns import (
    Heading,
    heading,
    is_header,
    only_unexpected,
)
from lexbuilder.formats.tables import SEPARATORS, find_separator, split_rows, usual_width
from lexbuilder.records.exchange import Omissions

_LINES_JUDGED = 50
_LINES_ABOVE_HEADER = 5
_SEPARATOR_HINT = re.compile(r'"?sep=.')  # Excel's.


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(
    file: str, lang: str | None, to: str | None, encoding: str, omitted: Omissions
) -> tuple[Row | None, list[Row]]:
    """The header, and the rows under it that are neither empty nor comments."""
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
            if _is_a_row(header, headings, rows):
                return None, _uncommented([header, *rows], lines, omitted)
            # In another column than a term's, # may well open a number.
            opens_with_term = headings[0] and headings[0].field == "term"
            return header, _uncommented(rows, lines, omitted) if opens_with_term else rows
    filled = filled[bool(_SEPARATOR_HINT.match(lines[filled[0]])) :] or filled
    head = [lines[at] for at in filled if not _is_comment(lines[at])][:_LINES_JUDGED]
    separator = find_separator(Source(name, head, iter(head)), is_table=True) or "\t"
    if 2 * sum(_is_pair(line, separator) for line in head) < len(head):
        raise InputError(
            f"{name}: most lines have one column. Part source and target with a tab or a comma."
        )
    rows = _rows(lines, filled[0], separator, name, usual_width(head))
    return None, _uncommented(rows, lines, omitted)


def end_in_languages(rows: list[Row]) -> bool:
    """DeepL's CSV glossaries have no header, and add two language codes to each pair."""
    ends = ([cell for cell in row.cells[2:] if cell.strip()] for row in rows)
    return all(len(end) == 2 and all(map(known_tag, end)) for end in ends)


def _is_a_row(header: Row, headings: list[Heading | None], rows: list[Row]) -> bool:
    """Whether the languages that make a line look like a header are what their columns hold."""
    places = [at for at, found in enumerate(headings) if found and found.language]
    below = next((row.cells for row in rows if row.cells != header.cells), [])
    hold_languages = all(at < len(below) and known_tag(below[at]) for at in places)
    beside_terms = 1 < len(places) <= len(headings) - 2
    return (beside_terms and hold_languages) or end_in_languages([header, *rows])


def _uncommented(rows: list[Row], lines: list[str], omitted: Omissions) -> list[Row]:
    """A quoted cell is no comment. Those that look like pairs are named, in case they are."""
    kept = []
    for row in rows:
        if not (_is_comment(row.cells[0]) and _is_comment(lines[row.line - 1])):
            kept.append(row)
        elif any(row.cells[1:]):
            omitted.add("lines that # makes comments", row.cells[0])
    return kept


def _is_comment(line: str) -> bool:
    """As in OmegaT's glossaries."""
    return line.lstrip(" ").startswith("#")


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _is_pair(line: str, separator: str) -> bool:
    return sum(map(bool, _cells(line, separator))) > 1


def _rows(lines: list[str], start: int, separator: str, name: str, width: int) -> list[Row]:
    rows = split_rows(lines[start:], separator, start, name, width)
    return [Row(line, cells) for line, cells in rows if any(map(str.strip, cells))]
