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
    for table, name in [
        ("analysis", "abbreviation"),
        ("analysis", "long_form"),
        ("proposal", "headword"),
    ]:
        op.add_column(table, sa.Column(name, sa.Text, nullable=False, server_default=""))
    written = "COALESCE(NULLIF(s.headword, ''), NULLIF(p.headword, ''), e.word) AS headword"
    # Grammar that people have not typed is the corpus's.
    grammar = {"NULLIF(d.grammar, '')": "COALESCE(NULLIF(d.grammar, ''), NULLIF(g.grammar, ''))"}
    part = "COALESCE(NULLIF(s.part_of_speech, ''), NULLIF(p.part_of_speech, ''))"
    linked = "NULLIF(a.abbreviation, '') AS abbreviation, NULLIF(a.long_form, '') AS long_form"
    changes = {
        "sense_inventory": {"p.shifted_run\n": f"p.shifted_run, a.termhood, {written}, {linked}\n"},
        "sense_translations": grammar,
        "approved_lexicon": {
            **grammar,
            "NULLIF(s.part_of_speech, '')": part,
            "COALESCE(NULLIF(s.headword, ''), e.word) AS headword": written,
            "entry e JOIN reviewed_sense s ON s.entry_id = e.id": (
                f"{lexbuilder_0001_initial.SENSES} JOIN reviewed_sense s ON s.id = p.sense_id"
            ),
            "d.status = 'approved'\n": """d.status = 'approved'
        LEFT JOIN transfer t
            ON t.entry_id = e.id AND t.is_current AND t.target_language = d.target_language
        LEFT JOIN rendering g
            ON g.transfer_id = t.id AND g.sense_id = s.id AND g.translation = d.translation""",
        },
    }
    for name, replaced in changes.items():
        query = lexbuilder_0001_initial.VIEWS[name]
        for old, new in replaced.items():
            query = query.replace(old, new)
        op.execute(f"DROP VIEW {name}")
        op.execute(f"CREATE VIEW {name} AS {query}")
