"""How many sound pairs ingest takes for misaligned, and how many shuffled ones it catches.

python benchmarks/misalignment.py DATA WORK
"""

import random
import sys
from pathlib import Path

from xopen import xopen

from lexbuilder import Lexicon

SHUFFLED_SHARE = 0.05


def misaligned(work, english, french):
    """The rows that are left out."""
    for stale in work.glob("misalignment.db*"):
        stale.unlink()
    files = [work / "misalignment.en", work / "misalignment.fr"]
    for file, lines in zip(files, (english, french), strict=True):
        file.write_text("\n".join(lines), "utf-8")
    with Lexicon(work / "misalignment.db") as lexicon:
        runs = lexicon.ingest(files, lang="en", to="fr").misaligned
    return {run.line - 1 + step for run in runs for step in range(run.segments)}


def main(data, work):
    work.mkdir(exist_ok=True)
    sides = (xopen(data / f"europarl-en-fr/part-1.{code}.zst").read() for code in ("en", "fr"))
    pairs = dict.fromkeys(zip(*(side.split("\n") for side in sides), strict=True))
    pairs = [(ours, theirs) for ours, theirs in pairs if ours and theirs and ours != theirs]
    print("| Pairs | Sound pairs left out | Shuffled pairs caught |\n| --- | --- | --- |")
    for size in (3000, 30_000, len(pairs)):
        english, french = map(list, zip(*pairs[:size], strict=True))
        dropped = len(misaligned(work, english, french)) / size
        rows = random.Random(0).sample(range(size), round(SHUFFLED_SHARE * size))
        for row, line in zip(rows, [french[row] for row in rows[1:] + rows[:1]], strict=True):
            french[row] = line
        caught = len(misaligned(work, english, french) & set(rows)) / len(rows)
        print(f"| {size:,} | {dropped:.2%} | {caught:.1%} |", flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
