"""Sentence files of the Leipzig Corpora Collection: a number, a tab and a sentence a line."""

import re
from collections.abc import Iterator, Sequence

from lexbuilder.errors import InputError
from lexbuilder.formats.files import Source
from lexbuilder.records.paragraph import Paragraph

_ID = re.compile(r" *\d+ *\t")


def fits(head: Sequence[str]) -> bool:
    filled = [line.rstrip() for line in head if line.strip()]
    return sum(bool(_ID.match(line)) and line.count("\t") == 1 for line in filled) > 0.9 * len(
        filled
    )


def sentences(source: Source) -> Iterator[Paragraph]:
    for number, line in enumerate(source.lines, 1):
        if match := _ID.match(line + "\t"):
            yield Paragraph(line[match.end() :].strip(), number, 0, source.title)
        elif line.strip():
            raise InputError(
                f"{source.name}, line {number}: it does not open with a number and a tab, as the "
                "sentences of a Leipzig file do. Mend the line, or name another --format."
            )
