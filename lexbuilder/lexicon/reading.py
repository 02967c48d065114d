"""The methods that read a lexicon."""

from contextlib import AbstractContextManager

from lexbuilder.db import corpora, entries, listing, query
from lexbuilder.errors import InputError
from lexbuilder.lexicon.base import Base
from lexbuilder.lookup import headwords, status
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import (
    Associate,
    Corpus,
    DescriptorPair,
    Entry,
    EntrySummary,
    Kind,
    Line,
    Order,
    ReviewStatus,
    ScoredWord,
    Status,
    Table,
)
from lexbuilder.records.settings import DEFAULT_SPACE, Metric, check_range, choice
from lexbuilder.text.language import Language

_MAX_LIMIT = 2**31 - 1


class Reading(Base):
    """A word means an entry of that name if there is one, and otherwise its lemma."""

    def entry(self, word: str, *, lang: str | None = None, experiment: str | None = None) -> Entry:
        """A word's senses, as `show` prints them."""
        language = self._workspace().language(lang)
        with self._database.reading() as connection:
            found = headwords.require_entry(connection, language, word, experiment)
            return entries.read(connection, found)

    def entries(
        self,
        *,
        lang: str | None = None,
        to: str | None = None,
        translations_differ: bool = False,
        prefix: str = "",
        min_frequency: int = 0,
        min_senses: int = 1,
        kind: Kind | str | None = None,
        status: ReviewStatus | str | None = None,
        order: Order | str | None = None,
        limit: int | None = None,
        experiment: str | None = None,
    ) -> list[EntrySummary]:
        """Entries by filter, as `list` prints them. Only senses of `kind` and `status` count."""
        check_range("--limit", limit, 1, _MAX_LIMIT)
        check_range("--min-frequency", min_frequency, 0, _MAX_LIMIT)
        check_range("--min-senses", min_senses, 0, _MAX_LIMIT)
        if not headwords.is_text(prefix):
            raise InputError(f"--prefix {prefix!r} is not text. Give the first letters of a word.")
        workspace = self._workspace()
        language = workspace.language(lang)
        # Unless it is needed or asked for, a target language is shown only if it is the only one.
        target = None
        if to or translations_differ:
            target = workspace.require_target(language, to)
        elif len(targets := workspace.targets(language)) == 1:
            target = targets[0]
        wanted = listing.EntryFilter(
            language.code,
            target.code if target else None,
            experiment,
            language.form(prefix),
            min_frequency,
            min_senses,
            choice(Kind, kind) if kind else None,
            choice(ReviewStatus, status) if status else None,
            translations_differ,
        )
        first = choice(Order, order or (Order.AT_STAKE if translations_differ else Order.FREQUENCY))
        with self._database.reading() as connection:
            headwords.check_experiment(connection, language, experiment)
            return listing.summaries(connection, wanted, first, limit)

    def status(self) -> Status:
        """Corpora, spaces, runs, and the stages that are stale."""
        return status.status(self._database)

    def corpora(self) -> list[Corpus]:
        with self._database.reading() as connection:
            return corpora.catalogue(connection)

    def associates(self, word: str, *, lang: str | None = None, limit: int = 20) -> list[Associate]:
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
        limit: int = 20,
    ) -> list[ScoredWord]:
        """The words whose vectors are nearest to this one's."""
        from lexbuilder.lookup import neighbours

        found = self._look_up(word, lang, limit)
        return neighbours.similar(*found, space, choice(Metric, metric), limit)

    def descriptors(
        self, word: str, *, lang: str | None = None, space: str | None = None, limit: int = 10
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
        limit: int | None = 20,
    ) -> list[Line]:
        """Corpus lines: all, those of one `sense`, or those of the sense that it has in `like`."""
        from lexbuilder.lookup import concordance

        check_range("--limit", limit, 1, _MAX_LIMIT)
        if sense is not None and like is not None:
            raise InputError("--sense and --like both choose a sense. Give one of them.")
        workspace = self._workspace()
        language = workspace.language(lang)
        if like is not None:
            from lexbuilder.lookup import tagging

            sense = tagging.sense_of(workspace, language, word, like)
            self._progress.note(f"The sentence has sense {sense}.")
        if sense is not None:
            return concordance.of_sense(workspace, language, word, sense, limit)
        return concordance.of_word(workspace, language, word, limit)

    def sql(self, select: str) -> Table:
        """Run one read-only query. docs/schema.md lists the views."""
        with self.stream_sql(select) as (columns, rows):
            return Table(columns, list(rows))

    def stream_sql(self, select: str) -> AbstractContextManager[tuple[list[str], query.Rows]]:
        """The same for a large result: `with lexicon.stream_sql(select) as (columns, rows)`."""
        return query.select(self._database, select)

    def _look_up(
        self, word: str, lang: str | None, limit: int
    ) -> tuple[Workspace, Language, Headword]:
        check_range("--limit", limit, 1, _MAX_LIMIT)
        workspace = self._workspace()
        language = workspace.language(lang)
        with self._database.reading() as connection:
            return workspace, language, headwords.to_look_up(connection, language, word)
