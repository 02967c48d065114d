"""Choose the headwords that get an entry unasked: words, terms and expressions."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from lexbuilder.lookup import finder
from lexbuilder.lookup.scopes import Scope, scopes
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods import thresholds
from lexbuilder.methods.stream import Stream
from lexbuilder.methods.terms import expressions, selection
from lexbuilder.methods.terms.candidates import CandidateCounter, token_words
from lexbuilder.methods.terms.coverage import Coverage
from lexbuilder.methods.terms.matcher import Matcher, Matches
from lexbuilder.methods.terms.phrase_rules import (
    ADJECTIVE,
    GAP,
    LINK,
    PARTICIPLE,
    PREPOSITION,
    VERB,
)
from lexbuilder.methods.translation.renderer import Renderer
from lexbuilder.records.arrays import Ints
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis
from lexbuilder.records.vocabulary import Shape
from lexbuilder.text.general_language import word_shares
from lexbuilder.text.language import Language

# Where so few occurrences earn an entry, they are too few to test whether words go together.
_FEWEST_TO_TEST = 3
_FEWEST_UNTESTED = 15
_PHRASES_TO_SHOW_WORD = 3
_FEWEST_OF_COMMON_WORD = 3
_SHARE_OF_RARE_WORD = 3e-6
_LEAST_SHARE_OF_SHORTER = 0.15


class _Phrase(NamedTuple):
    """`times` of its occurrences fit the pattern, in a scope that asks for `fewest`."""

    terms: tuple[str, ...]
    times: int
    fewest: int
    is_expression: bool


def frequent_headwords(
    workspace: Workspace, language: Language, but: Container[tuple[str, ...]] = ()
) -> list[Headword]:
    """Words first. A mere piece of a longer entry gets none.

    The phrases with these terms are left out.
    """
    stream, parts = workspace.stream(language), scopes(workspace, language)
    text, vocabulary = stream.text, stream.text.vocabulary
    kinds = finder.token_kinds(language, vocabulary)
    with workspace.progress.step("Finding terms"):
        phrases = [one for one in _candidates(workspace, language, parts) if one.terms not in but]
        phrases, matches = _chosen(workspace, language, phrases)
        citer, bounds = workspace.citer(language), matches.bounds(len(phrases))
        cited: dict[str, Headword] = {}
        for number in sorted(range(len(phrases)), key=lambda n: bounds[n] - bounds[n + 1]):
            own = matches.only(slice(bounds[number], bounds[number + 1]))
            own = own.only(own.gap == own.gap.min())
            plural = citer.is_only_plural(own.start, own.length, {})
            word = language.form(citer.cite(own.start, own.length, "", plural).text)
            cited.setdefault(word, Headword(word, Basis.PHRASE, phrases[number].terms))
        held = Counter(term for phrase in phrases for term in set(phrase.terms))
        chosen = _free_words(
            stream, word_shares(language), parts, Coverage(text, kinds, matches), held
        )
    words = [word for word in compress(vocabulary.terms, chosen) if word not in cited]
    return [Headword(word, Basis.LEMMA, (word,)) for word in words] + list(cited.values())


def _candidates(workspace: Workspace, language: Language, parts: list[Scope]) -> list[_Phrase]:
    text, rules = workspace.stream(language).text, finder.phrase_rules(language)
    vocabulary, kinds = text.vocabulary, finder.token_kinds(language, text.vocabulary)
    counter = CandidateCounter(text, kinds, token_words(text, kinds, rules))
    found: dict[tuple[str, ...], _Phrase] = {}
    general = word_shares(language)
    for scope in parts:
        size = int(scope.frequency[: vocabulary.word_count].sum())
        is_tested = scope.fewest > _FEWEST_TO_TEST or len(vocabulary.tags) == 1
        fewest = max(scope.fewest, 2 if len(vocabulary.tags) > 1 else _FEWEST_TO_TEST)
        for one in counter.recurring(f"A|{rules.nominal}", scope.segments, fewest):
            terms = vocabulary.term[text.tokens[one.start : one.start + one.length]]
            opening, second = text.tokens[one.start : one.start + 2].tolist()
            is_modified = not kinds.glued[second] and vocabulary.shape[second] == Shape.LOWER
            if len(set(one.terms)) == 1 or (
                is_modified
                and kinds.classes[opening] == ADJECTIVE
                and selection.is_vaguely_modified(one.times, general.get(one.terms[0], 0))
            ):
                continue
            frequencies = scope.frequency[terms[terms < vocabulary.word_count]].tolist()
            is_name = (
                vocabulary.shape[text.tokens[one.start :][: one.length]] != Shape.LOWER
            ).all()
            if (
                is_tested
                and is_name
                and frequencies
                and selection.is_titled(one.times, frequencies)
            ):
                continue
            if frequencies and (
                not is_tested or selection.go_together(one.times, frequencies, size)
            ):
                found.setdefault(one.terms, _Phrase(one.terms, one.times, fewest, False))
    for scope in sorted((one for one in parts if one.is_parallel), key=lambda one: one.size)[-1:]:
        fewest = max(scope.fewest, expressions.FEWEST)
        counts: dict[tuple[str, ...], int] = {}
        for one in counter.recurring(expressions.PATTERN, scope.segments, expressions.FEWEST):
            first, second = text.tokens[one.start : one.start + 2].tolist()
            terms_ = one.terms
            if kinds.classes[first] in (VERB, PARTICIPLE):
                gap = [GAP] * (kinds.classes[second] in (LINK, PREPOSITION) and len(terms_) > 2)
                terms_ = vocabulary.terms[vocabulary.term[first]].lower(), *gap, *terms_[1:]
            counts[terms_] = counts.get(terms_, 0) + one.times
        for terms_, count in counts.items():
            if count >= fewest:
                found.setdefault(terms_, _Phrase(terms_, count, fewest, True))
    return list(found.values())


def _chosen(
    workspace: Workspace, language: Language, phrases: list[_Phrase]
) -> tuple[list[_Phrase], Matches]:
    text = workspace.stream(language).text
    kinds = finder.token_kinds(language, text.vocabulary)
    matches = Matcher([[one.terms] for one in phrases]).find(text, kinds, None, workspace.workers)
    whole = Coverage(text, kinds, matches.only(slice(0))).is_whole(matches.start, matches.length)
    matches = matches.only(whole)
    fitting = np.array([one.times for one in phrases])
    is_term = np.array([not one.is_expression for one in phrases], bool)
    counts = np.bincount(matches.phrase, minlength=len(phrases))
    # Counts in a part of the text say nothing of the rest.
    is_local = np.array([one.fewest != phrases[0].fewest for one in phrases], bool)
    kept = is_term & (selection.fits_pattern(fitting, counts) | is_local)
    # The last word of an expression is in no term, as that of "to the rule" is in rule of law.
    terms = matches.only(kept[matches.phrase])
    running_on = Coverage(text, kinds, terms)
    ends = matches.start + matches.length - 1
    ends -= kinds.classes[text.tokens[ends]] >= LINK
    matches = matches.only(is_term[matches.phrase] | ~running_on.is_covered(ends))
    kept[list(_expressions(workspace, language, phrases, matches))] = True
    sizes = np.array([len(one.terms) - (GAP in one.terms) for one in phrases])
    fewest = np.array([(one.fewest + 1) // 2 for one in phrases])
    counting = kept[matches.phrase]
    # A rare phrase shows that it is a unit by staying one in translation.
    tested = np.flatnonzero(counting & (is_term & (counts < _FEWEST_UNTESTED))[matches.phrase])
    for target in workspace.targets(language):
        renderer, own = workspace.renderer(language, target), matches.only(tested)
        counting[tested[renderer.falls_apart(own.start, own.length)]] = False
    kept &= selection.standing_alone(matches.only(counting), sizes, fewest)
    matches = matches.only(kept[matches.phrase])
    return list(compress(phrases, kept)), matches._replace(
        phrase=np.cumsum(kept)[matches.phrase] - 1
    )


def _expressions(
    workspace: Workspace, language: Language, phrases: list[_Phrase], matches: Matches
) -> Iterator[int]:
    """The numbers of those that are. One that only adds a free word to another is not."""
    stream, bounds = workspace.stream(language), matches.bounds(len(phrases))
    classes = finder.token_kinds(language, stream.text.vocabulary).classes
    found: dict[tuple[str, ...], int] = {}
    for target in workspace.targets(language):
        renderer = workspace.renderer(language, target)
        stream.expect_searches(len(phrases))

        def positions_of(word: int, renderer: Renderer = renderer) -> Ints:
            positions = stream.positions(stream.anchors(word))
            return positions[renderer.is_translated(positions)]

        differs = expressions.ExpressionTest(
            stream.text, classes, renderer.linked_words, positions_of
        )
        for number, phrase in enumerate(phrases):
            own = matches.only(slice(bounds[number], bounds[number + 1]))
            own = own.only(renderer.is_translated(own.start)) if phrase.is_expression else own
            if phrase.is_expression and len(own.start) >= expressions.FEWEST and differs(own):
                found[tuple(term for term in phrase.terms if term != GAP)] = number
    counts = np.diff(bounds)
    for terms, number in found.items():
        pieces = (terms[a:b] for a in range(len(terms)) for b in range(a + 2, len(terms) + 1))
        most = max(counts[found[piece]] for piece in pieces if piece in found)
        if counts[number] >= _LEAST_SHARE_OF_SHORTER * most:
            yield number


def _free_words(
    stream: Stream,
    general: Mapping[str, float],
    parts: list[Scope],
    coverage: Coverage,
    held: Counter[str],
) -> list[bool]:
    """For each word, whether it is frequent, and stands alone or is `held` by a few phrases."""
    words = stream.word_count
    needed = np.full(words, np.iinfo(np.int64).max)
    for scope in parts:
        is_frequent = scope.frequency[:words] >= scope.fewest
        # Two lines are little to go on, which is worth it only for a word that may be a term.
        fewest = min(thresholds.entry_frequency(scope.size), _FEWEST_OF_COMMON_WORD)
        for word in np.flatnonzero(is_frequent & (scope.frequency[:words] < fewest)).tolist():
            share = general.get(stream.text.vocabulary.terms[word].casefold(), 0)
            is_frequent[word] = share < _SHARE_OF_RARE_WORD
        needed[is_frequent] = np.minimum(needed[is_frequent], (scope.fewest + 1) // 2)
    frequent = np.flatnonzero(needed < np.iinfo(np.int64).max).tolist()
    if not frequent:
        return [True] * words
    stream.expect_searches(len(frequent))
    chosen = [False] * words
    for word in frequent:
        anchors, least = stream.anchors(word), needed[word]
        # For most words, the first few occurrences settle it.
        tried = (anchors[:size] for size in (2 * least, 100 * least + 1000))
        chosen[word] = held[
            stream.text.vocabulary.terms[word].lower()
        ] >= _PHRASES_TO_SHOW_WORD or any(
            coverage.is_free(stream.positions(some)).sum() >= least for some in tried
        )
    return chosen
