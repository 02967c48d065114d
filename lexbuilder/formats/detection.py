"""Tell a corpus file's format from its name and opening, and refuse what cannot be read."""

import re

from lexbuilder.errors import InputError
from lexbuilder.formats import apertium_stream, conllu, jsonl, leipzig, vertical, wikiextractor
from lexbuilder.formats.files import Source, can_reread, read_chunks, uncompressed_path
from lexbuilder.formats.tables import is_named_as_table
from lexbuilder.records.settings import Format, Layout

_SUFFIXES = {
    **dict.fromkeys([".jsonl", ".ndjson"], Format.JSONL),
    **dict.fromkeys([".conllu", ".conll"], Format.CONLLU),
    **dict.fromkeys([".vrt", ".vert", ".vertical"], Format.VERTICAL),
    ".apertium": Format.APERTIUM,
}
_OPENINGS = {
    Format.JSONL: jsonl.fits,
    Format.CONLLU: conllu.fits,
    Format.APERTIUM: apertium_stream.fits,
    Format.VERTICAL: vertical.fits,
    Format.WIKIEXTRACTOR: wikiextractor.fits,
    Format.LEIPZIG: leipzig.fits,
}
_TMX_OPENING = re.compile(rb"(?s)[^<]{0,5}(<\?xml.*)?<(!DOCTYPE )?tmx\b")

# Read as plain text, these would have their markup counted as words.
_OTHER_SUFFIXES = {
    *(".doc", ".docx", ".epub", ".htm", ".html", ".json", ".odt", ".pdf", ".po", ".rtf", ".tar"),
    *(".tex", ".tgz", ".tmx", ".xlf", ".xliff", ".xlsx", ".xml", ".zip"),
}
_OTHER_OPENINGS = {
    "RTF": r"\{\\rtf",
    "XML or HTML": r"<(\?xml|!doctype|!--|html|head\b|body\b|tmx|mediawiki|tei\b|xliff)",
    "JSON, but not an object a line": r'\[?\s*\{\s*("|$)|\[\s*$',
    "LaTeX": r"\\documentclass",
    "a gettext catalogue": r'(#.*\n|\n)*+msgid "',
}
# Two languages of these match by time or by key, and not line for line.
_SUBTITLE_SUFFIXES = {".srt", ".vtt", ".sbv", ".ass", ".ssa"}
_SUBTITLE_OPENING = re.compile(
    r"WEBVTT\b|\[Script Info\]|(\d+\s+)?[\d:]+:\d\d[,.]\d+( *--> *|,)\d+:\d\d"
)
_KEYED_SUFFIXES = {".properties", ".strings", ".ini", ".ftl", ".arb", ".toml", ".yaml", ".yml"}
_KEYED_LINE = re.compile(r'[\w.\[\]-]+ *=[^\t]*$|"[^"]*" *= *".*";$')
_KEYED_COMMENTS = ("#", "!", ";", "//", "/*", "[")


def format_of(source: Source, layout: Layout) -> Format:
    suffix = uncompressed_path(source.name).suffix.lower()
    if named := layout.format or _SUFFIXES.get(suffix):
        return named
    if fitting := next((found for found, fits in _OPENINGS.items() if fits(source.head)), None):
        return fitting
    opening = "\n".join(source.head).lstrip()
    kinds = [
        kind for kind, pattern in _OTHER_OPENINGS.items() if re.match(f"(?im){pattern}", opening)
    ]
    if kinds or suffix in _OTHER_SUFFIXES:
        raise InputError(
            f"{source.name}: this is {kinds[0] if kinds else f'a {suffix} file'}, which lexbuilder "
            "does not read. Save its text as a .txt file, one paragraph a line, or add "
            "--format text to read it as it is."
        )
    filled = [line.strip() for line in source.head if line.strip()]
    if suffix in _SUBTITLE_SUFFIXES or _SUBTITLE_OPENING.match(opening):
        raise _unpaired(source, "subtitles", "times")
    if suffix in _KEYED_SUFFIXES or _is_keyed(filled):
        raise _unpaired(source, "messages under keys", "keys")
    if is_named_as_table(source.name) or sum("\t" in line for line in filled) > 0.7 * len(filled):
        return Format.VERTICAL if layout.columns else Format.TABLE
    return Format.TEXT


def _is_keyed(lines: list[str]) -> bool:
    lines = [line for line in lines if not line.startswith(_KEYED_COMMENTS)]
    return sum(bool(_KEYED_LINE.match(line)) for line in lines) > max(1, 0.7 * len(lines))


def _unpaired(source: Source, kind: str, marks: str) -> InputError:
    return InputError(
        f"{source.name}: it holds {kind}, which lexbuilder does not read. Save the text without "
        f"its {marks}, and with any translation as TMX or a table of source and target."
    )


def is_tmx(file: str, layout: Layout) -> bool:
    """It is read twice, so it cannot be a pipe."""
    if not can_reread(file):
        if layout.format == Format.TMX:
            raise InputError("TMX cannot be read from a pipe. Save it as a file.")
        return False
    if layout.format:
        return layout.format == Format.TMX
    if uncompressed_path(file).suffix.lower() == ".tmx":
        return True
    return bool(_TMX_OPENING.match(next(read_chunks(file), b"")[:1000].replace(b"\0", b"")))
