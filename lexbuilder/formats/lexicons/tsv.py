"""Write a table with a row, on one line, for each sense and translation."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from lexbuilder.formats.lexicons.cells import guard, unguard
from lexbuilder.formats.lexicons.senses import headed_senses, provenance, sentence
from lexbuilder.records.exchange import Languages, Omissions
from lexbuilder.records.results import Entry, Translation

_SENSE_COLUMNS = [
    *("sense_id", "source_language", "source", "part_of_speech", "label", "source_status"),
    *("definition", "subject", "concept_id", "source_note", "examples", "example_sources"),
]
_TRANSLATION_COLUMNS = ["target_language", "target", "grammar", "target_status", "target_note"]

_ESCAPES = {"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"}
_UNESCAPED = {escape: character for character, escape in _ESCAPES.items()}
_NEEDS_ESCAPE = re.compile(r"[\\\x00-\x1f\x85\u2028\u2029]")
_ESCAPE = re.compile(r"\\[\\tnr]|\\u(00[018][0-9a-f]|202[89])")


def write(
    out: BinaryIO, entries: Iterable[Entry], languages: Languages, omitted: Omissions
) -> None:
    out.write(("\t".join(_SENSE_COLUMNS + _TRANSLATION_COLUMNS) + "\n").encode())
    for word, sense in headed_senses(entries):
        start = _joined(
            sense.sense_id,
            languages.source,
            word,
            sense.part_of_speech,
            sense.label,
            sense.status,
            sense.definition,
            sense.subject,
            sense.concept_id,
            sense.note,
            "\n".join(sentence(line).replace("\n", " ") for line in sense.examples),
            "\n".join(map(provenance, sense.examples)),
        )
        ends = [
            _joined(one.target_language, one.translation, one.grammar, _status(one), one.note)
            for one in sense.translations
        ]
        for end in ends or [_joined(*[""] * len(_TRANSLATION_COLUMNS))]:
            out.write(f"{start}\t{end}\n".encode())


def _status(translation: Translation) -> str:
    return "forbidden" if translation.forbidden else translation.status


def cell_text(cell: str) -> str:
    """The text that `write` put in a cell, whose quotes are already gone."""
    return _ESCAPE.sub(
        lambda match: chr(int(match[1], 16)) if match[1] else _UNESCAPED[match[0]], unguard(cell)
    )


def _joined(*texts: str) -> str:
    return "\t".join([text and _cell(text) for text in texts])


def _cell(text: str) -> str:
    cell = guard(_NEEDS_ESCAPE.sub(_escape, text))
    # Spreadsheets take an opening quote for the start of a quoted cell.
    return '"' + cell.replace('"', '""') + '"' if cell.startswith('"') else cell


def _escape(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[0]) or f"\\u{ord(match[0]):04x}"
