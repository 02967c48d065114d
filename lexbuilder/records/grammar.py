"""Parts of speech and other grammar, each under one name however people write it."""

import re
from collections.abc import Iterable

from lexbuilder.errors import InputError
from lexbuilder.records.results import ReviewStatus, Translation

# Each name, then its abbreviations in dictionaries, Universal Dependencies and Apertium.
_PARTS_OF_SPEECH = [
    "noun n nn subst",
    "verb v vb vblex vbser vbhaver vbmod vaux aux",
    "adjective adj a",
    "adverb adv preadv",
    "proper-noun propernoun propn np name",
    "pronoun pron prn",
    "preposition prep pr adp",
    "conjunction conj cconj sconj cnjcoo cnjsub cnjadv",
    "determiner det predet article",
    "numeral num",
    "interjection intj ij",
    "other x",
]
_FEATURES = [
    "m masc masculine",
    "f fem feminine",
    "nt neut neuter",
    "mf",
    "ut common",
    "sg sing singular",
    "pl plur plural",
]
_PART_NAMED = {name: line.split()[0] for line in _PARTS_OF_SPEECH for name in line.split()}
_FEATURE_NAMED = {name: line.split()[0] for line in _FEATURES for name in line.split()}

PARTS_OF_SPEECH = list(dict.fromkeys(_PART_NAMED.values()))
GENDERS = ("m", "f", "nt", "mf", "ut")
# The infinitive, the past participle, and the gerund or present participle.
VERB_FORMS = ("inf", "pp", "ger")
# A token's tag tells these apart from other verbs and words, as they are function words.
AUXILIARY = "auxiliary"
PARTICLE = "particle"
CLOSED_CLASSES = ("pronoun", "preposition", "conjunction", "determiner", AUXILIARY, PARTICLE)


def part_of_speech(written: str) -> str:
    """Its usual name, or as written if it has none.

    >>> [part_of_speech(tag) for tag in ("N.", "Proper noun", "vblex", "idiom")]
    ['noun', 'proper-noun', 'verb', 'idiom']
    """
    return _PART_NAMED.get(re.sub(r"[\s._]", "", written).lower(), " ".join(written.split()))


def grammar(written: str) -> str:
    """A translation's tags, between spaces.

    >>> grammar("Noun, fem. plural")
    'noun f pl'
    """
    tags = re.findall(r"[^\s,.;<>{}]+", re.sub(r"proper\s+noun", "proper-noun", written.lower()))
    if "n" in tags and not any(_FEATURE_NAMED.get(tag) in GENDERS for tag in tags):
        raise InputError(f"In {written!r}, n may be a noun or neuter. Write noun or nt.")
    named = (_FEATURE_NAMED.get(tag) or _PART_NAMED.get(tag, tag) for tag in tags)
    return " ".join(dict.fromkeys(named))


def is_grammar(written: str) -> bool:
    """Whether it has a gender or a number, or spells out a part of speech.

    A placeholder in a message, such as {0}, {n} or {name}, has none of these.
    """
    tags = re.findall(r"[\w-]+", written.lower())
    return any(tag in _FEATURE_NAMED or tag in PARTS_OF_SPEECH for tag in tags)


def part_in(tags: str) -> str:
    """The part of speech among a translation's tags, or ""."""
    return next((tag for tag in tags.split() if tag in PARTS_OF_SPEECH), "")


def agrees(grammar: str, part: str) -> bool:
    """Whether these tags have this part of speech, as far as either is known."""
    own = part_in(grammar)
    return not own or not part or own.removeprefix("proper-") == part.removeprefix("proper-")


def beside(part: str, tags: str) -> str:
    """A translation's tags, less the part of speech that its sense has too.

    >>> beside("noun", "noun f pl"), beside("noun", "adjective")
    ('f pl', 'adjective')
    """
    own = part.removeprefix("proper-")
    return " ".join(tag for tag in tags.split() if tag.removeprefix("proper-") != own)


def gender_in(tags: str) -> str:
    return next((tag for tag in tags.split() if tag in GENDERS), "")


def dictionary_tag(tag: str) -> str:
    """What a token's tag says of its lemma.

    >>> [dictionary_tag(tag) for tag in ("noun f pl", "verb pp", "auxiliary", "")]
    ['noun f', 'verb', 'verb', '']
    """
    part = {AUXILIARY: "verb", PARTICLE: "other"}.get(tag) or part_in(tag)
    return f"{part} {gender_in(tag)}".strip()


def join_translations(translations: Iterable[Translation]) -> str:
    """Those that are not rejected, as people edit them: `usine {f}; centrale`."""
    return "; ".join(
        one.translation.replace(";", r"\;") + f" {{{one.grammar}}}" * bool(one.grammar)
        for one in translations
        if one.status != ReviewStatus.REJECTED
    )


def split_translations(written: str) -> list[str]:
    r"""
    >>> split_translations("usine {f};centrale\n a\\; b; ")
    ['usine {f}', 'centrale', 'a; b']
    """
    parts = (part.replace(r"\;", ";").strip() for part in re.split(r"(?<!\\);|[\r\n]", written))
    return [part for part in parts if part]
