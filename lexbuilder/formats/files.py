"""Find input files and read their lines, compressed or not."""

import io
import os
import queue
import re
import stat
import sys
import threading
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

from xopen import xopen

from lexbuilder.errors import InputError
from lexbuilder.progress import Advance
from lexbuilder.records.printable import printable

STDIN = "-"
MAX_LINE_CHARACTERS = 50_000_000
MAX_SENTENCE_TOKENS = 2_000_000
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_HEAD_LINES = 1000
_HEAD_CHARACTERS = 1_000_000
_NOT_TEXT = {
    "a PDF file (.pdf)": r"%PDF-",
    "a Word file (.docx), a spreadsheet or another zip archive": r"PK\x03\x04",
    "a Word file (.doc) or a spreadsheet": r"..\x11.{1,3}\x1a",
    "a tar archive": r".{100,257}\x00ustar",
    "UTF-16 (add --encoding utf-16-le or utf-16-be) or binary data": r"([^\x00]?\x00){3}",
}


class Source(NamedTuple):
    """An open file. `lines` are all of its lines, and `head` the first, to judge it by."""

    name: str
    head: list[str]
    lines: Iterator[str]

    @classmethod
    def open(
        cls,
        file: str,
        encoding: str,
        advance: Advance = lambda amount: None,
        newline: str | None = None,
    ) -> "Source":
        lines, head, size = read_lines(file, encoding, advance, newline), [], 0
        for line in islice(lines, _HEAD_LINES):
            head.append(line)
            if (size := size + len(line)) > _HEAD_CHARACTERS:
                break
        return cls(display_name(file), head, chain(head, lines))

    @property
    def title(self) -> str:
        return uncompressed_path(self.name).name


def check_sentence(tokens: int, name: str, line: int) -> None:
    if tokens > MAX_SENTENCE_TOKENS:
        raise InputError(
            f"{name}, line {line}: a sentence has over {MAX_SENTENCE_TOKENS:,} tokens. "
            "Mark where its sentences end."
        )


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


def can_reread(file: str) -> bool:
    """False for a pipe."""
    return file != STDIN and Path(file).is_file()


def total_bytes(files: list[str]) -> int | None:
    """None when a pipe is among the files."""
    if all(map(can_reread, files)):
        return sum(Path(file).stat().st_size for file in files)
    return None


def read_lines(
    file: str,
    encoding: str = "utf-8",
    advance: Advance = lambda amount: None,
    newline: str | None = None,
) -> Iterator[str]:
    """Yield the lines without their ends, and report the bytes taken from disk to `advance`."""
    name = display_name(file)
    number = 0
    with _opened(file, advance) as (data, report):
        try:
            # Undecodable bytes become lone surrogates, so that an error can name their line.
            stream = io.TextIOWrapper(data, encoding, "surrogateescape", newline)
            while line := stream.readline(MAX_LINE_CHARACTERS + 1):
                number += 1
                line = line.removesuffix("\n").removesuffix("\r")
                if number == 1:
                    _refuse_binary(name, line)
                if len(line) > MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{name}, line {number}: longer than {MAX_LINE_CHARACTERS:,} characters. "
                        "Put each paragraph on a line of its own."
                    )
                if not line.isascii():
                    line.encode()
                    line = line.removeprefix("\ufeff")
                yield line
                if number % 2000 == 0:
                    report()
            report()
        except UnicodeError:
            raise InputError(
                f"{name}, line {max(number, 1)}: not {encoding} text. If it is text, name its "
                "encoding with --encoding (such as cp1252 or utf-16); if not, save it as "
                "plain text."
            ) from None
        except LookupError:
            raise InputError(f"No encoding {encoding!r}. Try utf-8, cp1252 or utf-16.") from None


def _refuse_binary(name: str, first_line: str) -> None:
    for kind, opening in _NOT_TEXT.items():
        if re.match(opening, first_line):
            raise InputError(f"{name}: this is {kind}. Save its text as a plain text file.")


def read_chunks(file: str, advance: Advance = lambda amount: None) -> Iterator[bytes]:
    with _opened(file, advance) as (data, report):
        while chunk := data.read(1 << 18):
            yield chunk
            report()


def lines_as_they_come(file: str, encoding: str, most: int) -> Iterator[list[str]]:
    """Batches of the lines that are ready, so that a program on a pipe is not kept waiting."""
    if can_reread(file):
        lines = read_lines(file, encoding)
        yield from iter(lambda: list(islice(lines, most)), [])
        return
    ready: queue.Queue[str | Exception | None] = queue.Queue(most)

    def read() -> None:
        try:
            for line in read_lines(file, encoding):
                ready.put(line)
            ready.put(None)
        except Exception as error:
            ready.put(error)

    threading.Thread(target=read, daemon=True).start()
    while True:
        batch = [ready.get()]
        batch += [ready.get() for _ in range(ready.qsize())]
        yield [line for line in batch if isinstance(line, str)]
        if isinstance(batch[-1], Exception):
            raise batch[-1]
        if batch[-1] is None:
            return


def _stdin() -> IO[bytes]:
    """With a buffer of its own: Python aborts at exit if a thread is waiting in sys.stdin's."""
    shared = sys.stdin.buffer
    return io.BufferedReader(shared.raw) if isinstance(shared, io.BufferedReader) else shared


@contextmanager
def _opened(file: str, advance: Advance) -> Iterator[tuple[IO[bytes], Callable[[], None]]]:
    """The decompressed bytes, and a function that reports how far the file has been read."""
    name, reported = display_name(file), 0
    try:
        with nullcontext(_stdin()) if file == STDIN else Path(file).open("rb") as raw:

            def report() -> None:
                nonlocal reported
                if raw.seekable():
                    advance(raw.tell() - reported)
                    reported = raw.tell()

            yield xopen(raw, "rb", threads=0), report
    except InputError:
        raise
    except Exception as error:  # The decompression libraries' errors have no common base.
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{name}: {error.strerror}. Check that it can be read.") from None
        raise InputError(
            f"{name}: the archive is damaged or cut short ({error}). Fetch or compress it again."
        ) from None
