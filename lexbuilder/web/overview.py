"""The pages about the whole lexicon: its state, its history and its gaps."""

from collections.abc import Sequence

from flask import Blueprint, render_template, request

from lexbuilder.errors import NotFoundError
from lexbuilder.records.exchange import Gap, Unsupported
from lexbuilder.records.results import Order
from lexbuilder.web.pager import Pager
from lexbuilder.web.visit import lang, lexicon, parsed, to

blueprint = Blueprint("overview", __name__)

_GLANCE = 6
_ROWS = 50
_SENSES_OF_A_CHANGE = 200


@blueprint.get("/")
def home() -> str:
    status = lexicon().status()
    inventory = next((one for one in status.inventories if one.language == lang()), None)
    if not inventory:
        return render_template("overview.html", status=status, inventory=None)
    return render_template(
        "overview.html",
        status=status,
        inventory=inventory,
        new_count=lexicon().count(lang=lang(), since="last"),
        new=lexicon().entries(lang=lang(), since="last", order=Order.USEFUL, limit=_GLANCE),
        changes=lexicon().history(limit=_GLANCE),
    )


@blueprint.get("/history")
def history() -> str:
    about, by, action = (_given(name) or None for name in ("about", "by", "action"))
    number = max(parsed("page", int, "1"), 1)
    changes = lexicon().history(
        about, lang=lang(), by=by, action=action, limit=_ROWS + 1, offset=(number - 1) * _ROWS
    )
    return render_template(
        "history.html",
        changes=changes[:_ROWS],
        number=number,
        has_older=len(changes) > _ROWS,
        is_filtered=bool(about or by or action or number > 1),
    )


@blueprint.get("/change/<int:number>")
def change(number: int) -> str:
    if not (found := lexicon().history(number)):
        raise NotFoundError(f"There is no change {number}.")
    pager = Pager.of(found[0].count, _SENSES_OF_A_CHANGE)
    return render_template("change.html", change=found[0], pager=pager)


@blueprint.get("/gaps")
def gaps() -> str:
    if not any(corpus.language == lang() for corpus in lexicon().corpora()):
        return render_template("gaps.html", pager=None)
    targets = lexicon().target_languages(lang=lang())
    target = to() or next(iter(targets), None)
    found, shown, text = lexicon().gaps(lang=lang(), to=target), _given("show"), _given("text")
    rows: Sequence[Gap | Unsupported] = (
        found.unsupported
        if shown == "unsupported"
        else [gap for gap in found.missing if shown in ("", gap.lacks)]
    )
    rows = [
        one for one in rows if text.casefold() in f"{one.word}\n{one.translation or ''}".casefold()
    ]
    pager = Pager.of(len(rows), _ROWS)
    return render_template(
        "gaps.html", rows=rows[pager.part], pager=pager, shown=shown, targets=targets, target=target
    )


def _given(name: str) -> str:
    return request.args.get(name, "").strip()
