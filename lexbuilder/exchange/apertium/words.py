"""Match approved senses to a pair's words, each of which is a lemma in one part of speech."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lexbuilder.exchange.apertium.new_headwords import NewHeadwords
from lexbuilder.exchange.apertium.targets import Target, Targets, UnfitError, is_cited
from lexbuilder.formats.apertium.additions import Inflected
from lexbuilder.formats.apertium.forms import NOUNS, Form, Tags, is_safe, parse, uninflected
from lexbuilder.formats.apertium.pair import Pair
from lexbuilder.formats.lexicons.senses import headword
from lexbuilder.records.exchange import Omissions
from lexbuilder.records.grammar import agrees, gender_in, part_in
from lexbuilder.records.printable import printable
from lexbuilder.records.results import Entry, Sense, Translation

# Closed classes are the business of the transfer rules. Many names are plain nouns to a pair.
PARTS = {
    "noun": ["n"],
    "proper-noun": ["np", "n"],
    "verb": ["vblex"],
    "adjective": ["adj"],
    "adverb": ["adv"],
}
_OPEN = ["n", "np", "vblex", "adj", "adv"]
_NO_PART = "translations whose part of speech is not known"
_OTHER_PART = "translations in another part of speech than their headword"
UNCLEAR_PART = "translations that fit several parts of speech"


@dataclass(eq=False)
class Word:
    """`cited` is its form in a dictionary, and `readings` has the tags of all its forms.

    `listed` has the pair's translations, under the tags at which their entries end. `agrees`
    says that the target language has genders. A word that the analyser lacks has `new` forms.
    """

    cited: Form
    readings: list[Tags]
    agrees: bool
    listed: dict[Tags, list[Form]] = field(default_factory=dict)
    lengthened: set[Tags] = field(default_factory=set)
    new: Inflected | None = None

    def key(self, reading: Tags) -> Tags:
        """Only the longest entry that fits a form is used, so ours must match the pair's."""
        fitting = [key for key in self.listed if reading[: len(key)] == key]
        return max(fitting, key=len) if fitting else uninflected(reading)

    def lengthen(self) -> None:
        """List under each gender what the pair lists for any, as a new translation's may differ."""
        for reading in self.readings:
            key, gender = self.key(reading), Form("", reading).gender
            if gender and gender not in key:
                longer = reading[: reading.index(gender) + 1]
                own = self.listed.get(key, [])
                self.listed[longer] = [
                    Form(lemma, tags + longer[len(key) :]) for lemma, tags in own
                ]
                self.lengthened.add(longer)


class Option(NamedTuple):
    """A translation of a sense, as a translation of one of the pair's words."""

    entry: str
    sense_id: str
    translation: str
    word: Word
    target: Target

    @property
    def name(self) -> str:
        return f"{self.entry} {self.sense_id}: {self.translation}"


