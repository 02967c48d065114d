"""Write a word or phrase as a dictionary would: its form, its letter case and its grammar."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.terms.genders import gender_scores
from lexbuilder.methods.terms.heads import Heads, Run
from lexbuilder.methods.terms.letter_case import WEIGHT_OF_HABIT, Habits
from lexbuilder.methods.terms.phrase_rules import (
    ADJECTIVE,
    ADVERB,
    DETERMINER,
    HYPHEN,
    LINK,
    NOUN,
    NUMBER,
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
from lexbuilder.records.vocabulary import PARTS

_SPELLINGS_COMPARED = 30
_LEAST_SHARE_AS_NOUN = 0.3
_MOSTLY_PLURAL = 0.8
_FEWEST_REFLEXIVE = 3
_MOSTLY_REFLEXIVE = 0.65
_FEWEST_OF_GENDER = 10
_FEWEST_PLURAL_PHRASES = 12
_COMMONER_PLURAL = 10
_LONGEST_CLAUSE = 25
_CLAUSE_ENDS = frozenset(".,;:!?(")
# As tokenised corpora write d' administration.
_SPACE_AFTER_ELISION = re.compile(r"(?:(?<=\b\w')|(?<=\bqu')) ")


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
        self._heads, self.habits = Heads(kinds, rules), Habits(text, nouns_have_capitals)
        self._nouns_have_capitals = nouns_have_capitals
        self._parts = [PARTS[part] for part in vocabulary.parts.tolist()]
        self._genders = [gender_in(tag) for tag in vocabulary.tags]
        self._plural = np.array(["pl" in tag.split() for tag in vocabulary.tags])[vocabulary.tag]
        self._gender_scores = gender_scores(text, kinds, self.habits.counts)

    @cached_property
    def has_genders(self) -> bool:
        return any(self._genders)

    def cite(self, starts: Ints, lengths: Ints, part: str = "", plural: bool = False) -> Cited:
        """One form for these spans, which have the same words. `part` is the expected one."""
        step = -(-len(starts) // _SPELLINGS_COMPARED)
        runs = self._runs(starts := starts[::step], lengths[::step])
        if part == "adjective":
            is_participle = (
                self.kinds.classes[[run[self._heads.place(run)] for run in runs]] == PARTICIPLE
            )
            if is_participle.mean() > 0.5:
                runs, starts = list(compress(runs, is_participle)), starts[is_participle]
        forms = {
            run: tuple(self.kinds.forms[token] for token in run) for run in dict.fromkeys(runs)
        }
        seen = Counter(map(forms.__getitem__, runs))
        head = self._heads.usual_kind(runs)

        def merit(run: Run) -> tuple[bool, bool, int, int]:
            at = self._heads.place(run)
            is_cited = (
                self._plural[run[at]]
                if plural
                else self.kinds.forms[run[at]] == self._lemma(run[at]).lower()
            )
            return self._heads.kind(run) == head, bool(is_cited), seen[forms[run]], -len(run)

        best = max(forms, key=merit)
        at = self._heads.place(best)
        is_verb = not at and self._heads.kind(best) == VERB
        if is_verb and len(best) <= 2 and (joined := self._with_particle(best, starts)):
            return Cited(joined, "verb")
        heads = [run[self._heads.place(run)] for run in runs if self._heads.kind(run) == head]
        grammar = self._grammar(best, heads, part)
        if part == "adjective" and part_in(grammar) == "noun" and self._follows_noun(best, starts):
            grammar, plural = part, False
        words = self._words(best, at, grammar, plural := plural and bool(self._plural[best[at]]))
        words = self._cased(words, best, runs, starts, "noun" in grammar)
        if grammar == "verb" and not at and self._is_reflexive(starts):
            words[0] = self.rules.as_reflexive(words[0])
        text = " ".join(printable("".join(words)).replace("’", "'").split())
        return Cited(_SPACE_AFTER_ELISION.sub("", text), grammar + " pl" * plural)

    def cite_translation(self, starts: Ints, lengths: Ints, part: str, is_cited: Flags) -> Cited:
        """The source `is_cited` where it has the number that it has in a dictionary.

        What stands there shows the translation's number: data is données, although a symptom is a
        symptôme however often there are several.
        """
        heads = self._head_tokens(starts, lengths)
        plural = self._plural[heads[is_cited]]
        is_shown = plural.sum() > 1 or (
            len(heads) == 1 and self._plural_share(heads[0]) >= _MOSTLY_PLURAL
        )
        if not (is_shown and plural.sum() >= max(_MOSTLY_PLURAL * len(plural), 1)):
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

    def is_plural_form(self, starts: Ints, lengths: Ints) -> Flags:
        """Whether each span's head is plural, and not its own lemma as series is."""
        heads = self._head_tokens(starts, lengths)
        plural = self._plural[heads]
        for head in set(heads[plural].tolist()):
            if self.kinds.forms[head] == self._lemma(head).lower():
                plural[heads == head] = False
        return plural

    def is_only_plural(self, starts: Ints, lengths: Ints, general: Mapping[str, float]) -> bool:
        """Whether a headword is. A word must be so in `general` language too."""
        step = -(-len(starts) // (8 * _SPELLINGS_COMPARED))
        starts, lengths = starts[::step], lengths[::step]
        if lengths[0] > 1:
            [run] = self._runs(starts[:1], lengths[:1])
            # Thousands of people needs few uses to show it, if there is never one thousand.
            counts_them = self.kinds.classes[run[1]] == LINK and self._plural_share(run[0]) == 1
            is_enough = counts_them or len(starts) >= _FEWEST_PLURAL_PHRASES
            return bool(is_enough and self.is_plural_form(starts, lengths).mean() >= 0.98)
        plural = self.is_plural_form(starts, lengths)
        if np.count_nonzero(plural) < 0.9 * len(plural):
            return False
        token = self._text.tokens[starts[plural][0]]
        shares = [
            general.get(f.casefold(), 0) for f in (self.kinds.forms[token], self._lemma(token))
        ]
        return shares[0] > _COMMONER_PLURAL * shares[1]

    def _runs(self, starts: Ints, lengths: Ints) -> list[Run]:
        sizes = lengths.tolist()
        places = starts[:, None] + np.arange(max(sizes, default=0))
        rows = self._text.tokens.take(places, mode="clip").tolist()
        return [tuple(row[:size]) for row, size in zip(rows, sizes, strict=True)]

    def _head_tokens(self, starts: Ints, lengths: Ints) -> Ints:
        if not np.count_nonzero(lengths != 1):
            return self._text.tokens[starts]
        runs = self._runs(starts, lengths)
        heads = {run: run[self._heads.place(run)] for run in set(runs)}
        return np.array([heads[run] for run in runs], np.int64)

    def _with_particle(self, run: Run, starts: Ints) -> str:
        """The verb that a particle makes of this one, if that mostly ends its clause."""
        if not self.rules.particles_join_verbs:
            return ""
        particles = [self.kinds.forms[token] for token in run[1:]] * len(starts)
        limits = self._text.starts[self._text.segment_of(starts) + 1]
        for start, limit in (
            zip(starts.tolist(), limits.tolist(), strict=True) if not run[1:] else ()
        ):
            clause = self._text.tokens[start + 1 : min(limit, start + _LONGEST_CLAUSE)].tolist()
            forms = [self.kinds.forms[token] for token in clause]
            end = next((at for at, form in enumerate(forms) if form in _CLAUSE_ENDS), len(forms))
            if end and self.kinds.classes[clause[end - 1]] >= ADVERB:
                particles.append(forms[end - 1])
        for particle, times in Counter(particles).most_common(1):
            joined = particle + self._lemma(run[0])
            if 2 * times > len(starts) and self._vocabulary.find(joined) >= 0:
                return joined
        return ""

    def _follows_noun(self, run: Run, starts: Ints) -> bool:
        """Whether one word stands where an adjective would, and never where only a noun could."""
        before = self.kinds.classes[self._text.tokens[starts - 1]].tolist()
        is_bare = {LINK, PREPOSITION, DETERMINER, NUMBER}.isdisjoint(before) and NOUN in before
        return self.rules.head == "first" and len(run) == 1 and is_bare

    def _plural_share(self, token: int) -> float:
        """Of all the uses of its word."""
        own = self.habits.tokens_of(self._vocabulary.term[token])
        counts = self.habits.counts[own]
        return float(counts[self._plural[own]].sum() / max(counts.sum(), 1))

    def _lemma(self, token: int) -> str:
        return self._vocabulary.terms[self._vocabulary.term[token]]

    def _grammar(self, run: Run, heads: list[int], expected: str) -> str:
        tags, kind = self._vocabulary.tag, self._heads.kind(run)
        if len(run) > 1 and kind in (LINK, PREPOSITION):
            return "preposition" if self.kinds.classes[run[-1]] in (LINK, PREPOSITION) else "adverb"
        votes = Counter(map(self._parts.__getitem__, tags[heads].tolist()))
        part = max(sorted(votes), key=votes.__getitem__)
        participles = self.kinds.classes[heads].tolist().count(PARTICIPLE)
        if kind == PARTICIPLE or (expected == "adjective" and 2 * participles > len(heads)):
            return "adjective"
        if (
            kind != NOUN
            or not part
            or self._vocabulary.term[heads[0]] >= self._vocabulary.word_count
        ):
            return part
        own = self.habits.tokens_of(self._vocabulary.term[heads[0]])
        weights = WEIGHT_OF_HABIT * self.habits.counts[own] / max(self.habits.counts[own].sum(), 1)
        as_noun = sum(
            weight
            for token, weight in [*Counter(heads).items(), *zip(own, weights.tolist(), strict=True)]
            if self._parts[tags[token]] == "noun"
        )
        least = {"noun": 1e-9, "proper-noun": 0.5}.get(expected, _LEAST_SHARE_AS_NOUN)
        is_name = part == "proper-noun" and as_noun < least * (len(heads) + WEIGHT_OF_HABIT)
        return f"{'proper-noun' if is_name else 'noun'} {self._gender(heads)}".strip()

    def _gender(self, heads: list[int]) -> str:
        """That of the word at large, unless many of these are tagged otherwise, as la tour is."""
        scores = self._gender_scores[self._vocabulary.term[heads[0]]]
        if not scores.any():
            return ""
        tags = self._vocabulary.tag
        own = self.habits.tokens_of(self._vocabulary.term[heads[0]])
        [(usual, times)] = Counter(self._genders[tags[head]] for head in heads).most_common(1)
        overall = sum(self.habits.counts[t] for t in own if self._genders[tags[t]] == usual)
        stands_out = times >= max(_FEWEST_OF_GENDER, 0.8 * len(heads))
        if usual and stands_out and 2 * overall < self.habits.counts[own].sum():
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
                own = self.habits.tokens_of(self._vocabulary.term[token])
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

    def _cased(
        self, words: list[str], best: Run, runs: list[Run], starts: Ints, is_noun: bool
    ) -> list[str]:
        """The words of the `best` run, each with its capitals and any space before it."""
        at, is_inside = self._heads.place(best), self.habits.is_inside(starts).tolist()
        alike = [both for both in zip(runs, is_inside, strict=True) if len(both[0]) == len(best)]

        def cased(place: int, in_name: bool) -> str:
            own = [run[place] for run, inside in alike if inside or place]
            as_noun = is_noun if place == at else self.kinds.classes[best[place]] == NOUN
            return self.habits.cased(words[place], best[place], own, as_noun, in_name)

        head = cased(at, in_name=False)
        if not (head.istitle() or self._nouns_have_capitals) and len(best) > 1:
            # The institute of a name has its capital, whatever other institutes have.
            is_named = any(cased(place, False).istitle() for place in range(len(best)))
            head = cased(at, in_name=is_named)
        in_name = head.istitle() and not self._nouns_have_capitals
        return [
            " " * (place > 0 and not self.kinds.glued[token])
            + (head if place == at else cased(place, in_name))
            for place, token in enumerate(best)
        ]

    def _is_reflexive(self, starts: Ints) -> bool:
        """Whether the verb nearly always has its pronoun, perhaps before an auxiliary."""
        before = self._text.tokens.take(starts[:, None] - np.array([1, 2]), mode="clip").tolist()
        times = sum(
            any(self.kinds.forms[t] in self.rules.reflexives for t in two) for two in before
        )
        return times >= max(_FEWEST_REFLEXIVE, _MOSTLY_REFLEXIVE * len(starts))
