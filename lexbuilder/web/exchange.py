"""Download an export or a sheet, and upload one. No file outlives its request."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from flask import Blueprint, Response, render_template, request, send_file
from werkzeug.exceptions import RequestEntityTooLarge

from lexbuilder.errors import InputError
from lexbuilder.records.exchange import TAKE_COMMONEST, Format
from lexbuilder.web.visit import filters, lang, lexicon, parsed

blueprint = Blueprint("exchange", __name__)

MAX_UPLOAD_BYTES = 50 * 2**20
_TOO_LARGE = (
    f"The file is over {MAX_UPLOAD_BYTES // 2**20} MB. Read it with `lexbuilder import FILE`."
)
_NAME_CHARACTERS = 60
# Each format's title, and the ending of its file. Apertium's files make a folder.
_FORMATS = {
    Format.XLSX: ("Review sheet for Excel", ".xlsx"),
    Format.CSV: ("Review sheet as CSV", ".csv"),
    Format.TBX: ("TBX termbase", ".tbx"),
    Format.GLOSSARY: ("Glossary for an MT service", "-glossary.tsv"),
    Format.APERTIUM: ("Apertium dictionary and rules", "-apertium"),
    Format.DMLEX: ("DMLex dictionary", "-dmlex.json"),
    Format.TSV: ("Table of senses and translations", ".tsv"),
    Format.JSON: ("Everything as JSON, with the history", ".json"),
}


@blueprint.get("/exchange")
def page() -> str:
    return render_template(
        "exchange.html",
        formats={str(name): title for name, (title, _) in _FORMATS.items()},
        targets=lexicon().target_languages(lang=lang()),
        reviewer=lexicon().reviewer,
        most_bytes=MAX_UPLOAD_BYTES,
        too_large=_TOO_LARGE,
    )


@blueprint.get("/download")
def download() -> Response:
    """The header `Notice` has a summary, with what the format could not hold."""
    if (chosen := parsed("format", Format)) not in _FORMATS:
        raise InputError(f"Write {chosen} with `lexbuilder export`.")
    with _scratch_folder() as folder:
        path = folder / f"lexicon{_FORMATS[chosen][1]}"
        done = lexicon().export(
            path,
            format=chosen,
            include_proposed="include_proposed" in request.args,
            commonest="commonest" in request.args and chosen in TAKE_COMMONEST,
            **filters(),
        )
        if path.is_dir():
            path = Path(shutil.make_archive(str(path), "zip", path))
        content = BytesIO(path.read_bytes())
    response = send_file(content, as_attachment=True, download_name=path.name)
    response.headers["Notice"] = quote(render_template("_exported.html", done=done))
    return response


@blueprint.post("/upload")
def upload() -> str:
    """The browser sends the file twice: for the preview, and then to `apply` it."""
    sent = request.files["file"]
    # An import goes by the name's ending, and records the name as its source.
    name = re.sub(r"[^\w .()+-]", "_", sent.filename or "")[-_NAME_CHARACTERS:].strip(". ")
    if not name:
        raise InputError("Choose a file first.")
    with _scratch_folder() as folder:
        sent.save(folder / name)
        done = lexicon().import_file(
            folder / name,
            lang=lang(),
            to=request.form.get("into") or None,
            encoding=request.form.get("encoding") or "utf-8",
            dry_run="apply" not in request.form,
            reviewer=request.form.get("reviewer", "").strip() or None,
        )
    return render_template("_imported.html", done=done)


@blueprint.errorhandler(RequestEntityTooLarge)
def too_large(_: RequestEntityTooLarge) -> tuple[str, int]:
    return render_template("_problem.html", message=_TOO_LARGE), 413


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """Errors name a file in it without the folder, which means nothing to the reviewer."""
    with TemporaryDirectory(prefix="lexbuilder-") as folder:
        try:
            yield Path(folder)
        except InputError as error:
            raise InputError(str(error).replace(folder + os.sep, "")) from None
