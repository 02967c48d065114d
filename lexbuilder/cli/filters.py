"""The options that choose entries, the same in every command that has them."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import BadParameter, Option

from lexbuilder.cli import options as o
from lexbuilder.cli.options import reported
from lexbuilder.records.results import Kind, ReviewStatus

Command = Callable[..., None]


def _filters(
    words: Annotated[
        str | None, Option(metavar="FILE", help="Only the words in this list, one a line.")
    ] = None,
    prefix: Annotated[str, Option(help="Only words with this beginning.")] = "",
    multiword: Annotated[
        bool, Option("--multiword", help="Only terms and expressions of several words.")
    ] = False,
    min_frequency: Annotated[int, Option(help="Only words seen at least this often.")] = 0,
    min_senses: Annotated[int, Option(help="Only words with at least this many senses.")] = 1,
    translations_differ: Annotated[
        bool, Option("--translations-differ", help="Only words whose senses translate differently.")
    ] = False,
    kind: Annotated[Kind | None, Option(help="Only ordinary senses, or only names.")] = None,
    part_of_speech: Annotated[
        str | None, Option("--pos", metavar="P", help="Only senses of this part of speech.")
    ] = None,
    translation: Annotated[
        str | None, Option(metavar="TEXT", help="Only senses that have this translation.")
    ] = None,
    status: Annotated[ReviewStatus | None, Option(help="Only senses of this status.")] = None,
    min_confidence: Annotated[float, Option(help="Only senses with at least this confidence.")] = 0,
    since: Annotated[
        str | None,
        Option(metavar="RUN", help="Only what changed in the `last` build, or after this run."),
    ] = None,
    to: Annotated[str | None, Option(help="Only senses translated into this language.")] = None,
    lang: o.Lang = None,
) -> None:
    """Its parameters are the options."""


def filtered(command: Command) -> Command:
    """Put the options in place of the command's parameter `filters`, which gets their values."""
    own = inspect.signature(command)
    options = inspect.signature(_filters).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        filters = {name: given.pop(name) for name in options}
        if (since := filters["since"]) not in (None, "last"):
            if not since.isdecimal():
                raise BadParameter(
                    "give a run's number, as `status` lists it, or `last`.", param_hint="--since"
                )
            filters["since"] = int(since)
        if file := filters["words"]:
            from lexbuilder.formats.word_lists import read_headwords

            with reported():
                filters["words"] = read_headwords(file, given.get("encoding", "utf-8"))
        command(filters=filters, **given)

    parameters = [one for one in own.parameters.values() if one.name != "filters"]
    place = next(at for at, one in enumerate(parameters) if one.name == "db")
    parameters[place:place] = options.values()
    run.__signature__ = own.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {one.name: one.annotation for one in parameters}
    return run
