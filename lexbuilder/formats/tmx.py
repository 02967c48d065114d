"""TMX 1.4, streamed through expat, which finds the encoding from the bytes."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats.files import MAX_LINE_CHARACTERS, display_name, read_chunks
from lexbuilder.formats.xml_stream import INLINE_CODES, XmlReader
from lexbuilder.progress import Advance

# These mark a code's place. XML itself cannot hold such characters.
_GAP, _STYLE = "\0", "\1"
_CODES = re.compile(f"([{_GAP}{_STYLE}]+)")
# These open or close a stretch of text. The others stand alone, as a line break or a picture does.
_PAIRED = {"bpt", "ept", "it"}
# Both are sought in a code's type and then its own markup, which is mostly HTML or RTF.
_PARTS_WORDS = re.compile(
    r"(?i)^(x-)?(lb|pb|cb|fnote|enote|image) |\\(par|line|tab|cell)\b"
    r"|</?(br|hr|p|div|li|d[dt]|t[dhr]|h[1-6]|title|option|img|para|entry)\b"
)
_STYLES_WORDS = re.compile(
    r"(?i)^(x-)?(bold|italic|ulined|scap|font|color) |&shy;|\xad|\\-"
    r"|</?(b|i|u|em|strong|span|font|su[bp]|cf|wbr|softhyphen)\b"
)


class Unit(NamedTuple):
    """`segments` is by language tag, and `source` is the tag that the file names.

    Tags are in lower case, with hyphens. A segment that has none is under the empty one.
    """

    line: int
    id: str | None
    source: str | None
    segments: dict[str, str]


def read_units(file: str, advance: Advance = lambda amount: None) -> Iterator[Unit]:
    return _Reader(file).read(read_chunks(file, advance))


def read_languages(file: str) -> tuple[str | None, set[frozenset[str]]]:
    """The tag that the file names as its source, if any, and the sets of tags in its units."""
    source, units = None, set()
    for unit in read_units(file):
        source = unit.source
        units.add(frozenset(unit.segments))
    name = display_name(file)
    if not units:
        raise InputError(f"{name}: there are no translation units in it. Check the file.")
    if not any(units):
        raise InputError(
            f"{name}: its units have no <seg>. TMX needs one around the text of each <tuv>; "
            "export the memory again as TMX 1.4."
        )
    if not any(tagged := {unit - {""} for unit in units}):
        raise InputError(
            f'{name}: its units name no language. Give each <tuv> one, as in xml:lang="en".'
        )
    return None if source == "*all*" else source, tagged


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
        self._markup: list[str] = []
        self._unit = Unit(0, None, None, {})

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "header":
            self._source = _tag(attributes.get("srclang", "")) or None
        elif tag == "tu":
            line = self.parser.CurrentLineNumber
            self._unit = Unit(line, attributes.get("tuid"), self._source, {})
        elif tag == "tuv":
            self._language = _tag(attributes.get("xml:lang") or attributes.get("lang", ""))
        elif tag == "seg":
            self._parts, self._size = [], 0
        elif tag in INLINE_CODES and INLINE_CODES.isdisjoint(self.path[:-1]):
            self._markup = [attributes.get("type", ""), " "]

    def _text(self, text: str) -> None:
        if "seg" in self.path:
            (self._parts if INLINE_CODES.isdisjoint(self.path) else self._markup).append(text)
            self._size += len(text)
            if self._size > MAX_LINE_CHARACTERS:
                self.refuse(f"a segment has over {MAX_LINE_CHARACTERS:,} characters")

    def closed(self, tag: str) -> None:
        if tag == "seg":
            self._unit.segments.setdefault(self._language, _without_codes("".join(self._parts)))
        elif tag == "tu":
            self.done.append(self._unit)
        elif tag in INLINE_CODES and INLINE_CODES.isdisjoint(self.path):
            markup = "".join(self._markup)
            is_style = tag in _PAIRED or _STYLES_WORDS.search(markup)
            self._parts.append(_STYLE if is_style and not _PARTS_WORDS.search(markup) else _GAP)


def _tag(written: str) -> str:
    return written.strip().lower().replace("_", "-")


def _without_codes(segment: str) -> str:
    """A style may change within a word. Any other code between two letters leaves a space."""
    parts = _CODES.split(segment)
    for at in range(1, len(parts), 2):
        before, after = parts[at - 1][-1:], parts[at + 1][:1]
        is_gap = _GAP in parts[at] or (before.islower() and after.isupper())
        parts[at] = " " * (is_gap and before.isalnum() and after.isalnum())
    return "".join(parts)
