"""The methods that show the evidence behind an entry. Threads may call them at the same time."""

from collections.abc import Sequence
from typing import Unpack

from lexbuilder.db import entries, entry_lists
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.db.ids import public_id
from lexbuilder.lexicon.base import Base
from lexbuilder.lookup import entry_filter, headwords, search
from lexbuilder.lookup.entry_filter import MAX_NUMBER
from lexbuilder.records.filters import Filters
from lexbuilder.records.results import DescriptorPair, Order, ReviewStatus
from lexbuilder.records.sense_lines import Dot, LinePage
from lexbuilder.records.sense_rows import Matches, SenseRow
from lexbuilder.records.settings import check_range, choice
from lexbuilder.text.language import Language


class SenseEvidence(Base):
    """`sense_lines` and `context_map` load the text, so use them with `keep_text`."""

    def languages(self) -> list[str]:
        """Those that have text or entries."""
        return self._workspace().languages()

    def target_languages(self, *, lang: str | None = None) -> list[str]:
        """Those of the parallel text, and those that people have translated into."""
        return self._workspace().target_codes(self._language(lang))

    def sense_ids(
        self, *, order: Order | str = Order.USEFUL, **filters: Unpack[Filters]
    ) -> list[str]:
        """All the senses that pass the filter. `sense_rows` reads any part of the list."""
        workspace, order = self._workspace(), choice(Order, order)
        wanted = entry_filter.checked(workspace, filters)
        with self._database.reading() as connection:
            numbers = entry_filter.ordered_senses(workspace, connection, wanted, order)
        return list(map(public_id, numbers))

    def sense_rows(
        self, senses: Sequence[str], *, lang: str | None = None, to: str | None = None
    ) -> list[SenseRow]:
        """Those of these senses that the lexicon still has, with their translations into `to`."""
        target = self._target_code(lang, to)
        with self._database.reading() as connection:
            return entry_filter.rows(connection, senses, target)

    def search(self, text: str, *, lang: str | None = None, to: str | None = None) -> Matches:
        """By headword, inflected form, part of a term or translation, or else by near spelling."""
        language, target = self._language(lang), self._target_code(lang, to)
        with self._database.reading() as connection:
            return search.find(self._workspace(), connection, language, target, text)

    def stored_pairs(self, word: str, *, lang: str | None = None) -> list[DescriptorPair]:
        """The best descriptor pairs as the entry's run found them. It loads no vectors."""
        current = self._current(word, lang)
        with self._database.reading() as connection:
            return entries.pairs(connection, current)

    def sense_lines(
        self,
        word: str,
        sense: str,
        *,
        lang: str | None = None,
        to: str | None = None,
        offset: int = 0,
        limit: int = 20,
    ) -> LinePage:
        """A sense's examples, then its other lines in a mixed order, with their translations."""
        from lexbuilder.lookup import sense_lines

        check_range("The limit", limit, 1, MAX_NUMBER)
        check_range("The offset", offset, 0, MAX_NUMBER)
        workspace, language = self._workspace(), self._language(lang)
        wanted = workspace.require_target(language, to) if to else None
        targets = [one for one in workspace.targets(language) if wanted in (None, one)]
        part = slice(offset, offset + limit)
        return sense_lines.lines(workspace, language, targets, word, sense, part)

    def context_map(self, word: str, *, lang: str | None = None) -> list[Dot]:
        """A sample of the word's contexts on a plane, like ones together. Empty without text."""
        from lexbuilder.senses.context_map import context_map

        current = self._current(word, lang)
        return context_map(self._workspace(), self._language(lang), current)

    def warm_up(self, *, lang: str | None = None) -> None:
        """Load now what the first table, search, lines, map and split would wait for."""
        self.sense_ids(lang=lang, status=ReviewStatus.PROPOSED)
        with self._database.reading() as connection:
            search.spellings_of(self._workspace(), connection, self._language(lang), None)
        wanted = entry_filter.checked(self._workspace(), {"lang": lang})
        with self._database.reading() as connection:
            commonest = entries.by_ids(
                connection, entry_lists.entry_ids(connection, wanted, Order.FREQUENCY, 1)
            )
        for current in commonest:
            for dot in self.context_map(current.word, lang=lang)[:1]:
                self.sense_lines(current.word, dot.sense_id, lang=lang)

    def _language(self, lang: str | None) -> Language:
        return self._workspace().language(lang, with_text=False)

    def _target_code(self, lang: str | None, to: str | None) -> str | None:
        return self._workspace().require_target(self._language(lang), to).code if to else None

    def _current(self, word: str, lang: str | None) -> CurrentEntry:
        language = self._language(lang)
        with self._database.reading() as connection:
            return headwords.require_entry(connection, language, word)
