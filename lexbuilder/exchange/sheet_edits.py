"""Do to a sense what one row of a sheet says."""

from collections.abc import Container
from functools import partial

from lexbuilder.errors import InputError
from lexbuilder.formats.lexicons import sheet
from lexbuilder.formats.lexicons.sheet import Stamp
from lexbuilder.formats.lexicons.sheet_reader import SheetRow
from lexbuilder.records.grammar import split_translations
from lexbuilder.records.results import ReviewStatus
from lexbuilder.review import edits, typed_translations
from lexbuilder.review.draft import DraftSense
from lexbuilder.review.edits import Written
from lexbuilder.text.language import Language

_DECISIONS = sheet.DECISIONS | {str(status): status for status in ReviewStatus}
_DECISIONS |= dict.fromkeys(["yes", "y", "ok", "accept"], ReviewStatus.APPROVED)
_DECISIONS |= dict.fromkeys(["no", "n"], ReviewStatus.REJECTED)
_PROPOSED = ("label", "headword", "part_of_speech")


def decision_of(row: SheetRow) -> ReviewStatus | None:
    choices = ", ".join(sheet.DECISIONS)
    if row.decision and row.decision not in _DECISIONS:
        raise InputError(f"The decision {row.decision!r} is not one of {choices}.")
    if not row.decision and row.stamp and row.stamp.is_status_edited(row.status):
        raise InputError(f"The column status is not read. Under decision, write one of {choices}.")
    return _DECISIONS.get(row.decision or "")


def edit(
    sense: DraftSense,
    row: SheetRow,
    stamp: Stamp,
    status: ReviewStatus | None,
    also_set: Container[str],
) -> None:
    """Take the cells that were edited, and those named in `also_set` even if they were not."""

    def is_taken(name: str, cell: str) -> bool:
        return name in also_set or stamp.is_edited(name, cell)

    edits.set_text(sense, {k: cell for k, cell in row.texts.items() if is_taken(k, cell)})
    chosen_before = set(sense.now.translations)
    in_row: dict[tuple[str, str], str] = {}
    for code, cell in row.translations.items():
        target = Language.parse(code).code
        if stamp.is_edited(code, cell):
            wanted = typed_translations.read(sense, target, cell, partial(stamp.lists, target))
        else:
            wanted = list(map(Written.parse, split_translations(cell)))
        if is_taken(code, cell):
            texts = (one.text for one in [*wanted, *edits.standing(sense, target)])
            shown = [text for text in texts if stamp.lists(code, text)]
            edits.set_translations(sense, target, wanted, shown)
        in_row |= {(target, one.text): one.grammar for one in wanted}
    # What was approved is what the row says, whatever a build has since made of the sense.
    if status == ReviewStatus.APPROVED and not stamp.version:
        edits.set_text(sense, {k: cell for k, cell in row.texts.items() if cell and k in _PROPOSED})
    if status:
        edits.decide(sense, status, list(in_row))
    choices = sense.now.translations
    for key in (in_row.keys() & choices.keys()) - chosen_before:
        choices[key] = choices[key]._replace(grammar=in_row[key] or choices[key].grammar)
