"""The conditions under which any stage runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from lexbuilder.db import migrate
from lexbuilder.db.connection import Database
from lexbuilder.db.sweep import sweep
from lexbuilder.errors import InputError

MAX_NAME_CHARACTERS = 200


@contextmanager
def building(database: Database, create: bool = False) -> Iterator[None]:
    """Hold the build lock, and clear away what is unpublished or replaced before and after."""
    if not create or database.exists():
        database.check()
    with database.exclusive():
        if create:
            migrate.upgrade(database)
        sweep(database)
        yield
        sweep(database)


def check_name(option: str, name: str | None) -> None:
    if name is not None and not (
        name.strip() and name.isprintable() and len(name) <= MAX_NAME_CHARACTERS
    ):
        raise InputError(f"{option} needs 1 to {MAX_NAME_CHARACTERS} printable characters.")
