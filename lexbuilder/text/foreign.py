"""Find the stretches of a text that are in another language, by the commonest words of each."""

from collections.abc import Sequence
from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np
import polars as pl

from lexbuilder.records.arrays import Flags, Floats, Ints
from lexbuilder.records.stretches import stretches
from lexbuilder.text.general_language import wordfreq_code
from lexbuilder.text.language import Language
from lexbuilder.text.tokens import Cut, cut

# wordfreq lists words by the hundredths of a power of ten by which their share is under 1.
_RAREST, _WEIGHTLESS, _AS_FUNCTION_WORD = 450, 500, 300
_LONG_CHARACTERS = 24
_MANY = 0.25
# Another language must fit so much better, and know this share of the words.
_LEAD = 1.2
_LEAST_KNOWN = 0.3
_FIRST_COST, _WORD_COST = 8.0, 0.1
# A list of names may be full of "de la". A language has more words than that.
_FEWEST_DISTINCT = 5
# Its tokeniser finds the words of every script.
_ANY_SCRIPT = Language("zh")


class Foreign(NamedTuple):
    """The texts `[first:last]` are in this language."""

    first: int
    last: int
    language: str


def foreign_stretches(language: Language, texts: Sequence[str], tokens: Cut) -> list[Foreign]:
    """Nothing is found in a language that wordfreq lacks, which could be taken for a relative.

    >>> texts = ["It is in the house.", "Il est dans la maison et elle aussi."]
    >>> foreign_stretches(Language("en"), texts, cut(Language("en"), texts))
    [Foreign(first=1, last=2, language='fr')]
    """
    code = wordfreq_code(language)
    own_words = language.listed_function_words.forms or _commonest(code)
    forms = _forms(tokens)
    own, others, words = (
        _sums(flags.to_numpy(), tokens)
        for flags in (
            forms.is_in(list(own_words)),
            forms.is_in(list(_all_function_words() - own_words)),
            forms.str.contains(r"^\p{L}"),
        )
    )
    is_long = np.fromiter(map(len, texts), np.int64, len(texts)) >= _LONG_CHARACTERS
    is_mixed = (2 * others > own) & (words > 1)
    doubtful = np.flatnonzero(is_mixed | (is_long & (20 * own < words)))
    if not (own_words and len(doubtful)) or code not in (table := _table()).codes:
        return []
    if len(doubtful) > _MANY * len(texts):  # Related languages share many function words.
        doubtful = np.arange(len(texts))
    again = cut(_ANY_SCRIPT, [texts[row] for row in doubtful.tolist()])
    weights, is_word = table.weights_of(again), _forms(again).str.contains(r"^\p{L}").to_numpy()
    scores, column = _sums(weights, again), table.codes.index(code)
    best = np.arange(len(scores)), scores.argmax(axis=1)
    is_known = _sums(weights > 0, again)[best] >= _LEAST_KNOWN * _sums(is_word, again)
    evidence = -own
    evidence[doubtful] = scores[best] * is_known - _LEAD * scores[:, column]
    edges = np.diff(stretches(evidence - _WORD_COST * words, _FIRST_COST), prepend=0, append=0)
    starts, found = np.append(0, np.cumsum(again.lengths)), []
    for first, last in np.flatnonzero(edges).reshape(-1, 2).tolist():
        low, high = np.searchsorted(doubtful, [first, last])
        likeliest = int(scores[low:high].sum(axis=0).argmax())
        used = weights[np.unique(again.tokens[starts[low] : starts[high]])]
        if np.count_nonzero(used[:, likeliest] > 2 * used[:, column]) >= _FEWEST_DISTINCT:
            found.append(Foreign(first, last, table.codes[likeliest]))
    return found


class _Table(NamedTuple):
    """How common each word is in each language, with a last row of zeros for any other word."""

    codes: list[str]
    rows: dict[str, int]
    weights: Floats

    def weights_of(self, tokens: Cut) -> Floats:
        """For each spelling. One with a capital may be a name, and counts for no language."""
        names = _written(tokens).str.contains(r"^\p{Lu}\p{Ll}{3}").to_numpy()
        rows = np.array([self.rows.get(form, -1) for form in _forms(tokens)], np.int64)
        return self.weights[np.where(names, -1, rows)]


@cache
def _table() -> _Table:
    import wordfreq

    codes = sorted(wordfreq.available_languages("small"))
    rows: dict[str, int] = {}
    cells = [
        (rows.setdefault(word, len(rows)), column, _WEIGHTLESS - rarity)
        for column, code in enumerate(codes)
        for rarity, words in enumerate(_frequency_list(code))
        for word in words
        if word.isalpha() and not (word.isascii() and len(word) == 1)
    ]
    row, column, weight = np.array(cells).T
    weights = np.zeros((len(rows) + 1, len(codes)), np.float32)
    weights[row, column] = weight / 100
    return _Table(codes, rows, weights)


def _frequency_list(code: str) -> list[list[str]]:
    """Not through wordfreq's own cache, which would keep the rare words of every language."""
    import wordfreq

    file = wordfreq.available_languages("small").get(code)
    return wordfreq.read_cBpack(file)[:_RAREST] if file else []


@cache
def _commonest(code: str) -> frozenset[str]:
    return frozenset(w for words in _frequency_list(code)[:_AS_FUNCTION_WORD] for w in words)


@cache
def _all_function_words() -> frozenset[str]:
    files = (resources.files("lexbuilder.text") / "languages").iterdir()
    codes = (file.name.removesuffix(".toml") for file in files if file.name.endswith(".toml"))
    return frozenset().union(*(Language(code).listed_function_words.forms for code in codes))


def _written(tokens: Cut) -> pl.Series:
    """A tagged token has its lemma and tag after it."""
    return tokens.spellings.str.replace(r"(?s)\x00.*", "").str.strip_chars()


def _forms(tokens: Cut) -> pl.Series:
    return _written(tokens).str.to_lowercase().str.replace_all("’", "'", literal=True)


def _sums(values: Floats | Flags, tokens: Cut) -> Floats | Ints:
    """For each text, the sum of its tokens' values."""
    starts = np.cumsum(tokens.lengths) - tokens.lengths
    sums = np.zeros((len(starts), *values.shape[1:]), np.float32)
    filled = tokens.lengths > 0
    sums[filled] = np.add.reduceat(values[tokens.tokens], starts[filled], dtype=np.float32)
    return sums
