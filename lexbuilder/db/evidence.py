"""Read and replace, sense by sense, what the corpus shows of published entries."""

from collections.abc import Mapping, Sequence

from lexbuilder.db import proposals, translations
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.records.analysis import Evidence


def read(
    connection: Connection, currents: Sequence[CurrentEntry]
) -> dict[CurrentEntry, dict[int, Evidence]]:
    """By entry and sense."""
    found = proposals.read(connection, [one.analysis_id for one in currents])
    transfers = translations.read(connection, [one.entry_id for one in currents])
    return {
        current: {
            sense.number: Evidence(
                sense,
                {
                    target: transfer.renderings.get(sense.number, [])
                    for target, transfer in transfers[current.entry_id].items()
                },
            )
            for sense in found[current.analysis_id]
        }
        for current in currents
    }


def rewrite(connection: Connection, entries: Mapping[CurrentEntry, Mapping[int, Evidence]]) -> None:
    """Give each entry just these senses. Renderings need a target that it has been given."""
    senses = {one.analysis_id: [e.proposal for e in own.values()] for one, own in entries.items()}
    proposals.rewrite(connection, senses)
    ids = [current.entry_id for current in entries]
    transfers = translations.read(connection, ids, examples=False, occurrences=False)
    changed = {
        (current.entry_id, target): transfer._replace(
            renderings={number: one.renderings.get(target, []) for number, one in own.items()}
        )
        for current, own in entries.items()
        for target, transfer in transfers[current.entry_id].items()
    }
    translations.rewrite(connection, changed)
