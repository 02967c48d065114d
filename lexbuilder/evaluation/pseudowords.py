"""Schütze's (1998) pseudoword test, which needs no labels."""

from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np

from lexbuilder.errors import InputError
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.blas import single_threaded
from lexbuilder.methods.contexts.windows import (
    ENCODED_SAMPLE_SIZE,
    SAMPLE_SIZE,
    Contexts,
    Occurrences,
    Sampler,
    gather,
)
from lexbuilder.methods.senses import pseudowords
from lexbuilder.methods.senses.division import Inducer
from lexbuilder.methods.senses.model_fit import fitted_placer
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.scores import Pseudoword, PseudowordEvaluation
from lexbuilder.records.settings import InduceSettings, Method
from lexbuilder.senses import inducers
from lexbuilder.stages import space
from lexbuilder.text.language import Language

_HELD_OUT = 0.25
_FEWEST_SOURCES = 20


class _Case(NamedTuple):
    words: list[int]
    contexts: Contexts
    half: Ints
    held_out: Flags
    descriptors: tuple[int, int] | None


def evaluate(
    workspace: Workspace, language: Language, settings: InduceSettings, count: int
) -> PseudowordEvaluation:
    """Senses are found in three quarters of the contexts, and take their majority's label there."""
    encoder = inducers.make_encoder(workspace, language, settings)
    for name in inducers.spaces_needed(settings):
        space.up_to_date(workspace, language, name, settings.seed)
    stream = workspace.stream(language)
    random = np.random.default_rng(settings.seed)
    bigrams = pseudowords.choose_bigrams(stream, 2 * count, random)
    if len(bigrams) < 2:
        raise InputError("The text repeats too few word pairs to make a pseudoword. Add more text.")
    stream.expect_searches(len(bigrams))
    sampler = Sampler(stream, settings.seed)
    encode = partial(encoder, hidden=2) if encoder else None
    size = ENCODED_SAMPLE_SIZE if encoder else SAMPLE_SIZE
    is_rapp = settings.method == Method.RAPP
    finder = inducers.make_pair_finder(workspace, language, settings) if is_rapp else None

    def make_case(number: int) -> _Case:
        halves = bigrams[2 * number : 2 * number + 2]
        words = [word for bigram in halves for word in bigram]
        samples = [
            sampler.sample(pseudowords.occurrences_of(stream, bigram), size // 2)
            for bigram in halves
        ]
        contexts, half = pseudowords.conflate([gather(stream, s, encode) for s in samples], words)
        own_random = np.random.default_rng([settings.seed, number])
        order = own_random.permutation(len(half))
        contexts, held_out = contexts[order], _hold_out(contexts.source[order], own_random)
        anchors = np.concatenate([sample.anchors for sample in samples])[order][~held_out]
        pairs = finder.best(Occurrences(anchors, 2), words, False, 1) if finder else []
        return _Case(words, contexts, half[order], held_out, pairs[0][:2] if pairs else None)

    with single_threaded(), workspace.progress.step("Testing pseudowords"):
        cases = list(workspace.workers.map(make_case, range(len(bigrams) // 2)))
        targets = (case.contexts[~case.held_out] for case in cases)
        inducer = inducers.make_inducer(workspace, language, settings, encoder, targets)
        results = list(workspace.workers.map(partial(_score, inducer, language), cases))
    accuracy, baseline = fmean(r.accuracy for r in results), fmean(r.baseline for r in results)
    return PseudowordEvaluation(accuracy, baseline, results)


def _hold_out(source: Ints, random: np.random.Generator) -> Flags:
    """Whole documents where there are enough, so that none is on both sides."""
    sources, unit = np.unique(source, return_inverse=True)
    if len(sources) < _FEWEST_SOURCES:
        unit = np.arange(len(source))
    units = int(unit.max()) + 1
    return random.permutation(units)[unit] < max(1, round(units * _HELD_OUT))


def _score(inducer: Inducer, language: Language, case: _Case) -> Pseudoword:
    training, taught = case.contexts[~case.held_out], case.half[~case.held_out]
    embedder = inducer.embedder(training)
    division, terms = (
        inducer.divide(embedder, training, case.descriptors),
        embedder.vocabulary.terms,
    )
    placer = fitted_placer(embedder, division.known(training), not language.capitalises_nouns)
    votes = np.zeros((len(division.senses), 2))
    np.add.at(votes, (division.sense_of, taught[division.rows]), 1)
    chosen = placer(case.contexts[case.held_out]).chances.argmax(axis=1)
    truth = case.half[case.held_out]
    first, second = (" ".join(terms[word] for word in case.words[at : at + 2]) for at in (0, 2))
    return Pseudoword(
        first,
        second,
        len(truth),
        len(division.senses),
        float(np.mean(votes.argmax(axis=1)[chosen] == truth)),
        float(np.mean(truth == np.bincount(taught).argmax())),
    )
