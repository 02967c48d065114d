"""Find the source, the target and the id among a table's headings or a record's keys."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats.language_names import language_named, language_tag
from lexbuilder.formats.tables import heading_key

# The surest come first. Beside text and translation, "source" says where the text is from.
_ROLE_PAIRS = [
    *[("sourcetext", "targettext"), ("sourcesentence", "targetsentence"), ("srctext", "tgttext")],
    *[("sourcestring", "targetstring"), ("sourcesegment", "targetsegment"), ("msgid", "msgstr")],
    *[("src", "tgt"), ("src", "trg"), ("original", "translation"), ("text", "translation")],
    *[("sentence", "translation"), ("source", "target")],
]
_IDS = ("id", "key", "tuid", "segmentid", "unitid", "stringid")
# As in sentence_eng_Latn, "English text" and "Source (en)".
_BESIDE_A_LANGUAGE = re.compile(
    r"(?i)(?<![^\W_])(source|target|src|tgt|trg|text|sentence|segment|string|translation)(?![^\W_])"
)
_LONGEST_HEADING = 60


class Places(NamedTuple):
    source: int
    target: int
    id: int | None = None


def find_places(headings: Sequence[str], lang: str, to: str, name: str) -> Places | None:
    """A language's name outranks the word source."""
    tags = [language_of(heading, lang, to) for heading in headings]
    keys = [heading_key(heading).replace("-", "") for heading in headings]
    roles = sorted(_ROLE_PAIRS, key=lambda pair: not set(pair) <= set(keys))
    codes = [(language_tag(code) or code).lower() for code in (lang, to)]
    places = []
    for side, code in enumerate(codes):
        near = [tag for tag in dict.fromkeys(tags) if is_near(tag, code) and tag != codes[1 - side]]
        if side and len(near) > 1 and code not in near:
            raise InputError(
                f"{name}: there are several regions. Choose with --to from: {', '.join(near)}."
            )
        if near:
            places.append(tags.index(code if code in near else near[0]))
        else:
            places += [keys.index(pair[side]) for pair in roles if pair[side] in keys][:1]
    if len(set(places)) < 2:
        return None
    ids = [keys.index(key) for key in _IDS if key in keys and keys.index(key) not in places]
    return Places(*places, *ids[:1])


def language_of(heading: str, lang: str, to: str) -> str:
    """Its tag in lower case, or nothing."""
    if len(heading) > _LONGEST_HEADING:
        return ""
    bare = _BESIDE_A_LANGUAGE.sub("", heading).strip(" _-:")
    bare = bare[1:-1] if bare.startswith(("(", "[")) else bare
    tag = bare and (language_named(bare, lang, to) or language_tag(bare))
    # "id" is a heading far more often than it is Indonesian.
    return "" if not tag or (tag == "id" and "id" not in (lang, to)) else tag.lower()


def is_near(tag: str, code: str) -> bool:
    """They are the same, or one only adds a region or a script."""
    return bool(tag) and (f"{tag}-".startswith(f"{code}-") or code.startswith(f"{tag}-"))
