"""Read pairs of segments from TMX, tables, JSON Lines, and two files that match one for one."""

import locale
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from statistics import mode
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats import corpus, jsonl, tables, tmx
from lexbuilder.formats.detection import format_of, is_tmx
from lexbuilder.formats.files import Source, can_reread, display_name, uncompressed_path
from lexbuilder.progress import Advance
from lexbuilder.records.paragraph import Token
from lexbuilder.records.settings import Format, Layout

_SOURCE_HEADINGS = {"source", "src", "sourcetext", "original"}
_TARGET_HEADINGS = {"target", "tgt", "trg", "targettext", "translation"}
_LANGUAGE_HEADING = re.compile(r"[a-z]{2,}(_[a-z]{2})?")
_LINK = re.compile(r"(\d{1,5})[-?p](\d{1,5})")


class GivenLinks(NamedTuple):
    """A user's links. They count a side's own tokens if it is `tokenised`, or else by spaces."""

    links: list[tuple[int, int]]
    tokenised: tuple[bool, ...]


class Pair(NamedTuple):
    """`unit` is a TMX unit's id. `tokens` has those of each side whose file brings its own."""

    source: str
    target: str
    line: int
    unit: str | None = None
    links: GivenLinks | None = None
    tokens: tuple[Sequence[Token] | None, Sequence[Token] | None] = None, None

    @property
    def texts(self) -> tuple[str, str]:
        return self.source, self.target


class Input(NamedTuple):
    """One file that holds both languages, or one for each."""

    source_file: str
    target_file: str
    layout: Layout
    is_tmx: bool = False


def group_files(
    files: Sequence[str],
    lang: str | None,
    to: str | None,
    encoding: str,
    layout: Layout | None = None,
) -> list[Input]:
    """Files of one language pair up in order, source first unless their names say otherwise."""
    inputs, aligned, layout = {}, [], layout or Layout()
    for file in files:
        if is_tmx(file, layout):
            inputs[file] = Input(file, file, layout, is_tmx=True)
        elif len(files) == 1 or _holds_both(file, encoding, layout):
            inputs[file] = Input(file, file, layout)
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
    inputs |= {pair[0]: Input(*pair, layout) for pair in zip(sources, targets, strict=True)}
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


def tmx_pairs(file: str, source: str, target: str, advance: Advance) -> Iterator[Pair]:
    """`source` and `target` are tags in lower case. A unit without one has an empty side."""
    for unit in tmx.read_units(file, advance):
        segments = {tag.lower().replace("_", "-"): text for tag, text in unit.segments.items()}
        yield Pair(segments.get(source, ""), segments.get(target, ""), unit.line, unit.id)


def text_pairs(given: Input, lang: str, to: str, encoding: str, advance: Advance) -> Iterator[Pair]:
    if given.source_file != given.target_file:
        return _aligned_pairs(given, encoding, advance)
    source = Source.open(given.source_file, encoding, advance)
    format = format_of(source, given.layout)
    if format == Format.JSONL:
        return _record_pairs(source, lang, to)
    if format not in (Format.TABLE, Format.TEXT):
        raise InputError(
            f"{source.name}: a file in the format {format} holds one language. "
            "Name its translation after it, or leave out --to."
        )
    return _table_pairs(source, lang, to)


def with_links(pairs: Iterator[Pair], lines: Iterator[str], file: str) -> Iterator[Pair]:
    """Add a line of Pharaoh links (`0-0 2-1`) to each pair. `lines` may go on to further pairs."""
    name = display_name(file)
    for pair in pairs:
        if (line := next(lines, None)) is None:
            raise InputError(f"{name}: it ends before the text does. Give it one line a pair.")
        found = [_LINK.fullmatch(link) for link in line.split()]
        links = [(int(match[1]), int(match[2])) for match in found if match]
        sizes = [
            len(own or text.split()) for own, text in zip(pair.tokens, pair.texts, strict=True)
        ]
        if len(links) < len(found) or any(i >= sizes[0] or j >= sizes[1] for i, j in links):
            raise InputError(
                f"{name}: the links for line {pair.line} do not fit its {sizes[0]} and {sizes[1]} "
                "tokens. Write them like 0-0 2-1: from 0, source first, by spaces in the text."
            )
        yield pair._replace(links=GivenLinks(links, tuple(map(bool, pair.tokens))))


