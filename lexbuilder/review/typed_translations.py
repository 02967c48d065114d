"""Read a list of translations as people type it, in a page, a terminal or a sheet."""

import re
from collections.abc import Callable

from lexbuilder.errors import InputError
from lexbuilder.records.grammar import split_translations
from lexbuilder.review.draft import DraftSense
from lexbuilder.review.edits import Written

_COMMA = re.compile(r"(?<!\\),(?![^{]*\})")


def read(
    sense: DraftSense, target: str, typed: str, was_shown: Callable[[str], bool] = lambda _: False
) -> list[Written]:
    """Semicolons part them. So does a comma, beside a translation that the sense has or had."""
    own = {text for into, text in sense.offered | sense.now.translations if into == target}

    def is_known(written: str) -> bool:
        return (text := Written.parse(written).text) in own or was_shown(text)

    return [
        Written.parse(part.replace(r"\,", ","))
        for written in split_translations(typed)
        for part in _parted(written, is_known)
    ]


def _parted(written: str, is_known: Callable[[str], bool]) -> list[str]:
    parts = [part.strip() for part in _COMMA.split(written) if part.strip()]
    if not parts or is_known(written):
        return [written] if parts else []
    if len(parts) == 1 or any(map(is_known, parts)):
        return parts
    if not re.search(rf"{_COMMA.pattern}\s", written):
        return [written]  # As in 1,2-dichloroéthane.
    raise InputError(
        rf"{written!r} may be one translation or several. Part them by ; or write \, for a "
        "comma that belongs to one."
    )
