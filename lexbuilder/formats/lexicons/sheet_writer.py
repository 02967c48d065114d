"""Write a review sheet, in which every cell is text."""

import csv
import io
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from lexbuilder.errors import InputError
from lexbuilder.formats.lexicons import sheet
from lexbuilder.formats.lexicons.cells import guard
from lexbuilder.records.exchange import Languages, Omissions
from lexbuilder.records.results import Entry

MAX_ROWS = 1_048_575
_MAX_CELL_CHARACTERS = 32_767
_HELP = [
    "Each row is one sense of a word. The examples show it, with the word in [brackets].",
    "Under decision, choose approve or reject. A row with no decision keeps its status.",
    "You may edit the yellow cells. Edits to the others are not read.",
    "Translations are parted by semicolons, best first. Delete wrong ones, and add missing ones.",
    "Approving a sense approves the translations in its row. Grammar goes in braces: usine {f}.",
    "You may sort, filter and delete rows. Keep the headings, and the columns sense_id and stamp.",
]


def write_csv(out: BinaryIO, entries: Iterable[Entry], languages: Languages, _: Omissions) -> None:
    """The byte-order mark tells Excel that this is UTF-8."""
    text = io.TextIOWrapper(out, "utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(column.name for column in sheet.columns(languages.targets))
    for cells in _rows(entries, languages):
        writer.writerow(guard(cell, numbers=True) for cell in cells)
    text.detach()


def write_xlsx(
    out: BinaryIO, entries: Iterable[Entry], languages: Languages, omitted: Omissions
) -> None:
    columns = sheet.columns(languages.targets)
    with workbook(out) as book:
        page = book.add_worksheet("Review")
        text = {
            "num_format": "@",
            "valign": "top",
            "text_wrap": True,
            "border": 1,
            "border_color": "#DDDDDD",
        }
        plain, editable = book.add_format(text), book.add_format(text | {"bg_color": "#FFF9DB"})
        stamp = book.add_format({"num_format": "@", "font_color": "#999999", "align": "fill"})
        heading = book.add_format({"num_format": "@", "bold": True, "bg_color": "#E4E8EE"})
        styles = [editable if column.is_editable else plain for column in columns[:-1]] + [stamp]
        for place, column in enumerate(columns):
            page.set_column(place, place, column.width)
            page.write_string(0, place, column.name, heading)
        number = 0
        for number, cells in enumerate(_rows(entries, languages), 1):
            if number > MAX_ROWS:
                raise InputError(f"A sheet holds {MAX_ROWS:,} senses. Choose some with filters.")
            for place, (cell, style) in enumerate(zip(cells, styles, strict=True)):
                if len(cell) > _MAX_CELL_CHARACTERS:
                    omitted.add("the ends of cells too long for a spreadsheet", cells[0])
                write_text(page, number, place, cell, style)
        decision = [column.name for column in columns].index("decision")
        choices = {"validate": "list", "source": list(sheet.DECISIONS)}
        page.data_validation(1, decision, max(number, 1), decision, choices)
        page.autofilter(0, 0, number, len(columns) - 1)
        page.freeze_panes(1, 2)
        notes = book.add_worksheet("How to review")
        notes.set_column(0, 0, 100)
        notes.write_column(0, 0, _HELP)


def write_text(page: Any, row: int, column: int, cell: str, style: Any) -> None:
    if cell.startswith("<r>") and cell.endswith("</r>"):
        cell += " "  # The library would take it for its own rich-text markup.
    if cell:
        page.write_string(row, column, cell[:_MAX_CELL_CHARACTERS], style)
    else:
        page.write_blank(row, column, None, style)


@contextmanager
def workbook(out: BinaryIO) -> Iterator[Any]:
    """On a full disk the library hides the error, and leaves an open archive and its own files."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    packed = io.BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
        yield book
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0].with_traceback(None) from None
    out.write(packed.getbuffer())


def _rows(entries: Iterable[Entry], languages: Languages) -> Iterator[list[str]]:
    """Two exports of the same rows are two sheets, and neither is a later version of the other."""
    sheet_id = secrets.token_hex(4)
    return (sheet.row(e, s, languages.targets, sheet_id) for e in entries for s in e.senses)
