"""Put a translation in a pair's terms: its lemma and tags, and any forms to be generated."""

from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from lexbuilder.formats.apertium.additions import Inflected
from lexbuilder.formats.apertium.forms import (
    NOUNS,
    NUMBERS,
    OPEN_NUMBER,
    Form,
    Tags,
    is_safe,
    parse,
    safe_lemma,
    spell,
)
from lexbuilder.formats.apertium.pair import Pair
from lexbuilder.methods.translation.analogy import Analogy, Forms

# Languages whose nouns have no gender.
_WITHOUT_GENDER = "af en eo et eu fa fi hu hy id ja ka kk ko ms th tr uz vi zh"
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
        self.has_genders = language.partition("-")[0] not in _WITHOUT_GENDER.split()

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

    def target(self, text: str, analyses: list[Form], part: str, gender: str) -> Target:
        gender = gender if part in NOUNS else ""
        own = [one for one in analyses if one.part == part]
        own = [one for one in own if not gender or one.gender in (gender, "")]
        own = [one for one in own if is_cited(one, text)] or own
        if not own:
            return self._new(text, (part, gender) if gender else (part,))
        if part in NOUNS and not gender and len({one.gender for one in own}) > 1:
            raise UnfitError(_NO_GENDER)
        best = min(own, key=lambda one: (one.gender != gender, len(one.uninflected().tags)))
        return self._known(best.uninflected())

    def is_generated(self, form: Form) -> bool:
        """Tags in capitals, such as GD, are for the transfer rules to fill in."""
        if not self._pair or form.tags == _REFLEXIVE:
            return True
        tags = tuple(takewhile(str.islower, form.tags))
        own = [one for one in self._pair.generator.forms(form.lemma) if one.part == form.part]
        if tags != form.tags:
            return any(one.tags[: len(tags)] == tags for one in own)
        own = [one for one in own if one.uninflected().tags == tags]
        numbers = {tag for one in own for tag in one.tags if tag in NUMBERS}
        # A shortened adjective, such as Spanish "gran", has no plural.
        return bool(own) and (form.part != "adj" or numbers != {"sg"})

    def may_be(self, text: str, part: str) -> bool:
        """Whether a word that the pair lacks can be taken for this part of speech."""
        return part in (*NOUNS, "adv") or self._analogy.is_typical(text, spell((part,)))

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

    def _new(self, text: str, tags: Tags) -> Target:
        form = Form(safe_lemma(text), tags)
        # The lemma may be spelt otherwise with these tags, and a second spelling would show both.
        known = self._pair.generator.forms(form.lemma) if self._pair else {}
        if any(one.uninflected() == form for one in known):
            return self._known(form)
        if form.part == "adv":
            return Target(form, [tags], Inflected(form.lemma, text, ((spell(tags), ""),)))
        if form.part in NOUNS and len(tags) == 1 and self.has_genders:
            raise UnfitError(_NO_GENDER)
        # Which word of several inflects is beyond guessing, and names seldom do.
        is_plain = text.isalpha() and not text[1:].isupper() and form.part != "np"
        if self._pair and is_plain and (like := self._analogy.guess(text, spell(tags))):
            added = Inflected(form.lemma, text[: len(text) - like.cut], like.endings, like.model)
            made = (parse(form.lemma + rest) for rest, _ in like.endings)
            return Target(
                form, [one.tags for one in made if one] if form.part == "n" else None, added
            )
        if form.part not in NOUNS:
            raise UnfitError(_NO_FORMS)
        singular = (*tags, "sg")
        return Target(form, [singular], Inflected(form.lemma, text, ((spell(singular), ""),)))

    @cached_property
    def _analogy(self) -> Analogy:
        assert self._pair
        return Analogy(self._pair.generator.lemmas(), self._forms_of)

    def _forms_of(self, lemma: str, tags: str) -> Forms:
        assert self._pair
        generator = self._pair.generator
        own = (str(one.uninflected()) for one in generator.inverted.analyses(lemma))
        forms = generator.entries(lemma, joined=True) if lemma + tags in own else []
        return tuple({r: form for r, form in forms if r.startswith(tags) and "#" not in r}.items())


def is_cited(form: Form, text: str) -> bool:
    """Whether the text is the form's lemma, and not one of its inflections."""
    return form.text.lower() == text.lower()
