"""Keep an export from replacing people's files, and never from replacing an earlier export.

Most exports say what wrote them. A glossary cannot, so the lexicon notes each one that it writes,
and each file of the user's own that it imports.
"""

import hashlib
import re
import zlib
from contextlib import suppress
from pathlib import Path

from lexbuilder.db import exchanged
from lexbuilder.db.connection import Connection, Database
from lexbuilder.db.exchanged import LexiconFile
from lexbuilder.errors import DatabaseError, InputError
from lexbuilder.exchange import sheets
from lexbuilder.exchange.sheet_history import Sheet
from lexbuilder.formats import files, workbook
from lexbuilder.formats.lexicons import own_exports, sheet_reader
from lexbuilder.formats.output import STDOUT
from lexbuilder.lookup.workspace import Workspace

_SQLITE = b"SQLite format 3\0"
_OPENING_BYTES = 1 << 20
_LINES_NOTED = 32
_ROWS_NAMED = 5


def check(workspace: Workspace, file: str, force: bool) -> None:
    """Raise if writing `file` would lose something. Not even `force` replaces the lexicon."""
    path = Path(file).resolve()
    if path in workspace.database.files():
        raise InputError(f"{file} is the database itself. Name another file.")
    if force or file == STDOUT:
        return
    try:
        if not path.is_file() or not path.stat().st_size:
            return
        with workspace.database.reading() as connection:
            what = _what_would_be_lost(workspace, connection, file)
    except OSError as error:
        what = f"cannot be read ({error.strerror})"
    if what:
        raise InputError(
            f"{files.display_name(file)} {what}. Name another file, or add --force to replace it."
        )


def note_export(database: Database, file: str) -> None:
    """A lexicon that can only be read still exports."""
    with suppress(DatabaseError, OSError):
        if file != STDOUT and Path(file).is_file():
            lines = sorted(_line_hashes(_opening(file)))[:_LINES_NOTED]
            noted = _described(file)._replace(is_export=True, lines=" ".join(lines))
            with database.writing() as connection:
                exchanged.add_file(connection, noted)


def note_import(connection: Connection, file: str) -> None:
    """An export that comes back, edited or not, may be written again. Others are the user's."""
    described, opening = _described(file), _opening(file)
    if not own_exports.is_marked(opening):
        is_export = _is_noted_export(exchanged.files(connection), described, opening)
        exchanged.add_file(connection, described._replace(is_export=is_export))


def note_whole_sheet(connection: Connection, file: str) -> None:
    """It may be in an encoding that an export could not read."""
    exchanged.add_file(connection, _described(file)._replace(is_export=True))


def _what_would_be_lost(workspace: Workspace, connection: Connection, file: str) -> str | None:
    if _is_database(Path(file).resolve()):
        return "is a database"
    opening = _opening(file)
    if own_exports.is_marked(opening):
        return None
    known = exchanged.files(connection)
    if workbook.is_workbook(file) or sheet_reader.opens_as_sheet(opening.splitlines()):
        return _lost_from_sheet(connection, file, known)
    described = _described(file)
    if _is_noted_export(known, described, opening):
        return None
    if _was_imported(connection, known, described):
        return "is a lexicon of your own, which was imported"
    from lexbuilder.exchange import corpus_files  # It loads numpy, which most exports can spare.

    trusts_name = not own_exports.may_be_glossary(opening)
    if found := corpus_files.find(connection, workspace.workers, file, opening, trusts_name):
        return f"is a file of the corpus {found.corpus!r}"
    return None


def _is_database(path: Path) -> bool:
    """Or is the log in which one keeps its latest changes."""
    for one in (path, Path(re.sub(r"-(wal|shm|journal)$", "", str(path)))):
        if one.is_file():
            with one.open("rb") as opened:
                if opened.read(len(_SQLITE)) == _SQLITE:
                    return True
    return False


def _lost_from_sheet(connection: Connection, file: str, known: list[LexiconFile]) -> str | None:
    try:
        rows = list(sheet_reader.read(file, "utf-8"))
    except InputError:
        digest = _described(file).digest
        if any(one.is_export and one.digest == digest for one in known):
            return None
        return "is a spreadsheet that may have edits, and cannot be read as a review sheet"
    if waiting := [row.number for row in sheets.pending(connection, Sheet(file, rows))]:
        named = ", ".join(map(str, waiting[:_ROWS_NAMED])) + ", …" * (len(waiting) > _ROWS_NAMED)
        where = f"row{'s' * (len(waiting) > 1)} {named}"
        return f"is a review sheet with edits that `lexbuilder import` has not taken ({where})"
    if remarks := next((row for row in rows if row.unread), None):
        return f"is a review sheet with text in a column that was added (row {remarks.number})"
    return None


def _is_noted_export(known: list[LexiconFile], file: LexiconFile, opening: str) -> bool:
    """It has an export's bytes, or is where one was written and has most of its lines still."""
    # The user's own glossary may happen to have the bytes of an export.
    same = [one for one in known if one.digest == file.digest]
    if alike := [one for one in same if one.path == file.path] or same:
        name = Path(file.path).name
        namesakes = [one.is_export for one in alike if Path(one.path).name == name]
        return any(namesakes) or all(one.is_export for one in alike)
    own = _line_hashes(opening)
    noted = (one.lines.split() for one in known if one.path == file.path and one.lines)
    return any(2 * len(own.intersection(lines)) >= len(lines) for lines in noted)


def _was_imported(connection: Connection, known: list[LexiconFile], file: LexiconFile) -> bool:
    """It may have been edited since, or moved. A namesake is not it while it is still elsewhere."""
    imported = [one for one in known if not one.is_export]
    if any(file.path == one.path or file.digest == one.digest for one in imported):
        return True
    name = files.uncompressed_path(file.path).name
    if places := [one.path for one in imported if files.uncompressed_path(one.path).name == name]:
        return not any(Path(place).exists() for place in places)
    # Neither 0.1.0 nor a JSON export kept more of an import than its name.
    return name in exchanged.source_names(connection)


def _described(file: str) -> LexiconFile:
    with Path(file).open("rb") as opened:
        digest = hashlib.file_digest(opened, "sha256").hexdigest()
    return LexiconFile(files.display_name(str(Path(file).resolve())), digest, False)


def _opening(file: str) -> str:
    """Enough to know a file by. Without their zeros, the Latin letters of UTF-16 read as ASCII."""
    data = b""
    with suppress(InputError):
        for chunk in files.read_chunks(file):
            if len(data := data + chunk) >= _OPENING_BYTES:
                break
    return data.replace(b"\0", b"").decode(errors="replace").lstrip("\ufeff\ufffd")


def _line_hashes(text: str) -> set[str]:
    return {f"{zlib.crc32(line.encode()):08x}" for line in text.splitlines()}
