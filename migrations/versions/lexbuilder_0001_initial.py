"""The first layout: corpora, counts, vectors, runs, senses, translations and review."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "lexbuilder_0001"
down_revision = None

WORD = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

# A packed neighbour is its number + (count - 1) * the text's distinct words.
# CROSS JOIN makes SQLite keep this order, which starts from the word.
PAIR_COUNTS = """
    SELECT t.language, w.word, n.word AS neighbour,
           CAST(SUM(CAST(p.value AS BIGINT) / t.distinct_words + 1) AS BIGINT) AS count
    FROM word w
    CROSS JOIN corpus_text t
    CROSS JOIN word_neighbours l
    CROSS JOIN {elements} p
    CROSS JOIN word n
    WHERE t.id = w.text_id AND t.corpus_id IS NOT NULL
      AND l.text_id = w.text_id AND l.number = w.number
      AND n.text_id = w.text_id AND n.number = CAST(p.value AS BIGINT) % t.distinct_words
    GROUP BY t.language, w.word, n.word
"""
ELEMENTS = {
    "sqlite": "json_each(l.packed)",
    "postgresql": "LATERAL json_array_elements_text(CAST(l.packed AS json))",
}

CURRENT = """entry e
    JOIN analysis a ON a.entry_id = e.id AND a.is_current
    JOIN run r ON r.id = a.run_id"""
LEXICON = f"{CURRENT} AND r.experiment IS NULL"
SENSES = f"{LEXICON} JOIN proposal p ON p.analysis_id = a.id"
RENDERINGS = f"""{SENSES}
    JOIN transfer t ON t.entry_id = e.id AND t.is_current
    JOIN rendering g ON g.transfer_id = t.id AND g.sense_id = p.sense_id"""
EXAMPLE = """'s' || p.sense_id AS sense_id, e.language, e.word, x.left_context, x.form,
    x.right_context, x.corpus, x.document, x.line, x.file, x.rank"""

# How many of sense p's translations people have decided on, and how many in transfer t nobody has.
DECIDED = """
    SELECT CAST(COUNT(*) AS INTEGER) FROM reviewed_translation o WHERE o.sense_id = p.sense_id"""
UNDECIDED = """
    SELECT CAST(COUNT(*) AS INTEGER) FROM rendering u
    WHERE u.transfer_id = t.id AND u.sense_id = p.sense_id AND NOT EXISTS (
        SELECT 1 FROM reviewed_translation o WHERE o.sense_id = u.sense_id
        AND o.target_language = t.target_language AND o.translation = u.translation)"""

VIEWS = {
    "word_counts": """
        SELECT t.language, w.word, CAST(SUM(w.frequency) AS BIGINT) AS frequency
        FROM word w JOIN corpus_text t ON t.id = w.text_id AND t.corpus_id IS NOT NULL
        GROUP BY t.language, w.word""",
    "word_vectors": """
        SELECT s.language, s.name AS space, v.number, v.word, s.dimensions, v.vector
        FROM word_vector v JOIN space s ON s.id = v.space_id AND s.name IS NOT NULL""",
    "descriptor_pairs": f"""
        SELECT e.language, e.word, d.rank, d.first_word, d.second_word, d.score
        FROM {LEXICON} JOIN descriptor_pair d ON d.analysis_id = a.id""",
    "sense_inventory": f"""
        SELECT 's' || p.sense_id AS sense_id, e.language, e.word, p.kind,
               COALESCE(s.label, p.label) AS label, p.descriptors, p.share,
               COALESCE(s.status, 'proposed') AS status, p.rank, p.confidence, p.collocations,
               p.nearest_words, p.occurrences, a.frequency,
               CAST(a.undivided AS INTEGER) AS undivided, a.run_id,
               COALESCE(NULLIF(s.part_of_speech, ''), NULLIF(p.part_of_speech, ''))
                   AS part_of_speech,
               NULLIF(s.definition, '') AS definition, NULLIF(s.note, '') AS note,
               COALESCE(s.version, 0) AS version, p.first_run, p.shifted_run
        FROM {SENSES} LEFT JOIN reviewed_sense s ON s.id = p.sense_id""",
    "sense_descriptors": f"""
        SELECT 's' || p.sense_id AS sense_id, d.rank, d.word AS descriptor, d.score,
               e.language, e.word
        FROM {SENSES}
        JOIN descriptor d ON d.analysis_id = p.analysis_id AND d.sense_id = p.sense_id""",
    "context_clusters": f"""
        SELECT c.id AS cluster_id, 's' || p.sense_id AS sense_id, a.run_id, e.language, e.word,
               c.size, c.descriptors, r.experiment, c.occurrences
        FROM {CURRENT}
        JOIN proposal p ON p.analysis_id = a.id
        JOIN cluster c ON c.analysis_id = p.analysis_id AND c.sense_id = p.sense_id""",
    "runs": """
        SELECT id AS run_id, stage, experiment, method, CAST(settings AS TEXT) AS settings,
               finished_at, language, CAST(inputs AS TEXT) AS inputs, started_at
        FROM run WHERE finished_at IS NOT NULL""",
    "sense_examples": f"""
        SELECT {EXAMPLE}, CAST(x.pinned AS INTEGER) AS pinned
        FROM {SENSES} JOIN reviewed_example x ON x.sense_id = p.sense_id
        UNION ALL
        SELECT {EXAMPLE}, 0
        FROM {SENSES} JOIN example x ON x.analysis_id = p.analysis_id AND x.sense_id = p.sense_id
        WHERE NOT EXISTS (SELECT 1 FROM reviewed_example o WHERE o.sense_id = p.sense_id)""",
    # People's translations come first, then those that only the corpus offers, then the rejected.
    # Ranks are counted, since a window function would keep a join from using the indexes.
    "sense_translations": f"""
        SELECT 's' || p.sense_id AS sense_id, e.language, e.word, d.target_language,
               d.translation, COALESCE(g.probability, 0) AS probability,
               COALESCE(g.count, 0) AS count, d.status,
               ({DECIDED} AND o.target_language = d.target_language
                AND (o.status = 'rejected', o.rank, o.translation)
                    <= (d.status = 'rejected', d.rank, d.translation))
               + ({UNDECIDED} AND d.status = 'rejected') AS rank,
               NULLIF(d.grammar, '') AS grammar
        FROM {SENSES}
        JOIN reviewed_translation d ON d.sense_id = p.sense_id
        LEFT JOIN transfer t
            ON t.entry_id = e.id AND t.is_current AND t.target_language = d.target_language
        LEFT JOIN rendering g
            ON g.transfer_id = t.id AND g.sense_id = p.sense_id AND g.translation = d.translation
        UNION ALL
        SELECT 's' || p.sense_id, e.language, e.word, t.target_language, g.translation,
               g.probability, g.count, 'proposed',
               ({DECIDED} AND o.target_language = t.target_language AND o.status <> 'rejected')
               + ({UNDECIDED} AND u.rank <= g.rank),
               NULLIF(g.grammar, '')
        FROM {RENDERINGS}
        WHERE NOT EXISTS (
            SELECT 1 FROM reviewed_translation d WHERE d.sense_id = p.sense_id
            AND d.target_language = t.target_language AND d.translation = g.translation)""",
    "translation_examples": f"""
        SELECT 's' || p.sense_id AS sense_id, e.language, e.word, t.target_language,
               g.translation, x.left_context, x.form, x.right_context, x.target_left_context,
               x.target_form, x.target_right_context, x.corpus, x.document, x.line, x.file
        FROM {RENDERINGS}
        JOIN rendering_example x ON x.transfer_id = g.transfer_id AND x.sense_id = g.sense_id
                                AND x.rendering_rank = g.rank""",
    "approved_lexicon": """
        SELECT 's' || s.id AS sense_id, e.language, e.word,
               NULLIF(s.part_of_speech, '') AS part_of_speech, s.label, d.target_language,
               d.translation,
               NULLIF((SELECT CAST(COUNT(*) AS INTEGER) FROM reviewed_translation o
                       WHERE o.sense_id = d.sense_id AND o.target_language = d.target_language
                       AND o.status = 'approved' AND (o.rank, o.translation)
                                                     <= (d.rank, d.translation)), 0) AS rank,
               NULLIF(d.grammar, '') AS grammar,
               COALESCE(NULLIF(s.headword, ''), e.word) AS headword,
               NULLIF(s.definition, '') AS definition
        FROM entry e JOIN reviewed_sense s ON s.entry_id = e.id AND s.status = 'approved'
        LEFT JOIN reviewed_translation d ON d.sense_id = s.id AND d.status = 'approved'
        """,
    "review_history": """
        SELECT c.id AS change_id, c.made_at, c.reviewer, c.action, 's' || i.sense_id AS sense_id,
               e.language, e.word, i.values_before, i.values_after, c.undone_by
        FROM change c JOIN change_item i ON i.change_id = c.id JOIN entry e ON e.id = i.entry_id""",
}

# PostgreSQL would spend longer trying to compress these than it takes to load them.
UNCOMPRESSED = {
    "text_block": ["tokens", "segments"],
    "text_array": ["data"],
    "word_neighbours": ["packed"],
    "word_vector": ["vector"],
    "space_array": ["data"],
    "cluster": ["occurrences"],
    "rendering": ["occurrences"],
}


def upgrade() -> None:
    _create_tables()
    dialect = op.get_bind().dialect.name
    views = {**VIEWS, "pair_counts": PAIR_COUNTS.format(elements=ELEMENTS[dialect])}
    for name, query in views.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
    # The views show sense ids as text, and are searched and joined by them.
    op.execute("CREATE INDEX proposal_by_public_id ON proposal (('s' || sense_id))")
    op.execute("CREATE INDEX reviewed_sense_by_public_id ON reviewed_sense (('s' || id))")
    if dialect == "postgresql":
        for table, columns in UNCOMPRESSED.items():
            for column in columns:
                op.execute(f"ALTER TABLE {table} ALTER COLUMN {column} SET STORAGE EXTERNAL")


def _key(name: str, kind: Any = sa.Integer) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True, autoincrement=False)


def _value(name: str, *details: Any) -> sa.Column[Any]:
    return sa.Column(name, *details, nullable=False)


def _line() -> list[sa.Column[Any]]:
    texts = ("left_context", "form", "right_context", "corpus", "file", "document")
    numbers = [_value("line", sa.BigInteger), _value("address", sa.BigInteger)]
    return [*(_value(name, sa.Text) for name in texts), *numbers]


def _create_tables() -> None:
    op.create_table("counter", _key("name", sa.Text), _value("last_id", sa.BigInteger))
    op.create_table(
        "run",
        _key("id"),
        _value("stage", sa.Text),
        _value("language", WORD),
        sa.Column("experiment", sa.Text),
        sa.Column("method", sa.Text),
        _value("settings", sa.JSON),
        _value("inputs", sa.JSON),
        _value("started_at", sa.DateTime(timezone=True)),
        sa.Column("finished_at", sa.DateTime(timezone=True)),
    )
    op.create_table(
        "corpus",
        _key("id"),
        _value("name", WORD),
        _value("run_id", sa.Integer, sa.ForeignKey("run.id")),
        sa.UniqueConstraint("name", name="corpus_name"),
    )
    op.create_table(
        "corpus_text",
        _key("id"),
        sa.Column("corpus_id", sa.Integer, sa.ForeignKey("corpus.id")),
        _value("language", WORD),
        _value("is_translation", sa.Boolean),
        _value("function_words", sa.Text),
        _value("documents", sa.Integer),
        _value("segments", sa.BigInteger),
        _value("running_words", sa.BigInteger),
        _value("distinct_words", sa.Integer),
    )
    op.create_table(
        "source_file",
        _key("text_id"),
        _key("number"),
        _value("name", sa.Text),
        _value("digest", sa.Text),
    )
    op.create_table(
        "document",
        _key("text_id"),
        _key("number"),
        _value("file_number", sa.Integer),
        _value("title", sa.Text),
    )
    op.create_table(
        "text_block",
        _key("text_id"),
        _key("first_token", sa.BigInteger),
        _value("tokens", sa.LargeBinary),
        _value("segments", sa.LargeBinary),
    )
    op.create_table(
        "text_array",
        _key("text_id"),
        _key("name", sa.Text),
        _key("part"),
        _value("data", sa.LargeBinary),
    )
    op.create_table(
        "word",
        _key("text_id"),
        _key("number"),
        _value("word", WORD),
        _value("frequency", sa.BigInteger),
        _value("pairs", sa.BigInteger),
        sa.Index("word_by_text", "word"),
        sqlite_with_rowid=False,
    )
    op.create_table("word_neighbours", _key("text_id"), _key("number"), _value("packed", sa.Text))
    op.create_table(
        "inflection",
        _key("text_id"),
        _key("form", WORD),
        _value("word", WORD),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "space",
        _key("id"),
        _value("language", WORD),
        sa.Column("name", WORD),
        _value("run_id", sa.Integer, sa.ForeignKey("run.id")),
        _value("dimensions", sa.Integer),
        _value("words", sa.Integer),
        sa.UniqueConstraint("language", "name", name="space_name"),
    )
    op.create_table(
        "word_vector",
        _key("space_id"),
        _key("number"),
        _value("word", WORD),
        _value("vector", sa.LargeBinary),
        sa.Index("word_vector_by_word", "word"),
    )
    op.create_table(
        "space_array",
        _key("space_id"),
        _key("name", sa.Text),
        _key("part"),
        _value("data", sa.LargeBinary),
    )
    op.create_table(
        "entry",
        _key("id"),
        _value("language", WORD),
        _value("word", WORD),
        _value("sort_key", sa.LargeBinary),
        sa.UniqueConstraint("word", "language", name="entry_word"),
    )
    op.create_table(
        "analysis",
        _key("id"),
        _value("entry_id", sa.Integer),
        _value("run_id", sa.Integer),
        _value("is_current", sa.Boolean),
        _value("basis", sa.Text),
        _value("terms", sa.Text),
        _value("requested", sa.Boolean),
        _value("frequency", sa.BigInteger),
        _value("undivided", sa.Boolean),
        _value("ambiguity", sa.BigInteger),
        sa.Index("analysis_by_entry", "entry_id"),
    )
    op.create_table(
        "proposal",
        _key("analysis_id"),
        _key("sense_id"),
        _value("rank", sa.Integer),
        _value("kind", sa.Text),
        _value("share", sa.Double),
        _value("weight", sa.Double),
        _value("confidence", sa.Double),
        _value("occurrences", sa.Integer),
        _value("first_run", sa.Integer),
        _value("shifted_run", sa.Integer),
        _value("label", sa.Text),
        _value("part_of_speech", sa.Text),
        _value("descriptors", sa.Text),
        _value("collocations", sa.Text),
        _value("nearest_words", sa.Text),
        sa.Index("proposal_by_sense", "sense_id"),
    )
    op.create_table(
        "descriptor",
        _key("analysis_id"),
        _key("sense_id"),
        _key("rank"),
        _value("word", WORD),
        _value("score", sa.Double),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "cluster",
        _key("analysis_id"),
        _key("sense_id"),
        _key("number"),
        _value("id", sa.BigInteger),
        _value("size", sa.Integer),
        _value("branch", sa.Text),
        _value("descriptors", sa.Text),
        _value("occurrences", sa.LargeBinary),
    )
    op.create_table("example", _key("analysis_id"), _key("sense_id"), _key("rank"), *_line())
    op.create_table(
        "descriptor_pair",
        _key("analysis_id"),
        _key("rank"),
        _value("first_word", WORD),
        _value("second_word", WORD),
        _value("score", sa.Double),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "transfer",
        _key("id"),
        _value("entry_id", sa.Integer),
        _value("run_id", sa.Integer),
        _value("target_language", WORD),
        _value("is_current", sa.Boolean),
        _value("scale", sa.Double),
        _value("at_stake", sa.BigInteger),
        sa.Index("transfer_by_entry", "entry_id"),
    )
    op.create_table(
        "rendering",
        _key("transfer_id"),
        _key("sense_id"),
        _key("rank"),
        _value("translation", WORD),
        _value("grammar", sa.Text),
        _value("count", sa.Integer),
        _value("probability", sa.Double),
        _value("since_run", sa.Integer),
        _value("occurrences", sa.LargeBinary),
    )
    op.create_table(
        "rendering_example",
        _key("transfer_id"),
        _key("sense_id"),
        _key("rendering_rank"),
        _key("rank"),
        *_line(),
        _value("target_left_context", sa.Text),
        _value("target_form", sa.Text),
        _value("target_right_context", sa.Text),
        _value("target_file", sa.Text),
        _value("target_document", sa.Text),
    )
    op.create_table(
        "reviewed_sense",
        _key("id"),
        _value("entry_id", sa.Integer),
        _value("version", sa.Integer),
        _value("status", sa.Text),
        _value("label", sa.Text),
        _value("headword", sa.Text),
        _value("part_of_speech", sa.Text),
        _value("definition", sa.Text),
        _value("note", sa.Text),
        _value("subject", sa.Text),
        _value("concept_id", sa.Text),
        _value("source", sa.Text),
        _value("shape", sa.Integer),
        sa.Index("reviewed_sense_by_entry", "entry_id"),
    )
    op.create_table(
        "reviewed_translation",
        _key("sense_id"),
        _key("target_language", WORD),
        _key("translation", WORD),
        _value("status", sa.Text),
        _value("rank", sa.Integer),
        _value("grammar", sa.Text),
        _value("note", sa.Text),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "reviewed_example", _key("sense_id"), _key("rank"), *_line(), _value("pinned", sa.Boolean)
    )
    op.create_table(
        "change",
        _key("id"),
        _value("made_at", sa.DateTime(timezone=True)),
        _value("reviewer", sa.Text),
        _value("action", sa.Text),
        sa.Column("undoes", sa.Integer),
        sa.Column("undone_by", sa.Integer),
        _value("senses", sa.Integer),
    )
    op.create_table(
        "change_item",
        _key("change_id"),
        _key("number"),
        _value("sense_id", sa.Integer),
        _value("entry_id", sa.Integer),
        _value("version_before", sa.Integer),
        _value("version_after", sa.Integer),
        _value("values_before", sa.Text),
        _value("values_after", sa.Text),
        sa.Column("evidence", sa.LargeBinary),
        sa.Index("change_item_by_sense", "sense_id"),
        sa.Index("change_item_by_entry", "entry_id"),
    )
    op.create_table(
        "passed", _key("reviewer", sa.Text), _key("entry_id"), _value("number", sa.Integer)
    )
