"""HTML, as the paragraphs that a browser would show."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import NoReturn

from lexbuilder.errors import InputError
from lexbuilder.formats import files
from lexbuilder.formats.xml_stream import declared_encoding
from lexbuilder.progress import Advance
from lexbuilder.records.paragraph import Paragraph

# A page may hold its pictures in its tags.
MAX_TAG_CHARACTERS = 20_000_000
_TITLE_CHARACTERS = 500
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1"),
    *("h2", "h3", "h4", "h5", "h6", "header", "hr", "legend", "li", "main", "nav", "ol", "option"),
    *("p", "pre", "section", "select", "summary", "table", "td", "textarea", "th", "tr", "ul"),
}
_GAPS = {"br", "button", "img", "input", "label"}
# Word saves a page with its own settings in <xml>.
_UNSEEN = {"math", "noscript", "script", "style", "svg", "template", "title", "xml"}
_READINGS = {"rp", "rt"}
_CHARSET = re.compile(rb"""(?i)<meta[^<>]{0,200}?charset\s*=\s*["']?(?!utf-?16)([\w.:-]+)""")
# The HTML standard reads these as Windows does, with curly quotes among the control codes.
_WINDOWS = {"iso-8859-1", "latin1", "us-ascii"}
_SPACES = re.compile(r"[ \t\n\f\0]+")


def paragraphs(file: str, encoding: str, advance: Advance) -> Iterator[Paragraph]:
    """A page names its own encoding, so `encoding` counts only where it is not the default."""
    opening, reader = files.opening_bytes(file), _Reader(file)
    if encoding == "utf-8":
        meta = _CHARSET.search(opening)
        encoding = declared_encoding(opening) or (meta[1].decode() if meta else encoding)
        encoding = "cp1252" if encoding.lower() in _WINDOWS else encoding
    for piece in files.read_text(file, encoding, advance, "Name its encoding with --encoding"):
        yield from reader.read(piece.replace("\ufeff", ""))
        if len(reader.rawdata) > MAX_TAG_CHARACTERS:
            reader.refuse(f"a tag, script or comment has over {MAX_TAG_CHARACTERS:,} characters")
    # In place of `close`, which would pass on what is left of a broken tag as text.
    yield from reader.read("<hr>")
    if reader.rawdata or reader.unseen:
        reader.refuse("a tag, script or comment never ends")
    yield from reader.finish()


class _Reader(HTMLParser):
    def __init__(self, file: str) -> None:
        super().__init__()
        self._name, self._title = files.display_name(file), ""
        self._file_title = files.uncompressed_path(file).name
        self.unseen: list[str] = []
        self._is_reading = False
        self._parts: list[str] = []
        self._line = self._size = 0
        self._done: list[Paragraph] = []

    def read(self, piece: str) -> list[Paragraph]:
        # Browsers take <![...> for a comment, whereas the parser may stop at one.
        try:
            self.feed(piece.replace("<![", "<!?["))
        except (AssertionError, ValueError):
            self.refuse("its markup cannot be read")
        done, self._done = self._done, []
        return done

    def finish(self) -> list[Paragraph]:
        self._end_paragraph()
        return self._done

    def refuse(self, cause: str) -> NoReturn:
        raise InputError(
            f"{self._name}, line {self.getpos()[0]}: {cause}. Mend it, or save its text as a "
            "plain text file."
        ) from None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        # The end tag of a reading may be left out.
        self._is_reading = tag in _READINGS or (self._is_reading and tag not in {"rb", *_BLOCKS})
        if tag in _UNSEEN:
            self.unseen.append(tag)
        else:
            self._part_words(tag)

    def handle_endtag(self, tag: str) -> None:
        self._is_reading &= tag not in {"ruby", *_READINGS}
        if self.unseen[-1:] == [tag]:
            self.unseen.pop()
        else:
            self._part_words(tag)

    def _part_words(self, tag: str) -> None:
        if tag in _BLOCKS and not self.unseen:
            self._end_paragraph()
        elif tag in _GAPS and self._parts:
            self._parts.append(" ")

    def handle_data(self, data: str) -> None:
        if self.unseen == ["title"]:
            self._title = _SPACES.sub(" ", self._title + data)[:_TITLE_CHARACTERS]
        if self.unseen or self._is_reading or not (self._parts or data.strip()):
            return
        if not self._parts:
            self._line = self.getpos()[0] + data.count("\n", 0, len(data) - len(data.lstrip()))
        self._parts.append(data)
        self._size += len(data)
        if self._size > files.MAX_LINE_CHARACTERS:
            self.refuse(f"a paragraph has over {files.MAX_LINE_CHARACTERS:,} characters")

    def _end_paragraph(self) -> None:
        if text := _SPACES.sub(" ", "".join(self._parts)).strip():
            title = self._title.strip() or self._file_title
            self._done.append(Paragraph(text, self._line, 0, title))
        self._parts, self._size = [], 0
