"""Read the files in a zip archive where they lie. Nothing is ever unpacked to disk."""

import zipfile
from typing import IO, Self

from lexbuilder.errors import InputError

OPENING = b"PK\x03\x04"
MAX_MEMBERS = 100_000
# Text packs to a tenth of its size, and the most repetitive XML to about a fiftieth.
MAX_RATIO = 200
BYTES_AT_ANY_RATIO = 100_000_000
# Office files are zip archives too, and have one of these.
_OF_DOCUMENTS = {"[Content_Types].xml", "mimetype", "word/document.xml", "xl/workbook.xml"}
# zipfile unpacks the other methods with no limit on memory.
_METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
_ENCRYPTED = 0x1


class Member(str):
    """A file in an archive. Its name is the path that it would have if the archive were a folder.

    The archive stays open for as long as any of its members is kept.
    """

    archive: zipfile.ZipFile
    info: zipfile.ZipInfo

    @classmethod
    def of(cls, file: str, archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Self:
        member = cls(f"{file}/{inner_path(info)}")
        member.archive, member.info = archive, info
        return member

    def open(self) -> IO[bytes]:
        return self.archive.open(self.info)


def inner_path(info: zipfile.ZipInfo) -> str:
    """Some Windows programs part folders with backslashes."""
    return info.filename.replace("\\", "/").lstrip("/")


def open_archive(file: str | IO[bytes]) -> zipfile.ZipFile | None:
    """None if it is no zip archive, or is cut short."""
    try:
        return zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError):
        return None


def is_document(archive: zipfile.ZipFile) -> bool:
    return not _OF_DOCUMENTS.isdisjoint(archive.namelist())


def check(archive: zipfile.ZipFile, name: str, packed_bytes: int) -> None:
    """By its directory alone. No member is read beyond the size that the directory gives it."""
    members = archive.infolist()
    if len(members) > MAX_MEMBERS:
        raise InputError(f"{name}: it holds over {MAX_MEMBERS:,} files. Divide it.")
    if sum(one.file_size for one in members) > max(BYTES_AT_ANY_RATIO, MAX_RATIO * packed_bytes):
        raise InputError(
            f"{name}: unpacked, it is over {MAX_RATIO} times its own size, as no real text is. "
            "Check the file."
        )
    if any(one.flag_bits & _ENCRYPTED for one in members):
        raise InputError(f"{name}: it has a password. Unpack it, and name the folder.")
    if any(one.compress_type not in _METHODS for one in members):
        raise InputError(f"{name}: it is not packed by deflate. Unpack it, and name the folder.")
