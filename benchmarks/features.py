"""Time every other feature through the command line, on the demo and on a large lexicon.

    python benchmarks/features.py DATA WORK DATABASE

DATABASE is a built SQLite lexicon of English with the word "bank". A copy of it is used.
"""

import argparse
import os
import shutil
import tempfile
from itertools import islice
from pathlib import Path

from measuring import lexbuilder, seconds_of
from xopen import xopen

from lexbuilder import Lexicon

EXPORTS = ["tsv", "glossary", "tbx", "dmlex", "json", "xlsx", "csv", "word2vec"]
VIEWS = [
    *("word_counts", "pair_counts", "descriptor_pairs", "sense_inventory", "sense_descriptors"),
    *("context_clusters", "sense_examples", "sense_translations", "approved_lexicon"),
]


def timings(database, work, text):
    def run(*arguments, db=database):
        return lexbuilder(*arguments, "--db", db).seconds

    with Lexicon(database) as lexicon:
        first = lexicon.entry("bank").senses[0].sense_id
        yield "`sense split`", run("sense", "split", first)
        parts = [one.sense_id for one in lexicon.history(limit=1)[0].senses]
        yield "`sense merge`", run("sense", "merge", *parts)
        yield "`sense approve --all`", run("sense", "approve", "--all", "--yes")
        for name in EXPORTS:
            if name != "glossary" or lexicon.target_languages():
                yield f"`export` {name}", run("export", work / f"out.{name}", "--format", name)
        yield "`import` xlsx", run("import", work / "out.xlsx")
        for name in ("json", "tbx", "tsv"):
            new = work / f"{database.stem}-{name}.db"
            yield f"`import` {name}", run("import", work / f"out.{name}", db=new)
        yield "`gaps`", run("gaps")
        yield "`tag`, 5,000 lines", run("tag", text)
        queries = (f"SELECT * FROM {view} WHERE word = 'bank'" for view in VIEWS)
        yield "the slowest view, for one word", max(seconds_of(lexicon.sql, q) for q in queries)
        yield "`undo` of the approval", run("undo")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("data", "work", "database"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.work) as folder:
        work = Path(folder)
        with xopen(options.data / "europarl-en-es/europarl.en.zst") as lines:
            (work / "new.txt").write_text("".join(islice(lines, 5000)), "utf-8")
        empty_cache = os.environ | {"NUMBA_CACHE_DIR": str(work / "cache")}
        for name in ("cold", "warm"):
            demo = lexbuilder("demo", "--db", work / f"{name}.db", env=empty_cache)
            print(f"`demo`, with a {name} cache: {demo.seconds:.1f} s")
        large = Path(shutil.copy(options.database, work / "large.db"))
        small = dict(timings(work / "warm.db", work, work / "new.txt"))
        print("| Work | Demo | Large |\n| --- | --- | --- |")
        for name, seconds in timings(large, work, work / "new.txt"):
            print(f"| {name} | {small[name]:.2f} s | {seconds:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
