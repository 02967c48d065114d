"""Recognise the languages that a file names, and match them to --lang and --to."""

import re
from collections.abc import Collection
from functools import cache

from babel import Locale, localedata
from babel.core import get_global

from lexbuilder.errors import InputError

_TAG = re.compile(r"([a-z]{2,3})((?:-[a-z0-9]{2,8})*)")


@cache
def language_tag(written: str) -> str | None:
    """The usual spelling of a tag, with ISO 639-3 codes shortened. None if it is no tag.

    >>> [language_tag(tag) for tag in ("PT_br", "spa", "zh-hans", "French")]
    ['pt-BR', 'es', 'zh-Hans', None]
    """
    match = _TAG.fullmatch(written.strip().lower().replace("_", "-"))
    if not match:
        return None
    code = match[1]
    if len(code) == 3:
        code = get_global("language_aliases").get(code, code).partition("_")[0]
    return code + "-".join(s.upper() if len(s) == 2 else s.title() for s in match[2].split("-"))


def known_tag(written: str) -> str | None:
    """As `language_tag`, but only for a language that exists."""
    tag = language_tag(written)
    return tag if tag and _base(tag) in Locale("en").languages else None


def language_named(written: str, *speakers: str | None) -> str | None:
    """The language with this tag, or with this name in English or in one of `speakers`.

    >>> [language_named(name, "es") for name in ("Chinese", "Inglés", "English (US)", "house")]
    ['zh', 'en', 'en-US', None]
    """
    if tag := known_tag(written):
        return tag
    name, _, region = written.lower().replace(")", "").partition("(")
    for speaker in ("en", *filter(None, speakers)):
        if code := _codes_by_name(_base(speaker)).get(name.strip()):
            region = _regions_by_name().get(region.strip(), region.strip())
            return language_tag(f"{code}-{region}") or language_tag(code)
    return None


def choose_source(found: Collection[str], lang: str | None, to: str | None, name: str) -> str:
    """Which of the tags `found` in the file called `name` is the source."""
    if lang:
        return find_language(found, lang, "--lang", name)
    target = find_language(found, to, "--to", name) if to else None
    return _only([tag for tag in found if tag != target], "--lang", name)


def choose_target(found: Collection[str], source: str, to: str | None, name: str) -> str:
    others = [tag for tag in found if tag != source]
    return find_language(others, to, "--to", name) if to else _only(others, "--to", name)


def matching(found: Collection[str], wanted: str) -> list[str]:
    """Failing the same tag, en matches en-US and the reverse. pt-BR never matches pt-PT."""
    tag = language_tag(wanted) or wanted
    if tag in found:
        return [tag]
    return [own for own in found if own.startswith(f"{tag}-") or tag.startswith(f"{own}-")]


def find_language(found: Collection[str], wanted: str, option: str, name: str) -> str:
    if near := matching(found, wanted):
        return _only(near, option, name)
    raise InputError(f"{name}: it has no {wanted} terms for {option}. {_advice(found, option)}")


def both_given(lang: str | None, to: str | None, name: str) -> tuple[str, str]:
    if not (lang and to):
        raise InputError(f"{name}: it does not name both its languages. Give --lang and --to.")
    return lang, to


def _only(choices: list[str], option: str, name: str) -> str:
    if len(choices) != 1:
        side = "source" if option == "--lang" else "target"
        raise InputError(f"{name}: its {side} language is not clear. {_advice(choices, option)}")
    return choices[0]


def _advice(choices: Collection[str], option: str) -> str:
    if not choices:
        return "Check the file, --lang and --to."
    return f"Give {option} one of: {', '.join(sorted(choices))}."


def _base(tag: str) -> str:
    return tag.partition("-")[0]


@cache
def _codes_by_name(speaker: str) -> dict[str, str]:
    names = Locale(speaker).languages if localedata.exists(speaker) else {}
    return {name.lower(): code for code, name in names.items()}


@cache
def _regions_by_name() -> dict[str, str]:
    return {name.lower(): code for code, name in Locale("en").territories.items()}
