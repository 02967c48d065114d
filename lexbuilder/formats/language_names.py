"""Know a language by its tag or its name, from ICU's tables.

ICU is imported where it is needed, since most commands never ask.
"""

import re
from functools import cache
from typing import Any

_TAG = re.compile(r"([a-z]{2,3})((?:-[a-z0-9]{2,8})*)")


@cache
def language_tag(written: str) -> str | None:
    """The usual spelling of a tag, with ISO 639-3 codes shortened. None if it is no tag.

    >>> [language_tag(tag) for tag in ("PT_br", "spa", "ger", "zh-hans", "French")]
    ['pt-BR', 'es', 'de', 'zh-Hans', None]

    Data sets add a script to every ISO 639-3 code. The language's usual one says nothing.

    >>> [language_tag(tag) for tag in ("eng_Latn", "zho_Hans", "zho_Hant")]
    ['en', 'zh', 'zh-Hant']
    """
    match = _TAG.fullmatch(written.strip().lower().replace("_", "-"))
    if not match:
        return None
    code, rest = match.groups()
    if len(code) == 3:
        code = _icu().Locale.createCanonical(code).getLanguage() or code
        rest = rest.removeprefix(f"-{script_of(code).lower()}") if script_of(code) else rest
    return code + "-".join(s.upper() if len(s) == 2 else s.title() for s in rest.split("-"))


def known_tag(written: str) -> str | None:
    """As `language_tag`, but only for a language that exists."""
    tag = language_tag(written)
    return tag if tag and english_name(_base(tag)) != _base(tag) else None


def language_named(written: str, *speakers: str | None) -> str | None:
    """The language with this tag, or with this name in English or in one of `speakers`.

    >>> [language_named(name, "es") for name in ("Chinese", "Inglés", "English (US)", "house")]
    ['zh', 'en', 'en-US', None]
    >>> [language_named(name) for name in ("English_United_States", "Brazilian Portuguese")]
    ['en-US', 'pt-BR']
    """
    if tag := known_tag(written):
        return tag
    name, _, region = written.replace(")", "").partition("(")
    for speaker in ("en", *filter(None, speakers)):
        tags = _tags_by_name(_base(speaker))
        if tag := tags.get(_words(written)):
            return tag
        if code := tags.get(_words(name)):
            return language_tag(f"{code}-{region.strip()}") or code
    return None


@cache
def english_name(tag: str) -> str:
    """
    >>> english_name("pt-BR"), english_name("qqq")
    ('Portuguese (Brazil)', 'qqq')
    """
    locale = _icu().Locale
    return locale(tag).getDisplayName(locale.getEnglish()) or tag


@cache
def script_of(tag: str) -> str:
    """The script that the tag names, or else the language's usual one. Empty if it is unknown.

    >>> [script_of(tag) for tag in ("en-GB", "zh-TW", "sr-latn", "qqq")]
    ['Latn', 'Hant', 'Latn', '']
    """
    locale = _icu().Locale(tag)
    locale.addLikelySubtags()
    return locale.getScript()


def text_direction(tag: str) -> str:
    """As HTML's `dir` attribute spells it.

    >>> [text_direction(tag) for tag in ("fr", "he", "az-Arab", "qqq")]
    ['ltr', 'rtl', 'rtl', 'auto']
    """
    script = _icu().Script
    if not (codes := script_of(tag) and script.getCode(script_of(tag))):
        return "auto"
    return "rtl" if script(codes[0]).isRightToLeft() else "ltr"


@cache
def _tags_by_name(speaker: str) -> dict[str, str]:
    """Both ways to name a region: Portuguese (Brazil), and Brazilian Portuguese."""
    icu = _icu()
    locales = icu.Locale.getAvailableLocales()
    if speaker not in locales:  # ICU would answer in the machine's own language.
        return {}
    tags = {}
    for style in (icu.UDialectHandling.DIALECT_NAMES, icu.UDialectHandling.STANDARD_NAMES):
        names = icu.LocaleDisplayNames.createInstance(icu.Locale(speaker), style)
        for code in [*locales, *icu.Locale.getISOLanguages(), "tl", "zh_CN", "zh_HK", "zh_TW"]:
            if tag := language_tag(code):
                tags[_words(names.localeDisplayName(code))] = tag
    return tags


def _words(name: str) -> str:
    """Windows and memoQ write Chinese (PRC)."""
    return " ".join(re.sub(r"[(),_]", " ", name).lower().replace("prc", "china").split())


def _base(tag: str) -> str:
    return tag.partition("-")[0]


def _icu() -> Any:
    import icu

    return icu
