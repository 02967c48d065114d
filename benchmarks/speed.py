"""Time lexbuilder beside its peers, in one run, and print the ratios and peak memory.

    python benchmarks/speed.py DATA WORK [--postgres URL] [--tenfold FOLDER]

gensim comes with the test extra. grow_corpus.py makes the folder.
The PostgreSQL database must be empty. WORK is emptied of databases first.
"""

import argparse
import shutil
import statistics
import sys
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from corpora import read_tsv
from measuring import lexbuilder, measure, row, seconds_of
from scipy.stats import spearmanr
from sklearn.utils.extmath import randomized_svd
from xopen import xopen

from lexbuilder import Lexicon, Progress
from lexbuilder.db.connection import Database
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.blas import single_threaded
from lexbuilder.methods.vectors import spaces, svd
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.records.settings import SpaceSettings, Weighting
from lexbuilder.records.vocabulary import Shape
from lexbuilder.text.language import Language
from lexbuilder.text.terms import Terms
from lexbuilder.workers import Workers

WORD2VEC = """
import sys, gensim
gensim.models.Word2Vec(
    corpus_file=sys.argv[1], vector_size=300, window=5, epochs=5, min_count=20, workers=2
)
"""
ENGLISH = Language("en")
LINES_ADDED = 25_000


def stream_of(database):
    return Workspace(Database(str(database)), Workers(), Progress()).stream(ENGLISH)


def write_lemmas(database, file):
    text = stream_of(database).text
    terms, is_word = np.array(text.vocabulary.terms, object), text.vocabulary.shape <= Shape.NUMBER
    with file.open("w", encoding="utf-8") as out:
        for start, end in pairwise(text.starts.tolist()):
            tokens = text.tokens[start:end]
            print(*terms[text.vocabulary.term[tokens[is_word[tokens]]]].tolist(), file=out)


def builds(options, parts, database):
    ours = lexbuilder("build", *parts, "--lang", "en", "--db", database)
    write_lemmas(database, options.work / "lemmas.txt")
    theirs = measure(sys.executable, "-c", WORD2VEC, options.work / "lemmas.txt")
    size = database.stat().st_size / sum(len(xopen(part, "rb").read()) for part in parts)
    facts = f"{ours.memory:.2f} GB; the file is {size:.2f} times the text"
    row("`build`, SQLite", ours.seconds, "gensim Word2Vec", theirs.seconds, facts)
    if options.postgres:
        other = lexbuilder("build", *parts, "--lang", "en", "--db", options.postgres)
        row("`build`, PostgreSQL", other.seconds, "SQLite", ours.seconds, f"{other.memory:.2f} GB")
    return ours.seconds


def reductions(options, database):
    settings = SpaceSettings(Weighting.PPMI, window=2, dimensions=0)
    weighted, _ = spaces.make_space(stream_of(database), settings, Workers(), Progress(), "")
    lemma, number = Terms(ENGLISH, frozenset()).lemma, weighted.number
    gold = [list(pair.values()) for pair in read_tsv(options.data / "gold/similarity/men.tsv")]
    known = [(number.get(lemma(a)), number.get(lemma(b)), float(score)) for a, b, score in gold]
    first, second, scores = zip(*(pair for pair in known if None not in pair), strict=True)
    men = []

    def ours():
        with single_threaded():
            rows, values, _ = svd.truncated_svd(weighted.rows, 300, 0, Workers())
        men.append(rows / values)

    seconds = seconds_of(ours)
    theirs = seconds_of(lambda: men.append(randomized_svd(weighted.rows, 300, random_state=0)[0]))
    cosines = ((unit(u[[*first]]) * unit(u[[*second]])).sum(axis=1) for u in men)
    facts = "MEN {:.3f} against {:.3f}".format(*(spearmanr(one, scores)[0] for one in cosines))
    row("SVD of the ±2 PPMI matrix", seconds, "scikit-learn", theirs, facts)


def short_commands(database, build_seconds):
    commands = {"": [sys.executable, "-c", "import sqlalchemy, typer"]}
    for name in ("show bank", "list", "status", "--help"):
        commands[name] = [sys.executable, "-m", "lexbuilder", "--db", database, *name.split()]
    rounds = [[measure(*command).seconds for command in commands.values()] for _ in range(9)]
    baseline, *medians = map(statistics.median, zip(*rounds, strict=True))
    for name, seconds in zip(list(commands)[1:], medians, strict=True):
        row(f"`{name}`", seconds, "importing SQLAlchemy and typer", baseline)
    for name in ("induce crane", "concordance crane"):
        seconds = min(lexbuilder(*name.split(), "--db", database).seconds for _ in range(2))
        row(f"`{name}`", seconds, "the whole build", build_seconds)


def additions(options, database, build_seconds):
    """Europarl is the new text, since the build has all of Wikipedia."""
    more, grown = options.work / "more.txt", shutil.copy(database, options.work / "grown.db")
    with xopen(options.data / "europarl-en-fr/part-4.en.zst") as lines:
        more.write_text("".join(islice(lines, LINES_ADDED)), "utf-8")
    seconds = sum(
        lexbuilder(*step, "--db", grown).seconds for step in (["ingest", more], ["build"])
    )
    with Lexicon(grown) as lexicon:
        facts = f"{lexicon.count(since='last')} changed"
    row("`ingest` of 1% more, and `build`", seconds, "the first build", build_seconds, facts)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--postgres", metavar="URL")
    parser.add_argument("--tenfold", metavar="FOLDER")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    for old in options.work.glob("*.db*"):
        old.unlink()
    lexbuilder("demo", "--db", options.work / "demo.db")  # Compiles the kernels.
    parts, database = sorted(options.data.glob("wikipedia-en/*.zst")), options.work / "wikipedia.db"
    print("| Work | Time | Beside | Its time | Ratio | Also |\n" + "| --- " * 6 + "|")
    build_seconds = builds(options, parts, database)
    reductions(options, database)
    short_commands(database, build_seconds)
    additions(options, database, build_seconds)
    if options.tenfold:
        database = options.work / "tenfold.db"
        large = lexbuilder(
            "build", options.tenfold, "--lang", "en", "--memory", 8, "--db", database
        )
        facts = f"{large.memory:.2f} GB, of which {large.own_memory:.1f} outside temporary files"
        row("`build` of ten times the text", large.seconds, "the build", build_seconds, facts)


if __name__ == "__main__":
    main()
