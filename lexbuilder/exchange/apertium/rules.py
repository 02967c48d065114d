"""Turn the choices for one word into entries and rules that leave its other uses alone.

An added translation would win by its mere place in the dictionary, so a rule removes it wherever
no cue selects it. The pair's rules then see what they saw before.
"""

from dataclasses import dataclass
from typing import NamedTuple

from lexbuilder.exchange.apertium.choices import STOCK, Choice, is_same
from lexbuilder.exchange.apertium.targets import Target
from lexbuilder.exchange.apertium.words import Word
from lexbuilder.formats.apertium.additions import Additions, Pairing, Place, Rule
from lexbuilder.formats.apertium.forms import (
    NOUNS,
    OPEN_GENDER,
    OPEN_NUMBER,
    Form,
    Tags,
    inflections,
)

# They also hold where the rules are pasted among a pair's own, which mostly weigh about 1.
_FIRST_LISTED, _DEFAULT, _REMOVAL = 0.05, 0.1, 2
_CUE = {Place.NEAR: 3, Place.ITSELF: 4, Place.BEFORE: 5, Place.AFTER: 5}


class Habit(NamedTuple):
    """What the pair does with a word out of context. `ruled` are its default rules' choices."""

    usual: Form | None
    ruled: list[Form]


@dataclass
class Fitted:
    """A translation, the `usable` forms of the word, and those for which it has to be `added`."""

    target: Target
    usable: list[Tags]
    added: dict[Tags, Pairing]

    @classmethod
    def to(cls, word: Word, target: Target) -> "Fitted":
        found, form = cls(target, [], {}), target.form
        for reading in word.readings:
            key = word.key(reading)
            tags = form.tags + _carried(word, key, form)
            # Rules could not tell a second entry from these, which may have faulty tags.
            if alike := [one for one in word.listed.get(key, []) if _matches(form, one)]:
                found.usable += [reading] * (alike[0].uninflected().tags == form.tags)
                continue
            # The dictionary copies the tags that follow an entry's own.
            rest = reading[len(key) :] if word.agrees else inflections(reading[len(key) :])
            if target.can_make(tags + rest):
                found.usable.append(reading)
            found.added[reading] = Pairing(Form(word.cited.lemma, key), Form(form.lemma, tags))
        return found


def add_word(
    additions: Additions, word: Word, fitted: dict[int, Fitted], choice: Choice, habit: Habit
) -> None:
    """`fitted` has the translations in use, by label."""
    ruled = habit.ruled

    def rules(readings: list[Tags], selects: bool, form: Form, weight: float) -> list[Rule]:
        rule = Rule(word.cited.lemma, _patterns(word, readings), selects, _pattern(form), weight)
        return [rule] if readings else []

    for label, one in fitted.items():
        additions.pairings += dict.fromkeys(one.added.values())
        if one.target.inflected and one.added:
            additions.inflected.append(one.target.inflected)
        unwanted = [tags for tags in one.added if label != choice.default or tags not in one.usable]
        additions.rules += rules(unwanted, False, one.target.form, _REMOVAL)
    # A longer entry hides the pair's, so those are repeated, and may then come in another order.
    keys = {pairing.source.tags for one in fitted.values() for pairing in one.added.values()}
    hidden = [(key, form) for key in sorted(keys & word.lengthened) for form in word.listed[key]]
    additions.pairings += [Pairing(Form(word.cited.lemma, key), form) for key, form in hidden]
    if habit.usual and len({form.lemma for _, form in hidden}) > 1:
        additions.defaults += rules(word.readings, True, habit.usual, _FIRST_LISTED)
    # A new word has just one translation, so a rule would choose nothing, and take long to compile.
    if (usual := fitted.get(choice.default)) and (not word.new or any(word.listed.values())):
        additions.defaults += rules(usual.usable, True, usual.target.form, _DEFAULT)
        for form in (form for form in ruled if not is_same(form, usual.target.form)):
            additions.rules += rules(usual.usable, False, form, _REMOVAL)
    for label, place, lemmas, reliability in choice.groups:
        weight = round(_CUE[place] + reliability, 2)
        if label != STOCK:
            found = rules(fitted[label].usable, True, fitted[label].target.form, weight)
        elif ruled:  # It has been removed, so it must be named.
            found = rules(word.readings, True, ruled[0], weight)
        else:
            forms = (one.target.form for one in fitted.values())
            found = [rule for form in forms for rule in rules(word.readings, False, form, weight)]
        if place == Place.ITSELF:
            lemmas = (word.cited.lemma[0].upper() + word.cited.lemma[1:],)
        additions.rules += [rule._replace(place=place, cues=lemmas) for rule in found]


def _carried(word: Word, key: Tags, target: Form) -> Tags:
    """The inflection that an entry takes from its source word, and so must give to the target."""
    gender = Form("", key).gender
    agrees = word.agrees and target.part == "adj" and not target.gender
    kept = (*inflections(key), gender) if agrees else inflections(key)
    return tuple({"mf": OPEN_GENDER, "sp": OPEN_NUMBER}.get(tag, tag) for tag in key if tag in kept)


def _patterns(word: Word, readings: list[Tags]) -> list[Tags]:
    """A star stands for one tag or more, so a lone tag needs a pattern of its own."""
    if len(readings) < len(word.readings):
        return readings
    return sorted({tags if len(tags) == 1 else (tags[0], "*") for tags in readings})


def _matches(form: Form, other: Form) -> bool:
    """Whether a rule for the first would apply to the other."""
    lemma, (*tags, _) = _pattern(form)
    return lemma.lower() == other.lemma.lower() and list(other.tags[: len(tags)]) == tags


def _pattern(form: Form) -> Form:
    """Only its gender tells a noun from another of the same spelling."""
    is_gendered = form.part in NOUNS and form.tags[1:2] == (form.gender,)
    return Form(form.lemma, (*form.tags[:2], "*") if is_gendered else ("*",))