class Matcher:
    def __init__(self, pair: Pair | None, source: str, target: str, omitted: Omissions) -> None:
        self._new = NewHeadwords(pair, source) if pair else None
        self._pair, self._targets, self._omitted = pair, Targets(pair, target), omitted
        self._words: dict[tuple[str, str], Word] = {}

    def options(self, entries: Iterable[Entry]) -> list[list[Option]]:
        """For each translation, best first, an option for each part of speech that it may have."""
        found = []
        for entry in entries:
            for sense in entry.senses:
                if not sense.translations:
                    self._omitted.add(
                        "senses with no translation", f"{entry.word} {sense.sense_id}"
                    )
                for translation in sense.translations:
                    try:
                        found.append(self._options(entry, sense, translation))
                    except UnfitError as error:
                        name = f"{entry.word} {sense.sense_id}: {translation.translation}"
                        self._omitted.add(str(error), name)
        return found

    def _options(self, entry: Entry, sense: Sense, translation: Translation) -> list[Option]:
        text = " ".join(printable(translation.translation).split())
        if "~" in text or not text.isprintable() or not text:
            raise UnfitError(
                "translations with a tilde or an unprintable sign, which would be lost"
            )
        if text != translation.translation:
            reason = "control characters, which became spaces"
            self._omitted.add(reason, f"{entry.word} {sense.sense_id}: {text}")
        gender = gender_in(translation.grammar)
        parts = _parts(sense.part_of_speech, translation.grammar)
        if parts and not agrees(translation.grammar, sense.part_of_speech):
            # It can serve where the pair takes the headword for that part of speech.
            known = {one.part for one in self._analyses(sense.headword)} if self._pair else set()
            if known.isdisjoint(parts):
                raise UnfitError(_OTHER_PART)
        words = self._source_words(headword(entry, sense), parts)
        analyses = self._targets.analyses(text)
        if not parts:
            words = self._fitting(words, text, analyses, gender)
        found, errors = [], []
        for word in words:
            try:
                target = self._listed(word, text, gender) or self._targets.target(
                    text, analyses, word.cited.part, translation.grammar
                )
                found.append(
                    Option(entry.word, sense.sense_id, translation.translation, word, target)
                )
            except UnfitError as error:
                errors.append(str(error))
        if not found:
            raise UnfitError(errors[0])
        return found[:1] if parts else found

    def _fitting(
        self, words: list[Word], text: str, analyses: list[Form], gender: str
    ) -> list[Word]:
        """The words whose part of speech the translation has too."""
        if gender and (nouns := [word for word in words if word.cited.part in NOUNS]):
            return nouns
        # A word that the pair lacks is often spelt like some form of a verb that it has.
        parts = {one.part for one in analyses if is_cited(one, text)}
        parts = parts or {one.part for one in analyses if one.part != "vblex"}
        if found := [w for w in words if w.cited.part in parts or self._listed(w, text, gender)]:
            return found
        if parts:
            raise UnfitError(_OTHER_PART)
        if len(words) > 1 or analyses or not self._targets.may_be(text, words[0].cited.part):
            raise UnfitError(_NO_PART)
        return words

    def _listed(self, word: Word, text: str, gender: str) -> Target | None:
        """The translation, if the pair has it for every form of the word.

        An entry that is never chosen may have a fault that nobody has seen, so it is checked.
        """
        found = [
            [
                form.uninflected()
                for form in word.listed.get(key, [])
                if is_cited(form, text)
                and (not gender or form.gender in (gender, "mf", ""))
                and self._targets.is_generated(form.uninflected())
            ]
            for key in sorted({word.key(reading) for reading in word.readings})
        ]
        return Target(found[0][0]) if all(found) else None

    def _source_words(self, text: str, parts: list[str]) -> list[Word]:
        if not is_safe(text) or "#" in text:
            raise UnfitError("translations of headwords with signs that Apertium reserves")
        if not self._pair:
            if not parts:
                raise UnfitError(_NO_PART)
            part = parts[-1]
            return [self._word(Form(text, (part, "sg") if part in NOUNS else (part,)))]
        analyses = self._analyses(text)
        if not analyses:
            return [self._new_word(text, parts)]
        cited = [one for one in analyses if is_cited(one, text)]
        first = (next((one for one in cited if one.part == part), None) for part in parts or _OPEN)
        if words := [self._word(form) for form in first if form]:
            return words
        raise UnfitError("translations of headwords that the pair takes for another word or class")

    def _new_word(self, text: str, parts: list[str]) -> Word:
        assert self._new
        if not parts or not (forms := self._new.forms(text, parts[0])):
            raise UnfitError("headwords that the analyser does not know, and that cannot be added")
        readings = [form.tags for rest, _ in forms.endings if (form := parse(text + rest))]
        return self._word(Form(text, readings[0]), forms, readings)

    def _analyses(self, text: str) -> list[Form]:
        assert self._pair
        spellings = [text.lower(), text, text.capitalize(), text.title(), text.upper()]
        analyser = self._pair.analyser
        return [one for spelt in dict.fromkeys(spellings) for one in analyser.analyses(spelt)]

    def _word(
        self, cited: Form, new: Inflected | None = None, readings: Sequence[Tags] = ()
    ) -> Word:
        lemma, part = key = cited.lemma, cited.part
        if key in self._words:
            return self._words[key]
        word = self._words[key] = Word(cited, [cited.tags], self._targets.has_genders, new=new)
        if self._pair:
            forms = self._pair.analyser.inverted.forms(lemma)
            word.readings = [*readings] or [form.tags for form in forms if form.part == part]
            # A lemma with a capital also finds the entries of the one without.
            for spelt in dict.fromkeys([lemma, lemma.lower()]):
                for rest, written in self._pair.bilingual.entries(spelt):
                    if (source := parse(spelt + rest)) and source.part == part:
                        word.listed.setdefault(source.tags, []).extend(
                            filter(None, [parse(written)])
                        )
            if word.agrees and part in (*NOUNS, "adj"):
                word.lengthen()
        elif part in NOUNS:
            word.readings.append((part, "pl"))
        return word


def _parts(of_sense: str, grammar: str) -> list[str]:
    """The tags that the headword may have, the likeliest first. Empty if nobody has said."""
    is_same = agrees(grammar, of_sense)
    if not (named := (is_same and of_sense) or part_in(grammar)):
        return []
    if named not in PARTS:
        raise UnfitError("translations that are no noun, name, verb, adjective or adverb")
    return PARTS[named]
