"""Tell which pairs of a parallel text are not translations of each other.

Each pair is judged by its lengths, and by whether its words meet the words that they are linked to
in other pairs. Its own links are left out, since an aligner finds some in any two sentences.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.translation.alignment_table import Table, find_slot, make_table
from lexbuilder.records.arrays import Flags, Floats, Ints
from lexbuilder.records.links import Links, Sentences
from lexbuilder.records.stretches import stretches
from lexbuilder.workers import Workers

_PAIRS_A_BLOCK = 20_000
_TOKENS_JUDGED = 150
# Fewer do not show what is usual.
_FEWEST_PAIRS = 20
# A word's usual translations are never certain, and one link to another word proves little.
_ADDED_OCCURRENCES = 1.0
_DISCOUNT = 0.6
_RELIABILITY = 0.8
# A name or number that both sides spell alike counts as linked so many times.
_SAME_SPELLING = 1.3
_SHORT_CHARACTERS = 15
_LENGTH_SPREAD, _LEAST_SPREAD = 0.13, 0.05
_ODD_LENGTHS = 0.05
_SLIPS = (-3, -2, -1, 1, 2, 3)
# In log odds: the cost of the first misaligned pair of a run and of each next; likewise for a slip.
_FIRST, _NEXT = 2.0, 0.7
_SLIP_FIRST, _SLIP_NEXT = 12.0, 0.2
# The links of misaligned pairs mislead, so where many are found the rest are judged again,
# and with more doubt.
_ROUNDS, _SETTLED, _DOUBT_IF_ALL = 4, 0.02, 4.0


class Side(NamedTuple):
    sentences: Sentences
    characters: Ints


def misaligned(source: Side, target: Side, links: Links, twins: Ints, workers: Workers) -> Flags:
    """`twins` has, for each source word, the target word of the same spelling or -1.

    Neighbouring sentences share a topic, so where one side has slipped, the words of a pair look
    related. Such a run shows in that each sentence fits another's translation better than its own.
    Time is O(pairs × source length × target length).
    """
    if len(source.characters) < _FEWEST_PAIRS:
        return np.zeros(len(source.characters), bool)
    ours, theirs = (np.log(side.characters + _SHORT_CHARACTERS) for side in (source, target))
    by_chance = max(float(np.sqrt((ours.var() + theirs.var()) / 2)), _LEAST_SPREAD)

    def by_length(shift: int, spread: float) -> Floats:
        """The log odds that each sentence is rendered so many places further on."""
        gaps = np.abs(np.roll(theirs, -shift) - ours - np.median(theirs - ours))
        wider = max(by_chance, spread)
        ratio = wider / spread * np.exp(gaps / wider - gaps / spread)
        return np.log((1 - _ODD_LENGTHS) * ratio + _ODD_LENGTHS)

    def by_words(shift: int) -> Floats:
        def judge(block: tuple[int, int]) -> Floats:
            return _judge(source.sentences, target.sentences, trusted, *block, shift, usage)

        blocks = pairwise([*range(0, len(ours), _PAIRS_A_BLOCK), len(ours)])
        return np.concatenate(list(workers.spread(judge, blocks)))

    # Sentences that are all of about one length must be compared more finely.
    fine = min(_LENGTH_SPREAD, by_chance / 2)
    gains = {shift: by_length(shift, fine) - by_length(0, fine) - _SLIP_NEXT for shift in _SLIPS}
    suspect = {shift: stretches(gain, _SLIP_FIRST) for shift, gain in gains.items()}
    found = np.any(list(suspect.values()), axis=0)
    for _ in range(_ROUNDS):
        trusted, distrusted = links.of_pairs(~found), found.sum()
        usage = _usage(source.sentences, target.sentences, trusted, twins)
        as_given = by_words(0)
        doubt = _DOUBT_IF_ALL * found.mean() - _NEXT
        found = stretches(doubt - as_given - by_length(0, _LENGTH_SPREAD), _FIRST)
        for shift in (shift for shift in _SLIPS if suspect[shift].any()):
            found |= stretches(gains[shift] + by_words(shift) - as_given, _SLIP_FIRST)
        if found.sum() - distrusted <= _SETTLED * len(found):
            break
    return found


class _Usage(NamedTuple):
    """How often each two words are linked; and for each side's words, their uses and links."""

    table: Table
    seen: Ints
    totals: Floats


