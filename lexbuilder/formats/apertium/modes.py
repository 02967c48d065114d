"""Find the mode file of an installed or compiled pair."""

import os
import re
import shutil
from pathlib import Path

from lexbuilder.errors import InputError
from lexbuilder.formats.language_names import language_tag

_MODE = re.compile(r"([a-z]{2,3}(?:_\w+)?)-([a-z]{2,3}(?:_\w+)?)", re.ASCII)


def find_mode(source: str, target: str, named: str | None) -> Path | None:
    """`named` is a mode such as eng-spa, a mode file, or a pair's folder."""
    installed = [mode for folder in _data_folders() for mode in _modes_in(folder)]
    if named is None:
        return _best(installed, source, target)
    path = Path(named)
    modes = [mode for mode in installed if mode.stem == named.removeprefix("apertium-")]
    if path.is_file():
        modes = [path]
    elif path.is_dir():
        # An installed pair keeps its modes beside its folder, with those of other pairs.
        beside = _modes_in(path.resolve().parent)
        own = [mode for mode in beside if os.fsencode(path.resolve().name) in mode.read_bytes()]
        modes = _modes_in(path) or sorted(path.glob("*.mode")) or own or modes
    if found := _best(modes, source, target):
        return found
    known = ", ".join(dict.fromkeys(mode.stem for mode in installed)) or "none"
    raise InputError(
        f"--pair {named}: it has no Apertium mode from {source} to {target}. "
        f"Give a mode or a compiled pair's folder. Installed: {known}."
    )


def _data_folders() -> list[Path]:
    """Where the `apertium` command looks."""
    if folder := os.environ.get("APERTIUM_DATADIR"):
        return [Path(folder)]
    command = shutil.which("apertium")
    return [Path(command).resolve().parent.parent / "share" / "apertium"] if command else []


def _modes_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("modes/*.mode"))


def _best(modes: list[Path], source: str, target: str) -> Path | None:
    """The variant that is asked for comes first, then the plain language."""
    ranked = []
    for mode in modes:
        if match := _MODE.fullmatch(mode.stem):
            ranks = [_rank(match[1], source), _rank(match[2], target)]
            if all(ranks):
                ranked.append((sum(ranks), mode))
    return max(ranked, key=lambda one: one[0])[1].absolute() if ranked else None


def _rank(code: str, wanted: str) -> int:
    base = wanted.partition("-")[0]
    if language_tag(code.partition("_")[0]) != language_tag(base):
        return 0
    return 3 if language_tag(code) == wanted else 1 if "_" in code else 2
