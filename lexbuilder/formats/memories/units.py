"""What the readers of memories yield, and the languages of files that do not name theirs."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from lexbuilder.formats.files import uncompressed_path
from lexbuilder.formats.language_names import known_tag, language_named, language_tag

_NAMED = re.compile(r"(?:^|[._-])([a-z]{2}(?:[_-](?:[A-Z]{2}|[A-Z][a-z]{3}|\d{3}))*(?:@\w+)?)$")
_SCRIPTS = {"latin": "latn", "cyrillic": "cyrl"}
_LONGEST_TAG = 60


class Flaw(StrEnum):
    """Why a pair is not a finished translation."""

    UNTRANSLATED = "untranslated"
    FUZZY = "fuzzy"
    DO_NOT_TRANSLATE = "do_not_translate"
    DAMAGED = "damaged"


class Unit(NamedTuple):
    """`segments` is by language tag, and `source` is the tag that the file names as the source's.

    Tags are as `tag_of` gives them. A segment that has none is under the empty one.
    """

    line: int
    id: str | None
    source: str | None
    segments: dict[str, str]
    flaw: Flaw | None = None


class Assumed(NamedTuple):
    """The user's languages. With `by_name`, a file's name outranks them."""

    lang: str | None = None
    to: str | None = None
    by_name: bool = True

    def tags(self, file: str, source: str, target: str) -> tuple[str, str]:
        """Of a file with two sides, given what it says of them. The target's may stay empty."""
        source, target = tag_of(source), tag_of(target)
        lang, to = tag_of(self.lang or ""), tag_of(self.to or "")
        path = uncompressed_path(file)
        if path.parent.name == "LC_MESSAGES":  # gettext goes by the folder, and not the header.
            target = _tag_in(path.parent.parent.name) or target
        elif self.by_name:
            named = _tag_in(path.stem) or _tag_in(path.parent.name)
            target = named if not target or named.startswith(f"{target}-") else target
        if not target:
            # The user may want the file the other way round.
            target = lang if source and base(to) == base(source) != base(lang) else to
        # gettext's messages are in English, by its own convention.
        return source or (lang if base(lang) not in ("", base(target)) else "en"), target


@lru_cache(1000)
def tag_of(written: str) -> str:
    """In lower case with hyphens, from a tag, a locale or a name.

    >>> [tag_of(one) for one in ("EN_gb", "fra", "sr@latin", "de_DE.UTF-8", "French", "*all*")]
    ['en-gb', 'fr', 'sr-latn', 'de-de', 'fr', '*all*']
    """
    locale, _, variant = written.strip()[:_LONGEST_TAG].partition("@")
    locale = locale.partition(".")[0]
    tag = locale and (language_tag(locale) or language_named(locale) or locale.replace("_", "-"))
    return (f"{tag}-{_SCRIPTS.get(variant, variant)[:8]}" if variant else tag).lower()


def base(tag: str) -> str:
    return tag.partition("-")[0]


def _tag_in(name: str) -> str:
    match = _NAMED.search(name)
    return tag if match and known_tag(tag := tag_of(match[1])) else ""
