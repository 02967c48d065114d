"""Order words as their language's dictionaries do."""

from functools import cache

import icu


def sort_key(language_code: str, word: str) -> bytes:
    """Bytes that compare as the words do. Keys from two versions of ICU may not be compared.

    >>> sorted(["år", "zon", "Apa"], key=lambda word: sort_key("sv", word))
    ['Apa', 'zon', 'år']
    """
    return _collator(language_code).getSortKey(word)


@cache
def _collator(language_code: str) -> icu.Collator:
    return icu.Collator.createInstance(icu.Locale.forLanguageTag(language_code))
