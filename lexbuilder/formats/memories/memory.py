"""Read a memory's units, whatever its format, and find which languages it has."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats.files import UnreadableError, display_name, uncompressed_path
from lexbuilder.formats.memories import catalogues, tmx, xliff
from lexbuilder.formats.memories.units import Assumed, Flaw, Unit
from lexbuilder.formats.xml_stream import DAMAGED
from lexbuilder.progress import Advance
from lexbuilder.records.paragraph import Paragraph
from lexbuilder.records.settings import Format


class Languages(NamedTuple):
    """The tag that a memory names as its source, if any, and the sets of tags in its units."""

    source: str | None
    together: set[frozenset[str]]

    @property
    def tags(self) -> set[str]:
        return {tag for tags in self.together for tag in tags}


@dataclass(frozen=True)
class Memory:
    file: str
    format: Format
    encoding: str = "utf-8"
    assumed: Assumed = field(default_factory=Assumed)

    def units(
        self, advance: Advance = lambda amount: None, is_survey: bool = False
    ) -> Iterator[Unit]:
        match self.format:
            case Format.TMX:
                return tmx.read_units(self.file, advance)
            case Format.XLIFF:
                return xliff.read_units(self.file, self.assumed, advance, is_survey)
        read = catalogues.read_po if self.format == Format.PO else catalogues.read_mo
        return read(self.file, self.encoding, self.assumed, advance)

    def languages(self) -> Languages:
        """This reads the whole file, and so finds any fault in it."""
        source, together, is_begun = None, set(), False
        for unit in self.units(is_survey=True):
            source = source or unit.source
            together.add(frozenset(unit.segments))
            is_begun = is_begun or _is_begun(unit)
        name = display_name(self.file)
        if not together:
            raise UnreadableError(f"{name}: there are no translation units in it. Check the file.")
        if not any(together):
            raise InputError(
                f"{name}: its units have no <seg>. TMX needs one around the text of each <tuv>; "
                "export the memory again as TMX 1.4."
            )
        if not is_begun:
            raise UnreadableError(
                f"{name}: nothing in it is translated. Leave out --to to read its source text."
            )
        if not any(tagged := {tags - {""} for tags in together}):
            raise InputError(
                f'{name}: its units name no language. Give each <tuv> one, as in xml:lang="en".'
            )
        if self.format != Format.TMX and all("" in tags for tags in together):
            raise InputError(f"{name}: it does not name its target language. Name it with --to.")
        return Languages(source, tagged)

    def awaits_translation(self) -> bool:
        """It is a job or a template that nobody has begun, and so is text of one language."""
        return self.format != Format.TMX and not any(map(_is_begun, self.units()))

    def sources(self, advance: Advance) -> Iterator[Paragraph]:
        """The text that is to be translated. A unit with an id is a document."""
        title, document, last = uncompressed_path(self.file).name, 0, None
        for unit in self.units(advance):
            if unit.flaw != Flaw.DO_NOT_TRANSLATE:
                document, last = document + (unit.id != last), unit.id
                text = unit.segments.get(unit.source or "", "").replace(DAMAGED, " ")
                yield Paragraph(
                    " ".join(text.splitlines()).strip(), unit.line, document, last or title
                )


def _is_begun(unit: Unit) -> bool:
    return unit.flaw not in (Flaw.UNTRANSLATED, Flaw.DO_NOT_TRANSLATE)
