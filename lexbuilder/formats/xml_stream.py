"""Stream an XML file through expat, and refuse XML that could exhaust memory or time."""

import html
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Generic, NoReturn, TypeVar
from xml.parsers import expat

from lexbuilder.errors import InputError
from lexbuilder.formats.files import display_name, opening_bytes, read_text
from lexbuilder.progress import Advance

MAX_DEPTH = 100
MAX_TAG_BYTES = 5_000_000
# In TMX and TBX these hold another format's markup, whereas `hi` and `foreign` hold text.
INLINE_CODES = {"bpt", "ept", "it", "ph", "ut"}
# It stands for a character that XML forbids, and is itself one that Unicode keeps for such uses.
DAMAGED = "\ufdd0"

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_REFERENCE = re.compile("&#(?:x([0-9a-fA-F]{1,8})|([0-9]{1,8}));")
_LONGEST_REFERENCE = 12
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["'](?!(?i:utf-?(?:16|32)))([\w.:-]+)""")
# XML's own rule for UTF-16 with no byte order mark.
_WIDE = {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}
# The first element, after any declarations and comments.
_ROOT = re.compile(rb"(?s)(?>\s|<!--.*?-->|<[?!][^>]*>|\]>)*+<(?:\w+:)?([\w-]+)")

Record = TypeVar("Record")


def root_of(opening: bytes) -> str | None:
    """The name of the first element, if the file opens as markup does."""
    match = _ROOT.match(as_ascii(opening))
    return match[1].decode() if match else None


def as_ascii(opening: bytes) -> bytes:
    """Without its byte order mark and zeros, the markup of UTF-16 reads as ASCII."""
    return opening.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \r\n")


def declared_encoding(opening: bytes) -> str | None:
    """A declaration that can be read as ASCII is not in UTF-16, whatever it says."""
    match = _DECLARED.match(opening)
    return match[1].decode() if match else _WIDE.get(opening[:2])


class XmlReader(ABC, Generic[Record]):
    """A format adds its records to `done`. `path` has the open tags, without namespace prefixes."""

    def __init__(self, file: str, roots: Sequence[str], remedy: str) -> None:
        self.file, self._roots, self._remedy = file, roots, remedy
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        self._listen()
        parser.EntityDeclHandler = lambda *_: self.refuse("it declares entities")
        # A file that names a DTD may use entities that it never declares, such as &nbsp;.
        parser.SkippedEntityHandler = lambda name, _: self.text(html.unescape(f"&{name};"))
        self.path: list[str] = []
        self.done: list[Record] = []

    @abstractmethod
    def text(self, text: str) -> None: ...

    @abstractmethod
    def opened(self, tag: str, attributes: dict[str, str]) -> None: ...

    @abstractmethod
    def closed(self, tag: str) -> None: ...

    def read(
        self, advance: Advance = lambda amount: None, encoding: str | None = None
    ) -> Iterator[Record]:
        """XML names its own encoding, unless one is given."""
        encoding = encoding or declared_encoding(opening_bytes(self.file)) or "utf-8"
        fed, held = 0, ""
        for piece in read_text(self.file, encoding, advance, self._remedy):
            piece = held + piece if fed else (held + piece).lstrip("\ufeff \t\n")
            # A character reference may lie across two pieces.
            end = piece.rfind("&", -_LONGEST_REFERENCE)
            piece, held = (piece, "") if end < 0 else (piece[:end], piece[end:])
            piece = _REFERENCE.sub(_if_allowed, _FORBIDDEN.sub(DAMAGED, piece))
            yield from self._feed(piece, is_last=False)
            fed += len(piece.encode())
            if fed - self.parser.CurrentByteIndex > MAX_TAG_BYTES:
                self.refuse(f"a tag or comment has over {MAX_TAG_BYTES:,} bytes")
        yield from self._feed(held, is_last=True)

    def skip_to(self, wanted: str) -> None:
        """Pass quickly over all before the root's next child of that name. Faults still count."""

        def start(tag: str, attributes: dict[str, str]) -> None:
            if tag.endswith(wanted) and tag.rpartition(":")[2] == wanted:
                del self.path[1:]
                self._listen()
                self._start(tag, attributes)

        self.parser.StartElementHandler = start
        self.parser.EndElementHandler = self.parser.CharacterDataHandler = None

    def _listen(self) -> None:
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self.text

    def refuse(self, cause: str, remedy: str | None = None) -> NoReturn:
        raise InputError(
            f"{display_name(self.file)}, line {self.parser.CurrentLineNumber}: {cause}. "
            f"{remedy or self._remedy}."
        ) from None

    def _feed(self, chunk: str, is_last: bool) -> list[Record]:
        try:
            self.parser.Parse(chunk, is_last)
        except expat.ExpatError as error:
            self.refuse(f"the XML is broken or cut short ({expat.ErrorString(error.code)})")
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
        if not self.path:  # What was skipped to was no child of the root.
            self.refuse("its elements stand in the wrong places")
        self.closed(self.path.pop())


def _if_allowed(reference: re.Match[str]) -> str:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    is_character = code < 0xD800 or 0xE000 <= code <= 0x10FFFF
    return reference[0] if is_character and not _FORBIDDEN.match(chr(code)) else DAMAGED
