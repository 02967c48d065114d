"""What the second release adds to the layout."""

import sqlalchemy as sa
from alembic import op
from lexbuilder.migrations import addresses_0002

revision = "lexbuilder_0002"
down_revision = "lexbuilder_0001"


def upgrade() -> None:
    op.add_column(
        "corpus_text", sa.Column("copied_words", sa.BigInteger, nullable=False, server_default="0")
    )
    op.add_column("rendering_example", sa.Column("target_corpus", sa.Text))
    op.add_column("rendering_example", sa.Column("target_line", sa.BigInteger))
    op.add_column("proposal", sa.Column("absent", sa.LargeBinary))
    addresses_0002.convert(op.get_bind())
    op.create_table(
        "lexicon_file",
        sa.Column("path", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("is_export", sa.Boolean, nullable=False),
        sa.Column("lines", sa.Text, nullable=False),
    )
    op.create_table(
        "imported_row",
        sa.Column("digest", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("change_id", sa.Integer, primary_key=True, autoincrement=False),
    )
