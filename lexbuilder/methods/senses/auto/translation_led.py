"""Where most contexts are translated, find the senses from their translations."""

from itertools import combinations

import numpy as np

from lexbuilder.methods.contexts.windows import NEAR
from lexbuilder.methods.senses import kmeans
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.records.arrays import Flags, Floats, Ints
from lexbuilder.records.vocabulary import PARTS, Shape

# With this share of the contexts translated, the translations alone say where senses part.
_MOSTLY = 0.3
_HARDLY = 0.1
_FEWEST_TO_CONFIRM = 3
_LEAST_SHARE_TO_CONFIRM = 0.35
_LEAST_SHARE_OF_TRANSLATION = 0.03
_FEWEST_OF_TRANSLATION = 4
_MOST_TRANSLATIONS = 12
_RIDGE = 1.0
# The area under the ROC curve from which two translations are senses, at granularity 0 and 1.
_AREAS = (0.96, 0.7)
_STANDARD_ERRORS = 1.5
_EVEN_LIKENESS = 0.45
_WEIGHT_OF_MEANING = 0.5
_MOST_BY_MEANING = 0.15
_DOUBT_OF_UNKNOWN = 0.05


def is_mostly_translated(translated: Ints) -> bool:
    return bool(translated.any(axis=1).mean() >= _MOSTLY)


def can_lead(translated: Ints, group: Ints, is_sense: Flags) -> bool:
    """Not if the contexts show a sense that the parallel text lacks. It would be lost."""
    shown = np.bincount(group, translated.any(axis=1), len(is_sense))
    is_lacking = shown < _HARDLY * np.bincount(group, minlength=len(is_sense))
    return is_mostly_translated(translated) and not (is_lacking & is_sense).any()


def with_commands(parts: Ints, shapes: Ints, translated: Ints) -> Ints:
    """A tagger takes many a verb that opens a message for a noun. Its translation shows it."""
    verb = PARTS.index("verb")
    became_verb = ((translated > 0) & (translated % len(PARTS) == verb)).any(axis=1)
    opens = shapes[:, NEAR - 1] >= Shape.OPENER
    return np.where(became_verb & opens & (parts == PARTS.index("noun")), verb, parts)


def confirmed_parts(parts: Ints, translated: Ints) -> tuple[bool, Flags]:
    """Whether translations show parts of speech, and which of the tagged ones they bear out."""
    shown = translated % len(PARTS)
    if not (is_mostly_translated(translated) and shown.any()):
        return False, np.zeros(len(PARTS), bool)
    known = np.bincount(parts, shown.any(axis=1), len(PARTS))
    same = np.bincount(parts, (shown == parts[:, None]).any(axis=1), len(PARTS))
    confirmed = same >= np.maximum(_FEWEST_TO_CONFIRM, _LEAST_SHARE_TO_CONFIRM * known)
    if not confirmed.any():  # The tagger may be mostly wrong, and right now and then.
        votes = np.bincount(shown[shown > 0], minlength=len(PARTS))
        confirmed = (same > 0) & (votes >= max(_FEWEST_TO_CONFIRM, 0.8 * votes.sum()))
    return True, confirmed


def is_same_word(ours: Ints, theirs: Ints) -> bool:
    """Whether our contexts mostly take translations that theirs often do, or have hardly any."""
    if not (is_mostly_translated(ours) and is_mostly_translated(theirs)):
        return False
    own, (others, counts) = ours[ours > 0], np.unique(theirs[theirs > 0], return_counts=True)
    usual = others[counts >= _LEAST_SHARE_TO_CONFIRM * counts.max(initial=0)]
    return int((~np.isin(own, usual)).sum()) < max(_FEWEST_TO_CONFIRM, len(own) / 2)


def of_part(translated: Ints, part: int) -> Ints:
    """Without the translations of another part of speech, which tell of syntax and not of sense."""
    shown = translated % len(PARTS)
    if not part and shown.any():
        part = int(np.bincount(shown[shown > 0]).argmax())
    return translated * (((shown == part) | (shown == 0)) & (translated > 0))


