"""Write all of people's work as JSON, and restore it in another database."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from lexbuilder.db import (
    analyses,
    decisions,
    entries,
    evidence,
    history,
    listing,
    proposals,
    translations,
)
from lexbuilder.db.connection import Connection
from lexbuilder.db.decisions import Decided
from lexbuilder.db.ids import sense_number
from lexbuilder.db.listing import EntryFilter
from lexbuilder.errors import NotFoundError
from lexbuilder.exchange import archived
from lexbuilder.exchange.exporting import nothing_approved
from lexbuilder.formats.lexicons import archive
from lexbuilder.formats.output import whole_file
from lexbuilder.lookup import choosing
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.analysis import Analysis, Transfer
from lexbuilder.records.exchange import (
    Exported,
    Format,
    Imported,
    ImportedSense,
    ImportedTranslation,
    Omissions,
)
from lexbuilder.records.filters import Filters
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Order, ReviewStatus
from lexbuilder.records.review import Change, Values

_ENTRIES_AT_ONCE = 2000


def export(workspace: Workspace, file: str, include_proposed: bool, filters: Filters) -> Exported:
    """Every language, unless one is named. The history is that of the chosen entries."""
    lang = filters.get("lang")
    codes: Sequence[str | None] = (not lang and workspace.languages()) or [lang]
    wanted = [choosing.checked(workspace, {**filters, "lang": code}) for code in codes]
    counts: Counter[str] = Counter()
    with workspace.database.reading() as connection:
        ids = [listing.entry_ids(connection, one, Order.WORD) for one in wanted]
        if not include_proposed and not history.last_id(connection):
            raise nothing_approved(sum(map(len, ids)))
        found = (
            entry
            for one, own in zip(wanted, ids, strict=True)
            for entry in _entries(connection, one, own, include_proposed, counts)
        )
        is_whole = not any(value for name, value in filters.items() if name != "min_senses")
        covered = None if is_whole else {key for own in ids for key in own}
        with whole_file(file) as out:
            archive.write(
                out, analyses.last_sense(connection), found, _history(connection, covered)
            )
            if covered is not None and not counts:
                raise NotFoundError("The file would be empty: no reviewed sense matches.")
    return Exported(
        file, Format.JSON, counts["entries"], counts["senses"], counts["translations"], []
    )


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
                ImportedTranslation(t.target_language, t.translation, t.status, t.grammar, t.note)
                for t in sense.translations
            ]
            texts = sense.part_of_speech, sense.label, sense.definition, sense.note, sense.subject
            lines = archived.unpack_values(sense).examples
            word = sense.headword if sense.headword.lower() == entry.word.lower() else entry.word
            found.append(
                ImportedSense(
                    number,
                    entry.language,
                    word,
                    own,
                    True,
                    sense.status,
                    *texts,
                    sense.concept_id,
                    [],
                    sense.corpus.kind,
                    sense.sense_id,
                    lines,
                )
            )
    return found


def _entries(
    connection: Connection,
    wanted: EntryFilter,
    ids: Sequence[int],
    include_proposed: bool,
    counts: Counter[str],
) -> Iterator[archive.Entry]:
    if not include_proposed:
        reviewed = {current.entry_id for current in entries.reviewed(connection, wanted.language)}
        ids = [key for key in ids if key in reviewed]
    for first in range(0, len(ids), _ENTRIES_AT_ONCE):
        some = ids[first : first + _ENTRIES_AT_ONCE]
        currents = entries.by_ids(connection, some)
        counted, decided = (
            listing.counted_senses(connection, wanted, some),
            decisions.read(connection, some),
        )
        shares = proposals.stored_shares(connection, [current.analysis_id for current in currents])
        scales = translations.scales(connection, some)
        for current, shown in evidence.read(connection, currents, occurrences=False).items():
            senses = []
            for number, shows in sorted(shown.items()):
                if number in counted and (include_proposed or number in decided):
                    _, version, values = decided.get(number) or (
                        0,
                        0,
                        Values(ReviewStatus.PROPOSED, shows.proposal.label),
                    )
                    senses.append(archived.pack_sense(version, values, shares[number], shows))
                    found = {
                        (to, one.translation) for to, own in shows.renderings.items() for one in own
                    }
                    counts["translations"] += len(found | set(values.translations))
            if senses:
                counts.update(entries=1, senses=len(senses))
                headword = current.headword
                facts = headword.basis, list(headword.terms), current.frequency, current.undivided
                yield archive.Entry(
                    current.language, current.word, *facts, scales[current.entry_id], senses
                )


def _history(connection: Connection, covered: set[int] | None) -> Iterator[archive.Change]:
    for change in reversed(history.read(connection, history.Wanted(), senses=0)):
        key = change.change_id or 0
        own = (
            i for i in history.items(connection, key) if covered is None or i.entry_id in covered
        )
        if items := list(map(archived.pack_item, own)):
            facts = change.made_at, change.reviewer, change.action, change.undoes, change.undone_by
            yield archive.Change(key, *facts, items)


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
            ids[entry.language][entry.word], sense.version, archived.unpack_values(sense)
        )
        for entry in held.entries
        for sense in entry.senses
        if sense.version
    }
    decisions.write(connection, decided)
    for one in held.history:
        items = [archived.unpack_item(ids[item.language][item.word], item) for item in one.senses]
        facts = one.made_at, one.reviewer, one.action, one.undoes, one.undone_by, len(items)
        history.write(connection, Change(one.change_id, *facts, []), items)


def _restore_entries(
    connection: Connection, language: str, held: list[archive.Entry], ids: dict[str, int]
) -> None:
    added, transfers = [], defaultdict(list)
    for entry in held:
        shown = [archived.unpack_evidence(sense.sense_id, sense.corpus) for sense in entry.senses]
        own = [one.proposal for one in shown]
        headword = Headword(entry.word, entry.basis, tuple(entry.terms))
        added.append(Analysis(headword, False, entry.frequency, entry.undivided, own, []))
        for target, scale in entry.scales.items():
            renderings = {one.proposal.number: one.renderings.get(target, []) for one in shown}
            transfers[target].append(Transfer(ids[entry.word], scale, renderings))
    run_id = analyses.add(connection, language, "import", added)
    # Its unreviewed senses may have been left out, so the shares cannot be worked out again.
    shares = {sense_number(sense.sense_id): sense.share for entry in held for sense in entry.senses}
    proposals.set_shares(connection, shares)
    for target, batch in transfers.items():
        translations.write(connection, run_id, target, batch)
        translations.publish(connection, run_id, target)
