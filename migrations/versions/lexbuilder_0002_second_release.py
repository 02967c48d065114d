"""What the second release adds to the layout."""

revision = "lexbuilder_0002"
down_revision = "lexbuilder_0001"


def upgrade() -> None:
    pass
