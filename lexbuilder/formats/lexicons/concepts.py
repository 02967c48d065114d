"""Turn a termbase's concepts into senses, whichever format they came in."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats.language_names import language_named, language_tag
from lexbuilder.formats.lexicons.languages import (
    UnstatedSourceError,
    choose_source,
    choose_target,
    find_language,
    matching,
)
from lexbuilder.formats.lexicons.values import (
    Preference,
    grammar_of,
    is_forbidden,
    preference,
    review_status,
    ticked,
)
from lexbuilder.records.exchange import ImportedSense, ImportedTranslation, Omissions
from lexbuilder.records.grammar import part_of_speech

# Other names of the data categories that are read, in lower case and without spaces.
_CATEGORIES = {
    "status": "administrativestatus normativeauthorization usagestatus termstatus processstatus",
    "subject": "subjectfield domain",
    "definition": "explanation descrip",
    "note": "usagenote comment notes",
    "context": "example examples",
    "partofspeech": "pos part wordclass",
    "grammaticalgender": "gender",
    "termtype": "type",
    "reliabilitycode": "reliability",
}
_FIELD_OF = {name: field for field, names in _CATEGORIES.items() for name in names.split()}


@dataclass(slots=True)
class Section:
    """A concept, one of its languages or a term. Fields that nothing takes are reported.

    `name` is a concept's id or a language's tag. A concept's `flags` are its translations'.
    """

    line: int
    name: str = ""
    fields: dict[str, list[str]] = field(default_factory=dict)
    parts: list["Section"] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    taken: set[str] = field(default_factory=set)

    def add(self, category: str, text: str) -> None:
        if (category := _field_named(category)) in ("forbidden", "preferred", "fuzzy"):
            category, text = "status", ticked(category, text)
        self.fields.setdefault(category, []).append(text)


@lru_cache(1000)
def _field_named(category: str) -> str:
    category = category.lower().removeprefix("x-").replace(" ", "")
    return _FIELD_OF.get(category, category)


class Sides(NamedTuple):
    """The source's tag in the file and here, and for each target's tag the one to store."""

    source: str
    stored_source: str
    targets: dict[str, str]


def tag_of(written: str, place: str) -> str:
    if tag := language_tag(written) or language_named(written):
        return tag
    raise InputError(f"{place}: the language is {written!r}. Give it a tag, such as en or pt-BR.")


def with_sides(
    every: Iterable[Section], working: str | None, lang: str | None, to: str | None, name: str
) -> tuple[list[Section], Sides]:
    """All the concepts, since the sides depend on the languages of the whole file.

    By custom, the `working` language of the file as a whole is that of its source terms.
    """
    held, first = [], dict[str, Section]()
    wanted = [code for code in (lang or working, to) if code]
    for concept in every:
        for place, language in enumerate(concept.parts):
            if not language.name:
                continue
            earlier = first.setdefault(language.name, language)
            # A language that will not be read is only counted, so one section may stand for all.
            if to and len(first) > 2 and not any(matching([language.name], c) for c in wanted):
                concept.parts[place] = earlier
        held.append(concept)
    return held, choose_sides(first, working, lang, to, name)


def choose_sides(
    tags: Iterable[str], working: str | None, lang: str | None, to: str | None, name: str
) -> Sides:
    """With no `to`, every other language is a target."""
    if not (found := list(dict.fromkeys(tags))):
        raise InputError(f"{name}: it holds no terms. Export the termbase again.")
    if len(found) > 1 and not (lang or to or working):
        raise UnstatedSourceError(name, found)
    target = to and find_language(found, to, "--to", name)
    stated = [tag for tag in matching(found, working) if tag != target] if working else []
    source = stated[0] if len(stated) == 1 and not lang else choose_source(found, lang, to, name)
    if to:
        return Sides(source, lang or source, {choose_target(found, source, to, name): to})
    return Sides(source, lang or source, {tag: tag for tag in found if tag != source})


def senses(
    concept: Section, sides: Sides, omitted: Omissions, unreported: Container[str] = ()
) -> Iterator[ImportedSense]:
    """One for each source term."""
    terms: dict[str, list[tuple[Section, ...]]] = {}
    for language in concept.parts:
        terms.setdefault(language.name, []).extend(
            (term, language, concept) for term in language.parts if "term" in term.fields
        )
    if not terms.get(sides.source):
        omitted.add(f"concepts with no {sides.source} term", concept.name or f"line {concept.line}")
        return
    translations = [
        _translation(levels, target, concept.flags, omitted)
        for tag, target in sides.targets.items()
        for levels in sorted(terms.get(tag, []), key=_preference)
    ]
    # Weblate forbids a pair of words, and says nothing of senses.
    is_sense = not (translations and "forbidden" in concept.flags)
    found = [
        _sense(levels, sides.stored_source, translations, is_sense, omitted)
        for levels in terms[sides.source]
    ]
    read = (sides.source, *sides.targets)
    used = [section for tag in read for levels in terms.pop(tag, []) for section in levels]
    for category in sorted({key for one in used for key in one.fields.keys() - one.taken}):
        if category not in unreported:
            omitted.add(f"{category!r} fields that have no place here", found[0].word)
    if any(terms.values()):
        omitted.add("concepts' terms in other languages", found[0].word)
    yield from found


def _take(category: str, levels: tuple[Section, ...]) -> list[str]:
    """From the concept down to the term."""
    texts: list[str] = []
    for section in reversed(levels):
        if category in section.fields:
            section.taken.add(category)
            texts += section.fields[category]
    return list(dict.fromkeys(texts)) if len(texts) > 1 else texts


def _nearest(category: str, levels: tuple[Section, ...]) -> str:
    return texts[-1] if (texts := _take(category, levels)) else ""


def _preference(levels: tuple[Section, ...]) -> Preference:
    details = _nearest("termtype", levels), _nearest("reliabilitycode", levels)
    return preference(_take("status", levels), *details)


def _sense(
    levels: tuple[Section, ...],
    language: str,
    translations: list[ImportedTranslation],
    is_sense: bool,
    omitted: Omissions,
) -> ImportedSense:
    word = _nearest("term", levels)
    status = review_status(_take("status", levels), word, omitted)
    part = part_of_speech(_nearest("partofspeech", levels))
    return ImportedSense(
        line=levels[0].line,
        language=language,
        word=word,
        translations=list(translations),
        is_sense=is_sense,
        status=status,
        part_of_speech=_nearest("grammar", levels) or part,
        label=_nearest("label", levels),
        definition="\n".join(_take("definition", levels)),
        note="\n".join(_take("note", levels)),
        subject="; ".join(_take("subject", levels)),
        concept_id=levels[-1].name,
        examples=_take("context", levels),
    )


def _translation(
    levels: tuple[Section, ...], language: str, flags: list[str], omitted: Omissions
) -> ImportedTranslation:
    term, statuses = _nearest("term", levels), _take("status", levels) + flags
    status = review_status(statuses, term, omitted)
    tags = grammar_of(
        _nearest("partofspeech", levels),
        _nearest("grammaticalgender", levels),
        _nearest("grammaticalnumber", levels),
    )
    note = "\n".join(_take("note", levels[:-1]))
    tags = _nearest("grammar", levels) or tags
    return ImportedTranslation(language, term, status, tags, note, is_forbidden(statuses))
