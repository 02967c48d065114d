"""An entry's page, and the parts of it that need the text and so load later."""

from collections.abc import Callable
from threading import BoundedSemaphore

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.records.settings import PHRASES_SHOWN
from lexbuilder.web.visit import lang, lexicon, parsed, to

blueprint = Blueprint("entry", __name__)

_PAIRS = 5
_CHANGES = 8
_FIRST_LINES, _MORE_LINES = 10, 20
# While the text loads, requests for it must not take up every thread, or no page could be served.
_waiting_for_text = BoundedSemaphore(3)


@blueprint.get("/entry")
def page() -> str:
    phrases = None if request.args.get("phrases") == "all" else PHRASES_SHOWN
    entry = lexicon().entry(request.args["word"], lang=lang(), to=to(), phrases=phrases)
    return render_template(
        "entry.html",
        entry=entry,
        counterpart=_key_of(entry.long_form or entry.abbreviation),
        targets=[lexicon().target(to(), lang=lang())]
        if to()
        else lexicon().target_languages(lang=lang()),
        pairs=lexicon().stored_pairs(entry.word, lang=lang())[:_PAIRS],
        changes=lexicon().history(entry.word, lang=lang(), limit=_CHANGES),
    )


@blueprint.get("/lines")
def lines() -> ResponseReturnValue:
    word, sense, offset = request.args["word"], request.args["sense"], parsed("offset", int, "0")
    limit = _MORE_LINES if offset else _FIRST_LINES

    def render() -> str:
        found = lexicon().sense_lines(word, sense, lang=lang(), to=to(), offset=offset, limit=limit)
        return render_template("_more_lines.html", page=found, offset=offset)

    return _unless_busy(render)


@blueprint.get("/map")
def context_map() -> ResponseReturnValue:
    def render() -> str:
        dots = lexicon().context_map(request.args["word"], lang=lang())
        entry = lexicon().entry(request.args["word"], lang=lang(), phrases=0)
        return render_template("_map.html", entry=entry, dots=dots)

    return _unless_busy(render)


def _key_of(text: str) -> str | None:
    """A long form that the text has only once has no entry."""
    try:
        return lexicon().entry(text, lang=lang(), phrases=0).word
    except (InputError, NotFoundError):
        return None


def _unless_busy(render: Callable[[], str]) -> ResponseReturnValue:
    """202 tells the script to ask again."""
    if not _waiting_for_text.acquire(blocking=False):
        return "", 202
    try:
        return render()
    finally:
        _waiting_for_text.release()
