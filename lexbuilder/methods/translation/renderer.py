"""Find what an occurrence became in its translation."""

from typing import NamedTuple

import numpy as np

from lexbuilder.methods.contexts.windows import AS_USED
from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.terms.citation import Citer
from lexbuilder.methods.terms.phrase_rules import (
    ADJECTIVE,
    ADVERB,
    DETERMINER,
    HYPHEN,
    LINK,
    MARK,
    NOUN,
    NUMBER,
    OTHER,
    PARTICIPLE,
    PREPOSITION,
    VERB,
    PhraseRules,
    TokenKinds,
)
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.links import Bitext
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import PARTS, Shape

_EXTRA_TOKENS = 4
_LOOSE_REACH = 3
_NEGATION_REACH = 4
_FEWEST_TO_COMPLETE = 3
_ALWAYS = 0.7
_OFTEN = 0.4
_MUCH = 0.1
_LINKS_EXAMINED = 10_000_000
_FAMILIES = 16
_SHORTEST_STEM = 4
_LONGEST_SENTENCE = 1 << 16


class Spans(NamedTuple):
    """For each occurrence, `length` target tokens from `start`; none where nothing is linked.

    Spans of the same content words have the same `key`, and `head` is the first of those. One is
    `shared` if it renders another word too, as a compound may.
    One is `partial` if some word of a phrase has no link to it.
    `loose` has the distance, before and after, to a near word that renders no other; else 0.
    """

    start: Ints
    length: Ints
    key: Ints
    head: Ints
    shared: Flags
    partial: Flags
    loose: Ints

    def only(self, rows: Ints | Flags) -> "Spans":
        return Spans._make(column[rows] for column in self)


