"""Create a database or bring it to the current layout, with Alembic."""

from lexbuilder.db import schema
from lexbuilder.db.connection import Database


def upgrade(database: Database) -> bool:
    """Return whether anything had to be done."""
    if database.revision() == schema.REVISION:
        return False
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", "lexbuilder.migrations:.")
    config.attributes["database"] = database
    command.upgrade(config, "head")
    return True
