"""Compare the word aligner with eflomal on the same tokens: error rate and time.

    python benchmarks/alignment.py DATA WORK [--eflomal PYTHON] [--pairs 250000]

Both train on Europarl with the gold pairs appended. eflomal is under the GPL, and no dependency:
install it into an environment of its own, and name that environment's Python.
"""

import argparse
import os
import subprocess
import time
from contextlib import contextmanager
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from xopen import xopen

from lexbuilder.methods.translation.alignment import align
from lexbuilder.records.links import Sentences
from lexbuilder.text.language import Language
from lexbuilder.text.terms import Terms
from lexbuilder.text.tokens import Tokeniser
from lexbuilder.workers import Workers

GOLD = "gold/alignment-en-fr/hansards"
RUN_EFLOMAL = """
import sys, eflomal
with open(sys.argv[1]) as source, open(sys.argv[2]) as target:
    eflomal.Aligner().align(
        source, target, links_filename_fwd=sys.argv[3], links_filename_rev=sys.argv[4]
    )
"""


def europarl(data, code):
    for part in range(1, 5):
        with xopen(data / f"europarl-en-fr/part-{part}.{code}.zst", "rb") as file:
            yield from (line.decode().strip() for line in file)


def read_side(data, code, pairs):
    """Europarl and then the gold sentences as term ids, and the terms. Gold keeps its tokens."""
    language = Language(code)
    tokeniser = Tokeniser(language)
    lines, encoded = islice(europarl(data, code), pairs), []
    while batch := list(islice(lines, 20_000)):
        encoded.append(tokeniser.encode(batch))
    spellings = tokeniser.spellings()
    gold = [line.split() for line in (data / f"{GOLD}.{code}").read_text("utf-8").splitlines()]
    written = [token for line in gold for token in line]
    encoded.append((len(spellings) + np.arange(len(written), dtype=np.int32), [*map(len, gold)]))
    tokens, lengths = map(np.concatenate, zip(*encoded, strict=True))
    spellings += written
    terms = Terms(language, language.listed_function_words.forms)
    vocabulary, _ = terms.vocabulary(spellings, np.bincount(tokens, minlength=len(spellings)))
    return Sentences(vocabulary.term[tokens], np.append(0, np.cumsum(lengths))), vocabulary.terms


def read_gold(data):
    """The sure links and the possible links of each pair."""
    lines = (data / f"{GOLD}.gold").read_text("utf-8").splitlines()
    return [(parse(line), parse(line.replace("?", "-"))) for line in lines]


def parse(line):
    return {tuple(map(int, link.split("-"))) for link in line.split() if "-" in link}


def last_links(links, count):
    return [
        set(zip(links.source[first:last].tolist(), links.target[first:last].tolist(), strict=True))
        for first, last in pairwise(links.bounds[-count - 1 :])
    ]


def score(found, gold):
    """Alignment error rate, precision and recall, in percent."""
    in_sure = sum(len(links & sure) for links, (sure, _) in zip(found, gold, strict=True))
    in_possible = sum(len(links & all_) for links, (_, all_) in zip(found, gold, strict=True))
    links, sure = sum(map(len, found)), sum(len(sure) for sure, _ in gold)
    error = 1 - (in_sure + in_possible) / (links + sure)
    return 100 * error, 100 * in_possible / links, 100 * in_sure / sure


def grow_diagonally(forward, backward):
    """The intersection, grown by adjacent links of the union that reach an unlinked word."""
    links, size = forward & backward, -1
    while size < len(links):
        size = len(links)
        for i, j in sorted((forward | backward) - links):
            touches = any(abs(i - a) <= 1 and abs(j - b) <= 1 for a, b in links)
            if touches and (all(i != a for a, _ in links) or all(j != b for _, b in links)):
                links.add((i, j))
    return links


@contextmanager
def timed(name):
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    yield
    wall, cpu = time.perf_counter() - wall, sum(os.times()[:4]) - cpu
    print(f"{name}: {wall:.1f} s, {cpu:.1f} CPU s", flush=True)


def report(name, found, gold):
    error, precision, recall = score(found, gold)
    print(f"  {name:<13} AER {error:5.2f}  precision {precision:.1f}  recall {recall:.1f}")


def write_numbers(sentences, path):
    words, starts = sentences
    with path.open("w") as file:
        for first, last in pairwise(starts.tolist()):
            print(" ".join(map(str, words[first:last].tolist())), file=file)


def run_eflomal(python, sides, work, gold):
    work.mkdir(parents=True, exist_ok=True)
    paths = [work / f"eflomal.{name}" for name in ("source", "target", "forward", "backward")]
    for side, path in zip(sides, paths, strict=False):
        write_numbers(side, path)
    with timed("eflomal"):
        subprocess.run([python, "-c", RUN_EFLOMAL, *paths], check=True)
    ways = [[*map(parse, path.read_text().splitlines()[-len(gold) :])] for path in paths[2:]]
    report("forward", ways[0], gold)
    report("backward", ways[1], gold)
    report("intersection", [*map(set.intersection, *ways)], gold)
    report("grow-diag", [*map(grow_diagonally, *ways)], gold)
    report("union", [*map(set.union, *ways)], gold)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--eflomal", metavar="PYTHON", help="a Python that can import eflomal")
    parser.add_argument("--pairs", type=int, default=250_000)
    options = parser.parse_args()
    sides = [read_side(options.data, code, options.pairs)[0] for code in ("en", "fr")]
    gold = read_gold(options.data)
    with timed("loading or compiling the kernels"):
        align(*(Sentences(words[: starts[9]], starts[:10]) for words, starts in sides), Workers())
    with timed("lexbuilder"):
        links = align(*sides, Workers())
    report("symmetrised", last_links(links, len(gold)), gold)
    if options.eflomal:
        run_eflomal(options.eflomal, sides, options.work, gold)
    else:
        print("eflomal: not run. Pass --eflomal PYTHON.")


if __name__ == "__main__":
    main()
