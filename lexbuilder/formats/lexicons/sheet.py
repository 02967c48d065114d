"""The columns of a review sheet, and the stamp that tells what a row said when it was written."""

import re
import zlib
from typing import NamedTuple

from lexbuilder.formats.lexicons.senses import translations_into
from lexbuilder.records.grammar import join_translations
from lexbuilder.records.printable import printable
from lexbuilder.records.results import Entry, Example, Kind, ReviewStatus, Sense

DECISIONS = {
    "approve": ReviewStatus.APPROVED,
    "reject": ReviewStatus.REJECTED,
    "reopen": ReviewStatus.PROPOSED,
}
TEXTS = ("label", "part_of_speech", "headword", "definition", "note")
EXAMPLES = 3
_STAMP = re.compile(r"v([0-9]{1,9})-([0-9a-f]{8})((?:-[a-z0-9_]+\.(?:[0-9a-f]{8})+)*)")


class Column(NamedTuple):
    name: str
    width: int
    is_editable: bool = False


class Stamp(NamedTuple):
    """The sense's version, and a digest of its identity and of each editable cell.

    A cell of translations has one more digest for each of them. Runs change what is proposed, so
    only this tells a reviewer's edit from a cell that is merely old.
    """

    version: int
    identity: str
    cells: dict[str, list[str]]

    @classmethod
    def parse(cls, written: str) -> "Stamp | None":
        if not (match := _STAMP.fullmatch(written.strip().lower())):
            return None
        parts = (part.split(".") for part in match[3].split("-")[1:])
        return cls(int(match[1]), match[2], {key: re.findall(".{8}", text) for key, text in parts})

    @classmethod
    def of(cls, language: str, word: str, sense: Sense, targets: list[str]) -> "Stamp":
        cells = {key_of(name): [digest(getattr(sense, name))] for name in TEXTS}
        for target in targets:
            own = translations_into(sense, target)
            listed = [one.translation for one in own if one.status != ReviewStatus.REJECTED]
            cells[key_of(target)] = list(map(digest, [join_translations(own), *listed]))
        return cls(sense.version, identity(language, word, sense.sense_id), cells)

    def __str__(self) -> str:
        cells = (f"-{key}.{''.join(digests)}" for key, digests in self.cells.items())
        return f"v{self.version}-{self.identity}{''.join(cells)}"


def key_of(name: str) -> str:
    """A text's initial, or a language's code."""
    return name[0] if name in TEXTS else name.lower().replace("-", "_")


def digest(text: str) -> str:
    """Spreadsheet programs change white space and control characters, so those do not count."""
    return f"{zlib.crc32(''.join(printable(text).split()).encode()):08x}"


def identity(language: str, word: str, sense_id: str) -> str:
    return digest(f"{language}/{word}/{sense_id}")


def columns(targets: list[str]) -> list[Column]:
    return [
        Column("sense_id", 9),
        Column("word", 16),
        Column("label", 22, True),
        Column("decision", 10, True),
        *(Column(f"translations ({target})", 32, True) for target in targets),
        *(Column(f"example {number}", 52) for number in range(1, EXAMPLES + 1)),
        Column("context", 30),
        Column("share", 11),
        Column("status", 10),
        Column("part_of_speech", 15, True),
        Column("headword", 16, True),
        Column("definition", 36, True),
        Column("note", 30, True),
        Column("stamp", 8),
    ]


def row(entry: Entry, sense: Sense, targets: list[str]) -> list[str]:
    examples = [*map(_example, sense.examples), *[""] * EXAMPLES][:EXAMPLES]
    return [
        *(sense.sense_id, entry.word, sense.label, ""),
        *(join_translations(translations_into(sense, to)) for to in targets),
        *examples,
        ", ".join(sense.descriptors),
        f"{sense.share:.0%}" + f" ({sense.kind})" * (sense.kind != Kind.WORD),
        *(sense.status, sense.part_of_speech, sense.headword, sense.definition, sense.note),
        str(Stamp.of(entry.language, entry.word, sense, targets)),
    ]


def _example(line: Example) -> str:
    source = f"{line.file}:{line.line}" if line.file else line.document
    marked = f"[{line.form}]" if line.form else ""
    return f"{line.left_context}{marked}{line.right_context} ({source})"
