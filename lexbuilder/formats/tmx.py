"""TMX 1.4, streamed through expat, which finds the encoding from the bytes."""

import html
from collections.abc import Iterator
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from lexbuilder.errors import InputError
from lexbuilder.formats.files import MAX_LINE_CHARACTERS, display_name, read_chunks
from lexbuilder.progress import Advance

MAX_DEPTH = 100
MAX_TAG_BYTES = 5_000_000
# These hold the original format's own codes. `hi` holds text.
_CODES = {"bpt", "ept", "it", "ph", "ut"}
_DROPPED = "\0"  # Marks a code's place. XML itself cannot hold this character.


class Unit(NamedTuple):
    """`segments` is by language tag as written, and `source` is the tag that the file names."""

    line: int
    id: str | None
    source: str | None
    segments: dict[str, str]


def read_units(file: str, advance: Advance = lambda amount: None) -> Iterator[Unit]:
    reader = _Reader(display_name(file))
    for chunk in read_chunks(file, advance):
        yield from reader.feed(chunk)
    yield from reader.feed(b"")


class _Reader:
    def __init__(self, name: str) -> None:
        self._name = name
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._open, self._close
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = lambda *_: self._refuse("it declares entities, as TMX may not")
        # A file that names a DTD may use entities that it never declares, such as &nbsp;.
        parser.SkippedEntityHandler = lambda name, _: self._text(html.unescape(f"&{name};"))
        self._bytes_fed = 0
        self._path: list[str] = []
        self._source: str | None = None
        self._language = ""
        self._parts: list[str] = []
        self._size = 0
        self._unit = Unit(0, None, None, {})
        self._done: list[Unit] = []

    def feed(self, chunk: bytes) -> list[Unit]:
        try:
            self._parser.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            self._refuse(f"the XML is broken or cut short ({expat.ErrorString(error.code)})")
        except (LookupError, ValueError):
            self._refuse("its encoding is not UTF-8, UTF-16 or one of a byte a letter")
        self._bytes_fed += len(chunk)
        if chunk and self._bytes_fed - self._parser.CurrentByteIndex > MAX_TAG_BYTES:
            self._refuse(f"a tag or comment has over {MAX_TAG_BYTES:,} bytes")
        done, self._done = self._done, []
        return done

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._path and tag != "tmx":
            self._refuse(f"it opens with <{tag}>, not <tmx>")
        if len(self._path) >= MAX_DEPTH:
            self._refuse(f"its elements nest over {MAX_DEPTH} deep")
        self._path.append(tag)
        if tag == "header":
            self._source = attributes.get("srclang")
        elif tag == "tu":
            line = self._parser.CurrentLineNumber
            self._unit = Unit(line, attributes.get("tuid"), self._source, {})
        elif tag == "tuv":
            self._language = attributes.get("xml:lang") or attributes.get("lang") or ""
        elif tag == "seg":
            self._parts, self._size = [], 0
        elif tag in _CODES:
            self._parts.append(_DROPPED)

    def _text(self, text: str) -> None:
        if "seg" in self._path and _CODES.isdisjoint(self._path):
            self._parts.append(text)
            self._size += len(text)
            if self._size > MAX_LINE_CHARACTERS:
                self._refuse(f"a segment has over {MAX_LINE_CHARACTERS:,} characters")

    def _close(self, tag: str) -> None:
        self._path.pop()
        if tag == "seg" and self._language:
            self._unit.segments.setdefault(self._language, _without_codes("".join(self._parts)))
        elif tag == "tu":
            self._done.append(self._unit)

    def _refuse(self, cause: str) -> NoReturn:
        raise InputError(
            f"{self._name}, line {self._parser.CurrentLineNumber}: {cause}. "
            "Export the memory again as TMX 1.4."
        ) from None


def _without_codes(segment: str) -> str:
    """A space stays where a code stood between two words."""
    text = ""
    for part in segment.split(_DROPPED):
        text += " " * (text[-1:].isalnum() and part[:1].isalnum()) + part
    return text
