"""How corpora, spaces and the status look in a terminal."""

import typer

from lexbuilder.cli.output import bold, counted, print_table
from lexbuilder.records.results import Corpus, Space, Status

_RUNS_SHOWN = 10


def languages(corpus: Corpus) -> str:
    return " to ".join(filter(None, [corpus.language, corpus.target_language]))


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
            ["language", "entries", "senses", "approved", "rejected", "stale entries"],
            [
                (i.language, i.entries, i.senses, i.approved, i.rejected, i.stale)
                for i in status.inventories
            ],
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
