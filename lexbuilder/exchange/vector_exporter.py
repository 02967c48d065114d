"""Export word and sense vectors in one space."""

from collections.abc import Sequence

import numpy as np

from lexbuilder.db import entries as stored_entries
from lexbuilder.db import proposals
from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import sense_number
from lexbuilder.errors import InputError
from lexbuilder.formats.lexicons import word2vec
from lexbuilder.formats.output import whole_file
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.exchange import ExportSettings, Omissions, Vectors
from lexbuilder.records.results import Entry
from lexbuilder.text.language import Language


def export(
    workspace: Workspace,
    connection: Connection,
    file: str,
    language: str,
    entries: Sequence[Entry],
    settings: ExportSettings,
    omitted: Omissions,
) -> int:
    """A sense's vector is the mean of its descriptors', weighed by their scores.

    Returns how many vectors there were.
    """
    space = workspace.vectors(workspace.space(Language(language), settings.space))
    if not space.is_reduced:
        raise InputError(f"Space {settings.space!r} has no SVD. Choose another with --space.")
    names = [] if settings.vectors == Vectors.SENSES else list(space.words)
    rows = [space.rows[: len(names)]]
    lengths = np.maximum(np.linalg.norm(space.rows, axis=1), 1e-12)
    currents = stored_entries.every(connection, language) if entries else []
    scored = proposals.descriptors(connection, [current.analysis_id for current in currents])
    for entry in entries:
        for sense in entry.senses:
            own = [
                (space.number[w], s)
                for w, s in scored[sense_number(sense.sense_id)]
                if w in space.number
            ]
            if not own:
                omitted.add("senses that the corpus does not describe", sense.sense_id)
                continue
            numbers, scores = map(np.array, zip(*own, strict=True))
            weights = (scores + 1e-3) / (scores + 1e-3).sum() / lengths[numbers]
            names.append(f"{entry.word}#{sense.sense_id}")
            rows.append((weights @ space.rows[numbers])[None].astype(np.float32))
    with whole_file(file) as out:
        word2vec.write(out, names, np.concatenate(rows), file.lower().endswith(".bin"), omitted)
    return len(names)
