"""The commands that write a lexicon to a file, read one in, and compare it with the corpus."""

import shlex
import sys
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Context, Option

from lexbuilder.cli import changes
from lexbuilder.cli import options as o
from lexbuilder.cli.filters import filtered
from lexbuilder.cli.options import Reviewer, Yes, opened
from lexbuilder.cli.output import bold, cell, counted, hint, print_json, print_table
from lexbuilder.records.exchange import SHEETS, Format, Imported, Omission, Vectors
from lexbuilder.records.filters import Filters
from lexbuilder.records.settings import DEFAULT_SPACE

_SHOWN = 20
_NAMED = 10


@filtered
def export(
    context: Context,
    filters: Filters,
    file: Annotated[
        str, Argument(help="The file to write, - for stdout, or a folder for apertium.")
    ],
    format_: Annotated[
        Format | None, Option("--format", help="Default: by the file's ending.")
    ] = None,
    include_proposed: Annotated[
        bool, Option("--include-proposed", help="Also write what nobody has approved.")
    ] = False,
    include_forbidden: Annotated[
        bool,
        Option("--include-forbidden", help="tbx, tsv: also write the terms that must not be used."),
    ] = False,
    header: Annotated[
        bool,
        Option("--header", help="glossary: open with the language codes, for Amazon Translate."),
    ] = False,
    commonest: Annotated[
        bool,
        Option(
            "--commonest", help="glossary, apertium: one translation a word, its main approved one."
        ),
    ] = False,
    vectors: Annotated[Vectors, Option(help="word2vec: whose vectors.")] = Vectors.WORDS,
    space: o.Space = DEFAULT_SPACE,
    pair: Annotated[
        str | None,
        Option(help="apertium: a mode such as eng-spa, or a pair's folder. Default: by language."),
    ] = None,
    missing_only: Annotated[
        bool,
        Option("--missing-only", help="apertium: what the pair lacks, to paste into its sources."),
    ] = False,
    force: Annotated[
        bool,
        Option("--force", help="Replace even a corpus, database, imported file or edited sheet."),
    ] = False,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Write the approved lexicon, or a review sheet.

    The lexicon is for an MT system, and the sheet (xlsx, csv) for translators. With --lang and
    --to exchanged, the lexicon is written the other way round.

    Example: lexbuilder export terms.tbx --format tbx
    """
    with opened(context, db) as lexicon:
        done = lexicon.export(
            file,
            format=format_,
            include_proposed=include_proposed,
            include_forbidden=include_forbidden,
            header=header,
            commonest=commonest,
            vectors=vectors,
            space=space,
            pair=pair,
            missing_only=missing_only,
            force=force,
            **filters,
        )
    if json and file != "-":
        return print_json(done)
    parts = [counted(done.entries, "entry", "entries"), counted(done.senses, "sense")]
    chosen = f"{', '.join(parts)} and {counted(done.translations, 'translation')}"
    is_sheet = done.format in SHEETS
    what = "the review sheet " * is_sheet + cell(done.file)
    typer.echo(f"Wrote {what} from {chosen}.", err=file == "-")
    _print_omitted(done.omitted, err=file == "-")
    if is_sheet:
        hint(f"When it comes back: `lexbuilder import {cell(done.file)}`.")
    if done.format == Format.APERTIUM:
        script = shlex.quote(str(Path(file, "build.sh")))
        hint("Next: follow its PASTING.md." if missing_only else f"Next: `sh {cell(script)}`.")
    return None


def import_file(
    context: Context,
    file: Annotated[
        str,
        Argument(
            help="A review sheet, a glossary, TBX, MultiTerm XML, an Apertium .dix, or our JSON."
        ),
    ],
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would change.")] = False,
    yes: Yes = False,
    lang: o.Lang = None,
    to: o.To = None,
    encoding: o.Encoding = "utf-8",
    reviewer: Reviewer = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Read a review sheet back, or bring in a lexicon.

    In a terminal it shows what would change, and asks. It is one step to undo.

    Example: lexbuilder import reviewed.xlsx --reviewer Amina
    """
    asks = sys.stdin.isatty() and not (yes or json or dry_run)
    with opened(context, db, reviewer=reviewer) as lexicon:
        done = lexicon.import_file(
            file, lang=lang, to=to, encoding=encoding, dry_run=dry_run or asks
        )
        if json:
            return print_json(done)
        _print_imported(done)
        # A file that changes nothing is still noted as imported.
        if asks and (not done.changed or typer.confirm("Apply it?")):
            done = lexicon.import_file(file, lang=lang, to=to, encoding=encoding)
        if not done.applied or not done.changed:
            return print("Nothing was changed.")
        has_text = bool(lexicon.corpora())
    if done.change:
        print(f"Applied as change {done.change.change_id}.")
    if done.format == "sheet":
        return hint("Next: `lexbuilder export FILE.tbx`; or `lexbuilder undo` takes it back.")
    build = "`lexbuilder build`" if has_text else "`lexbuilder build FILE` with a corpus"
    return hint(f"Next: {build} finds their lines, then `lexbuilder gaps`.")


def gaps(
    context: Context,
    limit: Annotated[
        int | None,
        Option(
            "--limit",
            "-n",
            help=f"Rows in each list; 0 for all. Default: {_SHOWN}, or all with --json.",
        ),
    ] = None,
    to: o.To = None,
    lang: o.Lang = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Compare the approved lexicon with the corpus.

    Shows what the corpus has and the lexicon lacks, and what the corpus never supports.

    Example: lexbuilder gaps --to fr
    """
    with opened(context, db) as lexicon:
        found = lexicon.gaps(
            lang=lang, to=to, limit=_SHOWN if limit is None and not json else limit or None
        )
    if json:
        return print_json(found)
    _print_gaps(
        "The corpus shows these, and the lexicon lacks them",
        ["lacks", "word", "sense", "label", "translation", "occurrences"],
        [
            (g.lacks, g.headword, g.sense_id, g.label, g.translation, g.occurrences)
            for g in found.missing
        ],
    )
    return _print_gaps(
        "\nThe lexicon has these, and the corpus never shows them",
        ["word", "sense", "translation", "word's occurrences"],
        list(map(astuple, found.unsupported)),
    )


def _print_gaps(title: str, header: list[str], rows: Sequence[Any]) -> None:
    typer.echo(bold(f"{title}:") + " none." * (not rows))
    if rows:
        print_table(header, rows)


def _print_imported(done: Imported) -> None:
    print(f"Read {cell(done.file)} as {done.kind}.")
    if done.change:
        changes.print_senses(done.change, _SHOWN)
    for one in done.overturned:
        where = f"Row {one.row}, {one.sense_id} {one.word}"
        print(cell(f"{where}: overturns this sheet's earlier import. {one.value}"))
    for problem in done.problems:
        print(cell(f"Row {problem.row}, {problem.name}: {problem.kind}. {problem.reason}"))
    _print_omitted(done.omitted)
    verb = "changed" if done.applied else "would change"
    matched = f" ({done.matched:,} with corpus lines)" * (done.format != "sheet")
    print(
        f"{counted(done.changed, 'sense')} {verb}{matched}, "
        f"{done.unchanged:,} as before, {counted(len(done.problems), 'row')} left out."
    )


def _print_omitted(omitted: list[Omission], err: bool = False) -> None:
    for one in omitted:
        more = ", … (--json names all)" * (one.count > _NAMED)
        names = ", ".join(name[:60] for name in one.names[:_NAMED])
        typer.echo(cell(f"Left out, {one.reason} ({one.count:,}): {names}{more}"), err=err)
