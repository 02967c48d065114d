"""Choose the lemma that suits a form's tag.

Candidates come from the dictionary, and from the edits that made lemmas of forms with the same
ending in the treebank. One wins by how usual its edit is, and how well it fits the tag. It must
be a known word, or the head of a compound must be; otherwise the form is its own lemma.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from math import log
from operator import eq, mul

from lexbuilder.grammar.model import Edit, Model
from lexbuilder.grammar.readings import LONGEST_ABBREVIATION
from lexbuilder.grammar.tags import CLASSES
from lexbuilder.grammar.word_list import Case, Trait, sure_genders
from lexbuilder.records.grammar import AUXILIARY
from lexbuilder.text.language import Language

LONGEST_SUFFIX = 5
# Beside the slots, `Model.edits` counts under this name the parts of speech of lemmas.
LEMMA_PARTS = "lemma"
NAME = "proper-noun"
# A longer suffix's counts are smoothed by this many from the next shorter one.
_SMOOTHING = 3
_LEAST_SHARE = 0.002
_SHORTEST_USUAL_LEMMA = 3
# A form that the dictionary lacks takes only a usual edit.
_USUAL_SHARE = 0.1
_INFINITIVE = 1 + CLASSES.index("verb inf")
_PLURAL_ABBREVIATION = re.compile(r"\w*[A-Z]\w*[A-Z0-9]s")  # As in RNAs, CoVs and MP3s.


@cache
def slot_of(tag: str) -> str:
    """Forms of one slot make their lemmas alike. It is "" for words that are left as they are.

    >>> [slot_of(tag) for tag in ("noun f pl", "noun m", "verb pp", "adverb")]
    ['noun pl', 'noun', 'verb pp', '']
    """
    part, *features = tag.split() or [""]
    if part == "noun":
        return "noun pl" if "pl" in features else part
    if part in ("verb", AUXILIARY):
        return " ".join(["verb", *(one for one in features if f"verb {one}" in CLASSES)])
    return part if part in ("adjective", NAME) else ""


def edit_between(form: str, lemma: str) -> Edit:
    """
    >>> edit_between("leaves", "leaf")
    'ves>f'
    """
    return ">".join(endings_of(form, lemma))


def endings_of(form: str, other: str) -> tuple[str, str]:
    """What is left of each after the start that they share."""
    kept = sum(takewhile(bool, map(eq, form, other)))
    return form[kept:], other[kept:]


def lemmas_of(
    language: Language, model: Model, spellings: Sequence[str], tags: Sequence[str]
) -> list[str]:
    chooser, chosen, found = Chooser(model), defaultdict[str, dict[str, str]](dict), []
    for spelling, tag in zip(spellings, tags, strict=True):
        written, slot = spelling.strip(), slot_of(tag)
        lemma = form = language.lower(written) if tag else ""
        if slot in ("noun", NAME) and written.isupper() and not chooser.is_ordinary(form):
            lemma = language.level(written)
        elif written[-1:] == "s" and _PLURAL_ABBREVIATION.fullmatch(written):
            lemma = written[:-1]
        elif slot:
            lemma = model.exceptions.get(slot, {}).get(form) or chosen[slot].get(form, "")
            if not lemma:
                lemma = chosen[slot][form] = chooser.choose(form, slot)
            if slot.startswith(("noun", NAME)) and language.capitalises_nouns:
                lemma = _cased_like(lemma, language.level(written))
        found.append(lemma)
    return found


def _cased_like(lemma: str, written: str) -> str:
    """A word keeps its own capitals, such as those of PostgreSQL, unless it is shouted."""
    if not written.isupper() and written.lower().startswith(lemma):
        lemma = written[: len(lemma)]
    return lemma[:1].upper() + lemma[1:]


class Chooser:
    def __init__(self, model: Model) -> None:
        self._words, self._edits, self._weights = model.words, model.edits, model.lemma_weights
        profiles = model.words.profiles
        self._first, self._second, self._cases = (
            profiles[:, trait].tobytes()
            for trait in (Trait.FIRST_CLASS, Trait.SECOND_CLASS, Trait.CASE)
        )
        self._genders = sure_genders(profiles).tobytes()
        self._shares: dict[tuple[str, str], dict[Edit, float]] = {}

    def is_ordinary(self, form: str) -> bool:
        """Whether, in capitals, it is a shouted word and not an abbreviation."""
        case = self._cases[self._words.place.get(form, -1)]
        return len(form) > LONGEST_ABBREVIATION and case not in (0, Case.UPPER)

    def choose(self, form: str, slot: str) -> str:
        words = self._words
        if slot == NAME:
            return self._best(form, slot) if form in words.place else form
        row = words.place.get(form, -1)
        is_listed, classes = self._cases[row], self._classes(row)
        if is_listed & Case.LOWER and not words.lemmas[row, 0]:
            # It is a lemma, and stays one under an unlikely tag, or as the noun of beim Speichern.
            is_unlikely = _fitting_classes(slot).isdisjoint(classes) and slot != "noun pl"
            if is_unlikely or (slot == "noun" and _INFINITIVE in classes):
                return form
        lemma = self._best(form, slot)
        if lemma != form or is_listed or (row := words.head(form)) < 0:
            return lemma
        head = words.forms[row]
        fits = not _fitting_classes(slot).isdisjoint(self._classes(row))
        return form.removesuffix(head) + self._best(head, slot) if fits else form

    def _best(self, form: str, slot: str) -> str:
        shares = self.candidates(form, slot)
        if len(shares) == 1:
            return form
        if not (weights := self._weights.get(slot)):  # The treebank had no lemmas to learn from.
            return form if slot == NAME else [*shares][1]

        def score(lemma: str) -> tuple[float, str]:
            return sum(map(mul, weights, self.merits(form, slot, lemma, shares[lemma]))), lemma

        return max(shares, key=score)

    def candidates(self, form: str, slot: str) -> dict[str, float]:
        """The form itself and its possible lemmas, each with the share of its edit."""
        words, shares, fitting = self._words, {form: 0.0}, _fitting_classes(slot)
        if slot == "adjective":  # Many are nouns as well, and more often so.
            fitting |= _fitting_classes("noun")
        row = words.place.get(form, -1)
        if self._cases[row]:
            shares |= {words.forms[row + step]: 0.0 for step in words.lemmas[row].tolist()}
        for edit, share in self._edit_shares(slot, form[-LONGEST_SUFFIX:]).items():
            old, _, new = edit.partition(">")
            if form.endswith(old):
                lemma = form.removesuffix(old) + new
                other = words.place.get(lemma, -1)
                # What the dictionary has goes only to what it has, and can be of this slot.
                fits = self._cases[other] and not fitting.isdisjoint(self._classes(other))
                if not self._cases[row]:
                    fits = (
                        other >= 0 and share > _USUAL_SHARE and len(lemma) >= _SHORTEST_USUAL_LEMMA
                    )
                if lemma in shares or fits:
                    shares[lemma] = share
        return shares

    def _classes(self, row: int) -> tuple[int, int]:
        return self._first[row], self._second[row]

    def changes_gender(self, form: str, lemma: str) -> bool:
        genders = {self._genders[self._words.place.get(one, -1)] for one in (form, lemma)}
        return len(genders - {0}) > 1

    def merits(self, form: str, slot: str, lemma: str, share: float) -> list[float]:
        """What speaks for a candidate. Each slot has its own weights for these."""
        words, fitting = self._words, _fitting_classes(slot)
        row, other = words.place.get(form, -1), words.place.get(lemma, -1)
        parts = self._edit_shares(LEMMA_PARTS, lemma[-LONGEST_SUFFIX:])
        merits = [
            log(share + _LEAST_SHARE),
            log(parts.get(slot.split()[0], 0) + _LEAST_SHARE),
            lemma == form,
            self._first[other] in fitting,
            self._second[other] in fitting,
            self._cases[other] > 0,
            len(lemma) < _SHORTEST_USUAL_LEMMA,
            self.changes_gender(form, lemma),
        ]
        steps, own_steps = words.lemmas[row].tolist(), words.lemmas[other].tolist()
        for case, step, own in zip((Case.LOWER, Case.CAPITALISED), steps, own_steps, strict=True):
            is_given = bool(self._cases[row] & case) and row + step == other
            merits += [is_given and lemma == form, is_given and lemma != form]
            merits.append(bool(self._cases[other] & case) and not own)
        return merits

    def _edit_shares(self, slot: str, suffix: str) -> dict[Edit, float]:
        if (known := self._shares.get((slot, suffix))) is None:
            shorter = self._edit_shares(slot, suffix[1:]) if suffix else {}
            known = shorter
            if counts := self._edits.get(slot, {}).get(suffix):
                total = sum(counts.values()) + _SMOOTHING
                known = {
                    edit: share
                    for edit in shorter | counts
                    if (share := (counts.get(edit, 0) + _SMOOTHING * shorter.get(edit, 0)) / total)
                    >= _LEAST_SHARE
                }
            self._shares[slot, suffix] = known
        return known


@cache
def _fitting_classes(slot: str) -> frozenset[int]:
    """As profiles number them. An adjective's lemma may look like a participle."""
    part = slot.split()[0]
    also = {"verb": AUXILIARY, "adjective": "verb pp"}.get(part)
    return frozenset(n for n, one in enumerate(CLASSES, 1) if part == one.split()[0] or one == also)
