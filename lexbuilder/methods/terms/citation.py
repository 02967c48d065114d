"""Write a word or phrase as a dictionary would: its form, its letter case and its grammar."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.terms.genders import gender_scores
from lexbuilder.methods.terms.phrase_rules import (
    ADJECTIVE,
    ADVERB,
    DETERMINER,
    HYPHEN,
    LINK,
    NOUN,
    PARTICIPLE,
    PREPOSITION,
    VERB,
    PhraseRules,
    TokenKinds,
)
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.grammar import GENDERS, gender_in, part_in
from lexbuilder.records.printable import printable
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import PARTS, Shape

_SPELLINGS_COMPARED = 30
# A word's uses at large weigh as much as so many of the occurrences at hand.
_WEIGHT_OF_HABIT = 3
_MOSTLY_CAPITALS = 0.7
_LEAST_SHARE_AS_NOUN = 0.3
_MOSTLY_PLURAL = 0.8
_FEWEST_REFLEXIVE = 3
_MOSTLY_REFLEXIVE = 0.65
_FEWEST_OF_GENDER = 10
_FEWEST_PLURAL_PHRASES = 12
_COMMONER_PLURAL = 10
_TOKENS_AT_ONCE = 1 << 22
# As tokenised corpora write d' administration.
_SPACE_AFTER_ELISION = re.compile(r"(?:(?<=\b\w')|(?<=\bqu')) ")

Run = tuple[int, ...]


class Cited(NamedTuple):
    """`grammar` has a part of speech, and a noun's gender and any plural: "noun f pl"."""

    text: str
    grammar: str


