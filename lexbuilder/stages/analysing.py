"""From a headword to its analysis: sample its contexts, divide them, and describe the senses."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexbuilder.lookup import inducers, occurrences
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.contexts import NONE, SAMPLE_SIZE, Encode, Sampler, gather
from lexbuilder.methods.describing import Describer, nearest_words
from lexbuilder.methods.wording import Wording
from lexbuilder.records.analysis import Analysis
from lexbuilder.records.arrays import Floats
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis, DescriptorPair
from lexbuilder.records.settings import InduceSettings
from lexbuilder.text.language import Language

STORED_PAIRS = 10


class Analyst:
    """Holds all that one run needs. After it is made, it reads nothing more from the database."""

    def __init__(
        self,
        workspace: Workspace,
        language: Language,
        settings: InduceSettings,
        encode: Encode | None,
        headwords: Sequence[Headword],
    ) -> None:
        self._language, self._encode = language, encode
        self.uses_encoder = encode is not None
        self._stream = stream = workspace.stream(language)
        self._vocabulary = stream.text.vocabulary
        stream.expect_searches(len(headwords))
        self._sampler = Sampler(stream, settings.seed)
        every = (occurrences.find(stream, language, headword) for headword in headwords)
        targets = (gather(stream, self._sampler.sample(found, SAMPLE_SIZE)) for found in every)
        self._inducer = inducers.make_inducer(workspace, language, settings, targets)
        self._describer = Describer(
            stream, Wording(stream, lower_case=not language.capitalises_nouns)
        )
        self._renderers = [workspace.renderer(language, to) for to in workspace.targets(language)]
        self._pairs = inducers.make_pair_finder(workspace, language, settings)

    def analyse(self, headwords: Sequence[Headword]) -> list[Analysis]:
        """Headwords that do not occur are left out."""
        done = [found for found in map(self._analyse, headwords) if found]
        word_vectors = self._inducer.word_vectors
        if done and word_vectors is not None:
            # One product for the whole block reads the word vectors once, not once a sense.
            own = [self._vocabulary.find(a.headword.word) for a, _ in done for _ in a.proposals]
            centres = np.concatenate([centres for _, centres in done])
            nearest = nearest_words(centres, word_vectors, np.array(own)).tolist()
            proposals = (proposal for analysis, _ in done for proposal in analysis.proposals)
            for proposal, words in zip(proposals, nearest, strict=True):
                proposal.nearest_words.extend(self._vocabulary.terms[w] for w in words if w != NONE)
        return [analysis for analysis, _ in done]

    def _analyse(self, headword: Headword) -> tuple[Analysis, Floats] | None:
        every = occurrences.find(self._stream, self._language, headword)
        if not len(every.anchors):
            return None
        own_words = [self._vocabulary.find(term) for term in headword.terms]
        pairs = self._pairs.best(every, own_words, headword.basis == Basis.LEMMA, STORED_PAIRS)
        sample = self._sampler.sample(every, SAMPLE_SIZE)
        contexts = gather(self._stream, sample, self._encode)
        if self._renderers:
            places = sample.positions(self._stream), sample.length
            stems = [renderer.stems(*places) for renderer in self._renderers]
            contexts = replace(contexts, translated=np.column_stack(stems))
        division = self._inducer.divide(contexts, pairs[0][:2] if pairs else None)
        proposals, clusters, centres = self._describer.describe(sample, contexts, division)
        terms = self._vocabulary.terms
        analysis = Analysis(
            headword,
            requested=False,
            frequency=len(every.anchors),
            undivided=division.undivided,
            proposals=proposals,
            clusters=clusters,
            tree=division.tree,
            pairs=[DescriptorPair(terms[a], terms[b], score) for a, b, score in pairs],
        )
        return analysis, centres
