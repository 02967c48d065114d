"""Run the stages of a pair's mode, each on a whole batch and never through a shell."""

import re
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats.apertium.forms import PIECES, Form, escape, parse
from lexbuilder.formats.apertium.transducer import Transducer
from lexbuilder.records.printable import printable

_FULL_STOP = "^.<sent>/.<sent>$"
_NO_WORD = "lexbuilder<n>"


class Passage(NamedTuple):
    """`marks` are the places in `text` at which words of interest begin, in order."""

    text: str
    marks: list[int]


class Pair:
    def __init__(self, mode: Path) -> None:
        self.mode = mode
        try:
            words = shlex.split(mode.read_text("utf-8"), comments=True)
        except (OSError, ValueError) as error:
            raise InputError(f"{mode}: it cannot be read as a mode ({error}).") from None
        self._stages = [list(stage) for bar, stage in groupby(words, "|".__eq__) if not bar]
        self._bilingual = self._stage_with("-b", "bilingual dictionary")
        self._generator = self._stage_with("$1", "generator")
        if Path(self._stages[0][0]).name != "lt-proc":
            raise self._unfit("analyser")

    @property
    def files(self) -> list[Path]:
        """The compiled analyser, bilingual dictionary and generator."""
        return [Path(self._stages[stage][-1]) for stage in (0, self._bilingual, self._generator)]

    @property
    def source_is_left(self) -> bool:
        """A pair has one bilingual dictionary, whose sides are in the order of the pair's name."""
        compiled = self.files[1]
        source, target = (code.partition("_")[0] for code in self.mode.stem.split("-"))
        return not compiled.resolve().parent.name.endswith(f"{target}-{source}")

    @cached_property
    def analyser(self) -> Transducer:
        return _load(self.files[0])

    @cached_property
    def bilingual(self) -> Transducer:
        return _load(self.files[1])

    @cached_property
    def generator(self) -> Transducer:
        return _load(self.files[2])

    def tag(self, passages: Sequence[Passage]) -> tuple[list[Form], list[int]]:
        """The units that lexical selection would see, and the unit that follows each mark.

        An unknown word has the tag "". Each passage ends a sentence.
        """
        stream = "".join(piece for passage in passages for piece in _marked(passage))
        units: list[Form] = []
        places = [0] * sum(len(passage.marks) for passage in passages)
        marks = iter(range(len(places)))
        for blank, unit in PIECES.findall(_run(self._stages[: self._bilingual], stream)):
            if unit:
                units.append(parse(unit) or Form(unit.removeprefix("*"), ("",)))
            for _ in range(blank.count("!")):
                places[next(marks)] = len(units)
        return units, places

    def translations(self, forms: Sequence[Form]) -> list[list[str]]:
        """What the bilingual dictionary offers for each form, in its order."""
        stream = "".join(f"^{form}$\n" for form in forms)
        lines = _run([self._stages[self._bilingual]], stream).splitlines()
        return [[one for one in _offers(line) if not one.startswith("@")] for line in lines]

    def defaults(self, forms: Sequence[Form], offered: list[list[str]]) -> list[list[Form]]:
        """The translations that the pair's rules choose in no context at all, strongest first."""
        stages = [s for s in self._stages[self._bilingual :] if Path(s[0]).name == "lrx-proc"]
        left = {number: list(own) for number, own in enumerate(offered) if own and stages}
        found: list[list[Form]] = [[] for _ in forms]
        while left:
            # Rules show only where there is a choice, so each word gets one more translation.
            units = (f"^{forms[n]}/{'/'.join(own)}/{_NO_WORD}$" for n, own in left.items())
            lines = _run(stages, "".join(f"{unit}{_FULL_STOP}\n" for unit in units))
            for (number, own), line in zip(list(left.items()), lines.splitlines(), strict=True):
                first, *others = _offers(line.removesuffix(_FULL_STOP))
                if not others and first in own and (form := parse(first)):
                    found[number].append(form)
                    own.remove(first)
                else:
                    own.clear()
            left = {number: own for number, own in left.items() if own}
        return found

    def _stage_with(self, argument: str, name: str) -> int:
        for number, (command, *arguments) in enumerate(self._stages):
            if Path(command).name == "lt-proc" and argument in arguments:
                return number
        raise self._unfit(name)

    def _unfit(self, name: str) -> InputError:
        return InputError(
            f"{self.mode}: it has no {name} that lt-proc runs, and only those can be added to."
        )


def _load(file: Path) -> Transducer:
    return Transducer.read(_run([["lt-print", "-H", str(file)]], ""))


def _run(stages: list[list[str]], stream: str) -> str:
    data = stream.encode(errors="replace")
    for stage in stages:
        command = [word for word in stage if word != "$2"]
        try:
            data = subprocess.run(command, input=data, capture_output=True, check=True).stdout
        except OSError as error:
            raise InputError(
                f"{command[0]}: {error.strerror}. Install the pair's tools, and those for "
                "development (in Debian, lttoolbox-dev)."
            ) from None
        except subprocess.CalledProcessError as error:
            said = printable(error.stderr.decode(errors="replace").strip())[-200:]
            raise InputError(f"{command[0]} failed ({said}). Is the pair compiled?") from None
    return data.decode(errors="replace")


def _marked(passage: Passage) -> Iterator[str]:
    """A mark takes the place of the space before its word, as two blanks would part a multiword."""
    text, start = printable(passage.text), 0
    for mark in passage.marks:
        yield escape(text[start:mark].rstrip()) + "[! ]"
        start = mark
    yield escape(text[start:]) + " .[\n]"


def _offers(unit: str) -> list[str]:
    return re.findall(r"(?:\\.|[^\\/])+", unit[1:-1])[1:]
