"""The forms that change the lexicon. Each answers with a notice, and perhaps where to go next."""

from dataclasses import replace
from typing import Any

import msgspec
from flask import Blueprint, render_template, request, url_for

from lexbuilder.errors import InputError
from lexbuilder.records.review import Change, Seen
from lexbuilder.web.visit import lang, lexicon, link, parsed, to, typed_language

blueprint = Blueprint("decisions", __name__)

Answer = dict[str, str | None]
_TRANSLATIONS = "translations:"
_EDITED = ("label", "headword", "part_of_speech", "definition", "note", "subject")


@blueprint.post("/<any(approve, reject, reopen):action>")
def decide(action: str) -> Answer:
    """On senses, or on the one translation that is named."""
    form = request.form
    method = getattr(lexicon(), action)
    return _answer(method(_all_seen(), translation=form.get("translation"), to=form.get("into")))


@blueprint.post("/finish")
def finish() -> Answer:
    """Approve the senses that are sent, if any, and go on from any `word` to the next entry."""
    made = lexicon().approve(senses) if (senses := _all_seen()) else None
    goes_on = "word" in request.form
    return _answer(made, link("table.next_entry", word=request.form["word"]) if goes_on else None)


@blueprint.post("/edit")
def edit() -> Answer:
    """Only the fields that were changed are sent. `over` is the other side of a conflict."""
    form, sense = request.form, _seen("sense")
    if "over" in form:
        sense = replace(_seen("over"), translations=sense.translations)
    lists = {
        name.removeprefix(_TRANSLATIONS): typed
        for name, typed in form.items()
        if name.startswith(_TRANSLATIONS)
    }
    added, into = form.get("translations_added", "").strip(), typed_language("into")
    if added and not into:
        raise InputError(f"Name the language of {added!r} under “Into”, such as de or German.")
    if (forbidden := form.get("forbid", "").strip()) and added:
        raise InputError("Save the forbidden translations and the new language one at a time.")
    made = lexicon().edit(
        sense,
        translations=lists,
        add_translations=added,
        forbid=forbidden,
        to=into if added else to(),
        approve="approve" in form,
        **_texts(*_EDITED),
    )
    return _answer(made, focus=sense.sense_id)


@blueprint.post("/merge")
def merge() -> Answer:
    kept = _seen("kept")
    return _answer(lexicon().merge([kept, _seen("other")]), focus=kept.sense_id)


@blueprint.post("/split")
def split() -> Answer:
    return _answer(lexicon().split(_seen("sense")))


@blueprint.post("/split-off")
def split_off() -> Answer:
    return _answer(lexicon().split(_seen("sense"), _lines()))


@blueprint.post("/move")
def move() -> Answer:
    return _answer(lexicon().move(_seen("sense"), _lines(), _seen("other")))


@blueprint.post("/<any(pin, unpin):action>")
def pin(action: str) -> Answer:
    return _answer(lexicon().pin(_seen("sense"), _lines(), pinned=action == "pin"))


@blueprint.post("/add")
def add() -> Answer:
    form = request.form
    made = lexicon().add(
        form["word"],
        form["label"].strip() or form["word"],
        lang=lang(),
        translations=form.get("translations", "").strip(),
        to=typed_language("into"),
        sentences=form.get("sentences", "").splitlines(),
        **_texts("part_of_speech", "definition", "note"),
    )
    return _answer_at_entry(made)


@blueprint.post("/undo")
def undo() -> Answer:
    """A change by its number, or the reviewer's last. `show` goes to the entry that it touched."""
    made = lexicon().undo(parsed("change", int) if "change" in request.form else None)
    if "show" in request.form:
        return _answer_at_entry(made)
    return _answer(made, focus=made.senses[0].sense_id if made.senses else None)


def _answer(made: Change | None, address: str | None = None, focus: str | None = None) -> Answer:
    notice = render_template("_saved.html", change=made) if made else None
    return {"notice": notice, "address": address, "focus": focus}


def _answer_at_entry(made: Change) -> Answer:
    if len({(one.language, one.word) for one in made.senses}) != 1:
        return _answer(made)
    first = made.senses[0]
    if all(one.after is None for one in made.senses):  # The entry may have gone with them.
        return _answer(made, url_for("table.page", lang=first.language, q=first.word))
    return _answer(made, link("entry.page", lang=first.language, word=first.word), first.sense_id)


def _texts(*names: str) -> dict[str, Any]:
    return {name: request.form[name] for name in names if name in request.form}


def _lines() -> list[str]:
    if not (lines := request.form.getlist("line")):
        raise InputError("Tick one or more lines first: ↓ and ↑ go to a line, and x ticks it.")
    return lines


def _seen(name: str) -> Seen:
    return _decoded(request.form[name])


def _all_seen() -> list[Seen]:
    return list(map(_decoded, request.form.getlist("sense")))


def _decoded(text: str) -> Seen:
    try:
        return msgspec.json.decode(text, type=Seen)
    except msgspec.DecodeError:
        raise InputError("The form does not name a sense. Load the page again.") from None
