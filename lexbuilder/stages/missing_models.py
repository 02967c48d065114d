"""Fit the models that the senses of an earlier release lack. The senses stay as they are.

Those that a sentence encoder helped to find get models without it.
"""

from collections import defaultdict

import numpy as np

from lexbuilder.db import corpora, entries, models, senses, translations
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.db.senses import StoredEntry
from lexbuilder.lookup.occurrences import units_of
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.blas import single_threaded
from lexbuilder.methods.contexts.embedder import Associates, Embedder
from lexbuilder.methods.senses import model_fit
from lexbuilder.methods.translation import chooser
from lexbuilder.records.analysis import ADDRESS_BYTES, Transfer
from lexbuilder.records.models import ChooserModel, SenseModel
from lexbuilder.records.settings import InduceSettings
from lexbuilder.records.text import addresses_in
from lexbuilder.senses import inducers
from lexbuilder.senses.defining_contexts import DefiningContexts
from lexbuilder.text.language import Language

_ENTRIES_A_TRANSACTION = 250


def fit_all(workspace: Workspace) -> None:
    alike: dict[tuple[str, InduceSettings], list[CurrentEntry]] = defaultdict(list)
    with workspace.database.reading() as connection:
        for code in corpora.languages(connection):
            for experiment, ids in models.unfitted(connection, code).items():
                for current in entries.by_ids(connection, ids, experiment):
                    alike[code, current.settings].append(current)
    with single_threaded():
        for (code, settings), currents in alike.items():
            _fit(workspace, Language(code), settings, currents)


def _fit(
    workspace: Workspace, language: Language, settings: InduceSettings, currents: list[CurrentEntry]
) -> None:
    with workspace.database.reading() as connection:
        stored = senses.stored(connection, currents)
    defining = DefiningContexts(workspace, language, units_of(workspace, language, []))
    defining.prepare(stored)
    targets = (one.earlier.known.contexts for e in stored if (one := defining.find(e, None)))
    inducer = inducers.make_inducer(workspace, language, settings, None, targets)

    def fit_batch(batch: list[StoredEntry]) -> None:
        fitted, choosers, used = {}, {}, {}
        with workspace.database.reading() as connection:
            ids = [current.entry_id for current, _ in batch if current.experiment is None]
            transfers = translations.read(connection, ids, examples=False)
        for entry in batch:
            if not (defined := defining.find(entry, None)):
                continue
            current, embedder = entry.current, inducer.embedder(defined.earlier.known.contexts)
            used[embedder.representation.key] = embedder.representation
            own = model_fit.fit(embedder, defined.earlier.known)
            for sense, model in zip(defined.senses, own, strict=True):
                fitted[current.analysis_id, sense.number] = model
            for target, transfer in transfers[current.entry_id].items():
                if made := _chooser(defining, embedder, current, own, transfer):
                    choosers[current.entry_id, target] = made
        with workspace.database.writing() as connection:
            models.write_representations(connection, used.values())
            models.write_senses(connection, fitted)
            translations.add_choosers(connection, choosers)

    with workspace.progress.step("Fitting models", len(stored)) as advance:
        for first in range(0, len(stored), _ENTRIES_A_TRANSACTION):
            fit_batch(batch := stored[first : first + _ENTRIES_A_TRANSACTION])
            advance(len(batch))


def _chooser(
    defining: DefiningContexts,
    embedder: Embedder,
    current: CurrentEntry,
    fitted: list[SenseModel],
    transfer: Transfer,
) -> ChooserModel | None:
    every = [one for own in transfer.renderings.values() for one in own]
    found, present = defining.locate(current.headword, addresses_in(r.occurrences for r in every))
    sizes = [len(one.occurrences) // ADDRESS_BYTES for one in every]
    texts = np.repeat([one.translation for one in every], sizes)[present].tolist()
    if len(set(texts)) < 2:
        return None
    contexts = embedder.contexts(defining.stream, found)
    return chooser.fit(
        embedder, contexts, embedder.vectors(contexts, Associates.of([fitted])), texts
    )
