"""Stream the records of an XML file as small trees."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple, NoReturn

from lexbuilder.formats.files import MAX_LINE_CHARACTERS
from lexbuilder.formats.xml_stream import DAMAGED, XmlReader

_ELEMENT_SIZE = 100  # About the memory that an element takes, in characters.
_WRAPPED = re.compile(r"(?<![ \t])[ \t]*\n[ \t]\s*")


class Element(NamedTuple):
    """`tag` has no namespace prefix."""

    tag: str
    attributes: dict[str, str]
    line: int
    content: list["str | Element"]

    def children(self) -> list["Element"]:
        return [part for part in self.content if not isinstance(part, str)]

    def text(self, without: Container[str] = ()) -> str:
        return "".join(
            part if isinstance(part, str) else "" if part.tag in without else part.text(without)
            for part in self.content
        )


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
        if self._unclosed or tag in self._whole:
            element = Element(tag, attributes, self.parser.CurrentLineNumber, [])
            if self._unclosed:
                self._add(element)
            else:
                self._size = 0
            self._unclosed.append(element)
        elif tag in self._bare:
            self.done.append(Element(tag, attributes, self.parser.CurrentLineNumber, []))

    def text(self, text: str) -> None:
        if self._unclosed:
            self._add(text.replace(DAMAGED, " "))

    def _add(self, part: str | Element) -> None:
        self._unclosed[-1].content.append(part)
        self._size += len(part) if isinstance(part, str) else _ELEMENT_SIZE
        if self._size > MAX_LINE_CHARACTERS:
            self.refuse(f"one <{self._unclosed[0].tag}> is too large to read", "Divide it")

    def closed(self, tag: str) -> None:
        if self._unclosed:
            element = self._unclosed.pop()
            if not self._unclosed:
                self.done.append(element)

    def _refuse_entity(self, name: str, *details: object) -> NoReturn:
        self.refuse(f"entities such as &{name}; are not read", "Write out their text")
