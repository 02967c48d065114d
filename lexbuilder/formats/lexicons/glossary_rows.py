"""Divide a glossary into tables of rows, and find the header of each, if it has one."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats import workbook
from lexbuilder.formats.files import Source, display_name, read_lines
from lexbuilder.formats.language_names import known_tag
from lexbuilder.formats.lexicons.glossary_columns import (
    Heading,
    heading,
    is_header,
    only_unexpected,
)
from lexbuilder.formats.lexicons.other_tables import refuse_prose
from lexbuilder.formats.tables import SEPARATORS, find_separator, split_rows, usual_width
from lexbuilder.records.exchange import Omissions

_LINES_JUDGED = 50
_LINES_ABOVE_HEADER = 5
_SEPARATOR_HINT = re.compile(r'"?sep=.')  # Excel's.


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    """The `rows` are neither empty nor comments. `name` says where it is, for errors.

    `may_have_notes` where a cell that is left over cannot be the rest of a term.
    """

    name: str
    header: Row | None
    rows: list[Row]
    may_have_notes: bool = False


def read_tables(
    file: str, lang: str | None, to: str | None, encoding: str, omitted: Omissions
) -> list[Table]:
    """A text file is one table. Beside a worksheet with a header, those with none are left out."""
    if not workbook.is_workbook(file):
        return [_from_lines(file, lang, to, encoding, omitted)]
    tables = {
        title: _from_cells(workbook.place(file, title), rows, lang, to, omitted)
        for title, cells in workbook.worksheets(file)
        if (rows := [Row(*row) for row in cells])
    }
    headed = [table for table in tables.values() if table.header]
    for title in (title for title, table in tables.items() if headed and not table.header):
        omitted.add("worksheets with no header", title)
    return headed or list(tables.values())


def _from_cells(
    name: str, rows: list[Row], lang: str | None, to: str | None, omitted: Omissions
) -> Table:
    for place, header in enumerate(rows[: _LINES_ABOVE_HEADER + 1]):
        above, below = [row.cells for row in rows[:place]], rows[place + 1 :]
        headings = _headings(header.cells, above, lang, to)
        if headings and not _is_a_row(header, headings, below):
            for cells in above:
                omitted.add("lines above the header", " ".join(filter(None, cells)))
            return Table(name, header, below)
    return Table(name, None, rows, may_have_notes=True)


def _from_lines(
    file: str, lang: str | None, to: str | None, encoding: str, omitted: Omissions
) -> Table:
    name, lines = display_name(file), list(read_lines(file, encoding))
    filled = [at for at, line in enumerate(lines) if line.strip(SEPARATORS + ' "')]
    if not filled:
        raise InputError(f"{name}: it holds no terms. Check the path.")
    for place, start in enumerate(filled[: _LINES_ABOVE_HEADER + 1]):
        for separator in SEPARATORS:
            header = Row(start + 1, _cells(lines[start], separator))
            above = [_cells(lines[at], separator) for at in filled[:place]]
            if not (headings := _headings(header.cells, above, lang, to)):
                continue
            rows = _rows(lines, start + 1, separator, name, len(headings))
            for at in filled[:place]:
                omitted.add("lines above the header", lines[at].strip(SEPARATORS))
            if _is_a_row(header, headings, rows):
                return Table(name, None, _uncommented([header, *rows], lines, omitted))
            # In another column than a term's, # may well open a number.
            opens_with_term = headings[0] and headings[0].field == "term"
            rows = _uncommented(rows, lines, omitted) if opens_with_term else rows
            return Table(name, header, rows)
    filled = filled[bool(_SEPARATOR_HINT.match(lines[filled[0]])) :] or filled
    head = [lines[at] for at in filled if not _is_comment(lines[at])][:_LINES_JUDGED]
    refuse_prose(head, name)
    separator = find_separator(Source(name, head, iter(head)), is_table=True) or "\t"
    if 2 * sum(_is_pair(_cells(line, separator)) for line in head) < len(head):
        raise InputError(
            f"{name}: most lines have one column, so it is no glossary. One has a term, a tab or "
            "a comma, and a translation on each line."
        )
    rows = _rows(lines, filled[0], separator, name, usual_width(head))
    return Table(name, None, _uncommented(rows, lines, omitted), separator == "\t")


def _headings(
    cells: list[str], above: Sequence[list[str]], lang: str | None, to: str | None
) -> list[Heading | None]:
    """Empty unless the row is a header."""
    headings = [heading(cell, lang, to) for cell in cells]
    is_terms = any(map(_is_pair, above)) and only_unexpected(headings, lang, to)
    return headings if is_header(headings) and not is_terms else []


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


def _is_pair(cells: list[str]) -> bool:
    return sum(map(bool, cells)) > 1


def _rows(lines: list[str], start: int, separator: str, name: str, width: int) -> list[Row]:
    rows = split_rows(lines[start:], separator, start, name, width)
    return [Row(line, cells) for line, cells in rows if any(map(str.strip, cells))]
