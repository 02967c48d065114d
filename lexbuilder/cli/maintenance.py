"""The commands that look after the corpora and the database."""

from typing import Annotated

from typer import Argument, Context, Typer

from lexbuilder.cli import options as o
from lexbuilder.cli import status_views
from lexbuilder.cli.output import counted, hint, print_json

corpus_app = Typer(help="List or remove corpora.", no_args_is_help=True)
db_app = Typer(help="Look after the database.", no_args_is_help=True)


@corpus_app.command("list")
def list_corpora(context: Context, db: o.Db = None, json: o.Json = False) -> None:
    """List the corpora.

    Example: lexbuilder corpus list
    """
    with o.opened(context, db) as lexicon:
        corpora = lexicon.corpora()
    (print_json if json else status_views.print_corpora)(corpora)


@corpus_app.command()
def remove(
    context: Context,
    name: Annotated[str, Argument(help="As `corpus list` prints it.")],
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Remove a corpus, with its text and counts.

    Example: lexbuilder corpus remove wiki
    """
    with o.opened(context, db) as lexicon:
        removed = lexicon.remove_corpus(name)
    if json:
        return print_json(removed)
    print(f"Removed corpus {removed.name!r} ({counted(removed.words, 'word')}).")
    return hint("Next: `lexbuilder build` brings the vectors and senses up to date.")


@db_app.command()
def copy(
    context: Context,
    target: Annotated[str, Argument(help="A new SQLite file, or an empty PostgreSQL database.")],
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Copy the text, senses and history to another database.

    Example: lexbuilder db copy postgresql://localhost/lexicon
    """
    with o.opened(context, db) as lexicon:
        lexicon.copy_to(target)
    with o.opened(context, target) as copied:
        status = copied.status()
    if json:
        return print_json(status)
    print(f"Copied the lexicon to {status.database}.")
    return hint("Next: name it with --db or in LEXBUILDER_DB. The two now change apart.")


@db_app.command()
def upgrade(context: Context, db: o.Db = None, json: o.Json = False) -> None:
    """Create the database, or migrate it to this version of lexbuilder.

    Example: lexbuilder db upgrade
    """
    with o.opened(context, db) as lexicon:
        changed = lexicon.upgrade()
    if json:
        return print_json({"changed": changed})
    return print(f"The database is {'now' if changed else 'already'} up to date.")
