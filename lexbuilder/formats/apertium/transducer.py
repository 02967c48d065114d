"""Look words up in a compiled dictionary, from either side, as `lt-print -H` lists it.

lt-proc only answers what a whole form becomes. An export also has to know what forms a lemma
has, and at which tag an entry ends.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lexbuilder.formats.apertium.forms import Form, parse

# The tilde only wakes the post-generator, and is no part of a word.
_SYMBOLS = {"@0@": "", "ε": "", "~": "", "@_SPACE_@": " ", "@_TAB_@": "\t"}
_LONGEST = 200
_START = -1

_Arc = tuple[int, str, str, int]


@dataclass(slots=True)
class _Prefix:
    """The states that some letters lead to, each with what was written on the way.

    Words share their first letters, which have the most paths, so all that is found is kept.
    """

    paths: list[tuple[int, str]]
    longer: dict[str, "_Prefix"]
    analyses: list[Form] | None = None
    forms: dict[str, dict[Form, str]] | None = None


_NOWHERE = _Prefix([], {}, [], {})


@dataclass(frozen=True)
class Transducer:
    """Each arc is a state, what it reads, what it writes and the next state."""

    arcs: list[_Arc]
    finals: set[int]
    _known_endings: dict[tuple[int, bool], list[tuple[str, str]]] = field(default_factory=dict)

    @classmethod
    def read(cls, listing: str) -> "Transducer":
        arcs: list[_Arc] = []
        finals: set[int] = set()
        for section in listing.split("\n--\n"):
            first = len(arcs) + len(finals)  # Each section numbers its states from 0.
            arcs.append((_START, "", "", first))
            for cells in (line.split("\t") for line in section.split("\n") if line):
                if len(cells) < 4:
                    finals.add(first + int(cells[0]))
                else:
                    read, written = (_SYMBOLS.get(cell, cell) for cell in cells[2:4])
                    arcs.append((first + int(cells[0]), read, written, first + int(cells[1])))
        return cls(arcs, finals)

    @cached_property
    def inverted(self) -> "Transducer":
        return Transducer([(a, written, read, b) for a, read, written, b in self.arcs], self.finals)

    def analyses(self, text: str) -> list[Form]:
        prefix = self._after(text)
        if prefix.analyses is None:
            written = {written for state, written in prefix.paths if state in self.finals}
            prefix.analyses = sorted(filter(None, map(parse, written)))
        return prefix.analyses

    def entries(self, lemma: str, joined: bool = False) -> list[tuple[str, str]]:
        """The tags that may follow a lemma, each with what is then written.

        Only with `joined` does it go on into further words, such as clitics.
        """
        found = [
            (rest, written + more)
            for state, written in self._after(lemma).paths
            for rest, more in self._endings(state, joined)
        ]
        return sorted(dict.fromkeys(found))

    def forms(self, lemma: str) -> dict[Form, str]:
        """As `entries`, for a dictionary in which a multiword's end follows the tags."""
        head = lemma.partition("#")[0]
        prefix = self._after(head)
        if prefix.forms is None:
            prefix.forms = {}
            for rest, written in self.entries(head):
                # A lemma's own letters would make each of these new to the parser's cache.
                if form := parse("_" + rest):
                    own = prefix.forms.setdefault(head + form.lemma[1:], {})
                    own[Form(head + form.lemma[1:], form.tags)] = written
        return prefix.forms.get(lemma, {})

    def lemmas(self) -> Iterator[str]:
        """Those of small letters. Regular expressions are known by their loops, and left out."""
        starts, ends = np.array([(arc[0], arc[3]) for arc in self.arcs]).T - _START
        size = max(starts.max(), ends.max()) + 1
        graph = coo_array((np.ones(len(starts)), (starts, ends)), shape=(size, size))
        _, component = connected_components(graph, connection="strong")
        looping = np.bincount(component)[component] > 1
        looping[starts[starts == ends]] = True
        in_loop = set((np.flatnonzero(looping) + _START).tolist())
        paths = [(_START, "")]
        while paths:
            state, lemma = paths.pop()
            for read, arcs in self._leaving[state].items():
                if len(read) > 1:
                    yield lemma
                elif not read or (read.isalpha() and not read.isupper()):
                    paths += [(to, lemma + read) for _, to in arcs if to not in in_loop]

    @cached_property
    def _leaving(self) -> dict[int, dict[str, list[tuple[str, int]]]]:
        leaving: dict[int, dict[str, list[tuple[str, int]]]] = defaultdict(dict)
        for state, read, written, to in self.arcs:
            leaving[state].setdefault(read, []).append((written, to))
        return leaving

    @cached_property
    def _start(self) -> _Prefix:
        return self._closed([(_START, "")])

    def _after(self, text: str) -> _Prefix:
        prefix = self._start
        for letter in text:
            if not prefix.paths:
                break
            if (longer := prefix.longer.get(letter)) is None:
                leaving = self._leaving
                longer = prefix.longer[letter] = self._closed(
                    [
                        (to, written + more)
                        for state, written in prefix.paths
                        for more, to in leaving[state].get(letter, ())
                    ]
                )
            prefix = longer
        return prefix

    def _closed(self, paths: list[tuple[int, str]]) -> _Prefix:
        """With the paths that go on from these without reading."""
        leaving = self._leaving
        for state, written in paths:
            if "" in leaving[state] and len(written) < _LONGEST:
                paths += [(to, written + more) for more, to in leaving[state][""]]
        return _Prefix(paths, {}) if paths else _NOWHERE

    def _endings(self, start: int, joined: bool) -> list[tuple[str, str]]:
        """What is read and written from a tag onwards. The words of a paradigm share its state."""
        if (found := self._known_endings.get((start, joined))) is not None:
            return found
        found, paths = [], [(start, "", "")]
        while paths:
            state, rest, written = paths.pop()
            if rest and state in self.finals:
                found.append((rest, written))
            if len(rest) + len(written) < _LONGEST:
                for read, arcs in self._leaving[state].items():
                    if (joined or read != "+") if rest else len(read) > 1:
                        paths += [(to, rest + read, written + more) for more, to in arcs]
        found.sort()
        self._known_endings[start, joined] = found
        return found
