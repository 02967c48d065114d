"""Parquet, as the records that JSON Lines would give. A record's line is its row."""

from collections.abc import Iterator
from itertools import count

from lexbuilder.errors import InputError
from lexbuilder.formats import files
from lexbuilder.formats.jsonl import Record
from lexbuilder.progress import Advance

# polars unpacks a whole group of rows for each slice of it, so slices are large.
_ROWS_AT_ONCE = 200_000


def records(file: str, advance: Advance) -> Iterator[tuple[int, Record]]:
    import polars as pl

    # An open file, since polars takes some names for patterns or web addresses.
    with files.seekable(file, advance) as data:
        try:
            table = pl.scan_parquet(data)
            # Pictures and sound are left where they lie.
            names = [name for name, kind in table.collect_schema().items() if _may_be_text(kind)]
            table = table.select(pl.selectors.by_name(names))
            for first in count(0, _ROWS_AT_ONCE):
                rows = table.slice(first, _ROWS_AT_ONCE).collect()
                yield from enumerate(rows.iter_rows(named=True), first + 1)
                if len(rows) < _ROWS_AT_ONCE:
                    return
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"{files.display_name(file)}: the Parquet file is damaged or cut short ({cause}). "
                "Fetch it again."
            ) from None


def _may_be_text(kind: object) -> bool:
    return not any(other in str(kind) for other in ("Binary", "Date", "Float"))
