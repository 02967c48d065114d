"""JSON Lines: an object a line. Each is a document, and the lines of its text are paragraphs."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lexbuilder.errors import InputError
from lexbuilder.formats import plain
from lexbuilder.formats.files import Source, uncompressed_path
from lexbuilder.records.paragraph import Paragraph

TEXT_KEY = "text"
_OPENING = re.compile(r'\s*\{\s*".*\}\s*', re.DOTALL)
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_TITLE_CHARACTERS = 500

Record = dict[str, Any]


def fits(head: Sequence[str]) -> bool:
    return bool(_OPENING.fullmatch(next((line for line in head if line.strip()), "")))


def records(source: Source) -> Iterator[tuple[int, Record]]:
    """Each object, with the number of its line."""
    for number, line in enumerate(source.lines, 1):
        if line.strip():
            try:
                # Unlike orjson, this takes the NaN that Python and pandas write.
                record = json.loads(line, strict=False)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise InputError(
                    f"{source.name}, line {number}: not a whole JSON object. JSON Lines has one on "
                    "each line, as `jq -c` writes them."
                )
            yield number, record


def text_of(record: Record, key: str, name: str, number: int) -> str:
    """Dots in `key` lead into nested objects. A list of strings is a text of several lines."""
    value: Any = record
    for step in [key] if key in record else key.split("."):
        if not isinstance(value, dict) or step not in value:
            raise InputError(
                f"{name}, line {number}: no key {key!r}. Name the text's key with --text-key, "
                f"from: {', '.join(list(record)[:20])[:200]}."
            )
        value = value[step]
    parts = value if isinstance(value, list) else [] if value is None else [value]
    if not all(isinstance(part, str) for part in parts):
        raise InputError(f"{name}, line {number}: {key!r} is not text. Name another --text-key.")
    return _whole_characters("\n".join(parts))


def paragraphs(
    numbered: Iterable[tuple[int, Record]], name: str, key: str | None
) -> Iterator[Paragraph]:
    own_title = uncompressed_path(name).name
    for document, (number, record) in enumerate(numbered):
        lines = re.split(r"\r\n?|\n", text_of(record, key or TEXT_KEY, name, number))
        title = title_of(record.get("title") or record.get("id") or None) or own_title
        if len(lines) > 1 and lines[0].strip() == title:  # WikiExtractor repeats it.
            del lines[0]
        for paragraph in plain.paragraphs(lines, title, plain.wrap_width(lines[:100])):
            yield Paragraph(paragraph.text.replace("\n", " "), number, document, title)


def title_of(named: object) -> str:
    return "" if named is None else _whole_characters(str(named)[:_TITLE_CHARACTERS])


def _whole_characters(text: str) -> str:
    """JSON can spell half of an emoji, which no database can hold."""
    return text if text.isascii() else _HALF_CHARACTER.sub("\ufffd", text)
