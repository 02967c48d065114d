"""Download an export or a sheet, and upload one. No file outlives its request."""

import shutil
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

from flask import Blueprint, Response, render_template, request, send_file

from lexbuilder.errors import InputError
from lexbuilder.lexicon import Lexicon
from lexbuilder.progress import Progress
from lexbuilder.records.exchange import TAKE_COMMONEST, TAKE_FORBIDDEN, Format
from lexbuilder.web import uploads
from lexbuilder.web.visit import filters, lang, lexicon, parsed, to, typed_language

blueprint = Blueprint("exchange", __name__)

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


class _Notes(Progress):
    """It keeps for the page what a command would say in passing."""

    def __init__(self) -> None:
        self.said: list[str] = []

    def note(self, message: str) -> None:
        self.said.append(message)

    def lexicon(self) -> Lexicon:
        return Lexicon(lexicon().location, reviewer=lexicon().reviewer, progress=self)


@blueprint.get("/exchange")
def page() -> str:
    return render_template(
        "exchange.html",
        formats={str(name): title for name, (title, _) in _FORMATS.items()},
        targets=lexicon().target_languages(lang=lang()),
        reviewer=lexicon().reviewer,
    )


@blueprint.get("/download")
def download() -> Response:
    """The header `Notice` has a summary, with what the format could not hold."""
    if (chosen := parsed("format", Format)) not in _FORMATS:
        raise InputError(f"Write {chosen} with `lexbuilder export`.")
    notes, wanted = _Notes(), filters()
    if "turned" in request.args:
        wanted["lang"], wanted["to"] = lexicon().target(to(), lang=lang()), lang()
    with uploads.scratch_folder() as folder, notes.lexicon() as noted:
        path = folder / f"lexicon{_FORMATS[chosen][1]}"
        done = noted.export(
            path,
            format=chosen,
            include_proposed="include_proposed" in request.args,
            commonest="commonest" in request.args and chosen in TAKE_COMMONEST,
            include_forbidden="include_forbidden" in request.args and chosen in TAKE_FORBIDDEN,
            header="header" in request.args and chosen == Format.GLOSSARY,
            **wanted,
        )
        if path.is_dir():
            path = Path(shutil.make_archive(str(path), "zip", path))
        content = BytesIO(path.read_bytes())
    response = send_file(content, as_attachment=True, download_name=path.name)
    response.headers["Notice"] = quote(
        render_template("_exported.html", done=done, notes=notes.said)
    )
    return response


@blueprint.post("/upload")
def upload() -> str:
    """The browser sends the file twice: for the preview, and then to `apply` it."""
    notes = _Notes()
    with uploads.scratch_folder() as folder, notes.lexicon() as noted:
        done = noted.import_file(
            folder / uploads.saved(folder)[0],
            lang=typed_language("language") or lang(),
            to=typed_language("into"),
            encoding=request.form.get("encoding") or "utf-8",
            dry_run="apply" not in request.form,
            reviewer=request.form.get("reviewer", "").strip() or None,
        )
    return render_template("_imported.html", done=done, notes=notes.said)
