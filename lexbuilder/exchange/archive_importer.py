"""Bring a JSON export in: whole with its ids and history, or else as terms to merge."""

from collections import defaultdict

from lexbuilder.db import (
    analyses,
    decisions,
    entries,
    history,
    models,
    proposals,
    translations,
)
from lexbuilder.db.connection import Connection
from lexbuilder.db.decisions import Decided
from lexbuilder.db.ids import sense_number
from lexbuilder.exchange import archive_records
from lexbuilder.exchange.term_values import TEXTS
from lexbuilder.formats.lexicons import archive
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.analysis import Analysis, Transfer
from lexbuilder.records.exchange import (
    Imported,
    ImportedSense,
    ImportedTranslation,
    Omissions,
)
from lexbuilder.records.headword import Headword
from lexbuilder.records.review import Change


def restore(
    workspace: Workspace, name: str, held: archive.Archive, dry_run: bool
) -> Imported | None:
    """With its ids and history. None if this database has a history, or those ids, of its own."""
    senses = {sense_number(s.sense_id): entry for entry in held.entries for s in entry.senses}
    count = len(senses)
    items = (item for change in held.history for item in change.senses)
    places = {sense_number(item.sense_id): (item.language, item.word) for item in items}
    places |= {number: (entry.language, entry.word) for number, entry in senses.items()}
    with workspace.database.writing(durable=True) as connection:
        if history.last_id(connection):
            theirs = {(change.made_at, change.reviewer) for change in held.history}
            ours = {
                (c.made_at, c.reviewer)
                for c in history.read(connection, history.Wanted(), senses=0)
            }
            is_here = theirs and theirs <= ours and _has_all(connection, held)
            return (
                Imported(name, "json", not dry_run, 0, 0, count, None, [], []) if is_here else None
            )
        if _crosses(connection, places):
            return None
        if not dry_run:
            _restore(connection, held, places)
    matched = sum(bool(s.corpus.occurrences) for entry in held.entries for s in entry.senses)
    return Imported(name, "json", not dry_run, count, matched, 0, None, [], [])


def as_terms(held: archive.Archive, omitted: Omissions) -> list[ImportedSense]:
    """The reviewed senses, to be merged into a lexicon that has work of its own."""
    for change in held.history:
        omitted.add(
            "changes of its history, which only a new database takes", str(change.change_id)
        )
    found = []
    for number, entry in enumerate(held.entries, 1):
        for sense in entry.senses:
            if not sense.version:
                omitted.add("senses that nobody has reviewed", sense.sense_id)
                continue
            own = [
                ImportedTranslation(
                    t.target_language, t.translation, t.status, t.grammar, t.note, t.forbidden
                )
                for t in sense.translations
            ]
            written = sense.headword or sense.corpus.headword
            word = written if written.lower() == entry.word.lower() else entry.word
            found.append(
                ImportedSense(
                    number,
                    entry.language,
                    word,
                    own,
                    is_sense=True,
                    status=sense.status,
                    **{name: getattr(sense, name) for name in TEXTS},
                    kind=sense.corpus.kind,
                    sense_id=sense.sense_id,
                    lines=archive_records.unpack_values(sense).examples,
                )
            )
    return found


def _has_all(connection: Connection, held: archive.Archive) -> bool:
    """Whether each reviewed sense has a history here. The file may be one part of an export."""
    wanted = {sense_number(s.sense_id) for entry in held.entries for s in entry.senses if s.version}
    return wanted <= history.senses(connection)


def _crosses(connection: Connection, places: dict[int, tuple[str, str]]) -> bool:
    """Whether an id has been handed out here for anything but the same word's sense."""
    last = analyses.last_sense(connection)
    used = [number for number in places if number <= last]
    holding = entries.holding(connection, used)
    here = {
        c.entry_id: (c.language, c.word)
        for c in entries.by_ids(connection, list({*holding.values()}))
    }
    return any(number not in holding or here[holding[number]] != places[number] for number in used)


def _restore(
    connection: Connection, held: archive.Archive, places: dict[int, tuple[str, str]]
) -> None:
    last = max([held.last_sense, *places])
    analyses.sense_numbers(connection, max(last - analyses.last_sense(connection), 0))
    models.write_representations(connection, held.representations)
    words = defaultdict(list)
    for language, word in places.values():
        words[language].append(word)
    ids = {
        language: analyses.entry_ids(connection, language, own) for language, own in words.items()
    }
    for language in dict.fromkeys(entry.language for entry in held.entries):
        _restore_entries(
            connection, language, [e for e in held.entries if e.language == language], ids[language]
        )
    decided = {
        sense_number(sense.sense_id): Decided(
            ids[entry.language][entry.word], sense.version, archive_records.unpack_values(sense)
        )
        for entry in held.entries
        for sense in entry.senses
        if sense.version
    }
    decisions.write(connection, decided)
    for one in held.history:
        items = [
            archive_records.unpack_item(ids[item.language][item.word], item) for item in one.senses
        ]
        facts = one.made_at, one.reviewer, one.action, one.undoes, one.undone_by, len(items)
        history.write(connection, Change(one.change_id, *facts, []), items)


def _restore_entries(
    connection: Connection, language: str, held: list[archive.Entry], ids: dict[str, int]
) -> None:
    added, transfers = [], defaultdict(list)
    for entry in held:
        shown = [
            archive_records.unpack_evidence(sense.sense_id, sense.corpus) for sense in entry.senses
        ]
        own = [one.proposal for one in shown]
        headword = Headword(entry.word, entry.basis, tuple(entry.terms))
        facts = entry.termhood, entry.keyness, entry.abbreviation, entry.long_form
        added.append(
            Analysis(headword, False, entry.frequency, entry.undivided, own, [], None, *facts)
        )
        for target, scale in entry.scales.items():
            renderings = {one.proposal.number: one.renderings.get(target, []) for one in shown}
            transfers[target].append(
                Transfer(ids[entry.word], scale, renderings, entry.choosers.get(target))
            )
    run_id = analyses.add(connection, language, "import", added)
    # Its unreviewed senses may have been left out, so the shares cannot be worked out again.
    shares = {sense_number(sense.sense_id): sense.share for entry in held for sense in entry.senses}
    proposals.set_shares(connection, shares)
    for target, batch in transfers.items():
        translations.write(connection, run_id, target, batch)
        translations.publish(connection, run_id, target)
