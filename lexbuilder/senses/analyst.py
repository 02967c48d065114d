"""From a headword to its analysis: sample its contexts, divide them, and describe the senses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from lexbuilder.db.senses import StoredEntry
from lexbuilder.lookup.occurrences import Units
from lexbuilder.lookup.scopes import scopes
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.contexts.embedder import Embedder, TopicsAndSlots
from lexbuilder.methods.contexts.readings import Readings
from lexbuilder.methods.contexts.windows import (
    ENCODED_SAMPLE_SIZE,
    NONE,
    SAMPLE_SIZE,
    Contexts,
    Occurrences,
    Sampler,
    gather,
)
from lexbuilder.methods.senses import continuity, model_fit, synonym_labels
from lexbuilder.methods.senses.description import Describer, add_nearest_words
from lexbuilder.methods.senses.division import Division
from lexbuilder.methods.senses.labels import Wording
from lexbuilder.methods.senses.model_fit import fitted_placer
from lexbuilder.methods.senses.substitutes import Substitutes, usual_parts
from lexbuilder.methods.terms.abbreviations import Definitions
from lexbuilder.methods.terms.termhood import TermJudge
from lexbuilder.methods.translation.synonyms import BackTranslations
from lexbuilder.records.analysis import Analysis, Proposal
from lexbuilder.records.arrays import Floats
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis, DescriptorPair, Kind
from lexbuilder.records.settings import InduceSettings, Method
from lexbuilder.records.vocabulary import PARTS
from lexbuilder.senses import inducers
from lexbuilder.senses.defining_contexts import DefiningContexts
from lexbuilder.text.general_language import word_shares
from lexbuilder.text.language import Language

STORED_PAIRS = 10
# The commoner such a word is, the more senses it has. In untagged text a word has no part.
_OFTEN_AMBIGUOUS = [PARTS.index(part) for part in ("noun", "verb", "adjective", "")]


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
        encode: Readings | None,
        headwords: Sequence[Headword],
        requested: Sequence[Headword],
        units: Units,
        run_id: int,
    ) -> None:
        self._language, self._encode, self._run_id = language, encode, run_id
        self.uses_encoder = encode is not None
        self._stream = stream = workspace.stream(language)
        self._vocabulary = stream.text.vocabulary
        stream.expect_searches(len(headwords))
        self._sampler = Sampler(stream, settings.seed)
        self._units, self._judge = units, make_judge(workspace, language)
        every = (units.find(headword)[1] for headword in headwords)
        targets = (gather(stream, self._sampler.sample(found, SAMPLE_SIZE)) for found in every)
        parts = usual_parts(stream.text)
        self._encoded: set[str] = set()
        if encode:
            common = np.flatnonzero(np.isin(parts, _OFTEN_AMBIGUOUS))[: settings.encoder_words]
            self._encoded = {self._vocabulary.terms[word] for word in common.tolist()}
            self._encoded |= {headword.word for headword in requested}
        self._inducers = {
            own: inducers.make_inducer(workspace, language, settings, own, targets)
            for own in dict.fromkeys([None, encode])
        }
        self.shared = [one.shared.representation for one in self._inducers.values() if one.shared]
        self._substitutes = Substitutes(stream.text, parts, encode)
        self._describer = make_describer(workspace, language)
        self._definitions = Definitions(stream.text, workspace.citer(language))
        self._defining = DefiningContexts(workspace, language, units)
        self._earlier: dict[str, StoredEntry] = {}
        targets_ = workspace.targets(language) if settings.method == Method.AUTO else []
        self._back = [BackTranslations(workspace.renderer(language, to)) for to in targets_]
        self._pairs = inducers.make_pair_finder(workspace, language, settings)

    def encodes(self, headword: Headword) -> bool:
        """The encoder reads the words that were asked for, and those likeliest to be ambiguous."""
        return headword.word in self._encoded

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
        every, own = self._units.find(headword)
        if not len(every.anchors):
            return _Analysed(Analysis(headword, False, 0, False, [], []), None, np.empty(0))
        own_words = self._stream.words[every.anchors[0] :][: every.span].tolist()
        pairs = self._pairs.best(every, own_words, headword.basis == Basis.LEMMA, STORED_PAIRS)
        encode = self._encode if self.encodes(headword) else None
        sample = self._sampler.sample(own, ENCODED_SAMPLE_SIZE if encode else SAMPLE_SIZE)
        contexts, inducer = gather(self._stream, sample, encode), self._inducers[encode]
        embedder = inducer.embedder(contexts)
        if self._back:
            contexts = self._translated(embedder, sample, contexts)
        division = inducer.divide(embedder, contexts, pairs[0][:2] if pairs else None)

        identities = {}
        entry = self._earlier.get(headword.word)
        if defined := entry and self._defining.find(entry, encode, contexts.address):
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
        if isinstance(embedder, TopicsAndSlots) and headword.basis != Basis.PHRASE:
            own_contexts = contexts[division.rows]
            found_words = self._substitutes.of(embedder, own_contexts, division, centres)
            proposals = _relabelled(embedder, proposals, found_words, None)
        if self._back:
            proposals = self._by_synonyms(
                embedder, sample.only(division.rows), division, proposals, centres
            )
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
        main = max(proposals, key=lambda one: one.weight)
        uses = every.positions(self._stream), every.length, len(own.anchors)
        found = Analysis(
            *(headword, False, frequency, division.undivided, proposals, best),
            None if inducer.shared else embedder.representation,
            *self._judge(*uses, main.part_of_speech),
            *self._definitions(*uses[:2]),
        )
        return _Analysed(found, embedder, centres)

    def _translated(self, embedder: Embedder, sample: Occurrences, contexts: Contexts) -> Contexts:
        positions, marks, meanings = sample.positions(self._stream), [], []
        word = int(self._stream.words[sample.anchors[0]])
        for back in self._back:
            spans = back.renderer.spans(positions, sample.length, sample.gap)
            marks.append(back.renderer.marks(positions, spans))
            meanings.append(back.meanings(spans, embedder, word))
        return replace(contexts, translated=np.stack(marks, 1), meanings=np.stack(meanings, 1))

    def _by_synonyms(
        self,
        embedder: Embedder,
        own: Occurrences,
        division: Division,
        senses: list[Proposal],
        centres: Floats,
    ) -> list[Proposal]:
        """The senses, with better labels where their translations give any."""
        candidates = [Counter[int]() for _ in senses]
        for back in self._back:
            spans = back.renderer.spans(own.positions(self._stream), own.length, own.gap)
            for number, sense in enumerate(senses):
                if sense.kind == Kind.WORD:
                    part = PARTS.index(sense.part_of_speech.removeprefix("proper-"))
                    candidates[number].update(
                        back.of(spans.only(division.sense_of == number), part)
                    )
        return _relabelled(embedder, senses, candidates, centres)


def _relabelled(
    embedder: Embedder,
    senses: list[Proposal],
    candidates: list[Counter[int]],
    centres: Floats | None,
) -> list[Proposal]:
    """Senses with no near-synonym keep their labels, and no two get the same."""
    found = synonym_labels.labels(embedder, senses[0].headword, candidates, centres)
    kept = {one.label for one, label in zip(senses, found, strict=True) if not label}
    return [
        replace(one, label=label) if label and label not in kept else one
        for one, label in zip(senses, found, strict=True)
    ]


def make_describer(workspace: Workspace, language: Language) -> Describer:
    stream, citer = workspace.stream(language), workspace.citer(language)
    wording = Wording(stream, lower_case=not language.capitalises_nouns)
    return Describer(stream, wording, citer, word_shares(language))


def make_judge(workspace: Workspace, language: Language) -> TermJudge:
    text = workspace.stream(language).text
    samples = [scope.frequency / max(scope.size, 1) for scope in scopes(workspace, language)]
    return TermJudge(text, workspace.citer(language), word_shares(language), samples)
