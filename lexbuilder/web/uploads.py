"""Take files from a form. None outlives the work that it was sent for."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, render_template, request
from werkzeug.exceptions import RequestEntityTooLarge

from lexbuilder.errors import InputError

blueprint = Blueprint("uploads", __name__)

MAX_UPLOAD_BYTES = 50 * 2**20
_TOO_LARGE = (
    f"The pages take up to {MAX_UPLOAD_BYTES // 2**20} MB at a time, and this is more. "
    "Compress it with gzip, or read it on the command line, which takes any size."
)
_NAME_CHARACTERS = 60


def saved(folder: Path, field: str = "file") -> list[str]:
    """Their names in the folder. Readers go by a name's ending, and record it as the source."""
    names = []
    for sent in request.files.getlist(field):
        name = re.sub(r"[^\w .()+-]", "_", sent.filename or "")[-_NAME_CHARACTERS:].strip(". -")
        if name:
            if (folder / name).exists():
                raise InputError(f"Two of the files are called {name}. Rename one.")
            sent.save(folder / name)
            names.append(name)
    if not names:
        raise InputError("Choose a file first.")
    return names


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Errors name a file in it without the folder, which means nothing to the reviewer."""
    with TemporaryDirectory(prefix="lexbuilder-") as folder:
        try:
            yield Path(folder)
        except InputError as error:
            raise InputError(str(error).replace(folder + os.sep, "")) from None


@blueprint.app_template_global()
def upload_limit() -> dict[str, object]:
    """As a form's attributes, for the script that checks before anything is sent."""
    return {"data-most-bytes": MAX_UPLOAD_BYTES, "data-too-large": _TOO_LARGE}


@blueprint.app_errorhandler(RequestEntityTooLarge)
def too_large(_: RequestEntityTooLarge) -> tuple[str, int]:
    return render_template("_problem.html", message=_TOO_LARGE), 413
