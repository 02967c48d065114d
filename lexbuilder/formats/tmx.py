"""TMX 1.4, streamed through expat, which finds the encoding from the bytes."""

import html
from collections.abc import Iterator
from typing import NamedTuple

from lexbuilder.formats.files import MAX_LINE_CHARACTERS, read_chunks
from lexbuilder.formats.xml_stream import INLINE_CODES, XmlReader
from lexbuilder.progress import Advance

_DROPPED = "\0"  # Marks a code's place. XML itself cannot hold this character.


class Unit(NamedTuple):
    """`segments` is by language tag as written, and `source` is the tag that the file names."""

    line: int
    id: str | None
    source: str | None
    segments: dict[str, str]


def read_units(file: str, advance: Advance = lambda amount: None) -> Iterator[Unit]:
    return _Reader(file).read(read_chunks(file, advance))


class _Reader(XmlReader[Unit]):
    def __init__(self, file: str) -> None:
        super().__init__(file, ["tmx"], "Export the memory again as TMX 1.4")
        parser = self.parser
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = lambda *_: self.refuse("it declares entities, as TMX may not")
        # A file that names a DTD may use entities that it never declares, such as &nbsp;.
        parser.SkippedEntityHandler = lambda name, _: self._text(html.unescape(f"&{name};"))
        self._source: str | None = None
        self._language = ""
        self._parts: list[str] = []
        self._size = 0
        self._unit = Unit(0, None, None, {})

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "header":
            self._source = attributes.get("srclang")
        elif tag == "tu":
            line = self.parser.CurrentLineNumber
            self._unit = Unit(line, attributes.get("tuid"), self._source, {})
        elif tag == "tuv":
            self._language = attributes.get("xml:lang") or attributes.get("lang") or ""
        elif tag == "seg":
            self._parts, self._size = [], 0
        elif tag in INLINE_CODES:
            self._parts.append(_DROPPED)

    def _text(self, text: str) -> None:
        if "seg" in self.path and INLINE_CODES.isdisjoint(self.path):
            self._parts.append(text)
            self._size += len(text)
            if self._size > MAX_LINE_CHARACTERS:
                self.refuse(f"a segment has over {MAX_LINE_CHARACTERS:,} characters")

    def closed(self, tag: str) -> None:
        if tag == "seg" and self._language:
            self._unit.segments.setdefault(self._language, _without_codes("".join(self._parts)))
        elif tag == "tu":
            self.done.append(self._unit)


def _without_codes(segment: str) -> str:
    """A space stays where a code stood between two words."""
    text = ""
    for part in segment.split(_DROPPED):
        text += " " * (text[-1:].isalnum() and part[:1].isalnum()) + part
    return text
