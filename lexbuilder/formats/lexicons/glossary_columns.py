"""Work out what a glossary's columns hold from their headings."""

import re
from bisect import bisect
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats.language_names import language_named
from lexbuilder.formats.lexicons.languages import (
    UnstatedSourceError,
    choose_source,
    choose_target,
    find_language,
    matching,
)

SOURCE, TARGET = "source", "target"
# Columns of yes and no, each of which gives the status that it is named for.
TICKS = ("forbidden", "fuzzy", "preferred")
_LONGEST_HEADING = 60
# As in sourceLang, stringID and targettext.
_WORDS_MEET = re.compile(r"[\W_]|(?<=[a-z])(?=[A-Z])|(?i:(?<=^source)|(?<=^target))")
# Each pattern is a whole word of a heading. The first that matches counts.
# IATE's open with a letter: e for the entry, l for the language and t for the term.
_FIELDS = {
    "sense": r"sense ?id",
    "provenance": r"example sources",
    "concept": r"(concept|entry|term|string|iate|e) ?id|concept|id",
    "part": r"parts? ?of ?speech|pos|word class",
    "gender": r"(grammatical )?gender",
    "grammar": r"grammar",
    "status": r"(term |usage )?status|(t )?evaluation",
    "flags": r"term info|flags",
    **{tick: tick for tick in TICKS},
    "type": r"(term|t) type",
    "reliability": r"(t )?reliability",
    "definition": r"definitions?|def|description|meaning",
    "subject": r"(entry |e )?(subject( ?field)?|domains?|topic)",
    "note": r"(usage |entry |translators? |developers? )?(notes?|comments?|remarks?)"
    r"|commentaires?|comentarios?|kommentar",
    "label": r"label|sense",
    "examples": r"(term )?examples?|context",
    "language": r"(language|lang|l) code|language|lang|locale",
    "term": r"(t )?term|word|headword|lemma|text|phrase|string|terme|término|begriff",
}
_SIDES = {
    SOURCE: r"source|src|original|origen|quelle",
    TARGET: r"target|tgt|trg|translations?|equivalent|cible|traduction|traducción|übersetzung",
}


class Heading(NamedTuple):
    """`side` and `language` are empty where the heading does not give them."""

    field: str
    side: str = ""
    language: str = ""


class Layout(NamedTuple):
    """The places of each field and side. A language is empty unless a term's heading gives it.

    `owners` has the place of the one term that a column describes, where there is such a term.
    """

    places: dict[tuple[str, str], list[int]]
    owners: dict[int, int]
    source: str
    target: str


def heading(cell: str, lang: str | None, to: str | None) -> Heading | None:
    """
    >>> heading("Gender (French)", None, None)
    Heading(field='gender', side='', language='fr')
    """
    text = cell.strip().lower()
    if len(text) > _LONGEST_HEADING or "@" in text:
        return None
    if language := _language(text, lang, to):
        return Heading("term", "", language)
    field, rest = _cut(_FIELDS, " ".join(_WORDS_MEET.sub(" ", cell.strip()).lower().split()))
    side, rest = _cut(_SIDES, rest)
    if not (field or side):
        return None
    language = rest and (_language(rest, lang, to) or _language(rest.replace(" ", "-"), lang, to))
    if rest and not language:
        return None
    if field in ("", "language") and (language or not field):
        field = "term"
    return Heading(field, side, language or "")


def _language(text: str, lang: str | None, to: str | None) -> str | None:
    """Some codes are likelier words (id, no, cat), unless the user expects that language."""
    given = [tag for tag in (lang, to) if tag]
    tag = text if text in given else language_named(text, lang, to)
    if tag and (text in ("id", "no") or (len(text) == 3 and given)):
        return tag if any(matching([tag], wanted) for wanted in given) else None
    return tag


def _cut(patterns: dict[str, str], text: str) -> tuple[str, str]:
    for name, pattern in patterns.items():
        rest, found = re.subn(rf"\b({pattern})\b", "", text, count=1)
        if found:
            return name, " ".join(rest.split())
    return "", text


