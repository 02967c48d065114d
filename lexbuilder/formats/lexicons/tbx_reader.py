"""Read TBX of 2008 (tig or ntig) and v3 (DCA or DCT style)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lexbuilder.errors import InputError
from lexbuilder.formats.files import display_name
from lexbuilder.formats.language_names import language_named, language_tag
from lexbuilder.formats.lexicons.languages import (
    choose_source,
    choose_target,
    find_language,
    matching,
)
from lexbuilder.formats.lexicons.tbx_conventions import OWN_NOTE, PRODUCER, concept_id
from lexbuilder.formats.lexicons.values import (
    Preference,
    flagged,
    grammar_of,
    preference,
    review_status,
    ticked,
)
from lexbuilder.formats.lexicons.xml_elements import Element, read_elements
from lexbuilder.formats.xml_stream import INLINE_CODES
from lexbuilder.records.exchange import ImportedSense, ImportedTranslation, Omissions
from lexbuilder.records.grammar import part_of_speech
from lexbuilder.records.results import ReviewStatus

_ROOTS = ("martif", "tbx")
_CONCEPTS = {"termEntry", "conceptEntry"}
_LANGUAGES = {"langSet", "langSec"}
_SECTIONS = {"tig", "ntig", "termSec", *_LANGUAGES}
_GROUPS = {"termGrp", "termNoteGrp", "descripGrp", "adminGrp"}
_WRAPPED = re.compile(r"(?<![ \t])[ \t]*\n[ \t]\s*")
# The data categories that are read, in lower case, under the field that each fills.
_CATEGORIES = {
    "status": "administrativestatus normativeauthorization usagestatus termstatus processstatus",
    "subject": "subjectfield domain",
    "definition": "explanation descrip",
    "note": "usagenote comment",
    "context": "example",
}
# Our own export cites the corpus with these, for its readers. A build finds such lines again.
_OWN_CITATIONS = {"context", "source"}
_FIELD_OF = {name: field for field, names in _CATEGORIES.items() for name in names.split()}


@dataclass
class _Section:
    """A concept, one of its languages or a term. Fields that nothing takes are reported."""

    element: Element
    fields: dict[str, list[str]] = field(default_factory=dict)
    parts: list["_Section"] = field(default_factory=list)
    taken: set[str] = field(default_factory=set)


def read(
    file: str, lang: str | None, to: str | None, encoding: str, omitted: Omissions
) -> Iterator[ImportedSense]:
    """With no `to`, every other language is a target."""
    source, targets = _settle_languages(file, lang, to, encoding)
    name, ours = display_name(file), False
    for element in read_elements(file, _ROOTS, {"sourceDesc", *_CONCEPTS}, encoding=encoding):
        if element.tag == "sourceDesc":
            ours = element.text().strip() == PRODUCER
            continue
        concept = _Section(element)
        _gather(element, concept, ours)
        terms: dict[str, list[tuple[_Section, ...]]] = {}
        for language in concept.parts:
            terms.setdefault(_language(language.element, name), []).extend(
                (term, language, concept) for term in language.parts if "term" in term.fields
            )
        if not terms.get(source):
            omitted.add(f"concepts with no {source} term", _name(concept))
            continue
        flags = flagged(element.attributes.get("weblate-flags", ""))
        translations = [
            _translation(levels, target, flags, omitted)
            for tag, target in targets.items()
            for levels in sorted(terms.get(tag, []), key=_preference)
        ]
        # Weblate forbids a pair of words, and says nothing of senses.
        is_sense = not (translations and "forbidden" in flags)
        senses = [
            _sense(levels, lang or source, translations, is_sense, omitted)
            for levels in terms[source]
        ]
        used = [at for tag in (source, *targets) for levels in terms.pop(tag, []) for at in levels]
        unread = {key for section in used for key in section.fields.keys() - section.taken}
        for category in sorted(unread - _OWN_CITATIONS if ours else unread):
            omitted.add(f"{category!r} fields that have no place here", senses[0].word)
        if any(terms.values()):
            omitted.add("concepts' terms in other languages", senses[0].word)
        yield from senses


def _settle_languages(
    file: str, lang: str | None, to: str | None, encoding: str
) -> tuple[str, dict[str, str]]:
    """The source's tag in the file, and for each target's tag the one to store it under."""
    name = display_name(file)
    elements = read_elements(file, _ROOTS, bare={*_ROOTS, *_LANGUAGES}, encoding=encoding)
    working = language_tag(next(elements).attributes.get("xml:lang", ""))
    found = list(dict.fromkeys(_language(element, name) for element in elements))
    if not found:
        raise InputError(f"{name}: it holds no terms. Export the termbase again.")
    target = to and find_language(found, to, "--to", name)
    # By custom, the language of the document as a whole is that of its source terms.
    stated = [tag for tag in matching(found, working) if tag != target] if working else []
    source = stated[0] if len(stated) == 1 and not lang else choose_source(found, lang, to, name)
    if to:
        return source, {choose_target(found, source, to, name): to}
    return source, {tag: tag for tag in found if tag != source}


def _language(element: Element, name: str) -> str:
    written = element.attributes.get("xml:lang") or element.attributes.get("lang", "")
    if tag := language_tag(written) or language_named(written):
        return tag
    raise InputError(
        f"{name}, line {element.line}: <{element.tag}> has the language {written!r}. "
        'Give each language section a tag, such as xml:lang="en".'
    )


def _gather(element: Element, section: _Section, ours: bool) -> None:
    for child in element.children():
        if child.tag in _SECTIONS:
            section.parts.append(_Section(child))
            _gather(child, section.parts[-1], ours)
        elif child.tag in _GROUPS:
            _gather(child, section, ours)
        elif (text := child.text(INLINE_CODES)).strip():
            if not ours:  # Other tools wrap and indent long text.
                text = _WRAPPED.sub(" ", text).strip()
            category, text = _categorised(child, text)
            section.fields.setdefault(category, []).append(text)


def _categorised(element: Element, text: str) -> tuple[str, str]:
    """The DCA style names a category in an attribute, and the DCT style in the tag."""
    if element.tag == "note" and (own := OWN_NOTE.fullmatch(text)):
        return own[1].lower(), own[2]
    if element.tag in ("term", "note"):
        return element.tag, text
    category = element.attributes.get("type", element.tag).lower().removeprefix("x-")
    category = category.replace(" ", "")
    if category in ("forbidden", "preferred"):
        return "status", ticked(category, text)
    return _FIELD_OF.get(category, category), text


def _take(category: str, levels: tuple[_Section, ...]) -> list[str]:
    """From the concept down to the term."""
    texts: list[str] = []
    for section in reversed(levels):
        if category in section.fields:
            section.taken.add(category)
            texts += section.fields[category]
    return list(dict.fromkeys(texts))


def _nearest(category: str, levels: tuple[_Section, ...]) -> str:
    return "".join(_take(category, levels)[-1:])


def _preference(levels: tuple[_Section, ...]) -> Preference:
    details = _nearest("termtype", levels), _nearest("reliabilitycode", levels)
    return preference(_take("status", levels), *details)


def _term(
    levels: tuple[_Section, ...], flags: list[str], omitted: Omissions
) -> tuple[str, ReviewStatus]:
    term = _nearest("term", levels)
    return term, review_status(_take("status", levels) + flags, term, omitted)


def _sense(
    levels: tuple[_Section, ...],
    language: str,
    translations: list[ImportedTranslation],
    is_sense: bool,
    omitted: Omissions,
) -> ImportedSense:
    word, status = _term(levels, [], omitted)
    part = part_of_speech(_nearest("partofspeech", levels))
    return ImportedSense(
        line=levels[0].element.line,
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
        concept_id=concept_id(levels[-1].element.attributes.get("id", "")),
        examples=_take("context", levels),
    )


def _translation(
    levels: tuple[_Section, ...], language: str, flags: list[str], omitted: Omissions
) -> ImportedTranslation:
    term, status = _term(levels, flags, omitted)
    tags = grammar_of(
        _nearest("partofspeech", levels),
        _nearest("grammaticalgender", levels),
        _nearest("grammaticalnumber", levels),
    )
    note = "\n".join(_take("note", levels[:-1]))
    return ImportedTranslation(language, term, status, _nearest("grammar", levels) or tags, note)


def _name(concept: _Section) -> str:
    return concept.element.attributes.get("id") or f"line {concept.element.line}"
