"""Open an office file, which is a zip archive of XML parts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from lexbuilder.errors import InputError
from lexbuilder.formats import archives, files
from lexbuilder.formats.archives import Member
from lexbuilder.progress import Advance


@contextmanager
def opened(file: str, advance: Advance) -> Iterator[tuple[IO[bytes], list[Member]]]:
    """Its bytes, and its parts by name. A file of the old binary kinds has no parts."""
    name = files.display_name(file)
    try:
        with files.seekable(file, advance) as data:
            parts = []
            if archive := archives.open_archive(data):
                if sum(part.file_size for part in archive.infolist()) > files.MAX_DOCUMENT_BYTES:
                    raise files.too_large(file)
                archives.check(archive, name, data.seek(0, os.SEEK_END))
                parts = sorted(Member.of(file, archive, part) for part in archive.infolist())
            yield data, parts
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}. Check that it can be read.") from None
