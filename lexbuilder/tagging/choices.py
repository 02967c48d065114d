"""Choose the sense and translation of new occurrences, within people's decisions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lexbuilder.db.senses import StoredSense
from lexbuilder.methods.contexts.embedder import Embedder
from lexbuilder.methods.contexts.windows import Contexts
from lexbuilder.methods.senses.placer import Placer
from lexbuilder.methods.translation import chooser
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.grammar import agrees
from lexbuilder.records.models import ChooserModel
from lexbuilder.records.results import Basis, ReviewStatus, Translation
from lexbuilder.senses.stored_models import ModelledEntry
from lexbuilder.text.language import Language

# An approved sense wins a close call.
_WEIGHT = {ReviewStatus.APPROVED: 3.0, ReviewStatus.PROPOSED: 1.0, ReviewStatus.REJECTED: 0.0}
_SENSE_WEIGHT = 0.2
_LEAST_SHARE = 0.05
_MISTAGGED = 0.02
_EXPRESSIONS = ("verb", "adverb", "preposition")
_TINY = 1e-300


class Chosen(NamedTuple):
    """`chances` has the probability of each of the entry's senses."""

    sense: StoredSense
    confidence: float
    translation: str | None
    translation_confidence: float | None
    chances: Floats


class Options(NamedTuple):
    """What can be chosen for one entry. For each sense, `counts` has a number for each of `texts`:
    0 if the sense does not offer it, and else one more than the corpus's count. `offers` has each
    sense's translations, and `bans` those that are forbidden whatever the sense.
    """

    entry: ModelledEntry
    texts: list[str]
    counts: list[list[int]]
    chooser: ChooserModel | None
    offers: dict[int, list[Translation]]
    bans: list[str]

    @classmethod
    def of(
        cls,
        entry: ModelledEntry,
        offers: Mapping[int, list[Translation]],
        model: ChooserModel | None,
        approved_only: bool,
    ) -> "Options":
        offers = {sense.number: offers.get(sense.number, []) for sense in entry.senses}
        own = [_open(offers[sense.number], approved_only) for sense in entry.senses]
        texts = list({text: None for of_sense in own for text in of_sense})
        is_usable = model and model.representation == entry.key and max(map(len, own)) > 1
        counts = [[of_sense.get(text, 0) for text in texts] for of_sense in own]
        banning = (s for s in entry.senses if s.status == ReviewStatus.REJECTED and not s.weight)
        bans = [one.translation for s in banning for one in offers[s.number] if one.forbidden]
        return cls(entry, texts, counts, model if is_usable else None, offers, bans)

    @property
    def is_approved(self) -> bool:
        return any(sense.status == ReviewStatus.APPROVED for sense in self.entry.senses)

    @property
    def is_abbreviation(self) -> bool:
        return any(sense.headword.isupper() for sense in self.entry.senses)

    def heirs(self) -> Floats:
        """Shape (senses, senses): where the chance of each sense goes.

        An imported term that matched no sense of the corpus has no contexts to compete with. It
        takes the uses of the senses that nobody has reviewed, since people approved it.
        """
        senses, heirs = self.entry.senses, np.eye(len(self.counts))
        waiting = [
            place
            for place, (sense, own) in enumerate(zip(senses, self.entry.candidates, strict=True))
            if sense.is_imported and sense.status == ReviewStatus.APPROVED and not own.model.sizes
        ]
        for place, sense in enumerate(senses if waiting else []):
            fitting = [
                at for at in waiting if agrees(senses[at].part_of_speech, sense.part_of_speech)
            ]
            if fitting and not sense.is_reviewed:
                heirs[place] = np.bincount(fitting, minlength=len(senses)) / len(fitting)
        return heirs

    def precedence(self, approved_only: bool) -> int:
        """Where entries overlap, an approved one wins, but nothing is taken out of an expression or
        a hyphenated word. It is 0 for an entry that has no sense to give.
        """
        statuses = {sense.status for sense in self.entry.senses}
        if self.is_approved or (self.bans and approved_only):
            return 2
        if statuses == {ReviewStatus.REJECTED}:
            return 0
        is_phrase = self.entry.current.headword.basis == Basis.PHRASE
        is_word = " " not in self.entry.current.word  # As MERS-CoV is.
        if is_phrase and (is_word or self.entry.senses[0].part_of_speech in _EXPRESSIONS):
            return 2
        return 0 if approved_only else 1

    @property
    def needs_context(self) -> bool:
        is_fitted = any(one.model.sizes for one in self.entry.candidates)
        return is_fitted and (self.chooser is not None or len(self.counts) > 1)

    @property
    def shape(self) -> tuple[int, int, int, bool]:
        """Entries of one shape are decided together."""
        key = self.entry.key if self.needs_context else 0
        return key, len(self.counts), len(self.texts), self.chooser is not None


