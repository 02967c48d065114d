"""Bring stored senses back to life, so that new contexts can be placed in them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lexbuilder.db.entries import Current, StoredCluster
from lexbuilder.lookup import inducers
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.clustering import renumber
from lexbuilder.methods.contexts import Contexts, Encode, Occurrences, gather
from lexbuilder.methods.division import Inducer, KnownSenses
from lexbuilder.methods.stream import Stream
from lexbuilder.records.arrays import Flags
from lexbuilder.records.settings import Features, InduceSettings
from lexbuilder.text.language import Language
from lexbuilder.text.matching import Pattern


class StoredEntry(NamedTuple):
    current: Current
    clusters: list[StoredCluster]

    @property
    def senses(self) -> list[StoredCluster]:
        """One cluster of each sense, which tells all but its occurrences; largest share first."""
        ordered = sorted(self.clusters, key=lambda cluster: -cluster.share)
        return list({cluster.sense_id: cluster for cluster in ordered}.values())


class Methods:
    """The methods that entries were made with. Senses are sets of occurrences, so their centroids
    are made afresh from the stored text.
    """

    def __init__(self, workspace: Workspace, language: Language) -> None:
        self._workspace, self._language = workspace, language
        self.stream: Stream = workspace.stream(language)
        self._made: dict[InduceSettings, tuple[Inducer, Encode | None]] = {}

    def prepare(self, entries: list[StoredEntry]) -> None:
        """Load what these entries need. After this, nothing else reads the database."""
        for settings in dict.fromkeys(entry.current.settings for entry in entries):
            # Local features are counted for the words at hand, so that method cannot be kept.
            if settings not in self._made or settings.features != Features.GLOBAL:
                own = (entry for entry in entries if entry.current.settings == settings)
                found = (self._known(entry, None) for entry in own)
                targets = (known[0].contexts for known in found if known)
                self._made[settings] = (
                    inducers.make_inducer(self._workspace, self._language, settings, targets),
                    inducers.make_encoder(self._workspace, self._language, settings),
                )

    def inducer(self, entry: StoredEntry) -> Inducer:
        return self._made[entry.current.settings][0]

    def gather(self, entry: StoredEntry, stream: Stream, occurrences: Occurrences) -> Contexts:
        return gather(stream, occurrences, self._made[entry.current.settings][1])

    def known(self, entry: StoredEntry) -> tuple[KnownSenses, list[StoredCluster]] | None:
        """The senses that still have occurrences in the text. None if all have been removed."""
        return self._known(entry, self._made[entry.current.settings][1])

    def occurrences(self, entry: StoredEntry, blobs: Iterable[bytes]) -> tuple[Occurrences, Flags]:
        """Those of the stored addresses that are still in the text, and which they are."""
        stream = self.stream
        pattern = Pattern(entry.current.headword, stream.text.vocabulary, self._language)
        positions = stream.text.position_of(np.frombuffer(b"".join(blobs), "<i8"))
        present = positions >= 0
        anchors = stream.anchor_at(positions[present] + pattern.lead)
        return Occurrences(anchors, pattern.lead, len(pattern.terms), pattern.span), present

    def _known(
        self, entry: StoredEntry, encode: Encode | None
    ) -> tuple[KnownSenses, list[StoredCluster]] | None:
        blobs = [cluster.occurrences for cluster in entry.clusters]
        occurrences, present = self.occurrences(entry, blobs)
        if not present.any():
            return None
        cluster = np.repeat(np.arange(len(blobs)), [len(blob) // 8 for blob in blobs])[present]
        left = StoredEntry(entry.current, [entry.clusters[number] for number in np.unique(cluster)])
        senses = left.senses
        ids = [sense.sense_id for sense in senses]
        known = KnownSenses(
            gather(self.stream, occurrences, encode),
            renumber(cluster),
            np.array([ids.index(one.sense_id) for one in left.clusters]),
            [sense.kind for sense in senses],
            np.array([sense.share for sense in senses]),
        )
        return known, senses
