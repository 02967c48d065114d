"""Stream the records of an XML file as small trees, and refuse XML that could exhaust memory."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from lexbuilder.errors import InputError
from lexbuilder.formats.files import MAX_LINE_CHARACTERS, display_name, read_chunks, read_lines
from lexbuilder.progress import Advance

MAX_DEPTH = 100
_ELEMENT_SIZE = 100  # About the memory that an element takes, in characters.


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


def read_elements(
    file: str,
    roots: Sequence[str],
    whole: Container[str] = (),
    bare: Container[str] = (),
    encoding: str = "utf-8",
    advance: Advance = lambda amount: None,
) -> Iterator[Element]:
    """The outermost elements named in `whole`, and without content those named in `bare`.

    XML names its own encoding, so `encoding` counts only where it is not the default.
    """
    chunks: Iterable[bytes | str] = (
        read_chunks(file, advance)
        if encoding == "utf-8"
        else (line + "\n" for line in read_lines(file, encoding, advance))
    )
    reader = _Reader(display_name(file), roots, whole, bare)
    for chunk in chunks:
        yield from reader.feed(chunk)
    yield from reader.feed(b"")


class _Reader:
    def __init__(
        self, name: str, roots: Sequence[str], whole: Container[str], bare: Container[str]
    ) -> None:
        self._name, self._roots, self._whole, self._bare = name, roots, whole, bare
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._open, self._close
        # Where a file names a DTD, expat would drop an unknown entity without a word.
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity
        self._depth = self._size = 0
        self._unclosed: list[Element] = []
        self._done: list[Element] = []

    def feed(self, chunk: bytes | str) -> list[Element]:
        try:
            self._parser.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            self._refuse(
                f"the XML is broken or cut short ({expat.ErrorString(error.code)}). "
                "Mend it, or name its encoding with --encoding"
            )
        except (LookupError, ValueError):
            self._refuse("its encoding cannot be read as declared. Name it with --encoding")
        done, self._done = self._done, []
        return done

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        self._depth += 1
        if self._depth == 1 and tag not in self._roots:
            self._refuse(f"it opens with <{tag}>, not <{self._roots[0]}>. Check its format")
        if self._depth > MAX_DEPTH:
            self._refuse(f"its elements nest over {MAX_DEPTH} deep. Export it again")
        if self._unclosed or tag in self._whole:
            element = Element(tag, attributes, self._parser.CurrentLineNumber, [])
            if self._unclosed:
                self._add(element)
            else:
                self._size, self._parser.CharacterDataHandler = 0, self._add
            self._unclosed.append(element)
        elif tag in self._bare:
            self._done.append(Element(tag, attributes, self._parser.CurrentLineNumber, []))

    def _add(self, part: str | Element) -> None:
        self._unclosed[-1].content.append(part)
        self._size += len(part) if isinstance(part, str) else _ELEMENT_SIZE
        if self._size > MAX_LINE_CHARACTERS:
            self._refuse(f"one <{self._unclosed[0].tag}> is too large to read. Divide it")

    def _close(self, tag: str) -> None:
        self._depth -= 1
        if self._unclosed:
            element = self._unclosed.pop()
            if not self._unclosed:
                self._done.append(element)
                self._parser.CharacterDataHandler = None

    def _refuse_entity(self, name: str, *details: object) -> NoReturn:
        self._refuse(f"entities such as &{name}; are not read. Write out their text")

    def _refuse(self, message: str) -> NoReturn:
        raise InputError(
            f"{self._name}, line {self._parser.CurrentLineNumber}: {message}."
        ) from None