def _aligned_pairs(given: Input, encoding: str, advance: Advance) -> Iterator[Pair]:
    # Only a line feed ends a line: a stray carriage return must not shift one side.
    sources = [Source.open(file, encoding, advance, "\n") for file in given[:2]]
    formats = [format_of(source, given.layout) for source in sources]
    sides = [corpus.segments(*one, given.layout) for one in zip(sources, formats, strict=True)]
    lengths, is_uneven = [0, 0], False
    for number, (ours, theirs) in enumerate(zip_longest(*sides), 1):
        lengths = [number if ours else lengths[0], number if theirs else lengths[1]]
        if ours and theirs:
            tokens = ours.tokens, theirs.tokens
            yield Pair(ours.text, theirs.text, ours.line, tokens=tokens)
        elif (ours or theirs).text:
            is_uneven = True
    if is_uneven:
        units = "lines" if set(formats) == {Format.TEXT} else "segments"
        raise InputError(
            f"{sources[0].name} has {lengths[0]:,} {units} and {sources[1].name} has "
            f"{lengths[1]:,}. Line-aligned files need the same number."
        )


def _record_pairs(source: Source, lang: str, to: str) -> Iterator[Pair]:
    """The keys are named as a table's columns are, and may lie under "translation"."""
    for number, record in jsonl.records(source):
        nested = record.get("translation")
        record = nested if isinstance(nested, dict) else record
        keys = list(record)
        if not (order := _order(keys, lang, to)):
            raise InputError(
                f"{source.name}, line {number}: no keys {lang} and {to}, or source and target. "
                "Rename them, or give a file for each language."
            )
        ours, theirs = (jsonl.text_of(record, keys[at], source.name, number) for at in order)
        yield Pair(ours, theirs, number)


def _table_pairs(source: Source, lang: str, to: str) -> Iterator[Pair]:
    """A header that names the languages or sides picks the columns, and ends any title."""
    name, separator = source.name, tables.find_separator(source)
    if separator is None and any(line.strip() for line in source.head):
        raise InputError(
            f"{name}: its lines have no tabs. With --to, give TMX, a table of source and "
            "target (named .csv if it has commas or semicolons), or two line-aligned files."
        )
    width = mode([line.count("\t") + 1 for line in source.head if "\t" in line] or [2])
    rows = tables.split_rows(source.lines, separator or "\t", 0, name, width)
    filled = (row for row in rows if any(cell.strip() for cell in row[1]))
    top = list(islice(filled, tables.TITLE_ROWS))
    order, header = (0, 1), None
    for place, (number, cells) in enumerate(top):
        if found := _order(cells, lang, to):
            order, header, top = found, cells, top[place + 1 :]
            break
        if not any(len(earlier) > 1 and earlier[1].strip() for _, earlier in top[:place]):
            _refuse_other_languages(cells, lang, to, f"{name}, line {number}")
    for number, cells in chain(top, filled):
        if any(cell.strip() for cell in cells[len(header or order) :]):
            raise InputError(
                f"{name}, line {number}: {len(cells)} columns. Keep only source and target, or "
                f"head each column, and those two {lang} and {to}."
            )
        if cells != header:
            ours, theirs = (cells[at] if at < len(cells) else "" for at in order)
            yield Pair(ours, theirs, number)


def _order(headings: list[str], lang: str, to: str) -> tuple[int, int] | None:
    """The places of the source and the target. A language's name outranks the word source."""
    languages = [_side(heading, lang, to) for heading in headings]
    roles = [_role(heading) for heading in headings]
    places = [
        next((found.index(side) for found in (languages, roles) if side in found), None)
        for side in (0, 1)
    ]
    return None if places[0] is None or places[1] is None else (places[0], places[1])


def _refuse_other_languages(cells: list[str], lang: str, to: str, place: str) -> None:
    sides = [_side(cell, lang, to) for cell in cells[:2]]
    if sides in ([0, None], [None, 1]) and all(map(_language_named, cells[:2])):
        raise InputError(
            f"{place}: its columns are {cells[0].strip()} and {cells[1].strip()}, not {lang} and "
            f"{to}. Check --lang and --to, or head the columns source and target."
        )


def _role(heading: str) -> int | None:
    key = tables.heading_key(heading).replace("-", "")
    return 0 if key in _SOURCE_HEADINGS else 1 if key in _TARGET_HEADINGS else None


def _side(heading: str, lang: str, to: str) -> int | None:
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


def _holds_both(file: str, encoding: str, layout: Layout) -> bool:
    if not can_reread(file):
        return layout.format == Format.TABLE
    source = Source.open(file, encoding)
    format = format_of(source, layout)
    if format == Format.JSONL and not layout.text_key:
        return any(jsonl.TEXT_KEY not in record for _, record in islice(jsonl.records(source), 1))
    return format == Format.TABLE and not layout.text_key


def _is_named(file: str, code: str | None, other: str | None) -> bool:
    """Whether `code` is the last language that the file's name mentions."""
    parts = re.split(r"[._-]", uncompressed_path(file).name.lower())
    bases = [given.lower().partition("-")[0] for given in (code, other) if given]
    return code is not None and [part for part in parts if part in bases][-1:] == bases[:1]
