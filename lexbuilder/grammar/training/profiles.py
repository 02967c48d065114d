"""Guess each common form's classes, gender and number from the dictionary and from frequencies.

A treebank has few of a language's words. But a verb has relatives in -ed and -ing, and a German
noun's plural tells of its gender, so a classifier of the treebank's words can judge the rest.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, permutations
from math import log

import numpy as np
import wordfreq
from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

from lexbuilder.grammar.lemmas import endings_of
from lexbuilder.grammar.tags import CLASS, CLASSES, GENDER, NOUN, NUMBER, WIDTH, answers
from lexbuilder.grammar.training import softmax
from lexbuilder.grammar.training.treebank import Sentence, is_letters
from lexbuilder.grammar.word_list import GENDER_GRADES, Case, Trait, WordList
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.text.language import Language
from lexbuilder.text.lemmatiser import has_lemmas

_MOST_FORMS = 160_000
# Past this rank, a form that the dictionary lacks is mostly a name or a misspelling.
_MOST_UNLISTED_RANK = 80_000
_ENDING_PAIRS = 300
_LONGEST_ENDING = 5
_MOST_CLUES = 72
_FOLDS = 8
_FEWEST_TO_TRUST = 5
_IMPLAUSIBLY_RARER = 30
_GUESS_BESIDE_LIST = 0.01
_NAME = CLASSES.index("proper-noun")

# For each form in lower case, its lemmas in a dictionary of nouns, and its tags under each.
ListedNouns = Mapping[str, Mapping[str, list[str]]]


class Evidence:
    """What the lemmatiser's dictionary and the frequency list say of a language's forms."""

    def __init__(self, language: Language, seen: set[str], nouns: ListedNouns) -> None:
        code = language.data_code
        is_counted = code in wordfreq.available_languages()
        self._frequency = wordfreq.get_frequency_dict(code) if is_counted else {}
        dictionary = DEFAULT_DICTIONARY_FACTORY.get_dictionary(code) if has_lemmas(language) else {}

        def respelled(form: str, lemma: str) -> str:
            """The dictionary takes Prozesse to Prozeß, as it was once spelled."""
            folded = lemma.replace("ß", "ss")
            return folded if form.startswith(folded) and folded in dictionary else lemma

        # The frequency list folds case, which spells Straße as strasse.
        listed = {
            form: language.lower(respelled(form, lemma))
            for form, lemma in dictionary.items()
            if is_letters(form) and is_letters(lemma)
            if not is_counted or form.casefold() in self._frequency or form.lower() in seen
        }
        # It also takes a common word to one that is hardly ever written: reed to ree.
        for form in listed.keys() & set(listed.values()):
            if self.frequency(form) > _IMPLAUSIBLY_RARER * self.frequency(listed[form]):
                listed[form] = form
        corrected = language.lemma_corrections.lemmas
        listed |= {form: lemma for form, lemma in corrected.items() if form != lemma}
        self.nouns: dict[str, list[str]] = {}
        for form, tags in nouns.items():
            lemma = max(sorted(tags), key=self.frequency)
            self.nouns[form] = tags[lemma]
            if language.capitalises_nouns and self.frequency(form) and is_letters(form + lemma):
                listed[form.capitalize()] = lemma
        ranked = {*map(language.lower, listed), *islice(self._frequency, _MOST_UNLISTED_RANK)}
        common = sorted(
            filter(is_letters, ranked), key=lambda form: (-self.frequency(form), len(form), form)
        )
        forms = {*common[:_MOST_FORMS], *seen}
        self._lemmas = {form: listed[form] for form in listed if language.lower(form) in forms}
        self.forms = sorted({*forms, *self._lemmas.values()})
        # A German noun has a paradigm apart from that of the verb that is spelled alike.
        self._paradigms: dict[str, list[str]] = defaultdict(list)
        for form, lemma in listed.items():
            self._paradigms[lemma.capitalize() if form.istitle() else lemma].append(form.lower())
        self._lemmas |= {one: one.lower() for one in self._paradigms if one not in listed}
        self._relatives = self._ending_pairs()
        self.words = self._word_list()

    def frequency(self, form: str) -> float:
        return self._frequency.get(form.casefold(), 0.0)

    def _word_list(self) -> WordList:
        """With no traits yet but the case."""
        size = len(self.forms) + 1
        profiles, lemmas = np.zeros((size, len(Trait)), np.uint8), np.zeros((size, 2), np.int32)
        words = WordList(self.forms, profiles, lemmas)
        for form, lemma in self._lemmas.items():
            if (row := words.place.get(form.lower())) is not None:
                is_upper = form.isupper() and len(form) > 1
                case = (
                    Case.UPPER if is_upper else Case.CAPITALISED if form.istitle() else Case.LOWER
                )
                profiles[row, Trait.CASE] |= case
                if not is_upper:
                    lemmas[row, int(case == Case.CAPITALISED)] = words.place[lemma] - row
        return words

    def _ending_pairs(self) -> dict[str, list[str]]:
        """The endings that most often take each other's place among a lemma's forms."""
        pairs: Counter[tuple[str, str]] = Counter()
        for lemma in sorted(self._paradigms, key=lambda one: (-self.frequency(one), one))[:8000]:
            forms = sorted(self._paradigms[lemma], key=lambda one: (-self.frequency(one), one))
            pairs.update(endings_of(*pair) for pair in permutations(forms[:6], 2))
        relatives = defaultdict(list)
        for (own, other), _ in pairs.most_common(_ENDING_PAIRS):
            relatives[own].append(other)
        return dict(relatives)

    def clues(self, form: str) -> Iterator[str]:
        frequency = self.frequency(form)
        yield from (f"suffix {form[-n:]}" for n in range(1, min(len(form), 7)))
        yield f"prefix {form[:2]}"
        yield f"prefix {form[:4]}"
        yield f"frequency {round(log(frequency or 1))} {min(len(form), 5)}"
        lemmas = [self._lemmas.get(one) for one in (form, form.capitalize(), form.upper())]
        yield f"cases {[lemma and lemma == form for lemma in lemmas]}"
        yield f"listed {self.nouns.get(form)}"
        yield f"listed {sorted({tag[-2:] for tag in self.nouns.get(form, ())})}"
        if (row := self.words.head(form)) >= 0:
            head = self.forms[row]
            yield from (f"head {form in self.nouns} {tag}" for tag in self.nouns.get(head, ()))
            yield f"head {self._lemmas.get(head.capitalize()) or self._lemmas.get(head)}"
        for case, lemma in enumerate(lemmas[:2]):
            if lemma:
                yield f"head {lemma}"
                yield f"edit {case} {endings_of(form, lemma)}"
                yield f"inflected {case} {lemma != form}"
                yield from (f"lemma {case} {lemma[-n:]}" for n in range(1, 5))
        own = [(0, form), (1, form.capitalize())]
        theirs = [
            (n + 2, one.capitalize() if n else one) for n, one in enumerate(lemmas[:2]) if one
        ]
        for role, lemma in own + theirs:
            if others := self._paradigms.get(lemma):
                endings = sorted({endings_of(lemma.lower(), one) for one in others})
                yield f"paradigm {role} {endings if len(endings) < 8 else 'long'}"
                yield from (f"has {role} {pair}" for pair in endings[:6])
        for size in range(min(len(form) - 1, _LONGEST_ENDING + 1)):
            stem, ending = form[: len(form) - size].casefold(), form[len(form) - size :]
            for other in self._relatives.get(ending, ()) if frequency else ():
                if times := self._frequency.get(stem + other):
                    yield f"relative {ending} {other} {round(log(times / frequency) / 1.5)}"


def profiled(language: Language, sentences: Sequence[Sentence], nouns: ListedNouns) -> WordList:
    """The treebank's own rare words are judged without their tags, as new words will be."""
    seen = _tag_counts(language, sentences)
    lemmas = {language.lower(token.lemma) for sentence in sentences for token in sentence}
    evidence = Evidence(language, {*seen, *filter(is_letters, lemmas)}, nouns)
    words = evidence.words
    forms = sorted(seen)
    known = Counter(clue for form in forms for clue in evidence.clues(form))
    number = {clue: n for n, clue in enumerate(known, 1)}
    rows = np.zeros((len(words.forms), _MOST_CLUES), np.int32)
    for row, form in enumerate(words.forms):
        own = [*filter(None, map(number.get, evidence.clues(form)))][:_MOST_CLUES]
        rows[row, : len(own)] = own

    places, counts = words.find(forms), np.array([seen[form] for form in forms], np.float32)
    targets = _shares(counts)
    dropout = np.full(len(number) + 1, 0.2, np.float32)

    def fitted(chosen: Ints) -> Floats:
        return softmax.fit(rows[places[chosen]], targets[chosen], len(dropout), 0.15, 8, dropout)

    folds = np.random.default_rng(0).integers(_FOLDS, size=len(forms))
    chances = softmax.chances(rows, fitted(np.arange(len(forms))))
    for fold in range(_FOLDS):
        held = places[folds == fold]
        chances[held] = softmax.chances(rows[held], fitted(np.flatnonzero(folds != fold)))
    is_common = counts[:, CLASS].sum(axis=1) >= _FEWEST_TO_TRUST
    common = places[is_common]
    chances[common] = _shares(counts[is_common] + 2 * chances[common])
    for form in nouns.keys() & words.place.keys():
        if genders := [column for tag in evidence.nouns[form] if (column := answers(tag)[1]) >= 0]:
            row = words.place[form]
            chances[row, GENDER] *= _GUESS_BESIDE_LIST
            np.add.at(chances[row], genders, (1 - _GUESS_BESIDE_LIST) / len(genders))
    _describe(chances, words.profiles[:-1])
    return words


