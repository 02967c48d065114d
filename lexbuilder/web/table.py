"""The term table: a row for each sense."""

import secrets
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from lexbuilder.errors import NotFoundError
from lexbuilder.records.results import Entry, Order, ReviewStatus
from lexbuilder.web.pager import Pager
from lexbuilder.web.visit import carried, filters, here, lang, lexicon, link, matches, parsed, to

blueprint = Blueprint("table", __name__)

SIZES = (50, 200, 500)
_LISTS_KEPT = 8


@dataclass(frozen=True)
class Listing:
    """The table's senses, as they were chosen when it was opened.

    Rows that are decided thus stay where they are, and no row slips past as the pages turn.
    """

    sense_ids: list[str]
    is_respelled: bool

    def place_of(self, entry: Entry) -> int | None:
        """That of its first row."""
        own = (self._places.get(sense.sense_id) for sense in entry.senses)
        return min((place for place in own if place is not None), default=None)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {sense_id: place for place, sense_id in enumerate(self.sense_ids)}


@blueprint.get("/terms")
def page() -> ResponseReturnValue:
    if "list" not in request.args:
        return redirect(here(list=secrets.token_hex(4)))
    listing = _listing()
    pager = Pager.of(len(listing.sense_ids), _size())
    shown = listing.sense_ids[pager.part]
    rows = lexicon().sense_rows(shown, lang=lang(), to=to())
    return render_template(
        "table.html",
        rows=rows,
        changes=_changes(shown),
        places={sense_id: place for place, sense_id in enumerate(shown, pager.part.start)},
        is_outdated=len(rows) < len(shown),
        is_respelled=listing.is_respelled,
        pager=pager,
        sizes=SIZES,
        status=_status(),
        **_languages(),
    )


@blueprint.get("/row")
def row() -> str:
    if not (rows := lexicon().sense_rows([request.args["sense"]], lang=lang(), to=to())):
        raise NotFoundError("This sense has been merged into another, or a build has replaced it.")
    return render_template("_one_row.html", one=rows[0], place=parsed("row", int), **_languages())


@blueprint.get("/next")
def next_entry() -> ResponseReturnValue:
    """The entry after this `word` in the table, or the table when none is left."""
    listing, left = _listing(), lexicon().entry(request.args["word"], lang=lang())
    place = listing.place_of(left) or 0
    for first in range(place + 1, len(listing.sense_ids), SIZES[0]):
        some = listing.sense_ids[first : first + SIZES[0]]
        for one in lexicon().sense_rows(some, lang=lang(), to=to()):
            is_wanted = one.sense.awaits_review or _status() != ReviewStatus.PROPOSED
            if is_wanted and (listing.place_of(one.entry) or 0) > place:
                return redirect(link("entry.page", word=one.entry.word))
    return redirect(table_at(left) or link("table.page"))


@blueprint.app_template_global()
def table_at(entry: Entry) -> str | None:
    """The entry's row in the table that it was opened from, if it was."""
    if "list" not in request.args or (place := _listing().place_of(entry)) is None:
        return None
    return link("table.page", page=place // _size() + 1, _anchor=f"row-{place}")


def _changes(sense_ids: list[str]) -> dict[str, str]:
    """Why each sense counts as changed, where the table shows only those that have."""
    if not request.args.get("since"):
        return {}
    found = lexicon().select(senses=sense_ids, since=filters()["since"], lang=lang(), to=to())
    return {sense.sense_id: sense.change for entry in found for sense in entry.senses}


def _listing() -> Listing:
    return _kept(lexicon(), urlencode(carried()))


@lru_cache(_LISTS_KEPT)
def _kept(*_key: object) -> Listing:
    """The address holds the filters, and a mark that is new each time that the table is opened."""
    found = matches()
    wanted = filters(status=None if _status() == "any" else _status())
    ids = lexicon().sense_ids(order=request.args.get("order") or Order.USEFUL, **wanted)
    if found and not request.args.get("order"):
        fit = {sense_id: rank for rank, group in enumerate(found.groups) for sense_id in group}
        ids.sort(key=fit.__getitem__)
    if request.args.get("reverse"):
        ids.reverse()
    return Listing(ids, bool(found and found.is_respelled))


def _status() -> str:
    return request.args.get("status") or ("any" if request.args.get("q") else ReviewStatus.PROPOSED)


def _size() -> int:
    return min(max(parsed("size", int, str(SIZES[0])), 1), SIZES[-1])


def _languages() -> dict[str, Any]:
    every = lexicon().target_languages(lang=lang())
    return {
        "all_targets": every,
        "targets": [lexicon().target(to(), lang=lang())] if to() else every,
    }
