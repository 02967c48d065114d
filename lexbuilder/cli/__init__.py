"""The command line. A command parses its options, calls one method of `Lexicon`, and prints."""

from collections.abc import Callable
from importlib import metadata
from typing import Annotated

import typer

from lexbuilder.cli import (
    builds,
    checks,
    evaluations,
    exchange,
    grammar,
    history,
    maintenance,
    new_text,
    queries,
    sense_commands,
    server,
    terminal_review,
)
from lexbuilder.cli.options import Db

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"lexbuilder {metadata.version('lexbuilder')}")
        raise typer.Exit


@app.callback()
def _start(
    context: typer.Context,
    db: Db = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find the terms and senses of a translation memory, review them, and use them with MT.

    Start with `lexbuilder demo`, or `lexbuilder build memory.tmx`.
    """
    context.obj = db


_COMMANDS: list[Callable[..., None]] = [
    builds.demo,
    builds.build,
    builds.ingest,
    builds.vectors,
    builds.induce,
    builds.translate,
    queries.list_entries,
    queries.show,
    queries.status,
    queries.associates,
    queries.similar,
    queries.descriptors,
    queries.concordance,
    new_text.tag,
    checks.hints,
    checks.check,
    queries.sql,
    terminal_review.review,
    server.serve,
    history.history,
    history.undo,
    exchange.export,
    exchange.gaps,
    exchange.import_file,
]
_NAMES = {"list_entries": "list", "import_file": "import"}  # Python has taken these.
for _command in _COMMANDS:
    app.command(_NAMES.get(_command.__name__))(_command)
app.add_typer(sense_commands.app, name="sense")
app.add_typer(evaluations.app, name="evaluate")
app.add_typer(grammar.app, name="grammar")
app.add_typer(maintenance.corpus_app, name="corpus")
app.add_typer(maintenance.db_app, name="db")
