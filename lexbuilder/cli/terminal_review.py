"""The command that walks the review queue."""

from typing import Annotated

from typer import Argument, Context, Option

from lexbuilder.cli import options as o
from lexbuilder.cli.filters import filtered
from lexbuilder.cli.options import Reviewer, opened
from lexbuilder.cli.output import counted, hint, print_json
from lexbuilder.records.filters import Filters
from lexbuilder.records.results import Order, ReviewStatus


@filtered
def review(
    context: Context,
    filters: Filters,
    headwords: Annotated[list[str] | None, Argument(help="Only these words.")] = None,
    order: Annotated[Order, Option("--sort", help="The order of the queue.")] = Order.USEFUL,
    restart: Annotated[
        bool, Option("--restart", help="Forget which entries you have skipped.")
    ] = False,
    reviewer: Reviewer = None,
    db: o.Db = None,
    json: Annotated[bool, Option("--json", help="Print the queue, and stop.")] = False,
) -> None:
    """Review in the terminal. It resumes where you left off.

    The queue holds the entries with proposed senses, unless --status, --since or words are given.

    Example: lexbuilder review --translations-differ --to fr
    """
    from lexbuilder.cli.walk import Walk

    if headwords:
        filters["words"] = [*headwords, *(filters["words"] or [])]
    elif not filters["status"] and filters["since"] is None:
        filters["status"] = ReviewStatus.PROPOSED
    with opened(context, db, reviewer=reviewer, keep_text=True) as lexicon:
        if restart:
            lexicon.restart_queue()
        queue = lexicon.queue(order=order, **filters)
        if json:
            return print_json(queue)
        if not queue:
            return hint("Nothing in the queue matches. `lexbuilder status` shows the progress.")
        made = Walk(lexicon, queue, filters).run()
    print(f"Saved {counted(made, 'change')}.")
    return hint("Next: `lexbuilder history`, or `lexbuilder export FILE.tbx`.") if made else None
