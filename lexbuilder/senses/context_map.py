"""A word's contexts as dots on a plane."""

import numpy as np

from lexbuilder.db import senses
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.lookup.sense_lines import has_text, mixed_order
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.blas import single_threaded
from lexbuilder.records.sense_lines import Dot
from lexbuilder.senses.placing import Methods
from lexbuilder.text.language import Language

_DOTS = 400


def context_map(workspace: Workspace, language: Language, current: CurrentEntry) -> list[Dot]:
    """Neither the choice of contexts nor their places depend on the senses that they are in."""
    from lexbuilder.methods.contexts import plane

    with workspace.database.reading() as connection:
        [entry] = senses.stored(connection, [current])
    if not has_text(workspace, language) or not any(sense.clusters for sense in entry.senses):
        return []
    with workspace.in_turn, single_threaded():
        methods = Methods(workspace, language)
        methods.prepare([entry])
        if not (defined := methods.defined(entry)):
            return []
        known, text = defined.earlier.known, methods.stream.text
        rows = np.flatnonzero(defined.earlier.in_text)
        rows = rows[mixed_order(known.contexts.address[rows])[:_DOTS]]
        if len(rows) < plane.FEWEST_POINTS:
            return []
        contexts = known.contexts[rows]
        points = plane.to_plane(methods.inducer(current).placer(known).embed(contexts))
    found = text.lines_at(text.position_of(contexts.address), len(current.headword.terms))
    return [
        Dot(defined.senses[sense].sense_id, x, y, line)
        for sense, (x, y), line in zip(known.sense_of[rows], points.tolist(), found, strict=True)
    ]
