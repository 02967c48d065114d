"""Know lexbuilder's own exports by their opening."""

import csv
import re

from lexbuilder.formats.lexicons import archive
from lexbuilder.formats.lexicons.tbx_conventions import PRODUCER

_MARKS = [
    rf"(?s:.{{0,300}})<sourceDesc>\s*<p>{PRODUCER}</p>",
    rf'\{{\s*"format":\s*"{archive.FORMAT}"',
    r'\{\s*"langCode":\s*"[\w-]+",\s*"translationLanguages"',  # DMLex
    r"sense_id\tsource_language\tsource\t",
    r"\d+ \d+\n\S+ ",  # word2vec
]
_MARKED = re.compile("|".join(_MARKS))
_ROWS_JUDGED = 1000
_WORDS_A_TERM = 3


def is_marked(opening: str) -> bool:
    """True for every format but glossaries and sheets."""
    return bool(_MARKED.match(opening))


def may_be_glossary(opening: str) -> bool:
    r"""Whether it has two columns, each source once, and terms for sources rather than sentences.

    >>> may_be_glossary("bank\trive\n"), may_be_glossary("The bank is shut.\tLa banque ferme.\n")
    (True, False)
    """
    lines = opening.split("\n", _ROWS_JUDGED)[:-1]
    if not lines or "\r" in opening:
        return False
    rows = [line.split("\t") for line in lines] if "\t" in lines[0] else list(csv.reader(lines))
    if any(len(row) != 2 for row in rows):
        return False
    sources = {source for source, _ in rows}
    words = sum(len(source.split()) for source in sources)
    return len(sources) == len(rows) and words <= _WORDS_A_TERM * len(rows)
