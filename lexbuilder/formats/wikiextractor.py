"""WikiExtractor output: `<doc ...>`, a title line, a paragraph a line, `</doc>`.

It is not well-formed XML, so it is read by line.
"""

import html
import re
from collections.abc import Iterable, Iterator

from lexbuilder.records.paragraph import Paragraph

_TITLE = re.compile(r'\btitle="(.*?)"(?=\s+\w+="|\s*>\s*$)')


def opens_document(line: str) -> bool:
    return line.startswith("<doc ")


def paragraphs(lines: Iterable[str], file_name: str) -> Iterator[Paragraph]:
    document, title, title_line = 0, file_name, 0
    for number, line in enumerate(lines, 1):
        text = line.strip()
        if opens_document(text):
            match = _TITLE.search(text)
            title = html.unescape(match[1]) if match else file_name
            document, title_line = document + 1, number + 1
        elif number == title_line and not text:
            title_line += 1
        elif text and text != "</doc>" and (number != title_line or html.unescape(text) != title):
            yield Paragraph(text, number, document, title)
