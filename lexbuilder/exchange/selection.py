"""Choose the entries, senses and translations that an export is to hold."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from lexbuilder.db import entry_lists, translations
from lexbuilder.db.connection import Connection
from lexbuilder.db.entry_lists import EntryFilter
from lexbuilder.db.ids import sense_number
from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.lookup import entry_filter
from lexbuilder.records.exchange import SHEETS, ExportSettings, Format, Languages
from lexbuilder.records.results import Entry, Order, ReviewStatus, Sense


@dataclass
class Selection:
    """`counts` are of the entries, senses and translations that have been handed on."""

    wanted: EntryFilter
    settings: ExportSettings
    counts: Counter[str] = field(default_factory=Counter)

    def languages(self, connection: Connection) -> Languages:
        language, target = self.wanted.language, self.wanted.target
        return Languages(
            language, [target] if target else translations.all_targets(connection, language)
        )

    def entries(self, connection: Connection) -> Iterator[Entry]:
        """They stream, in a stable order. Raises at once if there are none."""
        settings, wanted = self.settings, self.wanted
        is_sheet = settings.format in SHEETS
        if is_sheet:
            wanted = replace(wanted, translated=False)  # Translators may fill the gaps.
        elif wanted.status not in (None, *self.statuses):
            raise InputError(
                f"A lexicon holds no {wanted.status} senses. --include-proposed adds the proposed, "
                "and json and the sheets hold all."
            )
        elif not settings.include_proposed:
            wanted = replace(wanted, status=ReviewStatus.APPROVED)
        ids = entry_lists.entry_ids(connection, wanted, Order.USEFUL if is_sheet else Order.WORD)
        examples = settings.format not in (Format.GLOSSARY, Format.WORD2VEC, Format.APERTIUM)
        aligned = settings.format in (Format.TBX, Format.DMLEX)
        found = entry_filter.read(connection, wanted, ids, examples, aligned)
        rest = self._counted(found if is_sheet else map(self._cut_down, found))
        if not (first := list(islice(rest, 1))):
            raise self._why_empty(connection)
        return chain(first, rest)

    @property
    def statuses(self) -> list[ReviewStatus]:
        return [ReviewStatus.APPROVED] + [ReviewStatus.PROPOSED] * self.settings.include_proposed

    def _cut_down(self, entry: Entry) -> Entry:
        statuses, target = self.statuses, self.wanted.target

        def cut(sense: Sense) -> Sense:
            own = [
                t
                for t in sense.translations
                if t.status in statuses and target in (None, t.target_language)
            ]
            own.sort(key=lambda one: (one.target_language, one.status != ReviewStatus.APPROVED))
            sense.translations[:] = own
            return sense

        # Shares change with every build, and ids do not.
        kept = (cut(sense) for sense in entry.senses if sense.status in statuses)
        entry.senses[:] = sorted(kept, key=lambda sense: sense_number(sense.sense_id))
        return entry

    def _counted(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in (entry for entry in entries if entry.senses):
            self.counts["entries"] += 1
            self.counts["senses"] += len(entry.senses)
            self.counts["translations"] += sum(
                self.wanted.target in (None, one.target_language)
                for sense in entry.senses
                for one in sense.translations
            )
            yield entry

    def _why_empty(self, connection: Connection) -> NotFoundError:
        if self.settings.format not in SHEETS and not self.settings.include_proposed:
            proposed = entry_lists.count(
                connection, replace(self.wanted, status=ReviewStatus.PROPOSED)
            )
            if proposed:
                return nothing_approved(proposed)
        return NotFoundError(
            "The file would be empty: no sense matches. `lexbuilder status` tells what there is."
        )


def nothing_approved(entries: int) -> NotFoundError:
    return NotFoundError(
        f"The file would be empty: nothing that matches is approved ({entries:,} entries have "
        "proposed senses). Approve some with `lexbuilder review`, or add --include-proposed."
    )