class Citer:
    """Cites from one text. With `nouns_have_capitals`, as in German, lemmas have their case."""

    def __init__(
        self, text: Text, kinds: TokenKinds, rules: PhraseRules, nouns_have_capitals: bool
    ) -> None:
        self._text, self.kinds, self.rules = text, kinds, rules
        self._vocabulary = vocabulary = text.vocabulary
        self._nouns_have_capitals = nouns_have_capitals
        self._parts = [PARTS[part] for part in vocabulary.parts.tolist()]
        self._genders = [gender_in(tag) for tag in vocabulary.tags]
        self._plural = np.array(["pl" in tag.split() for tag in vocabulary.tags])[vocabulary.tag]
        self._counts, self._telling = self._count_tokens()
        self._head_of: dict[Run, int] = {}
        self._gender_scores = gender_scores(text, kinds, self._counts)
        self._by_term = np.argsort(vocabulary.term, kind="stable")
        self._bounds = np.searchsorted(
            vocabulary.term[self._by_term], np.arange(len(vocabulary.terms) + 1)
        )

    def cite(
        self, starts: Ints, lengths: Ints | int, part: str = "", plural: bool = False
    ) -> Cited:
        """One form for these spans, which have the same words. `part` is the expected one."""
        step = -(-len(starts) // _SPELLINGS_COMPARED)
        starts, lengths = starts[::step], np.broadcast_to(lengths, starts.shape)[::step]
        tokens = self._text.tokens
        runs = [
            tuple(tokens[s : s + n].tolist())
            for s, n in zip(starts.tolist(), lengths.tolist(), strict=True)
        ]
        if part == "adjective":
            is_participle = self.kinds.classes[[run[self._head(run)] for run in runs]] == PARTICIPLE
            if is_participle.mean() > 0.5:
                runs, starts = list(compress(runs, is_participle)), starts[is_participle]
        seen = Counter(tuple(self.kinds.forms[token] for token in run) for run in runs)
        head = self._usual_head(runs)

        def merit(run: Run) -> tuple[bool, bool, int, int]:
            at = self._head(run)
            is_cited = (
                self._plural[run[at]]
                if plural
                else self.kinds.forms[run[at]] == self._lemma(run[at]).lower()
            )
            forms = tuple(self.kinds.forms[token] for token in run)
            return self._kind(run) == head, bool(is_cited), seen[forms], -len(run)

        best = max(dict.fromkeys(runs), key=merit)
        alike = [
            (run, start)
            for run, start in zip(runs, starts.tolist(), strict=True)
            if len(run) == len(best)
        ]
        at = self._head(best)
        if (
            self.rules.particles_join_verbs
            and len(best) == 2
            and self._kind(best) == VERB
            and not at
        ):
            joined = self.kinds.forms[best[1]] + self._lemma(best[0])
            if self._vocabulary.find(joined) >= 0:
                return Cited(joined, "verb")
        heads = [run[self._head(run)] for run in runs if self._kind(run) == head]
        grammar = self._grammar(best, heads, part)
        words = self._words(best, at, grammar, plural := plural and bool(self._plural[best[at]]))
        is_inside = self._is_inside(np.array([start for _, start in alike])).tolist()
        for place, token in enumerate(best):
            own = [
                run[place]
                for (run, _), inside in zip(alike, is_inside, strict=True)
                if inside or place
            ]
            space = " " * (place > 0 and not self.kinds.glued[token])
            words[place] = space + self._cased(
                words[place], token, own, grammar if place == at else ""
            )
        if grammar == "verb" and not at and self._is_reflexive(starts):
            words[0] = self.rules.as_reflexive(words[0])
        text = " ".join(printable("".join(words)).replace("’", "'").split())
        return Cited(_SPACE_AFTER_ELISION.sub("", text), grammar + " pl" * plural)

    def cite_translation(self, starts: Ints, lengths: Ints, part: str, is_cited: Flags) -> Cited:
        """The source `is_cited` where it has the number that it has in a dictionary.

        What stands there shows the translation's number: data is données, although a symptom is a
        symptôme however often there are several.
        """
        heads = self._heads(starts, lengths)
        plural = self._plural[heads[is_cited]]
        if plural.sum() < max(_MOSTLY_PLURAL * len(plural), min(2, len(heads))):
            return self.cite(starts, lengths, part)
        forms = [self.kinds.forms[head] for head in heads.tolist()]
        usual = Counter(compress(forms, is_cited)).most_common(1)[0][0]
        # If the source's plural gives another form, this one was only mistaken for a plural.
        others = [form != usual for form in compress(forms, ~is_cited)]
        cited = self.cite(starts[is_cited], lengths[is_cited], part, plural=True)
        if len(others) > 1 and 2 * sum(others) > len(others):
            return cited._replace(grammar=cited.grammar.removesuffix(" pl"))
        is_lemma = usual == self._lemma(heads[0]).lower()
        return self.cite(starts, lengths, part) if is_lemma else cited

    def is_plural_form(self, starts: Ints, lengths: Ints | int) -> Flags:
        """Whether each span's head is plural, and not its own lemma as series is."""
        heads, which = np.unique(self._heads(starts, lengths), return_inverse=True)
        inflected = [self.kinds.forms[head] != self._lemma(head).lower() for head in heads.tolist()]
        return (self._plural[heads] & np.array(inflected, bool))[which]

    def is_only_plural(self, starts: Ints, lengths: Ints, general: Mapping[str, float]) -> bool:
        """Whether a headword is. A word must be so in `general` language too."""
        step = -(-len(starts) // (8 * _SPELLINGS_COMPARED))
        starts, lengths = starts[::step], lengths[::step]
        plural = self.is_plural_form(starts, lengths)
        if lengths[0] > 1:
            return len(plural) >= _FEWEST_PLURAL_PHRASES and bool(plural.mean() >= 0.98)
        if plural.mean() < 0.9:
            return False
        token = self._text.tokens[starts[plural][0]]
        shares = [
            general.get(f.casefold(), 0) for f in (self.kinds.forms[token], self._lemma(token))
        ]
        return shares[0] > _COMMONER_PLURAL * shares[1]

    def _heads(self, starts: Ints, lengths: Ints | int) -> Ints:
        if np.all(lengths == 1):
            return self._text.tokens[starts]
        spans = zip(starts.tolist(), np.broadcast_to(lengths, starts.shape).tolist(), strict=True)
        runs = [tuple(self._text.tokens[start : start + n].tolist()) for start, n in spans]
        heads = {run: run[self._head(run)] for run in set(runs)}
        return np.array([heads[run] for run in runs], np.int64)

    def _tokens_of(self, term: int) -> list[int]:
        return self._by_term[self._bounds[term] : self._bounds[term + 1]].tolist()

    def _lemma(self, token: int) -> str:
        return self._vocabulary.terms[self._vocabulary.term[token]]

    def _head(self, run: Run) -> int:
        """The place of the word whose grammar is that of the whole."""
        if len(run) == 1:
            return 0
        if run not in self._head_of:
            self._head_of[run] = self._find_head(run)
        return self._head_of[run]

    def _find_head(self, run: Run) -> int:
        classes = self.kinds.classes[list(run)].tolist()
        is_chained = [HYPHEN in classes[max(at - 1, 0) : at + 2] for at in range(len(run))]
        verbs = [at for at, kind in enumerate(classes) if kind == VERB and not is_chained[at]]
        opens_verb = classes[0] == PARTICIPLE and classes[1] in (LINK, PREPOSITION, DETERMINER)
        if verbs or opens_verb or classes[0] in (LINK, PREPOSITION):
            return verbs[0] if verbs else 0
        end = next(
            (
                at
                for at, kind in enumerate(classes)
                if at and kind in (LINK, PREPOSITION, DETERMINER) and not is_chained[at]
            ),
            len(run),
        )
        words = [at for at in range(end) if classes[at] <= VERB] or [0]
        if self.rules.head == "last":
            return words[-1]
        return next((at for at in words if classes[at] == NOUN), words[0])

    def _kind(self, run: Run) -> int:
        """The class of the whole."""
        at = self._head(run)
        kind = int(self.kinds.classes[run[at]])
        if at and kind == VERB and self.kinds.classes[run[at - 1]] == HYPHEN:
            return NOUN
        if len(run) > 1 and kind == PARTICIPLE and at and self.kinds.classes[run[at - 1]] != HYPHEN:
            return NOUN  # As in social distancing.
        return VERB if kind == PARTICIPLE and not at else kind

    def _usual_head(self, runs: list[Run]) -> int:
        votes: Counter[int] = Counter()
        for run, count in Counter(runs).items():
            votes[self._kind(run)] += count
        return max(sorted(votes), key=votes.__getitem__)

    def _grammar(self, run: Run, heads: list[int], expected: str) -> str:
        tags, kind = self._vocabulary.tag, self._kind(run)
        if len(run) > 1 and kind in (LINK, PREPOSITION):
            return "preposition" if self.kinds.classes[run[-1]] in (LINK, PREPOSITION) else "adverb"
        votes = Counter(self._parts[tags[token]] for token in heads)
        part = max(sorted(votes), key=votes.__getitem__)
        participles = sum(self.kinds.classes[token] == PARTICIPLE for token in heads)
        if kind == PARTICIPLE or (expected == "adjective" and 2 * participles > len(heads)):
            return "adjective"
        if (
            kind != NOUN
            or not part
            or self._vocabulary.term[heads[0]] >= self._vocabulary.word_count
        ):
            return part
        own = self._tokens_of(self._vocabulary.term[heads[0]])
        weights = _WEIGHT_OF_HABIT * self._counts[own] / max(self._counts[own].sum(), 1)
        as_noun = sum(
            weight
            for token, weight in [*Counter(heads).items(), *zip(own, weights.tolist(), strict=True)]
            if self._parts[tags[token]] == "noun"
        )
        least = {"noun": 1e-9, "proper-noun": 0.5}.get(expected, _LEAST_SHARE_AS_NOUN)
        is_name = part == "proper-noun" and as_noun < least * (len(heads) + _WEIGHT_OF_HABIT)
        return f"{'proper-noun' if is_name else 'noun'} {self._gender(heads)}".strip()

    def _gender(self, heads: list[int]) -> str:
        """That of the word at large, unless many of these are tagged otherwise, as la tour is."""
        scores = self._gender_scores[self._vocabulary.term[heads[0]]]
        if not scores.any():
            return ""
        tags = self._vocabulary.tag
        own = self._tokens_of(self._vocabulary.term[heads[0]])
        [(usual, times)] = Counter(self._genders[tags[head]] for head in heads).most_common(1)
        overall = sum(self._counts[t] for t in own if self._genders[tags[t]] == usual)
        stands_out = times >= max(_FEWEST_OF_GENDER, 0.8 * len(heads))
        if usual and stands_out and 2 * overall < self._counts[own].sum():
            return usual
        return GENDERS[int(scores.argmax())]

    def _words(self, run: Run, at: int, grammar: str, plural: bool) -> list[str]:
        """In lower case: the head as it is cited, and the words that agree with it."""
        forms, classes = (
            [self.kinds.forms[token] for token in run],
            self.kinds.classes[list(run)].tolist(),
        )
        token, part = run[at], part_in(grammar)
        if classes[at] == PARTICIPLE and part != "verb":
            if self.rules.participles_agree:
                own = self._tokens_of(self._vocabulary.term[token])
                alike = (self.kinds.forms[t] for t in own if self.kinds.classes[t] == PARTICIPLE)
                forms[at] = min(
                    (f for f in alike if f[:-1] == forms[at][: len(f) - 1]),
                    key=lambda f: (len(f), f[-1] != "o"),
                )
        elif len(run) > 1 and part == "proper-noun" and not self._plural[token]:
            return forms
        elif not plural and classes[at] <= ADVERB and (classes[at] != VERB or part == "verb"):
            forms[at] = self._lemma(token).lower()
        was_plural = bool(self._plural[token]) and not plural
        gender = "pl" if plural else gender_in(grammar)
        if (
            part != "noun"
            or not self.rules.endings
            or not (was_plural or self.rules.head == "last")
        ):
            return forms
        for step in (-1, 1):
            place = at + step
            while (
                0 <= place < len(run)
                and classes[place] in (ADJECTIVE, PARTICIPLE)
                and HYPHEN not in classes[place + 1 : place + 2]
            ):
                form, endings = forms[place], self.rules.endings.get(gender, [])
                lemma = self._lemma(run[place]).lower() if classes[place] == ADJECTIVE else form
                fitting = (
                    form.removesuffix(old) + new for old, new in endings if form.endswith(old)
                )
                forms[place] = next(fitting, lemma)
                place += step
        # In "facteurs de risque connus" the last word goes with the first.
        if (
            was_plural
            and classes[-1] in (ADJECTIVE, PARTICIPLE)
            and not self._plural[list(run[at + 1 :])].any()
        ):
            endings = self.rules.endings.get(gender, [])
            fitting = (
                forms[-1].removesuffix(old) + new for old, new in endings if forms[-1].endswith(old)
            )
            forms[-1] = (
                next(fitting, forms[-1])
                if classes[at + 1] not in (ADJECTIVE, PARTICIPLE)
                else forms[-1]
            )
        return forms

    def _cased(self, word: str, token: int, own: list[int], grammar: str) -> str:
        """Capitals stay where they are usual although no sentence or heading calls for them."""
        vocabulary = self._vocabulary
        term = int(vocabulary.term[token])
        if term >= vocabulary.word_count:
            return (
                word
                if vocabulary.shape[token] != Shape.NUMBER
                else vocabulary.spellings[token].strip()
            )
        others = self._tokens_of(term)
        habit = (
            self._telling[others] if self._telling[others].any() else self._counts[others] * 1e-3
        )
        weights = _WEIGHT_OF_HABIT * habit / max(habit.sum(), 1)
        votes: Counter[str] = Counter()
        for one, weight in [*Counter(own).items(), *zip(others, weights.tolist(), strict=True)]:
            votes[_recased(word, vocabulary.spellings[one].strip())] += weight
        usual = max(sorted(votes), key=votes.__getitem__)
        is_noun = "noun" in grammar if grammar else self.kinds.classes[token] == NOUN
        if self._nouns_have_capitals and usual[1:] == word[1:] and (is_noun or grammar):
            return word.capitalize() if is_noun and votes[word.capitalize()] else word
        is_opening = usual[1:] == word[1:] and not own and not self._telling[others].any()
        if votes[word] > (1 - _MOSTLY_CAPITALS) * votes.total() or (
            is_opening and "proper" not in vocabulary.tags[vocabulary.tag[token]]
        ):
            return word
        return usual

    def _is_reflexive(self, starts: Ints) -> bool:
        """Whether the verb nearly always has its pronoun, perhaps before an auxiliary."""
        before = self._text.tokens.take(starts[:, None] - np.array([1, 2]), mode="clip").tolist()
        times = sum(
            any(self.kinds.forms[t] in self.rules.reflexives for t in two) for two in before
        )
        return times >= max(_FEWEST_REFLEXIVE, _MOSTLY_REFLEXIVE * len(starts))

    def _is_inside(self, positions: Ints) -> Flags:
        """Whether a capital letter there would say something of the word."""
        text = self._text
        opens = text.starts[text.segment_of(positions)] == positions
        return ~opens & (self._vocabulary.shape[text.tokens[positions - 1]] != Shape.OPENER)

    def _count_tokens(self) -> tuple[Ints, Ints]:
        """How often each token occurs, and how often it follows a word in lower case."""
        tokens, size = self._text.tokens, len(self._vocabulary.spellings)
        is_lower = self._vocabulary.shape == Shape.LOWER
        counts, telling = np.zeros(size, np.int64), np.zeros(size, np.int64)
        for first in range(0, len(tokens), _TOKENS_AT_ONCE):
            block = tokens[first : first + _TOKENS_AT_ONCE]
            counts += np.bincount(block, minlength=size)
            follows = np.append(False, is_lower[block[:-1]])
            opening = self._text.starts[
                slice(*np.searchsorted(self._text.starts, [first, first + len(block)]))
            ]
            follows[opening - first] = False
            telling += np.bincount(block[follows], minlength=size)
        return counts, telling


def _recased(word: str, model: str) -> str:
    """The word with the capitals of another form of it.

    >>> _recased("rna", "RNAs"), _recased("état", "États"), _recased("case", "CASES")
    ('RNA', 'État', 'CASE')
    """
    if model.islower():
        return word
    letters = (
        ours.upper() if theirs.isupper() else ours
        for ours, theirs in zip(word, model, strict=False)
    )
    recased = "".join(letters) + word[len(model) :]
    return recased if recased.lower() == word else word
