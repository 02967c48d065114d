"""Read the rows of a spreadsheet program's own file."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from lexbuilder.errors import InputError
from lexbuilder.formats.files import display_name

MAX_UNPACKED_BYTES = 1_000_000_000
_OPENINGS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# The library allots memory for the whole rectangle that the filled cells span.
_BEYOND_COLUMN_AZ = re.compile(rb'\br="(?:[B-Z][A-Z]|[A-Z]{3})[0-9]+"[^>]*(?<!/)>')


def is_workbook(file: str) -> bool:
    with Path(file).open("rb") as opened:
        return opened.read(4) in _OPENINGS


def worksheets(file: str) -> Iterator[Iterator[list[str]]]:
    """Each worksheet's rows from the first, as text."""
    from python_calamine import CalamineError, CalamineWorkbook

    name = display_name(file)
    try:
        _check_size(file, name)
        with (
            Path(file).open("rb") as opened,
            CalamineWorkbook.from_filelike(opened) as book,
        ):
            for title in book.sheet_names:
                page = book.get_sheet_by_name(title, load_merged_cells=False)
                rows = page.to_python(skip_empty_area=False)
                yield (list(map(_text, cells)) for cells in rows)
    except (CalamineError, zipfile.BadZipFile, OSError) as error:
        raise InputError(
            f"{name}: it cannot be read as a spreadsheet ({error}). Save it as .xlsx, without a "
            "password."
        ) from None


def _check_size(file: str, name: str) -> None:
    if not zipfile.is_zipfile(file):
        return
    with zipfile.ZipFile(file) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{name}: unpacked, it has over {MAX_UNPACKED_BYTES:,} bytes. Divide it."
            )
        for part in (part for part in archive.namelist() if "worksheets/" in part):
            with archive.open(part) as xml:
                while chunk := xml.read(1 << 24):
                    if _BEYOND_COLUMN_AZ.search(chunk + xml.peek(200)):  # type: ignore[attr-defined]
                        raise InputError(f"{name}: it has cells beyond column AZ. Delete them.")


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
