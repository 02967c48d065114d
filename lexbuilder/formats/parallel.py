"""Read pairs of segments from TMX, two-column tables and line-aligned files."""

import csv
import locale
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats import tables, tmx
from lexbuilder.formats.corpus import refuse_markup
from lexbuilder.formats.files import (
    can_reread,
    display_name,
    read_chunks,
    read_lines,
    uncompressed_path,
)
from lexbuilder.progress import Advance

_LINES_JUDGED = 50
_TABLE_SUFFIXES = {".tsv", ".tab", ".csv"}
_SOURCE_HEADINGS = {"source", "src", "sourcetext", "original"}
_TARGET_HEADINGS = {"target", "tgt", "trg", "targettext", "translation"}
_TMX_OPENING = re.compile(rb"(?s)[^<]{0,5}(<\?xml.*)?<(!DOCTYPE )?tmx\b")
_LANGUAGE_HEADING = re.compile(r"[a-z]{2,}(_[a-z]{2})?")
_LINK = re.compile(r"(\d{1,5})[-?p](\d{1,5})")


class Pair(NamedTuple):
    """`unit` is a TMX unit's id. `links` are the user's own, between space-separated tokens."""

    source: str
    target: str
    line: int
    unit: str | None = None
    links: list[tuple[int, int]] | None = None


class Input(NamedTuple):
    """One TMX file or table, or two line-aligned files."""

    source_file: str
    target_file: str
    is_tmx: bool = False


def group_files(
    files: Sequence[str], lang: str | None, to: str | None, encoding: str
) -> list[Input]:
    """Line-aligned files pair up in order, source first unless their names say otherwise."""
    inputs, aligned = {}, []
    for file in files:
        if is_tmx(file):
            inputs[file] = Input(file, file, is_tmx=True)
        elif len(files) == 1 or _is_table(file, encoding):
            inputs[file] = Input(file, file)
        else:
            aligned.append(file)
    if len(aligned) % 2:
        raise InputError(
            f"{display_name(aligned[-1])}: no file is left to pair it with. "
            "Give line-aligned files two by two, source first."
        )
    sources = [file for file in aligned if _is_named(file, lang, to)]
    targets = [file for file in aligned if _is_named(file, to, lang) and file not in sources]
    if not 2 * len(sources) == 2 * len(targets) == len(aligned):
        sources, targets = aligned[::2], aligned[1::2]
    inputs |= {pair[0]: Input(*pair) for pair in zip(sources, targets, strict=True)}
    return [inputs[file] for file in files if file in inputs]


def refuse_translations(files: Sequence[str], lang: str) -> None:
    """Files that are named as each other's translations must not be read as one language."""
    paths = {uncompressed_path(file) for file in files}
    own = lang.partition("-")[0]
    for path in sorted(paths):
        for code in set(re.findall(r"(?<=[._-])[a-z]{2}(?=\.|$)", path.name)) - {own}:
            twin = path.with_name(re.sub(rf"(?<=[._-]){code}(?=\.|$)", own, path.name))
            if twin in paths and code in locale.locale_alias:
                raise InputError(
                    f"{path} looks like a translation of {twin}, and would be counted as {lang!r}. "
                    f"Add --to {code}, or leave it out."
                )


def is_tmx(file: str) -> bool:
    """By its name, or else by its opening. It is read twice, so it cannot be a pipe."""
    if not can_reread(file):
        return False
    if uncompressed_path(file).suffix.lower() == ".tmx":
        return True
    return bool(_TMX_OPENING.match(next(read_chunks(file), b"")[:1000].replace(b"\0", b"")))


def is_named_as_table(file: str) -> bool:
    return uncompressed_path(file).suffix.lower() in _TABLE_SUFFIXES


def tmx_pairs(file: str, source: str, target: str, advance: Advance) -> Iterator[Pair]:
    """`source` and `target` are tags in lower case. A unit without one has an empty side."""
    for unit in tmx.read_units(file, advance):
        segments = {tag.lower().replace("_", "-"): text for tag, text in unit.segments.items()}
        yield Pair(segments.get(source, ""), segments.get(target, ""), unit.line, unit.id)


def text_pairs(given: Input, lang: str, to: str, encoding: str, advance: Advance) -> Iterator[Pair]:
    if given.source_file == given.target_file:
        return _table_pairs(given.source_file, lang, to, encoding, advance)
    return _aligned_pairs(given, encoding, advance)


def with_links(pairs: Iterator[Pair], lines: Iterator[str], file: str) -> Iterator[Pair]:
    """Add a line of Pharaoh links (`0-0 2-1`) to each pair. `lines` may go on to further pairs."""
    name = display_name(file)
    for pair in pairs:
        if (line := next(lines, None)) is None:
            raise InputError(f"{name}: it ends before the text does. Give it one line a pair.")
        found = [_LINK.fullmatch(link) for link in line.split()]
        links = [(int(match[1]), int(match[2])) for match in found if match]
        sizes = len(pair.source.split()), len(pair.target.split())
        if len(links) < len(found) or any(i >= sizes[0] or j >= sizes[1] for i, j in links):
            raise InputError(
                f"{name}: the links for line {pair.line} do not fit its {sizes[0]} and {sizes[1]} "
                "tokens. Write them like 0-0 2-1: from 0, source first, by spaces in the text."
            )
        yield pair._replace(links=links)


