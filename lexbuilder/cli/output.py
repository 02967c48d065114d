"""Print JSON, tables and styled lines. Users' text is never read as markup."""

import shutil
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import Any

import orjson
import typer
from rich.cells import cell_len

from lexbuilder.records.printable import printable

_ROWS_MEASURED = 1000
_PIPED_WIDTH = 120


def json_text(value: Any, indent: bool = True) -> str:
    return orjson.dumps(value, _plain, orjson.OPT_INDENT_2 if indent else None).decode()


def print_json(value: Any) -> None:
    print(json_text(value))


def print_json_array(items: Iterable[Any]) -> None:
    """An item a line, so that a long array streams."""
    opening = "["
    for item in items:
        print(opening, json_text(item, indent=False), sep="\n", end="")
        opening = ","
    print("[]" if opening == "[" else "\n]")


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Aligned columns, numbers to the right. The first rows set the widths, and the rest stream."""
    rest = iter(rows)
    first = list(islice(rest, _ROWS_MEASURED))
    columns = range(len(header))
    widths = [max(cell_len(cell(row[i])) for row in [header, *first]) for i in columns]
    numeric = [any(isinstance(row[i], int | float) for row in first) for i in columns]

    def line(row: Sequence[Any]) -> str:
        return "  ".join(pad(cell(row[i]), widths[i], numeric[i]) for i in columns).rstrip()

    typer.echo(bold(line(header)))
    for row in chain(first, rest):
        print(line(row))


def cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, bytes):
        return f"<{len(value)} bytes>"
    return "" if value is None else printable(str(value))


def pad(text: str, cells: int, right: bool = False) -> str:
    spaces = " " * (cells - cell_len(text))
    return spaces + text if right else text + spaces


def screen_width() -> int:
    return max(shutil.get_terminal_size().columns, 60) if sys.stdout.isatty() else _PIPED_WIDTH


def bold(text: str) -> str:
    return typer.style(text, bold=True)


def dim(text: str) -> str:
    return typer.style(text, dim=True)


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def hint(message: str) -> None:
    """Advice goes to standard error, and leaves the result clean."""
    sys.stdout.flush()
    typer.echo(dim(message), err=True)


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value.is_finite() and value == int(value) else float(value)
    return value.hex() if isinstance(value, bytes) else str(value)
