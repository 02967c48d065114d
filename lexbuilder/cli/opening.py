"""How a command opens its lexicon, and ends on a user's mistake."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from typer import Option

from lexbuilder.cli.progress import TerminalProgress
from lexbuilder.errors import LexbuilderError
from lexbuilder.lexicon import Lexicon
from lexbuilder.records.printable import printable

Reviewer = Annotated[
    str | None,
    Option(help="Your name in the history. Default: $LEXBUILDER_REVIEWER, else your login."),
]
Yes = Annotated[bool, Option("--yes", "-y", help="Go ahead without asking.")]


@contextmanager
def opened(
    context: typer.Context,
    db: str | None,
    workers: int | None = None,
    reviewer: str | None = None,
    keep_text: bool = False,
) -> Iterator[Lexicon]:
    """The lexicon named before or after the command."""
    location, progress = db or context.obj, TerminalProgress()
    with (
        reported(),
        Lexicon(
            location, workers=workers, progress=progress, reviewer=reviewer, keep_text=keep_text
        ) as lexicon,
    ):
        yield lexicon


@contextmanager
def reported() -> Iterator[None]:
    """A user's mistake ends the command with one line."""
    try:
        yield
    except LexbuilderError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        raise typer.Exit(1) from None
