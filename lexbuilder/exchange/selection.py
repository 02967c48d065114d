"""Choose the entries, senses and translations that an export is to hold."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from lexbuilder.db import decisions, entry_lists, translations
from lexbuilder.db.connection import Connection
from lexbuilder.db.entry_lists import EntryFilter
from lexbuilder.db.ids import sense_number
from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.exchange import unsettled_words
from lexbuilder.lookup import entry_filter
from lexbuilder.records.exchange import (
    SHEETS,
    TAKE_FORBIDDEN,
    ExportSettings,
    Format,
    Languages,
    Omissions,
)
from lexbuilder.records.results import Entry, Order, ReviewStatus


@dataclass
class Selection:
    """`counts` are of the entries, senses and translations that have been handed on."""

    wanted: EntryFilter
    settings: ExportSettings
    omitted: Omissions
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
        if settings.format in TAKE_FORBIDDEN and (marked := self._forbidden(connection)):
            chosen, wanted = {*ids, *marked}, self.wanted
            ids = [n for n in entry_lists.entry_ids(connection, wanted, Order.WORD) if n in chosen]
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

    def _forbidden(self, connection: Connection) -> set[int]:
        """The entries whose forbidden translations are written. Otherwise those are named."""
        marked = decisions.marked_forbidden(connection, self.wanted.language, self.wanted.target)
        if self.settings.include_forbidden or not marked:
            return {entry_id for entry_id, _, _ in marked}
        passing = set(entry_lists.entry_ids(connection, self.wanted, Order.WORD))
        for name in sorted(f"{word}: {text}" for key, word, text in marked if key in passing):
            self.omitted.add("forbidden terms, which --include-forbidden writes", name)
        return set()

    def _cut_down(self, entry: Entry) -> Entry:
        """A sense that is not taken is still written for its forbidden translations, if any are."""
        statuses, target, kept = self.statuses, self.wanted.target, []
        for sense in entry.senses:
            is_taken = sense.status in statuses
            own = [
                one
                for one in sense.translations
                if target in (None, one.target_language)
                if (is_taken and one.status in statuses)
                or (one.forbidden and self.settings.include_forbidden)
            ]
            own.sort(key=lambda one: (one.target_language, one.status != ReviewStatus.APPROVED))
            sense.translations[:] = own
            kept += [sense] * (is_taken or bool(own))
        # Shares change with every build, and ids do not.
        entry.senses[:] = sorted(kept, key=lambda sense: sense_number(sense.sense_id))
        return entry

    def unsettled(self, connection: Connection, entries: list[Entry], target: str) -> set[str]:
        """The words on which a glossary would force a translation that only some uses have."""
        return unsettled_words.find(connection, entries, target, self.statuses)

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
