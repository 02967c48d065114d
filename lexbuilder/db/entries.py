"""Find entries, and the runs that they rest on: the lexicon's, or an experiment's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from lexbuilder.db import corpora, runs
from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import in_batches
from lexbuilder.db.schema import (
    analysis,
    descriptor_pair,
    entry,
    proposal,
    reviewed_sense,
    run,
    space,
)
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis, DescriptorPair
from lexbuilder.records.settings import InduceSettings

CURRENT = entry.join(analysis, (analysis.c.entry_id == entry.c.id) & analysis.c.is_current).join(
    run, run.c.id == analysis.c.run_id
)
IS_REVIEWED = sa.exists().where(reviewed_sense.c.entry_id == entry.c.id)
_INNER_SPACE = "\u00a0"
_FACTS = (
    *(analysis.c.id, analysis.c.entry_id, entry.c.language, entry.c.word),
    *(analysis.c[name] for name in ("basis", "terms", "requested", "frequency", "undivided")),
    *(analysis.c.termhood, analysis.c.keyness, analysis.c.abbreviation, analysis.c.long_form),
    analysis.c.run_id,
)


class CurrentEntry(NamedTuple):
    """An entry's published analysis."""

    entry_id: int
    analysis_id: int
    language: str
    headword: Headword
    requested: bool
    frequency: int
    undivided: bool
    termhood: float
    keyness: float
    abbreviation: str
    long_form: str
    run_id: int
    settings: InduceSettings
    experiment: str | None

    @property
    def word(self) -> str:
        return self.headword.word


class InduceRun(NamedTuple):
    """A run that some entries still rest on. `requested` are those asked for by name.

    It read `texts`, and `is_sound` if it is stale only because text has been added.
    """

    id: int
    settings: InduceSettings
    whole: bool
    stale: bool
    entries: int
    senses: int
    requested: list[str]
    texts: list[int]
    vector_runs: list[int]
    is_sound: bool


def join_terms(terms: Sequence[str]) -> str:
    """A tagged corpus may have lemmas with spaces in them."""
    return " ".join(term.replace(" ", _INNER_SPACE) for term in terms)


def of_experiment(experiment: str | None) -> sa.ColumnElement[bool]:
    return run.c.experiment.is_(None) if experiment is None else run.c.experiment == experiment


def select_current(language: str, experiment: str | None, *columns: Any) -> sa.Select[Any]:
    query = sa.select(*columns).select_from(CURRENT)
    return query.where(entry.c.language == language, of_experiment(experiment))


def find(
    connection: Connection, language: str, word: str, experiment: str | None = None
) -> CurrentEntry | None:
    query = select_current(language, experiment, *_FACTS).where(entry.c.word == word)
    return next(iter(_currents(connection, connection.execute(query))), None)


def find_phrase(
    connection: Connection, language: str, terms: Sequence[str], experiment: str | None
) -> CurrentEntry | None:
    """The entry of a phrase, in whatever inflection it was written."""
    query = select_current(language, experiment, *_FACTS).where(
        analysis.c.terms == join_terms(terms)
    )
    return next(iter(_currents(connection, connection.execute(query))), None)


def every(
    connection: Connection, language: str, experiment: str | None = None
) -> list[CurrentEntry]:
    return _currents(connection, connection.execute(select_current(language, experiment, *_FACTS)))


def beginning_with(
    connection: Connection, language: str, experiment: str | None, terms: Iterable[str]
) -> list[CurrentEntry]:
    """The entries whose first term is one of these."""
    query, firsts = select_current(language, experiment, *_FACTS), [join_terms([t]) for t in terms]
    return _currents(connection, in_batches(connection, query, analysis.c.first_term, firsts))


def of_words(connection: Connection, language: str, words: Sequence[str]) -> list[CurrentEntry]:
    query = select_current(language, None, *_FACTS)
    return _currents(connection, in_batches(connection, query, entry.c.word, words))


def phrases(connection: Connection, language: str) -> list[CurrentEntry]:
    query = select_current(language, None, *_FACTS).where(analysis.c.basis == str(Basis.PHRASE))
    return _currents(connection, connection.execute(query))


def reviewed(connection: Connection, language: str) -> list[CurrentEntry]:
    """The entries that hold people's work."""
    query = select_current(language, None, *_FACTS).where(IS_REVIEWED)
    return _currents(connection, connection.execute(query))


def by_ids(
    connection: Connection, entry_ids: Sequence[int], experiment: str | None = None
) -> list[CurrentEntry]:
    """In the order given."""
    query = sa.select(*_FACTS).select_from(CURRENT).where(of_experiment(experiment))
    rows = in_batches(connection, query, entry.c.id, entry_ids)
    found = {one.entry_id: one for one in _currents(connection, rows)}
    return [found[key] for key in entry_ids if key in found]