def _aligned_pairs(given: Input, encoding: str, advance: Advance) -> Iterator[Pair]:
    files = given.source_file, given.target_file
    # Only a line feed ends a line: a stray carriage return must not shift one side.
    sides = [refuse_markup(file, read_lines(file, encoding, advance, "\n")) for file in files]
    lengths, last_filled = [0, 0], 0
    for number, lines in enumerate(zip_longest(*sides), 1):
        lengths = [n if line is None else number for n, line in zip(lengths, lines, strict=True)]
        if None not in lines:
            yield Pair(lines[0], lines[1], number)
        elif any(line and line.strip() for line in lines):
            last_filled = number
    if last_filled:
        raise InputError(
            f"{display_name(files[0])} has {lengths[0]:,} lines and {display_name(files[1])} has "
            f"{lengths[1]:,}. Line-aligned files need the same number."
        )


def _table_pairs(file: str, lang: str, to: str, encoding: str, advance: Advance) -> Iterator[Pair]:
    """A header that names the languages or sides is skipped, and gives the columns' order."""
    name = display_name(file)
    lines = refuse_markup(file, read_lines(file, encoding, advance))
    head = list(islice(lines, _LINES_JUDGED))
    separator = _separator(file, head)
    order, started = (0, 1), False
    for number, cells in tables.split_rows(chain(head, lines), separator, 0, name):
        if any(cell.strip() for cell in cells[2:]):
            raise InputError(
                f"{name}, line {number}: {len(cells)} columns. Keep only source and target."
            )
        cells = [*cells, "", ""]
        if not started and all(cell.strip() for cell in cells[:2]):
            started = True
            sides = [_side(cell, lang, to) for cell in cells[:2]]
            if sides in ([0, 1], [1, 0]):
                order = (0, 1) if sides[0] == 0 else (1, 0)
                continue
            if sides in ([0, None], [None, 1]) and all(map(_language_named, cells[:2])):
                raise InputError(
                    f"{name}, line {number}: its columns are {cells[0].strip()} and "
                    f"{cells[1].strip()}, not {lang} and {to}. Check --lang and --to, or head "
                    "the columns source and target."
                )
        if any(cell.strip() for cell in cells):
            yield Pair(cells[order[0]], cells[order[1]], number)


def _separator(file: str, head: list[str]) -> str:
    """In a .csv file, the mark that parts the most rows, and then the most into just two."""
    name = display_name(file)
    if not any(line.strip() for line in head):
        return "\t"
    if uncompressed_path(file).suffix.lower() != ".csv":
        if any("\t" in line for line in head):
            return "\t"
        raise InputError(
            f"{name}: its lines have no tabs. With --to, give TMX, a table of source and "
            "target (named .csv if it has commas or semicolons), or two line-aligned files."
        )
    openings = [line[: csv.field_size_limit() // _LINES_JUDGED] for line in head]
    fits = {}
    for mark in "\t,;":
        widths = [sum(map(bool, row)) for row in csv.reader(openings, delimiter=mark)]
        fits[mark] = sum(width > 1 for width in widths), widths.count(2)
    best = max(fits, key=fits.__getitem__)
    if best != "\t" and fits[","] == fits[";"] and fits[best][1]:
        raise InputError(
            f"{name}: either commas or semicolons could part its columns. "
            "Add a header, such as source;target."
        )
    return best


def _side(heading: str, lang: str, to: str) -> int | None:
    key = re.sub(r"[\s_-]", "", heading).lower()
    if key in _SOURCE_HEADINGS or key in _TARGET_HEADINGS:
        return int(key in _TARGET_HEADINGS)
    codes = [lang.lower(), to.lower()]
    tag = _language_named(heading) or heading.strip().lower().replace("_", "-")
    if tag in codes:
        return codes.index(tag)
    for side, code in enumerate(codes):
        if code.startswith(f"{tag}-") or re.fullmatch(rf"{code}-[a-z]{{2}}", tag):
            return side
    return None


def _language_named(heading: str) -> str | None:
    """The tag, in lower case, of a language that the locale tables know by this code or name.

    >>> [_language_named(heading) for heading in ("French", "pt_BR", "house")]
    ['fr', 'pt-br', None]
    """
    key = heading.strip().lower().replace("-", "_")
    if not _LANGUAGE_HEADING.fullmatch(key) or key not in locale.locale_alias:
        return None
    if len(key.partition("_")[0]) <= 3:
        return key.replace("_", "-")
    code, mark, _ = locale.locale_alias[key].partition("_")
    return code if mark else None


def _is_table(file: str, encoding: str) -> bool:
    if is_named_as_table(file):
        return True
    if not can_reread(file):
        return False
    head = [line for line in islice(read_lines(file, encoding), _LINES_JUDGED) if line.strip()]
    return sum("\t" in line.strip() for line in head) > 0.8 * len(head)


def _is_named(file: str, code: str | None, other: str | None) -> bool:
    """Whether `code` is the last language that the file's name mentions."""
    parts = re.split(r"[._-]", uncompressed_path(file).name.lower())
    bases = [given.lower().partition("-")[0] for given in (code, other) if given]
    return code is not None and [part for part in parts if part in bases][-1:] == bases[:1]
