"""Read a glossary in a text file or a spreadsheet, or our own `tsv` export, into senses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lexbuilder.errors import InputError
from lexbuilder.formats.language_names import language_named, language_tag
from lexbuilder.formats.lexicons import term_rows, tsv
from lexbuilder.formats.lexicons.glossary_columns import SOURCE, TARGET, TICKS, Layout, lay_out
from lexbuilder.formats.lexicons.glossary_rows import Row, Table, end_in_languages, read_tables
from lexbuilder.formats.lexicons.languages import (
    MissingLanguageError,
    choose_source,
    find_language,
    matching,
    unnamed_languages,
)
from lexbuilder.formats.lexicons.other_tables import refuse_other_data
from lexbuilder.formats.lexicons.values import (
    Preference,
    flagged,
    grammar_of,
    is_forbidden,
    preference,
    review_status,
    ticked,
)
from lexbuilder.records.exchange import ImportedSense, ImportedTranslation, Omissions
from lexbuilder.records.grammar import grammar, part_of_speech
from lexbuilder.records.results import ReviewStatus

_PAIR = ["source", "target"]
_PAIR_WITH_NOTE = [*_PAIR, "note"]  # As in OmegaT and Wordfast.
_PAIR_WITH_LANGUAGES = [*_PAIR, "source language", "target language"]
# What is read of each side. Where a heading names no side, the field decides.
_MAKE_A_SENSE = {"sense", "concept", "definition", "label"}
_OF_SOURCE = {*_MAKE_A_SENSE, "part", "subject", "examples"}
_OF_TARGET = {"part", "gender", "grammar", "type"}
_OF_BOTH = {"term", "language", "status", "flags", *TICKS, "note"}


class _Cells:
    """A row's text by field and side. `of` is a term's place, and hides other terms' columns."""

    def __init__(self, row: Row, layout: Layout, clean: Callable[[str], str]) -> None:
        self.line, self._layout = row.line, layout
        self._cells = [cell and clean(cell) for cell in row.cells]

    def by_place(self, field: str, *sides: str, of: int | None = None) -> dict[int, str]:
        return {
            at: self._cells[at]
            for side in sides
            for at in self._layout.places.get((field, side), ())
            if at < len(self._cells) and self._cells[at]
            if of is None or self._layout.owners.get(at, of) == of
        }

    def all(self, field: str, *sides: str, of: int | None = None) -> list[str]:
        return list(self.by_place(field, *sides, of=of).values())

    def text(self, field: str, *sides: str, of: int | None = None) -> str:
        return "\n".join(self.all(field, *sides, of=of))

    def statuses(self, *sides: str, of: int) -> list[str]:
        found = self.all("status", *sides, of=of)
        found += [one for flags in self.all("flags", *sides, of=of) for one in flagged(flags)]
        return found + [ticked(t, cell) for t in TICKS for cell in self.all(t, *sides, of=of)]


@dataclass
class _Gathered:
    """A sense, and its translations so far with the preference that the file gives each."""

    sense: ImportedSense
    has_status: bool
    translations: dict[ImportedTranslation, Preference]

    def finished(self, is_in_order: bool) -> ImportedSense:
        sense, found = self.sense, self.translations
        sense.translations = list(found) if is_in_order else sorted(found, key=found.__getitem__)
        is_draft = {one.status for one in found} == {ReviewStatus.PROPOSED}
        if sense.is_sense and is_draft and not self.has_status:
            sense.status = ReviewStatus.PROPOSED
        return sense


def read(
    file: str, lang: str | None, to: str | None, encoding: str, omitted: Omissions
) -> Iterator[ImportedSense]:
    """A worksheet whose header has other languages is left out, if another has the right ones."""
    errors, tables = {}, read_tables(file, lang, to, encoding, omitted)
    for table in tables:
        try:
            read_table = term_rows.read if term_rows.fits(table, lang, to) else _read_table
            yield from list(read_table(table, lang, to, omitted))
        except MissingLanguageError as error:
            errors[table.name] = error
    if errors and len(errors) == len(tables):
        raise next(iter(errors.values()))
    for name in errors:
        omitted.add("worksheets in other languages", name.rpartition(", sheet ")[2])


