"""Inflect words and terms that a pair lacks, after those that one of its dictionaries has."""

import os
from functools import cached_property, partial
from itertools import takewhile

from lexbuilder.formats.apertium.additions import Inflected
from lexbuilder.formats.apertium.forms import Form, Tags, spell
from lexbuilder.formats.apertium.transducer import Transducer
from lexbuilder.methods.translation.analogy import Analogy, Forms

# Languages whose nouns have no gender.
_WITHOUT_GENDER = "af en eo et eu fa fi hu hy id ja ka kk ko ms th tr uz vi zh"
# A preposition that is joined to its article, such as Spanish "del", has no analysis of its own.
_LONGEST_CONTRACTION = 3


def has_genders(language: str) -> bool:
    return language.partition("-")[0] not in _WITHOUT_GENDER.split()


def spelled(lemma: str, forms: dict[Tags, str]) -> Inflected:
    """An entry that has just these forms.

    An analyser tries every entry without a stem at every word, and becomes far slower.

    >>> spelled("wax seal", {("n", "sg"): "wax seal", ("n", "pl"): "wax seals"})[1:3]
    ('wax seal', (('<n><sg>', ''), ('<n><pl>', 's')))
    """
    stem = os.path.commonprefix([*forms.values()])  # noqa: RUF071
    endings = ((spell(tags), text.removeprefix(stem)) for tags, text in forms.items())
    return Inflected(lemma, stem, tuple(endings))


class Inflector:
    """`generator` leads from a lemma and its tags to the written form."""

    def __init__(self, generator: Transducer, language: str) -> None:
        self._generator, self._agrees = generator, has_genders(language)

    @cached_property
    def analogy(self) -> Analogy:
        return Analogy(self._generator.lemmas(), partial(_forms_of, self._generator))

    def guess(self, lemma: str, text: str, tags: Tags) -> Inflected | None:
        """For one plain word."""
        is_plain = text.isalpha() and not text[1:].isupper()
        if is_plain and (like := self.analogy.guess(text, spell(tags))):
            return Inflected(lemma, text[: len(text) - like.cut], like.endings, like.model)
        return None

    def head(self, term: str) -> Form | None:
        """The noun that gives a term its gender and number."""
        group = self._group(term)
        nouns = (self._as(word, "n") for word in (group if self._agrees else group[-1:]))
        return next(filter(None, nouns), None)

    def plural(self, term: str, gender: str) -> str | None:
        """The head inflects, and where words agree so do the adjectives beside it."""
        words, group = term.split(" "), self._group(term)
        has_head = False
        for place in range(0 if self._agrees else len(group) - 1, len(group)):
            noun = self._as(words[place], "n", gender)
            adjective = self._as(words[place], "adj", gender) if self._agrees else None
            if noun and has_head and not adjective:
                continue  # It stands in apposition, as in acuerdo marco.
            form = (adjective or noun) if has_head else (noun or adjective)
            if not form or not (plural := self._plural(form)):
                return None
            has_head |= bool(noun)
            words[place] = words[place][0] + plural[1:]
        return " ".join(words) if has_head else None

    def _group(self, term: str) -> list[str]:
        """Its words up to any preposition."""

        def goes_on(word: str) -> bool:
            analyses = self._generator.inverted.analyses(word.lower())
            is_contraction = not analyses and len(word) <= _LONGEST_CONTRACTION
            return not is_contraction and all(one.part != "pr" for one in analyses)

        first, *rest = term.split(" ")
        return [first, *takewhile(goes_on, rest)]

    def _as(self, word: str, part: str, gender: str = "") -> Form | None:
        own = (one for one in self._generator.inverted.analyses(word.lower()) if one.part == part)
        return next((one for one in own if not gender or one.gender in (gender, "mf", "")), None)

    def _plural(self, form: Form) -> str | None:
        tags = tuple("pl" if tag == "sg" else tag for tag in form.tags)
        return self._generator.forms(form.lemma).get(Form(form.lemma, tags))


def _forms_of(generator: Transducer, lemma: str, tags: str) -> Forms:
    own = (str(one.uninflected()) for one in generator.inverted.analyses(lemma))
    forms = generator.entries(lemma, joined=True) if lemma + tags in own else []
    return tuple({r: form for r, form in forms if r.startswith(tags) and "#" not in r}.items())
