"""Find input files and read them, compressed, in archives, or neither."""

import codecs
import io
import os
import queue
import re
import stat
import sys
import tempfile
import threading
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple, cast

from xopen import xopen

from lexbuilder.errors import InputError
from lexbuilder.formats import archives
from lexbuilder.formats.archives import Member
from lexbuilder.progress import Advance
from lexbuilder.records.printable import printable

STDIN = "-"
MAX_LINE_CHARACTERS = 50_000_000
MAX_SENTENCE_TOKENS = 2_000_000
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_HEAD_LINES = 1000
_HEAD_CHARACTERS = 1_000_000
MAX_DOCUMENT_BYTES = 1_000_000_000
_CHUNK = 1 << 18
_NAME_IT = (
    "If it is text, name its encoding with --encoding (such as cp1252 or utf-16); if not, save "
    "it as plain text"
)
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_AS_TEXT, _UNPACK = "Save its text as a .docx or plain text file", "Unpack it, and name the folder"
# How each opens, what it is, and the remedy.
_NOT_TEXT = [
    (rb"%PDF-", "a PDF file (.pdf)", _AS_TEXT),
    (
        archives.OPENING,
        "a Word file (.docx), spreadsheet or zip archive",
        "It is not read as lines",
    ),
    (rb"\xd0\xcf\x11\xe0", "an old Word file (.doc), or an Office file with a password", _AS_TEXT),
    (rb"(?s).{257}ustar[\0 ]", "a tar archive", _UNPACK),
    (rb"7z\xbc\xaf|Rar!\x1a", "a 7z or RAR archive", _UNPACK),
    (rb"SQLite format 3\0", "a database, such as a Trados memory (.sdltm)", "Export it as TMX"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture", _AS_TEXT),
]
# A tenth of the bytes of packed or random data are these, and more of other binary data.
_CONTROLS = re.compile(r"[\x00-\x06\x0e-\x1a\x1c-\x1f]")
_MOST_CONTROLS = 0.04
_FEWEST_CONTROLS = 3


class UnreadableError(InputError):
    """The file is not of a kind that is wanted. A folder may hold such files beside others."""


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
    """The named files in order, each once. A folder or archive stands for its visible files.

    Files whose resolved paths are `ignored` are left out of folders.
    """
    files: list[str] = []
    for name in paths:
        try:
            is_folder = name != STDIN and stat.S_ISDIR(Path(name).stat().st_mode)
            for file in _files_below(Path(name), ignored) if is_folder else [name]:
                files += _members(file) or [file]
        except FileNotFoundError:
            raise InputError(f"{name}: no such file or folder. Check the path.") from None
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}. Check the path.") from None
    return list(dict.fromkeys(files))


def _files_below(folder: Path, ignored: Container[Path]) -> list[str]:
    files = [
        str(file)
        for file in sorted(folder.rglob("*"))
        if _is_visible(file.relative_to(folder))
        and file.is_file()
        and file.resolve() not in ignored
    ]
    if not files:
        raise InputError(f"{folder}: the folder holds no files. Name one with text in it.")
    return files


def _is_visible(path: Path) -> bool:
    """Office keeps a file that opens with ~$ beside each open document."""
    return not any(part.startswith((".", "~$")) and part != ".." for part in path.parts)


def _members(file: str) -> list[str]:
    """Empty if it is no archive."""
    archive = archives.open_archive(file) if can_reread(file) else None
    if not archive or archives.is_document(archive):
        return []
    name = display_name(file)
    archives.check(archive, name, _size(file))
    members: list[str] = sorted(
        Member.of(file, archive, info)
        for info in archive.infolist()
        if info.file_size and _is_visible(Path(archives.inner_path(info)))
    )
    if not members:
        raise InputError(f"{name}: the archive holds no files. Name one with text in it.")
    if inner := next((one for one in members if one.lower().endswith(".zip")), None):
        raise InputError(
            f"{display_name(inner)}: an archive inside an archive is not read. Unpack {name}, "
            "and name the folder."
        )
    return members


def display_name(file: str) -> str:
    """The file's name as it is stored and shown, even if it is not valid UTF-8."""
    return "stdin" if file == STDIN else printable(os.fsencode(file).decode(errors="replace"))


