"""Write a file or a folder whole or not at all."""

import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from lexbuilder.errors import NO_ROOM, InputError

STDOUT = "-"
_OPENING_BYTES = 200


@contextmanager
def whole_file(file: str) -> Iterator[BinaryIO]:
    """Any older file stays until the new one is complete."""
    try:
        if file == STDOUT or (Path(file).exists() and not Path(file).is_file()):
            yield from _through(file)
            return
        path = Path(file).resolve()
        partial = path.with_name(f".{uuid.uuid4().hex}.partial")
        try:
            with partial.open("xb") as out:
                if path.exists():
                    shutil.copymode(path, partial)
                yield out
                out.flush()
                os.fsync(out.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _unwritten(file, error) from None


def check_folder(folder: str) -> None:
    """Refuse a place that cannot become the folder, before any long work."""
    path = Path(folder).resolve()
    if folder == STDOUT or (path.exists() and not path.is_dir()):
        raise InputError(f"{folder}: this format is a folder of files. Name a folder.")
    if not path.parent.is_dir():
        raise InputError(f"{folder}: there is no folder {path.parent}. Check the path.")


def whole_folder(folder: str, files: Mapping[str, str], mark: str, force: bool) -> None:
    """Of the files that are there already, those that lack the `mark` are replaced by `force`."""
    path = Path(folder).resolve()
    try:
        for name in () if force else files:
            if os.path.lexists(path / name) and not _opens_with(path / name, mark):
                raise InputError(
                    f"{Path(folder, name)} is not from an export. Name another folder, or add "
                    "--force to replace it."
                )
        exists = path.exists()
        partial = (path if exists else path.parent) / f".{uuid.uuid4().hex}.partial"
        partial.mkdir()
        try:
            for name, text in files.items():
                with (partial / name).open("xb") as out:
                    out.write(text.encode(errors="surrogateescape"))
                    out.flush()
                    os.fsync(out.fileno())
            if exists:
                for name in files:
                    (partial / name).replace(path / name)
            else:
                partial.rename(path)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        raise _unwritten(folder, error) from None


def _opens_with(path: Path, mark: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return mark.encode() in file.read(_OPENING_BYTES)


def _unwritten(name: str, error: OSError) -> InputError:
    if error.errno in NO_ROOM:
        return InputError(
            f"{name}: {error.strerror}. Make room on its disk, or in {tempfile.gettempdir()}."
        )
    return InputError(f"{name}: {error.strerror}. Nothing was written; check the path.")


def _through(file: str) -> Iterator[BinaryIO]:
    """A pipe or device cannot be replaced, so it is sent a finished copy."""
    with tempfile.TemporaryFile() as out:
        yield cast(BinaryIO, out)
        out.seek(0)
        if file == STDOUT:
            shutil.copyfileobj(out, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            with Path(file).open("wb") as device:
                shutil.copyfileobj(out, device)