def holding(connection: Connection, senses: Sequence[int]) -> dict[int, int]:
    """The entry of each of these senses that is in the lexicon."""
    query = sa.select(proposal.c.sense_id, entry.c.id).where(of_experiment(None))
    query = query.select_from(CURRENT.join(proposal, proposal.c.analysis_id == analysis.c.id))
    return dict(map(tuple, in_batches(connection, query, proposal.c.sense_id, senses)))


def places(connection: Connection, senses: Sequence[int]) -> dict[int, tuple[str, str]]:
    """The language and word of each of these senses that the lexicon or an experiment has."""
    query = sa.select(proposal.c.sense_id, entry.c.language, entry.c.word)
    query = query.select_from(CURRENT.join(proposal, proposal.c.analysis_id == analysis.c.id))
    rows = in_batches(connection, query, proposal.c.sense_id, senses)
    return {number: (language, word) for number, language, word in rows}


def _currents(connection: Connection, found: Iterable[Any]) -> list[CurrentEntry]:
    rows = sorted(map(tuple, found))
    used = sa.select(run.c.id, run.c.settings, run.c.experiment)
    run_rows = in_batches(connection, used, run.c.id, list({row[-1] for row in rows}))
    made = {row.id: (InduceSettings(**row.settings), row.experiment) for row in run_rows}
    return [
        CurrentEntry(
            entry_id,
            key,
            language,
            Headword(
                word, Basis(basis), tuple(t.replace(_INNER_SPACE, " ") for t in terms.split(" "))
            ),
            *(facts[0], facts[1], facts[2], facts[3], facts[4], facts[5], facts[6], run_id),
            *made[run_id],
        )
        for key, entry_id, language, word, basis, terms, *facts, run_id in rows
    ]


def languages(connection: Connection) -> list[str]:
    """Those that have entries, with or without text."""
    known = connection.scalars(sa.select(run.c.language).distinct()).all()
    return sorted(language for language in known if exist(connection, language, None))


def exist(connection: Connection, language: str, experiment: str | None) -> bool:
    return connection.scalar(select_current(language, experiment, entry.c.id).limit(1)) is not None


def experiments(connection: Connection, language: str) -> list[str]:
    query = sa.select(run.c.experiment).select_from(CURRENT).distinct()
    named = query.where(run.c.experiment.is_not(None), entry.c.language == language)
    return sorted(connection.scalars(named))


def pairs(connection: Connection, current: CurrentEntry) -> list[DescriptorPair]:
    table = descriptor_pair.c
    query = sa.select(table.first_word, table.second_word, table.score).order_by(table.rank)
    rows = connection.execute(query.where(table.analysis_id == current.analysis_id))
    return [DescriptorPair(*row) for row in rows]


def induce_runs(
    connection: Connection, language: str, experiment: str | None = None
) -> list[InduceRun]:
    """A run is stale once the text has changed, or a space that it used has been replaced."""
    senses = sa.select(sa.func.count()).where(proposal.c.analysis_id == analysis.c.id)
    each = select_current(
        language, experiment, run.c.id, senses.scalar_subquery().label("n")
    ).subquery()
    totals = sa.select(each.c.id, sa.func.count(), sa.func.sum(each.c.n)).group_by(each.c.id)
    sizes = {key: (count, int(total)) for key, count, total in connection.execute(totals)}
    requested = defaultdict(list)
    query = select_current(language, experiment, run.c.id, entry.c.word).where(analysis.c.requested)
    for row in connection.execute(query.order_by(entry.c.word)):
        requested[row.id].append(row.word)
    texts = corpora.text_ids(connection, language)
    spaces = set(connection.scalars(sa.select(space.c.run_id).where(space.c.name.is_not(None))))
    checked, found = runs.checked_texts(connection, language), []
    for row in connection.execute(sa.select(run).where(run.c.id.in_(sizes)).order_by(run.c.id)):
        read, vector_runs = row.inputs["texts"], row.inputs["vector_runs"]
        seen = checked.get(row.id, read)
        is_sound = set(seen) <= set(texts) and spaces.issuperset(vector_runs)
        facts = *sizes[row.id], requested[row.id], read, vector_runs, is_sound
        settings, stale = InduceSettings(**row.settings), seen != texts or not is_sound
        found.append(InduceRun(row.id, settings, row.inputs["whole"], stale, *facts))
    return found


def with_unmatched(connection: Connection, language: str) -> Sequence[int]:
    """The entries that have an imported sense which no occurrences have been found for."""
    unmatched = IS_REVIEWED.where(
        reviewed_sense.c.source != "",
        proposal.c.analysis_id == analysis.c.id,
        proposal.c.sense_id == reviewed_sense.c.id,
        proposal.c.occurrences == 0,
    )
    query = select_current(language, None, entry.c.id).where(unmatched, analysis.c.frequency > 0)
    return connection.scalars(query.order_by(entry.c.id)).all()