def _usage(source: Sentences, target: Sentences, links: Links, twins: Ints) -> _Usage:
    words = int(max(target.words.max(), twins.max(), len(twins))) + 1
    sizes = np.diff(links.bounds)
    keys = source.words[np.repeat(source.starts[:-1], sizes) + links.source].astype(np.int64)
    keys *= words
    keys += target.words[np.repeat(target.starts[:-1], sizes) + links.target]
    keys, counts = np.unique(keys, return_counts=True)
    alike = np.flatnonzero(twins >= 0)
    keys, merged = np.unique(np.append(keys, alike * words + twins[alike]), return_inverse=True)
    weights = np.bincount(merged, np.append(counts, [_SAME_SPELLING] * len(alike))) - _DISCOUNT
    ours, theirs = (end.astype(np.int32) for end in np.divmod(keys, words))
    return _Usage(
        make_table(ours, theirs, np.c_[weights, weights].astype(np.float32), words),
        np.stack([np.bincount(side.words, minlength=words) for side in (source, target)]),
        np.stack([np.bincount(end, weights, words) for end in (ours, theirs)]).astype(np.float64),
    )


@kernel
def _judge(
    source: Sentences,
    target: Sentences,
    links: Links,
    first: int,
    last: int,
    shift: int,
    usage: _Usage,
) -> Floats:
    """The log odds of a translation, in which a word may bring one of its usual renderings."""
    rows, keys, counts = usage.table
    seen, totals = usage.seen, usage.totals
    evidence, own = np.zeros(last - first), np.zeros(len(keys), np.int32)
    shape = 2, _TOKENS_JUDGED + 1
    found, withheld, chance = np.empty(shape), np.empty(shape), np.empty(shape)
    for pair in range(first, last):
        other = (pair + shift) % (len(target.starts) - 1)
        left = source.words[source.starts[pair] : source.starts[pair + 1]]
        right = target.words[target.starts[other] : target.starts[other + 1]]
        own_slots = np.empty(0 if shift else links.bounds[pair + 1] - links.bounds[pair], np.int64)
        for n in range(len(own_slots)):
            link = links.bounds[pair] + n
            word = left[links.source[link]]
            own_slots[n] = find_slot(keys, rows[word], rows[word + 1], right[links.target[link]])
            own[own_slots[n]] += 1
        part = min(_TOKENS_JUDGED / max(len(left), len(right)), 1.0)
        lengths = int(len(left) * part), int(len(right) * part)
        for side in range(2):
            words, size = (right, len(target.words)) if side else (left, len(source.words))
            for i in range(lengths[side]):
                found[side, i] = withheld[side, i] = 0
                chance[side, i] = seen[side, words[i]] * lengths[side] / size
        for i in range(lengths[0]):
            for j in range(lengths[1]):
                slot = find_slot(keys, rows[left[i]], rows[left[i] + 1], right[j])
                count = counts[slot, 0]
                if count > 0:
                    elsewhere = max(count - own[slot], 0)
                    found[0, i] += elsewhere / chance[1, j]
                    found[1, j] += elsewhere / chance[0, i]
                    withheld[0, i] += count - elsewhere
                    withheld[1, j] += count - elsewhere
        for slot in own_slots:
            own[slot] = 0
        for side in range(2):
            words = right if side else left
            for i in range(lengths[side]):
                usual = max(totals[side, words[i]] - withheld[side, i], 0)
                scale = _RELIABILITY / (max(seen[side, words[i]] - 1, usual) + _ADDED_OCCURRENCES)
                evidence[pair - first] += np.log(1 + scale * (found[side, i] - usual)) / 2
    return evidence
