"""Build on one Dask worker and on two, each held to a core, and find the share that is serial.

    python benchmarks/cluster.py DATA WORK [--pairs 100000]

The serial time is the processor time of the command itself, and the shared time is that of the
workers. The figure for 32 workers is projected from these, and leaves out the network.
"""

import argparse
import os
import time
from collections import Counter
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from distributed import Client, LocalCluster
from measuring import seconds_of
from xopen import xopen

from lexbuilder import Lexicon, Progress

PROJECTED_WORKERS = 32


class Timing(Progress):
    def __init__(self):
        self.seconds = Counter()

    @contextmanager
    def step(self, description, total=None):
        started = time.perf_counter()
        yield lambda amount: None
        self.seconds[description] += time.perf_counter() - started


def build(work, files, workers):
    """The seconds of each step, then of the whole build, of the command and of the workers."""
    timing = Timing()
    for old in work.glob("cluster*.db*"):
        old.unlink()
    with (
        LocalCluster(
            n_workers=workers, threads_per_worker=1, dashboard_address=None, memory_limit=0
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        for core, pid in enumerate(client.run(os.getpid).values()):
            os.sched_setaffinity(pid, {core})
        options = {"scheduler": cluster.scheduler_address, "workers": 1}
        with Lexicon(work / "cluster-demo.db", **options) as warm:
            warm.build_demo()  # Loads the libraries and the kernels.
        own, theirs = time.process_time(), sum(client.run(time.process_time).values())
        with Lexicon(work / "cluster.db", progress=timing, **options) as lexicon:
            timing.seconds["the build"] = seconds_of(lexicon.build, files, lang="en", to="fr")
        timing.seconds["serial"] = time.process_time() - own
        timing.seconds["shared"] = sum(client.run(time.process_time).values()) - theirs
    return timing.seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--pairs", type=int, default=100_000)
    given = parser.parse_args()
    files = [given.work / f"cluster.{code}" for code in ("en", "fr")]
    for file in files:
        with xopen(given.data / f"europarl-en-fr/part-2{file.suffix}.zst") as lines:
            file.write_text("".join(islice(lines, given.pairs)), "utf-8")
    one, two = (build(given.work, files, workers) for workers in (1, 2))
    for step, seconds in one.items():
        if seconds >= 1:
            print(f"| {step} | {seconds:.1f} s | {two[step]:.1f} s | {seconds / two[step]:.2f} |")
    whole = one["serial"] + one["shared"]
    gain = whole / (one["serial"] + one["shared"] / PROJECTED_WORKERS)
    print(f"Serial share {one['serial'] / whole:.0%}; projected gain of 32 workers {gain:.1f}")


if __name__ == "__main__":
    main()
