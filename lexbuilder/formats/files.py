"""Find input files and read their lines, compressed or not."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from xopen import xopen

from lexbuilder.errors import InputError
from lexbuilder.progress import Advance
from lexbuilder.records.printable import printable

STDIN = "-"
MAX_LINE_CHARACTERS = 50_000_000
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


def find_files(paths: Iterable[str]) -> list[str]:
    """The named files, with each folder replaced by the visible files below it, in order."""
    files = []
    for name in paths:
        path = Path(name)
        if name != STDIN and path.is_dir():
            below = [
                str(file)
                for file in sorted(path.rglob("*"))
                if file.is_file() and not any(p[0] == "." for p in file.relative_to(path).parts)
            ]
            if not below:
                raise InputError(f"{name}: the folder holds no files. Name one with text in it.")
            files += below
        elif name == STDIN or path.exists():
            files.append(name)
        else:
            raise InputError(f"{name}: no such file or folder. Check the path.")
    return files


def display_name(file: str) -> str:
    """The file's name as it is stored and shown, even if it is not valid UTF-8."""
    return "stdin" if file == STDIN else printable(os.fsencode(file).decode(errors="replace"))


def uncompressed_path(file: str) -> Path:
    path = Path(display_name(file))
    return path.with_suffix("") if path.suffix.lower() in COMPRESSION_SUFFIXES else path


def total_bytes(files: list[str]) -> int | None:
    """None when a pipe is among the files."""
    if all(file != STDIN and Path(file).is_file() for file in files):
        return sum(Path(file).stat().st_size for file in files)
    return None


def read_lines(
    file: str, encoding: str = "utf-8", advance: Advance = lambda amount: None
) -> Iterator[str]:
    """Yield the lines without their ends, and report the bytes taken from disk to `advance`."""
    name = display_name(file)
    number = reported = 0
    try:
        with nullcontext(sys.stdin.buffer) if file == STDIN else Path(file).open("rb") as raw:
            # Undecodable bytes become lone surrogates, so that an error can name their line.
            stream = io.TextIOWrapper(xopen(raw, "rb", threads=0), encoding, "surrogateescape")
            while line := stream.readline(MAX_LINE_CHARACTERS + 1):
                number += 1
                line = line.removesuffix("\n")
                if len(line) > MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{name}, line {number}: longer than {MAX_LINE_CHARACTERS:,} characters. "
                        "Put each paragraph on a line of its own."
                    )
                if not line.isascii():
                    line.encode()
                    line = line.removeprefix("\ufeff")
                yield line
                if number % 2000 == 0 and raw.seekable():
                    advance(raw.tell() - reported)
                    reported = raw.tell()
            if raw.seekable():
                advance(raw.tell() - reported)
    except UnicodeError:
        raise InputError(
            f"{name}, line {max(number, 1)}: not {encoding} text. If it is text, name its "
            "encoding with --encoding (such as cp1252 or utf-16); if not, save it as plain text."
        ) from None
    except LookupError:
        raise InputError(f"No encoding {encoding!r}. Try utf-8, cp1252 or utf-16.") from None
    except Exception as error:
        # Each decompression library has an error class of its own, with no common base.
        if isinstance(error, InputError):
            raise
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{name}: {error.strerror}. Check that it can be read.") from None
        raise InputError(
            f"{name}: the archive is damaged or cut short ({error}). Fetch or compress it again."
        ) from None
