"""Put the pages together."""

from flask import Flask, Response, request
from jinja2 import StrictUndefined

from lexbuilder.lexicon import Lexicon
from lexbuilder.web import (
    build,
    check,
    decisions,
    display,
    entry,
    exchange,
    failures,
    overview,
    remedies,
    table,
    uploads,
    visit,
)
from lexbuilder.web.guard import HEADERS, Guard

_SECONDS_CACHED = 86_400


def create_app(lexicon: Lexicon, key: str) -> Flask:
    """The pages of one reviewer, all of them below `/key/`."""
    app = Flask(__name__)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.config.update(
        LEXICON=lexicon,
        REVIEWER=lexicon.reviewer,
        JOB=None,
        MAX_CONTENT_LENGTH=uploads.MAX_UPLOAD_BYTES,
        MAX_FORM_MEMORY_SIZE=uploads.MAX_UPLOAD_BYTES,
        # The key changes at each start, and with it the address of every style sheet and script.
        SEND_FILE_MAX_AGE_DEFAULT=_SECONDS_CACHED,
    )
    shared = visit, display, remedies, failures, uploads
    for part in (*shared, overview, table, entry, decisions, exchange, check, build):
        app.register_blueprint(part.blueprint)
    app.after_request(_add_headers)
    app.wsgi_app = Guard(app.wsgi_app, key)  # type: ignore[method-assign]
    return app


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    return response
