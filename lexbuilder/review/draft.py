"""One change to the lexicon: open senses, alter them, and save them with their history."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache, partial

import msgspec

from lexbuilder.db import analyses, decisions, entries, evidence, history, senses, words
from lexbuilder.db.connection import Connection, Database
from lexbuilder.db.decisions import Decided
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.db.ids import public_id, sense_number
from lexbuilder.errors import ConflictError, LexbuilderError, NotFoundError
from lexbuilder.records.analysis import Analysis, Evidence
from lexbuilder.records.results import ReviewStatus, Sense, Translation
from lexbuilder.records.review import (
    Change,
    Conflict,
    Fields,
    Seen,
    SenseChange,
    Values,
    names_examples,
)
from lexbuilder.review.change_text import describe_conflict, said
from lexbuilder.text.language import Language


@dataclass
class DraftSense:
    """A sense in a draft. `shown` is None if it is new, and `values` None once it is removed."""

    number: int
    entry_id: int
    language: str
    word: str
    shown: Sense | None
    values: Values | None
    before: Fields | None
    seen_version: int | None = None
    # An undo gives back the version that the sense had, so that older sheets still apply.
    restored_version: int | None = None

    @property
    def sense_id(self) -> str:
        return public_id(self.number)

    @property
    def version(self) -> int:
        return self.shown.version if self.shown else 0

    @property
    def headword(self) -> str:
        """As it was shown."""
        return self.shown.headword if self.shown else self.word

    @property
    def now(self) -> Values:
        assert self.values is not None
        return self.values

    @property
    def offered(self) -> dict[tuple[str, str], Translation]:
        """The translations that it was shown with, by target language and text."""
        own = self.shown.translations if self.shown else []
        return {(one.target_language, one.translation): one for one in own}

    def keep_as_seen(self) -> None:
        """What the reviewer approved becomes the sense's own, and no run rewrites it.

        It is no change of theirs, so it is done after the difference is taken.
        """
        values, offered = self.now, self.offered
        if values.status == ReviewStatus.APPROVED and not (self.before or {}).get("headword"):
            values.headword = values.headword or self.headword
        for key in values.translations.keys() & offered.keys():
            own = values.translations[key]
            values.translations[key] = own._replace(grammar=own.grammar or offered[key].grammar)

    def difference(self) -> tuple[Fields | None, Fields | None]:
        before, after = self.before, self.values.fields() if self.values else None
        if before is None or after is None:
            return before, after
        names = [name for name in before | after if before.get(name) != after.get(name)]
        return {n: before.get(n) for n in names}, {n: after.get(n) for n in names}


class Draft:
    """It holds the database's write lock, so what it reads stays true until it is saved."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.change_id = history.last_id(connection) + 1
        self._currents: dict[int, CurrentEntry] = {}
        self._senses: dict[int, DraftSense] = {}
        self._of_entry: dict[int, list[DraftSense]] = defaultdict(list)
        self._evidence: dict[int, dict[int, Evidence]] = {}
        self._evidence_before: dict[int, Evidence | None] = {}
        self.undoes: int | None = None
        self.inflections = cache(partial(words.inflections, connection))

    def open(self, wanted: Iterable[Seen], examples: bool = True) -> list[DraftSense]:
        """Raises if any is not in the lexicon."""
        seen = {sense_number(one.sense_id): one for one in wanted}
        found = self.find(list(seen), examples)
        for number, one in seen.items():
            if number not in found:
                raise self._missing(number, one)
            found[number].seen_version = one.version
        return [found[number] for number in seen]

    def find(self, numbers: Sequence[int], examples: bool = True) -> dict[int, DraftSense]:
        """Those that are in the lexicon."""
        self.load(list(entries.holding(self.connection, numbers).values()), examples)
        return {number: self._senses[number] for number in numbers if number in self._senses}

    def load(self, entry_ids: Sequence[int], examples: bool = True) -> None:
        """`examples` take most of the time. Leave them out only if no sense's will change."""
        ids = [key for key in dict.fromkeys(entry_ids) if key not in self._currents]
        currents = entries.by_ids(self.connection, ids)
        decided = decisions.read(self.connection, ids, examples=False)
        found = senses.read(self.connection, currents, examples, aligned=False)
        for current, entry in zip(currents, found, strict=True):
            self._currents[current.entry_id] = current
            for sense in entry.senses:
                number = sense_number(sense.sense_id)
                values = (
                    decided[number].values
                    if number in decided
                    else Values(sense.status, sense.label)
                )
                # What the reviewer sees becomes the sense's own, out of the reach of runs.
                values.part_of_speech, values.examples = sense.part_of_speech, list(sense.examples)
                place = current.entry_id, current.language, current.word
                self._add(DraftSense(number, *place, sense, values, values.fields()))

    def senses_of(self, entry_id: int) -> list[DraftSense]:
        return [one for one in self._of_entry[entry_id] if one.values]

    def with_lines(self) -> list[str]:
        """The ids of the open senses that the corpus shows."""
        return [s.sense_id for s in self._senses.values() if s.shown and s.shown.occurrences]

    def evidence(self, sense: DraftSense) -> Evidence:
        self._load_evidence([sense.entry_id])
        return self._evidence[sense.entry_id][sense.number]

    def reshape(self, sense: DraftSense, shows: Evidence) -> None:
        """Give the sense other occurrences."""
        self._evidence_before.setdefault(sense.number, self.evidence(sense))
        proposal = replace(shows.proposal, number=sense.number)
        self._evidence[sense.entry_id][sense.number] = replace(shows, proposal=proposal)
        sense.now.shape = self.change_id

    def create(
        self, number: int, entry_id: int, language: str, word: str, values: Values, shows: Evidence
    ) -> DraftSense:
        """Load the entry first, if it may exist."""
        sense = DraftSense(number, entry_id, language, word, None, values, None)
        self._add(sense)
        self._evidence_before[number] = None
        self._load_evidence([entry_id])
        proposal = replace(shows.proposal, number=number)
        self._evidence[entry_id][number] = replace(shows, proposal=proposal)
        return sense

    def remove(self, sense: DraftSense) -> None:
        self._evidence_before.setdefault(sense.number, self.evidence(sense))
        del self._evidence[sense.entry_id][sense.number]
        sense.values = None

    def expect_reshaping(self, entry_ids: Sequence[int]) -> None:
        """Reading many entries at once is quicker than one by one."""
        self.load(entry_ids)
        self._load_evidence(entry_ids)

    def save(self, reviewer: str, action: str) -> Change:
        self._check_versions()
        items, decided, as_shown = [], {}, set()
        for sense in self._senses.values():
            before, after = sense.difference()
            if before == after and sense.number not in self._evidence_before:
                continue
            version = self.change_id if sense.restored_version is None else sense.restored_version
            changed = SenseChange(
                sense.sense_id, sense.language, sense.word, before, after, sense.version, version
            )
            shown = self._evidence_before.get(sense.number)
            encoded = msgspec.json.encode(shown) if shown else None
            items.append(history.Item(sense.entry_id, changed, encoded))
            kept = sense.values if version else None
            if kept and sense.restored_version is None and self.undoes is None:
                sense.keep_as_seen()
            decided[sense.number] = Decided(sense.entry_id, version, kept) if kept else None
            if before is not None and after is not None and not names_examples(after):
                as_shown.add(sense.number)
        change_id = self.change_id if items else None
        facts = datetime.now(UTC), reviewer, action, self.undoes, None, len(items)
        made = Change(change_id, *facts, [item.changed for item in items])
        if items:
            # First, since it copies the examples that the new evidence may replace.
            decisions.write(self.connection, decided, as_shown)
            self._save_evidence("import" if action == "import" else "review")
            history.write(self.connection, made, items)
        return made

    def _add(self, sense: DraftSense) -> None:
        self._senses[sense.number] = sense
        self._of_entry[sense.entry_id].append(sense)

    def _load_evidence(self, entry_ids: Sequence[int]) -> None:
        if missing := [key for key in dict.fromkeys(entry_ids) if key not in self._evidence]:
            self._evidence |= {key: {} for key in missing}
            currents = [self._currents[key] for key in missing if key in self._currents]
            found = evidence.read(self.connection, currents)
            self._evidence |= {current.entry_id: own for current, own in found.items()}

    def _save_evidence(self, stage: str) -> None:
        changed = {self._senses[n].entry_id: self._senses[n] for n in self._evidence_before}
        known = {
            self._currents[key]: self._evidence[key] for key in changed if key in self._currents
        }
        evidence.rewrite(self.connection, known)
        new = defaultdict(list)
        for key, sense in changed.items():
            if key not in self._currents:
                new[sense.language].append(sense)
        for language, own in new.items():
            from lexbuilder.lookup.new_headwords import as_written

            added = []
            # Capitals tell AIDS from aids, but a headword in the plural must not narrow its entry.
            written = [
                sense.now.headword
                if sense.now.headword.lower() == sense.word.lower()
                else sense.word
                for sense in own
            ]
            found = as_written(self.connection, Language(language), written)
            for sense, headword in zip(own, found, strict=True):
                shown = [one.proposal for one in self._evidence[sense.entry_id].values()]
                added.append(
                    Analysis(replace(headword, word=sense.word), False, 0, False, shown, [])
                )
            analyses.add(self.connection, language, stage, added)

    def _check_versions(self) -> None:
        conflicts = [
            self._conflict(sense.number, sense.seen_version or 0, said(*sense.difference()), sense)
            for sense in self._senses.values()
            if sense.seen_version not in (None, sense.version)
        ]
        if conflicts:
            raise ConflictError(describe_conflict(conflicts), conflicts)

    def _conflict(
        self, number: int, version: int, yours: Fields, now: DraftSense | None
    ) -> Conflict:
        since = history.read(self.connection, history.Wanted(after=version, sense=number))
        # A change that was made and undone since then has left nothing behind.
        theirs = [one for one in since if not one.undone_by and (one.undoes or 0) <= version]
        current = Seen(now.sense_id, now.version) if now else None
        return Conflict(public_id(number), theirs, yours, current)

    def _missing(self, number: int, seen: Seen) -> LexbuilderError:
        latest = history.read(self.connection, history.Wanted(sense=number), limit=1)
        if not latest or (last := latest[0]).senses[0].after is not None:
            return NotFoundError(
                f"The lexicon has no sense {public_id(number)}; a build may have replaced it. "
                "`lexbuilder show WORD` lists a word's senses."
            )
        if seen.version is not None:
            merged = history.items(self.connection, last.change_id or 0) * (last.action == "merge")
            kept = self.find([sense_number(one.changed.sense_id) for one in merged])
            conflict = self._conflict(number, seen.version, {}, next(iter(kept.values()), None))
            return ConflictError(describe_conflict([conflict]), [conflict])
        return NotFoundError(
            f"{public_id(number)} went with change {last.change_id} ({last.action}, by "
            f"{last.reviewer}). `lexbuilder undo {last.change_id}` brings it back."
        )


class _Rehearsed(Exception):
    """Rolls a transaction back."""


def make(
    database: Database,
    reviewer: str,
    action: str,
    alter: Callable[[Draft], object],
    dry_run: bool = False,
) -> Change:
    """All that `alter` does is one step of the history, or nothing if it raises."""
    with suppress(_Rehearsed), database.writing(durable=True) as connection:
        draft = Draft(connection)
        alter(draft)
        made = draft.save(reviewer, action)
        if dry_run:
            raise _Rehearsed
    return replace(made, change_id=None) if dry_run else made