def senses_by_translation(
    vectors: Floats, translated: Ints, meanings: Floats, smallest: float, granularity: float
) -> Ints:
    """Each context's sense. Translations are synonyms unless their contexts tell them apart.

    A ridge regression predicts each context's translation from all the other contexts. Those
    that it confuses are joined by average link. Time is O(contexts × dimensions²).
    """
    sense_of = np.zeros(len(vectors), np.int64)
    least_area = float(np.interp(granularity, [0, 1], _AREAS))
    for target, keys in enumerate(translated.T):
        for sense in range(sense_of.max() + 1):
            rows = np.flatnonzero(sense_of == sense)
            parts = _parts(vectors[rows], keys[rows], meanings[rows, target], smallest, least_area)
            sense_of[rows] = np.where(parts, sense_of.max() + parts, sense)
    return sense_of


def _parts(
    vectors: Floats, keys: Ints, meanings: Floats, smallest: float, least_area: float
) -> Ints:
    found, counts = np.unique(keys[keys != 0], return_counts=True)
    fewest = max(_FEWEST_OF_TRANSLATION, _LEAST_SHARE_OF_TRANSLATION * counts.sum())
    order = np.argsort(-counts, kind="stable")[
        : min(np.count_nonzero(counts >= fewest), _MOST_TRANSLATIONS)
    ]
    if len(order) < 2:
        return np.zeros(len(keys), np.int64)
    takes = keys[:, None] == found[order]
    known = takes.any(axis=1)
    scores = _held_out_scores(vectors, known, takes[known])
    areas = _areas(scores[known], takes[known].argmax(axis=1), len(order))
    # What else they translate tells too: company and commitment are unlike, matter and issue not.
    meant = unit(takes.T.astype(np.float32) @ meanings)
    is_known = np.abs(meant).sum(axis=1) > 0
    unlike = np.clip(
        _WEIGHT_OF_MEANING * (_EVEN_LIKENESS - meant @ meant.T), -_MOST_BY_MEANING, _MOST_BY_MEANING
    )
    areas += np.where(np.outer(is_known, is_known), unlike, -_DOUBT_OF_UNKNOWN)
    groups = _joined(areas, counts[order], smallest * known.mean(), least_area)
    members = np.eye(groups.max() + 1)[groups]
    # A line with a rare translation, or none, goes with the sense that its context predicts.
    return kmeans.renumber(
        np.where(known, groups[takes.argmax(axis=1)], (scores @ members).argmax(axis=1))
    )


def _held_out_scores(vectors: Floats, known: Flags, takes: Flags) -> Floats:
    """Shape (contexts, translations). A context's own translation plays no part in its row."""
    features = np.column_stack(
        [vectors - vectors[known].mean(axis=0), np.ones(len(vectors), np.float32)]
    )
    own, wanted = features[known], takes.astype(np.float32)
    spread = np.linalg.solve(own.T @ own + _RIDGE * np.eye(own.shape[1], dtype=np.float32), own.T)
    scores = features @ (spread @ wanted)
    leverage = np.einsum("ij,ji->i", own, spread)[:, None]
    scores[known] = (scores[known] - leverage * wanted) / (1 - leverage)
    return scores


def _areas(scores: Floats, labels: Ints, count: int) -> Floats:
    """For each two translations, the chance that the scores order their contexts rightly.

    What few contexts could show by chance is taken off.
    """
    areas, sizes = np.full((count, count), 0.5), np.bincount(labels)
    own = [scores[labels == label] / sizes for label in range(count)]
    for a, b in combinations(range(count), 2):
        ours, theirs = (own[side][:, a] - own[side][:, b] for side in (a, b))
        area = np.searchsorted(np.sort(theirs), ours).mean() / len(theirs)
        error = np.sqrt(max(area * (1 - area), 0.04) / min(sizes[a], sizes[b]))
        areas[a, b] = areas[b, a] = area - _STANDARD_ERRORS * error
    return areas


def _joined(areas: Floats, sizes: Ints, smallest: float, least_area: float) -> Ints:
    """Each translation's group. One that is too small for a sense joins its nearest."""
    groups: Ints = np.arange(len(sizes))
    while groups.max():
        members = np.eye(groups.max() + 1)[groups] * sizes[:, None]
        totals = members.sum(axis=0)
        between = members.T @ areas @ members / np.outer(totals, totals)
        np.fill_diagonal(between, np.inf)
        a, b = np.unravel_index(between.argmin(), between.shape)
        if between[a, b] >= least_area:
            if totals.min() >= smallest:
                break
            a, b = totals.argmin(), between[totals.argmin()].argmin()
        groups = kmeans.renumber(np.where(groups == max(a, b), min(a, b), groups))
    return groups
