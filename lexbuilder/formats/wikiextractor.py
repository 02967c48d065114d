"""WikiExtractor output: `<doc ...>`, a title line, a paragraph a line, `</doc>`.

It is not well-formed XML, so it is read by line.
"""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from lexbuilder.records.paragraph import Paragraph

_LONGEST_TAG = 5000
_TITLE = re.compile(r'\btitle="(.*?)"(?=\s+\w+="|\s*>\s*$)')


def fits(head: Sequence[str]) -> bool:
    """A part that was cut from a larger file may begin in the middle of a document."""
    return any(_opens_document(line.lstrip()) for line in head)


def _opens_document(line: str) -> bool:
    return line.startswith("<doc ")


def paragraphs(lines: Iterable[str], file_name: str) -> Iterator[Paragraph]:
    document, title, title_line = 0, file_name, 0
    for number, line in enumerate(lines, 1):
        text = line.strip()
        if _opens_document(text):
            match = _TITLE.search(text[:_LONGEST_TAG])
            title = html.unescape(match[1]) if match else file_name
            document, title_line = document + 1, number + 1
        elif number == title_line and not text:
            title_line += 1
        elif text and text != "</doc>" and (number != title_line or html.unescape(text) != title):
            yield Paragraph(text, number, document, title)
