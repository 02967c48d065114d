"""How a change looks in a terminal."""

import typer

from lexbuilder.cli.output import bold, cell, counted, dim, print_json
from lexbuilder.records.review import Change
from lexbuilder.review.change_text import describe

_SENSES_SHOWN = 20


def report(change: Change, json: bool) -> None:
    print_json(change) if json else print_change(change, _SENSES_SHOWN)


def print_change(change: Change, most: int | None) -> None:
    if not change.count:
        print("Nothing changed.")
        return
    action = f"undo of {change.undoes}" if change.undoes else change.action
    facts = [cell(change.reviewer), f"{change.made_at:%F %T} UTC", counted(change.count, "sense")]
    facts += [f"undone by {change.undone_by}"] * bool(change.undone_by)
    typer.echo(f"{bold(f'change {change.change_id}')}  {action}  {dim(', '.join(facts))}")
    print_senses(change, most)
    if most and len(change.senses) > most:
        typer.echo(dim(f"  … `lexbuilder history {change.change_id}` lists them all"))


def print_senses(change: Change, most: int | None) -> None:
    for changed in change.senses[:most]:
        name = f"{typer.style(changed.sense_id, fg='cyan')} {cell(changed.word)}"
        typer.echo(f"  {name}  {cell('; '.join(describe(changed)))}")
