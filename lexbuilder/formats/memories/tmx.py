"""TMX 1.1 to 1.4."""

from collections.abc import Iterator

from lexbuilder.formats.files import MAX_LINE_CHARACTERS
from lexbuilder.formats.memories.inline_codes import placeholder, without_codes
from lexbuilder.formats.memories.units import Unit, tag_of
from lexbuilder.formats.xml_stream import INLINE_CODES, XmlReader
from lexbuilder.progress import Advance

_PAIRED = {"bpt", "ept", "it"}


def read_units(file: str, advance: Advance) -> Iterator[Unit]:
    return _Reader(file).read(advance)


class _Reader(XmlReader[Unit]):
    def __init__(self, file: str) -> None:
        super().__init__(file, ["tmx"], "Export the memory again as TMX 1.4")
        self._source: str | None = None
        self._language = self._kind = ""
        self._parts: list[str] = []
        self._size = 0
        self._markup: list[str] = []
        self._unit = Unit(0, None, None, {})

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "header":
            named = tag_of(attributes.get("srclang", ""))
            self._source = None if named in ("", "*all*") else named
        elif tag == "tu":
            line = self.parser.CurrentLineNumber
            self._unit = Unit(line, attributes.get("tuid"), self._source, {})
        elif tag == "tuv":
            self._language = tag_of(attributes.get("xml:lang") or attributes.get("lang", ""))
        elif tag == "seg":
            self._parts, self._size = [], 0
        elif tag in INLINE_CODES and INLINE_CODES.isdisjoint(self.path[:-1]):
            self._kind, self._markup = attributes.get("type", ""), []

    def text(self, text: str) -> None:
        if "seg" in self.path:
            (self._parts if INLINE_CODES.isdisjoint(self.path) else self._markup).append(text)
            self._size += len(text)
            if self._size > MAX_LINE_CHARACTERS:
                self.refuse(f"a segment has over {MAX_LINE_CHARACTERS:,} characters")

    def closed(self, tag: str) -> None:
        if tag == "seg":
            self._unit.segments.setdefault(self._language, without_codes("".join(self._parts)))
        elif tag == "tu":
            self.done.append(self._unit)
        elif tag in INLINE_CODES and INLINE_CODES.isdisjoint(self.path):
            self._parts.append(placeholder(self._kind, "".join(self._markup), tag in _PAIRED))
