"""Find input files and read their lines, compressed or not."""

import io
import os
import stat
import sys
from collections.abc import Container, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from xopen import xopen

from lexbuilder.errors import InputError
from lexbuilder.progress import Advance
from lexbuilder.records.printable import printable

STDIN = "-"
MAX_LINE_CHARACTERS = 50_000_000
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


def find_files(paths: Iterable[str], ignored: Container[Path] = ()) -> list[str]:
    """The named files in order, each once. A folder stands for the visible files below it.

    Files whose resolved paths are `ignored` are left out of folders.
    """
    files = []
    for name in paths:
        try:
            if name != STDIN and stat.S_ISDIR(Path(name).stat().st_mode):
                files += _files_below(Path(name), ignored)
            else:
                files.append(name)
        except FileNotFoundError:
            raise InputError(f"{name}: no such file or folder. Check the path.") from None
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}. Check the path.") from None
    return list(dict.fromkeys(files))


def _files_below(folder: Path, ignored: Container[Path]) -> list[str]:
    files = [
        str(file)
        for file in sorted(folder.rglob("*"))
        if not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and file.is_file()
        and file.resolve() not in ignored
    ]
    if not files:
        raise InputError(f"{folder}: the folder holds no files. Name one with text in it.")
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
