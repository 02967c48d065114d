"""Runs: each is written unpublished, and one transaction makes it visible."""

from collections.abc import Mapping
from datetime import UTC, datetime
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
            # SQLite gives back the UTC time that it was given, without the zone.
            row.finished_at.replace(tzinfo=row.finished_at.tzinfo or UTC).astimezone(UTC),
        )
        for row in rows
    ]
