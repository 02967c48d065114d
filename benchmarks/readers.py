"""Read the same 500,000 pairs of Europarl in each format, and compare CPU time and peak memory.

Usage: python benchmarks/readers.py DATA WORK
"""

import os
import subprocess
import sys
from html import escape
from itertools import chain
from pathlib import Path

from xopen import xopen

PARTS = 1, 2
READ = """
import sys
from lexbuilder.formats.parallel.bitext import read_pairs
print(sum(1 for pair in read_pairs(sys.argv[1:], "en", "fr")))
"""
# Each file's opening, unit and ending.
FORMATS = {
    "pairs.tmx": (
        '<tmx version="1.4"><header srclang="en"/><body>\n',
        '<tu tuid="{0}"><tuv xml:lang="en"><seg>{1}</seg></tuv>'
        '<tuv xml:lang="fr"><seg>{2}</seg></tuv></tu>\n',
        "</body></tmx>",
    ),
    "pairs-1.2.xlf": (
        '<xliff version="1.2"><file source-language="en" target-language="fr"><body>\n',
        '<trans-unit id="{0}"><source>{1}</source>'
        '<target state="translated">{2}</target></trans-unit>\n',
        "</body></file></xliff>",
    ),
    "pairs.sdlxliff": (
        '<xliff version="1.2"><file source-language="en" target-language="fr"><body>',
        '<trans-unit id="u{0}"><source>{1}</source>'
        '<seg-source><mrk mtype="seg" mid="{0}">{1}</mrk></seg-source>'
        '<target><mrk mtype="seg" mid="{0}">{2}</mrk></target>'
        '<sdl:seg-defs><sdl:seg id="{0}" conf="Translated"/></sdl:seg-defs></trans-unit>',
        "</body></file></xliff>",
    ),
    "pairs-2.0.xlf": (
        '<xliff version="2.0" srcLang="en" trgLang="fr"><file id="f">\n',
        '<unit id="{0}"><segment state="final"><source>{1}</source>'
        "<target>{2}</target></segment></unit>\n",
        "</file></xliff>",
    ),
}


def lines(data, code):
    files = (data / f"europarl-en-fr/part-{part}.{code}.zst" for part in PARTS)
    return (escape(line.strip()) for line in chain.from_iterable(map(xopen, files)))


def main(data, work):
    for name, (opening, unit, ending) in FORMATS.items():
        pairs = enumerate(zip(lines(data, "en"), lines(data, "fr"), strict=True))
        with (work / name).open("w", encoding="utf-8") as file:
            file.writelines(chain([opening], (unit.format(n, *two) for n, two in pairs), [ending]))
        process = subprocess.Popen(
            [sys.executable, "-c", READ, work / name], stdout=subprocess.PIPE
        )
        count, used = int(process.stdout.read()), os.wait4(process.pid, 0)[2]
        seconds, megabytes = used.ru_utime + used.ru_stime, used.ru_maxrss / 1024
        print(f"{name}: {count:,} pairs, {seconds:.1f} s, {megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
