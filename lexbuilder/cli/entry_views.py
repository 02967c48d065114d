"""How entries and concordances look in a terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, repeat
from pathlib import PurePath
from typing import Any

import typer
from rich.cells import cell_len

from lexbuilder.cli.output import bold, cell, counted, dim, pad, print_table, screen_width
from lexbuilder.records.grammar import agrees, beside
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
from lexbuilder.records.termhood import termhood_in_words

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
        typer.echo("\n".join(["", *in_full(sense, examples, entry.headword)]))
    if entry.phrases:
        typer.echo("\n".join(["", *_phrases(entry)]))


def heading(entry: Entry) -> str:
    facts = [entry.language, counted(entry.frequency, "occurrence"), f"method {entry.method}"]
    if entry.undivided:
        facts.append("undivided: too little evidence to split")
    lines = [f"{bold(cell(entry.headword))}  {dim(', '.join(facts))}"]
    for name, text in [
        ("termhood", termhood_in_words(entry)),
        ("long", entry.long_form),
        ("short", entry.abbreviation),
    ]:
        lines += [f"{_INDENT}{dim(pad(name, 8))} {cell(text)}"] * bool(text)
    return "\n".join(lines)


def phrases_in_brief(entry: Entry) -> str:
    """On one line."""
    listed = ", ".join(cell(one.headword) for one in entry.phrases)
    count = f" ({entry.phrase_count:,} in all)" * (entry.phrase_count > 1)
    return f"{_INDENT}{dim(pad('in', 8))} {_cut(listed, screen_width() - 30)}{dim(count)}"


def _phrases(entry: Entry) -> Iterator[str]:
    names = [_MARKS[one.status] + cell(one.headword) for one in entry.phrases]
    width = max(map(cell_len, names))
    for number, (name, one) in enumerate(zip(names, entry.phrases, strict=True)):
        own = "; ".join(
            _with_grammar(t.translation, beside("noun", t.grammar)) for t in one.translations
        )
        opening = dim(pad("" if number else "in", len(_INDENT)))
        yield opening + (f"{pad(name, width)}  → {own}" if own else name)
    if rest := entry.phrase_count - len(entry.phrases):
        yield _INDENT + dim(f"and {rest:,} more, which `show --phrases 0` lists")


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
    parts = cell(sense.part_of_speech), bold(cell(sense.label)), share, facts
    return "  ".join([typer.style(sense.sense_id, fg="cyan"), *filter(None, parts)])


def in_brief(sense: Sense, examples: int) -> Iterator[str]:
    """Enough to approve it by, with every translation."""
    yield title(sense)
    if sense.translations:
        yield _INDENT + ", ".join(_described(sense, one) for one in sense.translations)
    yield from _centred([*sense.examples[:examples]], _INDENT)


def in_full(sense: Sense, examples: int, word: str, numbered: bool = False) -> Iterator[str]:
    """`numbered` translations can be picked by a key."""
    yield title(sense)
    for name, text in [
        ("form", sense.headword * (sense.headword != word)),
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
        listed = ", ".join(f"[{n}] " * numbered + _described(sense, one) for n, one in own)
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


def _described(sense: Sense, one: Translation) -> str:
    facts = [f"{one.probability:.0%} ({one.count:,})"] * bool(one.count)
    facts += ["forbidden" if one.forbidden else one.status] * (one.status != ReviewStatus.PROPOSED)
    facts += ["[another part of speech]"] * (not agrees(one.grammar, sense.part_of_speech))
    text = _with_grammar(one.translation, beside(sense.part_of_speech, one.grammar))
    rejected = one.status == ReviewStatus.REJECTED
    written = typer.style(text, strikethrough=True) if rejected else bold(text)
    return f"{written} {dim(' '.join(facts))}" if facts else written


def _with_grammar(text: str, grammar: str) -> str:
    return cell(text) + f" {{{cell(grammar)}}}" * bool(grammar)


def print_summaries(entries: list[EntrySummary], with_stakes: bool) -> None:
    measure = "at stake" if with_stakes else "confidence"
    with_changes = any(any(entry.changes) for entry in entries)
    print_table(
        ["word", "part of speech", "frequency", "termhood", measure]
        + ["change"] * with_changes
        + ["senses"],
        [
            (
                *(e.headword, _parts(e), e.frequency, e.termhood),
                e.at_stake if with_stakes else e.confidence,
                *[", ".join(dict.fromkeys(e.changes))] * with_changes,
                _senses(e),
            )
            for e in entries
        ],
    )


def print_first(entries: list[EntrySummary]) -> None:
    """The head of the review queue."""
    if entries:
        print("\nThe first entries to review:")
    rows = [(cell(one.headword), _parts(one)) for one in entries]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for (word, parts), one in zip(rows, entries, strict=True):
        typer.echo(f"  {bold(pad(word, widths[0]))}  {dim(pad(parts, widths[1]))}  {_senses(one)}")


def _parts(entry: EntrySummary) -> str:
    return cell(", ".join(dict.fromkeys(filter(None, entry.parts_of_speech))))


def _senses(entry: EntrySummary) -> str:
    """A translated word with one sense needs no label."""
    described = []
    for at, text in enumerate(entry.translations):
        parts = [cell(entry.labels[at])] * (entry.senses > 1 or not text)
        if text:
            grammar = beside(entry.parts_of_speech[at], entry.grammars[at])
            parts += ["→", _with_grammar(text, grammar)]
        described.append(_MARKS[entry.statuses[at]] + " ".join(parts))
    return " | ".join(described)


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
