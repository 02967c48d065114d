"""Progress on standard error: bars on a terminal, and a line a step in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from lexbuilder.progress import Advance, Progress

_SECONDS_WORTH_A_LINE = 2


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._busy = False

    @contextmanager
    def step(self, description: str, total: int | None = None) -> Iterator[Advance]:
        started = time.monotonic()
        if self._busy or not sys.stderr.isatty():
            yield lambda amount: None
        else:
            self._busy = True
            try:
                with _bar(description, total) as advance:
                    yield advance
            finally:
                self._busy = False
        if (seconds := time.monotonic() - started) >= _SECONDS_WORTH_A_LINE:
            self.note(f"{description}: {seconds:.0f} s")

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
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    ) as bars:
        task = bars.add_task(description, total=total)
        yield lambda amount: bars.advance(task, amount)
