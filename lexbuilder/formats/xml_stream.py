"""Stream an XML file through expat, and refuse XML that could exhaust memory or time."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, NoReturn, TypeVar
from xml.parsers import expat

from lexbuilder.errors import InputError
from lexbuilder.formats.files import display_name

MAX_DEPTH = 100
MAX_TAG_BYTES = 5_000_000
# In TMX and TBX these hold another format's markup, whereas `hi` and `foreign` hold text.
INLINE_CODES = {"bpt", "ept", "it", "ph", "ut"}

Record = TypeVar("Record")


class XmlReader(ABC, Generic[Record]):
    """A format adds its records to `done`. `path` has the open tags, without namespace prefixes."""

    def __init__(self, file: str, roots: Sequence[str], remedy: str) -> None:
        self._name, self._roots, self._remedy = display_name(file), roots, remedy
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        self.path: list[str] = []
        self.done: list[Record] = []

    @abstractmethod
    def opened(self, tag: str, attributes: dict[str, str]) -> None: ...

    @abstractmethod
    def closed(self, tag: str) -> None: ...

    def read(self, chunks: Iterable[bytes | str]) -> Iterator[Record]:
        fed = 0
        for chunk in chunks:
            yield from self._feed(chunk, is_last=False)
            fed += len(chunk.encode() if isinstance(chunk, str) else chunk)
            if fed - self.parser.CurrentByteIndex > MAX_TAG_BYTES:
                self.refuse(f"a tag or comment has over {MAX_TAG_BYTES:,} bytes")
        yield from self._feed(b"", is_last=True)

    def refuse(self, cause: str, remedy: str | None = None) -> NoReturn:
        raise InputError(
            f"{self._name}, line {self.parser.CurrentLineNumber}: {cause}. "
            f"{remedy or self._remedy}."
        ) from None

    def _feed(self, chunk: bytes | str, is_last: bool) -> list[Record]:
        try:
            self.parser.Parse(chunk, is_last)
        except expat.ExpatError as error:
            self.refuse(f"the XML is broken or cut short ({expat.ErrorString(error.code)})")
        except (LookupError, ValueError):
            self.refuse("its encoding is not UTF-8, UTF-16 or one of a byte a letter")
        done, self.done = self.done, []
        return done

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if not self.path and tag not in self._roots:
            self.refuse(f"it opens with <{tag}>, not <{self._roots[0]}>", "Check its format")
        if len(self.path) >= MAX_DEPTH:
            self.refuse(f"its elements nest over {MAX_DEPTH} deep", "Export it again")
        self.path.append(tag)
        self.opened(tag, attributes)

    def _end(self, tag: str) -> None:
        self.closed(self.path.pop())
