"""Read a corpus file as paragraphs, whatever its format."""

from collections.abc import Generator, Iterable, Iterator
from itertools import chain, islice

from lexbuilder.errors import InputError
from lexbuilder.formats import (
    apertium_stream,
    conllu,
    docx,
    jsonl,
    leipzig,
    parquet,
    plain,
    tables,
    vertical,
    web_pages,
    wikiextractor,
    workbook,
)
from lexbuilder.formats.detection import format_of, structured_format
from lexbuilder.formats.entities import unescape
from lexbuilder.formats.files import Source, display_name, uncompressed_path
from lexbuilder.formats.memories.memory import Memory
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
    """A file that is of no known kind raises `UnreadableError` at once."""
    layout = layout or Layout()
    if format := structured_format(file, layout):
        return (one for one in _structured(file, format, encoding, advance, layout) if one.text)
    source = Source.open(file, encoding, advance)
    match format := format_of(source, layout):
        case Format.TEXT:
            found = plain.paragraphs(source.lines, source.title, plain.wrap_width(source.head))
        case Format.JSONL:
            found = jsonl.paragraphs(jsonl.records(source), source.name, layout.text_key)
        case _:
            found = (segment for segment in _segments(source, format, layout) if segment.text)
    return map(_unescaped, found)


def segments(
    file: str, encoding: str, advance: Advance, layout: Layout
) -> tuple[Format, Iterator[Paragraph]]:
    """The units that a translation would match one for one, the empty ones too."""
    if format := structured_format(file, layout):
        if format == Format.PARQUET:
            texts = _under_key(parquet.records(file, advance), display_name(file), layout)
            return format, map(_unescaped, _titled(texts, file))
        return format, _structured(file, format, encoding, advance, layout)
    # Only a line feed ends a line: a stray carriage return must not shift one side.
    source = Source.open(file, encoding, advance, "\n")
    format = format_of(source, layout)
    return format, map(_unescaped, _segments(source, format, layout))


def _structured(
    file: str, format: Format, encoding: str, advance: Advance, layout: Layout
) -> Iterator[Paragraph]:
    match format:
        case Format.DOCX:
            return docx.paragraphs(file, advance)
        case Format.HTML:
            return web_pages.paragraphs(file, encoding, advance)
        case Format.PARQUET:
            records = parquet.records(file, advance)
            found = jsonl.paragraphs(records, display_name(file), layout.text_key)
        case Format.SPREADSHEET:
            found = _worksheet_texts(file, advance, layout.text_key)
        case _:
            found = Memory(file, format, encoding).sources(advance)
    return map(_unescaped, found)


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
            texts = _under_key(jsonl.records(source), source.name, layout)
        case Format.TABLE:
            texts = _text_column(source, layout.text_key)
        case _:
            texts = ((number, line) for number, line in enumerate(source.lines, 1))
    return _titled(texts, source.name)


def _titled(texts: Iterable[tuple[int, str]], file: str) -> Iterator[Paragraph]:
    title = uncompressed_path(file).name
    return (Paragraph(text.strip(), number, 0, title) for number, text in texts)


def _under_key(
    records: Iterable[tuple[int, jsonl.Record]], name: str, layout: Layout
) -> Iterator[tuple[int, str]]:
    key = layout.text_key or jsonl.TEXT_KEY
    return ((number, jsonl.text_of(record, key, name, number)) for number, record in records)


def _worksheet_texts(file: str, advance: Advance, heading: str | None) -> Iterator[Paragraph]:
    wanted = [tables.heading_key(heading)] if heading else _TEXT_HEADINGS
    for document, (title, rows) in enumerate(workbook.worksheets(file, advance)):
        top = list(islice(rows, tables.TITLE_ROWS))
        for at, (_, cells) in enumerate(top):
            keys = list(map(tables.heading_key, cells))
            if places := [keys.index(key) for key in wanted if key in keys]:
                texts = ((n, row[places[0]]) for n, row in chain(top[at + 1 :], rows))
                break
        else:
            texts = _only_column(chain(top, rows), workbook.place(file, title))
        yield from (Paragraph(text.strip(), number, document, title) for number, text in texts)


def _text_column(source: Source, heading: str | None) -> Iterator[tuple[int, str]]:
    """A table's other columns may be in another language, so they are never read unasked."""
    headings = (one for one in _TEXT_HEADINGS if tables.opens_with(source.head, [one]))
    if heading := heading or next(headings, None):
        key = tables.heading_key(heading)
        yield from ((row.line, row.cells[key]) for row in tables.named_rows(source, [key]))
        return
    separator = tables.find_separator(source) or "\t"
    yield from _only_column(tables.split_rows(source.lines, separator, 0, source.name), source.name)


def _only_column(rows: Iterable[tables.Cells], name: str) -> Generator[tuple[int, str], None, None]:
    for number, cells in rows:
        if len(filled := [cell for cell in cells if cell.strip()]) > 1:
            raise InputError(
                f"{name}, line {number}: a table of {len(filled)} columns. Add --to if one is a "
                "translation, --text-key HEADING to read one, or --format text to read all."
            )
        yield number, "".join(filled)
