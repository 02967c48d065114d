"""The database, workers and progress reports behind a lexicon."""

import getpass
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Self

from lexbuilder.db.connection import Database
from lexbuilder.errors import InputError
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.progress import Progress
from lexbuilder.stages.build_lock import check_name
from lexbuilder.workers import Workers

DATABASE_VARIABLE = "LEXBUILDER_DB"
REVIEWER_VARIABLE = "LEXBUILDER_REVIEWER"
DEFAULT_DATABASE = "lexicon.db"

FilePath = str | os.PathLike[str]


class Base:
    def __init__(
        self,
        db: FilePath | None = None,
        *,
        workers: int | None = None,
        scheduler: str | None = None,
        memory: float | None = None,
        progress: Progress | None = None,
        reviewer: str | None = None,
        keep_text: bool = False,
    ) -> None:
        location = db or os.environ.get(DATABASE_VARIABLE) or DEFAULT_DATABASE
        self._database = Database(os.fspath(location))
        self._workers = Workers(workers, scheduler, memory)
        self._progress = progress or Progress()
        self._reviewer = reviewer
        self._kept = Workspace(self._database, self._workers, self._progress) if keep_text else None

    @cached_property
    def reviewer(self) -> str:
        """The name under which changes are recorded."""
        name = self._reviewer or os.environ.get(REVIEWER_VARIABLE)
        try:
            name = (name or getpass.getuser()).strip()
        except (KeyError, OSError):
            raise InputError("Your name is not known. Give it with --reviewer.") from None
        check_name("--reviewer", name)
        return name

    @property
    def location(self) -> str:
        """What opens the same database from any folder. It holds any password."""
        if self._database.is_sqlite:
            return str(Path(str(self._database)).resolve())
        return self._database.url.render_as_string(hide_password=False)

    def exists(self) -> bool:
        """False until something has been built or imported there."""
        return self._database.exists()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Lexicon({str(self._database)!r})"

    def close(self) -> None:
        """Close the connections. A later call opens them again."""
        self._database.close()
        self._workers.close()

    def _workspace(self) -> Workspace:
        """Unless the text is to be kept, each call has its own, and none stays in memory."""
        return self._kept or Workspace(self._database, self._workers, self._progress)


def as_list(items: FilePath | Iterable[FilePath]) -> list[str]:
    """One path or word, or several."""
    return [
        os.fspath(item) for item in ([items] if isinstance(items, str | os.PathLike) else items)
    ]
