"""Tell a corpus file's format from its name and opening, and refuse what cannot be read."""

import re

from lexbuilder.errors import InputError
from lexbuilder.formats import (
    apertium_stream,
    archives,
    conllu,
    jsonl,
    leipzig,
    vertical,
    wikiextractor,
)
from lexbuilder.formats.files import (
    Source,
    UnreadableError,
    can_reread,
    display_name,
    opening_bytes,
    seekable,
    uncompressed_path,
)
from lexbuilder.formats.tables import is_named_as_table
from lexbuilder.formats.xml_stream import as_ascii, root_of
from lexbuilder.records.settings import Format, Layout

# These name their own languages.
MEMORIES = (Format.TMX, Format.XLIFF, Format.PO, Format.MO)
_STRUCTURED = (*MEMORIES, Format.SPREADSHEET, Format.PARQUET, Format.DOCX, Format.HTML)
_STRUCTURED_SUFFIXES = {
    ".tmx": Format.TMX,
    **dict.fromkeys([".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"], Format.XLIFF),
    **dict.fromkeys([".po", ".pot"], Format.PO),
    **dict.fromkeys([".html", ".htm", ".xhtml"], Format.HTML),
}
_ROOTS = {"tmx": Format.TMX, "xliff": Format.XLIFF} | dict.fromkeys(
    ["html", "head", "body"], Format.HTML
)
_STRUCTURED_OPENINGS = {
    Format.PO: re.compile(rb'(?>[ \t\r]*(?:#.*)?\n)*+[ \t]*msg(id|ctxt)\s+"'),
    Format.HTML: re.compile(rb"(?i)<!doctype html"),
}
_MAGIC = {b"\xde\x12\x04\x95": Format.MO, b"\x95\x04\x12\xde": Format.MO, b"PAR1": Format.PARQUET}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SPREADSHEET_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"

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

# Read as plain text, these would have their markup counted as words.
_OTHER_SUFFIXES = {
    *(".doc", ".docx", ".epub", ".json", ".odt", ".pdf", ".rtf", ".tar", ".tex", ".tgz", ".xlsx"),
    *(".css", ".js", ".mo", ".parquet", ".svg", ".xml", ".zip"),
}
_OTHER_OPENINGS = {
    "RTF": r"\{\\rtf",
    "XML": r"<(\?xml|!doctype|!--|mediawiki|tei\b)",
    "JSON, but not an object a line": r'\[?\s*\{\s*("|$)|\[\s*$',
    "LaTeX": r"\\documentclass",
}
# Two languages of these match by time or by key, and not line for line.
_SUBTITLE_SUFFIXES = {".srt", ".vtt", ".sbv", ".ass", ".ssa"}
_SUBTITLE_OPENING = re.compile(
    r"WEBVTT\b|\[Script Info\]|(\d+\s+)?[\d:]+:\d\d[,.]\d+( *--> *|,)\d+:\d\d"
)
_KEYED_SUFFIXES = {".properties", ".strings", ".ini", ".ftl", ".arb", ".toml", ".yaml", ".yml"}
_KEYED_LINE = re.compile(r'[\w.\[\]-]+ *=[^\t]*$|"[^"]*" *= *".*";$')
_KEYED_COMMENTS = ("#", "!", ";", "//", "/*", "[")


def structured_format(file: str, layout: Layout) -> Format | None:
    """The format of a file that is not read line by line, or else None."""
    if layout.format:
        if layout.format in _STRUCTURED and not can_reread(file):
            raise _from_pipe(layout.format)
        return layout.format if layout.format in _STRUCTURED else None
    if not can_reread(file):
        return None
    opening, suffix = opening_bytes(file), uncompressed_path(file).suffix.lower()
    if not opening and (suffix in _OTHER_SUFFIXES or suffix in _STRUCTURED_SUFFIXES):
        raise UnreadableError(f"{display_name(file)}: the file is empty. Save or fetch it again.")
    if opening.startswith(archives.OPENING):
        return _office_format(file)
    if opening.startswith(_OLD_OFFICE) and suffix == ".xls":
        return Format.SPREADSHEET
    found, named = _by_opening(opening), _STRUCTURED_SUFFIXES.get(suffix)
    # A failed download is often an error page under the name of the file that was wanted.
    if found == Format.HTML and (named in MEMORIES or suffix in _OTHER_SUFFIXES - {".xml"}):
        raise UnreadableError(
            f"{display_name(file)}: this is a web page, and no {suffix} file. Fetch it again."
        )
    return found or named


def _by_opening(opening: bytes) -> Format | None:
    if found := _MAGIC.get(opening[:4]) or _ROOTS.get((root_of(opening) or "").lower()):
        return found
    text = as_ascii(opening)
    return next((one for one, pattern in _STRUCTURED_OPENINGS.items() if pattern.match(text)), None)


def _office_format(file: str) -> Format:
    name = display_name(file)
    with seekable(file) as data:
        if not (archive := archives.open_archive(data)):
            raise UnreadableError(
                f"{name}: this Word file (.docx), spreadsheet or zip archive is damaged or cut "
                "short. Fetch or save it again."
            )
        folders = {part.partition("/")[0] for part in archive.namelist()}
        if "word" in folders:
            return Format.DOCX
        # OpenDocument stores its type unpacked, at the very start.
        if "xl" in folders or _SPREADSHEET_TYPE in opening_bytes(file)[:200]:
            return Format.SPREADSHEET
        if not archives.is_document(archive):
            raise InputError(f"{name}: an archive inside an archive is not read. Unpack it.")
    raise UnreadableError(
        f"{name}: this is an office file of a kind that lexbuilder does not read. Save it as "
        ".docx, .xlsx or plain text."
    )


def _from_pipe(format: Format) -> InputError:
    return InputError(f"{format.upper()} cannot be read from a pipe. Save it as a file.")


def format_of(source: Source, layout: Layout) -> Format:
    """Of a file that is not structured."""
    suffix = uncompressed_path(source.name).suffix.lower()
    if named := layout.format or _SUFFIXES.get(suffix):
        return named
    if fitting := next((found for found, fits in _OPENINGS.items() if fits(source.head)), None):
        return fitting
    opening = "\n".join(source.head).lstrip()
    if structured := _by_opening(opening.encode()):
        raise _from_pipe(structured)
    kinds = [
        kind for kind, pattern in _OTHER_OPENINGS.items() if re.match(f"(?im){pattern}", opening)
    ]
    if kinds or suffix in _OTHER_SUFFIXES:
        raise UnreadableError(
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
    return UnreadableError(
        f"{source.name}: it holds {kind}, which lexbuilder does not read. Save the text without "
        f"its {marks}, and with any translation as TMX or a table of source and target."
    )
