"""Print the command reference: python docs/make_commands.py > docs/commands.md"""

from collections import Counter
from inspect import cleandoc

import typer

from lexbuilder.cli import app

_SHARED_BY = 4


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


def reference():
    every = dict(commands(typer.main.get_command(app)))
    uses = Counter(row(one) for command in every.values() for one in command.params)
    shared = {line: line.split("`")[1] for line, count in uses.items() if count >= _SHARED_BY}
    names = Counter(shared.values())
    shared = {line: name for line, name in shared.items() if names[name] == 1}
    parts = [
        "# Commands",
        "`docs/make_commands.py` writes this page. `--help` adds each choice's values.",
    ]
    parts += ["## Shared options", table(sorted(shared))]
    for path, command in every.items():
        rows = list(map(row, command.params))
        *about, example = cleandoc(command.help).replace("\b\n", "").split("Example: ")
        parts += [f"## {path}", "".join(about).strip(), f"    {' '.join(example.split())}"]
        if own := [line for line in rows if line not in shared]:
            parts.append(table(own))
        parts.append(f"Shared: {', '.join(f'`{shared[one]}`' for one in rows if one in shared)}.")
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(reference())
