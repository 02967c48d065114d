"""The command that serves the review pages."""

from typing import Annotated

from typer import Context, Option

from lexbuilder.cli import options as o
from lexbuilder.cli.options import Reviewer, opened
from lexbuilder.cli.output import hint


def serve(
    context: Context,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")] = 8765,
    reviewer: Reviewer = None,
    db: o.Db = None,
) -> None:
    """Review in the browser. It prints an address that works only on this machine.

    On a new database, the pages ask for text and build from it.

    The address holds a key that is new at each start. Whoever has it can review as you.

    Example: lexbuilder serve --reviewer Amina
    """
    from lexbuilder.web.server import Server

    with opened(context, db, reviewer=reviewer, keep_text=True) as lexicon:
        server = Server(lexicon, port)
        hint(f"Reviewing as {lexicon.reviewer}. Open this address; Ctrl-C stops the server.")
        print(server.address, flush=True)
        server.warm_up()
        server.run()
