"""The commands that show and undo changes."""

from typing import Annotated

from typer import Argument, Context, Option

from lexbuilder.cli import changes
from lexbuilder.cli import options as o
from lexbuilder.cli.options import Reviewer, opened
from lexbuilder.cli.output import hint, print_json_array

_CHANGES_SHOWN = 20


def history(
    context: Context,
    about: Annotated[
        str | None, Argument(help="A word, a sense id or a change's number. Default: all.")
    ] = None,
    by: Annotated[str | None, Option(help="Only this reviewer's changes.")] = None,
    limit: Annotated[
        int | None, Option("--limit", "-n", help="0 for all. Default: 20, or all with --json.")
    ] = None,
    lang: o.Lang = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Show who changed what, and when, latest first.

    Example: lexbuilder history plant
    """
    is_number = about is not None and about.isdecimal()
    with opened(context, db) as lexicon:
        found = lexicon.history(
            int(str(about)) if is_number else about,
            lang=lang,
            by=by,
            limit=_CHANGES_SHOWN if limit is None and not json else limit or None,
        )
    if json:
        return print_json_array(found)
    for change in found:
        changes.print_change(change, None if is_number else 5)
    return None if found else hint("No changes match.")


def undo(
    context: Context,
    change: Annotated[
        int | None, Argument(help="A change's number, from `history`. Default: your last.")
    ] = None,
    reviewer: Reviewer = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Reverse a change, unless a later one depends on it.

    Example: lexbuilder undo 12
    """
    with opened(context, db, reviewer=reviewer) as lexicon:
        changes.report(lexicon.undo(change), json)
