"""Cut long pairs, such as whole paragraphs, into pieces that the word aligner can take.

Sentences are matched by their lengths, after Gale and Church (1993). Time and memory are
O(sentences × sentences) for each long pair.
"""

from typing import NamedTuple

import numpy as np

from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.translation.alignment_kernels import MAX_TOKENS
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.links import Links, Sentences

_LONG_TOKENS = 120
_SHORTEST_SENTENCE = 3
_MOST_SENTENCES = 1500
_MOST_JOINED = 4
# For each token, the variance of the difference between the lengths of two matching sentences.
_VARIANCE = 0.5
_JOINING_COST, _OMITTING_COST = 2.0, 6.0


class Pieces(NamedTuple):
    """The same words in shorter sentences. Pair k is the pieces `bounds[k] : bounds[k + 1]`."""

    source: Sentences
    target: Sentences
    bounds: Ints

    def rejoined(self, links: Links) -> Links:
        """The links between pieces, as links within the pairs."""
        if len(links.bounds) == len(self.bounds):
            return links
        first = np.repeat(self.bounds[:-1], np.diff(self.bounds))
        sizes = np.diff(links.bounds)
        places = (
            own + np.repeat((side.starts[:-1] - side.starts[first]).astype(np.uint16), sizes)
            for own, side in [(links.source, self.source), (links.target, self.target)]
        )
        return Links(links.bounds[self.bounds], *places)


def in_pieces(source: Sentences, target: Sentences, ends: tuple[Flags, Flags]) -> Pieces:
    """`ends` flags, for each side, the words that end a sentence."""
    sides = source, target
    long = np.flatnonzero(np.maximum(*(np.diff(side.starts) for side in sides)) > _LONG_TOKENS)
    cuts, counts = [np.empty((0, 2), np.int64)], np.ones(len(source.starts) - 1, np.int64)
    for pair in long.tolist():
        ours, theirs = (
            _sentence_starts(own[side.words[side.starts[pair] : side.starts[pair + 1]]])
            for own, side in zip(ends, sides, strict=True)
        )
        inside = _short_enough(_matched(ours, theirs))[1:-1]
        cuts.append(inside + np.array([side.starts[pair] for side in sides]))
        counts[pair] += len(inside)
    left, right = (
        side._replace(starts=np.sort(np.append(side.starts, own)))
        for side, own in zip(sides, np.concatenate(cuts).T, strict=True)
    )
    return Pieces(left, right, np.append(0, np.cumsum(counts)))


def _sentence_starts(is_end: Flags) -> Ints:
    """With the end of the last. A full stop soon after another is an abbreviation's."""
    shortest = max(_SHORTEST_SENTENCE, len(is_end) // _MOST_SENTENCES)
    starts = [0]
    for place in (np.flatnonzero(is_end[:-shortest]) + 1).tolist():
        if place - starts[-1] >= shortest:
            starts.append(place)
    return np.array([*starts, len(is_end)])


def _short_enough(cuts: Ints) -> Ints:
    """What has no sentence end to be cut at is cut evenly."""
    parts = -(-np.diff(cuts, axis=0).max(axis=1) // (MAX_TOKENS - 1))
    even = (
        np.linspace(first, last, count + 1).astype(np.int64)[1:]
        for first, last, count in zip(cuts[:-1], cuts[1:], parts.tolist(), strict=True)
    )
    return np.concatenate([cuts[:1], *even])


def _matched(ours: Ints, theirs: Ints) -> Ints:
    """Shape (cuts, 2): the places, from start to end, where both sides begin a sentence."""
    steps = np.zeros((len(ours), len(theirs), 2), np.int8)
    _best_steps(ours / ours[-1], theirs / theirs[-1], (ours[-1] + theirs[-1]) / 2, steps)
    path = [(len(ours) - 1, len(theirs) - 1)]
    while any(path[-1]):
        i, j = path[-1]
        path.append((i - int(steps[i, j, 0]), j - int(steps[i, j, 1])))
    return np.array([(ours[i], theirs[j]) for i, j in reversed(path)])


@kernel
def _best_steps(ours: Ints, theirs: Ints, tokens: float, steps: Ints) -> None:
    cost = np.full((len(ours), len(theirs)), np.inf)
    cost[0, 0] = 0
    for i in range(len(ours)):
        for j in range(len(theirs)):
            for a in range(min(i, _MOST_JOINED) + 1):
                for b in range(min(j, _MOST_JOINED) + 1):
                    if a + b == 0:
                        continue
                    one, other = ours[i] - ours[i - a], theirs[j] - theirs[j - b]
                    step = tokens * (one - other) ** 2 / (_VARIANCE * (one + other))
                    step += _JOINING_COST * (a + b - 2) if a * b else _OMITTING_COST
                    if cost[i - a, j - b] + step < cost[i, j]:
                        cost[i, j] = cost[i - a, j - b] + step
                        steps[i, j, 0], steps[i, j, 1] = a, b
