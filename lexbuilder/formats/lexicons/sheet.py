"""The columns of a review sheet, and the stamp that tells what a row said when it was written."""

import re
import zlib
from difflib import SequenceMatcher
from typing import NamedTuple

from lexbuilder.formats.lexicons.senses import translations_into
from lexbuilder.records.grammar import join_translations
from lexbuilder.records.printable import printable
from lexbuilder.records.results import Entry, Kind, Line, ReviewStatus, Sense

DECISIONS = {
    "approve": ReviewStatus.APPROVED,
    "reject": ReviewStatus.REJECTED,
    "reopen": ReviewStatus.PROPOSED,
}
TEXTS = ("label", "part_of_speech", "headword", "definition", "note")
EXAMPLES = 3
_STAMP = re.compile(
    r"v([0-9]{1,9})-([0-9a-f]{8})((?:-[a-z0-9_]+\.(?:[0-9a-f]{8})+)*)(?:-([0-9a-f]{8}))?"
)
_STATUS = "s"
_SHARE = re.compile(r"\s*(\d{1,3})\s*%(?: \((name|phrase)\))?\s*")
_EXAMPLE = re.compile(r"(.*) \(((?:[^()]|\([^()]*\))*):(\d{1,18})\)")
_EXAMPLE_CHARACTERS = 2000


class Column(NamedTuple):
    name: str
    width: int
    is_editable: bool = False


class Stamp(NamedTuple):
    """The sense's version, a digest of its identity and of each editable cell, and the sheet's id.

    A cell of translations has one more digest for each of them. Runs change what is proposed, so
    only this tells a reviewer's edit from a cell that is merely old. Sheets of 0.1.0 have no id.
    """

    version: int
    identity: str
    cells: dict[str, list[str]]
    sheet_id: str

    @classmethod
    def parse(cls, written: str) -> "Stamp | None":
        if not (match := _STAMP.fullmatch(written.strip().lower())):
            return None
        parts = (part.split(".") for part in match[3].split("-")[1:])
        cells = {key: re.findall(".{8}", text) for key, text in parts}
        return cls(int(match[1]), match[2], cells, match[4] or "")

    @classmethod
    def of(
        cls, language: str, word: str, sense: Sense, targets: list[str], sheet_id: str
    ) -> "Stamp":
        cells = {_key(name): [_digest(getattr(sense, name))] for name in TEXTS}
        cells[_STATUS] = [_digest(sense.status)]
        for target in targets:
            own = translations_into(sense, target)
            listed = [one.translation for one in own if one.status != ReviewStatus.REJECTED]
            cells[_key(target)] = list(map(_digest, [join_translations(own), *listed]))
        return cls(sense.version, identity(language, word, sense.sense_id), cells, sheet_id)

    def __str__(self) -> str:
        cells = (f"-{key}.{''.join(digests)}" for key, digests in self.cells.items())
        return f"v{self.version}-{self.identity}{''.join(cells)}-{self.sheet_id}"

    @property
    def targets(self) -> list[str]:
        """In lower case."""
        return [key.replace("_", "-") for key in self.cells if len(key) > 1]

    def is_edited(self, name: str, cell: str) -> bool:
        """`name` is that of a text, or a language's code."""
        return self.cells.get(_key(name), [_digest("")])[0] != self._digest(cell)

    def is_status_edited(self, cell: str) -> bool:
        written = self.cells.get(_STATUS) or [_digest(ReviewStatus.PROPOSED)] * (not self.version)
        return bool(cell and written and written[0] != _digest(cell.lower()))

    def lists(self, target: str, translation: str) -> bool:
        return self._digest(translation) in self.cells.get(_key(target), [])[1:]

    def _digest(self, text: str) -> str:
        return _digest(text if self.sheet_id else _unspaced(text))


def _key(name: str) -> str:
    """A text's initial, or a language's code."""
    return name[0] if name in TEXTS else name.lower().replace("-", "_")


def spaced(text: str) -> str:
    """Spreadsheet programs change the kind and amount of white space, so those do not count."""
    return " ".join(printable(text).split())


def _unspaced(text: str) -> str:
    return spaced(text).replace(" ", "")


def _digest(text: str) -> str:
    return f"{zlib.crc32(spaced(text).encode()):08x}"


def identity(language: str, word: str, sense_id: str) -> str:
    return _digest(_unspaced(f"{language}/{word}/{sense_id}"))


def columns(targets: list[str]) -> list[Column]:
    return [
        Column("sense_id", 9),
        Column("headword", 24, True),
        Column("part_of_speech", 15, True),
        Column("label", 22, True),
        Column("decision", 10, True),
        *(Column(f"translations ({target})", 32, True) for target in targets),
        *(Column(f"example {number}", 52) for number in range(1, EXAMPLES + 1)),
        Column("context", 30),
        Column("share", 11),
        Column("status", 10),
        Column("definition", 36, True),
        Column("note", 30, True),
        Column("word", 16),
        Column("stamp", 8),
    ]


def row(entry: Entry, sense: Sense, targets: list[str], sheet_id: str) -> list[str]:
    examples = [*map(_example, sense.examples), *[""] * EXAMPLES][:EXAMPLES]
    return [
        *(sense.sense_id, sense.headword, sense.part_of_speech, sense.label, ""),
        *(join_translations(translations_into(sense, to)) for to in targets),
        *examples,
        ", ".join(sense.descriptors),
        f"{sense.share:.0%}" + f" ({sense.kind})" * (sense.kind != Kind.WORD),
        *(sense.status, sense.definition, sense.note, entry.word),
        str(Stamp.of(entry.language, entry.word, sense, targets, sheet_id)),
    ]


def parse_share(cell: str) -> tuple[float, Kind]:
    """
    >>> parse_share("6% (phrase)"), parse_share("")
    ((0.06, <Kind.PHRASE: 'phrase'>), (0.0, <Kind.WORD: 'word'>))
    """
    match = _SHARE.fullmatch(cell)
    return (int(match[1]) / 100, Kind(match[2] or Kind.WORD)) if match else (0.0, Kind.WORD)


def parse_example(cell: str, word: str) -> Line | None:
    """The text may have brackets of its own, so the form is what most looks like the `word`.

    >>> parse_example("See [1] on [Banks] (a b). (my (1).txt:7)", "bank")
    Line(left_context='See [1] on ', form='Banks', right_context=' (a b).', corpus='', \
file='my (1).txt', document='', line=7, address=0)
    """
    found = _EXAMPLE.fullmatch(spaced(cell)[:_EXAMPLE_CHARACTERS])
    if not found or not (marked := list(re.finditer(r"\[([^][]+)\]", text := found[1]))):
        return None
    form = max(marked, key=lambda one: SequenceMatcher(a=one[1].lower(), b=word.lower()).ratio())
    left, right = text[: form.start()], text[form.end() :]
    return Line(left, form[1], right, "", found[2], "", int(found[3]))


def _example(line: Line) -> str:
    source = f"{line.file}:{line.line}" if line.file else line.document
    marked = f"[{line.form}]" if line.form else ""
    return f"{line.left_context}{marked}{line.right_context} ({source})"
