"""What the second release adds to the layout."""

import sqlalchemy as sa
from alembic import op
from lexbuilder.migrations import addresses_0002
from lexbuilder.migrations.versions import lexbuilder_0001_initial

revision = "lexbuilder_0002"
down_revision = "lexbuilder_0001"


def upgrade() -> None:
    op.add_column(
        "corpus_text", sa.Column("copied_words", sa.BigInteger, nullable=False, server_default="0")
    )
    op.add_column("rendering_example", sa.Column("target_corpus", sa.Text))
    op.add_column("rendering_example", sa.Column("target_line", sa.BigInteger))
    op.add_column("proposal", sa.Column("absent", sa.LargeBinary))
    op.add_column(
        "reviewed_translation",
        sa.Column("forbidden", sa.Boolean, nullable=False, server_default="0"),
    )
    addresses_0002.convert(op.get_bind())
    _add_models()
    _add_terms()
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


def _add_models() -> None:
    word = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    op.add_column("analysis", sa.Column("first_term", word, nullable=False, server_default=""))
    space = "instr(terms || ' ', ' ')"
    if op.get_bind().dialect.name == "postgresql":
        space = "strpos(terms || ' ', ' ')"
    op.execute(f"UPDATE analysis SET first_term = substr(terms, 1, {space} - 1)")
    op.create_index("analysis_by_first_term", "analysis", ["first_term"])
    op.create_table(
        "representation",
        sa.Column("key", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "sense_model",
        sa.Column("analysis_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("sense_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("representation", sa.BigInteger, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_index("sense_model_by_representation", "sense_model", ["representation"])
    op.create_table(
        "chooser",
        sa.Column("transfer_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )


def _add_terms() -> None:
    for table, name in [
        ("analysis", "termhood"),
        ("analysis", "keyness"),
        ("rendering", "confidence"),
    ]:
        op.add_column(table, sa.Column(name, sa.Double, nullable=False, server_default="0"))
    op.add_column("proposal", sa.Column("headword", sa.Text, nullable=False, server_default=""))
    written = "COALESCE(NULLIF(s.headword, ''), NULLIF(p.headword, ''), e.word) AS headword"
    # Grammar that people have not typed is the corpus's.
    changes = {
        "sense_inventory": {"p.shifted_run\n": f"p.shifted_run, a.termhood, {written}\n"},
        "sense_translations": {
            "NULLIF(d.grammar, '')": "COALESCE(NULLIF(d.grammar, ''), NULLIF(g.grammar, ''))"
        },
    }
    for name, replaced in changes.items():
        query = lexbuilder_0001_initial.VIEWS[name]
        for old, new in replaced.items():
            query = query.replace(old, new)
        op.execute(f"DROP VIEW {name}")
        op.execute(f"CREATE VIEW {name} AS {query}")
