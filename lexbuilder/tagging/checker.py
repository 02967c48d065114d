"""Find where a translation departs from the approved lexicon."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from lexbuilder.formats.memories.units import Flaw
from lexbuilder.formats.parallel.pairs import Pair
from lexbuilder.records.hints import Fault, Finding
from lexbuilder.tagging.hints import Term, terms_in
from lexbuilder.tagging.tagger import Tagger
from lexbuilder.tagging.target_search import TargetSearch, Word
from lexbuilder.text.segments import tidy

_PAIRS_AT_ONCE = 10_000
UNCHECKED = (Flaw.UNTRANSLATED, Flaw.DO_NOT_TRANSLATE)


def findings(tagger: Tagger, search: TargetSearch, pairs: Iterable[Pair]) -> Iterator[Finding]:
    """In the order of the text. A pair that its file marks as having no translation is left out."""
    rest = (
        pair._replace(source=tidy(pair.source, pair.target), target=tidy(pair.target, pair.source))
        for pair in pairs
        if pair.flaw not in UNCHECKED
    )
    while batch := list(islice(rest, _PAIRS_AT_ONCE)):
        found = terms_in(tagger, [pair.source for pair in batch])
        by_row = {row: list(own) for row, own in groupby(found, lambda term: term.row)}
        if not by_row:
            continue
        every = (term for own in by_row.values() for term in own)
        search.expect(
            text
            for t in every
            for text in (*_allowed(t), *t.tolerated, *t.ruled_out, *t.hint.forbidden)
        )
        targets = search.words([batch[row].target or "." for row in by_row])
        for (row, own), words in zip(by_row.items(), targets, strict=True):
            yield from _in_pair(search, batch[row], own, words)


def _allowed(term: Term) -> list[str]:
    return [*filter(None, [term.hint.translation]), *term.hint.alternatives]


def _in_pair(
    search: TargetSearch, pair: Pair, terms: list[Term], words: list[Word]
) -> Iterator[Finding]:
    def spans(texts: Iterable[str], loosely: bool) -> list[tuple[int, int]]:
        return [span for text in texts for span in search.find(text, words, loosely)]

    def stray(texts: list[str]) -> tuple[int, int] | None:
        """Where one of these stands, other than as the approved translation of some term."""
        found = spans(texts, loosely=False)
        taken = [span for term in terms for span in spans(_allowed(term), False)] if found else []
        return next((s for s in found if not any(a <= s[0] and s[1] <= b for a, b in taken)), None)

    reported = set()
    for term in terms:
        hint = term.hint
        if span := stray(hint.forbidden):
            problem = Fault.FORBIDDEN
        elif not term.required or spans([*_allowed(term), *term.tolerated], loosely=True):
            continue
        else:
            span = stray(term.ruled_out)
            problem = Fault.WRONG_SENSE if span else Fault.MISSING
        if (key := (hint.word, hint.sense_id, problem)) not in reported:
            reported.add(key)
            expected, *alternatives = _allowed(term) or [""]
            found = pair.target[slice(*span)] if span else None
            yield Finding(
                pair.line,
                hint.word,
                hint.sense_id,
                problem,
                expected or None,
                found,
                alternatives,
                pair.file,
                pair.unit,
                pair.source,
                pair.target,
                hint.start,
                hint.end,
                *(span or (0, 0)),
            )
