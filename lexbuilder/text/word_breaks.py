"""Find the words of scripts that are written without spaces, with ICU's dictionaries."""

import re
from itertools import pairwise

import icu

from lexbuilder.text.language import Language

_UNSPACED_RUN = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer.
    "\u3005-\u3007\u3040-\u30ff\uff66-\uff9f"  # Kana.
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]+"  # Han.
)


def mark_breaks(texts: list[str], language: Language, mark: str) -> list[str]:
    """The texts with `mark` on both sides of each word in such a script.

    >>> mark_breaks(["我们学习Python"], Language("zh"), "|")
    ['|我们|学习|Python']
    """
    # A breaker holds its text, so threads cannot share one.
    breaker = icu.BreakIterator.createWordInstance(icu.Locale(language.base))

    def marked(match: re.Match[str]) -> str:
        run = icu.UnicodeString(match[0])  # ICU counts in UTF-16, and this slices alike.
        breaker.setText(run)
        words = (str(run[start:end]) for start, end in pairwise([0, *breaker]))
        return f"{mark}{mark.join(words)}{mark}"

    return [_UNSPACED_RUN.sub(marked, text) for text in texts]
