"""How entries, concordances and the status look in a terminal."""

import textwrap
from itertools import groupby
from pathlib import PurePath

import typer
from rich.cells import cell_len

from lexbuilder.cli.output import bold, counted, dim, pad, print_table, screen_width
from lexbuilder.records.results import (
    Corpus,
    Entry,
    EntrySummary,
    Kind,
    Line,
    ReviewStatus,
    Sense,
    Space,
    Status,
    Translation,
)

_BAR_CELLS = 10
_INDENT = "    "
_FILE_CELLS = 20
_SOURCE_CELLS = 36
_RUNS_SHOWN = 10


def print_entry(entry: Entry, examples: int) -> None:
    facts = [entry.language, counted(entry.frequency, "occurrence"), f"method {entry.method}"]
    if entry.undivided:
        facts.append("undivided: too little evidence to split")
    typer.echo(f"{bold(entry.word)}  {dim(', '.join(facts))}")
    for sense in entry.senses:
        print()
        _print_sense(sense, examples)


def _print_sense(sense: Sense, examples: int) -> None:
    if sense.kind == Kind.WORD:
        filled = max(1, round(sense.share * _BAR_CELLS))
        share = f"{'█' * filled}{'░' * (_BAR_CELLS - filled)} {sense.share:.0%}"
    else:
        share = f"{sense.kind}, {sense.share:.0%} of all uses"
    facts = dim(f"{sense.status}, confidence {sense.confidence:.2f}")
    typer.echo(f"{typer.style(sense.sense_id, fg='cyan')}  {bold(sense.label)}  {share}  {facts}")
    for title, words in [
        ("context", sense.descriptors),
        ("as in", sense.collocations),
        ("near", sense.nearest_words),
    ]:
        if words:
            text = textwrap.shorten(", ".join(words), screen_width() - 13, placeholder=" …")
            typer.echo(f"{_INDENT}{dim(pad(title, 8))} {text}")
    for target, own in groupby(sense.translations, lambda one: one.target_language):
        listed = ", ".join(map(_describe_translation, own))
        typer.echo(f"{_INDENT}{dim(pad(target, 8))} {listed}")
    for target in sense.no_evidence:
        typer.echo(f"{_INDENT}{dim(pad(target, 8))} {dim('no evidence in the parallel text')}")
    pairs = [pair for one in sense.translations[:1] for pair in one.examples][: min(examples, 1)]
    sources = [pair.source for pair in pairs]
    others = [line for line in sense.examples if line not in sources][: examples - len(pairs)]
    print_lines([*others, *sources, *(pair.target for pair in pairs)], _INDENT)


def _describe_translation(one: Translation) -> str:
    status = "" if one.status == ReviewStatus.PROPOSED else f", {one.status}"
    return f"{bold(one.translation)} {dim(f'{one.probability:.0%} ({one.count:,}{status})')}"


def print_summaries(entries: list[EntrySummary], with_stakes: bool) -> None:
    def senses(entry: EntrySummary) -> str:
        both = zip(entry.labels, entry.translations, strict=True)
        return " | ".join(f"{label} → {text}" if text else label for label, text in both)

    print_table(
        ["word", "frequency", "senses", "at stake" if with_stakes else "confidence", "labels"],
        [
            (e.word, e.frequency, e.senses, e.at_stake if with_stakes else e.confidence, senses(e))
            for e in entries
        ],
    )


def languages(corpus: Corpus) -> str:
    return " to ".join(filter(None, [corpus.language, corpus.target_language]))


def print_lines(lines: list[Line], indent: str = "") -> None:
    """Centred on the word, each with its document and line."""
    sources = [_source(line) for line in lines]
    source_cells = max(map(cell_len, sources), default=0)
    form_cells = max((cell_len(line.form) for line in lines), default=0)
    side = max((screen_width() - len(indent) - source_cells - form_cells - 2) // 2, 10)
    for line, source in zip(lines, sources, strict=True):
        left = pad(_cut(line.left_context[::-1], side)[::-1], side, right=True)
        room = side + form_cells - cell_len(line.form)
        right = pad(_cut(line.right_context, room), room)
        typer.echo(f"{indent}{left}{bold(line.form)}{right}  {dim(source)}")


def _source(line: Line) -> str:
    """File and line lead to the text itself. A document's title follows if there is room."""
    file = PurePath(line.file).name
    place = f"{_cut(file, _FILE_CELLS)}:{line.line}"
    return _cut(
        place if file.startswith(line.document) else f"{place} {line.document}", _SOURCE_CELLS
    )


def _cut(text: str, cells: int) -> str:
    if cell_len(text) <= cells:
        return text
    text = text[: cells - 1]
    while cell_len(text) >= cells:
        text = text[:-1]
    return text + "…"


def print_corpora(corpora: list[Corpus]) -> None:
    print_table(
        ["corpus", "language", "files", "documents", "paragraphs", "words"],
        [(c.name, languages(c), c.files, c.documents, c.segments, c.words) for c in corpora],
    )


def describe_space(space: Space) -> str:
    reduction = counted(space.dimensions, "dimension") if space.dimensions else "no SVD"
    words = counted(space.words, "word")
    return f"{words}, {space.weighting}, window ±{space.window}, {reduction}"


def print_status(status: Status) -> None:
    typer.echo(f"{bold('database')}  {status.database}\n")
    print_corpora(status.corpora)
    if status.spaces:
        print()
        print_table(
            ["space", "language", "vectors", ""],
            [(s.name, s.language, describe_space(s), "stale" * s.stale) for s in status.spaces],
        )
    if status.inventories:
        print()
        print_table(
            ["language", "entries", "senses", "stale entries"],
            [(i.language, i.entries, i.senses, i.stale) for i in status.inventories],
        )
    if runs := status.runs[-_RUNS_SHOWN:]:
        print()
        print_table(
            ["run", "stage", "language", "method", "experiment", "finished (UTC)"],
            [
                (r.run_id, r.stage, r.language, r.method, r.experiment, f"{r.finished_at:%F %R}")
                for r in runs
            ],
        )
    if not status.corpora:
        print("\nNo text yet. Run `lexbuilder build FILE --lang LANG`.")
    elif status.stale:
        print(f"\nStale: {', '.join(status.stale)}. Run `lexbuilder build`.")
    else:
        print("\nEverything is up to date.")
