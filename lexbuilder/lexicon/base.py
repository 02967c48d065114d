"""The database, workers and progress reports behind a lexicon."""

import os
from collections.abc import Iterable
from typing import Self

from lexbuilder.db.connection import Database
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.progress import Progress
from lexbuilder.workers import Workers

DATABASE_VARIABLE = "LEXBUILDER_DB"
DEFAULT_DATABASE = "lexicon.db"

FilePath = str | os.PathLike[str]


class Base:
    def __init__(
        self,
        db: FilePath | None = None,
        *,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        location = db or os.environ.get(DATABASE_VARIABLE) or DEFAULT_DATABASE
        self._database = Database(os.fspath(location))
        self._workers = Workers(workers)
        self._progress = progress or Progress()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Lexicon({str(self._database)!r})"

    def close(self) -> None:
        """Close the connections. A later call opens them again."""
        self._database.close()

    def _workspace(self) -> Workspace:
        """Each call has its own, so that no text stays in memory afterwards."""
        return Workspace(self._database, self._workers, self._progress)


def as_list(items: FilePath | Iterable[FilePath]) -> list[str]:
    """One path or word, or several."""
    return [
        os.fspath(item) for item in ([items] if isinstance(items, str | os.PathLike) else items)
    ]
