"""Look for a translation in a sentence, however it is inflected, contracted or compounded."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexbuilder.lookup import new_text
from lexbuilder.lookup.finder import phrase_rules, token_kinds
from lexbuilder.methods.terms.phrase_rules import ADVERB, HYPHEN, NUMBER
from lexbuilder.text.terms import Terms

_SHORTEST_STEM = 4
_LONGEST_ENDING = 3
# So many other words may stand among those of one translation.
_SLACK = 3
_LONGEST_PARTICLE = 8
_ACCENT = re.compile("[\u0300-\u036f]")


class Word(NamedTuple):
    """In lower case, and `plain` is without accents too. It is `sentence[start:end]`."""

    form: str
    lemma: str
    plain: str
    is_content: bool
    start: int
    end: int


class TargetSearch:
    def __init__(self, terms: Terms) -> None:
        self._terms, self._wanted = terms, dict[str, list[Word]]()
        self._has_compounds = phrase_rules(terms.language).particles_join_verbs
        self._has_compounds |= terms.language.is_unspaced

    def words(self, sentences: Sequence[str]) -> Iterator[list[Word]]:
        """Those of each sentence, without its punctuation."""
        text = new_text.read_lines(sentences, self._terms).text
        vocabulary, kinds = text.vocabulary, token_kinds(self._terms.language, text.vocabulary)
        is_content = ((kinds.classes <= ADVERB) | (kinds.classes == NUMBER)).tolist()
        lemmas = [
            vocabulary.terms[term].lower() if term < vocabulary.word_count else form
            for term, form in zip(vocabulary.term.tolist(), kinds.forms, strict=True)
        ]
        plain = [_ACCENT.sub("", unicodedata.normalize("NFD", form)) for form in kinds.forms]
        sizes = np.array([(len(one), len(one.lstrip())) for one in vocabulary.spellings])
        offsets = np.append(0, np.cumsum(sizes[text.tokens, 0]))
        ends = offsets[1:] - np.repeat(offsets[text.starts[:-1]], np.diff(text.starts))
        kept = np.flatnonzero(kinds.classes[text.tokens] < HYPHEN)
        tokens = text.tokens[kept]
        columns = tokens.tolist(), (ends[kept] - sizes[tokens, 1]).tolist(), ends[kept].tolist()
        every = [
            Word(kinds.forms[token], lemmas[token], plain[token], is_content[token], start, end)
            for token, start, end in zip(*columns, strict=True)
        ]
        return (every[a:b] for a, b in pairwise(np.searchsorted(kept, text.starts).tolist()))

    def expect(self, translations: Iterable[str]) -> None:
        """Read these at once. Their articles and prepositions may contract, and are not sought."""
        if new := [text for text in dict.fromkeys(translations) if text not in self._wanted]:
            for text, words in zip(new, self.words(new), strict=True):
                self._wanted[text] = [word for word in words if word.is_content] or words

    def find(self, translation: str, words: list[Word], loosely: bool) -> Iterator[tuple[int, int]]:
        """The spans of characters that hold it.

        To accuse a sentence, words must have the same lemma. To clear it, they may `loosely` differ
        in their endings and accents (virología, virológico), or lie within a compound.
        """
        wanted = self._wanted[translation]
        places = [
            [at for at, word in enumerate(words) if self._fits(one, word, words, loosely)]
            for one in wanted
        ]
        if not (places and all(places)):
            return
        for first in places[0]:
            near = [min(own, key=lambda at: abs(at - first)) for own in places]
            between = words[min(near) : max(near) + 1]
            if sum(word.is_content for word in between) <= len(wanted) + _SLACK * loosely:
                yield between[0].start, between[-1].end

    def _fits(self, wanted: Word, word: Word, sentence: list[Word], loosely: bool) -> bool:
        if wanted.lemma in (word.lemma, word.form) or wanted.form in (word.lemma, word.form):
            return True
        if not loosely or len(wanted.form) < _SHORTEST_STEM - 1 or not wanted.form.isalpha():
            return False
        stem = wanted.plain[: max(len(wanted.plain) - 2, _SHORTEST_STEM)]
        if word.plain.startswith(stem) and len(word.plain) - len(wanted.plain) < _LONGEST_ENDING:
            return True
        if not self._has_compounds:
            return False
        if len(stem) >= _SHORTEST_STEM and stem in word.plain:
            return True
        particle = wanted.form.removesuffix(word.lemma)  # As in "zeigt … an", for anzeigen.
        return len(particle) < min(len(wanted.form), _LONGEST_PARTICLE) and any(
            other.form == particle for other in sentence
        )
