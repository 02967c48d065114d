"""How common words are in a language at large, according to wordfreq."""

from collections.abc import Mapping
from functools import cache

from lexbuilder.text.language import Language

_WORDFREQ_CODES = {"hbs": "sh", "tl": "fil"}


def wordfreq_code(language: Language) -> str:
    return _WORDFREQ_CODES.get(language.data_code, language.data_code)


@cache
def word_shares(language: Language) -> Mapping[str, float]:
    """Each case-folded form's share of running text. Empty for a language that wordfreq lacks."""
    import wordfreq

    code = wordfreq_code(language)
    return wordfreq.get_frequency_dict(code) if code in wordfreq.available_languages() else {}
