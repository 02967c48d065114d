"""Read pairs of segments from TMX, tables, JSON Lines, and two files that match one for one."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats import corpus, jsonl, parallel_columns, tmx
from lexbuilder.formats.detection import format_of, is_tmx
from lexbuilder.formats.entities import unescape
from lexbuilder.formats.files import Source, can_reread, display_name, uncompressed_path
from lexbuilder.formats.language_names import known_tag
from lexbuilder.progress import Advance
from lexbuilder.records.paragraph import Token
from lexbuilder.records.settings import Format, Layout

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
            if twin in paths and known_tag(code):
                raise InputError(
                    f"{path} looks like a translation of {twin}, and would be counted as {lang!r}. "
                    f"Add --to {code}, or leave it out."
                )


def tmx_pairs(
    file: str, sources: Sequence[str], targets: Sequence[str], advance: Advance
) -> Iterator[Pair]:
    """Each side is the segment of its first tag that has one, and may be empty."""
    for unit in tmx.read_units(file, advance):
        source, target = (
            next(filter(None, map(unit.segments.get, tags)), "") for tags in (sources, targets)
        )
        yield Pair(unescape(source), unescape(target), unit.line, unit.id)


def text_pairs(given: Input, lang: str, to: str, encoding: str, advance: Advance) -> Iterator[Pair]:
    if given.source_file != given.target_file:
        return _aligned_pairs(given, encoding, advance)
    source = Source.open(given.source_file, encoding, advance)
    format = format_of(source, given.layout)
    if format not in (Format.JSONL, Format.TABLE, Format.TEXT):
        raise InputError(
            f"{source.name}: a file in the format {format} holds one language. "
            "Name its translation after it, or leave out --to."
        )
    read = parallel_columns.from_records if format == Format.JSONL else parallel_columns.from_table
    return (Pair(unescape(a), unescape(b), line) for a, b, line in read(source, lang, to))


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
