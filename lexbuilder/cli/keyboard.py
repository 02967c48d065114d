"""Keys and lines from the reviewer's terminal, or from a pipe. Both raise EOFError at its end."""

import sys
from contextlib import suppress

import typer

_ARROWS = {"\x1b[A": "k", "\x1b[B": "j", "\x1b[C": "n", "\x1b[D": "b"}


class Keyboard:
    def __init__(self) -> None:
        self.is_terminal = sys.stdin.isatty()
        self._waiting = ""

    def key(self) -> str:
        """Keys that were typed quickly come in one read."""
        while not self._waiting:
            self._waiting = typer.getchar() if self.is_terminal else self._piped().strip()
        if self._waiting.startswith("\x1b"):
            key, self._waiting = _ARROWS.get(self._waiting[:3], ""), self._waiting[3:]
            return key
        key, self._waiting = self._waiting[0], self._waiting[1:]
        return key

    def line(self, prompt: str, current: str = "") -> str:
        """Where the terminal allows, the current text is there to be edited."""
        self._waiting = ""
        if not self.is_terminal:
            print(f"{prompt}: ")
            return self._piped().rstrip("\n")
        with suppress(ImportError):  # Windows has no readline.
            import readline

            readline.set_startup_hook(lambda: readline.insert_text(current))
        return input(f"{prompt}: ")

    def _piped(self) -> str:
        if not (line := sys.stdin.readline()):
            raise EOFError
        return line
