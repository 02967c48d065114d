"""Tell a lexicon file's format."""

import re

from lexbuilder.formats import workbook
from lexbuilder.formats.files import opening_bytes, uncompressed_path
from lexbuilder.formats.tables import is_named_as_table
from lexbuilder.formats.xml_stream import as_ascii, root_of

_BY_SUFFIX = {".tbx": "tbx", ".dix": "dix", ".json": None}
_BY_ROOT = {"martif": "tbx", "tbx": "tbx", "mtf": "multiterm", "dictionary": "dix"}


def format_of(file: str) -> str | None:
    """One of "tbx", "multiterm", "dix" and "glossary", by the suffix or else by the opening."""
    suffix = uncompressed_path(file).suffix.lower()
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if is_named_as_table(file) or workbook.is_workbook(file):
        return "glossary"
    opening = as_ascii(opening_bytes(file))
    if found := _BY_ROOT.get(root_of(opening) or ""):
        return found
    if opening.startswith((b"<?", b"<!", b"{", b"[", b"%PDF", b"SQLite")):
        return None
    lines = [line for line in opening.splitlines()[:50] if line.strip()]
    lines = [line for line in lines if not line.startswith(b"#")] or lines
    parted = sum(bool(re.search(rb"[\t,;|]", line)) for line in lines)
    return "glossary" if 2 * parted > len(lines) else None
