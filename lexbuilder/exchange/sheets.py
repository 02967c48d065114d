"""Apply the rows of a review sheet, or tell which of them are still to be applied."""

from collections import defaultdict
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace

from lexbuilder.db import exchanged, history
from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import sense_number
from lexbuilder.errors import InputError
from lexbuilder.exchange import dropped_senses, sheet_edits, sheet_history
from lexbuilder.exchange.sheet_history import Sheet, Step
from lexbuilder.formats.lexicons.sheet import TEXTS, Stamp, identity, spaced
from lexbuilder.formats.lexicons.sheet_reader import SheetRow
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.exchange import Omissions, Outcome, Overturned, Problem
from lexbuilder.records.results import ReviewStatus
from lexbuilder.records.review import Fields, SenseChange
from lexbuilder.review.change_text import attribution, describe, recount, settings
from lexbuilder.review.draft import Draft, DraftSense
from lexbuilder.text.language import Language

_NO_SHEET = "0" * 8
_OTHER_COPY = "rows as exported, which an import of another copy of this sheet has decided"


class _LeftOut(Exception):
    def __init__(self, kind: str, reason: str) -> None:
        self.kind, self.reason = kind, reason


def apply(
    workspace: Workspace, draft: Draft, sheet: Sheet, reviewer: str, omitted: Omissions
) -> Outcome:
    """Apply every row that can be, and note them as imported."""
    connection, steps = draft.connection, sheet.steps(draft.connection, reviewer)
    for change_id in sheet_history.take_out_other_copies(sheet.rows, steps):
        omitted.add(_OTHER_COPY, f"change {change_id}")
    problems, by_sense = _by_sense(sheet.rows)
    said, rows = {}, {}
    left_out: dict[int, _LeftOut] = {}
    # Most rows of a large sheet say nothing, and their senses need not be read.
    for number, own in by_sense.items():
        said[number] = [row for row in own if not row.is_untouched]
        if not said[number] and steps[own[0].number]:
            said[number] = own  # It has been put back.
        try:
            if said[number]:
                rows[number] = _the_row(said[number])
        except _LeftOut as left:
            left_out[number] = left
    restored = dropped_senses.restore(workspace, connection, rows, by_sense)
    senses = draft.find(list(rows))
    digests = {number: sheet_history.digest(row) for number, row in rows.items()}
    imported = exchanged.rows(connection, list(digests.values()))
    overturned, taken = [], []
    for number, row in rows.items():
        earlier = steps[row.number]
        if earlier and earlier[-1].change_id in imported[digests[number]]:
            continue  # It says what it did then, and whatever was decided since stands.
        try:
            if (sense := senses.get(number)) is None:
                raise _gone(connection, number, row)
            values = _apply(connection, sense, row, earlier, number in restored)
        except _LeftOut as left:
            left_out[number] = left
            continue
        overturned += [Overturned(row.number, sense.sense_id, sense.word, one) for one in values]
        taken.append(
            (digests[number], draft.change_id if _is_changed(sense) else exchanged.NO_CHANGE)
        )
    exchanged.add_rows(connection, taken)
    for number, why in left_out.items():
        problems += [
            Problem(row.number, why.kind, row.sense_id, why.reason, row.word or "")
            for row in said[number]
        ]
    problems.sort(key=lambda problem: problem.row)
    return Outcome(len(by_sense) - len(left_out), problems, overturned)


def pending(connection: Connection, sheet: Sheet) -> list[SheetRow]:
    """The rows that say something which was never imported, by any reviewer. Nothing is written."""
    steps = {
        number: [step for step in own if step.is_from_here]
        for number, own in sheet.steps(connection, None).items()
    }
    # A row as it was exported is an edit only in the very file from which another was imported.
    rows = [row for row in sheet.rows if not row.is_untouched or steps[row.number]]
    imported = exchanged.rows(connection, list(map(sheet_history.digest, rows)))
    new = [row for row in rows if not imported[sheet_history.digest(row)]]
    problems, by_sense = _by_sense(new)
    senses = Draft(connection).find(list(by_sense))
    found = {problem.row for problem in problems}
    for number, own in by_sense.items():
        try:
            row = _the_row(own)
            if sense := senses.get(number):
                _apply(connection, sense, row, steps[row.number], is_restored=False)
            if sense and not _is_changed(sense):
                continue
        except _LeftOut:
            pass
        found.update(row.number for row in own)
    return [row for row in new if row.number in found]


