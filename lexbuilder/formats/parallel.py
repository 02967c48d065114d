"""Read pairs of segments from TMX, two-column tables and line-aligned files."""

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
    inputs, waiting = [], None
    for file in files:
        if is_tmx(file):
            inputs.append(Input(file, file, is_tmx=True))
        elif len(files) == 1 or _is_table(file, encoding):
            inputs.append(Input(file, file))
        elif waiting is None:
            waiting = file
        else:
            backwards = _is_named(waiting, to, lang) and _is_named(file, lang, to)
            inputs.append(Input(file, waiting) if backwards else Input(waiting, file))
            waiting = None
    if waiting is not None:
        raise InputError(
            f"{display_name(waiting)}: no file is left to pair it with. "
            "Give line-aligned files two by two, source first."
        )
    return inputs


def is_tmx(file: str) -> bool:
    """By its name, or else by its opening. It is read twice, so it cannot be a pipe."""
    if not can_reread(file):
        return False
    if uncompressed_path(file).suffix.lower() == ".tmx":
        return True
    return bool(_TMX_OPENING.match(next(read_chunks(file), b"")[:1000].replace(b"\0", b"")))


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
    separator = "\t"
    if not any("\t" in line for line in head) and any(line.strip() for line in head):
        if uncompressed_path(file).suffix.lower() != ".csv":
            raise InputError(
                f"{name}: its lines have no tabs. With --to, give TMX, a table of source and "
                "target, or two line-aligned files."
            )
        separator = max(",;", key=lambda mark: sum(mark in line for line in head))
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
        if any(cell.strip() for cell in cells):
            yield Pair(cells[order[0]], cells[order[1]], number)


def _side(heading: str, lang: str, to: str) -> int | None:
    key = heading.strip().lower().replace("_", "-").replace(" ", "")
    for side, (code, words) in enumerate([(lang, _SOURCE_HEADINGS), (to, _TARGET_HEADINGS)]):
        if key in words or key == code.lower() or re.fullmatch(rf"{code}-[a-z]{{2}}", key):
            return side
    return None


def _is_table(file: str, encoding: str) -> bool:
    if uncompressed_path(file).suffix.lower() in _TABLE_SUFFIXES:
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
