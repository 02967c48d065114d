"""Find many phrases in a text at once, in any inflection, with or without their hyphens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.terms.phrase_rules import GAP, HYPHEN, HYPHENS, NUMBER, TokenKinds
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import Vocabulary, numbers_of
from lexbuilder.workers import ALONE, Workers

_LONGEST_GAP = 3
_TOKENS_AT_ONCE = 1 << 20
_MOST_BRANCHES = 64


class Matches(NamedTuple):
    """Phrase `phrase` covers `length` tokens from `start`, but for `gap` after the first."""

    phrase: Ints
    start: Ints
    length: Ints
    gap: Ints

    def only(self, rows: Ints | Flags | slice) -> "Matches":
        return Matches._make(column[rows] for column in self)

    def bounds(self, phrases: int) -> Ints:
        """Phrase p has the rows from `bounds[p]` to `bounds[p + 1]`."""
        return np.searchsorted(self.phrase, np.arange(phrases + 1))


class Matcher:
    """A phrase has one or more paths of words in lower case. A token fits by its term or its form.

    The paths make a tree, so time follows the text's length and not the number of phrases.
    """

    def __init__(self, phrases: Sequence[Sequence[Sequence[str]]]) -> None:
        self._keys = {GAP: 0}
        steps: dict[tuple[int, int], int] = {}
        ends = set()
        for number, paths in enumerate(phrases):
            for path in paths:
                state = 0
                for word in (word for word in path if word not in HYPHENS):
                    key = self._keys.setdefault(word, len(self._keys))
                    state = steps.setdefault((state, key), len(steps) + 1)
                ends.add((state, number))
        # The root has an edge for every key, so that the first step needs no search.
        edges = {(0, key): 0 for key in self._keys.values()} | steps
        rows = sorted((*edge, to) for edge, to in edges.items())
        origins, self._edge_keys, self._next = np.array(rows, np.int64).T.copy()
        self._edges = np.searchsorted(origins, np.arange(len(steps) + 2))
        end_states, self._phrase = np.array(sorted(ends), np.int64).reshape(-1, 2).T
        self._ends = np.searchsorted(end_states, np.arange(len(steps) + 2))
        self._opens = np.append(self._next[: len(self._keys)] > 0, False)
        self._bound: tuple[Vocabulary, Ints, Flags] | None = None

    def find(
        self, text: Text, kinds: TokenKinds, positions: Ints | None = None, workers: Workers = ALONE
    ) -> Matches:
        """By phrase and then by start, the matches that begin anywhere or at these positions."""
        keys, opens = self._keys_in(text.vocabulary, kinds)
        tokens = np.asarray(text.tokens, np.int32)
        tree = self._edges, self._edge_keys, self._next, self._ends
        words = tokens, keys, kinds.classes, kinds.glued

        def match(starts: Ints) -> Ints:
            limits = text.starts[text.segment_of(starts) + 1].astype(np.int64)
            room = size = len(starts) // 4
            while size >= room:
                found = np.empty((room := 2 * size + 16, 4), np.int64)
                size = _match(starts, limits, words, tree, found)
            return found[:size].copy()

        def match_block(first: int) -> Ints:
            return match(first + np.flatnonzero(opens[tokens[first:][:_TOKENS_AT_ONCE]]))

        if positions is None:
            parts = list(workers.map(match_block, range(0, len(tokens) + 1, _TOKENS_AT_ONCE)))
        else:
            parts = [match(positions.astype(np.int64))]
        state, start, length, gap = np.concatenate(parts).T
        sizes = self._ends[state + 1] - self._ends[state]
        rows = np.repeat(np.arange(len(state)), sizes)
        within = np.arange(len(rows)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        every = Matches(
            self._phrase[self._ends[state][rows] + within], start[rows], length[rows], gap[rows]
        )
        every = every.only(np.lexsort((every.length, every.start, every.phrase)))
        is_first = (np.diff(every.start, prepend=-1) != 0) | (
            np.diff(every.phrase, prepend=-1) != 0
        )
        return every.only(is_first)

    def _keys_in(self, vocabulary: Vocabulary, kinds: TokenKinds) -> tuple[Ints, Flags]:
        """Each token's two keys, and whether a phrase may begin with it."""
        if (bound := self._bound) is None or bound[0] is not vocabulary:
            by_term = numbers_of(map(str.lower, vocabulary.terms), self._keys)
            by_form = numbers_of(kinds.forms, self._keys)
            keys = np.column_stack([by_term[vocabulary.term], by_form]).astype(np.int32)
            keys[keys == self._keys[GAP]] = -1
            keys[keys[:, 0] == keys[:, 1], 1] = -1
            bound = self._bound = (
                vocabulary,
                keys,
                self._opens[keys[:, 0]] | self._opens[keys[:, 1]],
            )
        return bound[1:]


def outermost(start: Ints, length: Ints) -> Flags:
    """Which of these spans lie within no longer one."""
    order = np.lexsort((-length, start))
    ends = (start + length)[order]
    reach = np.maximum.accumulate(np.append(-1, ends[:-1]))
    is_new = (np.diff(start[order], prepend=-1) != 0) | (np.diff(ends, prepend=-1) != 0)
    flags = np.empty(len(order), bool)
    flags[order] = (ends > reach)[is_new][np.cumsum(is_new) - 1]
    return flags


@kernel
def _match(
    starts: Ints,
    limits: Ints,
    words: tuple[Ints, Ints, Ints, Flags],
    tree: tuple[Ints, Ints, Ints, Ints],
    found: Ints,
) -> int:
    """Rows of state, start, length and gap. Returns their number, even if it is beyond the room."""
    (tokens, keys, classes, glued), (edges, edge_keys, following, ends) = words, tree
    waiting, size = np.zeros((_MOST_BRANCHES + 8, 3), np.int64), 0
    for row in range(len(starts)):
        start, limit = starts[row], limits[row]
        waiting[0, 0], waiting[0, 1], waiting[0, 2], count = 0, start, 0, 1
        while count:
            count -= 1
            state, place, gap = waiting[count, 0], waiting[count, 1], waiting[count, 2]
            joins = (
                place + 1 < limit and classes[tokens[place]] == HYPHEN and glued[tokens[place + 1]]
            )
            # SARS-CoV is no part of SARS-CoV-2.
            if (
                state
                and ends[state] < ends[state + 1]
                and not (joins and classes[tokens[place + 1]] == NUMBER)
            ):
                if size < len(found):
                    found[size, 0], found[size, 1] = state, start
                    found[size, 2], found[size, 3] = place - start, gap
                size += 1
            place += 1 if joins and state else 0
            for choice in range(3 if place < limit and count < _MOST_BRANCHES else 0):
                key = keys[tokens[place], choice] if choice < 2 else 0
                at, last = (edges[state], edges[state + 1]) if state else (key, key + 1)
                while last - at > 1:
                    middle = (at + last) // 2
                    at, last = (middle, last) if edge_keys[middle] <= key else (at, middle)
                if key < 0 or at == last or edge_keys[at] != key or not following[at]:
                    continue
                for skipped in range(_LONGEST_GAP + 1 if choice == 2 else 1):
                    if skipped and (
                        place + skipped >= limit or classes[tokens[place + skipped - 1]] >= HYPHEN
                    ):
                        break
                    waiting[count, 0], waiting[count, 2] = following[at], gap + skipped
                    waiting[count, 1] = place + (skipped if choice == 2 else 1)
                    count += 1
    return size
