"""A list of words: one a line, or a table's column of them."""

import re

from lexbuilder.errors import InputError
from lexbuilder.formats.files import display_name, read_lines

_HEADINGS = {"word", "words", "headword", "headwords", "term", "terms", "lemma", "lemmas"}
_LINES_SEARCHED = 3


def read_words(file: str, encoding: str) -> list[str]:
    """A column headed `word`, `term` or the like is taken, and otherwise the first.

    In a plain list such a word might be meant as one, so there it stays among the words.
    """
    lines = (re.split("[\t,;]", line) for line in read_lines(file, encoding))
    rows = [[cell.strip().strip('"').strip() for cell in cells] for cells in lines]
    rows = [cells for cells in rows if any(cells) and not cells[0].startswith("#")]
    column = 0
    for number, cells in enumerate(rows[:_LINES_SEARCHED]):
        named = [at for at, cell in enumerate(cells) if cell.lower() in _HEADINGS]
        if named and (len(cells) > 1 or not cells[0].islower()):
            column, rows = named[0], rows[number + 1 :]
            break
    if not (words := [cells[column] for cells in rows if cells[column:] and cells[column]]):
        raise InputError(f"{display_name(file)}: there are no words in it. Put one on each line.")
    return words
