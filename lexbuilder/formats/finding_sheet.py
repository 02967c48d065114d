"""Write the findings of `check` as a workbook, in which every cell is text."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from python_calamine import CalamineError, CalamineWorkbook

from lexbuilder.errors import InputError
from lexbuilder.formats.lexicons.sheet_writer import MAX_ROWS, workbook, write_text
from lexbuilder.formats.output import whole_file
from lexbuilder.records.hints import Fault, Finding, by_term

_WORKSHEETS = ["Findings", "By term"]
_COLUMNS = {
    "file": 20, "line": 8, "unit": 10, "problem": 12, "word": 20, "sense_id": 9,
    "expected": 20, "found": 20, "source": 60, "target": 60,
}  # fmt: skip


def save(file: str, findings: Iterable[Finding]) -> None:
    """It replaces an earlier report, and no other file."""
    if Path(file).is_file() and not _is_report(file):
        raise InputError(f"{file} is there already, and is no earlier report. Name another file.")
    with whole_file(file) as out:
        write(out, findings)


def _is_report(file: str) -> bool:
    try:
        return CalamineWorkbook.from_path(file).sheet_names == _WORKSHEETS
    except CalamineError:
        return False


def write(out: BinaryIO, findings: Iterable[Finding]) -> None:
    """One worksheet has a row for each finding, and another counts them by term."""
    counts = Counter[tuple[str, Fault]]()
    with workbook(out) as book:
        text = book.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
        heading = book.add_format({"bold": True, "bg_color": "#E4E8EE"})
        page, summary = map(book.add_worksheet, _WORKSHEETS)
        for place, width in enumerate(_COLUMNS.values()):
            page.set_column(place, place, width)
        page.write_row(0, 0, list(_COLUMNS), heading)
        page.freeze_panes(1, 0)
        for row, finding in enumerate(findings, 1):
            if row > MAX_ROWS:
                raise InputError(f"A sheet holds {MAX_ROWS:,} findings. Use --json for more.")
            counts[finding.word, finding.problem] += 1
            for place, name in enumerate(_COLUMNS):
                write_text(page, row, place, str(getattr(finding, name) or ""), text)
        summary.set_column(0, 0, 30)
        summary.write_row(0, 0, ["word", *Fault], heading)
        for row, (word, own) in enumerate(by_term(counts), 1):
            write_text(summary, row, 0, word, text)
            summary.write_row(row, 1, own)
