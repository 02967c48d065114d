"""How our TBX carries what TBX-Basic has no field for, so that it can be read back."""

import re

PRODUCER = "lexbuilder"
OWN_NOTE = re.compile(rf"(Label|Status|Grammar) \({PRODUCER}\): (.*)", re.DOTALL)

_UNFIT_FOR_ID = re.compile(r"^[^A-Za-z_]|[^A-Za-z0-9_.-]|_(?=x)")
# A code point that is no surrogate, or the number of a repeated id.
_ID_ESCAPE = re.compile(r"_x(?!D[89A-F].._)((?:10|[1-9A-F])?[0-9A-F]{4})_|_xn\d+$")


def own_note(field: str, text: str) -> str:
    return text and f"{field} ({PRODUCER}): {text}"


def xml_id(concept_id: str, use: int) -> str:
    """An XML name for the first, second or later use of an id.

    >>> xml_id("c7", 1), xml_id("c7", 2), xml_id("42", 1)
    ('c7', 'c7_xn2', '_x0034_2')
    """
    name = _UNFIT_FOR_ID.sub(lambda match: f"_x{ord(match[0]):04X}_", concept_id)
    return name if use == 1 else f"{name}_xn{use}"


def concept_id(name: str) -> str:
    """Undo `xml_id`."""
    return _ID_ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else "", name)
