"""Tell a glossary that has no header from prose, and from tables of other things."""

import re
from collections.abc import Sequence

from lexbuilder.errors import InputError
from lexbuilder.records.grammar import PARTS_OF_SPEECH, part_of_speech

_ROWS_JUDGED = 200
_SENTENCE_END = re.compile(r"""[^\W\d_]{3}[.!?]["”’']?(\s+[A-Z]|$)""")
_WORDS_A_LINE = 11
_WORDS_A_SENTENCE = 5
_NOT_TERMS = {
    "e-mail addresses": re.compile(r"[^\s@]+@[^\s@]+"),
    "web addresses": re.compile(r"(https?://|www\.)\S+"),
    "numbers or dates": re.compile(r"[\W_]*\d[\W\d_]*"),
}
_OTHER_HEADINGS = {
    *("address", "age", "amount", "city", "company", "country", "date", "e-mail", "email"),
    *("first name", "id", "last name", "name", "phone", "price", "quantity", "surname", "title"),
}


def refuse_prose(lines: Sequence[str], name: str) -> None:
    """A letter has commas too, but they part clauses."""
    clauses = [line for line in lines if "\t" not in line and re.search(r"[,;] ", line)]
    prose = sum(bool(_SENTENCE_END.search(one)) or _words(one) >= _WORDS_A_LINE for one in clauses)
    if prose and 3 * prose >= len(lines):
        raise InputError(
            f"{name}: it is running text, and no glossary. For a corpus, use `lexbuilder build`."
        )


def refuse_other_data(rows: Sequence[list[str]], name: str) -> None:
    """Each row has two cells or more."""
    pairs = [(row[0].strip(), row[1].strip()) for row in rows[:_ROWS_JUDGED]]
    if not pairs:
        return
    for number, cells in enumerate(zip(*pairs, strict=True), 1):
        for kind, pattern in _NOT_TERMS.items():
            found = sum(bool(pattern.fullmatch(cell)) for cell in cells)
            if 2 * found >= len(cells):
                raise _no_terms(name, f"column {number} holds {kind}")
    first = {cell.lower().replace("_", " ") for cell in pairs[0]}
    if len(first) == 2 and first <= _OTHER_HEADINGS and first != {"email", "e-mail"}:
        raise _no_terms(name, f"its columns are {' and '.join(pairs[0])}")
    parts = sum(part_of_speech(target) in PARTS_OF_SPEECH for _, target in pairs)
    if len(rows[0]) > 2 and 2 * parts > len(pairs):
        raise _no_terms(name, "column 2 holds parts of speech")
    sources = [source for source, _ in pairs if _words(source) >= _WORDS_A_SENTENCE]
    if 2 * sum(bool(_SENTENCE_END.search(source)) for source in sources) > len(pairs):
        raise InputError(
            f"{name}: it holds sentences, and is no glossary. For a translation memory, use "
            "`lexbuilder build`."
        )


def _words(text: str) -> int:
    return len(text.split())


def _no_terms(name: str, cause: str) -> InputError:
    return InputError(
        f"{name}: {cause}, so it does not look like a glossary. If it is one, head the columns of "
        "its terms with their languages, such as en and fr."
    )
