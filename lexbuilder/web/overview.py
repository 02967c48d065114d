"""The pages about the whole lexicon: its state, its history and its gaps."""

from flask import Blueprint, render_template, request

from lexbuilder.records.results import Order
from lexbuilder.web.visit import lang, lexicon, to

blueprint = Blueprint("overview", __name__)

_GLANCE = 6
_ROWS = 100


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
    about, by = (request.args.get(name, "").strip() or None for name in ("about", "by"))
    changes = lexicon().history(about, lang=lang(), by=by, limit=_ROWS)
    return render_template("history.html", changes=changes, most=_ROWS)


@blueprint.get("/gaps")
def gaps() -> str:
    targets = lexicon().target_languages(lang=lang())
    target = to() or next(iter(targets), None)
    found = lexicon().gaps(lang=lang(), to=target, limit=_ROWS)
    return render_template("gaps.html", gaps=found, targets=targets, target=target, most=_ROWS)
