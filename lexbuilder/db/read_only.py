"""Read a SQLite file that may not be written, and leave nothing beside it.

A plain connection makes -wal and -shm files even to read. That fails in a read-only folder, and
elsewhere they take the file's read-only mode and keep later writers out.
"""

import os
import sqlite3
from pathlib import Path

_UNLOCKED_VFS = "win32-none" if os.name == "nt" else "unix-none"


def unwritable_part(file: str) -> Path | None:
    """The file, side file or folder that keeps the database from being written, if any."""
    path = Path(file).resolve()
    parts = [path, Path(f"{path}-wal"), Path(f"{path}-shm"), path.parent]
    return next((p for p in parts if not os.access(p, os.W_OK) and os.access(p, os.F_OK)), None)


def is_shared(file: str) -> bool:
    """Whether the side files are there, through which a reader and writers see each other."""
    return all(Path(f"{Path(file).resolve()}{ending}").exists() for ending in ("-wal", "-shm"))


def connect(file: str, timeout: float) -> sqlite3.Connection:
    path = Path(file).resolve()
    if is_shared(file):
        return sqlite3.connect(f"{path.as_uri()}?mode=ro", timeout, uri=True)
    if not Path(f"{path}-wal").exists():
        return sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)
    # A copy with changes still in its log. In this mode the log's index is kept in memory.
    connection = sqlite3.connect(f"{path.as_uri()}?mode=ro&vfs={_UNLOCKED_VFS}", uri=True)
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection
