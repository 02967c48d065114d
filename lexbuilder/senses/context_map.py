"""A word's contexts as dots on a plane."""

import numpy as np

from lexbuilder.db import senses
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.lookup import occurrences
from lexbuilder.lookup.sense_lines import has_text, mixed_order
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.blas import single_threaded
from lexbuilder.records.analysis import ADDRESS_BYTES
from lexbuilder.records.sense_lines import Dot
from lexbuilder.records.text import addresses_in
from lexbuilder.senses import stored_models
from lexbuilder.text.language import Language

_DOTS = 400


def context_map(workspace: Workspace, language: Language, current: CurrentEntry) -> list[Dot]:
    """Neither the choice of contexts nor their places depend on the senses that they are in."""
    from lexbuilder.methods.contexts import plane

    with workspace.database.reading() as connection:
        [entry] = stored_models.load(
            workspace, connection, language, senses.stored(connection, [current])
        )
    blobs = [b"".join([*sense.clusters, sense.absent]) for sense in entry.senses]
    if not (has_text(workspace, language) and entry.representation):
        return []
    addresses = addresses_in(blobs)
    sense_of = np.repeat(np.arange(len(blobs)), [len(blob) // ADDRESS_BYTES for blob in blobs])
    with workspace.in_turn, single_threaded():
        stream = workspace.stream(language)
        found, present = occurrences.at(stream, language, current.headword, addresses)
        rows = mixed_order(addresses[present])[:_DOTS]
        if len(rows) < plane.FEWEST_POINTS:
            return []
        embedder = workspace.embedder(entry.representation, stream.text.vocabulary)
        found = found.only(rows)
        points = plane.to_plane(entry.placer(embedder).vectors(embedder.contexts(stream, found)))
    lines = stream.text.lines_at(found.positions(stream), found.length)
    return [
        Dot(entry.senses[sense].sense_id, x, y, line)
        for sense, (x, y), line in zip(sense_of[present][rows], points.tolist(), lines, strict=True)
    ]
