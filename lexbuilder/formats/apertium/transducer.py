"""Look words up in a compiled dictionary, from either side, as `lt-print -H` lists it.

lt-proc only answers what a whole form becomes. An export also has to know what forms a lemma
has, and at which tag an entry ends.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Transducer:
    """Each arc is a state, what it reads, what it writes and the next state."""

    arcs: list[_Arc]
    finals: set[int]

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
        written = {written for state, written in self._after(text) if state in self.finals}
        return sorted(filter(None, map(parse, written)))

    def entries(self, lemma: str, joined: bool = False) -> list[tuple[str, str]]:
        """The tags that may follow a lemma, each with what is then written.

        Only with `joined` does it go on into further words, such as clitics.
        """
        found = set()
        paths = [(state, "", written) for state, written in self._after(lemma)]
        while paths:
            state, rest, written = paths.pop()
            if rest and state in self.finals:
                found.add((rest, written))
            if len(rest) + len(written) < _LONGEST:
                for read, arcs in self._leaving[state].items():
                    if (joined or read != "+") if rest else len(read) > 1:
                        paths += [(to, rest + read, written + more) for more, to in arcs]
        return sorted(found)

    def forms(self, lemma: str) -> dict[Form, str]:
        """As `entries`, for a dictionary in which a multiword's end follows the tags."""
        head = lemma.partition("#")[0]
        found = ((parse(head + rest), written) for rest, written in self.entries(head))
        return {form: written for form, written in found if form and form.lemma == lemma}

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

    def _after(self, text: str) -> list[tuple[int, str]]:
        """The states that the text leads to, each with what was written on the way."""
        leaving, found, paths = self._leaving, [], [(_START, 0, "")]
        while paths:
            state, place, written = paths.pop()
            arcs = leaving[state]
            if place == len(text):
                found.append((state, written))
            elif text[place] in arcs:
                paths += [(to, place + 1, written + more) for more, to in arcs[text[place]]]
            if "" in arcs and len(written) < _LONGEST:
                paths += [(to, place, written + more) for more, to in arcs[""]]
        return found
