"""Get approved terms out of an engine that knows nothing of glossaries."""

from collections.abc import Callable, Sequence

from lexbuilder.errors import InputError
from lexbuilder.formats.parallel.pairs import Pair
from lexbuilder.tagging.checker import findings
from lexbuilder.tagging.hints import hinted_lines
from lexbuilder.tagging.tagger import Tagger
from lexbuilder.tagging.target_search import TargetSearch

Engine = Callable[[list[str]], Sequence[str]]


def steered(tagger: Tagger, search: TargetSearch, lines: list[str], engine: Engine) -> list[str]:
    """A line whose draft gets terms wrong is translated again, with their translations in it.

    Neural engines tend to copy a word of the target language, and to inflect it. The second
    attempt is kept only if it gets fewer terms wrong.
    """

    def translated(sources: dict[int, str]) -> dict[int, str]:
        outputs = engine(list(sources.values())) if sources else []
        if len(outputs) != len(sources):
            raise InputError(
                f"The engine was given {len(sources)} lines and returned {len(outputs)}. "
                "It must return a list with one translation for each."
            )
        return dict(zip(sources, outputs, strict=True))

    def faults(outputs: dict[int, str]) -> dict[int, set[str]]:
        words = {row: set[str]() for row in outputs}
        pairs = (Pair(lines[row], text, "", row) for row, text in outputs.items())
        for finding in findings(tagger, search, pairs):
            words[finding.line].add(finding.word)
        return words

    hinted = hinted_lines(tagger, lines, 0)
    drafts = translated({one.line: one.text for one in hinted})
    before = faults(drafts)
    mixed = {one.line: one.with_translations(before[one.line]) for one in hinted}
    attempts = translated({row: text for row, text in mixed.items() if text != hinted[row].text})
    after = faults(attempts)
    better = {row: text for row, text in attempts.items() if len(after[row]) < len(before[row])}
    return list((drafts | better).values())
