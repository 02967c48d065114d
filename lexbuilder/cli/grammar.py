"""The command that gives a language a part-of-speech tagger."""

from typing import Annotated

from typer import Argument, Context, Option, Typer

from lexbuilder.cli import options as o
from lexbuilder.cli.output import counted, hint, print_json

app = Typer(help="Teach lexbuilder the grammar of another language.", no_args_is_help=True)


@app.command()
def train(
    context: Context,
    files: Annotated[list[str], Argument(help="A treebank, as CoNLL-U files or folders of them.")],
    lang: Annotated[str, Option(help="The treebank's language, such as sv.")],
    encoding: o.Encoding = "utf-8",
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Fit a part-of-speech tagger, and keep it in the database.

    It tags all of the language's text, stored or still to come, in place of any built-in tagger.

    Example: lexbuilder grammar train sv_talbanken-ud-train.conllu --lang sv
    """
    with o.opened(context, db) as lexicon:
        trained = lexicon.train_grammar(files, lang=lang, encoding=encoding)
    if json:
        return print_json(trained)
    print(
        f"Fitted a tagger for {trained.language!r} to {counted(trained.tokens, 'token')}. It gives "
        f"{trained.accuracy:.1%} of {trained.held_out:,} other tokens their part of speech."
    )
    return hint("Next: `lexbuilder build`, with any files that you want to add.")
