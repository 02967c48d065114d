"""Apply the rows of a review sheet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from copy import deepcopy

from lexbuilder.db import history
from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import sense_number
from lexbuilder.errors import InputError
from lexbuilder.formats.lexicons import sheet
from lexbuilder.formats.lexicons.sheet import Stamp, digest
from lexbuilder.formats.lexicons.sheet_reader import SheetRow
from lexbuilder.records.exchange import Problem
from lexbuilder.records.grammar import split_translations
from lexbuilder.records.results import ReviewStatus
from lexbuilder.records.review import SenseChange, translation_name
from lexbuilder.review import editing
from lexbuilder.review.draft import Draft, Working
from lexbuilder.review.editing import Written
from lexbuilder.review.wording import attribution, recount, settings
from lexbuilder.text.language import Language

_DECISIONS = sheet.DECISIONS | {str(status): status for status in ReviewStatus}
_DECISIONS |= dict.fromkeys(["yes", "y", "ok", "accept"], ReviewStatus.APPROVED)
_DECISIONS |= dict.fromkeys(["no", "n"], ReviewStatus.REJECTED)

# What earlier imports of a sheet did, by sense id and the version that they gave the sense.
_Earlier = Mapping[tuple[str, int], SenseChange]


class _LeftOut(Exception):
    def __init__(self, kind: str, reason: str) -> None:
        self.kind, self.reason = kind, reason


def apply(
    draft: Draft, rows: Iterable[SheetRow], reviewer: str, action: str
) -> tuple[int, list[Problem]]:
    """How many senses the sheet has, and the rows that were left out. The others are applied.

    The changes that have this `reviewer` and `action` are earlier imports of the same sheet.
    """
    problems, by_sense = [], defaultdict(list)
    for row in rows:
        try:
            by_sense[sense_number(row.sense_id)].append(row)
        except InputError:
            reason = "It has no sense id. To add a sense, use `lexbuilder sense add`."
            problems.append(Problem(row.number, "unknown", row.sense_id or row.word or "", reason))
    count = len(by_sense)
    # Most rows of a large sheet say nothing, and their senses need not be read.
    spoken = {n: said for n, own in by_sense.items() if (said := list(filter(_says_anything, own)))}
    senses, earlier = draft.find(list(spoken)), _earlier(draft.connection, reviewer, action)
    for number, own in spoken.items():
        try:
            _apply(draft, number, senses.get(number), own, earlier)
        except _LeftOut as left:
            problems += [Problem(row.number, left.kind, row.sense_id, left.reason) for row in own]
            count -= 1
    return count, sorted(problems, key=lambda problem: problem.row)


def _earlier(connection: Connection, reviewer: str, action: str) -> _Earlier:
    return {
        (item.changed.sense_id, item.changed.version_after): item.changed
        for change in history.read(connection, history.Wanted(reviewer=reviewer), senses=0)
        if change.action == action and change.change_id
        for item in history.items(connection, change.change_id)
    }


def _says_anything(row: SheetRow) -> bool:
    stamp = Stamp.parse(row.stamp or "")
    cells = row.texts | row.translations
    return not stamp or bool(row.decision) or any(_is_edited(stamp, *one) for one in cells.items())


def _is_edited(stamp: Stamp, name: str, cell: str) -> bool:
    return stamp.cells.get(sheet.key_of(name), [digest("")])[0] != digest(cell)


def _apply(
    draft: Draft, number: int, sense: Working | None, rows: list[SheetRow], earlier: _Earlier
) -> None:
    row = rows[0]
    if any(_edits(other) != _edits(row) for other in rows):
        places = " and ".join(str(one.number) for one in rows)
        raise _LeftOut("invalid", f"Rows {places} say different things of one sense. Keep one.")
    if sense is None:
        if changes := history.read(draft.connection, history.Wanted(sense=number), limit=1):
            raise _LeftOut("stale", f"The sense is gone; its last was {attribution(changes[0])}.")
        says = ", ".join(filter(None, [row.word, row.decision, *row.translations.values()]))
        cause = "The lexicon has no such sense; a build may have replaced it."
        raise _LeftOut("unknown", f"{cause} The row says: {says}.")
    stamp = _caught_up(_stamp(sense, row), sense, row, earlier)
    before = deepcopy(sense.now)
    try:
        _edit(sense, row, stamp)
    except InputError as error:
        sense.values = before
        raise _LeftOut("invalid", str(error)) from None
    if stamp.version != sense.version and sense.now != before:
        yours = ", ".join(settings(sense.difference()[1] or {}))
        sense.values = before
        later = history.read(draft.connection, history.Wanted(after=stamp.version, sense=number), 3)
        theirs = recount(later)
        raise _LeftOut(
            "stale", f"Since the sheet was made: {theirs}. The row says: {yours}. Edit a new sheet."
        )


def _edits(row: SheetRow) -> tuple[object, ...]:
    return row.decision, row.texts, row.translations


def _stamp(sense: Working, row: SheetRow) -> Stamp:
    """A row that has lost its stamp is compared with the sense as it is, if nobody has had it."""
    assert sense.shown
    if stamp := Stamp.parse(row.stamp or ""):
        is_ours = stamp.identity == sheet.identity(sense.language, sense.word, sense.sense_id)
    else:
        is_ours = row.word is None or digest(row.word.lower()) == digest(sense.word.lower())
        targets = [Language.parse(code).code for code in row.translations]
        stamp = Stamp.of(sense.language, sense.word, sense.shown, targets)._replace(version=0)
    if not is_ours:
        raise _LeftOut(
            "unknown",
            f"Here that id is a sense of {sense.word!r}. The row is from another lexicon, or its "
            "columns were sorted apart.",
        )
    return stamp


def _caught_up(stamp: Stamp, sense: Working, row: SheetRow, earlier: _Earlier) -> Stamp:
    """If only this sheet has changed the sense, the reviewer has seen what it set.

    The stamp then takes in those values, so that taking an earlier edit back is an edit too.
    """
    version, touched = sense.version, set[str]()
    while version > stamp.version and (own := earlier.get((sense.sense_id, version))):
        version = own.version_before
        touched.update(own.after or ())
    if version != stamp.version:
        return stamp
    cells = stamp.cells | {
        sheet.key_of(name): [digest(getattr(sense.now, name))]
        for name in touched.intersection(sheet.TEXTS)
    }
    for code in row.translations:
        target, key = Language.parse(code).code, sheet.key_of(code)
        prefix = translation_name(target, "")
        if set_here := {name.removeprefix(prefix) for name in touched if name.startswith(prefix)}:
            standing = {one.text for one in editing.standing(sense, target)}
            listed = set(cells.get(key, [])[1:]) - set(map(digest, set_here))
            # No cell has an empty digest, so this one counts as edited.
            cells[key] = ["", *listed, *map(digest, set_here & standing)]
    return stamp._replace(version=sense.version, cells=cells)


def _edit(sense: Working, row: SheetRow, stamp: Stamp) -> None:
    if row.decision and row.decision not in _DECISIONS:
        raise InputError(
            f"The decision {row.decision!r} is not one of {', '.join(sheet.DECISIONS)}."
        )
    edited = {name: cell for name, cell in row.texts.items() if _is_edited(stamp, name, cell)}
    editing.set_text(sense, edited)
    in_row = []
    for code, cell in row.translations.items():
        target, listed = Language.parse(code).code, stamp.cells.get(sheet.key_of(code), [])[1:]
        parts = split_translations(cell)
        if _is_edited(stamp, code, cell):
            parts = [text for part in parts for text in _without_commas(sense, target, part)]
        wanted = list(map(Written.parse, parts))
        if _is_edited(stamp, code, cell):
            texts = (one.text for one in [*wanted, *editing.standing(sense, target)])
            shown = [text for text in texts if digest(text) in listed]
            editing.set_translations(sense, target, wanted, shown)
        in_row += [(target, one.text) for one in wanted]
    if row.decision:
        status = _DECISIONS[row.decision]
        if status == ReviewStatus.APPROVED and not sense.version and row.texts.get("label"):
            editing.set_text(sense, {"label": row.texts["label"]})  # The one that was approved.
        editing.decide(sense, status, in_row)


def _without_commas(sense: Working, target: str, written: str) -> list[str]:
    """People part translations by commas too, and a translation may have a comma of its own."""
    known = {one.text for one in editing.standing(sense, target)}
    parts = [part.strip() for part in re.split(r"(?<!\\),\s(?![^{]*\})", written) if part.strip()]
    if len(parts) > 1 and Written.parse(written).text in known:
        return [written]
    if len(parts) > 1 and known.isdisjoint(Written.parse(part).text for part in parts):
        raise InputError(
            rf"{written!r} may be one translation or several. Part them by ; or write \, for a "
            "comma that belongs to one."
        )
    return [part.replace(r"\,", ",") for part in parts]
