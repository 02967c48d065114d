"""Tell a lexicon file's format."""

import re

from lexbuilder.formats.files import read_chunks, uncompressed_path
from lexbuilder.formats.tables import is_named_as_table

_BY_SUFFIX = {".tbx": "tbx", ".dix": "dix", ".json": None}
_BY_ROOT = {b"martif": "tbx", b"tbx": "tbx", b"dictionary": "dix"}
# The first element, after any declarations and comments.
_ROOT = re.compile(rb"(?s)(?>\s|<!--.*?-->|<[?!][^>]*>|\]>)*+<(?:\w+:)?([\w-]+)")


def format_of(file: str) -> str | None:
    """One of "tbx", "dix" and "glossary", by the suffix or else by the opening."""
    suffix = uncompressed_path(file).suffix.lower()
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if is_named_as_table(file):
        return "glossary"
    # Without its byte order mark and zeros, the markup of UTF-16 reads as ASCII.
    opening = next(read_chunks(file), b"").replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \r\n")
    root = _ROOT.match(opening)
    if root and root[1] in _BY_ROOT:
        return _BY_ROOT[root[1]]
    if opening.startswith((b"<?", b"<!", b"{", b"[", b"PK\x03", b"\xd0\xcf", b"%PDF", b"SQLite")):
        return None
    lines = [line for line in opening.splitlines()[:50] if line.strip()]
    parted = sum(bool(re.search(rb"[\t,;]", line)) for line in lines)
    return "glossary" if 2 * parted > len(lines) else None
