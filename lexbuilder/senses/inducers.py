"""Set up a method of finding senses from the stored text and vectors."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from lexbuilder.db import word_vectors
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.contexts import representations
from lexbuilder.methods.contexts.embedder import Embedder, TopicsAndSlots
from lexbuilder.methods.contexts.readings import Readings
from lexbuilder.methods.contexts.windows import Contexts
from lexbuilder.methods.senses.auto.method import Auto
from lexbuilder.methods.senses.division import Inducer
from lexbuilder.methods.senses.rapp import PairFinder, Rapp
from lexbuilder.methods.vectors import spaces
from lexbuilder.records.settings import (
    BUILT_IN_SPACES,
    DEFAULT_SPACE,
    RAPP_SPACE,
    SCHUTZE_SPACE,
    Features,
    InduceSettings,
    Method,
)
from lexbuilder.text.language import Language


def spaces_needed(settings: InduceSettings) -> list[str]:
    """The method's own space comes last."""
    if settings.method == Method.AUTO:
        return list(dict.fromkeys([DEFAULT_SPACE, settings.space or DEFAULT_SPACE]))
    if settings.method == Method.RAPP:
        return [settings.space or RAPP_SPACE]
    stored = settings.features == Features.GLOBAL and settings.svd
    return [settings.space or SCHUTZE_SPACE] if stored else []


def pairs_space(settings: InduceSettings) -> str:
    """The space in which Rapp's descriptor pairs are ranked."""
    return spaces_needed(settings)[0] if settings.method == Method.RAPP else RAPP_SPACE


def make_pair_finder(
    workspace: Workspace, language: Language, settings: InduceSettings
) -> PairFinder:
    space = workspace.space(language, pairs_space(settings))
    with workspace.database.reading() as connection:
        projection = word_vectors.load_projection(connection, space)
    return PairFinder(workspace.stream(language), workspace.vectors(space), projection)


def make_encoder(
    workspace: Workspace, language: Language, settings: InduceSettings
) -> Readings | None:
    return workspace.encoder(language, settings.encoder) if settings.encoder else None


def make_inducer(
    workspace: Workspace,
    language: Language,
    settings: InduceSettings,
    encoder: Readings | None,
    targets: Iterable[Contexts],
) -> Inducer:
    """`targets` are the contexts that it will divide. Only Schütze's local features read them."""
    stream = workspace.stream(language)
    vocabulary = stream.text.vocabulary
    stored = [workspace.space(language, name) for name in spaces_needed(settings)]
    if settings.method == Method.AUTO:
        with workspace.database.reading() as connection:
            slots = word_vectors.load_slots(connection, stored[0])
        made = representations.for_auto(workspace.vectors(stored[-1]), slots, vocabulary, encoder)
        embedder = TopicsAndSlots(made, vocabulary, encoder)
        return Auto(embedder, not language.capitalises_nouns, settings)
    if settings.method == Method.RAPP:
        made = representations.for_rapp(workspace.vectors(stored[0]), vocabulary)
        return Rapp(Embedder(made, vocabulary), settings.senses)

    from lexbuilder.methods.senses.schutze import LocalFeatures, Schutze, inverse_document_frequency

    if settings.features != Features.GLOBAL:
        with workspace.progress.step("Counting local features"):
            local = LocalFeatures(stream, targets, settings, workspace.workers)
        return Schutze(local, settings.senses)
    if stored:
        vectors = workspace.vectors(stored[0])
        rows = representations.dense(vectors)
    else:
        unreduced = replace(BUILT_IN_SPACES[SCHUTZE_SPACE], dimensions=0)
        title = "global features"
        vectors, _ = spaces.make_space(
            stream, unreduced, workspace.workers, workspace.progress, title
        )
        rows = vectors.rows[:, : unreduced.columns].toarray()
    idf = np.pad(
        inverse_document_frequency(stream), (0, len(vocabulary.terms) + 1 - stream.word_count)
    )
    weights = idf[[*map(vocabulary.find, vectors.words)]]
    made = representations.for_schutze(vectors.words, rows, weights)
    return Schutze(Embedder(made, vocabulary), settings.senses)
