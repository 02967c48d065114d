"""The command that applies a lexicon to new text."""

from itertools import chain, islice
from typing import Annotated

from typer import Argument, Context, Option

from lexbuilder.cli import options as o
from lexbuilder.cli.output import json_text, print_json_array
from lexbuilder.records.printable import printable

_STDIN = "-"


def tag(
    context: Context,
    file: Annotated[str, Argument(help="Text to tag. Default: stdin.")] = _STDIN,
    instances: Annotated[
        bool, Option("--instances", help="FILE is a table of id, word, left, target and right.")
    ] = False,
    to: o.To = None,
    approved_only: Annotated[
        bool, Option("--approved-only", help="Give only approved senses and translations.")
    ] = False,
    experiment: o.Experiment = None,
    encoding: o.Encoding = "utf-8",
    lang: o.Lang = None,
    workers: o.Workers = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Mark the words of new text with their sense and translation.

    Prints a line of JSON for each word that has an entry. With --instances, prints a TSV row
    for each row, with empty cells where nothing is known.

    Example: echo "The plant closed." | lexbuilder tag --to fr
    """
    with o.opened(context, db, workers) as lexicon:
        if not instances:
            for word in lexicon.tag_file(
                file,
                lang=lang,
                to=to,
                approved_only=approved_only,
                experiment=experiment,
                encoding=encoding,
            ):
                print(json_text(word, indent=False), flush=file == _STDIN)
            return
        rest = lexicon.tag_instances(
            file,
            lang=lang,
            to=to,
            approved_only=approved_only,
            experiment=experiment,
            encoding=encoding,
        )
        # Nothing is printed until the first rows have been read without error.
        tagged = chain(list(islice(rest, 1)), rest)
        if json:
            print_json_array(tagged)
            return
        print("id\tsense_id\ttranslation")
        for row in tagged:
            print(printable(row.id), row.sense_id or "", row.translation or "", sep="\t")
