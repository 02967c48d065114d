"""Store and load fitted models, and the representations that they name."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import msgspec
import sqlalchemy as sa

from lexbuilder.db import bulk, schema
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import CURRENT, select_current
from lexbuilder.db.ids import in_batches
from lexbuilder.db.schema import (
    analysis,
    chooser,
    cluster,
    entry,
    proposal,
    reviewed_sense,
    run,
    sense_model,
    transfer,
)
from lexbuilder.records.models import ChooserModel, Representation, SenseModel
from lexbuilder.records.results import Kind

_PART = "fields"
_SENSE_MODEL = msgspec.msgpack.Decoder(SenseModel)
_CHOOSER_MODEL = msgspec.msgpack.Decoder(ChooserModel)
_KEYS = sa.select(schema.representation.c.key)
_IS_USABLE = sense_model.c.representation.in_(_KEYS)


def write_representations(connection: Connection, every: Iterable[Representation]) -> None:
    """Those that the database lacks."""
    for one in every:
        from lexbuilder.db import blobs  # It loads numpy, which reading commands do without.

        if connection.scalar(_KEYS.where(schema.representation.c.key == one.key)) is None:
            rows = blobs.named_rows(one.key, {_PART: msgspec.msgpack.encode(one)})
            bulk.insert(connection, schema.representation, rows)


def read_representation(connection: Connection, key: int) -> Representation:
    from lexbuilder.db import blobs

    [blob] = blobs.read_named(connection, schema.representation, key, _PART)
    return msgspec.msgpack.decode(blob, type=Representation)


def any_representation(connection: Connection, language: str) -> int | None:
    """The key of one that the language's senses use."""
    query = select_current(language, None, sense_model.c.representation)
    query = query.where(sense_model.c.analysis_id == analysis.c.id, _IS_USABLE)
    return connection.scalar(query.order_by(analysis.c.id).limit(1))


def write_senses(connection: Connection, models: Mapping[tuple[int, int], SenseModel]) -> None:
    """By analysis and sense."""
    rows = ((*key, one.representation, msgspec.msgpack.encode(one)) for key, one in models.items())
    bulk.insert(connection, sense_model, rows)


def read_senses(connection: Connection, analysis_ids: Sequence[int]) -> dict[int, SenseModel]:
    """By sense. An undo may bring back a model whose representation is gone, and it is left out."""
    query = sa.select(sense_model.c.sense_id, sense_model.c.data).where(_IS_USABLE)
    rows = in_batches(connection, query, sense_model.c.analysis_id, analysis_ids)
    return {number: _SENSE_MODEL.decode(data) for number, data in rows}


def write_choosers(connection: Connection, models: Mapping[int, ChooserModel]) -> None:
    """By transfer."""
    rows = ((key, msgspec.msgpack.encode(one)) for key, one in models.items())
    bulk.insert(connection, chooser, rows)


def read_choosers(
    connection: Connection, entry_ids: Sequence[int], target: str | None = None
) -> dict[tuple[int, str], ChooserModel]:
    """By entry and target language."""
    query = sa.select(transfer.c.entry_id, transfer.c.target_language, chooser.c.data)
    query = query.where(chooser.c.transfer_id == transfer.c.id, transfer.c.is_current)
    query = query.where(transfer.c.target_language == target) if target else query
    rows = in_batches(connection, query, transfer.c.entry_id, entry_ids)
    return {(key, into): _CHOOSER_MODEL.decode(data) for key, into, data in rows}


def reviewed_frames(connection: Connection, language: str) -> set[tuple[str, ...]]:
    """The terms of the fixed phrases that people have reviewed as senses of a word."""
    query = select_current(language, None, sense_model.c.data).where(
        proposal.c.analysis_id == analysis.c.id,
        proposal.c.kind == str(Kind.PHRASE),
        reviewed_sense.c.id == proposal.c.sense_id,
        (sense_model.c.analysis_id == analysis.c.id)
        & (sense_model.c.sense_id == proposal.c.sense_id),
    )
    frames = (_SENSE_MODEL.decode(data).frame for data in connection.scalars(query))
    return {tuple(term.lower() for term in frame if term != "-") for frame in frames}


def unfitted(connection: Connection, language: str) -> dict[str | None, list[int]]:
    """By experiment, the entries whose senses have occurrences and no model at all."""
    query = sa.select(entry.c.id, run.c.experiment).select_from(CURRENT)
    query = query.where(
        entry.c.language == language,
        sa.exists().where(cluster.c.analysis_id == analysis.c.id),
        ~sa.exists().where(sense_model.c.analysis_id == analysis.c.id),
    )
    found = defaultdict(list)
    for key, experiment in connection.execute(query.order_by(entry.c.id)):
        found[experiment].append(key)
    return found
