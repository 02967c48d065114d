"""Read a termbase such as IATE's: a row for each term, with its concept's id and its language."""

import html
import re
from collections.abc import Iterator

from lexbuilder.errors import InputError
from lexbuilder.formats.lexicons import concepts
from lexbuilder.formats.lexicons.concepts import Section
from lexbuilder.formats.lexicons.glossary_columns import Heading, heading
from lexbuilder.formats.lexicons.glossary_rows import Table
from lexbuilder.formats.lexicons.values import flagged
from lexbuilder.records.exchange import ImportedSense, Omissions

_KEYS = ("concept", "language")
_STYLES = re.compile(r"(?i)</?(b|i|em|strong|sub|sup|span|div|p|br)\b[^<>]*>")


def fits(table: Table, lang: str | None, to: str | None) -> bool:
    headings = [heading(cell, lang, to) for cell in table.header.cells] if table.header else []
    terms = [found for found in headings if found and found.field == "term"]
    return terms == [Heading("term")] and all(Heading(key) in headings for key in _KEYS)


def read(
    table: Table, lang: str | None, to: str | None, omitted: Omissions
) -> Iterator[ImportedSense]:
    """A concept's rows need not stand together."""
    assert table.header
    titles = table.header.cells
    headings = [heading(title, lang, to) for title in titles]
    fields = [one.field if one else title for one, title in zip(headings, titles, strict=True)]
    by_id: dict[str, Section] = {}
    for line, cells in (row for row in table.rows if row.cells != titles):
        place = f"{table.name}, line {line}"
        if any(map(str.strip, cells[len(titles) :])):
            raise InputError(
                f"{place}: {len(cells)} cells where {len(titles)} are expected. Quote cells that "
                "hold the separator."
            )
        filled = [(f, text) for f, c in zip(fields, cells, strict=False) if (text := _plain(c))]
        key, written = (dict(filled).get(name, "") for name in _KEYS)
        if not (key and "term" in dict(filled)):
            omitted.add("rows with no concept id or no term", f"line {line}")
            continue
        concept, term = by_id.setdefault(key, Section(line, key)), Section(line)
        concept.parts.append(Section(line, concepts.tag_of(written, place), parts=[term]))
        for name, text in filled:
            if name == "flags":
                term.fields.setdefault("status", []).extend(flagged(text))
            elif name == "subject":  # Each of the concept's rows repeats it.
                concept.fields.setdefault(name, [text])
            elif name not in _KEYS:
                term.add(name, text)
    tags = (language.name for concept in by_id.values() for language in concept.parts)
    sides = concepts.choose_sides(tags, None, lang, to, table.name)
    for concept in by_id.values():
        yield from concepts.senses(concept, sides, omitted)


def _plain(cell: str) -> str:
    """IATE sets Latin names and formulas with HTML."""
    return html.unescape(_STYLES.sub("", cell)).strip() if "<" in cell else cell.strip()
