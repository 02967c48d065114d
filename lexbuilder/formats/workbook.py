"""Read the rows of a spreadsheet program's own file: XLSX, ODS or XLS."""

from collections.abc import Iterator
from typing import Any

from lexbuilder.errors import InputError
from lexbuilder.formats import archives, files, office, worksheet_spans
from lexbuilder.formats.tables import Cells
from lexbuilder.progress import Advance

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
            worksheet_spans.check(part, file)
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


def _text(cell: object) -> str:
    if isinstance(cell, bool):  # What a spreadsheet makes of the words true and false.
        return str(cell).lower()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
