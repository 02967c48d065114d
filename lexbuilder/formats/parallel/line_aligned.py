"""Two files that match one for one: find which belong together, and read them side by side."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from lexbuilder.errors import InputError
from lexbuilder.formats import corpus
from lexbuilder.formats.files import display_name, uncompressed_path
from lexbuilder.formats.language_names import known_tag
from lexbuilder.formats.memories.units import base, tag_of
from lexbuilder.formats.parallel.headings import is_near
from lexbuilder.formats.parallel.pairs import Pair
from lexbuilder.progress import Advance
from lexbuilder.records.settings import Format, Layout

# A word of a path, and what may be a region or a script after it.
_MENTION = re.compile(
    r"(?<![^\W_])([a-zA-Z]{2,6})(?=([_-](?:[a-zA-Z]{2}|[A-Z][a-z]{3}|\d{3})(?![^\W_]))?)(?![^\W_])"
)
_ROLES = {"src": 0, "source": 0, "tgt": 1, "trg": 1, "target": 1}


def twins(files: Sequence[str], lang: str | None, to: str | None) -> list[tuple[str, str]]:
    """The files whose paths differ only in their language, source first.

    >>> twins(["fr/a.txt", "en/a.txt", "b.en-fr.ids", "b.en-fr.en", "b.en-fr.fr"], "en", "fr")
    [('en/a.txt', 'fr/a.txt'), ('b.en-fr.en', 'b.en-fr.fr')]
    """
    if not (lang and to):
        return []
    wanted = tag_of(lang), tag_of(to)
    by_blank: list[dict[str, dict[str, str]]] = [defaultdict(dict), defaultdict(dict)]
    for file in files:
        for side, tag, blank in _blanks(str(uncompressed_path(file)), wanted):
            by_blank[side][blank][tag] = file
    found, taken = [], set[str]()
    for blank, sources in by_blank[0].items():
        if targets := by_blank[1].get(blank):
            pair = _only(sources, wanted[0], "--lang"), _only(targets, wanted[1], "--to")
            if pair[0] != pair[1] and taken.isdisjoint(pair):
                found.append(pair)
                taken.update(pair)
    return found


def _blanks(path: str, wanted: tuple[str, str]) -> Iterator[tuple[int, str, str]]:
    """For each mention of a side: the side, its tag, and the path with a blank in its place."""
    for match in _MENTION.finditer(path):
        for written in {match[1], match[1] + (match[2] or "")}:
            tag = tag_of(written) if len(match[1]) <= 3 else ""
            sides = [at for at, code in enumerate(wanted) if is_near(tag, code)]
            if written.lower() in _ROLES:
                sides = [_ROLES[written.lower()]]
            everywhere = re.sub(rf"(?<![^\W_]){written}(?![^\W_])", "*", path) if sides else ""
            here = f"{path[: match.start()]}*{path[match.start() + len(written) :]}"
            yield from ((side, tag, blank) for side in sides for blank in (here, everywhere))


def _only(by_tag: dict[str, str], code: str, option: str) -> str:
    if code not in by_tag and len(by_tag) > 1:
        raise InputError(
            f"{' and '.join(map(display_name, by_tag.values()))} are in several regions. "
            f"Choose with {option} from: {', '.join(sorted(by_tag))}."
        )
    return by_tag.get(code) or next(iter(by_tag.values()))


def two_by_two(files: Sequence[str], lang: str | None, to: str | None) -> list[tuple[str, str]]:
    """In order, source first unless their names say otherwise."""
    if len(files) % 2:
        raise InputError(
            f"{display_name(files[-1])}: no file is left to pair it with. "
            "Give line-aligned files two by two, source first."
        )
    sources = [file for file in files if _is_named(file, lang, to)]
    targets = [file for file in files if _is_named(file, to, lang) and file not in sources]
    if not 2 * len(sources) == 2 * len(targets) == len(files):
        return list(zip(files[::2], files[1::2], strict=True))
    return list(zip(sources, targets, strict=True))


def _is_named(file: str, code: str | None, other: str | None) -> bool:
    """Whether `code` is the last language that the file's name mentions."""
    parts = re.split(r"[._-]", uncompressed_path(file).name.lower())
    bases = [base(given.lower()) for given in (code, other) if given]
    return code is not None and [part for part in parts if part in bases][-1:] == bases[:1]


def refuse_translations(files: Sequence[str], lang: str) -> None:
    """Files that are named as each other's translations must not be read as one language."""
    paths = {uncompressed_path(file) for file in files}
    own = base(lang)
    for path in sorted(paths):
        for code in set(re.findall(r"(?<=[._-])[a-z]{2}(?=\.|$)", path.name)) - {own}:
            twin = path.with_name(re.sub(rf"(?<=[._-]){code}(?=\.|$)", own, path.name))
            if twin in paths and known_tag(code):
                raise InputError(
                    f"{path} looks like a translation of {twin}, and would be counted as {lang!r}. "
                    f"Add --to {code}, or leave it out."
                )


def read(files: Sequence[str], encoding: str, layout: Layout, advance: Advance) -> Iterator[Pair]:
    names = list(map(display_name, files))
    formats, sides = zip(
        *(corpus.segments(file, encoding, advance, layout) for file in files), strict=True
    )
    lengths, is_uneven = [0, 0], False
    for number, (ours, theirs) in enumerate(zip_longest(*sides), 1):
        lengths = [number if ours else lengths[0], number if theirs else lengths[1]]
        if ours and theirs:
            tokens = ours.tokens, theirs.tokens
            yield Pair(ours.text, theirs.text, names[0], ours.line, tokens=tokens)
        elif (ours or theirs).text:
            is_uneven = True
    if is_uneven:
        units = "lines" if set(formats) == {Format.TEXT} else "segments"
        raise InputError(
            f"{names[0]} has {lengths[0]:,} {units} and {names[1]} has {lengths[1]:,}. "
            "Line-aligned files need the same number."
        )