def _read_table(
    given: Table, lang: str | None, to: str | None, omitted: Omissions
) -> Iterator[ImportedSense]:
    """Rows that say the same of their source term come as one sense."""
    name, header, rows, may_have_notes = given
    if header:
        titles, where = header.cells, f"{name}, line {header.line}"
        rows = [row for row in rows if row.cells != titles]
    else:
        rows = _only_pairs(rows, omitted)
        refuse_other_data([row.cells for row in rows], name)
        titles, where = _PAIR_WITH_NOTE if may_have_notes else _PAIR, name
        titles = _PAIR_WITH_LANGUAGES if end_in_languages(rows) else titles
    layout = lay_out(titles, lang, to, where)
    _give_language_column_a_side(layout, rows, lang or layout.source)
    _check_cells(rows, titles, layout, name, omitted)
    # Only our own export escapes its cells. Elsewhere, '90s and C:\temp are as they look.
    ours = {("sense", ""), ("language", SOURCE), ("label", "")} <= layout.places.keys()
    clean = tsv.cell_text if ours else str.strip
    table = [_Cells(row, layout, clean) for row in rows]
    senses: dict[tuple[str, ...], _Gathered] = {}
    for cells, source, target in _with_languages(table, layout, lang, to, name, omitted):
        try:
            _add(senses, cells, source, target, omitted)
        except InputError as error:
            raise InputError(f"{name}, line {cells.line}: {error}") from None
    by_row = any(key[0] == "language" for key in layout.places)
    for gathered in senses.values():
        gathered.sense.names_languages = bool(layout.source or layout.target or by_row)
        yield gathered.finished(is_in_order=ours)


def _give_language_column_a_side(layout: Layout, rows: list[Row], lang: str) -> None:
    """A column headed just "language" is the source's if it names that, or else the target's."""
    for place in layout.places.pop(("language", ""), []):
        written = {cell for row in rows for cell in row.cells[place : place + 1]}
        tags = [tag for cell in written if (tag := language_named(cell))]
        if tags:
            side = SOURCE if not lang or matching(tags, lang) else TARGET
            layout.places.setdefault(("language", side), [place])


def _only_pairs(rows: list[Row], omitted: Omissions) -> list[Row]:
    """With no header, a lone cell may as well be a title as a term."""
    pairs = []
    for row in rows:
        if any(map(str.strip, row.cells[1:])):
            pairs.append(row)
        else:
            omitted.add("lines with no translation", row.cells[0])
    return pairs


def _check_cells(
    rows: list[Row], titles: list[str], layout: Layout, name: str, omitted: Omissions
) -> None:
    """Refuse cells beyond the header, and name the filled columns that are not read."""
    filled: set[int] = set()
    for row in rows:
        places = [at for at, cell in enumerate(row.cells) if cell.strip()]
        if places[-1] >= len(titles):
            raise InputError(
                f"{name}, line {row.line}: {places[-1] + 1} cells where {len(titles)} are "
                "expected. Name every column in a header, such as source, target, note, "
                "and quote cells that hold the separator."
            )
        filled.update(places)
    for (field, side), places in layout.places.items():
        read_fields = _OF_BOTH | {SOURCE: _OF_SOURCE, TARGET: _OF_TARGET}.get(side, {field})
        if field in read_fields:
            filled.difference_update(places)
    for place in sorted(filled):
        omitted.add("columns that are not read", titles[place].strip() or f"column {place + 1}")