def _tag_counts(language: Language, sentences: Sequence[Sentence]) -> dict[str, Floats]:
    """A form that is ever a noun has the gender and number that it has as a noun."""
    tagged = Counter(
        (language.lower(spelling), tag)
        for one in sentences
        for spelling, lemma, tag in one
        if lemma
    )
    counts: dict[str, Floats] = defaultdict(lambda: np.zeros(WIDTH, np.float32))
    for (form, tag), times in tagged.items():
        part, *features = answers(tag)
        if part >= 0 and is_letters(form.replace("'", "")):
            counts[form][part] += times
            for column in features:
                if column >= 0 and part != _NAME:
                    counts[form][column] += times * (1 if part == NOUN else 0.01)
    return counts


def _shares(counts: Floats) -> Floats:
    shares = counts.copy()
    for question in (CLASS, GENDER, NUMBER):
        shares[:, question] /= np.maximum(counts[:, question].sum(axis=1, keepdims=True), 1e-9)
    return shares


def _describe(chances: Floats, profiles: Ints) -> None:
    order = np.argsort(-chances[:, CLASS], axis=1, kind="stable")[:, :2]
    first, second = np.take_along_axis(chances, order, axis=1).T
    genders = chances[:, GENDER]
    certainty = np.digitize(genders.max(axis=1), [0.65, 0.8, 0.92, 0.98])
    profiles[:, Trait.FIRST_CLASS] = order[:, 0] + 1
    profiles[:, Trait.CERTAINTY] = np.digitize(first, [0.5, 0.7, 0.85, 0.95])
    profiles[:, Trait.SECOND_CLASS] = (order[:, 1] + 1) * (second > 0.05)
    profiles[:, Trait.GENDER] = GENDER_GRADES * (1 + genders.argmax(axis=1)) + certainty
    profiles[:, Trait.PLURAL] = 1 + np.digitize(chances[:, NUMBER.start + 1], [0.1, 0.5, 0.9])
