"""Bring stored senses back to life, so that new contexts can be placed in them."""

from lexbuilder.db.entries import CurrentEntry
from lexbuilder.db.senses import StoredEntry
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.contexts.windows import Contexts, Encode, Occurrences, gather
from lexbuilder.methods.senses.division import Inducer
from lexbuilder.methods.stream import Stream
from lexbuilder.records.settings import Features, InduceSettings
from lexbuilder.senses import inducers
from lexbuilder.senses.defining_contexts import Defined, DefiningContexts
from lexbuilder.text.language import Language


class Methods:
    """The methods that entries were made with. Senses are sets of occurrences, so their centroids
    are made afresh from the stored text.
    """

    def __init__(self, workspace: Workspace, language: Language) -> None:
        self._workspace, self._language = workspace, language
        self.defining = DefiningContexts(workspace, language)
        self.stream = self.defining.stream
        self._made: dict[InduceSettings, tuple[Inducer, Encode | None]] = {}

    def prepare(self, entries: list[StoredEntry]) -> None:
        """Load what these entries need. After this, nothing else reads the database."""
        self.defining.prepare(entries)
        for settings in dict.fromkeys(entry.current.settings for entry in entries):
            # Local features are counted for the words at hand, so that method cannot be kept.
            if settings not in self._made or settings.features != Features.GLOBAL:
                own = (entry for entry in entries if entry.current.settings == settings)
                found = (self.defining.find(entry, None) for entry in own)
                targets = (defined.earlier.known.contexts for defined in found if defined)
                self._made[settings] = (
                    inducers.make_inducer(self._workspace, self._language, settings, targets),
                    inducers.make_encoder(self._workspace, self._language, settings),
                )

    def inducer(self, current: CurrentEntry) -> Inducer:
        return self._made[current.settings][0]

    def gather(self, current: CurrentEntry, stream: Stream, occurrences: Occurrences) -> Contexts:
        return gather(stream, occurrences, self._made[current.settings][1])

    def defined(self, entry: StoredEntry) -> Defined | None:
        return self.defining.find(entry, self._made[entry.current.settings][1])
