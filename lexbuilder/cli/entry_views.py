"""How entries and concordances look in a terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, repeat
from pathlib import PurePath
from typing import Any

import typer
from rich.cells import cell_len

from lexbuilder.cli.output import bold, cell, counted, dim, pad, print_table, screen_width
from lexbuilder.records.results import (
    ConcordanceLine,
    Entry,
    EntrySummary,
    Kind,
    Line,
    ReviewStatus,
    Sense,
    Translation,
)

_BAR_CELLS = 10
_INDENT = "    "
_FILE_CELLS = 20
_SOURCE_CELLS = 36
_MARKS = {ReviewStatus.PROPOSED: "", ReviewStatus.APPROVED: "✓ ", ReviewStatus.REJECTED: "✗ "}
_STATUS_STYLES: dict[ReviewStatus, dict[str, Any]] = {
    ReviewStatus.PROPOSED: {"dim": True},
    ReviewStatus.APPROVED: {"fg": "green"},
    ReviewStatus.REJECTED: {"fg": "red"},
}


def print_entry(entry: Entry, examples: int) -> None:
    typer.echo(heading(entry))
    for sense in entry.senses:
        typer.echo("\n".join(["", *in_full(sense, examples, entry.word)]))


def heading(entry: Entry) -> str:
    facts = [entry.language, counted(entry.frequency, "occurrence"), f"method {entry.method}"]
    if entry.undivided:
        facts.append("undivided: too little evidence to split")
    return f"{bold(cell(entry.word))}  {dim(', '.join(facts))}"


def title(sense: Sense) -> str:
    filled = max(1, round(sense.share * _BAR_CELLS))
    share = f"{'█' * filled}{'░' * (_BAR_CELLS - filled)} {sense.share:.0%}"
    if not sense.occurrences:
        share = "no corpus lines"
    elif sense.kind != Kind.WORD:
        share = f"{sense.kind}, {sense.share:.0%} of all uses"
    facts = typer.style(sense.status, **_STATUS_STYLES[sense.status])
    if sense.status == ReviewStatus.PROPOSED and sense.occurrences:
        facts += dim(f", confidence {sense.confidence:.2f}")
    return f"{typer.style(sense.sense_id, fg='cyan')}  {bold(cell(sense.label))}  {share}  {facts}"


def in_brief(sense: Sense, examples: int) -> Iterator[str]:
    """Enough to approve it by, with every translation."""
    yield title(sense)
    if sense.translations:
        yield _INDENT + ", ".join(map(_describe_translation, sense.translations))
    yield from _centred([*sense.examples[:examples]], _INDENT)


def in_full(sense: Sense, examples: int, word: str, numbered: bool = False) -> Iterator[str]:
    """`numbered` translations can be picked by a key."""
    yield title(sense)
    for name, text in [
        ("form", sense.headword * (sense.headword != word)),
        ("grammar", sense.part_of_speech),
        ("means", sense.definition),
        ("note", sense.note),
        ("subject", sense.subject),
        ("source", sense.source),
    ]:
        if text:
            yield f"{_INDENT}{dim(pad(name, 8))} {cell(text)}"
    for name, words in [
        ("context", sense.descriptors),
        ("as in", sense.collocations),
        ("near", sense.nearest_words),
    ]:
        if words:
            text = textwrap.shorten(cell(", ".join(words)), screen_width() - 13, placeholder=" …")
            yield f"{_INDENT}{dim(pad(name, 8))} {text}"
    places = enumerate(sense.translations, 1)
    for target, own in groupby(places, lambda one: one[1].target_language):
        listed = ", ".join(f"[{n}] " * numbered + _describe_translation(one) for n, one in own)
        yield f"{_INDENT}{dim(pad(target, 8))} {listed}"
    for target in sorted(
        {*sense.no_evidence} - {one.target_language for one in sense.translations}
    ):
        yield f"{_INDENT}{dim(pad(target, 8))} {dim('no evidence in the parallel text')}"
    shown: list[Line] = [*sense.examples[:examples]]
    marks = [f"{n}{'*' * one.pinned}" for n, one in enumerate(sense.examples[:examples], 1)]
    for pair in [pair for one in sense.translations[:1] for pair in one.examples][
        : min(examples, 1)
    ]:
        repeated = bool(shown) and shown[-1].address == pair.source.address != 0
        shown += [pair.target] if repeated else [pair.source, pair.target]
    yield from _centred(shown, _INDENT, marks)


def _describe_translation(one: Translation) -> str:
    facts = [f"{one.probability:.0%} ({one.count:,})"] * bool(one.count)
    facts += ["forbidden" if one.forbidden else one.status] * (one.status != ReviewStatus.PROPOSED)
    text = cell(one.translation) + f" {{{cell(one.grammar)}}}" * bool(one.grammar)
    rejected = one.status == ReviewStatus.REJECTED
    written = typer.style(text, strikethrough=True) if rejected else bold(text)
    return f"{written} {dim(' '.join(facts))}" if facts else written


def print_summaries(entries: list[EntrySummary], with_stakes: bool) -> None:
    def senses(entry: EntrySummary) -> str:
        each = zip(entry.labels, entry.translations, entry.statuses, strict=True)
        return " | ".join(
            _MARKS[status] + (f"{label} → {text}" if text else label)
            for label, text, status in each
        )

    print_table(
        ["word", "frequency", "senses", "at stake" if with_stakes else "confidence", "labels"],
        [
            (e.word, e.frequency, e.senses, e.at_stake if with_stakes else e.confidence, senses(e))
            for e in entries
        ],
    )


def print_lines(lines: list[ConcordanceLine]) -> None:
    """Under each line, its translations."""
    for text in _centred([one for line in lines for one in (line, *line.targets.values())]):
        typer.echo(text)


def _centred(lines: list[Line], indent: str = "", marks: Sequence[str] = ()) -> Iterator[str]:
    """Centred on the word, each with its document and line. `marks` stand in the indent."""
    sources = [_source(line) for line in lines]
    source_cells = max(map(cell_len, sources), default=0)
    form_cells = max((cell_len(line.form) for line in lines), default=0)
    side = max((screen_width() - len(indent) - source_cells - form_cells - 2) // 2, 10)
    for line, source, mark in zip(lines, sources, chain(marks, repeat("")), strict=False):
        left = pad(_cut(cell(line.left_context)[::-1], side)[::-1], side, right=True)
        room = side + form_cells - cell_len(line.form)
        right = pad(_cut(cell(line.right_context), room), room)
        yield f"{dim(pad(mark, len(indent)))}{left}{bold(cell(line.form))}{right}  {dim(source)}"


def _source(line: Line) -> str:
    """File and line lead to the text itself. A document's title follows if there is room."""
    if not line.file:
        return _cut(cell(line.document), _SOURCE_CELLS)
    file = PurePath(cell(line.file)).name
    place = f"{_cut(file, _FILE_CELLS)}:{line.line}"
    title = f"#{line.document}" if line.document.isdecimal() else cell(line.document)
    return _cut(place if file.startswith(line.document) else f"{place} {title}", _SOURCE_CELLS)


def _cut(text: str, cells: int) -> str:
    if cell_len(text) <= cells:
        return text
    text = text[: cells - 1]
    while cell_len(text) >= cells:
        text = text[:-1]
    return text + "…"
