"""XLIFF 1.x and 2.x, with what Trados (SDLXLIFF) and memoQ (MQXLIFF) add. A segment is a unit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lexbuilder.formats.files import MAX_LINE_CHARACTERS
from lexbuilder.formats.memories.inline_codes import placeholder, without_codes
from lexbuilder.formats.memories.units import Assumed, Flaw, Unit
from lexbuilder.formats.memories.xliff_states import Attributes, flaw_of
from lexbuilder.formats.xml_stream import XmlReader
from lexbuilder.progress import Advance

# Elsewhere, as in <alt-trans> or a match, a source and a target are only suggestions.
_HOLDERS = {"trans-unit", "segment"}
_SIDES = {"source", "seg-source", "target"}
_MAY_FORBID = {"file", "group", "unit", "trans-unit", "bin-unit"}
# These enclose text. Any other element in a segment is a code, and its content is markup.
_SPANS = {"g", "pc", "mrk"}
_PAIRED = {"bpt", "ept", "it", "bx", "ex", "sc", "ec", "sm", "em"}
_INDENT = re.compile(r"(?<![ \t])[ \t]*\n[ \t\n]*")
_SEGMENT_NUMBER = re.compile(r"[1-9][0-9]{0,8}")
_ELEMENT_SIZE = 100  # About the memory that an element takes, in characters.


def read_units(file: str, assumed: Assumed, advance: Advance, is_survey: bool) -> Iterator[Unit]:
    """A survey leaves out the units that can tell no more of the file's languages."""
    return _Reader(file, assumed, is_survey).read(advance)


@dataclass(slots=True)
class _Side:
    """Its text in pieces, and the pieces of each segment that XLIFF 1.2 marks within it."""

    attributes: Attributes
    pieces: list[str] = field(default_factory=list)
    segments: dict[str, slice] = field(default_factory=dict)

    def text(self, segment: str | None = None) -> str:
        pieces = self.pieces[self.segments.get(segment, slice(0))] if segment else self.pieces
        text = without_codes("".join(pieces))
        return _INDENT.sub(" ", text) if "\n" in text else text


