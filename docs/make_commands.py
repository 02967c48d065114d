"""Print the command reference: python docs/make_commands.py > docs/commands.md"""

from collections import Counter
from inspect import cleandoc

import typer

from lexbuilder.cli import app
from lexbuilder.cli.filters import filtered

_SHARED_BY = 4
_OPENING = """# Commands

This page is generated from the help, which you can also read with `lexbuilder COMMAND --help`. That
adds the values that each option can have. The [glossary](glossary.md) explains the terms.

## Shared options

Options that many commands take are explained here, and only named under each command."""


def commands(command, path="lexbuilder"):
    for name, below in getattr(command, "commands", {}).items():
        yield from commands(below, f"{path} {name}")
    if not hasattr(command, "commands"):
        yield path, command


def row(parameter):
    is_option = parameter.opts[0].startswith("-")
    name = ", ".join(parameter.opts + parameter.secondary_opts)
    text = parameter.help
    if is_option and parameter.default not in (None, False, "") and "Default" not in text:
        text += f" Default: {parameter.default}."
    return f"| `{name if is_option else name.upper()}` | {text} |"


def table(rows):
    return "\n".join(["| Takes | Meaning |", "| --- | --- |", *rows])


def filter_rows():
    """Those of a command that has nothing but the filters."""
    bare = typer.Typer(add_completion=False)
    bare.command()(filtered(lambda filters, db=None: None))
    options = typer.main.get_command(bare).params
    return [row(one) for one in options if one.name not in ("db", "lang")]


def reference():
    every = dict(commands(typer.main.get_command(app)))
    filters = filter_rows()
    uses = Counter(row(one) for command in every.values() for one in command.params)
    options = [line for line in uses if line.startswith("| `-") and line not in filters]
    shared = {line: f"`{line.split('`')[1]}`" for line in options if uses[line] >= _SHARED_BY}
    names = Counter(shared.values())
    shared = {line: name for line, name in shared.items() if names[name] == 1}
    parts = [_OPENING, table(sorted(shared)), "## Filters", table(filters)]
    shared |= dict.fromkeys(filters, "the [filters](#filters)")
    for path, command in every.items():
        rows = list(map(row, command.params))
        *about, example = cleandoc(command.help).replace("\b\n", "").split("Example: ")
        parts += [f"## {path}", "".join(about).strip(), f"    {' '.join(example.split())}"]
        if own := [line for line in rows if line not in shared]:
            parts.append(table(own))
        others = dict.fromkeys(shared[line] for line in rows if line in shared)
        parts.append(f"It {'also ' * bool(own)}takes {', '.join(others)}.")
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(reference())