def _by_sense(rows: Iterable[SheetRow]) -> tuple[list[Problem], dict[int, list[SheetRow]]]:
    problems, by_sense = [], defaultdict(list)
    for row in rows:
        try:
            by_sense[sense_number(row.sense_id)].append(row)
        except InputError:
            reason = "It has no sense id. To add a sense, use `lexbuilder sense add`."
            problems.append(Problem(row.number, "unknown", row.sense_id or row.word or "", reason))
    return problems, by_sense


def _the_row(rows: list[SheetRow]) -> SheetRow:
    """Of those of one sense, which must agree."""
    if any(other.edits != rows[0].edits for other in rows[1:]):
        places = " and ".join(str(one.number) for one in rows)
        raise _LeftOut("invalid", f"Rows {places} say different things of one sense. Keep one.")
    try:
        sheet_edits.decision_of(rows[0])
    except InputError as error:
        raise _LeftOut("invalid", str(error)) from None
    return rows[0]


def _is_changed(sense: DraftSense) -> bool:
    return any(sense.difference())


def _gone(connection: Connection, number: int, row: SheetRow) -> _LeftOut:
    if changes := history.read(connection, history.Wanted(sense=number), limit=1):
        return _LeftOut("stale", f"The sense is gone; its last was {attribution(changes[0])}.")
    says = ", ".join(filter(None, [row.word, row.decision, *row.translations.values()]))
    cause = "The row is from another lexicon, or has lost its word or stamp"
    return _LeftOut("unknown", f"There is no such sense here. {cause}. It says: {says}.")


def _apply(
    connection: Connection, sense: DraftSense, row: SheetRow, earlier: list[Step], is_restored: bool
) -> list[str]:
    """Make the sense what this version of the row alone would have made it.

    Returns a phrase for each value of an `earlier` version that is overturned.
    """
    stamp, before, now = _stamp(sense, row), deepcopy(sense.now), sense.now.fields()
    exported, status = sheet_history.as_exported(earlier), sheet_edits.decision_of(row)
    also_set = set(exported).intersection(TEXTS)
    is_bare = not any(one.count for one in sense.offered.values())
    if is_bare and (is_restored or earlier) and status != ReviewStatus.REJECTED:
        also_set.update(row.translations)  # A build dropped them, and only the row has them.
    if row.decision is None and "status" in exported:
        status = sense.now.status
    try:
        if exported and row.stamp:
            sheet_history.rewind(connection, sense, row, exported)
        sheet_edits.edit(sense, row, stamp, status, also_set)
    except InputError as error:
        sense.values = before
        raise _LeftOut("invalid", str(error)) from None
    if sense.now == before:
        return []
    if sheet_history.version_after(stamp.version, earlier) != sense.version:
        yours = ", ".join(settings(sense.difference()[1] or {}))
        sense.values = before
        since = history.Wanted(after=stamp.version, sense=sense.number)
        theirs = recount(history.read(connection, since, 3))
        raise _LeftOut(
            "stale", f"Since the sheet was made: {theirs}. The row says: {yours}. Edit a new sheet."
        )
    after = sense.now.fields()
    if earlier and all(after.get(k) == (now | exported).get(k) for k in {*now, *after}):
        sense.restored_version = stamp.version  # As after an undo, other sheets apply again.
    return _overturned(sense, now, after, exported)


def _overturned(sense: DraftSense, now: Fields, after: Fields, exported: Fields) -> list[str]:
    names = [name for name, value in exported.items() if value != now.get(name) != after.get(name)]
    old, new = ({name: fields.get(name) for name in names} for fields in (now, after))
    return describe(SenseChange(sense.sense_id, sense.language, sense.word, old, new, 0, 0))


def _stamp(sense: DraftSense, row: SheetRow) -> Stamp:
    """A row that has lost its stamp is compared with the sense as it is, if nobody has had it."""
    assert sense.shown
    if stamp := row.stamp:
        is_ours = stamp.identity == identity(sense.language, sense.word, sense.sense_id)
    else:
        is_ours = row.word is None or spaced(row.word).lower() == sense.word.lower()
        try:
            targets = [Language.parse(code).code for code in row.translations]
        except InputError as error:
            raise _LeftOut("invalid", str(error)) from None
        unreviewed = replace(sense.shown, version=0)
        stamp = Stamp.of(sense.language, sense.word, unreviewed, targets, _NO_SHEET)
    if not is_ours:
        raise _LeftOut(
            "unknown",
            f"Here that id is a sense of {sense.word!r}. The row is from another lexicon, or its "
            "columns were sorted apart.",
        )
    return stamp
