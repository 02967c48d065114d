"""Put a translation in a pair's terms: its lemma and tags, and any forms to be generated."""

from itertools import takewhile
from typing import NamedTuple

from lexbuilder.exchange.apertium.inflector import Inflector, has_genders, spelled
from lexbuilder.formats.apertium.additions import Inflected
from lexbuilder.formats.apertium.forms import (
    NAME,
    NOUNS,
    NUMBERS,
    OPEN_NUMBER,
    Form,
    Tags,
    is_safe,
    parse,
    safe_lemma,
    spell,
    uninflected,
)
from lexbuilder.formats.apertium.pair import Pair
from lexbuilder.records.grammar import gender_in

_NO_GENDER = "nouns whose gender is not known"
_NO_FORMS = "verbs and adjectives whose forms no generator gives"
_REFLEXIVE = ("vblex", "pron")


class UnfitError(Exception):
    """A translation cannot be exported. The message is the reason, as `Omissions` words it."""


class Target(NamedTuple):
    """`generated` has the tags of a noun's forms, and is None where any form can be made."""

    form: Form
    generated: list[Tags] | None = None
    inflected: Inflected | None = None

    def can_make(self, tags: Tags) -> bool:
        if OPEN_NUMBER in tags:
            start = tags[: tags.index(OPEN_NUMBER)]
            return self.can_make((*start, "sg")) and self.can_make((*start, "pl"))
        return self.generated is None or any(own[: len(tags)] == tags for own in self.generated)


class Targets:
    def __init__(self, pair: Pair | None, language: str) -> None:
        self._pair = pair
        self.has_genders = has_genders(language)
        self._inflector = Inflector(pair.generator, language) if pair else None

    def analyses(self, text: str) -> list[Form]:
        """The generator is read backwards, since the pair's other direction may be missing."""
        if not self._pair:
            return []
        analyser = self._pair.generator.inverted
        found = analyser.analyses(text) or analyser.analyses(text.lower())
        # A reflexive verb is generated as joined words, and cited as the bilingual dictionary does.
        for lemma in [] if found else dict.fromkeys([text, text.replace(" ", "# ", 1)]):
            listed = (
                parse(lemma + rest) for rest, _ in self._pair.bilingual.inverted.entries(lemma)
            )
            found += [one for one in listed if one and one.tags == _REFLEXIVE]
        return [one for one in found if is_safe(one.lemma)]

    def target(self, text: str, analyses: list[Form], part: str, grammar: str) -> Target:
        gender = gender_in(grammar) if part in NOUNS else ""
        own = [one for one in analyses if one.part == part]
        own = [one for one in own if not gender or one.gender in (gender, "")]
        own = [one for one in own if is_cited(one, text)] or own
        if not own:
            is_plural = part in NOUNS and "pl" in grammar.split()
            if part == "n" and self._inflector and " " in text and not gender:
                gender = head.gender if (head := self._inflector.head(text)) else ""
            tags = NAME if part == "np" else (part,)
            return self._new(text, (*tags, gender) if gender else tags, is_plural)
        if part in NOUNS and not gender and len({one.gender for one in own}) > 1:
            raise UnfitError(_NO_GENDER)
        best = min(own, key=lambda one: (one.gender != gender, len(uninflected(one.tags))))
        return self._known(best.uninflected())

    def is_generated(self, form: Form) -> bool:
        """Tags in capitals, such as GD, are for the transfer rules to fill in."""
        if not self._pair or form.tags == _REFLEXIVE:
            return True
        tags = tuple(takewhile(str.islower, form.tags))
        own = [one for one in self._pair.generator.forms(form.lemma) if one.part == form.part]
        if tags != form.tags:
            return any(one.tags[: len(tags)] == tags for one in own)
        own = [one for one in own if uninflected(one.tags) == tags]
        numbers = {tag for one in own for tag in one.tags if tag in NUMBERS}
        # A shortened adjective, such as Spanish "gran", has no plural.
        return bool(own) and (form.part != "adj" or numbers != {"sg"})

    def may_be(self, text: str, part: str) -> bool:
        """Whether a word that the pair lacks can be taken for this part of speech."""
        if part in (*NOUNS, "adv"):
            return True
        return bool(self._inflector and self._inflector.analogy.is_typical(text, spell((part,))))

    def _known(self, form: Form) -> Target:
        if not self.is_generated(form):
            raise UnfitError(_NO_FORMS)
        if form.part not in NOUNS or not self._pair:
            return Target(form)
        forms = {one.tags: text for one, text in self._pair.generator.forms(form.lemma).items()}
        invariable = forms.get((*form.tags, "sp"))
        lacking = [tags for n in ("sg", "pl") if (tags := (*form.tags, n)) not in forms]
        if not (invariable and lacking) or "#" in form.lemma:
            return Target(form, list(forms))
        added = Inflected(form.lemma, invariable, tuple((spell(tags), "") for tags in lacking))
        return Target(form, [*forms, *lacking], added)

    def _new(self, text: str, tags: Tags, is_plural: bool) -> Target:
        form = Form(safe_lemma(text), tags)
        # The lemma may be spelt otherwise with these tags, and a second spelling would show both.
        known = self._pair.generator.forms(form.lemma) if self._pair else {}
        if any(one.uninflected() == form for one in known):
            return self._known(form)
        if form.part == "adv":
            return Target(form, [tags], Inflected(form.lemma, text, ((spell(tags), ""),)))
        if form.part in NOUNS and not form.gender and self.has_genders:
            raise UnfitError(_NO_GENDER)
        inflector = None if is_plural or form.part == "np" else self._inflector
        if inflector and (added := inflector.guess(form.lemma, text, tags)):
            made = (parse(form.lemma + rest) for rest, _ in added.endings)
            return Target(
                form, [one.tags for one in made if one] if form.part == "n" else None, added
            )
        if form.part not in NOUNS:
            raise UnfitError(_NO_FORMS)
        forms = {(*tags, "pl" if is_plural else "sg"): text}
        if inflector and " " in text and (plural := inflector.plural(text, form.gender)):
            forms[*tags, "pl"] = plural
        return Target(form, list(forms), spelled(form.lemma, forms))


def is_cited(form: Form, text: str) -> bool:
    """Whether the text is the form's lemma, and not one of its inflections."""
    return form.text.lower() == text.lower()