def by_context(
    options: Sequence[Options], entry: Ints, embedder: Embedder, contexts: Contexts
) -> tuple[Floats, Floats | None]:
    """The chances of each context's senses, and of its translations if there is a chooser."""
    language = Language(options[0].entry.current.language)
    candidates = [one.entry.candidates for one in options]
    senses, vectors = Placer(embedder, candidates, not language.capitalises_nouns)(contexts, entry)
    if not (models := [one.chooser for one in options if one.chooser]):
        return senses, None
    wanted = [one.texts for one in options]
    odds = chooser.log_odds(embedder, models, wanted, contexts, vectors, entry).astype(np.float64)
    return senses, np.exp(odds - odds.max(axis=1, keepdims=True))


def by_share(
    options: Sequence[Options], entry: Ints, tags: list[str]
) -> tuple[Floats, Floats | None]:
    """With no models, the likelier sense has the use's part of speech, or else is the commoner."""
    shares = np.array([[_share(sense) for sense in one.entry.senses] for one in options])[entry]
    if shares.shape[1] > 1:
        fits = [
            [agrees(tag, sense.part_of_speech) for sense in options[own].entry.senses]
            for own, tag in zip(entry.tolist(), tags, strict=True)
        ]
        shares = shares * np.where(fits, 1, _MISTAGGED)
    return _as_shares(shares), None


def choose(
    options: Sequence[Options],
    entry: Ints,
    senses: Floats,
    texts: Floats | None,
    approved_only: bool,
) -> list[Chosen | None]:
    """With `approved_only`, an occurrence whose sense is not approved gets no choice at all."""
    weights = np.array([[_WEIGHT[s.status] for s in one.entry.senses] for one in options])[entry]
    # A last column, which no sense offers, serves the entries that have no translation.
    counts = np.pad(np.array([one.counts for one in options], np.float32), ((0, 0), (0, 0), (0, 1)))
    allowed, rows = counts > 0, np.arange(len(entry))
    if senses.shape[1] > 1:
        senses = np.einsum("ns,nst->nt", senses, np.array([one.heirs() for one in options])[entry])
    # What speaks for a rejected sense goes to no other, and lowers the confidence.
    unrejected = (senses * (weights > 0)).sum(axis=1)
    senses = _as_shares((senses + _TINY) * weights)
    likeliest = senses.argmax(axis=1)
    if texts is None:
        fits = np.einsum("ns,nst->nt", senses, _as_shares(counts)[entry])
    else:
        # A translation that fits the context well speaks for its sense, in a close call.
        support = np.einsum("ns,nst->nt", senses, allowed[entry]) ** _SENSE_WEIGHT
        fits = np.pad(texts + _TINY, ((0, 0), (0, 1))) * support
    # A sense with no translation to offer is never passed over for that.
    fits = _as_shares(fits * allowed[entry, likeliest].any(axis=1, keepdims=True))
    text_of, text_sure = fits.argmax(axis=1), fits.max(axis=1).round(3)
    offering = (senses * allowed[entry, :, text_of]).argmax(axis=1)
    sense_of = np.where(text_sure, offering, likeliest)
    sure = (senses[rows, sense_of] * unrejected).round(3)
    least = _WEIGHT[ReviewStatus.APPROVED if approved_only else ReviewStatus.PROPOSED]
    kept = (weights[rows, sense_of] >= least) & ((unrejected > 0.5) | (not approved_only))
    columns = entry, kept, sense_of, sure, text_of, text_sure
    return [
        Chosen(
            options[own].entry.senses[sense],
            confidence,
            options[own].texts[text] if chance else None,
            chance or None,
            senses[row],
        )
        if is_kept
        else None
        for row, (own, is_kept, sense, confidence, text, chance) in enumerate(
            zip(*(column.tolist() for column in columns), strict=True)
        )
    ]


def _share(sense: StoredSense) -> float:
    """A sense that only records a forbidden pair is no rival."""
    return sense.weight or (_TINY if sense.status == ReviewStatus.REJECTED else _LEAST_SHARE)


def _open(own: Sequence[Translation], approved_only: bool) -> dict[str, int]:
    """A sense's approved translations, or failing those its proposed ones.

    One that people put first and the corpus never shows cannot be weighed, and is always taken.
    """
    chosen = [one for one in own if one.status == ReviewStatus.APPROVED]
    if not chosen and not approved_only:
        chosen = [one for one in own if one.status == ReviewStatus.PROPOSED]
    weighed = chosen if chosen and chosen[0].count else chosen[:1]
    return {one.translation: one.count + 1 for one in weighed}


def _as_shares(weights: Floats) -> Floats:
    """A row of zeros stays as it is."""
    totals = weights.sum(axis=-1, keepdims=True)
    return weights / np.where(totals > 0, totals, 1)
