"""From a headword to its analysis: sample its contexts, divide them, and describe the senses."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from lexbuilder.db.senses import StoredEntry
from lexbuilder.lookup import occurrences
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.contexts.embedder import Embedder
from lexbuilder.methods.contexts.sentences import SentenceVectors
from lexbuilder.methods.contexts.windows import NONE, SAMPLE_SIZE, Sampler, gather
from lexbuilder.methods.senses import continuity, model_fit
from lexbuilder.methods.senses.description import Describer, add_nearest_words
from lexbuilder.methods.senses.labels import Wording
from lexbuilder.methods.senses.model_fit import fitted_placer
from lexbuilder.methods.stream import Stream
from lexbuilder.records.analysis import Analysis
from lexbuilder.records.arrays import Floats
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis, DescriptorPair
from lexbuilder.records.settings import InduceSettings
from lexbuilder.senses import inducers
from lexbuilder.senses.defining_contexts import DefiningContexts
from lexbuilder.text.language import Language

STORED_PAIRS = 10


class _Analysed(NamedTuple):
    analysis: Analysis
    embedder: Embedder | None
    centres: Floats


class Analyst:
    """Holds all that one run needs. `analyse` reads nothing from the database."""

    def __init__(
        self,
        workspace: Workspace,
        language: Language,
        settings: InduceSettings,
        encode: SentenceVectors | None,
        headwords: Sequence[Headword],
        run_id: int,
    ) -> None:
        self._language, self._encode, self._run_id = language, encode, run_id
        self.uses_encoder = encode is not None
        self._stream = stream = workspace.stream(language)
        self._vocabulary = stream.text.vocabulary
        stream.expect_searches(len(headwords))
        self._sampler = Sampler(stream, settings.seed)
        every = (occurrences.find(stream, language, headword) for headword in headwords)
        targets = (gather(stream, self._sampler.sample(found, SAMPLE_SIZE)) for found in every)
        self._inducer = inducers.make_inducer(workspace, language, settings, encode, targets)
        self.shared = self._inducer.shared.representation if self._inducer.shared else None
        self._describer = make_describer(stream, language)
        self._defining = DefiningContexts(workspace, language)
        self._earlier: dict[str, StoredEntry] = {}
        self._renderers = [workspace.renderer(language, to) for to in workspace.targets(language)]
        self._pairs = inducers.make_pair_finder(workspace, language, settings)

    def recall(self, earlier: Sequence[StoredEntry]) -> None:
        """These entries' senses are to be carried over."""
        self._defining.prepare(earlier)
        self._earlier |= {entry.current.word: entry for entry in earlier}

    def analyse(self, headwords: Sequence[Headword]) -> list[Analysis]:
        """A headword that does not occur gets no senses."""
        done = list(map(self._analyse, headwords))
        for embedder, alike in groupby(done, lambda one: one.embedder):
            # One product for the whole block reads the word vectors once, not once a sense.
            block = list(alike)
            senses = [sense for one in block for sense in one.analysis.proposals]
            words = [one.analysis.headword.word for one in block for _ in one.analysis.proposals]
            if embedder:
                centres = np.concatenate([one.centres for one in block])
                add_nearest_words(embedder, senses, words, centres)
        return [one.analysis for one in done]

    def _analyse(self, headword: Headword) -> _Analysed:
        every = occurrences.find(self._stream, self._language, headword)
        if not len(every.anchors):
            return _Analysed(Analysis(headword, False, 0, False, [], []), None, np.empty(0))
        own_words = [self._vocabulary.find(term) for term in headword.terms]
        pairs = self._pairs.best(every, own_words, headword.basis == Basis.LEMMA, STORED_PAIRS)
        sample = self._sampler.sample(every, SAMPLE_SIZE)
        contexts = gather(self._stream, sample, self._encode)
        if self._renderers:
            places = sample.positions(self._stream), sample.length
            stems = [renderer.stems(*places) for renderer in self._renderers]
            contexts = replace(contexts, translated=np.column_stack(stems))
        embedder = self._inducer.embedder(contexts)
        division = self._inducer.divide(embedder, contexts, pairs[0][:2] if pairs else None)

        identities = {}
        entry = self._earlier.get(headword.word)
        if defined := entry and self._defining.find(entry, self._encode):
            placer_for = partial(
                fitted_placer, embedder, capitals_mark_names=not self._language.capitalises_nouns
            )
            contexts, division, earlier, shifted = continuity.carry_on(
                placer_for, contexts, division, defined.earlier
            )
            if len(contexts) > len(sample.anchors):
                sample = self._defining.locate(headword, contexts.address)[0]
            identities = {
                number: (defined.senses[old], shifted[number])
                for number, old in enumerate(earlier)
                if old != NONE
            }
        proposals, centres = self._describer.describe(sample, contexts, division)
        fitted = model_fit.fit(embedder, division.known(contexts))
        proposals = [replace(one, model=m) for one, m in zip(proposals, fitted, strict=True)]
        for number, (old, has_shifted) in identities.items():
            proposals[number] = replace(
                proposals[number],
                number=old.number,
                first_run=old.first_run,
                shifted_run=self._run_id if has_shifted else old.shifted_run,
                absent=self._defining.absent(old) if old.is_reviewed else b"",
            )
        terms = self._vocabulary.terms
        best = [DescriptorPair(terms[a], terms[b], score) for a, b, score in pairs]
        frequency = len(every.anchors)
        own = None if self.shared else embedder.representation
        analysis = Analysis(headword, False, frequency, division.undivided, proposals, best, own)
        return _Analysed(analysis, embedder, centres)


def make_describer(stream: Stream, language: Language) -> Describer:
    return Describer(stream, Wording(stream, lower_case=not language.capitalises_nouns))
