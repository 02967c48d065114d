"""Time a command, and watch the memory of all its processes. Linux only."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import NamedTuple


class Measured(NamedTuple):
    """In GB: `memory` counts shared pages once (PSS); `own_memory` leaves out mapped files."""

    seconds: float
    memory: float
    own_memory: float


def measure(*command, env=None, fine=(0,)):
    """An exit status that is not `fine` ends the benchmark."""
    peaks = [0, 0]

    def watch():
        while process.poll() is None:
            with suppress(OSError):
                peaks[:] = map(max, peaks, _kilobytes(process.pid))
            time.sleep(1)

    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=env,
    )
    Thread(target=watch, daemon=True).start()
    errors = process.communicate()[1]
    seconds = time.perf_counter() - started
    if process.returncode not in fine:
        sys.exit(errors.decode())
    return Measured(seconds, *(peak / 2**20 for peak in peaks))


def lexbuilder(*arguments, **options):
    return measure(sys.executable, "-m", "lexbuilder", *arguments, **options)


def seconds_of(call, *arguments, **options):
    started = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - started


def row(work, ours, peer, theirs, more=""):
    print(
        f"| {work} | {ours:.2f} s | {peer} | {theirs:.2f} s | {ours / theirs:.3f} | {more} |",
        flush=True,
    )


def _kilobytes(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    family = [pid, *(child for task in tasks for child in task.read_text().split())]
    lines = [
        line.split()
        for one in family
        for line in Path(f"/proc/{one}/smaps_rollup").read_text().splitlines()
    ]
    return [sum(int(line[1]) for line in lines if line[0] == key) for key in ("Pss:", "Pss_Anon:")]
