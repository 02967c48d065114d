"""Judge the languages of a glossary's columns by the words that simplemma's dictionaries know.

Names, loans and technical terms are in both languages' dictionaries or in neither, and so count
for nothing.
"""

import re
from collections.abc import Iterable, Sequence

from simplemma import is_known

from lexbuilder.text.language import Language
from lexbuilder.text.lemmatiser import has_lemmas

_WORD = re.compile(r"[^\W\d_]{3,}")
_PAIRS_JUDGED = 1000
# How many times the words for an error must outnumber those against it.
_LEAD = 3
_FEWEST_WORDS = 2
# A column is in a third language if this share of its words are of that and not of its own.
_THIRD_SHARE = 0.5
_FEWEST_THIRD_WORDS = 8
_THIRD_LANGUAGES = [Language(code) for code in ("en", "fr", "es", "de", "it", "pt", "nl", "ru")]

Pairs = Sequence[tuple[str, str]]


def is_backwards(pairs: Pairs, source: Language, target: Language) -> bool:
    """Whether each language's own words are in the column that is meant for the other.

    >>> is_backwards([("banque", "bank"), ("rivière", "river")], Language("en"), Language("fr"))
    True
    """
    columns = _columns(pairs)
    counts = [
        [len(_known(words, own) - _known(words, other)) for words in ordered]
        for own, other, ordered in [(source, target, columns), (target, source, columns[::-1])]
        if has_lemmas(own)
    ]
    are_misplaced = all(wrong > _LEAD * right for right, wrong in counts)
    may_be_names = any(text[:1].isupper() for pair in pairs for text in pair)
    return are_misplaced and sum(wrong for _, wrong in counts) >= _FEWEST_WORDS + may_be_names


def third_language(pairs: Pairs, side: int, source: Language, target: Language) -> Language | None:
    """Another widespread language that a column is plainly in."""
    own = (source, target)[side]
    if not has_lemmas(own):
        return None
    # Names tell nothing, and one dictionary may hold many more of them than another.
    words = _columns([pair for pair in pairs if not all(t[:1].isupper() for t in pair)])[side]
    strange = words - _known(words, own) - _known(words, (source, target)[1 - side])
    needed = max(_THIRD_SHARE * len(words), _FEWEST_THIRD_WORDS)
    if len(strange) < needed:
        return None
    counts = {
        other: sum(is_known(word, other.code, low_memory=True) for word in strange)
        for other in _THIRD_LANGUAGES
    }
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= needed else None


def _columns(pairs: Pairs) -> tuple[set[str], set[str]]:
    """The words of each side, without those that a translation takes over unchanged."""
    columns: tuple[set[str], set[str]] = set(), set()
    for pair in pairs[:: len(pairs) // _PAIRS_JUDGED + 1]:
        ours, theirs = (set(_WORD.findall(text.lower())) for text in pair)
        columns[0].update(ours - theirs)
        columns[1].update(theirs - ours)
    return columns


def _known(words: Iterable[str], language: Language) -> set[str]:
    if not has_lemmas(language):
        return set()
    return {word for word in words if is_known(word, language.data_code)}
