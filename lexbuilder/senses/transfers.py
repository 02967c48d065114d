"""Find one entry's translations, from the aligned occurrences that fall to each sense."""

import zlib

import numpy as np

from lexbuilder.db.entries import CurrentEntry
from lexbuilder.lookup.occurrences import Units
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.contexts.embedder import Embedder
from lexbuilder.methods.contexts.windows import Contexts, Occurrences
from lexbuilder.methods.stream import Stream
from lexbuilder.methods.translation import chooser, ranks
from lexbuilder.methods.translation.confidence import approvable
from lexbuilder.records.analysis import Rendering, Transfer
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.results import AlignedLine
from lexbuilder.records.text import addresses_in
from lexbuilder.senses.stored_models import ModelledEntry
from lexbuilder.text.general_language import word_shares
from lexbuilder.text.language import Language

SAMPLE_SIZE = 4000
_ENCODED_SAMPLE_SIZE = 400
EXAMPLES = 2
_EXAMPLE_TOKENS = 18


class Translator:
    """Holds all that translating into one language needs. It reads nothing from the database."""

    def __init__(
        self, workspace: Workspace, language: Language, target: Language, units: Units
    ) -> None:
        self._stream, self._units = workspace.stream(language), units
        self._renderer, self._citer = (
            workspace.renderer(language, target),
            workspace.citer(language),
        )
        self._general = word_shares(language)

    def __call__(self, embedder: Embedder | None, entry: ModelledEntry) -> Transfer:
        stream, renderer, current = self._stream, self._renderer, entry.current
        is_encoded = entry.representation and entry.representation.encoder
        sample, scale = self._sample(current, _ENCODED_SAMPLE_SIZE if is_encoded else SAMPLE_SIZE)
        found = Transfer(current.entry_id, scale, {})
        is_fitted = any(one.model.sizes for one in entry.candidates)
        if not len(sample.anchors) or not (is_fitted or len(entry.senses) == 1):
            return found
        sense_of: Ints = np.zeros(len(sample.anchors), np.int64)
        typical, placed = np.ones(len(sense_of), bool), None
        if embedder and is_fitted and len(entry.senses) > 1:
            contexts, chances, vectors = placed = _placed(stream, embedder, entry, sample)
            sense_of = _sense_of(entry, contexts.address, chances)
            if sum(bool(one.model.sizes) for one in entry.candidates) > 1:
                typical = entry.placer(embedder).typical(vectors)[
                    np.arange(len(sense_of)), sense_of
                ]
        positions, lengths = sample.positions(stream), sample.length
        are_verbs = np.array([sense.part_of_speech == "verb" for sense in entry.senses])[sense_of]
        spans = renderer.completed(renderer.spans(positions, lengths, sample.gap), scale, are_verbs)
        is_plural = self._citer.is_only_plural(positions, lengths, self._general)
        is_cited = self._citer.is_plural_form(positions, lengths) == is_plural
        uses = ranks.Uses(current.word, spans, sense_of, typical, is_cited, scale)
        ranked = []
        for number, sense in enumerate(entry.senses):
            if own := ranks.rank(renderer, uses, number, sense.part_of_speech):
                aligned = int(np.count_nonzero(sense_of == number))
                facts = (
                    current.word,
                    sense.part_of_speech,
                    aligned,
                    len(entry.senses),
                    current.termhood,
                    renderer.citer.has_genders,
                )
                found.renderings[sense.number] = [
                    self._rendering(sample, uses, one, approvable(one, *facts)) for one in own
                ]
                ranked += own
        if embedder and is_fitted and len({one.translation for one in ranked}) > 1:
            contexts, _, vectors = placed or _placed(stream, embedder, entry, sample)
            rows = np.concatenate([one.rows for one in ranked])
            texts = [one.translation for one in ranked for _ in range(len(one.rows))]
            return found._replace(
                chooser=chooser.fit(embedder, contexts[rows], vectors[rows], texts)
            )
        return found

    def _sample(self, current: CurrentEntry, size: int) -> tuple[Occurrences, float]:
        """Some of its own aligned occurrences, and how many each stands for."""
        _, own = self._units.find(current.headword)
        rows = np.flatnonzero(self._renderer.is_translated(own.positions(self._stream)))
        scale = max(len(rows) / size, 1)
        if scale > 1:
            seed = [current.settings.seed, zlib.crc32(current.word.encode())]
            rows = np.sort(np.random.default_rng(seed).choice(rows, size, replace=False))
        return own.only(rows), scale

    def _rendering(
        self, sample: Occurrences, uses: ranks.Uses, one: ranks.Ranked, confidence: float
    ) -> Rendering:
        text, own, spans = self._stream.text, sample.only(one.rows), uses.spans.only(one.rows)
        positions = own.positions(self._stream)
        segments = text.segment_of(positions)
        # The best examples are typical, and about a line long.
        sizes = text.starts[segments + 1] - text.starts[segments]
        flaws = 100 * ~uses.typical[one.rows] + np.abs(sizes - _EXAMPLE_TOKENS)
        best = np.argsort(flaws, kind="stable")[:EXAMPLES]
        sources = text.lines_at(positions[best], own.length[best])
        targets = self._renderer.target.lines_at(spans.start[best], spans.length[best])
        addresses = (text.addresses[segments] + positions - text.starts[segments]).astype("<i8")
        evidence = len(one.rows), one.probability, addresses.tobytes()
        examples = list(map(AlignedLine, sources, targets))
        return Rendering(one.translation, one.grammar, *evidence, examples, confidence=confidence)


def _placed(
    stream: Stream, embedder: Embedder, entry: ModelledEntry, sample: Occurrences
) -> tuple[Contexts, Floats, Floats]:
    contexts = embedder.contexts(stream, sample)
    return contexts, *entry.placer(embedder)(contexts)


def _sense_of(entry: ModelledEntry, addresses: Ints, chances: Floats) -> Ints:
    """An occurrence that defines a sense stays in it."""
    sense_of = chances.argmax(axis=1)
    for number, sense in enumerate(entry.senses):
        sense_of[np.isin(addresses, addresses_in([*sense.clusters, sense.absent]))] = number
    return sense_of
