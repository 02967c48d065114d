"""Find headwords in running text."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis
from lexbuilder.records.text import Text
from lexbuilder.text.language import Language


def longest(text: Text, headwords: Sequence[Headword], language: Language) -> dict[int, list[int]]:
    """The positions of each headword that occurs, by its number. No two overlap.

    A phrase comes before a form, and that before a lemma.
    """
    by_terms: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for number, headword in sorted(enumerate(headwords), key=lambda h: h[1].basis == Basis.LEMMA):
        by_terms[*map(text.vocabulary.find, headword.terms)].append(number)
    lengths = defaultdict(set)
    for wanted in by_terms:
        lengths[wanted[0]].add(len(wanted))
    to_try = {first: sorted(own, reverse=True) for first, own in lengths.items()}
    terms = tuple(text.vocabulary.term[text.tokens].tolist())

    def entry_at(position: int, end: int) -> int | None:
        for length in to_try[terms[position]]:
            for number in by_terms.get(terms[position : min(position + length, end)], ()):
                headword = headwords[number]
                if (
                    headword.basis != Basis.FORM
                    or language.form(text.spell(position, position + 1)) == headword.word
                ):
                    return number
        return None

    found = defaultdict(list)
    for position, end in pairwise(text.starts.tolist()):
        while position < end:
            if terms[position] in to_try and (match := entry_at(position, end)) is not None:
                found[match].append(position)
                position += len(headwords[match].terms)
            else:
                position += 1
    return found
