"""The commands that record decisions, for scripts."""

import sys
from typing import Annotated

import typer
from typer import Argument, Context, Option, Typer

from lexbuilder.cli import changes
from lexbuilder.cli import options as o
from lexbuilder.cli.filters import filtered
from lexbuilder.cli.options import Reviewer, Yes, opened
from lexbuilder.cli.output import counted, hint, print_json, print_json_array, print_table
from lexbuilder.errors import InputError
from lexbuilder.lexicon import Lexicon
from lexbuilder.records.filters import Filters
from lexbuilder.records.results import ReviewStatus
from lexbuilder.records.review import Seen

_PREVIEWED = 20
_LINE_HELP = "An example's number as `show` prints it, or a corpus line as FILE:LINE."

app = Typer(help="Decide on senses, from a script or by hand.", no_args_is_help=True)

Id = Annotated[str, Argument(help="A sense, such as s7.")]
Ids = Annotated[list[str], Argument(help="Senses, such as s7.")]
Lines = Annotated[list[str], Argument(help=_LINE_HELP)]
OneTranslation = Annotated[
    str | None, Option("--translation", help="Decide on this translation, and not on the sense.")
]
IfVersion = Annotated[
    int | None, Option(help="Refuse unless the sense still has this version, from `show --json`.")
]
Label = Annotated[str | None, Option(help="A few words that tell the sense from the others.")]
PartOfSpeech = Annotated[str | None, Option("--part-of-speech", "--pos", help="Such as noun.")]
Definition = Annotated[str | None, Option(help="What the sense means.")]
Note = Annotated[str | None, Option(help="A note for other reviewers.")]


