"""Vote on each noun's gender over all its occurrences, by its tags and by the words before it.

A tagger guesses the gender of a word that it does not know, such as a loan, the same way each time.
But most nouns are tagged rightly, and from those the text shows which gender each article and each
adjective's ending goes with.
"""

import numpy as np

from lexbuilder.methods.terms.phrase_rules import (
    ADJECTIVE,
    DETERMINER,
    HYPHEN,
    LINK,
    NOUN,
    PARTICIPLE,
    TokenKinds,
)
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.grammar import GENDERS, gender_in
from lexbuilder.records.text import Text

_TOKENS_EXAMINED = 8_000_000
_ENDING_LETTERS = 2
_WEIGHT_OF_TAGS = 1.5
_DOUBT_OF_TAGS = 0.1
_SMOOTHING = 10
# A cue that changes the odds of a gender less than this says nothing, however often it comes.
_LEAST_LOG_RATIO = 0.9


def gender_scores(text: Text, kinds: TokenKinds, counts: Ints) -> Floats:
    """Shape (words, GENDERS). A word's row is all zeros if nothing shows its gender.

    `counts` says how often each token occurs.
    """
    vocabulary = text.vocabulary
    gender = np.array([(*GENDERS, "").index(gender_in(tag)) for tag in vocabulary.tags])[
        vocabulary.tag
    ]
    tagged = np.zeros((vocabulary.word_count, len(GENDERS)))
    has = (gender < len(GENDERS)) & (vocabulary.term < vocabulary.word_count)
    np.add.at(tagged, (vocabulary.term[has], gender[has]), counts[has])
    is_used = tagged.sum(axis=0) > 0
    if is_used.sum() < 2:
        return tagged
    shares = tagged / np.maximum(tagged.sum(axis=1, keepdims=True), 1)
    word, cue, times = _cues(text, kinds)
    seen = np.zeros((cue.max(initial=0) + 1, len(GENDERS)))
    np.add.at(seen, cue, shares[word])
    usual = np.maximum(seen.sum(axis=0) / max(seen.sum(), 1), 1e-9)
    ratios = np.log((seen / usual + _SMOOTHING) / (seen.sum(axis=1, keepdims=True) + _SMOOTHING))
    ratios *= np.abs(ratios[:, is_used]).max(axis=1, keepdims=True) >= _LEAST_LOG_RATIO
    scores = _WEIGHT_OF_TAGS * np.log1p(shares / _DOUBT_OF_TAGS)
    np.add.at(scores, word, ratios[cue] * np.sqrt(times)[:, None])
    is_shown = scores[:, is_used].any(axis=1, keepdims=True)
    return np.where(is_used, scores, scores.min(initial=0) - 1) * is_shown


def _cues(text: Text, kinds: TokenKinds) -> tuple[Ints, Ints, Ints]:
    """Each noun with each cue that it follows in its dictionary form, and how often it does.

    A cue is an article or preposition, an adjective's ending, or both together.
    """
    vocabulary, tokens, classes = text.vocabulary, text.tokens[:_TOKENS_EXAMINED], kinds.classes
    lemmas = [vocabulary.terms[term].lower() for term in vocabulary.term.tolist()]
    is_cited = (classes == NOUN) & np.array(
        [a == b for a, b in zip(lemmas, kinds.forms, strict=True)]
    )
    is_adjective = np.isin(classes, [ADJECTIVE, PARTICIPLE])
    is_article = (classes >= LINK) & (classes <= DETERMINER)
    numbers = {"": 0}
    key = np.zeros(len(classes), np.int64)
    for token in np.flatnonzero(is_adjective | is_article).tolist():
        form = kinds.forms[token]
        name = f"-{form[-_ENDING_LETTERS:]}" if is_adjective[token] else form
        key[token] = numbers.setdefault(name, len(numbers))
    places = np.flatnonzero(is_cited[tokens[2:-1]] & (key[tokens[1:-2]] > 0)) + 2
    # Before a compound, the cue belongs to its last part.
    places = places[
        (classes[tokens[places + 1]] != HYPHEN) & (places > text.starts[text.segment_of(places)])
    ]
    near, far = tokens[places - 1], tokens[places - 2]
    both = key[near] + len(numbers) * key[far] * (is_adjective[near] & is_article[far])
    _, cue = np.unique(both, return_inverse=True)
    width = int(cue.max(initial=0)) + 1
    pairs, times = np.unique(
        vocabulary.term[tokens[places]].astype(np.int64) * width + cue, return_counts=True
    )
    return pairs // width, pairs % width, times
