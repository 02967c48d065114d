"""The translated sentence beside a corpus line, marked where it renders the word."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from lexbuilder.errors import InputError
from lexbuilder.lookup.finder import Finder
from lexbuilder.lookup.search import caseless
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.translation.renderer import Renderer, Spans
from lexbuilder.records.arrays import Ints
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import ConcordanceLine, Line
from lexbuilder.text.language import Language

_LINES_AT_ONCE = 200
_WORD = re.compile(r"\w+")


def at(renderer: Renderer, positions: Ints, lengths: Ints, gaps: Ints) -> dict[int, Line]:
    """By row, for the positions that are translated. Where no word is linked, none is marked."""
    rows = np.flatnonzero(positions >= 0)
    rows = rows[renderer.is_translated(positions[rows])]
    spans = renderer.spans(positions[rows], lengths[rows], gaps[rows])
    starts = np.where(spans.length > 0, spans.start, renderer.opposite(positions[rows]))
    return dict(zip(rows.tolist(), renderer.target.lines_at(starts, spans.length), strict=True))


def beside(
    workspace: Workspace,
    language: Language,
    targets: Sequence[Language],
    lines: Iterable[Line],
    headword: Headword,
    translation: str | None,
) -> Iterator[ConcordanceLine]:
    """Each line with its translations, or only those lines that have this `translation`."""
    if not (words := _WORD.findall(caseless(translation or ""))) and translation is not None:
        raise InputError(f"The translation {translation!r} has no word to look for.")
    rest, finder = iter(lines), Finder(language, [headword])
    while some := list(islice(rest, _LINES_AT_ONCE)):
        found, kept = {}, set[int]()
        for target in targets:
            renderer = workspace.renderer(language, target)
            text = workspace.stream(language).text
            positions = text.position_of(np.array([line.address for line in some]))
            spans = positions, *finder.extents(text, positions)
            found[target.code] = at(renderer, *spans)
            kept.update(_rendered_by(renderer, renderer.spans(*spans), words) if words else ())
        for row, line in enumerate(some):
            if row in kept or not words:
                aligned = {code: own[row] for code, own in found.items() if row in own}
                yield ConcordanceLine(**vars(line), targets=aligned)


def _rendered_by(renderer: Renderer, spans: Spans, words: list[str]) -> Iterator[int]:
    """The rows where these words, as written or as lemmas, overlap what is linked."""
    target = renderer.target
    vocabulary, spare, reach = target.vocabulary, len(words) - 1, 2 * len(words)

    def readings(start: int, end: int) -> list[set[str]]:
        found = []
        for token in target.tokens[start:end].tolist():
            written = _WORD.findall(caseless(vocabulary.spellings[token]))
            lemma = caseless(vocabulary.terms[vocabulary.term[token]])
            found += [{word, lemma} for word in written]
        return found

    for row in np.flatnonzero(spans.length).tolist():
        start, end = spans.start[row], spans.start[row] + spans.length[row]
        before, after = readings(max(start - reach, 0), start), readings(end, end + reach)
        near = before[max(len(before) - spare, 0) :] + readings(start, end) + after[:spare]
        runs = (near[first : first + len(words)] for first in range(len(near) - len(words) + 1))
        if any(all(word in own for word, own in zip(words, run, strict=True)) for run in runs):
            yield row
