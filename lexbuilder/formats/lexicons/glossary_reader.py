"""Read a TSV or CSV glossary, or our own `tsv` export, into senses."""

from collections.abc import Callable, Iterator

from lexbuilder.errors import InputError
from lexbuilder.formats.files import display_name
from lexbuilder.formats.language_names import language_named, language_tag
from lexbuilder.formats.lexicons import tsv
from lexbuilder.formats.lexicons.glossary_columns import SOURCE, TARGET, Layout, heading, lay_out
from lexbuilder.formats.lexicons.glossary_rows import Row, end_in_languages, read_rows
from lexbuilder.formats.lexicons.languages import choose_source, find_language
from lexbuilder.formats.lexicons.values import grammar_of, review_status
from lexbuilder.records.exchange import ImportedSense, ImportedTranslation, Omissions
from lexbuilder.records.grammar import grammar, part_of_speech

_PAIR = ["source", "target"]
_PAIR_WITH_LANGUAGES = [*_PAIR, "source language", "target language"]
# What is read of each side. Where a heading names no side, the field decides.
_OF_SOURCE = {"sense", "concept", "part", "definition", "subject", "label", "examples"}
_OF_TARGET = {"part", "gender", "grammar"}
_OF_BOTH = {"term", "language", "status", "note"}


class _Cells:
    """A row's text by field and side."""

    def __init__(self, row: Row, layout: Layout, clean: Callable[[str], str]) -> None:
        self.line, self._places = row.line, layout.places
        self._cells = [cell and clean(cell) for cell in row.cells]

    def all(self, field: str, *sides: str) -> list[str]:
        places = (at for side in sides for at in self._places.get((field, side), ()))
        return [self._cells[at] for at in places if at < len(self._cells) and self._cells[at]]

    def text(self, field: str, *sides: str) -> str:
        return "\n".join(self.all(field, *sides))


def read(
    file: str, lang: str | None, to: str | None, encoding: str, omitted: Omissions
) -> Iterator[ImportedSense]:
    """Rows that say the same of their source term come as one sense."""
    name = display_name(file)
    header, rows = read_rows(file, lang, to, encoding, omitted)
    if header:
        titles, where = header.cells, f"{name}, line {header.line}"
        rows = [row for row in rows if row.cells != titles]
    else:
        rows = _only_pairs(rows, omitted)
        titles, where = _PAIR_WITH_LANGUAGES if end_in_languages(rows) else _PAIR, name
    layout = lay_out([heading(title, lang, to) for title in titles], lang, to, where)
    _check_cells(rows, titles, layout, name, omitted)
    # Only our own export escapes its cells. Elsewhere, '90s and C:\temp are as they look.
    ours = {("sense", ""), ("language", SOURCE), ("label", "")} <= layout.places.keys()
    clean = tsv.cell_text if ours else str.strip
    table = [_Cells(row, layout, clean) for row in rows]
    senses: dict[tuple[str, ...], ImportedSense] = {}
    for cells, source, target in _with_languages(table, layout, lang, to, name, omitted):
        try:
            _add(senses, cells, source, target, omitted)
        except InputError as error:
            raise InputError(f"{name}, line {cells.line}: {error}") from None
    yield from senses.values()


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
    """Each wanted row with its two languages. The target is empty if it is not wanted."""
    if layout.source or not table:
        yield from ((cells, layout.source, layout.target) for cells in table)
        return
    pairs = [(_language(cells, SOURCE, name), _language(cells, TARGET, name)) for cells in table]
    wanted = choose_source({source for source, _ in pairs if source}, lang, None, name)
    targets = {target for _, target in pairs if target}
    stored = {find_language(targets, to, "--to", name): to} if to else {t: t for t in targets}
    for cells, (source, target) in zip(table, pairs, strict=True):
        if source != wanted or (target and target not in stored):
            omitted.add("rows in other languages", f"line {cells.line}")
        if source == wanted:
            yield cells, lang or source, stored.get(target, "")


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
    senses: dict[tuple[str, ...], ImportedSense],
    cells: _Cells,
    source: str,
    target: str,
    omitted: Omissions,
) -> None:
    words, terms = cells.all("term", SOURCE), cells.all("term", TARGET)
    if not words:
        omitted.add("rows with no source term", f"line {cells.line}")
    said = {field: cells.text(field, SOURCE, "") for field in sorted(_OF_SOURCE)}
    examples, said["part"] = said.pop("examples"), part_of_speech(said["part"])
    is_sense = bool(said["sense"] or said["concept"] or said["definition"] or said["label"])
    # A plain status or note is about the pair, unless the row is no more than a sense.
    status_sides = (SOURCE,) if terms else (SOURCE, "")
    plain_note_side = SOURCE if is_sense or not terms else TARGET
    notes = {side: cells.all("note", side) for side in (SOURCE, TARGET)}
    notes[plain_note_side] += cells.all("note", "")
    translations = [
        ImportedTranslation(
            target,
            term,
            review_status(cells.all("status", TARGET, ""), term, omitted),
            _grammar(cells),
            "\n".join(notes[TARGET]),
        )
        for term in terms
        if target
    ]
    for word in words:
        status = review_status(cells.all("status", *status_sides), word, omitted)
        sense = senses.setdefault(
            (word, status, *said.values()),
            ImportedSense(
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
            ),
        )
        sense.translations += [one for one in translations if one not in sense.translations]
        sense.examples += [one for one in examples.split("\n") if one not in ["", *sense.examples]]
        for note in notes[SOURCE]:
            if f"\n{note}\n" not in f"\n{sense.note}\n":
                sense.note = f"{sense.note}\n{note}" if sense.note else note


def _grammar(cells: _Cells) -> str:
    separate = grammar_of(cells.text("part", TARGET), cells.text("gender", TARGET, ""), "")
    return grammar(f"{separate} {cells.text('grammar', TARGET, '')}")
