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

REVISION = "lexbuilder_0002"
OLDER_REVISIONS = frozenset({"lexbuilder_0001"})

metadata = MetaData()

# Compared byte by byte, as SQLite does, so that both databases sort and match alike.
WORD = Text().with_variant(Text(collation="C"), "postgresql")


def _key(name: str, kind: Any = Integer) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _value(name: str, *details: Any) -> Column[Any]:
    return Column(name, *details, nullable=False)


def _line() -> list[Column[Any]]:
    texts = ("left_context", "form", "right_context", "corpus", "file", "document")
    numbers = [_value("line", BigInteger), _value("address", BigInteger)]
    return [*(_value(name, Text) for name in texts), *numbers]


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
    # Those in segments that an earlier text has, which `running_words` leaves out.
    Column("copied_words", BigInteger, nullable=False, server_default="0"),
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

# Runs write what the corpus shows. What people decide is in the `reviewed` tables below.
entry = Table(
    "entry",
    metadata,
    _key("id"),
    _value("language", WORD),
    _value("word", WORD),
    _value("sort_key", LargeBinary),
    UniqueConstraint("word", "language", name="entry_word"),
)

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
    _value("ambiguity", BigInteger),
    Column("first_term", WORD, nullable=False, server_default=""),
    Column("termhood", Double, nullable=False, server_default="0"),
    Column("keyness", Double, nullable=False, server_default="0"),
    Column("abbreviation", Text, nullable=False, server_default=""),
    Column("long_form", Text, nullable=False, server_default=""),
    Index("analysis_by_entry", "entry_id"),
    Index("analysis_by_first_term", "first_term"),
)

# Every sense has a row here in its entry's current analysis, even if the text lacks it.
proposal = Table(
    "proposal",
    metadata,
    _key("analysis_id"),
    _key("sense_id"),
    _value("rank", Integer),
    _value("kind", Text),
    _value("share", Double),
    _value("weight", Double),
    _value("confidence", Double),
    _value("occurrences", Integer),
    _value("first_run", Integer),
    _value("shifted_run", Integer),
    _value("label", Text),
    _value("part_of_speech", Text),
    _value("descriptors", Text),
    _value("collocations", Text),
    _value("nearest_words", Text),
    Column("absent", LargeBinary),
    Column("headword", Text, nullable=False, server_default=""),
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
    _key("sense_id"),
    _key("number"),
    _value("id", BigInteger),
    _value("size", Integer),
    _value("branch", Text),
    _value("descriptors", Text),
    _value("occurrences", LargeBinary),
)

# Fitted models, in MessagePack. A representation stays as long as a sense's model names it.
representation = Table(
    "representation",
    metadata,
    _key("key", BigInteger),
    _key("name", Text),
    _key("part"),
    _value("data", LargeBinary),
)

sense_model = Table(
    "sense_model",
    metadata,
    _key("analysis_id"),
    _key("sense_id"),
    _value("representation", BigInteger),
    _value("data", LargeBinary),
    Index("sense_model_by_representation", "representation"),
)

example = Table("example", metadata, _key("analysis_id"), _key("sense_id"), _key("rank"), *_line())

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

# What one run found in parallel text for one entry. The tables below it hold its parts.
transfer = Table(
    "transfer",
    metadata,
    _key("id"),
    _value("entry_id", Integer),
    _value("run_id", Integer),
    _value("target_language", WORD),
    _value("is_current", Boolean),
    _value("scale", Double),
    _value("at_stake", BigInteger),
    Index("transfer_by_entry", "entry_id"),
)

chooser = Table("chooser", metadata, _key("transfer_id"), _value("data", LargeBinary))

rendering = Table(
    "rendering",
    metadata,
    _key("transfer_id"),
    _key("sense_id"),
    _key("rank"),
    _value("translation", WORD),
    _value("grammar", Text),
    _value("count", Integer),
    _value("probability", Double),
    _value("since_run", Integer),
    _value("occurrences", LargeBinary),
    Column("confidence", Double, nullable=False, server_default="0"),
)

rendering_example = Table(
    "rendering_example",
    metadata,
    _key("transfer_id"),
    _key("sense_id"),
    _key("rendering_rank"),
    _key("rank"),
    *_line(),
    _value("target_left_context", Text),
    _value("target_form", Text),
    _value("target_right_context", Text),
    _value("target_file", Text),
    _value("target_document", Text),
    # Null where they are the source's.
    Column("target_corpus", Text),
    Column("target_line", BigInteger),
)

# No run writes or deletes anything from here on.
reviewed_sense = Table(
    "reviewed_sense",
    metadata,
    _key("id"),
    _value("entry_id", Integer),
    _value("version", Integer),
    _value("status", Text),
    _value("label", Text),
    _value("headword", Text),
    _value("part_of_speech", Text),
    _value("definition", Text),
    _value("note", Text),
    _value("subject", Text),
    _value("concept_id", Text),
    _value("source", Text),
    _value("shape", Integer),
    Index("reviewed_sense_by_entry", "entry_id"),
    Index("reviewed_sense_by_public_id", text("('s' || id)")),
)

reviewed_translation = Table(
    "reviewed_translation",
    metadata,
    _key("sense_id"),
    _key("target_language", WORD),
    _key("translation", WORD),
    _value("status", Text),
    _value("rank", Integer),
    _value("grammar", Text),
    _value("note", Text),
    Column("forbidden", Boolean, nullable=False, server_default="0"),
    sqlite_with_rowid=False,
)

reviewed_example = Table(
    "reviewed_example",
    metadata,
    _key("sense_id"),
    _key("rank"),
    *_line(),
    _value("pinned", Boolean),
)

change = Table(
    "change",
    metadata,
    _key("id"),
    _value("made_at", DateTime(timezone=True)),
    _value("reviewer", Text),
    _value("action", Text),
    Column("undoes", Integer),
    Column("undone_by", Integer),
    _value("senses", Integer),
)

# `evidence` is what the sense had before, if the change gave it other occurrences.
change_item = Table(
    "change_item",
    metadata,
    _key("change_id"),
    _key("number"),
    _value("sense_id", Integer),
    _value("entry_id", Integer),
    _value("version_before", Integer),
    _value("version_after", Integer),
    _value("values_before", Text),
    _value("values_after", Text),
    Column("evidence", LargeBinary),
    Index("change_item_by_sense", "sense_id"),
    Index("change_item_by_entry", "entry_id"),
)

# The entries that a reviewer has moved past, which go to the end of their queue.
passed = Table(
    "passed", metadata, _key("reviewer", Text), _key("entry_id"), _value("number", Integer)
)

# The glossaries that exports wrote, and the users' own files that imports read, so that an export
# can tell which it would replace. `lines` has the hashes of some of an export's lines.
lexicon_file = Table(
    "lexicon_file",
    metadata,
    _key("path", Text),
    _key("digest", Text),
    _value("is_export", Boolean),
    _value("lines", Text),
)

# A digest of each edited row that was taken from a sheet, and the change that it made, or 0.
imported_row = Table("imported_row", metadata, _key("digest", BigInteger), _key("change_id"))
