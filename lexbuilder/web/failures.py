"""Tell of an error: as a page, or as a notice for the page that is open."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from lexbuilder.errors import ConflictError, DatabaseError, LexbuilderError, NotFoundError

blueprint = Blueprint("failures", __name__)

_STATUSES = {ConflictError: 409, NotFoundError: 404, DatabaseError: 503}


@blueprint.app_errorhandler(LexbuilderError)
def refused(error: LexbuilderError) -> ResponseReturnValue:
    status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 400)
    # An undo that is blocked has no side of its own to show, and its message gives the remedy.
    if (
        isinstance(error, ConflictError)
        and error.conflicts
        and request.endpoint != "decisions.undo"
    ):
        return render_template("_conflict.html", conflicts=error.conflicts), status
    return _report(str(error)), status


@blueprint.app_errorhandler(HTTPException)
def failed(error: HTTPException) -> ResponseReturnValue:
    return _report(error.description or error.name), error.code or 500


def _report(message: str) -> str:
    by_script = request.method == "POST" or request.headers.get("Sec-Fetch-Dest") == "empty"
    return render_template("_problem.html" if by_script else "problem.html", message=message)