class _Reader(XmlReader[Unit]):
    def __init__(self, file: str, assumed: Assumed, is_survey: bool) -> None:
        super().__init__(file, ["xliff"], "Export it again as XLIFF")
        self._assumed, self._named, self._tags = assumed, ("", ""), ("", "")
        self._is_survey, self._says_target = is_survey, False
        self._translates = [True]
        self._id: str | None = None
        self._line = self._size = 0
        self._holder: Attributes = {}
        self._sides: dict[str, _Side] = {}
        # By id: Trados's word on each segment, and the markup that XLIFF 2 keeps beside the text.
        self._trados: dict[str, Attributes] = {}
        self._data: dict[str, str] = {}
        self._data_id = ""
        # The side that is being read, and its open elements with the piece at which each began.
        self._side: _Side | None = None
        self._inline: list[tuple[Attributes, int]] = []
        self._code_depth = 0
        self._markup: list[str] = []

    def opened(self, tag: str, attributes: Attributes) -> None:
        if self._side:
            self._open_inline(tag, attributes, self._side)
        elif tag in _SIDES:
            if self.path[-2] in _HOLDERS:
                self._side = self._sides[tag] = _Side(attributes)
        else:
            self._open_structure(tag, attributes)

    def _open_structure(self, tag: str, attributes: Attributes) -> None:
        if tag in _MAY_FORBID:
            said = attributes.get("translate")
            self._translates.append(said != "no" if said else self._translates[-1])
        if tag in ("trans-unit", "unit"):
            self._id, self._size = attributes.get("id"), 0
            self._trados, self._data = {}, {}
        if tag in _HOLDERS:
            self._holder, self._sides, self._line = attributes, {}, self.parser.CurrentLineNumber
        elif tag == "seg":
            self._grow(_ELEMENT_SIZE)
            self._trados[attributes.get("id", "").replace(" ", "_x0020_")] = attributes
        elif tag == "data":
            self._data_id = attributes.get("id", "")
        elif tag == "xliff":
            self._named = attributes.get("srcLang", ""), attributes.get("trgLang", "")
        elif tag == "file":
            source = attributes.get("source-language", self._named[0])
            target = attributes.get("target-language", self._named[1])
            self._tags = self._assumed.tags(self.file, source, target)
            self._says_target = bool(target)

    def _open_inline(self, tag: str, attributes: Attributes, side: _Side) -> None:
        self._grow(_ELEMENT_SIZE)
        self._inline.append((attributes, len(side.pieces)))
        if self._code_depth:
            return
        if tag not in _SPANS or _is_deleted(attributes):
            self._code_depth, self._markup = len(self._inline), []
        elif tag != "mrk":
            side.pieces.append(self._placeholder(attributes, "dataRefStart", is_paired=True))

    def text(self, text: str) -> None:
        if self._side:
            self._grow(len(text))
            (self._markup if self._code_depth else self._side.pieces).append(text)
        elif self.path[-1:] == ["data"]:
            self._grow(len(text) + _ELEMENT_SIZE)
            self._data[self._data_id] = self._data.get(self._data_id, "") + text

    def closed(self, tag: str) -> None:
        if self._side:
            if self._inline:
                self._close_inline(tag, self._side)
            else:
                self._side = None
            return
        if tag in _HOLDERS and self._holder.get("restype") != "x-gettext-domain-header":
            self._add_segments()
            if self._is_survey and self._says_target and self.done and not self.done[-1].flaw:
                self._translates = [True]
                self.skip_to("file")
                return
        if tag in _MAY_FORBID:
            self._translates.pop()

    def _close_inline(self, tag: str, side: _Side) -> None:
        is_code = self._code_depth == len(self._inline)
        attributes, first = self._inline.pop()
        if is_code:
            self._code_depth = 0
            if tag not in _SPANS:
                markup = "".join(self._markup)
                side.pieces.append(self._placeholder(attributes, "dataRef", tag in _PAIRED, markup))
        elif self._code_depth:
            return
        elif tag != "mrk":
            side.pieces.append(self._placeholder(attributes, "dataRefEnd", is_paired=True))
        elif attributes.get("mtype") == "seg":
            number = attributes.get("mid") or f"#{len(side.segments)}"
            side.segments[number] = slice(first, len(side.pieces))

    def _placeholder(self, code: Attributes, data: str, is_paired: bool, markup: str = "") -> str:
        kind = code.get("ctype") or code.get("subType") or code.get("type", "")
        shown = code.get("equiv-text") or code.get("disp") or code.get("dispStart", "")
        return placeholder(kind, markup or self._data.get(code.get(data, ""), shown), is_paired)

    def _add_segments(self) -> None:
        sides = self._sides
        marked, target = sides.get("seg-source"), sides.get("target") or _Side({})
        if not (source := sides.get("source") or marked):
            return
        # Where only the source is divided, the two sides match as wholes.
        if marked and marked.segments and (target.segments or not target.pieces):
            for number in marked.segments:
                self._add(marked.text(number), target.text(number), target.attributes, number)
        else:
            self._add(source.text(), target.text(), target.attributes, "")

    def _add(self, source: str, target: str, said: Attributes, number: str) -> None:
        if not source.strip():  # Tools keep the markup between paragraphs in such units.
            return
        line, trados = self._line, self._trados.get(number)
        # Trados writes its whole file on one line, and shows its users these numbers.
        if trados and (shown := _SEGMENT_NUMBER.match(number)):
            line = int(shown[0])
        flaw = flaw_of(self._holder, said, trados) if target.strip() else Flaw.UNTRANSLATED
        ours, theirs = self._tags
        if not self._says_target and "xml:lang" in said:
            theirs = self._assumed.tags(self.file, ours, said["xml:lang"])[1]
        flaw = flaw if self._translates[-1] else Flaw.DO_NOT_TRANSLATE
        self.done.append(Unit(line, self._id, ours, {theirs: target, ours: source}, flaw))

    def _grow(self, size: int) -> None:
        self._size += size
        if self._size > MAX_LINE_CHARACTERS:
            self.refuse(f"a unit has over {MAX_LINE_CHARACTERS:,} characters")


def _is_deleted(mark: Attributes) -> bool:
    """A tracked change, in Trados or memoQ."""
    return mark.get("mtype") == "x-sdl-deleted" or mark.get("mq:tctype") == "del"
