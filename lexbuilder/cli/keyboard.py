"""Keys and lines from the reviewer's terminal, or from a pipe. Both raise EOFError at its end."""

import sys

import typer

_ARROWS = {"\x1b[A": "k", "\x1b[B": "j", "\x1b[C": "n", "\x1b[D": "b"}
# Windows sends each special key as one of two marks and then a letter, which is no command.
_WINDOWS_MARKS = ("\x00", "\xe0")
_WINDOWS_ARROWS = {"H": "k", "P": "j", "M": "n", "K": "b"}
_EMPTY = "-"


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
        if self._waiting.startswith(_WINDOWS_MARKS):
            key, self._waiting = _WINDOWS_ARROWS.get(self._waiting[1:2], ""), self._waiting[2:]
            return key
        key, self._waiting = self._waiting[0], self._waiting[1:]
        return key

    def line(self, prompt: str) -> str:
        self._waiting = ""
        if self.is_terminal:
            _prefill("")
            return input(f"{prompt}: ")
        print(f"{prompt}: ")
        return self._piped().rstrip("\n")

    def edited(self, prompt: str, current: str) -> str | None:
        """The text that is to replace `current`, or None to keep it.

        Not every terminal can offer the text for editing, so an empty line never erases it.
        """
        self._waiting = ""
        if self.is_terminal and _prefill(current):
            typed = input(f"{prompt} ({_EMPTY} for none): " if current else f"{prompt}: ")
        else:
            if current:
                print(f"Now: {current}\nEnter keeps it, and {_EMPTY} empties it.")
            typed = self.line(prompt)
        if typed.strip() in ("", current.strip()):
            return None
        return "" if typed.strip() == _EMPTY else typed

    def _piped(self) -> str:
        if not (line := sys.stdin.readline()):
            raise EOFError
        return line


def _prefill(text: str) -> bool:
    """Put the text on the next line that is typed, and return whether that can be done."""
    try:
        import readline
    except ImportError:  # As on Windows.
        return False
    readline.set_startup_hook(lambda: readline.insert_text(text))
    # libedit, which stands in for it on macOS, inserts nothing.
    return sys.stdout.isatty() and "libedit" not in (readline.__doc__ or "")
