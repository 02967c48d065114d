"""Cut text into tokens that join up to the text again."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from lexbuilder.records.arrays import Ints
from lexbuilder.records.paragraph import Token
from lexbuilder.records.raw_text import UNANNOTATED, TokenTypes
from lexbuilder.text.language import Language

_RUN = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad\u200c\u200d\u2060]*"
_APOSTROPHE = "['’]"
# Each of these is one token and no word, so that its letters are not counted.
_NOT_WORDS = [
    r"(?:https?://|www\.)[^\s<>\x00]+",
    r"</?[a-zA-Z][a-zA-Z0-9]*(?: [^<>=\n]*=[^<>\n]*)? ?/?>",
    r"&(?:[a-zA-Z]+|#x?[0-9a-fA-F]+);",
    r"[0-9]+(?:[.,][0-9]+)+",
    r"%(?:[0-9]+\$|\([a-z_]+\))?[-+#0-9.*]*(?:ll|[lhzj])?[a-zA-Z](?-u:\b)",  # As in printf.
    r"\$?\{\{?[a-zA-Z0-9_.:!,]*\}\}?|\$\(?[A-Z_]{2,}\)?",  # Other placeholders.
    r"\\[nrt]",
    r"\x1b\[[0-9;]*[mK]",  # A terminal's colour code.
]
# No text holds it, so it can part a token from its lemma and tag, or mark where a word ends.
_NUL = "\0"


class Cut(NamedTuple):
    """Texts end to end as indices into `spellings` of their own, so any machine can cut them."""

    spellings: pl.Series
    tokens: Ints
    lengths: Ints


class Tokeniser:
    """Numbers each distinct token as it meets it.

    >>> Tokeniser(Language("fr")).split("L'eau d’été")
    ["L'", 'eau', ' d’', 'été']
    """

    def __init__(self, language: Language) -> None:
        self._language = language
        self._categories = pl.Categories.random()
        # polars forgets the categories once no series uses them.
        self._anchor = pl.Series([], dtype=pl.Categorical(self._categories))

    def split(self, text: str) -> list[str]:
        return _extract(self._language, [text])[0].to_list()

    def encode(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        """The tokens of all texts end to end, and how many each text has."""
        tokens = cut(self._language, texts)
        return self.number(tokens), tokens.lengths

    def number(self, tokens: Cut) -> Ints:
        numbers = tokens.spellings.cast(self._anchor.dtype).to_physical().to_numpy().view(np.int32)
        return numbers[tokens.tokens]

    def spellings(self) -> list[str]:
        """What each number from `encode` stands for."""
        return self._categories.to_series().to_list()

    def types(self, numbers: Ints, counts: Ints) -> tuple[Ints, TokenTypes]:
        """These numbers, commonest first and then by spelling, and what each stands for."""
        keys = pl.Series(numbers, dtype=pl.UInt32).cat.to(self._anchor.dtype).cast(pl.String)
        table = pl.DataFrame({"number": numbers, "count": counts, "key": keys})
        table = table.sort("count", "key", descending=[True, False])
        spellings = table["key"].to_list()
        annotations = [UNANNOTATED] * len(spellings)
        for place in table["key"].str.contains(_NUL, literal=True).arg_true():
            spellings[place], lemma, tag = spellings[place].split(_NUL)
            annotations[place] = lemma, tag
        ordered = TokenTypes(spellings, annotations, table["count"].to_numpy())
        return table["number"].to_numpy(), ordered


def cut(language: Language, texts: Sequence[str]) -> Cut:
    tokens = _extract(language, texts)
    lengths = tokens.list.len().to_numpy().astype(np.int64)
    return _numbered(tokens.explode(empty_as_null=False), lengths)


def as_given(sentences: Sequence[Sequence[Token]]) -> Cut:
    """A file's own tokens, which differ if their lemmas or tags do."""
    keys = [_NUL.join(token) for sentence in sentences for token in sentence]
    lengths = np.array([len(sentence) for sentence in sentences], np.int64)
    return _numbered(pl.Series(keys, dtype=pl.String), lengths)


def _numbered(tokens: pl.Series, lengths: Ints) -> Cut:
    categories = pl.Categories.random()
    numbered = tokens.cast(pl.Categorical(categories))
    return Cut(categories.to_series(), numbered.to_physical().to_numpy(), lengths)


def _extract(language: Language, texts: Sequence[str]) -> pl.Series:
    # NUL separates the spellings in storage, and PostgreSQL cannot hold it in text.
    cleaned = [text.replace(_NUL, " ") for text in texts]
    if not language.is_unspaced:
        return pl.Series(cleaned, dtype=pl.String).str.extract_all(_pattern(language))
    from lexbuilder.text.word_breaks import mark_breaks

    marked = pl.Series(mark_breaks(cleaned, language, _NUL), dtype=pl.String)
    tokens = marked.str.extract_all(_pattern(language))
    return tokens.list.eval(pl.element().str.replace_all(_NUL, "", literal=True))


@cache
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
        joiner = "['’·]" if language.base == "ca" else _APOSTROPHE  # As in col·legi.
        choices.append(f"{_RUN}(?:{joiner}{_RUN})*")
    return rf"[\s\x00]*(?:{'|'.join(choices)}|[^\s\x00])"
