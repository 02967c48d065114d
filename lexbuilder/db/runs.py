"""Runs: each is written unpublished, and one transaction makes it visible."""

from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any

import sqlalchemy as sa

from lexbuilder.db import bulk
from lexbuilder.db.connection import Connection
from lexbuilder.db.schema import run
from lexbuilder.records.results import Run


def start(
    connection: Connection,
    stage: str,
    language: str,
    settings: Mapping[str, Any],
    inputs: Mapping[str, Any],
    experiment: str | None = None,
) -> int:
    run_id = bulk.reserve_ids(connection, run)[0]
    connection.execute(
        run.insert().values(
            id=run_id,
            stage=stage,
            language=language,
            experiment=experiment,
            method=settings.get("method") or settings.get("weighting"),
            settings=settings,
            inputs=inputs,
            started_at=datetime.now(UTC),
        )
    )
    return run_id


def finish(connection: Connection, run_id: int) -> None:
    connection.execute(run.update().where(run.c.id == run_id).values(finished_at=datetime.now(UTC)))


def finished(connection: Connection) -> list[Run]:
    rows = connection.execute(
        sa.select(run).where(run.c.finished_at.is_not(None)).order_by(run.c.id)
    )
    return [
        Run(
            row.id,
            row.stage,
            row.language,
            row.experiment,
            row.method,
            row.settings,
            in_utc(row.finished_at),
        )
        for row in rows
    ]


def checked_texts(connection: Connection, language: str) -> dict[int, list[int]]:
    """For each run that a later one has kept, the texts that it was last found to hold for."""
    query = sa.select(run.c.inputs).where(run.c.language == language, run.c.stage == "induce")
    every = connection.scalars(query.where(run.c.finished_at.is_not(None)).order_by(run.c.id))
    return {key: inputs["texts"] for inputs in every for key in inputs.get("kept", [])}


def languages(connection: Connection) -> list[str]:
    """Those that the lexicon has ever had."""
    return sorted(connection.scalars(sa.select(run.c.language).distinct()))


def in_utc(stored: datetime) -> datetime:
    """SQLite gives back the UTC time that it was given, without the zone."""
    return stored.replace(tzinfo=stored.tzinfo or UTC).astimezone(UTC)


def end_of_build(connection: Connection, run_id: int | None) -> int:
    """The last of the translate runs that followed this run, which belong to its build.

    None stands for the build before the last one over all words.
    """
    query = sa.select(run.c.id, run.c.stage, run.c.inputs).order_by(run.c.id)
    rows = connection.execute(
        query.where(run.c.finished_at.is_not(None), run.c.experiment.is_(None))
    ).all()
    if run_id is None:
        return max((r.id - 1 for r in rows if r.stage == "induce" and r.inputs["whole"]), default=0)
    following = takewhile(lambda row: row.stage == "translate", (r for r in rows if r.id > run_id))
    return max((row.id for row in following), default=run_id)
