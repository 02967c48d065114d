"""What earlier versions of a sheet did to the lexicon.

The action of a sheet's import is `sheet NAME #PLACE #ID...`: a mark for the file's path, and the
id of each sheet that its rows are from. So the history alone tells which changes a sheet made.
"""

import hashlib
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lexbuilder.db import history, senses, translations
from lexbuilder.db.connection import Connection
from lexbuilder.formats.files import uncompressed_path
from lexbuilder.formats.lexicons.sheet_reader import SheetRow
from lexbuilder.records.results import ReviewStatus
from lexbuilder.records.review import Fields, SenseChange, Values
from lexbuilder.review.draft import DraftSense
from lexbuilder.text.language import Language

_MARK = re.compile(r" #([0-9a-f]{8})\b")
_MANY_ROWS = 10


class Step(NamedTuple):
    """What one import did to one sense. It `is_from_here` if it read a file at the same path."""

    change_id: int
    changed: SenseChange
    marks: set[str]
    is_from_here: bool

    @property
    def is_edit(self) -> bool:
        """False if it only put the sense back as it was exported."""
        return self.changed.version_after == self.change_id


class Sheet:
    def __init__(self, file: str, rows: Sequence[SheetRow]) -> None:
        self.rows = rows
        self._place = f"{zlib.crc32(bytes(Path(file).resolve())):08x}"
        # Rows with no sheet id are known by the company that they keep, or else by their path.
        unmarked = sorted(
            f"{row.sense_id.lower()} {row.stamp or ''}" for row in rows if not _id_of(row)
        )
        self._company = f"{zlib.crc32(' '.join(unmarked).encode()):08x}"
        self._marks = [self._place, *sorted({_id_of(row) or self._company for row in rows})]
        self.action = " #".join([f"sheet {uncompressed_path(file).name}", *self._marks])

    def steps(self, connection: Connection, reviewer: str | None) -> dict[int, list[Step]]:
        """By row number, the standing imports of that row by one reviewer or all, oldest first."""
        by_sense = defaultdict(list)
        wanted = history.Wanted(reviewers=None if reviewer is None else [reviewer])
        for change in history.read(connection, wanted, senses=0)[::-1]:
            marks = set(_MARK.findall(change.action))
            if change.change_id and not change.undone_by and marks.intersection(self._marks):
                for item in history.items(connection, change.change_id):
                    step = Step(change.change_id, item.changed, marks, self._place in marks)
                    by_sense[item.changed.sense_id].append(step)
        return {
            row.number: [one for one in by_sense[row.sense_id.lower()] if self._is_of(row, one)]
            for row in self.rows
        }

    def _is_of(self, row: SheetRow, step: Step) -> bool:
        if row.stamp and step.change_id <= row.stamp.version:
            return False
        own = _id_of(row)
        return own in step.marks if own else step.is_from_here or self._company in step.marks


def _id_of(row: SheetRow) -> str:
    return row.stamp.sheet_id if row.stamp else ""


def take_out_other_copies(rows: Sequence[SheetRow], steps: dict[int, list[Step]]) -> list[int]:
    """Take out of `steps` the imports that this file is no later version of, and return them.

    One login may import the copies of two translators who have shared a sheet out, or the original
    after a copy. Nobody puts so many rows back by hand.
    """
    put_back, kept = Counter[int](), Counter[int]()
    for row in rows:
        for last in steps[row.number][-1:]:
            if last.is_edit and not last.is_from_here:
                (put_back if row.is_untouched else kept)[last.change_id] += 1
    others = [key for key, count in put_back.items() if count >= max(_MANY_ROWS, kept[key])]
    for own in steps.values():
        if own and own[-1].change_id in others and own[-1].is_edit:
            own.clear()
    return sorted(others)


def digest(row: SheetRow) -> int:
    """The same for a row that says the same, in any file."""
    said = repr((row.sense_id.lower(), str(row.stamp), row.edits)).encode()
    return int.from_bytes(hashlib.blake2b(said, digest_size=8).digest(), signed=True)


def version_after(version: int, steps: Sequence[Step]) -> int:
    """The version that a sense would have, if nothing but these steps had changed it since."""
    for step in steps:
        if step.changed.version_before == version:
            version = step.changed.version_after
    return version


def as_exported(steps: Sequence[Step]) -> Fields:
    """The values that the steps set, as they were before the first."""
    return {
        name: value for step in steps[::-1] for name, value in (step.changed.before or {}).items()
    }


def rewind(connection: Connection, sense: DraftSense, row: SheetRow, exported: Fields) -> None:
    """Take back what earlier versions of the row said, in the columns that it still has."""
    assert sense.shown and row.stamp
    now, earlier = sense.now, Values.of_fields(sense.now.fields() | exported)
    if row.decision is not None:
        now.status = earlier.status
    targets = {Language.parse(code).code for code in row.translations}
    offered = sense.offered
    now.translations = {
        key: choice
        for key, choice in now.translations.items()
        # The row could not reject again a translation that a build has since dropped.
        if key[0] not in targets
        or (
            choice.status == ReviewStatus.REJECTED
            and not offered[key].count
            and key[1] not in row.translations.get(key[0].lower(), "")
        )
    } | {key: choice for key, choice in earlier.translations.items() if key[0] in targets}
    found = translations.read(connection, [sense.entry_id], examples=False, occurrences=False)
    offers = senses.offered_to(sense.number, now.translations, found[sense.entry_id])
    sense.shown = replace(sense.shown, translations=[one for one, _ in offers])
