"""Make and store a named vector space."""

from dataclasses import asdict, replace

from lexbuilder.db import corpora, runs, spaces, word_vectors
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.blas import single_threaded
from lexbuilder.methods.stream import Stream
from lexbuilder.methods.vectors.slots import learn_slots
from lexbuilder.methods.vectors.spaces import make_space
from lexbuilder.records.settings import BUILT_IN_SPACES, DEFAULT_SPACE, RAPP_SPACE, SpaceSettings
from lexbuilder.text.context_free import without_context
from lexbuilder.text.language import Language


def run(
    workspace: Workspace, language: Language, name: str, settings: SpaceSettings
) -> spaces.StoredSpace:
    database = workspace.database
    stream = workspace.stream(language)
    if name == RAPP_SPACE and any(stream.text.vocabulary.tags):
        stream = Stream.of(without_context(stream.text, language), stream.allocate)
    with database.writing() as connection:
        inputs = {"texts": corpora.text_ids(connection, language.code)}
        run_id = runs.start(connection, "vectors", language.code, asdict(settings), inputs)
    with single_threaded():
        made = make_space(stream, settings, workspace.workers, workspace.progress, f"space {name}")
        slots = None
        if name == DEFAULT_SPACE:
            slots = learn_slots(stream, settings.seed, workspace.workers, workspace.progress)
    word_vectors.write(database, language.code, run_id, *made, slots)
    with database.writing() as connection:
        spaces.publish(connection, language.code, name, run_id)
    return workspace.space(language, name)


def up_to_date(
    workspace: Workspace, language: Language, name: str, seed: int
) -> spaces.StoredSpace:
    """The space, made again if the text has changed, or for the first time if it is built in."""
    with workspace.database.reading() as connection:
        exists = name in spaces.catalogue(connection, language.code)
    if not exists and name in BUILT_IN_SPACES:
        return run(workspace, language, name, replace(BUILT_IN_SPACES[name], seed=seed))
    space = workspace.space(language, name)
    return run(workspace, language, name, space.settings) if space.summary.stale else space
