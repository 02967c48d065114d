"""Give each sense its translations, from the aligned occurrences that fall to it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from lexbuilder.db import corpora, decisions, entries, history, runs, senses, translations
from lexbuilder.db.connection import Connection
from lexbuilder.errors import NotFoundError
from lexbuilder.lookup import headwords
from lexbuilder.lookup.occurrences import units_of
from lexbuilder.lookup.status import untranslated
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.blas import single_threaded
from lexbuilder.records.analysis import Rendering, Transfer
from lexbuilder.records.results import Translated
from lexbuilder.senses import stored_models
from lexbuilder.senses.adoption import adopt
from lexbuilder.senses.transfers import Translator
from lexbuilder.text.language import Language

_ENTRIES_A_BLOCK = 50
_ENTRIES_A_TRANSACTION = 500
_ROUNDS = 3


def words(
    workspace: Workspace, language: Language, target: Language, typed: Sequence[str]
) -> Translated:
    """Translate these words' entries, or all entries."""
    with workspace.database.reading() as connection:
        found = [headwords.require_entry(connection, language, word) for word in typed]
        wanted = list(dict.fromkeys(found)) or entries.every(connection, language.code)
    if not wanted:
        raise NotFoundError("There are no senses to translate. Run `lexbuilder build`.")
    done = _run(workspace, language, target, wanted)
    adopt(workspace.database, language.code)
    return done


def catch_up(workspace: Workspace, language: Language, targets: list[Language]) -> list[Translated]:
    """Translate the entries that have not been, from the parallel text as it now is."""
    done = []
    for target in targets:
        # Entries that are merged or split meanwhile are left to the next round.
        for _ in range(_ROUNDS):
            with workspace.database.reading() as connection:
                ids = untranslated(connection, language.code, target.code)
                wanted = entries.by_ids(connection, ids)
            if not wanted:
                break
            done.append(_run(workspace, language, target, wanted))
    adopt(workspace.database, language.code)
    return done


def _run(
    workspace: Workspace, language: Language, target: Language, wanted: list[entries.CurrentEntry]
) -> Translated:
    database = workspace.database
    with database.writing() as connection:
        if not (texts := corpora.parallel_ids(connection, language.code, target.code)):
            raise workspace.no_parallel_text(language, target.code)
        settings = {"to": target.code}
        run_id = runs.start(connection, "translate", language.code, settings, {"texts": texts})
    with database.reading() as connection:
        mark = history.last_id(connection)
        stored = senses.stored(connection, wanted)
        modelled = stored_models.load(workspace, connection, language, stored)
    size = _ENTRIES_A_BLOCK
    blocks = [range(at, min(at + size, len(stored))) for at in range(0, len(stored), size)]
    renderings = translated = 0
    with single_threaded():
        stream = workspace.stream(language)
        translator = Translator(workspace, language, target, units_of(workspace, language, []))
        stream.expect_searches(len(stored))
        vocabulary = stream.text.vocabulary
        embedders = {
            entry.key: workspace.embedder(entry.representation, vocabulary)
            for entry in modelled
            if entry.representation
        }

        def translate(block: range) -> list[Transfer]:
            own = modelled[block.start : block.stop]
            return [translator(embedders.get(one.key), one) for one in own]

        encoded = any(current.settings.encoder for current in wanted)
        with workspace.progress.step(f"Translating into {target.code}", len(stored)) as advance:
            results = workspace.workers.spread(translate, blocks, holds_gil=not encoded)
            found = (one for block in results for one in block)
            while batch := list(islice(found, _ENTRIES_A_TRANSACTION)):
                with database.writing() as connection:
                    batch = _dated(
                        connection, run_id, target.code, _allowed(connection, target.code, batch)
                    )
                    translations.write(connection, run_id, target.code, batch)
                renderings += sum(len(own) for one in batch for own in one.renderings.values())
                translated += sum(len(one.renderings) for one in batch)
                advance(len(batch))
    with database.writing() as connection:
        reshaped = history.touched(connection, mark, reshaped_only=True)
        translations.publish(connection, run_id, target.code, but=reshaped)
        translations.rate_senses(connection, run_id)
    without = sum(len(entry.senses) for entry in stored) - translated
    return Translated(run_id, language.code, target.code, len(stored), renderings, without)


def _allowed(connection: Connection, target: str, batch: list[Transfer]) -> list[Transfer]:
    forbidden = decisions.forbidden(connection, [one.entry_id for one in batch], target)
    for found in batch if forbidden else []:
        for own in found.renderings.values():
            own[:] = [one for one in own if (found.entry_id, one.translation) not in forbidden]
    return batch


def _dated(
    connection: Connection, run_id: int, target: str, batch: list[Transfer]
) -> list[Transfer]:
    """A translation dates from this run unless it was at least half as likely before."""
    ids = [one.entry_id for one in batch]
    earlier = {
        (sense, one.translation): one
        for own in translations.read(
            connection, ids, target, examples=False, occurrences=False
        ).values()
        for sense, renderings in own[target].renderings.items()
        for one in renderings
    }

    def dated(sense: int, one: Rendering) -> Rendering:
        old = earlier.get((sense, one.translation))
        is_steady = old and 2 * old.probability >= one.probability
        return replace(one, since_run=old.since_run if old and is_steady else run_id)

    return [
        found._replace(
            renderings={s: [dated(s, one) for one in own] for s, own in found.renderings.items()}
        )
        for found in batch
    ]
