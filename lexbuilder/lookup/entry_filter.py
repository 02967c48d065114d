"""Choose entries and senses by filter."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from lexbuilder.db import entries, entry_lists, runs, senses
from lexbuilder.db.connection import Connection
from lexbuilder.db.entry_lists import EntryFilter
from lexbuilder.db.ids import sense_number
from lexbuilder.errors import InputError
from lexbuilder.lookup import headwords, search
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records import grammar
from lexbuilder.records.filters import Filters
from lexbuilder.records.printable import printable
from lexbuilder.records.results import Entry, EntrySummary, Kind, Order, Phrase, ReviewStatus, Sense
from lexbuilder.records.sense_rows import SenseRow
from lexbuilder.records.settings import check_range, choice
from lexbuilder.text.language import Language

MAX_NUMBER = 2**31 - 1
_ENTRIES_AT_ONCE = 2000
_UNKNOWN_NAMED = 10


def checked(workspace: Workspace, given: Filters, experiment: str | None = None) -> EntryFilter:
    if unknown := set(given) - set(Filters.__annotations__):
        raise TypeError(f"No filter {unknown.pop()!r}.")
    prefix, since, to = given.get("prefix", ""), given.get("since"), given.get("to")
    kind, status, words = given.get("kind"), given.get("status"), given.get("words")
    check_range("--min-frequency", given.get("min_frequency"), 0, MAX_NUMBER)
    check_range("--min-senses", given.get("min_senses"), 0, MAX_NUMBER)
    check_range("--min-confidence", given.get("min_confidence"), 0, 1)
    check_range("--since", None if since == "last" else since, 0, MAX_NUMBER)
    if not headwords.is_text(prefix):
        raise InputError(f"--prefix {prefix!r} is not text. Give the first letters of a word.")
    language = workspace.language(given.get("lang"), with_text=False)
    differ = given.get("translations_differ", False)
    # Unless it is needed or asked for, a target language is shown only if it is the only one.
    target = None
    if to or differ:
        target = workspace.require_target(language, to).code
    elif len(targets := workspace.target_codes(language)) == 1:
        target = targets[0]
    with workspace.database.reading() as connection:
        headwords.check_experiment(connection, language, experiment)
        ids = None
        if words is not None:
            listed = [words] if isinstance(words, str) else list(words)
            ids = _entry_ids(workspace, connection, language, listed, experiment)
        if since is not None:
            since = runs.end_of_build(connection, None if since == "last" else since)
        numbers = _sense_ids(connection, language, target if to else None, given)
        part = _part_of_speech(connection, given.get("part_of_speech") or "")
    return EntryFilter(
        language.code,
        target,
        bool(to),
        experiment,
        ids,
        language.form(prefix),
        bool(given.get("multiword")),
        given.get("min_frequency", 0),
        given.get("min_senses", 1),
        choice(Kind, kind) if kind else None,
        numbers,
        part,
        choice(ReviewStatus, status) if status else None,
        given.get("min_confidence", 0),
        since,
        differ,
    )


def ordered_senses(
    workspace: Workspace, connection: Connection, wanted: EntryFilter, order: Order
) -> Sequence[int]:
    """The senses that pass the filter. A decision may take one out, and leaves the order alone."""

    def mend(earlier: Sequence[int], changed: list[int]) -> list[int] | None:
        if wanted.min_senses > 1 or wanted.translations_differ or order == Order.SENSES:
            return None  # A sense's place then depends on what people say of the others.
        passing = set(entry_lists.sense_ids(connection, replace(wanted, sense_ids=changed), order))
        gone = set(changed) - passing
        return None if passing.difference(earlier) else [n for n in earlier if n not in gone]

    work_out = partial(entry_lists.sense_ids, connection, wanted, order)
    if wanted.sense_ids is not None or wanted.entry_ids is not None:
        return work_out()
    return workspace.answers.get(connection, (wanted, order), work_out, mend)


def read(
    connection: Connection,
    wanted: EntryFilter,
    ids: Sequence[int],
    examples: bool = True,
    aligned: bool = True,
) -> Iterator[Entry]:
    """These entries, a batch at a time, with only the senses that pass the filter."""
    for first in range(0, len(ids), _ENTRIES_AT_ONCE):
        some = ids[first : first + _ENTRIES_AT_ONCE]
        counted = entry_lists.counted_senses(connection, wanted, some)
        currents = entries.by_ids(connection, some, wanted.experiment)
        for entry in senses.read(connection, currents, examples, aligned):
            entry.senses[:] = [
                replace(sense, change=change) if change else sense
                for sense in entry.senses
                if (change := counted.get(sense_number(sense.sense_id))) is not None
            ]
            yield entry


def into(sense: Sense, target: str | None) -> Sense:
    """The sense with only its translations into `target`, if one is given."""
    if target is None:
        return sense
    own = [one for one in sense.translations if one.target_language == target]
    return replace(
        sense, translations=own, no_evidence=[t for t in sense.no_evidence if t == target]
    )


def rows(connection: Connection, sense_ids: Sequence[str], target: str | None) -> list[SenseRow]:
    """In the order given, without those that have left the lexicon."""
    numbers = list(map(sense_number, sense_ids))
    holding = list(set(entries.holding(connection, numbers).values()))
    found = {
        sense_number(sense.sense_id): SenseRow(entry, into(sense, target))
        for entry in senses.read(connection, entries.by_ids(connection, holding))
        for sense in entry.senses
    }
    return [found[number] for number in numbers if number in found]


def summaries(
    connection: Connection, wanted: EntryFilter, ids: Sequence[int]
) -> list[EntrySummary]:
    stakes = entry_lists.stakes(connection, wanted, ids)
    found = []
    for key, entry in zip(ids, read(connection, wanted, ids, False, False), strict=True):
        own = entry.senses
        weighted = sum(sense.confidence * sense.occurrences for sense in own)
        best = [sense.best(wanted.target) for sense in own]
        found.append(
            EntrySummary(
                entry.language,
                entry.word,
                entry.frequency,
                entry.undivided,
                len(own),
                round(weighted / max(sum(sense.occurrences for sense in own), 1), 3),
                [sense.label for sense in own],
                [one.translation if one else None for one in best],
                [sense.status for sense in own],
                stakes[key],
                entry.headword,
                entry.termhood,
                [sense.part_of_speech for sense in own],
                [one.grammar if one else "" for one in best],
                [sense.change for sense in own],
            )
        )
    return found


def whole_entry(
    connection: Connection, current: entries.CurrentEntry, target: str | None, phrases: int | None
) -> Entry:
    """With so many of its terms and expressions, or with all."""
    [entry] = senses.read(connection, [current])
    ids = entry_lists.phrases_with(connection, current)
    currents = entries.by_ids(connection, ids[:phrases], current.experiment)
    return replace(
        entry,
        senses=[into(sense, target) for sense in entry.senses],
        phrases=[_phrase(one, target) for one in senses.read(connection, currents, False, False)],
        phrase_count=len(ids),
    )


def _phrase(entry: Entry, target: str | None) -> Phrase:
    sense = into(next(s for s in entry.senses if s.status != ReviewStatus.REJECTED), target)
    best = map(sense.best, dict.fromkeys(one.target_language for one in sense.translations))
    return Phrase(entry.word, sense.headword, entry.frequency, sense.status, [*filter(None, best)])


def _sense_ids(
    connection: Connection, language: Language, target: str | None, given: Filters
) -> list[int] | None:
    chosen = []
    if (named := given.get("senses")) is not None:
        chosen.append(set(map(sense_number, [named] if isinstance(named, str) else named)))
    if (translation := given.get("translation")) is not None:
        chosen.append(set(search.translated_as(connection, language, target, translation)))
    return sorted(set.intersection(*chosen)) if chosen else None


def _part_of_speech(connection: Connection, typed: str) -> str:
    part, known = grammar.part_of_speech(typed), grammar.PARTS_OF_SPEECH
    if part and part not in known and part not in entry_lists.typed_parts_of_speech(connection):
        raise InputError(f"No part of speech {typed!r}. Choose from: {', '.join(known)}.")
    return part


def _entry_ids(
    workspace: Workspace,
    connection: Connection,
    language: Language,
    words: list[str],
    experiment: str | None,
) -> list[int]:
    ids, missing = [], []
    for word in words:
        try:
            found = headwords.find_entry(connection, language, word, experiment)
        except InputError:  # It is no word at all.
            found = None
        if found:
            ids.append(found.entry_id)
        else:
            missing.append(word)
    if missing:
        named = ", ".join(missing[:_UNKNOWN_NAMED]) + ", …" * (len(missing) > _UNKNOWN_NAMED)
        workspace.progress.note(f"{len(missing):,} of the words have no entry: {printable(named)}")
    return ids
