"""Find the contexts that define stored senses: in the text, or else in their own examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexbuilder.db import decisions, proposals
from lexbuilder.db.senses import StoredEntry, StoredSense
from lexbuilder.lookup import headwords
from lexbuilder.lookup.occurrences import Units
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.contexts.windows import Contexts, Encode, Occurrences, gather
from lexbuilder.methods.senses.continuity import Earlier
from lexbuilder.methods.senses.division import KnownSenses
from lexbuilder.methods.senses.kmeans import renumber
from lexbuilder.methods.stream import Stream
from lexbuilder.records.analysis import ADDRESS_BYTES, absent_blob, addresses_of
from lexbuilder.records.arrays import Ints
from lexbuilder.records.results import Instance, Line
from lexbuilder.records.text import addresses_in
from lexbuilder.text.language import Language

_ADDRESSES_A_TRY = 8
_ENCODED_A_CLUSTER = 3


class Defined(NamedTuple):
    """`senses` are those that have any contexts, in the order of `earlier`'s."""

    senses: list[StoredSense]
    earlier: Earlier


class DefiningContexts:
    def __init__(self, workspace: Workspace, language: Language, units: Units) -> None:
        self._workspace, self._language, self.locate = workspace, language, units.places
        self.stream = workspace.stream(language)
        self._own: dict[int, list[int]] = {}
        self._outside: dict[int, tuple[Stream, Ints]] = {}

    def prepare(self, entries: Sequence[StoredEntry]) -> None:
        """Read the examples that these entries need. After this, nothing reads the database."""
        vocabulary = self.stream.text.vocabulary
        outside: list[tuple[int, int, Line]] = []
        with self._workspace.database.reading() as connection:
            lost = [e.current for e in entries if not all(self._is_in(s) for s in e.senses)]
            lines = proposals.examples(connection, [current.analysis_id for current in lost])
            reviewed = [e.current for e in entries if any(s.is_reviewed for s in e.senses)]
            decided = decisions.read(connection, [current.entry_id for current in reviewed])
            wanted = {*lost, *reviewed}
            for current, senses in (entry for entry in entries if entry.current in wanted):
                terms = [*map(vocabulary.find, current.headword.terms)]
                word = next((term for term in terms if 0 <= term < vocabulary.word_count), -1)
                for sense in senses:
                    own = decided[sense.number].values.examples if sense.number in decided else []
                    self._own[sense.number] = [example.address for example in own]
                    self._outside.pop(sense.number, None)
                    outside += [
                        (sense.number, word, line)
                        for line in own or ([] if self._is_in(sense) else lines[sense.number])
                        if word >= 0 and line.form and not self._has(np.array([line.address]))
                    ]
            if not outside:
                return
            stored_terms = headwords.stored_terms(connection, self._language)
        from lexbuilder.lookup import new_text

        instances = [
            Instance("", vocabulary.terms[word], line.left_context, line.form, line.right_context)
            for _, word, line in outside
        ]
        stream, anchors = new_text.read_instances(instances, stored_terms, vocabulary)
        rows: dict[int, list[int]] = {}
        for row, (number, _, _) in enumerate(outside):
            rows.setdefault(number, []).append(row)
        self._outside |= {number: (stream, anchors[own]) for number, own in rows.items()}

    def _has(self, addresses: Ints) -> bool:
        return bool((self.stream.text.position_of(addresses) >= 0).any())

    def _is_in(self, sense: StoredSense) -> bool:
        return self._has(addresses_in([*sense.clusters, sense.absent])[::_ADDRESSES_A_TRY])

    def absent(self, sense: StoredSense) -> bytes:
        """Its occurrences that the text lacks, the latest to have gone first."""
        every = addresses_in([*sense.clusters, sense.absent])
        return absent_blob([every[self.stream.text.position_of(every) < 0].tobytes()])

    def find(
        self, entry: StoredEntry, encode: Encode | None, sampled: Ints | None = None
    ) -> Defined | None:
        """None if no sense has any context left.

        An encoder is slow, so of an unreviewed sense it reads few but the addresses `sampled`.
        """
        held = [
            (n, _thinned(blob, sampled) if encode and not sense.is_reviewed else blob)
            for n, sense in enumerate(entry.senses)
            for blob in sense.clusters
        ]
        for number, sense in enumerate(entry.senses):
            if further := [*addresses_of(sense.absent), *self._own.get(sense.number, [])]:
                others = np.setdiff1d(further, addresses_in([blob for _, blob in held]))
                held.append((number, others.astype("<i8").tobytes()))
        blobs, owners = [blob for _, blob in held], [number for number, _ in held]
        located, present = self.locate(entry.current.headword, addresses_in(blobs))
        sizes = [len(blob) // ADDRESS_BYTES for blob in blobs]
        cluster = np.repeat(np.arange(len(blobs)), sizes)[present]
        parts = [gather(self.stream, located, encode)] if len(cluster) else []
        for number, sense in enumerate(entry.senses):
            if sense.number in self._outside:
                stream, anchors = self._outside[sense.number]
                parts.append(gather(stream, Occurrences(anchors), encode))
                cluster = np.append(cluster, np.full(len(anchors), len(owners)))
                owners.append(number)
        if not parts:
            return None
        contexts = Contexts.join(parts) if len(parts) > 1 else parts[0]
        left, sense_of_cluster = np.unique(np.take(owners, np.unique(cluster)), return_inverse=True)
        senses = [entry.senses[number] for number in left.tolist()]
        known = KnownSenses(
            contexts,
            renumber(cluster),
            sense_of_cluster,
            [sense.kind for sense in senses],
            np.array([sense.share for sense in senses]),
        )
        own = [address for sense in senses for address in self._own.get(sense.number, [])]
        earlier = Earlier(
            known,
            np.array([sense.weight for sense in senses]),
            np.array([sense.is_reviewed for sense in senses]),
            np.arange(len(contexts)) < len(located.anchors),
            np.isin(contexts.address, own) if own else np.zeros(len(contexts), bool),
        )
        return Defined(senses, earlier)


def _thinned(cluster: bytes, sampled: Ints | None) -> bytes:
    addresses = addresses_in([cluster])
    kept = np.isin(addresses, [] if sampled is None else sampled)
    kept[:_ENCODED_A_CLUSTER] |= not kept.any()
    return addresses[kept].tobytes()
