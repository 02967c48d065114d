"""Keep control characters in users' text from reaching a terminal or a database."""

import re

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def printable(text: str) -> str:
    r"""
    >>> printable("red\x1b[31m\nline")
    'red [31m line'
    """
    return text if text.isprintable() else _CONTROL.sub(" ", text)
