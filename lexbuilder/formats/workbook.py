"""Read the rows of a spreadsheet program's own file: XLSX, ODS or XLS."""

import re
from collections.abc import Iterator
from typing import Any

from lexbuilder.errors import InputError
from lexbuilder.formats import archives, files, office
from lexbuilder.formats.archives import Member
from lexbuilder.formats.tables import Cells
from lexbuilder.progress import Advance

# The library allots memory for the whole rectangle that the filled cells span.
MAX_WIDE_CELLS = 10_000_000
_BEYOND_COLUMN_AZ = re.compile(rb'\br="([B-Z][A-Z]|[A-Z]{3,9})[0-9]+"[^<>]*(?<!/)>')
_ROW = re.compile(rb'\br="[A-Z]+([0-9]{1,12})"[^<>]*(?<!/)>')
_FAR_ROW = re.compile(rb'\br="[A-Z]+([2-9][0-9]{6}|[1-9][0-9]{7,11})"')
_OVERLAP = 200
_OPENINGS = (archives.OPENING, b"\xd0\xcf\x11\xe0")


def is_workbook(file: str) -> bool:
    return files.opening_bytes(file).startswith(_OPENINGS)


def place(file: str, title: str) -> str:
    """How a message names a worksheet."""
    return f"{files.display_name(file)}, sheet {title!r}"


def worksheets(
    file: str, advance: Advance = lambda amount: None
) -> Iterator[tuple[str, Iterator[Cells]]]:
    """Each visible worksheet's name, and its rows that are not empty, as text."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with office.opened(file, advance) as (data, parts):
        for part in parts:
            _check_span(part, file)
        data.seek(0)
        try:
            with CalamineWorkbook.from_filelike(data) as book:
                for one in book.sheets_metadata:
                    if (one.typ, one.visible) == (
                        SheetTypeEnum.WorkSheet,
                        SheetVisibleEnum.Visible,
                    ):
                        page = book.get_sheet_by_name(one.name, load_merged_cells=False)
                        yield one.name, _rows(page)
        except BaseException as error:
            # A fault in the library comes as a PanicException, a class that cannot be imported.
            if not (isinstance(error, CalamineError) or type(error).__name__ == "PanicException"):
                raise
            raise InputError(
                f"{files.display_name(file)}: it cannot be read as a spreadsheet ({error}). "
                "Save it as .xlsx, without a password."
            ) from None


def _rows(page: Any) -> Iterator[Cells]:
    """The library gives every row from the first, and the columns from the first filled one."""
    for number, row in enumerate(page.iter_rows() if page.start else (), 1):
        cells = list(map(_text, row))
        if any(map(str.strip, cells)):
            yield number, cells


def _check_span(part: Member, file: str) -> None:
    """Reading each part through also shows that it is no larger than the archive says."""
    is_sheet, columns, rows = "worksheets/" in part.info.filename, 0, 0
    for xml in _overlapping(part):
        for letters in set(_BEYOND_COLUMN_AZ.findall(xml)) if is_sheet else ():
            columns = max(columns, sum(26**at * (c - 64) for at, c in enumerate(letters[::-1])))
        rows = max([rows, *map(int, _FAR_ROW.findall(xml) if is_sheet else ())])
    for xml in _overlapping(part) if columns else ():
        rows = max([rows, *map(int, _ROW.findall(xml))])
    if rows * columns > MAX_WIDE_CELLS or (rows and not columns):
        raise InputError(
            f"{files.display_name(file)}: it has cells far below the rest, or far beyond column "
            "AZ. Delete them."
        )


def _overlapping(part: Member) -> Iterator[bytes]:
    before = b""
    for chunk in files.read_chunks(part):
        yield before + chunk
        before = chunk[-_OVERLAP:]


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
