"""A build in a process of its own, so that the pages stay quick and it can be stopped at once.

Stopping is safe at any moment: what a run writes is invisible until it is published whole.
"""

import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from multiprocessing.connection import Connection
from tempfile import TemporaryDirectory
from threading import Lock, Thread

from lexbuilder.errors import LexbuilderError
from lexbuilder.lexicon import Lexicon
from lexbuilder.progress import Advance, Progress

_SECONDS_BETWEEN_REPORTS = 0.2
_BROKE_OFF = "The build broke off. The terminal in which `lexbuilder serve` runs may say why."


class State(StrEnum):
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass
class Step:
    description: str
    total: int | None
    done: int = 0
    is_finished: bool = False


class Job:
    """It does `work` in `folder`, which it then removes. `work` must be fit to be pickled."""

    def __init__(
        self, lexicon: Lexicon, work: Callable[[Lexicon], object], folder: TemporaryDirectory[str]
    ) -> None:
        self.state, self.result, self.error = State.RUNNING, None, _BROKE_OFF
        self.steps: list[Step] = []
        self.notes: list[str] = []
        self._folder, self._is_cancelled = folder, False
        processes = multiprocessing.get_context("spawn")
        self._reports, sender = processes.Pipe(duplex=False)
        given = lexicon.location, lexicon.reviewer, work, folder.name, sender
        self._process = processes.Process(target=_run, args=given)
        self._process.start()
        sender.close()
        self._follower = Thread(target=self._follow, daemon=True)
        self._follower.start()

    def cancel(self) -> None:
        """Returns once it has stopped."""
        self._is_cancelled = True
        self._process.terminate()
        self._follower.join()

    def _follow(self) -> None:
        ending = None
        with suppress(EOFError, OSError), self._reports:
            while True:
                kind, value = self._reports.recv()
                if kind == State.DONE:
                    ending, self.result = kind, value
                elif kind == State.FAILED:
                    ending, self.error = kind, value
                elif kind == "note":
                    self.notes.append(value)
                else:
                    self.steps[kind : kind + 1] = [value]
        self._process.join()
        self._folder.cleanup()
        self.state = ending or (State.CANCELLED if self._is_cancelled else State.FAILED)


class _Reporter(Progress):
    """It sends a note, or a step's number and the step as it now stands."""

    def __init__(self, sender: Connection) -> None:
        self._sender, self._steps, self._in_turn = sender, 0, Lock()

    @contextmanager
    def step(self, description: str, total: int | None = None) -> Iterator[Advance]:
        number, step, due = self._steps, Step(description, total), 0.0
        self._steps += 1

        def advance(amount: int) -> None:
            nonlocal due
            step.done += amount
            if time.monotonic() >= due:
                due = time.monotonic() + _SECONDS_BETWEEN_REPORTS
                self.send(number, step)

        advance(0)
        yield advance
        step.is_finished = True
        self.send(number, step)

    def note(self, message: str) -> None:
        self.send("note", message)

    def send(self, kind: object, value: object) -> None:
        with self._in_turn:
            self._sender.send((kind, value))


def _run(
    location: str, reviewer: str, work: Callable[[Lexicon], object], folder: str, sender: Connection
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server hears Ctrl-C too, and stops this.
    os.chdir(folder)  # So that files are recorded under their own names.
    reporter = _Reporter(sender)
    try:
        with Lexicon(location, reviewer=reviewer, progress=reporter) as lexicon:
            reporter.send(State.DONE, work(lexicon))
    except LexbuilderError as error:
        reporter.send(State.FAILED, str(error))
