"""Store one induce run, and publish it without losing a decision that was made meanwhile."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from lexbuilder.db import analyses, entries, history, models, proposals, senses
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.lookup import headwords
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.analysis import Analysis
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Induced
from lexbuilder.senses.analyst import Analyst
from lexbuilder.text.language import Language

_WORDS_A_BLOCK = 50
_ENTRIES_A_TRANSACTION = 250
_ROUNDS = 10


@dataclass
class Induction:
    """The `steady` entries are left as they are, but for their frequencies."""

    workspace: Workspace
    language: Language
    analyst: Analyst
    run_id: int
    experiment: str | None
    superseded: list[int]
    steady: Mapping[CurrentEntry, int]
    _requested: set[str] = field(default_factory=set)
    _reviewed: dict[str, tuple[CurrentEntry, set[int]]] = field(default_factory=dict)
    _sizes: dict[str, int] = field(default_factory=dict)

    def finish(self, wanted: list[Headword], requested: set[str]) -> Induced:
        """Entries that people change meanwhile are analysed again, outside any transaction."""
        database, code = self.workspace.database, self.language.code
        self._requested = requested
        by_word = {headword.word: headword for headword in wanted}
        with database.reading() as connection:
            mark = history.last_id(connection)
            earlier = [] if self.experiment else entries.of_words(connection, code, list(by_word))
            self._recall(connection, earlier, by_word)
            # A word may have been reviewed since the headwords were chosen.
            missed = entries.reviewed(connection, code) if self.superseded else []
            missed = [c for c in missed if c.word not in by_word and c.run_id in self.superseded]
            wanted = wanted + self._recall(connection, missed, by_word)
        with database.writing() as connection:
            models.write_representations(connection, self.analyst.shared)
        for rounds_left in reversed(range(_ROUNDS)):
            found = self._analyse(wanted)
            while batch := list(islice(found, _ENTRIES_A_TRANSACTION)):
                with database.writing() as connection:
                    self._write(connection, batch)
            with database.writing() as connection:
                touched = [] if self.experiment else history.touched(connection, mark)
                mark = history.last_id(connection)
                changed = [
                    one
                    for one in entries.by_ids(connection, touched)
                    if one.language == code
                    and (one.word in by_word or one.run_id in self.superseded)
                ]
                analyses.discard(connection, self.run_id, touched)
                if not (changed and rounds_left):
                    # Those that people never left alone stay as they are until the next build.
                    analyses.outdate(connection, changed)
                    analyses.recount(connection, self.steady)
                    analyses.publish(
                        connection, code, self.run_id, self.experiment, self.superseded
                    )
                    break
            with database.reading() as connection:
                changed = entries.by_ids(connection, [one.entry_id for one in changed])
                wanted = self._recall(connection, changed, by_word)
        sizes = [size for size in self._sizes.values() if size]
        return Induced(self.run_id, code, self.experiment, len(sizes), sum(sizes), len(self.steady))

    def _recall(
        self, connection: Connection, currents: Sequence[CurrentEntry], by_word: dict[str, Headword]
    ) -> list[Headword]:
        """Load these entries' senses, to be carried over, and return their headwords."""
        for current in currents:
            if current.word not in by_word:
                by_word[current.word] = headwords.resolved(connection, self.language, current)
        stored = senses.stored(connection, [c._replace(headword=by_word[c.word]) for c in currents])
        self.analyst.recall(stored)
        for current, own in stored:
            self._reviewed[current.word] = current, {s.number for s in own if s.is_reviewed}
        return [by_word[current.word] for current in currents]

    def _analyse(self, wanted: list[Headword]) -> Iterator[Analysis]:
        """The slow words have a step of their own, whose remaining time can then be told."""
        if slow := [one for one in wanted if self.analyst.encodes(one)]:
            yield from self._step("Finding senses with the encoder", slow, 1)
        if rest := [one for one in wanted if not self.analyst.encodes(one)]:
            size = _WORDS_A_BLOCK if len(rest) > _WORDS_A_BLOCK else 1
            yield from self._step("Finding senses", rest, size)

    def _step(self, title: str, wanted: list[Headword], size: int) -> Iterator[Analysis]:
        blocks = [wanted[first : first + size] for first in range(0, len(wanted), size)]
        with self.workspace.progress.step(title, len(wanted)) as advance:
            # An encoder's runtime cannot be forked, and it releases the GIL.
            holds_gil = not self.analyst.uses_encoder
            for found in self.workspace.workers.spread(self.analyst.analyse, blocks, holds_gil):
                advance(len(found))
                yield from found

    def _write(self, connection: Connection, batch: list[Analysis]) -> None:
        """A reviewed sense that the text no longer shows stays, as it was last described."""
        lacking = {}
        for found in batch:
            current, reviewed = self._reviewed.get(found.headword.word) or (None, set())
            if current and (lost := reviewed - {one.number for one in found.proposals}):
                lacking[current.analysis_id] = found, lost
        for key, stored in proposals.read(connection, list(lacking)).items():
            found, lost = lacking[key]
            found.proposals.extend(
                replace(
                    one.without_occurrences(),
                    model=None,
                    shifted_run=self.run_id if one.weight else one.shifted_run,
                )
                for one in stored
                if one.number in lost
            )
        complete = []
        for found in batch:
            word = found.headword.word
            self._sizes[word] = len(found.proposals)
            if found.proposals:
                complete.append(found._replace(requested=word in self._requested))
            elif word in self._requested:
                self.workspace.progress.note(
                    f"{word!r} is no longer in any corpus, and loses its entry."
                )
        analyses.write(connection, self.language.code, self.run_id, complete)
