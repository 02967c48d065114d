"""Cut text into tokens that join up to the text again."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from lexbuilder.records.arrays import Ints
from lexbuilder.text.language import Language

_RUN = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad\u200c\u200d\u2060]*"
_APOSTROPHE = "['’]"
# Each of these is one token and no word, so that its letters are not counted.
_NOT_WORDS = [
    r"(?:https?://|www\.)[^\s<>]+",
    r"</?[a-zA-Z][a-zA-Z0-9]*(?: [^<>=\n]*=[^<>\n]*)? ?/?>",
    r"&(?:[a-zA-Z]+|#x?[0-9a-fA-F]+);",
    r"[0-9]+(?:[.,][0-9]+)+",
    r"%(?:[0-9]+\$|\([a-z_]+\))?[-+#0-9.*]*(?:ll|[lhzj])?[a-zA-Z](?-u:\b)",  # As in printf.
    r"\$?\{\{?[a-zA-Z0-9_.:!,]*\}\}?|\$\(?[A-Z_]{2,}\)?",  # Other placeholders.
    r"\\[nrt]",
    r"\x1b\[[0-9;]*[mK]",  # A terminal's colour code.
]


class Tokeniser:
    """Numbers each distinct spelling as it meets it. Several threads may call `encode`.

    >>> Tokeniser(Language("fr")).split("L'eau d’été")
    ["L'", 'eau', ' d’', 'été']
    """

    def __init__(self, language: Language) -> None:
        self._pattern = _pattern(language)
        self._categories = pl.Categories.random()
        # polars forgets the categories once no series uses them.
        self._anchor = pl.Series([], dtype=pl.Categorical(self._categories))

    def split(self, text: str) -> list[str]:
        return self._extract([text])[0].to_list()

    def encode(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        """The tokens of all texts end to end, and how many each text has."""
        tokens = self._extract(texts)
        numbers = tokens.explode().drop_nulls().cast(self._anchor.dtype).to_physical()
        return numbers.to_numpy().view(np.int32), tokens.list.len().to_numpy().astype(np.int64)

    def spellings(self) -> list[str]:
        """What each number stands for. With several threads, their order is arbitrary."""
        return self._categories.to_series().to_list()

    def _extract(self, texts: Sequence[str]) -> pl.Series:
        # NUL separates the spellings in storage, and PostgreSQL cannot hold it in text.
        cleaned = [text.replace("\0", " ") for text in texts]
        return pl.Series(cleaned, dtype=pl.String).str.extract_all(self._pattern)


def _pattern(language: Language) -> str:
    """An apostrophe belongs to its word, except in the function words that list one."""
    forms = sorted(language.listed_function_words.forms)
    elided = "|".join(re.escape(form[:-1]) for form in forms if form.endswith("'"))
    clitics = "|".join(re.escape(form[1:]) for form in forms if form.startswith("'"))
    choices = list(_NOT_WORDS)
    if elided:
        choices.append(f"(?i:{elided}){_APOSTROPHE}")
    if clitics:
        choices += [_RUN, rf"{_APOSTROPHE}(?i:{clitics})(?-u:\b)"]
    else:
        choices.append(f"{_RUN}(?:{_APOSTROPHE}{_RUN})*")
    return rf"\s*(?:{'|'.join(choices)}|\S)"
