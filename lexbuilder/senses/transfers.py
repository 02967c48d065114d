"""Find one entry's translations, from the aligned occurrences that fall to each sense."""

import zlib
from itertools import islice

import numpy as np

from lexbuilder.lookup import occurrences
from lexbuilder.methods.contexts.embedder import Embedder
from lexbuilder.methods.contexts.windows import Occurrences
from lexbuilder.methods.stream import Stream
from lexbuilder.methods.translation import chooser, ranks
from lexbuilder.methods.translation.renderer import Renderer, Spans
from lexbuilder.records.analysis import Rendering, Transfer
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.results import AlignedLine
from lexbuilder.records.text import addresses_in
from lexbuilder.senses.stored_models import ModelledEntry
from lexbuilder.text.language import Language

SAMPLE_SIZE = 4000
EXAMPLES = 2
_EXAMPLE_TOKENS = 18


def transfer(
    stream: Stream, renderer: Renderer, embedder: Embedder | None, entry: ModelledEntry
) -> Transfer:
    current = entry.current
    every = occurrences.find(stream, Language(current.language), current.headword)
    rows = np.flatnonzero(renderer.is_translated(every.positions(stream)))
    scale = max(len(rows) / SAMPLE_SIZE, 1)
    if scale > 1:
        random = np.random.default_rng([current.settings.seed, zlib.crc32(current.word.encode())])
        rows = np.sort(random.choice(rows, SAMPLE_SIZE, replace=False))
    sample = every.only(rows)
    positions = sample.positions(stream)
    spans = renderer.completed(renderer.spans(positions, sample.length), scale)
    found = Transfer(current.entry_id, scale, {})
    is_fitted = any(one.model.sizes for one in entry.candidates)
    if not spans.length.any() or not (is_fitted or len(entry.senses) == 1):
        return found
    sense_of: Ints = np.zeros(len(rows), np.int64)
    typical = np.ones(len(rows), bool)
    embedder = embedder if is_fitted else None
    if embedder:
        contexts, placer = embedder.contexts(stream, sample), entry.placer(embedder)
        chances, vectors = placer(contexts)
        if sum(bool(one.model.sizes) for one in entry.candidates) > 1:
            sense_of = _sense_of(entry, contexts.address, chances)
            typical = placer.typical(vectors)[np.arange(len(rows)), sense_of]
        elif len(entry.senses) > 1:
            sense_of = chances.argmax(axis=1)
    ranked = ranks.rank(current.word, renderer, spans, sense_of, typical, scale)
    addresses = stream.text.address_of(positions).astype("<i8")
    segments = stream.text.segment_of(positions)
    sizes = stream.text.starts[segments + 1] - stream.text.starts[segments]
    # The best examples are typical, render this word alone, and are about a line long.
    flaws = 100 * (~typical | spans.shared) + np.abs(sizes - _EXAMPLE_TOKENS)
    chosen = [one.rows[np.argsort(flaws[one.rows], kind="stable")[:EXAMPLES]] for one in ranked]
    examples = iter(_examples(stream, renderer, sample, spans, chosen))
    for one, shown in zip(ranked, chosen, strict=True):
        grammar = renderer.grammar(spans.only(one.rows))
        evidence = len(one.rows), one.probability, addresses[one.rows].tobytes()
        rendering = Rendering(
            one.translation, grammar, *evidence, list(islice(examples, len(shown)))
        )
        found.renderings.setdefault(entry.senses[one.sense].number, []).append(rendering)
    if embedder and len({one.translation for one in ranked}) > 1:
        taking = np.concatenate([one.rows for one in ranked])
        texts = [one.translation for one in ranked for _ in range(len(one.rows))]
        return found._replace(
            chooser=chooser.fit(embedder, contexts[taking], vectors[taking], texts)
        )
    return found


def _sense_of(entry: ModelledEntry, addresses: Ints, chances: Floats) -> Ints:
    """An occurrence that defines a sense stays in it."""
    sense_of = chances.argmax(axis=1)
    for number, sense in enumerate(entry.senses):
        sense_of[np.isin(addresses, addresses_in([*sense.clusters, sense.absent]))] = number
    return sense_of


def _examples(
    stream: Stream, renderer: Renderer, sample: Occurrences, spans: Spans, chosen: list[Ints]
) -> list[AlignedLine]:
    if not chosen:
        return []
    rows = np.concatenate(chosen)
    sources = stream.text.lines_at(sample.only(rows).positions(stream), sample.length)
    targets = renderer.target.lines_at(spans.start[rows], spans.length[rows])
    return list(map(AlignedLine, sources, targets))