@app.command()
@filtered
def approve(
    context: Context,
    filters: Filters,
    ids: Annotated[list[str] | None, Argument(help="Senses, such as s7.")] = None,
    every: Annotated[
        bool, Option("--all", help="Approve all proposed senses that pass the filters.")
    ] = False,
    yes: Yes = False,
    if_version: IfVersion = None,
    reviewer: Reviewer = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Approve senses, with the translations that `show` lists for them.

    After ids, --translation approves just that translation. With --all it previews first, and
    the approval is one step to undo.

    Example: lexbuilder sense approve --all --min-confidence 0.9 --kind word
    """
    with opened(context, db, reviewer=reviewer) as lexicon:
        if every != (not ids):
            raise InputError(
                "Name the senses, as in `sense approve s7`, or give --all and filters."
            )
        if ids:
            translation = filters.pop("translation")
            _refuse_filters(filters)
            seen = [Seen(key, if_version) for key in ids]
            return changes.report(
                lexicon.approve(seen, translation=translation, to=filters["to"]), json
            )
        filters["status"] = filters["status"] or ReviewStatus.PROPOSED
        return _approve_all(lexicon, filters, yes, json)


@app.command()
def reject(
    context: Context,
    ids: Ids,
    translation: OneTranslation = None,
    to: o.To = None,
    if_version: IfVersion = None,
    reviewer: Reviewer = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Reject senses, or one translation. No build proposes them again.

    Example: lexbuilder sense reject s7 --translation plante
    """
    with opened(context, db, reviewer=reviewer) as lexicon:
        seen = [Seen(key, if_version) for key in ids]
        changes.report(lexicon.reject(seen, translation=translation, to=to), json)


@app.command()
def reopen(
    context: Context,
    ids: Ids,
    translation: OneTranslation = None,
    to: o.To = None,
    if_version: IfVersion = None,
    reviewer: Reviewer = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Make senses, or one translation, proposed again.

    Example: lexbuilder sense reopen s7
    """
    with opened(context, db, reviewer=reviewer) as lexicon:
        seen = [Seen(key, if_version) for key in ids]
        changes.report(lexicon.reopen(seen, translation=translation, to=to), json)


@app.command()
def edit(
    context: Context,
    sense: Id,
    label: Label = None,
    definition: Definition = None,
    part_of_speech: PartOfSpeech = None,
    note: Note = None,
    headword: Annotated[str | None, Option(help="The form that exports write.")] = None,
    subject: Annotated[str | None, Option(help="Its subject field.")] = None,
    translation: Annotated[
        list[str] | None, Option(help='Add a translation, or give one its grammar: "usine {f}".')
    ] = None,
    change: Annotated[
        list[str] | None, Option(metavar="OLD=NEW", help="Put one translation in another's place.")
    ] = None,
    translations: Annotated[
        str | None, Option(help='The whole list in order, "a; b". Those left out are rejected.')
    ] = None,
    forbid: Annotated[
        list[str] | None, Option(help="A translation that must never be used for this sense.")
    ] = None,
    to: o.To = None,
    if_version: IfVersion = None,
    reviewer: Reviewer = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Edit a sense. An empty value clears it.

    Example: lexbuilder sense edit s7 --label factory --pos noun --translation "usine {f}"
    """
    with opened(context, db, reviewer=reviewer) as lexicon:
        if any("=" not in pair for pair in change or []):
            raise InputError("Write --change as OLD=NEW, such as --change usine=fabrique.")
        made = lexicon.edit(
            Seen(sense, if_version),
            label=label,
            headword=headword,
            part_of_speech=part_of_speech,
            definition=definition,
            note=note,
            subject=subject,
            translations=translations,
            add_translations=translation or [],
            change_translations=dict(pair.split("=", 1) for pair in change or []),
            forbid=forbid or [],
            to=to,
        )
    changes.report(made, json)


@app.command()
def merge(
    context: Context, ids: Ids, reviewer: Reviewer = None, db: o.Db = None, json: o.Json = False
) -> None:
    """Merge senses of one word into the first.

    Example: lexbuilder sense merge s7 s8
    """
    with opened(context, db, reviewer=reviewer) as lexicon:
        changes.report(lexicon.merge(ids), json)


@app.command()
def split(
    context: Context,
    sense: Id,
    example: Annotated[
        list[str] | None, Option(metavar="LINE", help=f"A line of the new sense. {_LINE_HELP}")
    ] = None,
    reviewer: Reviewer = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Split a sense in two, automatically or around your examples.

    Example: lexbuilder sense split s7 --example 2 --example news.txt:1204
    """
    with opened(context, db, reviewer=reviewer) as lexicon:
        changes.report(lexicon.split(sense, example or []), json)


@app.command()
def add(
    context: Context,
    word: Annotated[str, Argument(help="A word or phrase. It need not be in the corpus.")],
    label: Annotated[str, Option(help="A few words that tell the sense from the others.")],
    definition: Definition = None,
    part_of_speech: PartOfSpeech = None,
    note: Note = None,
    translation: Annotated[list[str] | None, Option(help='Such as "usine {f}".')] = None,
    sentence: Annotated[
        list[str] | None, Option(help="A use of the sense. Builds find the lines that are like it.")
    ] = None,
    to: o.To = None,
    lang: o.Lang = None,
    reviewer: Reviewer = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Add an approved sense that the corpus lacks.

    Example: lexbuilder sense add plant --label spy --translation "taupe {f}"
    """
    with opened(context, db, reviewer=reviewer) as lexicon:
        made = lexicon.add(
            word,
            label,
            lang=lang,
            part_of_speech=part_of_speech,
            definition=definition,
            note=note,
            translations=translation or [],
            to=to,
            sentences=sentence or [],
        )
    changes.report(made, json)


@app.command()
def move(
    context: Context,
    sense: Id,
    lines: Lines,
    into: Annotated[str, Option(metavar="ID", help="The sense that they belong to.")],
    reviewer: Reviewer = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Move examples to another sense of the word.

    Example: lexbuilder sense move s7 2 --into s8
    """
    with opened(context, db, reviewer=reviewer) as lexicon:
        changes.report(lexicon.move(sense, lines, into), json)


@app.command()
def pin(
    context: Context,
    sense: Id,
    lines: Lines,
    off: Annotated[bool, Option("--off", help="Unpin them.")] = False,
    reviewer: Reviewer = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Keep lines as a sense's first examples.

    Example: lexbuilder sense pin s7 news.txt:1204
    """
    with opened(context, db, reviewer=reviewer) as lexicon:
        changes.report(lexicon.pin(sense, lines, pinned=not off), json)


def _refuse_filters(filters: Filters) -> None:
    given = {name for name, value in filters.items() if value} - {"to", "lang", "min_senses"}
    if given or filters["min_senses"] > 1:
        raise InputError("Filters go with --all. Leave out either them or the ids.")


def _approve_all(lexicon: Lexicon, filters: Filters, yes: bool, json: bool) -> None:
    if json and not yes:
        return print_json_array(lexicon.select(**filters))
    senses = lexicon.seen(**filters)
    if not json and senses:
        _preview(lexicon, filters, senses)
    asked = not yes and senses and sys.stdin.isatty() and typer.confirm("Approve them?")
    if not (yes or asked):
        return hint("Nothing was changed. Add --yes to approve." if senses else "No sense matches.")
    made = lexicon.approve(senses, to=filters["to"])
    if json:
        return print_json(made)
    changes.print_change(made, 0)
    return hint("Next: `lexbuilder export FILE.tbx`; or `lexbuilder undo` takes it back.")


def _preview(lexicon: Lexicon, filters: Filters, senses: list[Seen]) -> None:
    ids, lang = [one.sense_id for one in senses], filters["lang"]
    first = lexicon.sense_rows(ids[:_PREVIEWED], lang=lang, to=filters["to"])
    rows = [
        (
            s.sense_id,
            s.headword,
            s.label,
            ", ".join(t.translation for t in s.translations if t.status != ReviewStatus.REJECTED),
        )
        for s in (row.sense for row in first)
    ]
    print_table(["sense", "word", "label", "translations"], rows)
    # A second look at --words would name the unknown ones again.
    same: Filters = {"senses": ids, "lang": lang} if filters.get("words") else filters
    words = counted(lexicon.count(**same), "word")
    print(f"\n{counted(len(senses), 'sense')} of {words} in all.")
