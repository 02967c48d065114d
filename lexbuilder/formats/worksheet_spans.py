"""Refuse a small spreadsheet that would fill the memory.

The library that reads them holds the whole rectangle that a worksheet's filled cells span.
"""

import re
from collections.abc import Iterator

from lexbuilder.errors import InputError
from lexbuilder.formats import files
from lexbuilder.formats.archives import Member
from lexbuilder.formats.xml_stream import XmlReader

# An XLSX worksheet that ends by column AZ may be as long as Excel allows.
MAX_CELLS = 10_000_000
MAX_REPEATED_CHARACTERS = 100_000_000
_BEYOND_COLUMN_AZ = re.compile(rb'\br="([B-Z][A-Z]|[A-Z]{3,9})[0-9]+"[^<>]*(?<!/)>')
_ROW = re.compile(rb'\br="[A-Z]+([0-9]{1,12})"[^<>]*(?<!/)>')
_FAR_ROW = re.compile(rb'\br="[A-Z]+[2-9][0-9]{6}|\br="[A-Z]+[1-9][0-9]{7}')
_OVERLAP = 200


def check(part: Member, file: str) -> None:
    """Reading each part through also shows that it is no larger than its archive says."""
    if part.info.filename == "content.xml":
        is_vast = any(_OpenDocument(part).read())
    elif "worksheets/" in part.info.filename:
        is_vast = _is_vast(part)
    else:
        is_vast = not all(files.read_chunks(part))
    if is_vast:
        raise InputError(
            f"{files.display_name(file)}: it has cells far below the rest or far beyond column AZ, "
            "or repeats one a vast number of times. Delete them, or save it as CSV."
        )


def _is_vast(sheet: Member) -> bool:
    columns = 0
    for xml in _overlapping(sheet):
        if _FAR_ROW.search(xml):
            return True
        for letters in set(_BEYOND_COLUMN_AZ.findall(xml)):
            columns = max(columns, sum(26**at * (c - 64) for at, c in enumerate(letters[::-1])))
    rows = (int(row) for xml in _overlapping(sheet) for row in _ROW.findall(xml))
    return bool(columns) and any(row * columns > MAX_CELLS for row in rows)


def _overlapping(part: Member) -> Iterator[bytes]:
    before = b""
    for chunk in files.read_chunks(part):
        yield before + chunk
        before = chunk[-_OVERLAP:]


class _OpenDocument(XmlReader[bool]):
    """Yields True on passing a limit. ODS writes like rows and cells once, with their number."""

    def __init__(self, part: Member) -> None:
        super().__init__(part, ["document-content"], "Save it again")
        self._earlier_cells = self._height = self._width = self._repeated = 0
        self._row = self._column = 0
        self._rows = self._columns = 1

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table":
            self._earlier_cells += self._height * self._width
            self._row = self._height = self._width = 0
        elif tag == "table-row":
            self._rows, self._column = _times(attributes, "rows"), 0
            self._row += self._rows
        elif tag in ("table-cell", "covered-table-cell"):
            self._columns = _times(attributes, "columns")
            self._column += self._columns
            if "office:value-type" in attributes or "table:formula" in attributes:
                self._height, self._width = self._row, max(self._width, self._column)
                self.text("".join(attributes.values()))

    def text(self, text: str) -> None:
        self._repeated += len(text) * (self._rows * self._columns - 1)
        cells = self._earlier_cells + self._height * self._width
        if cells > MAX_CELLS or self._repeated > MAX_REPEATED_CHARACTERS:
            self.done.append(True)

    def closed(self, tag: str) -> None:
        """Only openings and text count."""


def _times(attributes: dict[str, str], what: str) -> int:
    written = attributes.get(f"table:number-{what}-repeated", "")
    return int(written[:18]) if written.isdecimal() else 1
