"""How each language builds its terms, as patterns over the classes of words.

A class is one letter, so that a pattern is a regular expression.
"""

from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Literal

import numpy as np

from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.vocabulary import Shape, Vocabulary

# Noun, adjective, participle, verb, other content word; a preposition that links nouns within a
# term, any other preposition or particle, determiner; number, other function word, hyphen, mark.
CLASSES = "NAGVRLPD#O-."
NOUN, ADJECTIVE, PARTICIPLE, VERB, ADVERB, LINK, PREPOSITION, DETERMINER = range(8)
NUMBER, OTHER, HYPHEN, MARK = range(8, 12)
HYPHENS = frozenset("-‐‑")
# In a headword's terms, up to three other words may stand here.
GAP = "…"

_CONTENT = {"adjective": ADJECTIVE, "verb": VERB, "auxiliary": VERB}
_FUNCTION = {"preposition": PREPOSITION, "particle": PREPOSITION, "determiner": DETERMINER}
_HEAD_LAST = "[AG]*[NA]*N(L[NA]*N)?"
_HEAD_FIRST = "A?N[NAG]*(LD?N[NAG]*){0,2}"

Endings = dict[str, list[tuple[str, str]]]


@dataclass(frozen=True)
class PhraseRules:
    """`links` are the prepositions that may stand within a term.

    `endings` turns an adjective into the form that a dictionary gives before or after a noun of
    each gender, or a plural. The first ending that fits is replaced.
    """

    nominal: str = _HEAD_LAST
    head: Literal["first", "last"] = "last"
    links: frozenset[str] = frozenset()
    endings: Endings = field(default_factory=dict)
    participles_agree: bool = True
    particles_join_verbs: bool = False
    # The pronouns before a reflexive verb, and how a dictionary writes such a verb.
    reflexives: frozenset[str] = frozenset()
    as_reflexive: Callable[[str], str] = str
    negations: frozenset[str] = frozenset()
    negative_prefixes: tuple[str, ...] = ()


def _romance(
    links: str,
    reflexives: str,
    as_reflexive: Callable[[str], str],
    **endings: list[tuple[str, str]],
) -> PhraseRules:
    rules = PhraseRules(_HEAD_FIRST, "first", frozenset(links.split()), endings)
    return replace(rules, reflexives=frozenset(reflexives.split()), as_reflexive=as_reflexive)


def _french_reflexive(verb: str) -> str:
    return f"s'{verb}" if verb[0] in "aeiouéèêh" else f"se {verb}"


def _german(ending: str) -> list[tuple[str, str]]:
    return [(old, ending) for old in ("em", "en", "er", "es", "e")]


_IBERIAN = {"m": [("os", "o")], "f": [("as", "a")]}
_RULES = {
    "en": PhraseRules(links=frozenset({"of"}), participles_agree=False),
    "nl": PhraseRules("[AG]*N+(LD?N)?", links=frozenset({"van"}), particles_join_verbs=True),
    "de": PhraseRules(
        "[AG]*NN?",
        endings={"m": _german("er"), "f": _german("e"), "nt": _german("es"), "pl": _german("e")},
        particles_join_verbs=True,
    ),
    "ru": PhraseRules("[AG]*N([AG]*N){0,2}", "first"),
    "fr": _romance(
        "de d' du des à au aux en", "se s'", _french_reflexive, m=[("és", "é")], f=[("s", "")]
    ),
    "es": _romance("de del a al en", "se", "{}se".format, **_IBERIAN),
    "pt": _romance("de do da dos das a à ao em", "se", "{}-se".format, **_IBERIAN),
    "it": _romance(
        "di d' del dell' della dello dei degli delle a da",
        "si",
        lambda verb: verb.removesuffix("e") + "si",
        m=[("ati", "ato"), ("uti", "uto"), ("iti", "ito")],
        f=[("che", "ca"), ("ghe", "ga"), ("e", "a")],
    ),
}
# The words that negate, and the prefixes that do.
_NEGATIVES = {
    "en": ("not no n't 't cannot never without", "un non"),
    "nl": ("niet geen zonder", "on"),
    "de": ("nicht kein keine ohne", "un nicht"),
    "ru": ("не без", "не"),
    "fr": ("non pas sans", "non"),
    "es": ("no sin", ""),
    "pt": ("não sem", ""),
    "it": ("non senza", ""),
}


def rules_for(code: str, before_noun: frozenset[str]) -> PhraseRules:
    """Another language gets one loose pattern, with the words that stand before nouns as links."""
    rules = _RULES.get(code) or PhraseRules("[NAG]*N[AG]*(L[NA]*N)?", links=before_noun)
    words, prefixes = map(str.split, _NEGATIVES.get(code, ("", "")))
    return replace(rules, negations=frozenset(words), negative_prefixes=tuple(prefixes))


@dataclass(frozen=True)
class TokenKinds:
    """For each token of a vocabulary: its class, its form in lower case, and whether it is
    `glued` to the token before it. An untagged word counts as a noun.
    """

    classes: Ints
    forms: list[str]
    glued: Flags

    @classmethod
    def of(cls, vocabulary: Vocabulary, forms: list[str], rules: PhraseRules) -> "TokenKinds":
        def by_tag(is_word: bool) -> Ints:
            return np.array([_class(tag, is_word) for tag in vocabulary.tags], np.uint8)

        is_word = vocabulary.term < vocabulary.word_count
        classes = np.where(is_word, by_tag(True)[vocabulary.tag], by_tag(False)[vocabulary.tag])
        classes[~is_word & (vocabulary.shape > Shape.NUMBER)] = MARK
        classes[~is_word & (vocabulary.shape == Shape.NUMBER)] = NUMBER
        for token in np.flatnonzero(~is_word).tolist():
            if forms[token] in rules.links:
                classes[token] = LINK
            elif vocabulary.spellings[token] in HYPHENS:
                classes[token] = HYPHEN
        firsts = map(itemgetter(slice(1)), vocabulary.spellings)
        glued = ~np.fromiter(map(str.isspace, firsts), bool, len(forms))
        return cls(classes, forms, glued)

    def among(self, marks: Container[str]) -> Flags:
        """Which tokens are one of these punctuation marks."""
        found = self.classes >= HYPHEN
        found[found.copy()] = [
            self.forms[token] in marks for token in np.flatnonzero(found).tolist()
        ]
        return found


def _class(tag: str, is_word: bool) -> int:
    part, *features = tag.split() or [""]
    if not is_word:
        return _FUNCTION.get(part, OTHER)
    if part == "verb" and {"pp", "ger"} & set(features):
        return PARTICIPLE
    return _CONTENT.get(part, NOUN if part in ("", "noun", "proper-noun") else ADVERB)
