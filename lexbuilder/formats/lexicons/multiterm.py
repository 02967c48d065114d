"""Read the XML that Trados MultiTerm exports. Each termbase names its own fields."""

from collections.abc import Iterator

from lexbuilder.formats.files import display_name
from lexbuilder.formats.language_names import known_tag
from lexbuilder.formats.lexicons import concepts
from lexbuilder.formats.lexicons.concepts import Section
from lexbuilder.formats.lexicons.xml_elements import Element, read_elements, unwrapped
from lexbuilder.records.exchange import ImportedSense, Omissions

_ROOTS = ("mtf",)


def read(
    file: str, lang: str | None, to: str | None, encoding: str, omitted: Omissions
) -> Iterator[ImportedSense]:
    name = display_name(file)
    elements = read_elements(file, _ROOTS, {"conceptGrp"}, encoding=encoding)
    every = (_gathered(element, Section(element.line), name) for element in elements)
    held, sides = concepts.with_sides(every, None, lang, to, name)
    for concept in held:
        yield from concepts.senses(concept, sides, omitted)


def _gathered(element: Element, section: Section, name: str) -> Section:
    """Who made and changed it, in <transacGrp>, is passed over."""
    for child in element.children():
        if child.tag in ("languageGrp", "termGrp"):
            section.parts.append(_gathered(child, Section(child.line), name))
        elif child.tag == "descripGrp":
            _gathered(child, section, name)
        elif child.tag == "language":
            section.name = _tag(child, name)
        elif child.tag == "concept":
            section.name = child.text().strip()
        elif child.tag in ("term", "descrip") and (text := unwrapped(child.text())):
            section.add(
                "term" if child.tag == "term" else child.attributes.get("type", "note"), text
            )
    return section


def _tag(language: Element, name: str) -> str:
    """MultiTerm has some codes of its own, and then the language's name counts."""
    code, written = (language.attributes.get(key, "") for key in ("lang", "type"))
    return known_tag(code) or concepts.tag_of(written or code, f"{name}, line {language.line}")
