"""Give each sense its translations, from the aligned occurrences that fall to it."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from lexbuilder.db import corpora, decisions, entries, history, runs, senses, translations
from lexbuilder.db.connection import Connection
from lexbuilder.db.senses import StoredEntry, StoredSense
from lexbuilder.errors import NotFoundError
from lexbuilder.lookup import headwords, occurrences
from lexbuilder.lookup.status import untranslated
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.blas import single_threaded
from lexbuilder.methods.contexts.windows import Occurrences
from lexbuilder.methods.translation import ranks
from lexbuilder.methods.translation.renderer import Renderer, Spans
from lexbuilder.records.analysis import Rendering, Transfer
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.results import AlignedLine, Translated
from lexbuilder.senses import inducers
from lexbuilder.senses.adoption import adopt
from lexbuilder.senses.placing import Methods
from lexbuilder.text.language import Language

SAMPLE_SIZE = 4000
EXAMPLES = 2
_ENTRIES_A_BLOCK = 50
_ENTRIES_A_TRANSACTION = 500
_EXAMPLE_TOKENS = 18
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
    if targets:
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
    blocks = [stored[at : at + _ENTRIES_A_BLOCK] for at in range(0, len(stored), _ENTRIES_A_BLOCK)]
    renderings = translated = 0
    with single_threaded():
        methods, renderer = Methods(workspace, language), workspace.renderer(language, target)
        methods.prepare([entry for entry in stored if len(entry.senses) > 1])
        methods.stream.expect_searches(len(stored))
        translate = partial(transfer, methods, renderer, language)
        encoded = any(current.settings.encoder for current in wanted)
        run_blocks = inducers.runner(workspace, encoded)
        with workspace.progress.step(f"Translating into {target.code}", len(stored)) as advance:
            results = run_blocks(lambda block: list(map(translate, block)), blocks)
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


def transfer(
    methods: Methods, renderer: Renderer, language: Language, entry: StoredEntry
) -> Transfer:
    stream, current = methods.stream, entry.current
    every = occurrences.find(stream, language, current.headword)
    rows = np.flatnonzero(renderer.is_translated(every.positions(stream)))
    scale = max(len(rows) / SAMPLE_SIZE, 1)
    if scale > 1:
        random = np.random.default_rng([current.settings.seed, zlib.crc32(current.word.encode())])
        rows = np.sort(random.choice(rows, SAMPLE_SIZE, replace=False))
    sample = every.only(rows)
    positions = sample.positions(stream)
    spans = renderer.completed(renderer.spans(positions, sample.length), scale)
    found = Transfer(current.entry_id, scale, {})
    if not spans.length.any() or not (placed := _place(methods, entry, sample)):
        return found
    own, sense_of, typical = placed
    ranked = ranks.rank(current.word, renderer, spans, sense_of, typical, scale)
    addresses = stream.text.address_of(positions).astype("<i8")
    segments = stream.text.segment_of(positions)
    sizes = stream.text.starts[segments + 1] - stream.text.starts[segments]
    # The best examples are typical, render this word alone, and are about a line long.
    flaws = 100 * (~typical | spans.shared) + np.abs(sizes - _EXAMPLE_TOKENS)
    chosen = [one.rows[np.argsort(flaws[one.rows], kind="stable")[:EXAMPLES]] for one in ranked]
    examples = iter(_examples(methods, renderer, sample, spans, chosen))
    for one, shown in zip(ranked, chosen, strict=True):
        grammar = renderer.grammar(spans.only(one.rows))
        evidence = len(one.rows), one.probability, addresses[one.rows].tobytes()
        rendering = Rendering(
            one.translation, grammar, *evidence, list(islice(examples, len(shown)))
        )
        found.renderings.setdefault(own[one.sense].number, []).append(rendering)
    return found


def _place(
    methods: Methods, entry: StoredEntry, sample: Occurrences
) -> tuple[list[StoredSense], Ints, Flags] | None:
    """The senses, each occurrence's sense, and whether it is typical of that sense."""
    count = len(sample.anchors)
    if len(entry.senses) == 1:
        return entry.senses, np.zeros(count, np.int64), np.ones(count, bool)
    if not (defined := methods.defined(entry)):
        return None
    known = defined.earlier.known
    if len(defined.senses) == 1:
        return defined.senses, np.zeros(count, np.int64), np.ones(count, bool)
    contexts = methods.gather(entry.current, methods.stream, sample)
    placement = methods.inducer(entry.current).placer(known)(contexts)
    sense_of = placement.chances.argmax(axis=1)
    # An occurrence that defines a sense stays in it.
    _, ours, theirs = np.intersect1d(contexts.address, known.contexts.address, return_indices=True)
    sense_of[ours] = known.sense_of[theirs]
    return defined.senses, sense_of, placement.typical[np.arange(count), sense_of]


def _examples(
    methods: Methods, renderer: Renderer, sample: Occurrences, spans: Spans, chosen: list[Ints]
) -> list[AlignedLine]:
    if not chosen:
        return []
    rows, stream = np.concatenate(chosen), methods.stream
    sources = stream.text.lines_at(sample.only(rows).positions(stream), sample.length)
    targets = renderer.target.lines_at(spans.start[rows], spans.length[rows])
    return list(map(AlignedLine, sources, targets))
