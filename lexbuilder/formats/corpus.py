"""Read a corpus file as paragraphs, whatever its format."""

from collections.abc import Iterator

from lexbuilder.errors import InputError
from lexbuilder.formats import (
    apertium_stream,
    conllu,
    jsonl,
    leipzig,
    plain,
    tables,
    vertical,
    wikiextractor,
)
from lexbuilder.formats.detection import format_of
from lexbuilder.formats.entities import unescape
from lexbuilder.formats.files import Source
from lexbuilder.progress import Advance
from lexbuilder.records.paragraph import Paragraph
from lexbuilder.records.settings import Format, Layout

_TEXT_HEADINGS = ("text", "sentence")


def read_paragraphs(
    file: str,
    encoding: str,
    advance: Advance = lambda amount: None,
    layout: Layout | None = None,
) -> Iterator[Paragraph]:
    source, layout = Source.open(file, encoding, advance), layout or Layout()
    match format := format_of(source, layout):
        case Format.TEXT:
            found = plain.paragraphs(source.lines, source.title, plain.wrap_width(source.head))
        case Format.JSONL:
            found = jsonl.paragraphs(source, layout.text_key)
        case _:
            found = (segment for segment in _segments(source, format, layout) if segment.text)
    return map(_unescaped, found)


def segments(source: Source, format: Format, layout: Layout) -> Iterator[Paragraph]:
    """The units that a translation would match one for one, the empty ones too."""
    return map(_unescaped, _segments(source, format, layout))


def _unescaped(paragraph: Paragraph) -> Paragraph:
    """A file's own tokens must still join up to its text."""
    if paragraph.tokens or "&" not in paragraph.text:
        return paragraph
    return paragraph._replace(text=unescape(paragraph.text))


def _segments(source: Source, format: Format, layout: Layout) -> Iterator[Paragraph]:
    texts: Iterator[tuple[int, str]]
    match format:
        case Format.CONLLU:
            return conllu.sentences(source)
        case Format.VERTICAL:
            return vertical.sentences(source, layout.columns)
        case Format.APERTIUM:
            return apertium_stream.segments(source)
        case Format.LEIPZIG:
            return leipzig.sentences(source)
        case Format.WIKIEXTRACTOR:
            return wikiextractor.paragraphs(source.lines, source.title)
        case Format.JSONL:
            key = layout.text_key or jsonl.TEXT_KEY
            texts = (
                (n, jsonl.text_of(one, key, source.name, n)) for n, one in jsonl.records(source)
            )
        case Format.TABLE:
            texts = _text_column(source, layout.text_key)
        case _:
            texts = ((number, line) for number, line in enumerate(source.lines, 1))
    return (Paragraph(text.strip(), number, 0, source.title) for number, text in texts)


def _text_column(source: Source, heading: str | None) -> Iterator[tuple[int, str]]:
    """A table's other columns may be in another language, so they are never read unasked."""
    headings = (one for one in _TEXT_HEADINGS if tables.opens_with(source.head, [one]))
    if heading := heading or next(headings, None):
        key = tables.heading_key(heading)
        yield from ((row.line, row.cells[key]) for row in tables.named_rows(source, [key]))
        return
    separator = tables.find_separator(source) or "\t"
    for number, cells in tables.split_rows(source.lines, separator, 0, source.name):
        if len(filled := [cell for cell in cells if cell.strip()]) > 1:
            raise InputError(
                f"{source.name}, line {number}: a table of {len(filled)} columns. Add --to if one "
                "is a translation, --text-key HEADING to read one, or --format text to read all."
            )
        yield number, "".join(filled)
