"""Read the HTML entities that tokenisers and scraped pages leave in text."""

import html
import re
from html.entities import html5

# html.unescape alone also takes names with no semicolon, as in ?id=1&copy=2.
_ENTITY = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});")


def unescape(text: str) -> str:
    """Entities for spaces and control characters stay, so that no line or word moves.

    >>> unescape("l&apos; &eacute;t&#233; &amp;lt; R&D; &copyright; a&#10;b")
    "l' été &lt; R&D; &copyright; a&#10;b"
    """
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    found = html.unescape(entity[0]) if name.startswith("#") else html5.get(f"{name};", "")
    return found if found.strip() and (found.isprintable() or found == "\xad") else entity[0]
