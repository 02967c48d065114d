"""The methods by which people decide. Each returns the one step of history that it made."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Unpack

from lexbuilder.db import decisions, entries, entry_lists, history, passed
from lexbuilder.db.ids import public_id, sense_number
from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.lexicon.base import Base
from lexbuilder.lookup import entry_filter, headwords
from lexbuilder.lookup.entry_filter import MAX_NUMBER
from lexbuilder.records.filters import Filters
from lexbuilder.records.results import Entry, Order, ReviewStatus, Sense
from lexbuilder.records.review import Change, Seen
from lexbuilder.records.settings import check_range, choice
from lexbuilder.review import (
    draft,
    edits,
    examples,
    merges,
    new_sense,
    reversal,
    typed_translations,
)
from lexbuilder.review.draft import Draft, DraftSense
from lexbuilder.review.edits import Written
from lexbuilder.review.examples import LineName
from lexbuilder.text.language import Language

SenseName = str | Sense | Seen
_SENSES_LISTED = 20


class Decisions(Base):
    """A sense is named by its id, or by a `Sense` that was read before. With a `Sense`, a save
    over anyone else's change raises `ConflictError`, and only its translations count as shown.
    """

    def approve(
        self,
        senses: SenseName | Iterable[SenseName],
        *,
        translation: str | None = None,
        to: str | None = None,
    ) -> Change:
        """Approve senses with their translations, or those into `to`; or just one `translation`."""
        return self._decide("approve", ReviewStatus.APPROVED, senses, translation, to)

    def reject(
        self,
        senses: SenseName | Iterable[SenseName],
        *,
        translation: str | None = None,
        to: str | None = None,
    ) -> Change:
        """Reject senses, or just one `translation`. No run proposes them again."""
        return self._decide("reject", ReviewStatus.REJECTED, senses, translation, to)

    def reopen(
        self,
        senses: SenseName | Iterable[SenseName],
        *,
        translation: str | None = None,
        to: str | None = None,
    ) -> Change:
        """Make senses, or just one `translation`, proposed again. Edits stay."""
        return self._decide("reopen", ReviewStatus.PROPOSED, senses, translation, to)

    def edit(
        self,
        sense: SenseName,
        *,
        label: str | None = None,
        headword: str | None = None,
        part_of_speech: str | None = None,
        definition: str | None = None,
        note: str | None = None,
        subject: str | None = None,
        translations: Sequence[str] | Mapping[str, Sequence[str]] | None = None,
        add_translations: Sequence[str] = (),
        change_translations: Mapping[str, str] | None = None,
        forbid: Sequence[str] = (),
        to: str | None = None,
        approve: bool = False,
    ) -> Change:
        """Set what is given; "" clears it. A translation may have grammar: "usine {f}".

        `translations` is the whole list in order, for `to` or by target language: those left out
        are rejected, and the rest approved. Of a proposed `Sense`, only new ones are approved.
        A list may be one string, as people type it. `approve` approves the result in the same step.
        The translations in `forbid` are rejected, and marked as never to be used for this sense.
        """
        texts = _given(
            label=label,
            headword=headword,
            part_of_speech=part_of_speech,
            definition=definition,
            note=note,
            subject=subject,
        )
        seen = Seen.of(sense)

        def alter(change: Draft) -> None:
            [found] = change.open([seen])
            edits.set_text(found, texts)
            lists = translations if isinstance(translations, Mapping) else {to: translations}
            for code, listed in lists.items():
                if listed is not None:
                    target = self._target(found, code)
                    shown = None
                    if seen.translations is not None:
                        shown = [text for into, text in seen.translations if into == target]
                    edits.set_translations(found, target, _written(found, target, listed), shown)
            for old, new in (change_translations or {}).items():
                key = edits.find_translation(found, to and self._target(found, to), old)
                edits.change_translation(found, key, Written.parse(new))
            if add_translations:
                target = self._target(found, to)
                edits.add_translations(found, target, _written(found, target, add_translations))
            if forbid:
                target = self._target(found, to)
                for text, _ in _written(found, target, forbid):
                    edits.forbid(found, (target, text))
            if approve:
                # A typed translation that was just taken off the list has left no rejection.
                kept = {key for key, one in found.offered.items() if one.count}
                kept.update(found.now.translations)
                named = list(found.offered) if seen.translations is None else seen.translations
                edits.decide(found, ReviewStatus.APPROVED, [key for key in named if key in kept])

        return self._change("edit", alter)

    def merge(self, senses: Iterable[SenseName]) -> Change:
        """The first keeps its id. It is approved if any of them was."""
        return self._change(
            "merge", lambda change: merges.merge(change, change.open(_seen(senses)))
        )

    def split(self, sense: SenseName, lines: Sequence[LineName] = ()) -> Change:
        """Part a new sense from this one: by its tree, or the lines that are like these `lines`.

        A line is a `Line`, an example's number from 1, an address, or "FILE:LINE".
        """
        from lexbuilder.review import splits

        seen, workspace = Seen.of(sense), self._workspace()
        chosen = examples.find(workspace, seen.sense_id, lines)
        with workspace.in_turn:
            parts = splits.divide(workspace, sense_number(seen.sense_id), chosen)
        return self._change(
            "split", lambda change: splits.split(change, change.open([seen])[0], parts)
        )

    def move(self, sense: SenseName, lines: Sequence[LineName], into: SenseName) -> Change:
        """Move lines of one sense into another of the same word, for good."""
        both = _seen([sense, into])
        found = examples.find(self._workspace(), both[0].sense_id, lines)

        def alter(change: Draft) -> None:
            opened = change.open(both)
            if len(opened) < 2:
                raise InputError("The example is in that sense already. Name another.")
            merges.check_one_entry(opened)
            for line in found:
                examples.bring(change, opened[1], line)

        return self._change("move", alter)

    def pin(self, sense: SenseName, lines: Sequence[LineName], *, pinned: bool = True) -> Change:
        """Keep these lines as the sense's first examples, or stop doing so."""
        seen = Seen.of(sense)
        found = examples.find(self._workspace(), seen.sense_id, lines)

        def alter(change: Draft) -> None:
            [opened] = change.open([seen])
            for line in found:
                examples.pin(change, opened, line, pinned)

        return self._change("pin" if pinned else "unpin", alter)

    def add(
        self,
        word: str,
        label: str,
        *,
        lang: str | None = None,
        part_of_speech: str | None = None,
        definition: str | None = None,
        note: str | None = None,
        translations: Sequence[str] = (),
        to: str | None = None,
        sentences: Sequence[str] = (),
    ) -> Change:
        """Add an approved sense. Runs give it the occurrences that are like its `sentences`."""
        language = self._workspace().language(lang, with_text=False)
        texts = _given(part_of_speech=part_of_speech, definition=definition, note=note)

        def alter(change: Draft) -> None:
            sense = new_sense.add(change, language, word, label)
            edits.set_text(sense, texts)
            if translations:
                target = self._target(sense, to)
                edits.add_translations(sense, target, _written(sense, target, translations))
            source = f"added by {self.reviewer}"
            sense.now.examples += [
                new_sense.example_from(change, sense, edits.clean("example", sentence), source)
                for sentence in sentences
                if sentence.strip()
            ]

        return self._change("add", alter)

    def undo(self, change_id: int | None = None) -> Change:
        """Reverse a change, by default your last. `ConflictError` names any that is in the way."""
        check_range("A change", change_id, 1, MAX_NUMBER)
        return self._change("undo", lambda change: reversal.undo(change, self.reviewer, change_id))

    def history(
        self,
        about: str | int | None = None,
        *,
        lang: str | None = None,
        by: str | None = None,
        action: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Change]:
        """Changes, latest first: all, those `about` a sense id or a word, or one by its number.

        `by` is a reviewer's name, or else any part of names, in any letter case.
        """
        check_range("--limit", limit, 1, MAX_NUMBER)
        check_range("The offset", offset, 0, MAX_NUMBER)
        if isinstance(about, int):
            check_range("A change", about, 1, MAX_NUMBER)
            wanted = history.Wanted(about)
        elif about is None:
            wanted = history.Wanted()
        elif about[:1] in "sS" and about[1:].isdigit():
            wanted = history.Wanted(sense=sense_number(about))
        else:
            language = self._workspace().language(lang, with_text=False)
            with self._database.reading() as connection:
                found = headwords.find_entry(connection, language, about)
            word = found.word if found else language.form(about)
            wanted = history.Wanted(words=(language.code, word))
        if action is not None and not action.isalpha():
            raise InputError(f"{action!r} is no action. Give one such as approve or import.")
        with self._database.reading() as connection:
            named = None if by is None else _named(history.reviewers(connection), by)
            wanted = replace(wanted, reviewers=named, action=action)
            senses = None if about else _SENSES_LISTED
            return history.read(connection, wanted, limit, senses, offset)

    def select(self, *, limit: int | None = None, **filters: Unpack[Filters]) -> list[Entry]:
        """The senses that pass the filter, without examples: a preview of `approve`, say."""
        check_range("--limit", limit, 1, MAX_NUMBER)
        wanted = entry_filter.checked(self._workspace(), filters)
        with self._database.reading() as connection:
            ids = entry_lists.entry_ids(connection, wanted, Order.USEFUL, limit)
            found = list(entry_filter.read(connection, wanted, ids, examples=False, aligned=False))
        for entry in found if wanted.translated else []:
            entry.senses[:] = [entry_filter.into(sense, wanted.target) for sense in entry.senses]
        return found

    def seen(self, **filters: Unpack[Filters]) -> list[Seen]:
        """The ids and versions of the same senses, which is quicker and enough for `approve`."""
        wanted = entry_filter.checked(self._workspace(), filters)
        with self._database.reading() as connection:
            numbers = entry_lists.sense_ids(connection, wanted, Order.USEFUL)
            versions = decisions.versions(connection)
        return [Seen(public_id(number), versions.get(number, 0)) for number in numbers]

    def queue(
        self,
        *,
        order: Order | str = Order.USEFUL,
        limit: int | None = None,
        **filters: Unpack[Filters],
    ) -> list[str]:
        """The words to review, most useful first. Those that you have passed come last."""
        wanted = entry_filter.checked(self._workspace(), filters)
        with self._database.reading() as connection:
            ids = entry_lists.entry_ids(
                connection, wanted, choice(Order, order), limit, 0, self.reviewer
            )
            return [current.word for current in entries.by_ids(connection, ids)]

    def pass_over(self, word: str, *, lang: str | None = None) -> None:
        """Send an entry to the end of your queue, so that the next review starts after it."""
        language = self._workspace().language(lang, with_text=False)
        with self._database.writing() as connection:
            if found := entries.find(connection, language.code, word):
                passed.mark(connection, self.reviewer, found.entry_id)

    def restart_queue(self) -> None:
        with self._database.writing() as connection:
            passed.forget(connection, self.reviewer)

    def _change(self, action: str, alter: Callable[[Draft], object]) -> Change:
        return draft.make(self._database, self.reviewer, action, alter)

    def _decide(
        self,
        action: str,
        status: ReviewStatus,
        senses: SenseName | Iterable[SenseName],
        translation: str | None,
        to: str | None,
    ) -> Change:
        named = _seen(senses)
        shown = {sense_number(one.sense_id): one.translations for one in named}
        if to and translation is None and status != ReviewStatus.APPROVED:
            raise InputError(
                f"--to needs --translation here. Without both, {action} takes the sense."
            )

        def alter(change: Draft) -> None:
            targets: dict[str, str] = {}
            for sense in change.open(named, examples=False):
                if to and sense.language not in targets:
                    targets[sense.language] = self._target(sense, to)
                target = targets.get(sense.language)
                if translation is not None:
                    edits.decide_translation(
                        sense, edits.find_translation(sense, target, translation), status
                    )
                else:
                    edits.decide(sense, status, shown[sense.number], target)

        return self._change(action, alter)

    def _target(self, sense: DraftSense, to: str | None) -> str:
        """People may translate into a language that no parallel text has."""
        try:
            target = self._workspace().target(Language(sense.language), to)
        except NotFoundError:
            target = None
        if target is None and to is None:
            raise InputError("Name the translation's language with --to, such as --to fr.")
        return (target or Language.parse(str(to))).code


def _seen(senses: SenseName | Iterable[SenseName]) -> list[Seen]:
    return [Seen.of(one) for one in ([senses] if isinstance(senses, SenseName) else senses)]


def _written(sense: DraftSense, target: str, translations: Sequence[str]) -> list[Written]:
    if isinstance(translations, str):
        return typed_translations.read(sense, target, translations)
    return list(map(Written.parse, translations))


def _named(reviewers: list[str], typed: str) -> list[str]:
    if typed in reviewers:
        return [typed]
    return [name for name in reviewers if typed.casefold() in name.casefold()]


def _given(**texts: str | None) -> dict[str, str]:
    return {name: text for name, text in texts.items() if text is not None}