def is_header(headings: list[Heading | None]) -> bool:
    """One familiar word is not enough: `source` and `term` are entries in many glossaries."""
    known = {found for found in headings if found}
    return len(known) > 1 and any(found.field == "term" for found in known)


def only_unexpected(headings: list[Heading | None], lang: str | None, to: str | None) -> bool:
    """Whether they are just languages that nobody asked for, as the words "it, es" would be."""
    given = [tag for tag in (lang, to) if tag]
    return bool(given) and all(
        found.language and not matching(given, found.language) for found in headings if found
    )


def lay_out(titles: list[str], lang: str | None, to: str | None, name: str) -> Layout:
    """`name` says where the header is, for errors."""
    headings = [heading(title, lang, to) for title in titles]
    if Heading("fuzzy") in headings:  # In gettext's tables a context is a remark, not a sentence.
        headings = [Heading("note") if one == Heading("examples") else one for one in headings]
    terms = [found for found in headings if found and found.field == "term"]
    if any(found.side == TARGET for found in terms) and Heading("term") in terms:
        terms = [found for found in terms if found != Heading("term", SOURCE)]  # A citation.
    elif len({found.language for found in terms if found.language}) > 1:
        terms = [found for found in terms if found.language]
    source, target = _term_headings(list(dict.fromkeys(terms)), lang, to, name)
    sides = {source.language: SOURCE, target.language: TARGET, "": ""}
    term_sides = {source: SOURCE, target: TARGET}
    owners = _owners(titles, headings)
    places: dict[tuple[str, str], list[int]] = {}
    for place, found in enumerate(headings):
        term = headings[owners.get(place, place)]
        if found and term in term_sides:
            places.setdefault((found.field, term_sides[term]), []).append(place)
        elif found and found.field != "term" and place not in owners:
            language = found.language
            for tag in matching([source.language, target.language], language) if language else [""]:
                places.setdefault((found.field, found.side or sides[tag]), []).append(place)
    return Layout(places, owners, source.language, target.language)


def _owners(titles: list[str], headings: list[Heading | None]) -> dict[int, int]:
    """A heading that comes again with each term, as memoQ's Term_Info does, describes that term."""
    terms = [place for place, found in enumerate(headings) if found and found.field == "term"]
    repeated: dict[str, list[int]] = {}
    for place, found in enumerate(headings):
        if found and found.field != "term" and found == Heading(found.field):
            repeated.setdefault(titles[place].strip().lower(), []).append(place)
    owners: dict[int, int] = {}
    for places in repeated.values():
        follow = places[0] > terms[0]
        nearest = [bisect(terms, place) - follow for place in places]
        if len(set(nearest)) > 1 and nearest[-1] < len(terms):
            owners |= {place: terms[at] for place, at in zip(places, nearest, strict=True)}
    return owners


def _term_headings(
    terms: list[Heading], lang: str | None, to: str | None, name: str
) -> tuple[Heading, Heading]:
    by_language = {found.language: found for found in terms if found.language}
    sources = [found for found in terms if found.side == SOURCE or found == Heading("term")]
    targets = [found for found in terms if found.side == TARGET]
    if len(by_language) > 1:
        if not (lang or to or sources or targets):
            raise UnstatedSourceError(name, list(by_language))
        stated = sources[0].language if len(sources) == 1 and not to else None
        source = choose_source(by_language, lang or stated, to, name)
        return by_language[source], by_language[choose_target(by_language, source, to, name)]
    if len(terms) != 2 or len(sources) > 1 or len(targets) > 1:
        raise InputError(
            f"{name}: the header does not name one source and one target column. "
            "Head them source and target, or with their language codes."
        )
    first, second = terms
    pair = (second, first) if second in sources or first in targets else (first, second)
    for found, wanted, option in zip(pair, (lang, to), ("--lang", "--to"), strict=True):
        if found.language and wanted:
            find_language([found.language], wanted, option, name)
    return pair
