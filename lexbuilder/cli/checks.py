"""The commands that put approved terms to work: before a translation, and after it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer
from typer import Argument, Context, Option

from lexbuilder.cli import options as o
from lexbuilder.cli.output import bold, cell, counted, dim, json_text, print_json_array, print_table
from lexbuilder.errors import InputError
from lexbuilder.records.hints import Fault, Finding, HintFormat, by_term

_STDIN = "-"


def hints(
    context: Context,
    file: Annotated[str, Argument(help="Text to be translated. Default: stdin.")] = _STDIN,
    format: Annotated[
        HintFormat, Option(help="Data, a prompt, or marked text.")
    ] = HintFormat.JSONL,
    to: o.To = None,
    encoding: o.Encoding = "utf-8",
    lang: o.Lang = None,
    workers: o.Workers = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Give each line its approved terms, in the right sense.

    Prints a line of JSON for each line, a block for a language model's prompt, or the line with
    its terms marked for an engine.

    Example: echo "The plant closed." | lexbuilder hints --format prompt
    """
    with o.opened(context, db, workers) as lexicon:
        for line in lexicon.hints_file(file, lang=lang, to=to, encoding=encoding):
            if json or format == HintFormat.JSONL:
                text = json_text(line, indent=False)
            else:
                text = line.as_prompt() + "\n" if format == HintFormat.PROMPT else line.as_inline()
            print(text, flush=file == _STDIN)


def check(
    context: Context,
    files: Annotated[list[str], Argument(help="A source and its translation, or bilingual files.")],
    xlsx: Annotated[
        str | None, Option(metavar="FILE", help="Write the findings to a workbook.")
    ] = None,
    to: o.To = None,
    encoding: o.Encoding = "utf-8",
    lang: o.Lang = None,
    workers: o.Workers = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Check a translation against the approved lexicon.

    It finds terms that are missing, of the wrong sense, or forbidden.
    The exit status is 1 if there are any findings.

    Example: lexbuilder check source.en output.fr
    """
    counts = Counter[tuple[str, Fault]]()

    def tallied(findings: Iterable[Finding]) -> Iterator[Finding]:
        for finding in findings:
            counts[finding.word, finding.problem] += 1
            yield finding

    with o.opened(context, db, workers) as lexicon:
        if xlsx and (json or not xlsx.lower().endswith(".xlsx")):
            raise InputError("--xlsx needs a name that ends in .xlsx, and no --json.")
        found = tallied(lexicon.check(files, lang=lang, to=to, encoding=encoding))
        if xlsx:
            from lexbuilder.formats import finding_sheet

            finding_sheet.save(xlsx, found)
        elif json:
            print_json_array(found)
        else:
            for finding in found:
                _print_finding(finding)
    if not json:
        if counts:
            print_table(["term", *Fault], [(word, *own) for word, own in by_term(counts)])
        print(f"{counted(counts.total(), 'finding')}." + f" They are in {xlsx}." * bool(xlsx))
    raise typer.Exit(1 if counts else 0)


def _print_finding(finding: Finding) -> None:
    def marked(text: str, start: int, end: int) -> str:
        return cell(text[:start]) + bold(cell(text[start:end])) + cell(text[end:])

    place = f"{finding.file}:{finding.line}" + f" #{finding.unit}" * bool(finding.unit)
    wanted = " or ".join(filter(None, [finding.expected, *finding.alternatives]))
    said = [f"should be {wanted}"] * bool(wanted) + [f"not {finding.found}"] * bool(finding.found)
    typer.echo(
        f"{dim(cell(place))}  {finding.problem}  {bold(cell(finding.word))} {cell(', '.join(said))}"
    )
    typer.echo(f"    {marked(finding.source, finding.start, finding.end)}")
    typer.echo(f"    {marked(finding.target, finding.found_start, finding.found_end)}\n")
