"""Guess how a new word inflects, from the known words that end as it does."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

_LONGEST_ENDING = 5
_FEWEST_MODELS, _MOST_MODELS = 3, 9

Forms = tuple[tuple[str, str], ...]


class Paradigm(NamedTuple):
    """Take `cut` letters off the lemma, and add the ending that goes with each form's name."""

    cut: int
    endings: Forms
    model: str


class Analogy:
    """`forms_of(lemma, kind)` names and spells a known word's forms, if it is of that kind.

    >>> plural = lambda word, kind: (("sg", word), ("pl", word[:-1] + "ces"))
    >>> Analogy(["luz", "paz", "vez"], plural).guess("tapiz", "noun")
    Paradigm(cut=1, endings=(('sg', 'z'), ('pl', 'ces')), model='luz')
    """

    def __init__(self, lemmas: Iterable[str], forms_of: Callable[[str, str], Forms]) -> None:
        self._forms_of = cache(forms_of)
        # `cache` on a method would make a cycle, which is slow to collect with all that it holds.
        self._votes: dict[tuple[str, str], Paradigm | None] = {}
        self._ending_in: dict[str, list[str]] = defaultdict(list)
        for lemma in sorted(set(lemmas)):
            for length in range(1, min(len(lemma), _LONGEST_ENDING + 1)):
                self._ending_in[lemma[-length:]].append(lemma)

    def guess(self, word: str, kind: str) -> Paradigm | None:
        """By the longest ending whose words mostly agree."""
        return next(filter(None, (self._agreed(end, kind) for end in self._endings(word))), None)

    def is_typical(self, word: str, kind: str) -> bool:
        """Whether most of the words that end most like this one are of this kind."""
        alike = next((self._ending_in[ending] for ending in self._endings(word)), [])
        alike = alike[:: max(len(alike) // _MOST_MODELS, 1)]
        return sum(bool(self._forms_of(lemma, kind)) for lemma in alike) > len(alike) / 2

    def _endings(self, word: str) -> list[str]:
        """Those that enough words have, longest first."""
        endings = (word[-length:] for length in range(min(len(word), _LONGEST_ENDING), 0, -1))
        return [one for one in endings if len(self._ending_in.get(one, [])) >= _FEWEST_MODELS]

    def _agreed(self, ending: str, kind: str) -> Paradigm | None:
        if (ending, kind) not in self._votes:
            self._votes[ending, kind] = self._vote(ending, kind)
        return self._votes[ending, kind]

    def _vote(self, ending: str, kind: str) -> Paradigm | None:
        votes: Counter[tuple[int, Forms]] = Counter()
        models: dict[tuple[int, Forms], str] = {}
        for lemma in self._ending_in[ending]:
            if forms := self._forms_of(lemma, kind):
                stem = len(os.path.commonprefix([lemma, *(form for _, form in forms)]))  # noqa: RUF071
                vote = len(lemma) - stem, tuple((name, form[stem:]) for name, form in forms)
                votes[vote] += 1
                models.setdefault(vote, lemma)
                if votes.total() == _MOST_MODELS:
                    break
        if votes.total() < _FEWEST_MODELS:
            return None
        [((cut, endings), count)] = votes.most_common(1)
        agreed = count > votes.total() / 2 and cut <= len(ending)
        return Paradigm(cut, endings, models[cut, endings]) if agreed else None
