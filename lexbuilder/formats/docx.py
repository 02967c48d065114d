"""Word files (.docx), as they read once all tracked changes are accepted."""

import re
from collections.abc import Iterator

from lexbuilder.errors import InputError
from lexbuilder.formats import office
from lexbuilder.formats.files import MAX_LINE_CHARACTERS, display_name, uncompressed_path
from lexbuilder.formats.xml_stream import DAMAGED, XmlReader
from lexbuilder.progress import Advance
from lexbuilder.records.paragraph import Paragraph

# The parts that are read, in order, and the root of each. Comments are not the document's text.
_PARTS = {
    "document": "document",
    "footnotes": "footnotes",
    "endnotes": "endnotes",
    "header": "hdr",
    "footer": "ftr",
}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
# Deleted and moved text, a second copy of each text box, readings above words, and formulas.
_UNSEEN = {"del", "moveFrom", "Fallback", "rt", "oMath"}


def paragraphs(file: str, advance: Advance) -> Iterator[Paragraph]:
    """A paragraph's line is its number among those with text."""
    title = uncompressed_path(file).name
    with office.opened(file, advance) as (_, parts):
        readers = [
            _Reader(part, root)
            for stem, root in _PARTS.items()
            for part in parts
            if re.fullmatch(rf"word/{stem}\d*\.xml", part.info.filename)
        ]
        if not readers:
            raise InputError(f"{display_name(file)}: it is no Word file. Save it as .docx.")
        texts = (text for reader in readers for text in reader.read())
        yield from (Paragraph(text, number, 0, title) for number, text in enumerate(texts, 1))


class _Reader(XmlReader[str]):
    def __init__(self, part: str, root: str) -> None:
        super().__init__(part, [root], "Save the document again")
        self._unclosed: list[list[str]] = []  # A text box puts paragraphs inside a paragraph.
        self._size = 0

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "p":
            self._size *= bool(self._unclosed)
            self._unclosed.append([])
        elif tag in _CHARACTERS and self.path[-2] == "r":
            self._add(_CHARACTERS[tag])

    def text(self, text: str) -> None:
        if self.path[-1] == "t":
            self._add(text.replace(DAMAGED, " "))

    def _add(self, text: str) -> None:
        if self._unclosed and _UNSEEN.isdisjoint(self.path):
            self._unclosed[-1].append(text)
            self._size += len(text)
            if self._size > MAX_LINE_CHARACTERS:
                self.refuse(f"a paragraph has over {MAX_LINE_CHARACTERS:,} characters", "Divide it")

    def closed(self, tag: str) -> None:
        if tag == "p" and (text := "".join(self._unclosed.pop()).strip()):
            self.done.append(text)
