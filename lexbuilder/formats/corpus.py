"""Read a corpus file as paragraphs, whatever its format."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from lexbuilder.errors import InputError
from lexbuilder.formats import plain, wikiextractor
from lexbuilder.formats.files import display_name, read_lines, uncompressed_path
from lexbuilder.progress import Advance
from lexbuilder.records.paragraph import Paragraph

# Read as plain text, these would have their markup or columns counted as words.
_OTHER_SUFFIXES = {
    *(".conll", ".conllu", ".doc", ".docx", ".epub", ".htm", ".html", ".json", ".jsonl", ".odt"),
    *(".pdf", ".po", ".rtf", ".tar", ".tgz", ".tmx", ".vrt", ".xlf", ".xliff", ".xlsx", ".xml"),
    ".zip",
}
_OTHER_OPENINGS = {
    "PDF": r"%PDF-",
    "RTF": r"\{\\rtf",
    "XML or HTML": r"(?i)<(\?xml|!doctype|html|tmx|mediawiki)",
    "JSON": r'\[?\s*\{\s*"',
    "a zip archive or office document": r"PK\x03\x04",
    "UTF-16 (add --encoding utf-16-le or utf-16-be) or binary data": r"(.?\x00){3}",
}


def read_paragraphs(file: str, encoding: str, advance: Advance) -> Iterator[Paragraph]:
    """The format follows from the first line, so a file's name does not matter."""
    lines = read_lines(file, encoding, advance)
    path = uncompressed_path(file)
    try:
        head = list(islice(lines, plain.LINES_JUDGED))
    except InputError:
        _refuse_by_suffix(file)
        raise
    if wikiextractor.opens_document(_opening(head)):
        return wikiextractor.paragraphs(chain(head, lines), path.name)
    rest = refuse_markup(file, chain(head, lines))
    return plain.paragraphs(rest, path.name, plain.wrap_width(head))


def refuse_markup(file: str, lines: Iterator[str]) -> Iterator[str]:
    """The same lines, unless the file's name or opening shows that it is not plain text."""
    _refuse_by_suffix(file)
    head = list(islice(lines, plain.LINES_JUDGED))
    for kind, pattern in _OTHER_OPENINGS.items():
        if re.match(pattern, _opening(head)):
            raise _unreadable(file, kind)
    return chain(head, lines)


def _opening(head: list[str]) -> str:
    return next((line.lstrip() for line in head if line.strip()), "")


def _refuse_by_suffix(file: str) -> None:
    suffix = uncompressed_path(file).suffix.lower()
    if suffix in _OTHER_SUFFIXES:
        raise _unreadable(file, f"a {suffix} file") from None


def _unreadable(file: str, kind: str) -> InputError:
    return InputError(
        f"{display_name(file)}: this is {kind}, not plain text or WikiExtractor output. "
        "Save its text as a .txt file, one paragraph a line."
    )
