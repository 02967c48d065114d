"""Load the models of stored senses, ready to place contexts in. No corpus is read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexbuilder.db import decisions, models, proposals
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.db.senses import StoredEntry, StoredSense
from lexbuilder.lookup import headwords, new_text
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.contexts.embedder import Associates, Embedder
from lexbuilder.methods.contexts.windows import Occurrences
from lexbuilder.methods.senses.model_fit import with_clusters
from lexbuilder.methods.senses.placer import Candidate, Placer
from lexbuilder.records.models import Representation, SenseModel
from lexbuilder.records.results import Instance, Line
from lexbuilder.text.language import Language


class ModelledEntry(NamedTuple):
    """`candidates` has one for each of `senses`. With no representation, none has any clusters."""

    current: CurrentEntry
    senses: list[StoredSense]
    candidates: list[Candidate]
    representation: Representation | None

    @property
    def key(self) -> int:
        """That of its representation, or 0."""
        return self.candidates[0].model.representation

    def placer(self, embedder: Embedder) -> Placer:
        capitals_mark_names = not Language(self.current.language).capitalises_nouns
        return Placer(embedder, [self.candidates], capitals_mark_names)


def load(
    workspace: Workspace, connection: Connection, language: Language, entries: Sequence[StoredEntry]
) -> list[ModelledEntry]:
    """Where a model lacks what people have since said, the sense's own examples make that up."""
    stored = models.read_senses(connection, [entry.current.analysis_id for entry in entries])
    shared = None
    found = []
    for current, senses in entries:
        own = [stored.get(sense.number) for sense in senses]
        key = next((model.representation for model in own if model), 0)
        if not key and len(senses) > 1:
            if shared is None:
                shared = models.any_representation(connection, language.code) or 0
            key = shared
        candidates = [
            Candidate(
                model if model and model.representation == key else _unfitted(key, sense),
                sense.kind,
                sense.share,
            )
            for sense, model in zip(senses, own, strict=True)
        ]
        representation = workspace.representation(connection, key) if key else None
        found.append(ModelledEntry(current, senses, candidates, representation))
    by_key = defaultdict(list)
    for lacking in _lacking(connection, [one for one in found if one.key and one.senses[1:]]):
        by_key[lacking.entry.key].append(lacking)
    for alike in by_key.values():
        _add_examples(workspace, connection, language, alike)
    return found


class _Lacking(NamedTuple):
    entry: ModelledEntry
    place: int
    lines: list[Line]


def _unfitted(key: int, sense: StoredSense) -> SenseModel:
    return SenseModel(key, b"", b"", parts=[sense.part_of_speech], lacks_examples=True)


def _lacking(connection: Connection, entries: list[ModelledEntry]) -> Iterator[_Lacking]:
    """Examples that a model has not seen: all of them, or those from outside the corpora."""
    reviewed = [e.current.entry_id for e in entries if any(s.is_reviewed for s in e.senses)]
    outside = decisions.with_outside_examples(connection, reviewed)
    entries = [
        entry
        for entry in entries
        if entry.current.entry_id in outside
        or any(one.model.lacks_examples for one in entry.candidates)
    ]
    decided = decisions.read(connection, [entry.current.entry_id for entry in entries])
    proposed = proposals.examples(connection, [entry.current.analysis_id for entry in entries])
    for entry in entries:
        for place, (sense, candidate) in enumerate(
            zip(entry.senses, entry.candidates, strict=True)
        ):
            own = decided[sense.number].values.examples if sense.number in decided else []
            lines: list[Line] = [
                line
                for line in own or proposed[sense.number]
                if line.form and (candidate.model.lacks_examples or not line.address)
            ]
            if lines:
                yield _Lacking(entry, place, lines)


def _add_examples(
    workspace: Workspace, connection: Connection, language: Language, lacking: list[_Lacking]
) -> None:
    """Each example becomes a cluster, and all of a sense's together one more."""
    instances = [
        Instance("", entry.current.word, line.left_context, line.form, line.right_context)
        for entry, _, lines in lacking
        for line in lines
    ]
    stream, anchors = new_text.read_instances(
        instances, headwords.stored_terms(connection, language)
    )
    representation = lacking[0].entry.representation
    assert representation is not None
    embedder = workspace.embedder(representation, stream.text.vocabulary)
    associates = Associates.of([[one.model for one in entry.candidates] for entry, *_ in lacking])
    sizes = [len(lines) for *_, lines in lacking]
    contexts = embedder.contexts(stream, Occurrences(anchors))
    vectors = embedder.vectors(contexts, associates, np.repeat(np.arange(len(sizes)), sizes))
    for (entry, place, _), own in zip(lacking, np.split(vectors, np.cumsum(sizes)), strict=False):
        model = with_clusters(entry.candidates[place].model, np.vstack([own, own.sum(axis=0)]))
        entry.candidates[place] = entry.candidates[place]._replace(model=model)
