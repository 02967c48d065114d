"""The three questions that the tagger answers of a word, and the tag that the answers make."""

import numpy as np

from lexbuilder.records.arrays import Ints
from lexbuilder.records.grammar import AUXILIARY, CLOSED_CLASSES, PARTICLE, VERB_FORMS, gender_in

CLASSES = [
    "noun",
    "proper-noun",
    "adjective",
    "verb",
    *(f"verb {form}" for form in VERB_FORMS),
    AUXILIARY,
    "adverb",
    "pronoun",
    "determiner",
    "preposition",
    "conjunction",
    PARTICLE,
    "numeral",
    "interjection",
    "other",
]
GENDERS = ["m", "f", "nt", "ut"]
NUMBERS = ["sg", "pl"]
NOUN = CLASSES.index("noun")
CLOSED = [CLASSES.index(one) for one in CLOSED_CLASSES]

# A row of scores has a column for each class, then each gender, then each number.
CLASS = slice(0, len(CLASSES))
GENDER = slice(CLASS.stop, CLASS.stop + len(GENDERS))
NUMBER = slice(GENDER.stop, GENDER.stop + len(NUMBERS))
WIDTH = NUMBER.stop

# Punctuation and placeholders have the first tag. A noun is singular unless it says otherwise.
_NOUNS = [f"noun{f' {g}' * bool(g)}{n}" for g in [*GENDERS, ""] for n in ("", " pl")]
TAGS = ["", *CLASSES[1:], *_NOUNS]


def answers(tag: str) -> tuple[int, int, int]:
    """The columns of a treebank's tag, with -1 for what it does not say.

    >>> answers("noun f pl"), answers("verb pp")
    ((0, 18, 22), (5, -1, -1))
    """
    part, *features = tag.split() or [""]
    name = " ".join([part, *(one for one in features if one in VERB_FORMS)])
    gender = gender_in(tag)
    return (
        CLASSES.index(name) if name in CLASSES else -1,
        GENDER.start + GENDERS.index(gender) if gender in GENDERS else -1,
        next((NUMBER.start + n for n, one in enumerate(NUMBERS) if one in features), -1),
    )


def best_tags(scores: Ints, has_genders: bool) -> Ints:
    """For each row of scores, a place in TAGS."""
    tags = scores[:, CLASS].argmax(axis=1).astype(np.uint8)
    nouns = np.flatnonzero(tags == NOUN)
    own = scores.take(nouns, axis=0)
    gender = own[:, GENDER].argmax(axis=1) if has_genders else len(GENDERS)
    tags[nouns] = len(CLASSES) + 2 * gender + (own[:, NUMBER.start + 1] > own[:, NUMBER.start])
    return tags
