"""Options that mean the same in every command, and the way a command opens its lexicon."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from typer import Argument, Option

from lexbuilder.cli.progress import TerminalProgress
from lexbuilder.errors import LexbuilderError
from lexbuilder.lexicon import Lexicon
from lexbuilder.records import settings
from lexbuilder.records.printable import printable

Db = Annotated[
    str | None,
    Option(
        "--db",
        metavar="PATH_OR_URL",
        help="SQLite file or PostgreSQL URL. Default: $LEXBUILDER_DB, else lexicon.db.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Lang = Annotated[
    str | None, Option(help="Source language, such as en. Default: the only one there is.")
]
To = Annotated[str | None, Option(help="Target language. Default: the only one there is.")]
ParallelTo = Annotated[
    str | None,
    Option(help="Target language of a memory, a table, or the second of two files."),
]
Alignments = Annotated[
    str | None, Option(metavar="FILE", help="Your own word alignments, in Pharaoh format.")
]
CorpusFormat = Annotated[
    settings.Format | None,
    Option(
        metavar="NAME",
        help=f"One of {', '.join(settings.Format)}. Default: recognised for each file.",
    ),
]
Columns = Annotated[
    str | None,
    Option(help="A vertical file's columns, such as form,-,lemma,tag. Default: by their contents."),
]
TextKey = Annotated[
    str | None, Option(help="The JSON key or table heading that holds the text. Default: text.")
]
FunctionWords = Annotated[
    str | None, Option(metavar="FILE", help="Your own function words for --lang, from now on.")
]
Lemmas = Annotated[
    str | None, Option(metavar="FILE", help="Your own table of form and lemma, from now on.")
]
Word = Annotated[str, Argument(help="A word or quoted phrase, in any inflection.")]
Limit = Annotated[int, Option("--limit", "-n", help="How many to print; 0 for all.")]
Workers = Annotated[int | None, Option(help="Cores to use. Default: all. The result is the same.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Share the work out through this Dask scheduler.")
]
Memory = Annotated[
    float | None,
    Option(metavar="GB", help="GB to use before keeping text on disk. Default: half the RAM."),
]
_SEED_HELP = "Seed for sampling and clustering."
Seed = Annotated[int, Option(help=_SEED_HELP)]
Encoding = Annotated[str, Option(help="The files' encoding.")]
Name = Annotated[str | None, Option(help="The corpus's name. Default: the file's or folder's.")]
Space = Annotated[str, Option(help="A vector space's name.")]
MethodSpace = Annotated[str | None, Option(help="A vector space, in place of the method's own.")]
Metric = Annotated[settings.Metric, Option(help="How vectors are compared.")]
Method = Annotated[settings.Method, Option(help="How senses are found.")]
Experiment = Annotated[str | None, Option(help="A named trial run, apart from the lexicon.")]
Features = Annotated[settings.Features, Option(help="Schütze's choice of context words.")]
Svd = Annotated[bool, Option("--svd/--no-svd", help="Whether Schütze's features are reduced.")]
Encoder = Annotated[
    str | None,
    Option(
        metavar="MODEL",
        help="A language model for finding senses: auto, a hub name, a folder, or none.",
    ),
]
_GRANULARITY_HELP = "From 0 (coarse senses) to 1 (fine)."
Granularity = Annotated[float, Option(help=_GRANULARITY_HELP)]
LastGranularity = Annotated[
    float | None,
    Option(help=f"{_GRANULARITY_HELP} Default: the lexicon's, else {settings.GRANULARITY}."),
]
LastSeed = Annotated[int | None, Option(help=f"{_SEED_HELP} Default: the lexicon's, else 0.")]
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
    scheduler: str | None = None,
    memory: float | None = None,
    reviewer: str | None = None,
    keep_text: bool = False,
) -> Iterator[Lexicon]:
    """The lexicon named before or after the command."""
    location, progress = db or context.obj, TerminalProgress()
    with (
        reported(),
        Lexicon(
            location,
            workers=workers,
            scheduler=scheduler,
            memory=memory,
            progress=progress,
            reviewer=reviewer,
            keep_text=keep_text,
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
