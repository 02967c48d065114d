"""Write all of people's work as JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from lexbuilder.db import (
    analyses,
    decisions,
    entries,
    entry_lists,
    evidence,
    history,
    models,
    proposals,
    translations,
)
from lexbuilder.db.connection import Connection
from lexbuilder.db.entry_lists import EntryFilter
from lexbuilder.errors import NotFoundError
from lexbuilder.exchange import archive_records
from lexbuilder.exchange.selection import nothing_approved
from lexbuilder.formats.lexicons import archive
from lexbuilder.formats.output import whole_file
from lexbuilder.lookup import entry_filter
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.exchange import (
    Exported,
    Format,
)
from lexbuilder.records.filters import Filters
from lexbuilder.records.models import ChooserModel, Representation
from lexbuilder.records.results import Order, ReviewStatus
from lexbuilder.records.review import Values

_ENTRIES_AT_ONCE = 2000


def export(workspace: Workspace, file: str, include_proposed: bool, filters: Filters) -> Exported:
    """Every language, unless one is named. The history is that of the chosen entries."""
    lang = filters.get("lang")
    codes: Sequence[str | None] = (not lang and workspace.languages()) or [lang]
    wanted = [entry_filter.checked(workspace, {**filters, "lang": code}) for code in codes]
    counts: Counter[str] = Counter()
    keys: set[int] = set()
    with workspace.database.reading() as connection:
        ids = [entry_lists.entry_ids(connection, one, Order.WORD) for one in wanted]
        if not include_proposed and not history.last_id(connection):
            raise nothing_approved(sum(map(len, ids)))
        found = (
            entry
            for one, own in zip(wanted, ids, strict=True)
            for entry in _entries(connection, one, own, include_proposed, counts, keys)
        )
        is_whole = not any(value for name, value in filters.items() if name != "min_senses")
        covered = None if is_whole else {key for own in ids for key in own}
        with whole_file(file) as out:
            changes = _history(connection, covered)
            last = analyses.last_sense(connection)
            archive.write(out, last, found, changes, _representations(connection, keys))
            if covered is not None and not counts:
                raise NotFoundError("The file would be empty: no reviewed sense matches.")
    return Exported(
        file, Format.JSON, counts["entries"], counts["senses"], counts["translations"], []
    )


def _entries(
    connection: Connection,
    wanted: EntryFilter,
    ids: Sequence[int],
    include_proposed: bool,
    counts: Counter[str],
    keys: set[int],
) -> Iterator[archive.Entry]:
    """Adds to `keys` those of the representations that the entries' models name."""
    if not include_proposed:
        reviewed = {current.entry_id for current in entries.reviewed(connection, wanted.language)}
        ids = [key for key in ids if key in reviewed]
    for first in range(0, len(ids), _ENTRIES_AT_ONCE):
        some = ids[first : first + _ENTRIES_AT_ONCE]
        currents = entries.by_ids(connection, some)
        counted = entry_lists.counted_senses(connection, wanted, some)
        decided = decisions.read(connection, some)
        shares = proposals.stored_shares(connection, [current.analysis_id for current in currents])
        scales = translations.scales(connection, some)
        choosers = defaultdict[int, dict[str, ChooserModel]](dict)
        for (key, target), model in models.read_choosers(connection, some).items():
            choosers[key][target] = model
        for current, shown in evidence.read(connection, currents).items():
            senses = []
            for number, shows in sorted(shown.items()):
                if number in counted and (include_proposed or number in decided):
                    version, values = 0, Values(ReviewStatus.PROPOSED, shows.proposal.label)
                    if number in decided:
                        _, version, values = decided[number]
                    senses.append(
                        archive_records.pack_sense(version, values, shares[number], shows)
                    )
                    found = {
                        (to, one.translation) for to, own in shows.renderings.items() for one in own
                    }
                    counts["translations"] += len(found | set(values.translations))
            if senses:
                counts.update(entries=1, senses=len(senses))
                headword = current.headword
                facts = headword.basis, list(headword.terms), current.frequency, current.undivided
                own_keys = {s.corpus.model.representation for s in senses if s.corpus.model}
                own = choosers[current.entry_id].items()
                kept = {to: model for to, model in own if model.representation in own_keys}
                if kept or len(senses) > 1:
                    keys |= own_keys
                else:  # There is nothing to choose.
                    senses[0].corpus.model = None
                yield archive.Entry(
                    *(current.language, current.word, *facts),
                    *(scales[current.entry_id], senses, kept),
                    termhood=current.termhood,
                    keyness=current.keyness,
                    abbreviation=current.abbreviation,
                    long_form=current.long_form,
                )


def _representations(connection: Connection, keys: set[int]) -> Iterator[Representation]:
    for key in sorted(keys):
        yield models.read_representation(connection, key)


def _history(connection: Connection, covered: set[int] | None) -> Iterator[archive.Change]:
    for change in reversed(history.read(connection, history.Wanted(), senses=0)):
        key = change.change_id or 0
        own = (
            i for i in history.items(connection, key) if covered is None or i.entry_id in covered
        )
        if items := list(map(archive_records.pack_item, own)):
            facts = change.made_at, change.reviewer, change.action, change.undoes, change.undone_by
            yield archive.Change(key, *facts, items)
