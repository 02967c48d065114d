"""Progress on standard error: bars on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from lexbuilder.progress import Advance, Progress

_SECONDS_WORTH_A_LINE = 2
_SECONDS_BETWEEN_LINES = 20


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._busy = False

    @contextmanager
    def step(self, description: str, total: int | None = None) -> Iterator[Advance]:
        started = time.monotonic()
        if self._busy:
            yield lambda amount: None
        elif not sys.stderr.isatty():
            yield self._logging(description, total)
        else:
            self._busy = True
            try:
                with _bar(description, total) as advance:
                    yield advance
            finally:
                self._busy = False
        if (seconds := time.monotonic() - started) >= _SECONDS_WORTH_A_LINE:
            self.note(f"{description}: {seconds:.0f} s")

    def _logging(self, description: str, total: int | None) -> Advance:
        done, due = 0, time.monotonic() + _SECONDS_BETWEEN_LINES

        def advance(amount: int) -> None:
            nonlocal done, due
            done += amount
            if total and time.monotonic() >= due:
                due = time.monotonic() + _SECONDS_BETWEEN_LINES
                self.note(f"{description}: {min(done / total, 1):.0%}")

        return advance

    def note(self, message: str) -> None:
        print(message, file=sys.stderr)


@contextmanager
def _bar(description: str, total: int | None) -> Iterator[Advance]:
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        *([progress.TextColumn("left:"), progress.TimeRemainingColumn()] if total else []),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    ) as bars:
        task = bars.add_task(description, total=total)
        yield lambda amount: bars.advance(task, amount)