class Renderer:
    """`kinds` and `rules` are those of the source."""

    def __init__(
        self, source: Text, kinds: TokenKinds, rules: PhraseRules, bitext: Bitext, citer: Citer
    ) -> None:
        self.source, self._kinds, self._bitext = source, kinds, bitext
        self.target, self.citer = bitext.target, citer
        numbers: dict[str, int] = {}
        lemmas = [numbers.setdefault(t.lower(), len(numbers)) for t in self.target.vocabulary.terms]
        self._lemma = np.array(lemmas, np.int32)[self.target.vocabulary.term]
        vocabulary = source.vocabulary
        lower = np.bincount(source.tokens, minlength=len(vocabulary.term)) * (
            vocabulary.shape == Shape.LOWER
        )
        is_ordinary = (
            2 * np.bincount(vocabulary.term, lower, len(vocabulary.terms)) > vocabulary.frequency
        )
        self._is_shouted = is_ordinary[vocabulary.term] & (vocabulary.shape == Shape.UPPER)
        has_prefix = [form.startswith(rules.negative_prefixes) for form in kinds.forms]
        self._is_negative = np.array(has_prefix) & (kinds.classes != VERB)
        self._negations = rules.negations

    def is_translated(self, positions: Ints) -> Flags:
        return self._bitext.pair[self.source.segment_of(positions)] >= 0

    def opposite(self, positions: Ints) -> Ints:
        """For translated positions, the target token that is as far through its sentence."""
        segments, own = self.source.segment_of(positions), self.source.starts
        pairs, starts = self._bitext.pair[segments], self.target.starts
        done = (positions - own[segments]) / (own[segments + 1] - own[segments])
        return starts[pairs] + (done * (starts[pairs + 1] - starts[pairs])).astype(np.int64)

    def spans(self, positions: Ints, lengths: Ints, gaps: Ints) -> Spans:
        """For the source spans of these lengths, less the gaps after their first tokens."""
        source, target, kinds = self.source, self.target, self.citer.kinds
        segments, count = source.segment_of(positions), len(positions)
        start, size, key, head = (np.zeros(count, np.int64) for _ in range(4))
        (shared, partial), loose = np.zeros((2, count), bool), np.zeros((count, 2), np.int64)
        _find_spans(
            self._bitext.pair[segments],
            source.starts[segments],
            (positions, lengths, gaps),
            (source.tokens, self._kinds.classes),
            (target.tokens, self._lemma, kinds.classes, kinds.glued, target.starts),
            (self._bitext.links.bounds, self._bitext.links.source, self._bitext.links.target),
            (start, size, key, head, shared, partial, loose),
        )
        # An ordinary word that is in capitals on both sides is a keyword or a placeholder.
        is_shouted = self._is_shouted[source.tokens[positions]] & (lengths == 1)
        size[is_shouted & (target.vocabulary.shape[target.tokens[head]] == Shape.UPPER)] = 0
        # The prefix of undetected may become a word of its own.
        rows = np.flatnonzero(self._is_negative[source.tokens[positions]] & (size > 0))
        for row in rows.tolist():
            ours = source.tokens[max(positions[row] - _NEGATION_REACH, 0) : positions[row]]
            is_negated = any(self._kinds.forms[t] in self._negations for t in ours.tolist())
            if kinds.forms[target.tokens[start[row] - 1]] in self.citer.rules.negations:
                start[row] -= not is_negated
                size[row] += not is_negated
                key[row] ^= not is_negated
        return Spans(start, size, key, head, shared, partial, loose)

    def word_links(self) -> tuple[Ints, Ints]:
        """The source and target token of each link between content words, up to a limit."""
        links, pair = self._bitext.links, self._bitext.pair
        segments = np.flatnonzero(pair >= 0)
        segments = segments[:: len(links.source) // _LINKS_EXAMINED + 1]
        sizes = np.diff(links.bounds)[pair[segments]]
        rows = np.repeat(
            links.bounds[pair[segments]] - np.cumsum(sizes) + sizes, sizes
        ) + np.arange(sizes.sum())
        ours = self.source.tokens[
            np.repeat(self.source.starts[segments], sizes) + links.source[rows]
        ]
        theirs = self.target.tokens[
            np.repeat(self.target.starts[pair[segments]], sizes) + links.target[rows]
        ]
        are_words = (self._kinds.classes[ours] <= ADVERB) & (
            self.citer.kinds.classes[theirs] <= ADVERB
        )
        return ours[are_words], theirs[are_words]

    def falls_apart(self, positions: Ints, lengths: Ints) -> Flags:
        """Whether each noun phrase became a clause, or a part of some other phrase.

        An aligner often fails on two rare words. So having no translation counts only against a
        longer phrase, and against one that a word beside it could continue.
        """
        spans = self.spans(positions, lengths, np.zeros_like(lengths))
        is_verb = self.citer.kinds.classes[self.target.tokens[spans.head]] == VERB
        before, first, after = (
            self._kinds.classes[self.source.tokens.take(positions + step, mode="clip")]
            for step in (-1, 0, 2)
        )
        runs_on = np.isin(before, [NOUN, ADJECTIVE]) | (after == NOUN)
        is_plain = (lengths == 2) & (first != PARTICIPLE) & ~runs_on
        found = np.where(spans.length > 0, spans.shared | is_verb, ~is_plain)
        return found & self.is_translated(positions)

    def linked_words(self, positions: Ints) -> Ints:
        """The term that each word is linked to, or -1."""
        spans = self.spans(positions, np.ones_like(positions), np.zeros_like(positions))
        terms = self.target.vocabulary.term[self.target.tokens[spans.head]]
        return np.where(spans.length > 0, terms, -1)

    def completed(self, spans: Spans, scale: float, are_verbs: Flags) -> Spans:
        """Widen each translation by a loose word that nearly always comes with it, and that it
        accounts for much of, as terre does pomme. A verb that became a noun takes its
        usual verb too, as confiance does faire. Each span stands for `scale` in the text.
        """
        start, length, key = spans.start.copy(), spans.length.copy(), spans.key.copy()
        vocabulary, classes = self.target.vocabulary, self.citer.kinds.classes
        for side, edge in [(0, spans.start), (1, spans.start + spans.length - 1)]:
            reach = spans.loose[:, side]
            rows = np.flatnonzero(reach)
            terms = vocabulary.term[self.target.tokens[(edge + reach * (2 * side - 1))[rows]]]
            widened = (spans.key[rows] * 1_000_003 + terms) * 8 + 2 * reach[rows] + side
            keys, firsts, counts = np.unique(widened, return_index=True, return_counts=True)
            for found in np.flatnonzero(counts >= _FEWEST_TO_COMPLETE):
                row, count = rows[firsts[found]], counts[found]
                taking, word = rows[widened == keys[found]], terms[firsts[found]]
                share = count / np.count_nonzero(spans.key == spans.key[row])
                added = self.target.tokens[edge[row] + reach[row] * (2 * side - 1)]
                is_light_verb = (
                    classes[added] in (VERB, PARTICIPLE)
                    and classes[self.target.tokens[spans.head[row]]] == NOUN
                    and are_verbs[taking].mean() > _OFTEN
                )
                is_bound = share >= _ALWAYS and count * scale >= _MUCH * vocabulary.frequency[word]
                if is_bound or (is_light_verb and share >= _OFTEN):
                    start[taking] -= reach[row] * (side == 0)
                    length[taking] += reach[row]
                    key[taking] = key[taking] * 31 + keys[found : found + 1]
        return spans._replace(start=start, length=length, key=key)

    def marks(self, positions: Ints, spans: Spans) -> Ints:
        """A number for each of one headword's translations, which ends in its part of speech.

        It is 0 outside the parallel text, and negative where nothing of its own is linked.
        """
        rows = np.flatnonzero((spans.length > 0) & ~spans.shared)
        _, firsts, which, counts = np.unique(spans.key[rows], True, True, True)
        vocabulary, tokens = self.target.vocabulary, self.target.tokens[spans.head[rows]]
        lemmas = [
            vocabulary.terms[term].lower() for term in vocabulary.term[tokens[firsts]].tolist()
        ]
        copy = self._kinds.forms[self.source.tokens[positions[0]]] if len(rows) else ""
        parts = AS_USED[vocabulary.parts[vocabulary.tag[tokens]]]
        marks = -len(PARTS) * self.is_translated(positions)
        family = _families(lemmas, counts, copy)[which]
        marks[rows] = np.where(family < 0, marks[rows], (family + 1) * len(PARTS) + parts)
        return marks

    def rarest_frequency(self, start: int, length: int) -> int:
        """No more than this many spans can hold these terms."""
        vocabulary = self.target.vocabulary
        return int(
            vocabulary.frequency[vocabulary.term[self.target.tokens[start : start + length]]].min()
        )


def _families(lemmas: list[str], counts: Ints, copy: str) -> Ints:
    """A number for each translation, which it shares with any commoner one that holds it or that
    it holds, as anzeigen does zeigen. A `copy` of the source that does not lead is code, and -1.
    """
    family, order = np.arange(len(lemmas)), np.argsort(-counts, kind="stable")[:_FAMILIES].tolist()
    for place, number in enumerate(order):
        for other in order[:place]:
            shorter, longer = sorted((lemmas[number], lemmas[other]), key=len)
            is_held = shorter in (longer[:-1], *longer.split("-")) or longer.endswith(shorter)
            if shorter == longer or (len(shorter) >= _SHORTEST_STEM and is_held):
                family[number] = family[other]
                break
        else:
            family[number] = -1 if place and lemmas[number] == copy else number
    return family


@kernel
def _find_spans(
    pairs: Ints,
    segment_starts: Ints,
    wanted: tuple[Ints, Ints, Ints],
    source: tuple[Ints, Ints],
    target: tuple[Ints, Ints, Ints, Flags, Ints],
    links: tuple[Ints, Ints, Ints],
    found: tuple[Ints, Ints, Ints, Ints, Flags, Flags, Ints],
) -> None:
    (positions, lengths, gaps), (source_tokens, source_classes) = wanted, source
    (tokens, term, classes, glued, starts), (bounds, link_source, link_target) = target, links
    own, other = np.zeros(_LONGEST_SENTENCE, np.bool_), np.zeros(_LONGEST_SENTENCE, np.bool_)
    kind = np.zeros(_LONGEST_SENTENCE, np.uint8)
    for row in range(len(positions)):
        pair, opening, length = pairs[row], positions[row], lengths[row]
        if pair < 0:
            continue
        sentence = tokens[starts[pair] : starts[pair + 1]][: len(own)]
        size = len(sentence)
        for place in range(size):
            own[place], other[place], kind[place] = False, False, classes[sentence[place]]
            if kind[place] == HYPHEN and not (0 < place < size - 1 and glued[sentence[place + 1]]):
                kind[place] = MARK
        unrendered = 0  # A bit for each content word that has no link to one.
        for step in range(min(length, 60)):
            if (
                source_classes[source_tokens[opening + step]] <= ADVERB
                and not 0 < step <= gaps[row]
            ):
                unrendered |= 1 << step
        for link in range(bounds[pair], bounds[pair + 1]):
            step, place = segment_starts[row] + link_source[link] - opening, link_target[link]
            if 0 <= step < length and not 0 < step <= gaps[row]:
                own[place] = True
                unrendered &= ~((kind[place] <= ADVERB or kind[place] == OTHER) << min(step, 60))
            elif source_classes[source_tokens[opening + step]] <= ADVERB:
                other[place] = True
        before, after = (
            source_classes[source_tokens[opening]],
            source_classes[source_tokens[opening + length - 1]],
        )
        leads, trails = LINK <= before <= PREPOSITION, length > 2 and LINK <= after <= PREPOSITION
        first, last = _linked(own, other, kind[:size], length == 1, leads)
        if last < 0:
            continue
        partial = unrendered != 0 and length > 1
        if partial:  # An aligner often misses one word of a term.
            ahead = _loose(own, other, kind[:size], last, 1)
            behind = _loose(own, other, kind[:size], first, -1)
            if after == NOUN:
                ahead *= kind[last + ahead] != VERB
                behind *= kind[first - behind] != VERB
            if ahead and (not behind or ahead <= behind):
                last += ahead
            else:
                first -= behind
            partial = not (ahead or behind) or unrendered & (unrendered - 1) != 0
        while last + 2 < size and kind[last + 1] == HYPHEN and kind[last + 2] < HYPHEN:
            last += 2
        while first >= 2 and kind[first - 1] == HYPHEN and kind[first - 2] < HYPHEN:
            first -= 2
        if leads and kind[first] <= ADVERB:
            step = 1 + (first > 1 and kind[first - 1] == DETERMINER)
            first -= step if first >= step and LINK <= kind[first - step] <= PREPOSITION else 0
        if trails and last + 1 < size and LINK <= kind[last + 1] <= PREPOSITION:
            last += 1
        whole, shared, key, head = last - first < length + _EXTRA_TOKENS, False, np.int64(0), -1
        for place in range(first, last + 1):
            joined = (place > first and kind[place - 1] == HYPHEN) or (
                place < last and kind[place + 1] == HYPHEN
            )
            # A negation, a pronoun or a conjunction within it belongs to the sentence.
            whole &= (
                kind[place] < NUMBER
                or kind[place] == HYPHEN
                or joined
                or (own[place] and (leads or kind[place] == NUMBER))
            )
            if kind[place] <= ADVERB:
                whole &= own[place] or joined or not other[place]
                shared |= other[place]
                key, head = key * 1_000_003 + term[sentence[place]] + 1, place if head < 0 else head
        if whole:
            found[0][row], found[1][row] = starts[pair] + first, last - first + 1
            found[2][row] = key if head >= 0 else -1 - term[sentence[first]]
            found[3][row], found[4][row] = starts[pair] + max(head, first), shared
            found[5][row] = partial
            found[6][row, 0] = _loose(own, other, kind[:size], first, -1)
            found[6][row, 1] = _loose(own, other, kind[:size], last, 1)


@kernel
def _linked(own: Flags, other: Flags, kind: Ints, is_word: bool, leads: bool) -> tuple[int, int]:
    """The first and last of the linked content words, or -1 for the last.

    For one word, those that render it alone come first. A prepositional phrase may have none.
    """
    first, last = len(kind), -1
    for turn in range(0 if is_word else 1, 3 if leads else 2):
        for place in range(len(kind)):
            if (
                own[place]
                and kind[place] <= (OTHER if turn == 2 else ADVERB)
                and (turn > 0 or not other[place])
            ):
                first, last = min(first, place), place
        if last >= 0:
            break
    return first, last


@kernel
def _loose(own: Flags, other: Flags, kind: Ints, edge: int, step: int) -> int:
    """How far off the next content word on one side is, if it renders no other word; else 0."""
    for reach in range(1, _LOOSE_REACH + 1):
        place = edge + step * reach
        if not 0 <= place < len(kind) or kind[place] > DETERMINER:
            break
        if kind[place] <= ADVERB:
            return 0 if other[place] else reach
    return 0
