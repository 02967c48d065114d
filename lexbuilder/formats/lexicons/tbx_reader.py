"""Read TBX of 2008 (tig or ntig) and v3 (DCA or DCT style)."""

from collections.abc import Iterator

from lexbuilder.formats.files import display_name
from lexbuilder.formats.language_names import language_tag
from lexbuilder.formats.lexicons import concepts
from lexbuilder.formats.lexicons.concepts import Section
from lexbuilder.formats.lexicons.tbx_conventions import OWN_NOTE, PRODUCER, concept_id
from lexbuilder.formats.lexicons.values import flagged
from lexbuilder.formats.lexicons.xml_elements import Element, read_elements, unwrapped
from lexbuilder.formats.xml_stream import INLINE_CODES
from lexbuilder.records.exchange import ImportedSense, Omissions

_ROOTS = ("martif", "tbx")
_CONCEPTS = {"termEntry", "conceptEntry"}
_LANGUAGES = {"langSet", "langSec"}
_SECTIONS = {"tig", "ntig", "termSec", *_LANGUAGES}
_GROUPS = {"termGrp", "termNoteGrp", "descripGrp", "adminGrp"}
# Our own export cites the corpus with these, for its readers. A build finds such lines again.
_OWN_CITATIONS = {"context", "source"}


def read(
    file: str, lang: str | None, to: str | None, encoding: str, omitted: Omissions
) -> Iterator[ImportedSense]:
    name, ours = display_name(file), False
    elements = read_elements(file, _ROOTS, {"sourceDesc", *_CONCEPTS}, _ROOTS, encoding=encoding)
    working = language_tag(next(elements).attributes.get("xml:lang", ""))

    def every() -> Iterator[Section]:
        nonlocal ours
        for element in elements:
            if element.tag == "sourceDesc":
                ours = element.text().strip() == PRODUCER
            elif element.tag in _CONCEPTS:
                concept = Section(element.line, concept_id(element.attributes.get("id", "")))
                concept.flags = flagged(element.attributes.get("weblate-flags", ""))
                _gather(element, concept, name, ours)
                yield concept

    held, sides = concepts.with_sides(every(), working, lang, to, name)
    for concept in held:
        yield from concepts.senses(concept, sides, omitted, _OWN_CITATIONS if ours else ())


def _tag(element: Element, name: str) -> str:
    written = element.attributes.get("xml:lang") or element.attributes.get("lang", "")
    return concepts.tag_of(written, f"{name}, line {element.line}")


def _gather(element: Element, section: Section, name: str, ours: bool) -> None:
    for child in element.content:
        if isinstance(child, str):
            continue
        if child.tag in _SECTIONS:
            tag = _tag(child, name) if child.tag in _LANGUAGES else ""
            section.parts.append(Section(child.line, tag))
            _gather(child, section.parts[-1], name, ours)
        elif child.tag in _GROUPS:
            _gather(child, section, name, ours)
        elif (text := child.text(INLINE_CODES)).strip():
            section.add(*_categorised(child, text if ours else unwrapped(text)))


def _categorised(element: Element, text: str) -> tuple[str, str]:
    """The DCA style names a category in an attribute, and the DCT style in the tag."""
    if element.tag == "note" and (own := OWN_NOTE.fullmatch(text)):
        return own[1], own[2]
    if element.tag in ("term", "note"):
        return element.tag, text
    return element.attributes.get("type", element.tag), text
