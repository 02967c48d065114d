"""Write a translation as a dictionary would: its lemma, in its proper case."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from lexbuilder.records.arrays import Ints
from lexbuilder.records.printable import printable
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import Shape

_SPELLINGS_COMPARED = 50
_FEWEST_CAPITALS = 3
_LEAST_AFTER_CUE = 0.1
# As tokenised corpora write d' administration.
_SPACE_AFTER_ELISION = re.compile(r"(?:(?<=\b\w')|(?<=\bqu')) ")

Words = tuple[str, ...]


class Citer:
    """`noun_cues` are the function words that stand before nouns."""

    def __init__(self, text: Text, lemmas_have_case: bool, noun_cues: Iterable[str]) -> None:
        self._text, self._lemmas_have_case = text, lemmas_have_case
        self._vocabulary = vocabulary = text.vocabulary
        self._cues = [vocabulary.find(form) for form in noun_cues]
        counts = np.zeros(len(vocabulary.spellings), np.int64)
        np.add.at(counts, text.tokens, 1)
        lower = np.bincount(vocabulary.term, counts * (vocabulary.shape == Shape.LOWER))
        self._mostly_lower = 2 * lower > vocabulary.frequency

    def cite(self, starts: Ints, length: int) -> str:
        """One form for the `length` tokens from each start, which all have the same terms."""
        starts = starts[:: -(-len(starts) // _SPELLINGS_COMPARED)]
        terms = self._vocabulary.term[self._text.tokens[starts[0] :][:length]]
        lemmas = [self._vocabulary.terms[term] for term in terms]
        if length == 1 and self._lemmas_have_case:
            return lemmas[0]
        written = self._spellings(starts, terms)

        def like_lemmas(words: Words) -> int:
            return sum(w.strip().lower() == m.lower() for w, m in zip(words, lemmas, strict=True))

        usual = [words for words, times in written.most_common() if times >= written.total() / 30]
        best = max(usual or written, key=like_lemmas)
        if length > 1 or like_lemmas(best):
            text = " ".join(printable("".join(best)).replace("’", "'").split())
            return _SPACE_AFTER_ELISION.sub("", text)
        before = self._vocabulary.term[self._text.tokens[starts - 1]]
        is_noun = np.isin(before, self._cues).mean() >= _LEAST_AFTER_CUE
        if is_noun and not best[0].lower().startswith(lemmas[0]):
            # The lemmatiser took a noun for a verb, as it takes touche for toucher.
            return min((words[0] for words in usual or written), key=len)
        return lemmas[0].capitalize() if best[0].istitle() else lemmas[0]

    def inflections(self, starts: Ints) -> set[str]:
        """The forms that stand at these places."""
        tokens = np.unique(self._text.tokens[starts]).tolist()
        return {self._vocabulary.spellings[token].strip().lower() for token in tokens}

    def _spellings(self, starts: Ints, terms: Ints) -> Counter[Words]:
        """As written, but without capitals that only open a sentence or shout."""
        text, vocabulary = self._text, self._vocabulary
        opens = text.starts[text.segment_of(starts)] == starts
        opens |= vocabulary.shape[text.tokens[starts - 1]] == Shape.OPENER
        inside = np.count_nonzero(~opens)
        ordinary = self._mostly_lower[terms].tolist()
        doubts_capital = ordinary[0] and inside < _FEWEST_CAPITALS and not self._lemmas_have_case
        written: Counter[Words] = Counter()
        for start in (starts[~opens] if inside >= _FEWEST_CAPITALS else starts).tolist():
            words = [vocabulary.spellings[t] for t in text.tokens[start : start + len(terms)]]
            words[0] = words[0].lstrip().lower() if doubts_capital else words[0].lstrip()
            calm = (
                w.lower() if low and w.isupper() else w
                for w, low in zip(words, ordinary, strict=True)
            )
            written[tuple(calm)] += 1
        return written
