"""Stream the records of an XML file as small trees."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NoReturn

import msgspec

from lexbuilder.formats.files import MAX_LINE_CHARACTERS
from lexbuilder.formats.xml_stream import DAMAGED, XmlReader

_ELEMENT_SIZE = 100  # About the memory that an element takes, in characters.
_WRAPPED = re.compile(r"(?<![ \t])[ \t]*\n[ \t]\s*")


class Element(msgspec.Struct, gc=False):
    """`tag` has no namespace prefix."""

    tag: str
    attributes: dict[str, str]
    line: int
    content: list["str | Element"]

    def children(self) -> list["Element"]:
        return [part for part in self.content if not isinstance(part, str)]

    def text(self, without: Container[str] = ()) -> str:
        text = ""
        for part in self.content:
            text += (
                part if isinstance(part, str) else "" if part.tag in without else part.text(without)
            )
        return text


def unwrapped(text: str) -> str:
    """Many tools wrap and indent long text."""
    return _WRAPPED.sub(" ", text).strip()


def read_elements(
    file: str,
    roots: Sequence[str],
    whole: Container[str] = (),
    bare: Container[str] = (),
    *,
    encoding: str,
) -> Iterator[Element]:
    """The outermost elements named in `whole`, and without content those named in `bare`.

    XML names its own encoding, so `encoding` counts only where it is not the default.
    """
    reader = _Reader(file, roots, whole, bare)
    return reader.read(encoding=None if encoding == "utf-8" else encoding)


class _Reader(XmlReader[Element]):
    def __init__(
        self, file: str, roots: Sequence[str], whole: Container[str], bare: Container[str]
    ) -> None:
        super().__init__(file, roots, "Mend it, or name its encoding with --encoding")
        self._whole, self._bare = whole, bare
        # Where a file names a DTD, expat would drop an unknown entity without a word.
        self.parser.EntityDeclHandler = self.parser.SkippedEntityHandler = self._refuse_entity
        self._size = 0
        self._unclosed: list[Element] = []

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        parser, unclosed = self.parser, self._unclosed
        if unclosed or tag in self._whole:
            element = Element(tag, attributes, parser.CurrentLineNumber, [])
            if unclosed:
                unclosed[-1].content.append(element)
                self._size += _ELEMENT_SIZE
            else:
                self._size = 0
            unclosed.append(element)
            parser.CharacterDataHandler = element.content.append
        elif tag in self._bare:
            self.done.append(Element(tag, attributes, parser.CurrentLineNumber, []))

    def text(self, text: str) -> None:
        """This lies outside any record. Within one, expat adds text straight to its element."""

    def closed(self, tag: str) -> None:
        if unclosed := self._unclosed:
            element = unclosed.pop()
            self.parser.CharacterDataHandler = unclosed[-1].content.append if unclosed else None
            if not unclosed:
                self.done.append(element)

    def _feed(self, chunk: str, is_last: bool) -> list[Element]:
        self._size += len(chunk)
        done = super()._feed(chunk.replace(DAMAGED, " "), is_last)
        if self._unclosed and self._size > MAX_LINE_CHARACTERS:
            self.refuse(f"one <{self._unclosed[0].tag}> is too large to read", "Divide it")
        return done

    def _refuse_entity(self, name: str, *details: object) -> NoReturn:
        self.refuse(f"entities such as &{name}; are not read", "Write out their text")
