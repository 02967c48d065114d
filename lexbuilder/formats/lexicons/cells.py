"""Keep a spreadsheet from reading a cell of text as a formula, a number or a date."""

import re

# Spreadsheets skip leading spaces, and some take the full-width signs too.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_VALUE = re.compile(
    rf"[\s(.,$€£¥]*\d|\s*({_MONTH}[\s./-]*\d|(true|false|#[a-z/0]+[!?]?)\s*$)", re.IGNORECASE
)


def guard(cell: str, numbers: bool = False) -> str:
    """The cell behind an apostrophe, if it needs one.

    >>> [guard(cell) for cell in ("=1+1", "-ing", "'tis", "007")]
    ["'=1+1", "'-ing", "'tis", '007']
    >>> [guard(cell, numbers=True) for cell in ("007", "3/4", "true", "May 1", "may")]
    ["'007", "'3/4", "'true", "'May 1", 'may']
    """
    # A cell that looks guarded already is guarded again, so that it comes back as it was.
    return f"'{cell}" if _is_risky(cell.lstrip("'"), numbers or cell.startswith("'")) else cell


def unguard(cell: str) -> str:
    """Undo `guard`. An apostrophe that belongs to a word, as in 'tis, stays."""
    return cell[1:] if cell.startswith("'") and _is_risky(cell.lstrip("'"), True) else cell


def _is_risky(cell: str, numbers: bool) -> bool:
    return bool(_FORMULA.match(cell) or (numbers and _VALUE.match(cell)))
