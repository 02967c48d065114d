"""Plain text: a paragraph a line, or paragraphs hard-wrapped over several lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from lexbuilder.records.paragraph import Paragraph

_WRAP_WIDTHS = range(30, 133)
_SENTENCE_END = re.compile(r"""[.!?…:。؟।][\s"'”’»)\]]*$""")


def paragraphs(lines: Iterable[str], title: str, width: int | None) -> Iterator[Paragraph]:
    """With a `width`, a paragraph ends at a blank line, or where a sentence ends a short line."""
    held: list[str] = []
    first = 0
    for number, line in enumerate(lines, 1):
        blank = not line or line.isspace()
        if held and (blank or width is None or _ends_paragraph(held[-1], line, width)):
            yield Paragraph("\n".join(held).strip(), first, 0, title)
            held = []
        if not blank:
            first = first if held else number
            held.append(line.rstrip())
    if held:
        yield Paragraph("\n".join(held).strip(), first, 0, title)


def wrap_width(head: Sequence[str]) -> int | None:
    """The width at which these lines were wrapped, or None if each stands alone.

    Wrapped lines break in mid-sentence where the next word would not fit, while the
    paragraphs that they make up end as sentences do. Lists and headlines fail that last test.
    """
    lines = [line.rstrip() for line in head] + [""]
    lengths = sorted(len(line) for line, following in pairwise(lines) if line and following)
    if not lengths or (width := lengths[len(lengths) * 9 // 10]) not in _WRAP_WIDTHS:
        return None
    broken = endings = finished = 0
    was_broken = False
    for line, following in pairwise(lines):
        full = bool(line and following) and _is_full(line, following, width)
        ends_sentence = bool(_SENTENCE_END.search(line))
        if was_broken and not full:
            endings += 1
            finished += ends_sentence
        was_broken = full and not ends_sentence
        broken += was_broken
    return width if broken > len(lengths) / 2 and finished > endings / 2 else None


def _is_full(line: str, following: str, width: int) -> bool:
    return len(line) + 1 + len(following.split(maxsplit=1)[0]) > width * 0.9


def _ends_paragraph(line: str, following: str, width: int) -> bool:
    return not _is_full(line, following, width) and bool(_SENTENCE_END.search(line))
