"""Runs the migrations, for `lexbuilder db upgrade` and for the `alembic` command alike."""

import os

from alembic import context

from lexbuilder.db.connection import Database
from lexbuilder.db.schema import metadata

database: Database = context.config.attributes.get("database") or Database(
    context.config.get_main_option("sqlalchemy.url")
    or os.environ.get("LEXBUILDER_DB")
    or "lexicon.db"
)
database.revision()  # Refuses a database that is not ours.

with database.connect() as connection, connection.begin():
    if database.is_sqlite:
        # These two stay with the file. WAL lets people read during a build.
        connection.exec_driver_sql("PRAGMA page_size = 16384")
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        # Alembic alters a table by copying and dropping it, which would cascade to its children.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        connection.detach()
    context.configure(connection, target_metadata=metadata, render_as_batch=database.is_sqlite)
    context.run_migrations()
