"""The review in a terminal: an entry on the screen, and a key for each decision."""

import textwrap
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import typer

from lexbuilder.cli.keyboard import Keyboard
from lexbuilder.cli.output import cell, dim, screen_width
from lexbuilder.cli.review_screen import Screen
from lexbuilder.errors import InputError, LexbuilderError, NotFoundError
from lexbuilder.lexicon import Lexicon
from lexbuilder.lookup.entry_filter import into
from lexbuilder.records.filters import Filters
from lexbuilder.records.grammar import join_translations
from lexbuilder.records.results import Entry, ReviewStatus, Sense
from lexbuilder.records.review import Change
from lexbuilder.review.change_text import describe

_HELP = """\
a approve   r reject   o reopen   A or Enter approve all   j k other sense
1-9 reject or reopen a translation   + approve one   t edit them   e edit
m merge   s split   S split by examples   v move   p pin   N add a sense
n or Space next entry   b back   Ctrl-C cancels a question"""
_FIELDS = {"l": "label", "d": "definition", "p": "part_of_speech", "n": "note", "h": "headword"}
_CLEAR = "\x1b[2J\x1b[H"


class Walk:
    def __init__(self, lexicon: Lexicon, queue: list[str], filters: Filters) -> None:
        self._lexicon, self._queue, self._lang = lexicon, queue, filters["lang"]
        self._to = filters["to"] and lexicon.target(filters["to"], lang=self._lang)
        self._since = filters["since"]
        self._keyboard = Keyboard()
        self._place, self._cursor, self._message = 0, -1, ""
        self._made: list[tuple[Change, int, int]] = []
        self._senses: list[Sense] = []
        self._actions: dict[str, Callable[[Sense], Change | None]] = {
            "a": lexicon.approve,
            "r": lexicon.reject,
            "o": lexicon.reopen,
            "s": lexicon.split,
            "S": lambda sense: lexicon.split(sense, self._lines("Examples of the new sense")),
            "m": lambda sense: lexicon.merge([sense, self._other("Merge with")]),
            "v": lambda sense: lexicon.move(sense, self._lines("Examples"), self._other("Into")),
            "p": self._pin,
            "e": self._edit,
            "t": self._translate,
            "+": self._approve_translation,
            "N": self._add,
            **dict.fromkeys("A\r\n", self._approve_all),
        }

    def run(self) -> int:
        """Return how many changes were saved."""
        try:
            while self._place < len(self._queue) or self._finishing():
                try:
                    entry = self._lexicon.entry(self._queue[self._place], lang=self._lang)
                except NotFoundError:  # A build has taken the entry away meanwhile.
                    del self._queue[self._place]
                    continue
                self._show(entry)
                if (key := self._keyboard.key()) == "q":
                    break
                try:
                    self._press(key)
                except KeyboardInterrupt:
                    self._message = "Cancelled."
                except LexbuilderError as error:
                    self._message = typer.style(cell(error), fg="red")
        except (EOFError, KeyboardInterrupt):
            print()
        return len(self._made)

    def _finishing(self) -> bool:
        """Whether the reviewer goes back from the end of the queue."""
        if not self._queue or not self._keyboard.is_terminal:
            return False
        typer.echo(f"\n{self._message}\nThat was the last entry. {dim('u undo  b back  q quit')}")
        key = self._keyboard.key()
        if key == "u" and self._made:
            self._undo()
        elif key == "b":
            self._go_to(self._place - 1)
        return self._place < len(self._queue)

    def _show(self, entry: Entry) -> None:
        self._senses = senses = [into(sense, self._to) for sense in entry.senses]
        changed = self._changed(entry)
        if not 0 <= self._cursor < len(senses):
            self._cursor = next(iter(changed or self._proposed()), 0)
        place = f"{self._place + 1:,} of {len(self._queue):,}"
        screen = Screen(replace(entry, senses=senses), self._cursor, changed, place, self._message)
        typer.echo(_CLEAR + screen.fitted() if self._keyboard.is_terminal else screen.whole())
        self._message = ""

    def _changed(self, entry: Entry) -> dict[int, str]:
        """The places of the senses for which `--since` has queued the entry, with the reasons."""
        if self._since is None:
            return {}
        found = self._lexicon.select(words=[entry.word], since=self._since, lang=self._lang)
        changes = {sense.sense_id: sense.change for one in found for sense in one.senses}
        ids = (sense.sense_id for sense in entry.senses)
        return {at: changes[key] for at, key in enumerate(ids) if key in changes}

    def _press(self, key: str) -> None:
        sense = self._senses[self._cursor]
        if key in ("j", "k"):
            self._cursor = (self._cursor + (1 if key == "j" else -1)) % len(self._senses)
        elif key in ("n", " "):
            self._leave()
        elif key == "b":
            self._go_to(max(self._place - 1, 0))
        elif key == "u":
            self._undo()
        elif key in self._actions:
            self._saved(self._actions[key](sense))
            if key in "arA\r\n":
                self._advance(everything=key not in "ar")
        elif key and key in "123456789":
            self._saved(self._toggle(sense, int(key)))
        else:
            self._message = _HELP

    def _saved(self, change: Change | None) -> None:
        if change and change.count:
            self._made.append((change, self._place, self._cursor))
            self._tell(change)

    def _tell(self, change: Change) -> None:
        parts = (f"{one.sense_id} {'; '.join(describe(one))}" for one in change.senses)
        if change.action == "approve":  # Each of their translations would fill the screen.
            parts = (f"{one.sense_id} {one.word}" for one in change.senses)
        told = cell(f"{change.action.capitalize()}: {' | '.join(parts)}")
        self._message = textwrap.shorten(told, 2 * screen_width(), placeholder=" …")

    def _advance(self, everything: bool) -> None:
        waiting = [number for number in self._proposed() if number != self._cursor]
        if everything or not waiting:
            self._leave()
        else:
            self._cursor = next((number for number in waiting if number > self._cursor), waiting[0])

    def _leave(self) -> None:
        self._lexicon.pass_over(self._queue[self._place], lang=self._lang)
        self._go_to(self._place + 1)

    def _go_to(self, place: int) -> None:
        self._place, self._cursor = place, -1

    def _undo(self) -> None:
        if not self._made:
            raise InputError("This review has saved nothing. `lexbuilder undo` goes further back.")
        change, place, cursor = self._made[-1]
        self._tell(self._lexicon.undo(change.change_id))
        self._made.pop()
        self._place, self._cursor = place, cursor

    def _proposed(self) -> list[int]:
        return [at for at, one in enumerate(self._senses) if one.awaits_review]

    def _approve_all(self, _: Sense) -> Change:
        return self._lexicon.approve([self._senses[number] for number in self._proposed()])

    def _toggle(self, sense: Sense, number: int) -> Change:
        if number > len(sense.translations):
            raise InputError(f"{sense.sense_id} has no translation {number}.")
        one = sense.translations[number - 1]
        decide = (
            self._lexicon.reopen if one.status == ReviewStatus.REJECTED else self._lexicon.reject
        )
        return decide(sense, translation=one.translation, to=one.target_language)

    def _approve_translation(self, sense: Sense) -> Change | None:
        print("Approve which translation? ", end="", flush=True)
        key = self._keyboard.key()
        chosen = [one for n, one in enumerate(sense.translations, 1) if str(n) == key]
        for one in chosen:
            return self._lexicon.approve(sense, translation=one.translation, to=one.target_language)
        return None

    def _edit(self, sense: Sense) -> Change | None:
        print("l label  d definition  p part of speech  n note  h headword ", flush=True)
        if not (name := _FIELDS.get(self._keyboard.key())):
            return None
        prompt = name.replace("_", " ").capitalize()
        if (text := self._keyboard.edited(prompt, cell(getattr(sense, name)))) is None:
            return None
        edited: dict[str, Any] = {name: text}
        return self._lexicon.edit(sense, **edited)

    def _translate(self, sense: Sense) -> Change | None:
        targets = list(dict.fromkeys(one.target_language for one in sense.translations))
        targets = targets or sense.no_evidence
        to = self._to or (targets[0] if len(targets) == 1 else self._keyboard.line("Language"))
        written = join_translations(into(sense, to).translations)
        typed = self._keyboard.edited(f"Translations ({to}), as in usine {{f}}; centrale", written)
        if typed is None:
            return None
        return self._lexicon.edit(sense, translations=typed, to=to or None)

    def _pin(self, sense: Sense) -> Change:
        lines = self._lines("Examples to pin or unpin")
        pinned = {str(n) for n, example in enumerate(sense.examples, 1) if example.pinned}
        return self._lexicon.pin(sense, lines, pinned=not pinned.issuperset(lines))

    def _add(self, _: Sense) -> Change | None:
        if not (label := self._keyboard.line("Label of the new sense")):
            return None
        self._cursor = len(self._senses)
        return self._lexicon.add(self._queue[self._place], label, lang=self._lang)

    def _lines(self, prompt: str) -> list[str]:
        if not (lines := self._keyboard.line(f"{prompt}, by number").replace(",", " ").split()):
            raise InputError("No example was named, and nothing changed.")
        return lines

    def _other(self, prompt: str) -> Sense:
        others = [sense for at, sense in enumerate(self._senses) if at != self._cursor]
        if others:
            typed = self._keyboard.line(f"{prompt} ({', '.join(s.sense_id for s in others)})")
            others = [s for s in others if typed.strip().lower() in (s.sense_id, s.sense_id[1:])]
        if not others:
            raise InputError("That needs another sense of this word, and nothing changed.")
        return others[0]
