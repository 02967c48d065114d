"""The methods that read a lexicon."""

from contextlib import AbstractContextManager
from typing import Unpack

from lexbuilder.db import corpora, entry_lists, query
from lexbuilder.errors import InputError
from lexbuilder.lexicon.base import Base
from lexbuilder.lookup import entry_filter, headwords, status
from lexbuilder.lookup.entry_filter import MAX_NUMBER
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.filters import Filters
from lexbuilder.records.headword import Headword
from lexbuilder.records.printable import printable
from lexbuilder.records.results import (
    Associate,
    ConcordanceLine,
    Corpus,
    DescriptorPair,
    Entry,
    EntrySummary,
    Order,
    ScoredWord,
    Status,
    Table,
)
from lexbuilder.records.settings import DEFAULT_SPACE, PHRASES_SHOWN, Metric, check_range, choice
from lexbuilder.text.language import Language


class Queries(Base):
    """A word means an entry of that name if there is one, and otherwise its lemma."""

    def entry(
        self,
        word: str,
        *,
        lang: str | None = None,
        to: str | None = None,
        phrases: int | None = PHRASES_SHOWN,
        experiment: str | None = None,
    ) -> Entry:
        """A word's senses, as `show` prints them. With `to`, only that language's translations.

        It lists so many of the word's terms and expressions, or with `phrases=None` all of them.
        """
        check_range("--phrases", phrases, 0, MAX_NUMBER)
        language = self._workspace().language(lang, with_text=False)
        target = self.target(to, lang=lang) if to else None
        with self._database.reading() as connection:
            found = headwords.require_entry(connection, language, word, experiment)
            return entry_filter.whole_entry(connection, found, target, phrases)

    def entries(
        self,
        *,
        order: Order | str | None = None,
        limit: int | None = None,
        offset: int = 0,
        experiment: str | None = None,
        passed_by: str | None = None,
        **filters: Unpack[Filters],
    ) -> list[EntrySummary]:
        """Entries by filter, as `list` prints them. Only the senses that pass it count.

        Those that the reviewer `passed_by` has passed over come last, as in their queue.
        """
        check_range("--limit", limit, 1, MAX_NUMBER)
        check_range("The offset", offset, 0, MAX_NUMBER)
        wanted = entry_filter.checked(self._workspace(), filters, experiment)
        usual = Order.AT_STAKE if wanted.translations_differ else Order.FREQUENCY
        with self._database.reading() as connection:
            ids = entry_lists.entry_ids(
                connection, wanted, choice(Order, order or usual), limit, offset, passed_by
            )
            return entry_filter.summaries(connection, wanted, ids)

    def count(self, **filters: Unpack[Filters]) -> int:
        """How many entries pass the filter."""
        wanted = entry_filter.checked(self._workspace(), filters)
        with self._database.reading() as connection:
            return entry_lists.count(connection, wanted)

    def target(self, to: str | None = None, *, lang: str | None = None) -> str:
        """The code of the target language that `to` stands for, or of the only one."""
        workspace = self._workspace()
        return workspace.require_target(workspace.language(lang, with_text=False), to).code

    def status(self) -> Status:
        """Corpora, spaces, runs, and the stages that are stale."""
        return status.status(self._database)

    def corpora(self) -> list[Corpus]:
        with self._database.reading() as connection:
            return corpora.catalogue(connection)

    def associates(
        self, word: str, *, lang: str | None = None, limit: int | None = 20
    ) -> list[Associate]:
        """The words seen within two content words of this one, by log-likelihood ratio."""
        from lexbuilder.lookup import neighbours

        return neighbours.associates(*self._look_up(word, lang, limit))[:limit]

    def similar(
        self,
        word: str,
        *,
        lang: str | None = None,
        space: str = DEFAULT_SPACE,
        metric: Metric | str = Metric.COSINE,
        limit: int | None = 20,
    ) -> list[ScoredWord]:
        """The words whose vectors are nearest to this one's."""
        from lexbuilder.lookup import neighbours

        found = self._look_up(word, lang, limit)
        return neighbours.similar(*found, space, choice(Metric, metric), limit)

    def descriptors(
        self,
        word: str,
        *,
        lang: str | None = None,
        space: str | None = None,
        limit: int | None = 10,
    ) -> list[DescriptorPair]:
        """Rapp's descriptor pairs, best first. There are 190 at most."""
        from lexbuilder.lookup import neighbours

        return neighbours.descriptors(*self._look_up(word, lang, limit), space, limit)

    def concordance(
        self,
        word: str,
        *,
        lang: str | None = None,
        sense: str | None = None,
        like: str | None = None,
        translation: str | None = None,
        to: str | None = None,
        limit: int | None = 20,
    ) -> list[ConcordanceLine]:
        """Corpus lines: all, those of one `sense`, or those of the sense that it has in `like`.

        Each has its aligned sentences. `translation` keeps those that render the word so.
        """
        from lexbuilder.lookup import concordance

        check_range("--limit", limit, 1, MAX_NUMBER)
        if sense is not None and like is not None:
            raise InputError("--sense and --like both choose a sense. Give one of them.")
        workspace = self._workspace()
        language = workspace.language(lang)
        if like is not None:
            from lexbuilder.tagging import tagger

            sense = tagger.sense_of(workspace, language, word, like)
            labels = {one.sense_id: one.label for one in self.entry(word, lang=lang).senses}
            self._progress.note(f"The sentence has sense {sense} ({printable(labels[sense])}).")
        wanted = workspace.require_target(language, to) if to else None
        targets = [one for one in workspace.targets(language) if wanted in (None, one)]
        if translation is not None and not targets:
            raise workspace.no_parallel_text(language, wanted.code if wanted else None)
        return concordance.find(workspace, language, word, sense, targets, translation, limit)

    def sql(self, select: str) -> Table:
        """Run one read-only query. docs/schema.md lists the views."""
        with self.stream_sql(select) as (columns, rows):
            return Table(columns, list(rows))

    def stream_sql(self, select: str) -> AbstractContextManager[tuple[list[str], query.Rows]]:
        """The same for a large result: `with lexicon.stream_sql(select) as (columns, rows)`."""
        return query.select(self._database, select)

    def _look_up(
        self, word: str, lang: str | None, limit: int | None
    ) -> tuple[Workspace, Language, Headword]:
        check_range("--limit", limit, 1, MAX_NUMBER)
        workspace = self._workspace()
        language = workspace.language(lang)
        with self._database.reading() as connection:
            return workspace, language, headwords.to_look_up(connection, language, word)
