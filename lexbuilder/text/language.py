"""What lexbuilder knows of a language before it reads any text."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib import resources
from typing import Any

from lexbuilder.errors import InputError

_CODE = re.compile(r"([a-z]{2,3})((?:-[a-z0-9]{2,8})*)")
_CAPITALISED_NOUNS = {"de", "lb"}
_UNSPACED = {"zh", "cmn", "yue", "lzh", "ja", "th", "lo", "km", "my"}
_DATA_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sh": "hbs", "sr": "hbs", "fil": "tl"}
_DOTTED_I = {"tr", "az"}
# Ligatures are spelled out. Soft hyphens, direction marks and other invisible ones are dropped.
_TYPOGRAPHY = str.maketrans(
    {"’": "'"}
    | {one: unicodedata.normalize("NFKC", one) for one in "ﬀﬁﬂﬃﬄﬅﬆĳĲ"}
    | dict.fromkeys("\u00ad\u034f\u200b\u200e\u200f\u2060\ufeff")
    | dict.fromkeys(map(chr, range(0xFE00, 0xFE10)))
)
# Joiners are spelling in Persian and the scripts of India. After Latin, Greek and Cyrillic letters
# they only steer ligatures.
_IDLE_JOINERS = re.compile("(?<=[\0-\u052f\u1e00-\u1fff])[\u200c\u200d]+")
# Marks that a word may be written with or without: Arabic's short vowels and tatweel, and stress.
_OPTIONAL_MARKS = {
    "ar": re.compile("[\u0640\u064b-\u0652\u0670]"),
    **dict.fromkeys(["be", "bg", "ru", "uk"], re.compile("\u0301")),
}


@dataclass(frozen=True)
class FunctionWords:
    """All function words, and those that tell the grammar of the word after them."""

    forms: frozenset[str] = frozenset()
    before_noun: frozenset[str] = frozenset()
    before_verb: frozenset[str] = frozenset()


@dataclass(frozen=True)
class LemmaCorrections:
    """Forms that are never words of their own, and forms whose lemma is given outright."""

    inflected: frozenset[str]
    lemmas: dict[str, str]


@dataclass(frozen=True)
class Language:
    code: str

    @classmethod
    @lru_cache
    def parse(cls, code: str) -> "Language":
        """Accept a language tag in any letter case.

        >>> Language.parse("PT_br").code
        'pt-BR'
        """
        match = _CODE.fullmatch(code.strip().lower().replace("_", "-"))
        if not match:
            raise InputError(f"{code!r} is not a language code. Use one like en, fr or pt-BR.")
        subtags = [tag.upper() if len(tag) == 2 else tag.title() for tag in match[2].split("-")]
        return cls(match[1] + "-".join(subtags))

    @cached_property
    def base(self) -> str:
        return self.code.partition("-")[0]

    @property
    def data_code(self) -> str:
        """The code that the lemmatiser and the bundled lists know it by."""
        return _DATA_CODES.get(self.base, self.base)

    @cached_property
    def capitalises_nouns(self) -> bool:
        return self.base in _CAPITALISED_NOUNS

    @property
    def is_unspaced(self) -> bool:
        """Whether its words are written with no spaces between them."""
        return self.base in _UNSPACED

    @property
    def listed_function_words(self) -> FunctionWords:
        """Empty for a language with no bundled list."""
        listed = _read_file(self.data_code)
        before_noun, before_verb, other = (
            frozenset(listed.get(key, "").split())
            for key in ("before_noun", "before_verb", "other")
        )
        return FunctionWords(before_noun | before_verb | other, before_noun, before_verb)

    @property
    def lemma_corrections(self) -> LemmaCorrections:
        lists = _read_file(self.data_code).get("lemmas", {})
        lines = [line.split() for line in lists.get("listed", "").splitlines()]
        return LemmaCorrections(
            frozenset(lists.get("inflected", "").split()),
            {form: line[0] for line in lines for form in line},
        )

    @property
    def irregular_forms(self) -> dict[str, dict[str, str]]:
        """For a tag, the lemmas of the forms that spell another word as well."""
        lists = _read_file(self.data_code).get("irregular", {})
        return {
            tag: dict(pair.split(">") for pair in pairs.split()) for tag, pairs in lists.items()
        }

    def lower(self, written: str) -> str:
        """Lower case, with typographic variants levelled.

        >>> Language("tr").lower(" DİYARBAKIR")
        'diyarbakır'
        """
        if written.isascii() and self.base not in _DOTTED_I:
            return written.strip().lower()
        form = self.level(written)
        if self.base in _DOTTED_I:
            form = form.replace("I", "ı")
        elif marks := _OPTIONAL_MARKS.get(self.base):
            form = marks.sub("", form)
        return form.replace("İ", "i").lower()

    def form(self, written: str) -> str:
        """The form that is lemmatised. German keeps its case, which tells Arme from arme."""
        return self.level(written) if self.capitalises_nouns else self.lower(written)

    @staticmethod
    def level(written: str) -> str:
        """Without the differences that are only typography."""
        if not written.isascii():
            written = _IDLE_JOINERS.sub("", written.translate(_TYPOGRAPHY))
            written = unicodedata.normalize("NFC", written)
        return written.strip()


@cache
def _read_file(base: str) -> dict[str, Any]:
    file = resources.files("lexbuilder.text") / "languages" / f"{base}.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}