def _with_languages(
    table: list[_Cells],
    layout: Layout,
    lang: str | None,
    to: str | None,
    name: str,
    omitted: Omissions,
) -> Iterator[tuple[_Cells, str, str]]:
    """Each wanted row with its two languages. The target is empty where the row names none."""
    if not table:
        return
    own_source, own_target = (("language", side) in layout.places for side in (SOURCE, TARGET))
    given_source, given_target = lang or layout.source, to or layout.target
    if not (own_source or given_source) or not (own_target or given_target):
        raise unnamed_languages(name)
    pairs = [
        (
            _language(cells, SOURCE, name) if own_source else given_source,
            _language(cells, TARGET, name) if own_target else given_target,
        )
        for cells in table
    ]
    sources = {source for source, _ in pairs if source}
    wanted = choose_source(sources, lang, None, name) if own_source else given_source
    stored = {target: target for _, target in pairs if target}
    if to and own_target:
        stored = {find_language(stored, to, "--to", name): to}
    for cells, (source, target) in zip(table, pairs, strict=True):
        if source == wanted and (not target or target in stored):
            yield cells, lang or source, stored.get(target, "")
        else:
            omitted.add("rows in other languages", f"line {cells.line}")


def _language(cells: _Cells, side: str, name: str) -> str:
    written = cells.text("language", side)
    tag = language_tag(written) or (written and language_named(written))
    if not tag and cells.all("term", side):
        raise InputError(
            f"{name}, line {cells.line}: the {side} language is {written!r}. "
            "Write a code such as en or pt-BR."
        )
    return tag or ""


def _add(
    senses: dict[tuple[str, ...], _Gathered],
    cells: _Cells,
    source: str,
    target: str,
    omitted: Omissions,
) -> None:
    words, terms = cells.by_place("term", SOURCE), cells.by_place("term", TARGET)
    if not words:
        omitted.add("rows with no source term", f"line {cells.line}")
    is_sense = any(cells.all(field, SOURCE, "") for field in _MAKE_A_SENSE)
    # A plain status or note is about the pair, unless the row is no more than a sense.
    status_sides = (SOURCE,) if terms else (SOURCE, "")
    is_senses_note = is_sense or not terms
    translations = {}
    for at, term in terms.items() if target else ():
        statuses = cells.statuses(TARGET, "", of=at)
        status = review_status(statuses, term, omitted)
        note = cells.text("note", *((TARGET,) if is_senses_note else (TARGET, "")), of=at)
        tags = _grammar(cells, at)
        one = ImportedTranslation(target, term, status, tags, note, is_forbidden(statuses))
        translations[one] = preference(statuses, cells.text("type", TARGET, "", of=at))
    for at, word in words.items():
        said = {field: cells.text(field, SOURCE, "", of=at) for field in sorted(_OF_SOURCE)}
        examples, said["part"] = said.pop("examples"), part_of_speech(said["part"])
        statuses = cells.statuses(*status_sides, of=at)
        status = review_status(statuses, word, omitted)
        new = ImportedSense(
            cells.line,
            source,
            word,
            [],
            is_sense,
            status,
            part_of_speech=said["part"],
            label=said["label"],
            definition=said["definition"],
            subject=said["subject"],
            concept_id=said["concept"],
        )
        gathered = senses.setdefault(
            (word, status, *said.values()), _Gathered(new, any(statuses), {})
        )
        gathered.translations |= translations
        sense = gathered.sense
        sense.examples += [one for one in examples.split("\n") if one not in ["", *sense.examples]]
        for note in cells.all("note", *((SOURCE, "") if is_senses_note else (SOURCE,)), of=at):
            if f"\n{note}\n" not in f"\n{sense.note}\n":
                sense.note = f"{sense.note}\n{note}" if sense.note else note


def _grammar(cells: _Cells, term: int) -> str:
    gender, tags = (cells.text(field, TARGET, "", of=term) for field in ("gender", "grammar"))
    return grammar(f"{grammar_of(cells.text('part', TARGET, of=term), gender, '')} {tags}")
