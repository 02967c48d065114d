"""What every writer needs to know of a sense."""

from collections.abc import Iterable, Iterator

from lexbuilder.records.results import Entry, Line, Sense, Translation


def headword(entry: Entry, sense: Sense) -> str:
    return sense.headword or entry.word


def headed_senses(entries: Iterable[Entry]) -> Iterator[tuple[str, Sense]]:
    return ((headword(entry, sense), sense) for entry in entries for sense in entry.senses)


def translations_into(sense: Sense, language: str) -> list[Translation]:
    return [found for found in sense.translations if found.target_language == language]


def sentence(line: Line) -> str:
    return (line.left_context + line.form + line.right_context).strip()


def provenance(line: Line) -> str:
    parts = (line.corpus, line.file, line.document, f"line {line.line}" if line.line else "")
    return ", ".join(dict.fromkeys(filter(None, parts)))
