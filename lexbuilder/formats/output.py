"""Write a file whole or not at all."""

import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from lexbuilder.errors import InputError

STDOUT = "-"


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
        raise InputError(
            f"{file}: {error.strerror}. Nothing was written; check the path."
        ) from None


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
