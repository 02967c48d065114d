"""Name each paragraph by its tokens, so that an occurrence has one address in any database.

An occurrence's address is its paragraph's, plus its place in the paragraph. Decisions and JSON
exports rest on these numbers, so the way that they are made must never change.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.kernel import kernel
from lexbuilder.records.arrays import Flags, Ints

# So many bits are exact in JSON and JavaScript.
_BITS = 53
# With less of either in common, two files only happen to share a paragraph.
_LEAST_SHARED = 0.1
_PASSAGE_TOKENS = 8
_TOKENS_A_PASSAGE = 16


class Layout(NamedTuple):
    """For each paragraph of a corpus: its tokens, its file's number, and its pair's hash or 0."""

    sizes: Ints
    file: Ints
    pair: Ints


def paragraph_keys(spellings: Sequence[str], tokens: Ints, starts: Ints) -> Ints:
    """A hash of each paragraph's tokens, in which white space plays no part."""
    return _keys(_spelling_hashes(spellings), tokens, starts[:-1], starts[1:])


def passage_keys(spellings: Sequence[str], tokens: Ints, starts: Ints) -> tuple[Ints, Ints]:
    """Hashes of a few tokens each, and their paragraphs. The same text gives the same passages."""
    hashes = _spelling_hashes(spellings)
    firsts = np.union1d(starts[:-1], np.flatnonzero((hashes % _TOKENS_A_PASSAGE == 0)[tokens]))
    paragraph = np.searchsorted(starts, firsts, "right") - 1
    lasts = np.minimum(firsts + _PASSAGE_TOKENS, starts[paragraph + 1])
    return _keys(hashes, tokens, firsts, lasts), paragraph


def assign(keys: Ints, new: Layout, earlier: Sequence[tuple[Layout, Ints]]) -> Ints:
    """The addresses of a new corpus's paragraphs, given the layouts and addresses of the others.

    A copy of another file's paragraph takes that paragraph's address. A repeat within a file
    does not, and nor does a line that two unrelated files both have.

    >>> layout = Layout(np.ones(3), np.array([0, 0, 1]), np.zeros(3))
    >>> first, repeat, copy = assign(np.array([7, 7, 7]), layout, [])
    >>> bool(first == copy != repeat)
    True
    """
    in_file = mixed(keys, new.file)
    order = np.argsort(in_file, kind="stable")
    repeat = np.empty(len(keys), np.int64)
    repeat[order] = np.arange(len(keys)) - np.searchsorted(in_file[order], in_file[order])
    addresses = _address(keys, repeat)

    layouts = [*(layout for layout, _ in earlier), new]
    first_files = np.cumsum([0, *(layout.file.max() + 1 for layout in layouts)])
    file = np.concatenate([layout.file + first_files[n] for n, layout in enumerate(layouts)])
    sizes = np.concatenate([layout.sizes for layout in layouts])
    every = np.concatenate([*(held for _, held in earlier), addresses])
    own = np.arange(len(every) - len(keys), len(every))
    _, firsts, which = np.unique(every, return_index=True, return_inverse=True)
    holder = firsts[which[own]]
    repeated = holder != own

    def much_of_file(rows: Ints) -> Flags:
        totals = np.bincount(file, sizes)
        return np.bincount(file[rows], sizes[rows], len(totals)) >= _LEAST_SHARED * totals

    is_copy = much_of_file(own[repeated])[file[own]]
    is_copy |= much_of_file(np.unique(holder[repeated]))[file[holder]]
    if earlier and new.pair.any():
        is_copy |= np.isin(new.pair, np.concatenate([layout.pair for layout, _ in earlier]))
    of_file = np.zeros(new.file.max() + 1, np.int64)
    np.add.at(of_file, new.file, keys)
    apart = _address(keys, repeat + of_file[new.file])
    return np.where(repeated & ~is_copy, apart, addresses)


def first_holders(addresses: Sequence[Ints]) -> list[Flags]:
    """For each text, which paragraphs count: those whose address no earlier one has."""
    every = np.concatenate([np.empty(0, np.int64), *addresses])
    first = np.zeros(len(every), bool)
    first[np.unique(every, return_index=True)[1]] = True
    return np.split(first, np.cumsum([len(one) for one in addresses]))[:-1]


def mixed(keys: Ints, numbers: Ints) -> Ints:
    """One hash of each key and number, by SplitMix64 (Steele, Lea and Flood 2014)."""
    bits = keys.astype(np.uint64) + (numbers.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return (bits ^ bits >> np.uint64(31)).view(np.int64)


def _address(keys: Ints, numbers: Ints) -> Ints:
    return mixed(keys, numbers) & ((1 << _BITS) - 1)


def _spelling_hashes(spellings: Sequence[str]) -> Ints:
    written = map(str.encode, map(str.strip, spellings))
    return np.fromiter(map(zlib.crc32, written), np.uint32, len(spellings))


def _keys(hashes: Ints, tokens: Ints, firsts: Ints, lasts: Ints) -> Ints:
    keys = np.zeros(len(firsts), np.uint64)
    _hash_runs(hashes, np.require(tokens, np.int32, "W"), firsts, lasts, keys)
    return keys.view(np.int64)


@kernel
def _hash_runs(hashes: Ints, tokens: Ints, firsts: Ints, lasts: Ints, keys: Ints) -> None:
    for run in range(len(keys)):
        key = np.uint64(1)
        for place in range(firsts[run], lasts[run]):
            key = (key + np.uint64(hashes[tokens[place]])) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
        keys[run] = key
