"""Read a user's lists: of function words, of headwords, and of forms and lemmas."""

import re

from lexbuilder.errors import InputError
from lexbuilder.formats import tables
from lexbuilder.formats.files import Source, read_lines

_COMMENT = re.compile(r"(^|\s)[#|].*")
_HEADING = re.compile(r"(?i)(function|stop)?[ _-]?(word|form)s?")
_HEADWORDS = re.compile(r"(?i)(head ?word|word|term|lemma)s?")
_TITLE_ROWS = 3
_FORM_HEADINGS = ("form", "word", "wordform", "token")


def read_function_words(file: str, encoding: str) -> list[str]:
    """A word a line, or many between spaces, commas or semicolons. Numbers are passed over."""
    lines = (_COMMENT.sub("", line) for line in read_lines(file, encoding))
    rows = [[cell.strip(' "') for cell in re.split(r"[\t,;]", line)] for line in lines]
    rows = [words for row in rows if (words := [c for c in row if any(map(str.isalpha, c))])]
    if sum(len(row[0].split()) == 1 for row in rows) > len(rows) / 2:
        # In such a list, several words together are a title, or a phrase that no token matches.
        rows = [row for row in rows if len(row[0].split()) == 1]
    if len(rows) > 1 and _HEADING.fullmatch(rows[0][0]):
        del rows[0]
    return [word for row in rows for cell in row for word in cell.replace("\0", " ").split()]


def read_headwords(file: str, encoding: str) -> list[str]:
    """A word or phrase a line. Of a table, the column headed `word` or `term`, else the first."""
    source = Source.open(file, encoding)
    separator = tables.find_separator(source)
    rows = [
        cells for _, cells in tables.split_rows(source.lines, separator or "\t", 0, source.name)
    ]
    rows = [[cell.strip() for cell in cells] for cells in rows if any(map(str.strip, cells))]
    column = 0
    for number, cells in enumerate(rows[:_TITLE_ROWS]):
        named = [at for at, cell in enumerate(cells) if _HEADWORDS.fullmatch(cell)]
        # In a plain list in lower case, "word" is taken as one of the words.
        if named and (separator or not cells[0].islower()):
            column, rows = named[0], rows[number + 1 :]
            break
    words = [cells[column] for cells in rows if cells[column:] and cells[column][:1] not in "#"]
    if not words:
        raise InputError(f"{source.name}: there are no words in it. Put one on each line.")
    return words


def read_lemmas(file: str, encoding: str) -> list[tuple[str, str]]:
    """Each form and its lemma. They stand in that order unless a header says otherwise."""
    source = Source.open(file, encoding)
    source = source._replace(lines=(line.replace("\0", " ") for line in source.lines))
    for form in _FORM_HEADINGS:
        if tables.opens_with(source.head, [form, "lemma"]):
            rows = tables.named_rows(source, [form, "lemma"])
            return [(row.cells[form], row.cells["lemma"]) for row in rows]
    separator = tables.find_separator(source)
    pairs: list[tuple[str, str]] = []
    for number, cells in tables.split_rows(source.lines, separator or "\t", 0, source.name, 2):
        filled = [cell.strip() for cell in cells if cell.strip()]
        filled = filled if separator else " ".join(filled).split()
        if len(filled) == 2:
            pairs.append((filled[0], filled[1]))
        elif filled and (pairs or (separator and len(filled) > 2) or number == len(source.head)):
            raise InputError(
                f"{source.name}, line {number}: not a form and a lemma. Give each row those two, "
                "or put a header with the columns form and lemma above the rows."
            )
    if len({form for form, _ in pairs}) < len({lemma for _, lemma in pairs}) * 0.8:
        raise InputError(
            f"{source.name}: its first column repeats as lemmas do. Put a header above the rows "
            "to say which is the form and which the lemma."
        )
    return pairs
