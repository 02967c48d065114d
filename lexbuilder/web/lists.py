"""The pages that list entries: the queue, the search, and the preview of an approval in bulk."""

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.records.results import Order, ReviewStatus
from lexbuilder.web.visit import filters, fresh_link, lang, lexicon, link, parsed

blueprint = Blueprint("lists", __name__)

_ROWS = 50
_WORDS_IN_BULK = 500


@blueprint.get("/queue")
def queue() -> str:
    return _list(ReviewStatus.PROPOSED, Order.USEFUL, lexicon().reviewer)


@blueprint.get("/search")
def search() -> str:
    return _list("any", Order.FREQUENCY, None)


@blueprint.get("/find")
def find() -> ResponseReturnValue:
    """The word's entry, or else the words that begin so."""
    typed = request.args.get("word", "")
    try:
        return redirect(fresh_link("entry.page", word=lexicon().entry(typed, lang=lang()).word))
    except (InputError, NotFoundError):
        return redirect(fresh_link("lists.search", prefix=typed))


@blueprint.get("/next")
def first_in_queue() -> ResponseReturnValue:
    return redirect(next_address())


@blueprint.get("/bulk")
def bulk() -> str:
    wanted = filters()
    wanted["status"] = ReviewStatus.PROPOSED
    entries = lexicon().select(limit=_WORDS_IN_BULK, **wanted)
    return render_template("bulk.html", entries=entries, total=lexicon().count(**wanted))


def next_address(leaving: str | None = None) -> str:
    """The head of the queue, or the queue's own page when no other entry is left."""
    order = request.args.get("order") or Order.USEFUL
    words = lexicon().queue(order=order, limit=1, **filters(status=ReviewStatus.PROPOSED))
    return link("lists.queue") if words in ([], [leaving]) else link("entry.page", word=words[0])


def _list(status: str, order: str, passed_by: str | None) -> str:
    status, order = request.args.get("status") or status, request.args.get("order") or order
    wanted = filters(status=None if status == "any" else status)
    total = lexicon().count(**wanted)
    pages = max(-(-total // _ROWS), 1)
    page = min(max(parsed("page", int, "1"), 1), pages)
    offset = (page - 1) * _ROWS
    return render_template(
        "list.html",
        entries=lexicon().entries(
            order=order, limit=_ROWS, offset=offset, passed_by=passed_by, **wanted
        ),
        targets=lexicon().target_languages(lang=lang()),
        is_queue=passed_by is not None,
        chosen={"status": str(status), "order": str(order)},
        total=total,
        page=page,
        pages=pages,
    )
