"""The tables. The public views over them are made by the migrations.

Tables that are loaded in bulk have no foreign keys, which would cost more than the load itself;
`sweep` deletes their rows once nothing published owns them.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)

REVISION = "lexbuilder_0001"
OLDER_REVISIONS: frozenset[str] = frozenset()

metadata = MetaData()

# Compared byte by byte, as SQLite does, so that both databases sort and match alike.
WORD = Text().with_variant(Text(collation="C"), "postgresql")


def _key(name: str, kind: Any = Integer) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _value(name: str, *details: Any) -> Column[Any]:
    return Column(name, *details, nullable=False)


counter = Table("counter", metadata, _key("name", Text), _value("last_id", BigInteger))

run = Table(
    "run",
    metadata,
    _key("id"),
    _value("stage", Text),
    _value("language", WORD),
    Column("experiment", Text),
    Column("method", Text),
    _value("settings", JSON),
    _value("inputs", JSON),
    _value("started_at", DateTime(timezone=True)),
    Column("finished_at", DateTime(timezone=True)),
)

corpus = Table(
    "corpus",
    metadata,
    _key("id"),
    _value("name", WORD),
    _value("run_id", ForeignKey("run.id")),
    UniqueConstraint("name", name="corpus_name"),
)

# One language's side of a corpus. Without a corpus it is unpublished or removed.
corpus_text = Table(
    "corpus_text",
    metadata,
    _key("id"),
    Column("corpus_id", ForeignKey("corpus.id")),
    _value("language", WORD),
    _value("is_translation", Boolean),
    _value("function_words", Text),
    _value("documents", Integer),
    _value("segments", BigInteger),
    _value("running_words", BigInteger),
    _value("distinct_words", Integer),
)

source_file = Table(
    "source_file",
    metadata,
    _key("text_id"),
    _key("number"),
    _value("name", Text),
    _value("digest", Text),
)

document = Table(
    "document",
    metadata,
    _key("text_id"),
    _key("number"),
    _value("file_number", Integer),
    _value("title", Text),
)

text_block = Table(
    "text_block",
    metadata,
    _key("text_id"),
    _key("first_token", BigInteger),
    _value("tokens", LargeBinary),
    _value("segments", LargeBinary),
)

text_array = Table(
    "text_array",
    metadata,
    _key("text_id"),
    _key("name", Text),
    _key("part"),
    _value("data", LargeBinary),
)

word = Table(
    "word",
    metadata,
    _key("text_id"),
    _key("number"),
    _value("word", WORD),
    _value("frequency", BigInteger),
    _value("pairs", BigInteger),
    Index("word_by_text", "word"),
    sqlite_with_rowid=False,
)

word_neighbours = Table(
    "word_neighbours", metadata, _key("text_id"), _key("number"), _value("packed", Text)
)

inflection = Table(
    "inflection",
    metadata,
    _key("text_id"),
    _key("form", WORD),
    _value("word", WORD),
    sqlite_with_rowid=False,
)

# Without a name, a space is unpublished or replaced.
space = Table(
    "space",
    metadata,
    _key("id"),
    _value("language", WORD),
    Column("name", WORD),
    _value("run_id", ForeignKey("run.id")),
    _value("dimensions", Integer),
    _value("words", Integer),
    UniqueConstraint("language", "name", name="space_name"),
)

word_vector = Table(
    "word_vector",
    metadata,
    _key("space_id"),
    _key("number"),
    _value("word", WORD),
    _value("vector", LargeBinary),
    Index("word_vector_by_word", "word"),
)

space_array = Table(
    "space_array",
    metadata,
    _key("space_id"),
    _key("name", Text),
    _key("part"),
    _value("data", LargeBinary),
)

# Entries and senses belong to no run, so that people's decisions can hang on them.
entry = Table(
    "entry",
    metadata,
    _key("id"),
    _value("language", WORD),
    _value("word", WORD),
    UniqueConstraint("word", "language", name="entry_word"),
)

sense = Table("sense", metadata, _key("id"), _value("entry_id", Integer), _value("status", Text))

# What one run found for one entry. The tables below it hold its parts.
analysis = Table(
    "analysis",
    metadata,
    _key("id"),
    _value("entry_id", Integer),
    _value("run_id", Integer),
    _value("is_current", Boolean),
    _value("basis", Text),
    _value("terms", Text),
    _value("requested", Boolean),
    _value("frequency", BigInteger),
    _value("undivided", Boolean),
    _value("tree", JSON),
    Index("analysis_by_entry", "entry_id"),
)

proposal = Table(
    "proposal",
    metadata,
    _key("analysis_id"),
    _key("sense_id"),
    _value("rank", Integer),
    _value("kind", Text),
    _value("label", Text),
    _value("descriptors", Text),
    _value("share", Double),
    _value("confidence", Double),
    _value("collocations", Text),
    _value("nearest_words", Text),
    _value("occurrences", Integer),
    Index("proposal_by_sense", "sense_id"),
    Index("proposal_by_public_id", text("('s' || sense_id)")),
)

descriptor = Table(
    "descriptor",
    metadata,
    _key("analysis_id"),
    _key("sense_id"),
    _key("rank"),
    _value("word", WORD),
    _value("score", Double),
    sqlite_with_rowid=False,
)

cluster = Table(
    "cluster",
    metadata,
    _key("analysis_id"),
    _key("number"),
    _value("id", BigInteger),
    _value("sense_id", Integer),
    _value("size", Integer),
    _value("descriptors", Text),
    _value("occurrences", LargeBinary),
)

example = Table(
    "example",
    metadata,
    _key("analysis_id"),
    _key("sense_id"),
    _key("rank"),
    _value("address", BigInteger),
    _value("left_context", Text),
    _value("form", Text),
    _value("right_context", Text),
    _value("corpus", Text),
    _value("file", Text),
    _value("document", Text),
    _value("line", BigInteger),
)

descriptor_pair = Table(
    "descriptor_pair",
    metadata,
    _key("analysis_id"),
    _key("rank"),
    _value("first_word", WORD),
    _value("second_word", WORD),
    _value("score", Double),
    sqlite_with_rowid=False,
)

# A sense's translation belongs to no run either.
translation = Table(
    "translation",
    metadata,
    _key("sense_id"),
    _key("target_language", WORD),
    _key("translation", WORD),
    _value("status", Text),
    sqlite_with_rowid=False,
)

# What one run found in parallel text for one analysis. The tables below it hold its parts.
transfer = Table(
    "transfer",
    metadata,
    _key("id"),
    _value("analysis_id", Integer),
    _value("run_id", Integer),
    _value("target_language", WORD),
    _value("is_current", Boolean),
    _value("at_stake", BigInteger),
    Index("transfer_by_analysis", "analysis_id"),
)

rendering = Table(
    "rendering",
    metadata,
    _key("transfer_id"),
    _key("number"),
    _value("sense_id", Integer),
    _value("rank", Integer),
    _value("translation", WORD),
    _value("count", Integer),
    _value("probability", Double),
    _value("occurrences", LargeBinary),
)

rendering_example = Table(
    "rendering_example",
    metadata,
    _key("transfer_id"),
    _key("number"),
    _key("rank"),
    _value("left_context", Text),
    _value("form", Text),
    _value("right_context", Text),
    _value("corpus", Text),
    _value("file", Text),
    _value("document", Text),
    _value("line", BigInteger),
    _value("target_left_context", Text),
    _value("target_form", Text),
    _value("target_right_context", Text),
    _value("target_file", Text),
    _value("target_document", Text),
)
