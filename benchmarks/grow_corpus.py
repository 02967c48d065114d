"""Make a corpus of many times the size of Wikipedia's, with a vocabulary that grows as it should.

    python benchmarks/grow_corpus.py DATA FOLDER [--times 10]

Each copy gives a seeded third of the rarer words a suffix of its own, and swaps a tenth of all
words with a neighbour, so that no context merely repeats.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
import zstandard
from xopen import xopen

_COMMON_WORDS = 5000
_RENAMED = 1 / 3
_SWAPPED = 0.1


def tokens_of(part):
    """The part's words, with line feeds and whole markup lines among them."""
    with xopen(part) as file:
        lines = pl.Series(file.read().split("\n"))
    return (lines + "\n").str.extract_all(r"^<[^\n]*|[^ \n]+|\n").explode()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--times", type=int, default=10)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    common = None
    for part in sorted(options.data.glob("wikipedia-en/part-*.zst")):
        tokens = tokens_of(part)
        if common is None:
            counts = tokens.alias("word").value_counts().sort("count", "word", descending=True)
            common = counts["word"][:_COMMON_WORDS].implode()
        is_word = tokens.str.contains(r"^\p{L}+$").to_numpy()
        is_rare = is_word & ~tokens.is_in(common).to_numpy()
        for copy in range(options.times):
            draw = np.random.default_rng(copy).random(len(tokens) // 2)
            renamed = is_rare & (tokens.hash(copy).to_numpy() % 999 < 999 * _RENAMED) & (copy > 0)
            words = (tokens + f"q{chr(ord('a') + copy % 26)}").zip_with(pl.Series(renamed), tokens)
            order, firsts = (
                np.arange(len(tokens)),
                2 * np.flatnonzero((draw < _SWAPPED) & (copy > 0)),
            )
            firsts = firsts[is_word[firsts] & is_word[firsts + 1]]
            order[firsts], order[firsts + 1] = firsts + 1, firsts
            text = (
                words.gather(order).str.join(" ").item().replace(" \n", "\n").replace("\n ", "\n")
            )
            (options.folder / f"{copy}-{part.name}").write_bytes(
                zstandard.compress(text.encode(), 1)
            )


if __name__ == "__main__":
    main()