def some_of(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"


def uncompressed_path(file: str) -> Path:
    path = Path(display_name(file))
    return path.with_suffix("") if path.suffix.lower() in COMPRESSION_SUFFIXES else path


def can_reread(file: str) -> bool:
    """False for a pipe."""
    return isinstance(file, Member) or (file != STDIN and Path(file).is_file())


def total_bytes(files: list[str]) -> int | None:
    """None when a pipe is among the files."""
    return sum(map(_size, files)) if all(map(can_reread, files)) else None


def _size(file: str) -> int:
    return file.info.file_size if isinstance(file, Member) else Path(file).stat().st_size


def cause_of(error: InputError, file: str) -> str:
    """What a message says is wrong with a file, without its name and the remedy."""
    return str(error).removeprefix(display_name(file)).lstrip(":, ").split(". ")[0].rstrip(".")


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
        stream = _as_text(data, name, encoding, newline)
        try:
            while line := stream.readline(MAX_LINE_CHARACTERS + 1):
                number += 1
                line = line.removesuffix("\n").removesuffix("\r")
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
            raise _undecodable(name, max(number, 1), stream.encoding, _NAME_IT) from None


def read_text(file: str, encoding: str, advance: Advance, remedy: str) -> Iterator[str]:
    """In pieces of one size, for markup, which may all stand on one line."""
    name, number, piece = display_name(file), 1, ""
    with _opened(file, advance) as (data, report):
        stream = _as_text(data, name, encoding, None)
        try:
            while piece := stream.read(_CHUNK):
                piece.encode()
                yield piece
                number += piece.count("\n")
                report()
        except UnicodeError as error:
            number += piece.count("\n", 0, error.start) if type(error) is UnicodeEncodeError else 0
            raise _undecodable(name, number, stream.encoding, remedy) from None


def _as_text(data: IO[bytes], name: str, encoding: str, newline: str | None) -> io.TextIOWrapper:
    """A byte order mark names the encoding. Binary data is refused, whatever the encoding."""
    buffered = cast(io.BufferedReader, data if hasattr(data, "peek") else io.BufferedReader(data))
    opening = buffered.peek(io.DEFAULT_BUFFER_SIZE)
    for pattern, kind, remedy in _NOT_TEXT:
        if re.match(pattern, opening):
            raise UnreadableError(f"{name}: this is {kind}. {remedy}.")
    encoding = next((own for mark, own in _MARKS.items() if opening.startswith(mark)), encoding)
    try:
        sample = opening.decode(encoding, "replace")
        # Undecodable bytes become lone surrogates, so that an error can name their line.
        stream = io.TextIOWrapper(buffered, encoding, "surrogateescape", newline)
    except (LookupError, ValueError):
        raise InputError(
            f"{name}: No encoding {encoding!r} is known. Try utf-8, cp1252 or utf-16."
        ) from None
    if len(_CONTROLS.findall(sample)) >= max(_FEWEST_CONTROLS, _MOST_CONTROLS * len(sample)):
        raise UnreadableError(
            f"{name}: this is binary data, or UTF-16 with no byte order mark. If it is text, add "
            "--encoding utf-16-le or utf-16-be."
        )
    return stream


def _undecodable(name: str, line: int, encoding: str, remedy: str) -> InputError:
    return InputError(f"{name}, line {line}: not {encoding} text. {remedy}.")


def read_chunks(file: str, advance: Advance = lambda amount: None) -> Iterator[bytes]:
    with _opened(file, advance) as (data, report):
        while chunk := data.read(_CHUNK):
            yield chunk
            report()


def opening_bytes(file: str) -> bytes:
    return next(read_chunks(file), b"")


@contextmanager
def seekable(file: str, advance: Advance = lambda amount: None) -> Iterator[IO[bytes]]:
    """For formats that are read out of order. A packed file is copied to a temporary one."""
    if not isinstance(file, Member) and Path(file).suffix.lower() not in COMPRESSION_SUFFIXES:
        with Path(file).open("rb") as opened:
            yield opened
        advance(_size(file))
        return
    with tempfile.TemporaryFile() as copy:
        for chunk in read_chunks(file, advance):
            copy.write(chunk)
            if copy.tell() > MAX_DOCUMENT_BYTES:
                raise too_large(file)
        copy.seek(0)
        yield copy


def too_large(file: str) -> InputError:
    return InputError(
        f"{display_name(file)}: unpacked, it has over {MAX_DOCUMENT_BYTES:,} bytes. Divide it."
    )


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


def _raw(file: str) -> AbstractContextManager[IO[bytes]]:
    if isinstance(file, Member):
        return file.open()
    return nullcontext(_stdin()) if file == STDIN else Path(file).open("rb")


@contextmanager
def _opened(file: str, advance: Advance) -> Iterator[tuple[IO[bytes], Callable[[], None]]]:
    """The decompressed bytes, and a function that reports how far the file has been read."""
    name, reported = display_name(file), 0
    try:
        with _raw(file) as raw:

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
