"""The page that takes text or a glossary, and builds from it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from lexbuilder.errors import InputError
from lexbuilder.lexicon import Lexicon
from lexbuilder.web import uploads
from lexbuilder.web.job import Job, State
from lexbuilder.web.visit import languages, lexicon, typed_language

blueprint = Blueprint("build", __name__)

_starting = Lock()


@blueprint.before_app_request
def start_from_nothing() -> ResponseReturnValue | None:
    """Until there is a lexicon, every page leads here."""
    is_page = request.method == "GET" and request.blueprint not in (None, blueprint.name)
    return redirect(url_for("build.page")) if is_page and not languages() else None


@blueprint.get("/build")
def page() -> str:
    return render_template("build.html", job=job())


@blueprint.get("/build/progress")
def progress() -> str:
    return render_template("_progress.html", job=job())


@blueprint.post("/build")
def start() -> str:
    """Without a `kind` of file, it brings what is there up to date."""
    kind = request.form.get("kind")
    options = {
        "lang": typed_language("language"),
        "to": None if kind == "documents" else typed_language("into"),
        "encoding": request.form.get("encoding") or "utf-8",
    }
    with _starting:
        if is_building():
            raise InputError("A build is running. Wait for it to end, or cancel it.")
        folder = TemporaryDirectory(prefix="lexbuilder-")
        try:
            names = uploads.saved(Path(folder.name)) if kind else []
            if kind == "glossary" and names[1:]:
                raise InputError("Choose one glossary. The page “Files” takes more afterwards.")
        except Exception:
            folder.cleanup()
            raise
        work = partial(_import if kind == "glossary" else _build, names, options)
        current_app.config["JOB"] = Job(lexicon(), work, folder)
    return progress()


@blueprint.post("/build/cancel")
def cancel() -> str:
    if running := job():
        running.cancel()
    return progress()


def job() -> Job | None:
    """The latest."""
    return current_app.config["JOB"]


@blueprint.app_template_global()
def is_building() -> bool:
    return (latest := job()) is not None and latest.state == State.RUNNING


@blueprint.app_template_global()
def is_behind() -> bool:
    """Whether there is text that the entries do not yet show."""
    return bool(languages() and lexicon().status().stale)


def _build(names: list[str], options: dict[str, Any], lexicon: Lexicon) -> object:
    return lexicon.build(names, **options)


def _import(names: list[str], options: dict[str, Any], lexicon: Lexicon) -> object:
    return replace(lexicon.import_file(names[0], **options), change=None)  # It may be huge.
