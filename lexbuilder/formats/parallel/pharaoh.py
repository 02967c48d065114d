"""A user's own word links, in Pharaoh format."""

import re
from collections.abc import Iterator

from lexbuilder.errors import InputError
from lexbuilder.formats.files import display_name
from lexbuilder.formats.parallel.pairs import GivenLinks, Pair

_LINK = re.compile(r"(\d{1,5})[-?p](\d{1,5})")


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
