"""Read the sense inventory: the lexicon's entries, or an experiment's."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from lexbuilder.db import corpora, translations
from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import in_batches, public_id, sense_number
from lexbuilder.db.schema import (
    analysis,
    cluster,
    descriptor_pair,
    entry,
    example,
    proposal,
    run,
    sense,
    space,
)
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import (
    Basis,
    DescriptorPair,
    Entry,
    Example,
    Kind,
    ReviewStatus,
    Sense,
)
from lexbuilder.records.settings import InduceSettings

LIST_SEPARATOR = ", "

_CURRENT = entry.join(analysis, (analysis.c.entry_id == entry.c.id) & analysis.c.is_current).join(
    run, run.c.id == analysis.c.run_id
)
SENSES = proposal.join(sense, sense.c.id == proposal.c.sense_id)


class Current(NamedTuple):
    """An entry's published analysis."""

    analysis_id: int
    language: str
    headword: Headword
    frequency: int
    undivided: bool
    run_id: int
    settings: InduceSettings

    @property
    def word(self) -> str:
        return self.headword.word


class StoredCluster(NamedTuple):
    sense_id: str
    kind: Kind
    label: str
    share: float
    status: ReviewStatus
    occurrences: bytes


class InduceRun(NamedTuple):
    """A run that some entries still rest on. `requested` are those asked for by name."""

    id: int
    settings: InduceSettings
    whole: bool
    stale: bool
    entries: int
    senses: int
    requested: list[str]


def of_experiment(experiment: str | None) -> sa.ColumnElement[bool]:
    return run.c.experiment.is_(None) if experiment is None else run.c.experiment == experiment


def select_current(language: str, experiment: str | None, *columns: Any) -> sa.Select[Any]:
    query = sa.select(*columns).select_from(_CURRENT)
    return query.where(entry.c.language == language, of_experiment(experiment))


def find(
    connection: Connection, language: str, word: str, experiment: str | None = None
) -> Current | None:
    found = _read_current(connection, language, experiment, entry.c.word == word)
    return found[0] if found else None


def find_phrase(
    connection: Connection, language: str, terms: Sequence[str], experiment: str | None
) -> Current | None:
    """The entry of a phrase, in whatever inflection it was written."""
    found = _read_current(connection, language, experiment, analysis.c.terms == " ".join(terms))
    return found[0] if found else None


def every(connection: Connection, language: str, experiment: str | None = None) -> list[Current]:
    return _read_current(connection, language, experiment, sa.true())


def _read_current(
    connection: Connection, language: str, experiment: str | None, wanted: sa.ColumnElement[bool]
) -> list[Current]:
    facts = (
        analysis.c[name] for name in ("id", "basis", "terms", "frequency", "undivided", "run_id")
    )
    query = select_current(language, experiment, entry.c.word, *facts).where(wanted)
    rows = connection.execute(query.order_by(analysis.c.id)).all()
    used = sa.select(run.c.id, run.c.settings)
    run_rows = in_batches(connection, used, run.c.id, list({row.run_id for row in rows}))
    settings = {row.id: InduceSettings(**row.settings) for row in run_rows}
    return [
        Current(
            row.id,
            language,
            Headword(row.word, Basis(row.basis), tuple(row.terms.split(" "))),
            row.frequency,
            row.undivided,
            row.run_id,
            settings[row.run_id],
        )
        for row in rows
    ]


def ids(connection: Connection, language: str) -> Sequence[int]:
    """Of the lexicon's current analyses."""
    return connection.scalars(select_current(language, None, analysis.c.id)).all()


def exist(connection: Connection, language: str, experiment: str | None) -> bool:
    return connection.scalar(select_current(language, experiment, entry.c.id).limit(1)) is not None


def confidence(connection: Connection, sense_id: str) -> float:
    query = sa.select(proposal.c.confidence).where(proposal.c.sense_id == sense_number(sense_id))
    return connection.scalars(query).one()


def experiments(connection: Connection, language: str) -> list[str]:
    query = sa.select(run.c.experiment).select_from(_CURRENT).distinct()
    named = query.where(run.c.experiment.is_not(None), entry.c.language == language)
    return sorted(connection.scalars(named))


def read(connection: Connection, current: Current) -> Entry:
    examples = defaultdict(list)
    query = sa.select(example).where(example.c.analysis_id == current.analysis_id)
    for row in connection.execute(query.order_by(example.c.rank)):
        source = (row.corpus, row.file, row.document, row.line)
        examples[row.sense_id].append(
            Example(row.left_context, row.form, row.right_context, *source)
        )
    rows = connection.execute(
        sa.select(proposal, sense.c.status)
        .select_from(SENSES)
        .where(proposal.c.analysis_id == current.analysis_id)
        .order_by(proposal.c.rank)
    )
    translated = translations.of_analysis(connection, current.analysis_id)
    targets = translations.targets_of(connection, current.analysis_id)
    senses = [
        Sense(
            public_id(row.sense_id),
            Kind(row.kind),
            row.label,
            row.share,
            row.confidence,
            ReviewStatus(row.status),
            row.occurrences,
            _split(row.descriptors),
            _split(row.collocations),
            _split(row.nearest_words),
            examples[row.sense_id],
            own := translated.get(public_id(row.sense_id), []),
            [target for target in targets if all(one.target_language != target for one in own)],
        )
        for row in rows
    ]
    return Entry(
        current.language,
        current.word,
        current.headword.basis,
        current.frequency,
        current.undivided,
        current.settings.method,
        current.run_id,
        senses,
    )


def clusters(connection: Connection, analysis_ids: Sequence[int]) -> dict[int, list[StoredCluster]]:
    same = (proposal.c.analysis_id == cluster.c.analysis_id) & (
        proposal.c.sense_id == cluster.c.sense_id
    )
    facts = (proposal.c[name] for name in ("analysis_id", "sense_id", "kind", "label", "share"))
    query = sa.select(*facts, sense.c.status, cluster.c.occurrences)
    query = query.select_from(SENSES.join(cluster, same)).order_by(cluster.c.number)
    found = defaultdict(list)
    for key, number, kind, label, share, status, occurrences in in_batches(
        connection, query, proposal.c.analysis_id, analysis_ids
    ):
        sense_id = public_id(number)
        found[key].append(
            StoredCluster(sense_id, Kind(kind), label, share, ReviewStatus(status), occurrences)
        )
    return found


def pairs(connection: Connection, current: Current) -> list[DescriptorPair]:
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
    return [
        InduceRun(
            row.id,
            InduceSettings(**row.settings),
            row.inputs["whole"],
            row.inputs["texts"] != texts or not spaces.issuperset(row.inputs["vector_runs"]),
            *sizes[row.id],
            requested[row.id],
        )
        for row in connection.execute(sa.select(run).where(run.c.id.in_(sizes)).order_by(run.c.id))
    ]


def _split(joined: str) -> list[str]:
    return joined.split(LIST_SEPARATOR) if joined else []
