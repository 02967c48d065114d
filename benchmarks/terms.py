"""Score the terms of ACTER's texts against its annotators' lists, beside PyATE if it is given.

    python benchmarks/terms.py DATA WORK [--pyate PYTHON]

PYTHON is an interpreter that has PyATE, spaCy and its small English model.
"""

import argparse
import json
import re
import subprocess
import time
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import fmean

import zstandard

from lexbuilder import Lexicon

DOMAINS = ["corp", "equi", "wind"]
FIRST = 300
FEWEST = 3
PYATE = """
import json, sys, time
import pandas, pyate
general = pandas.Series(open(sys.argv[1]).read().splitlines())
pyate.TermExtraction.DEFAULT_GENERAL_DOMAINS["en", len(general)] = general
text = sys.stdin.read()
paragraphs = [line for line in text.splitlines() if line.strip() and not line.startswith("<")]
found = {}
for method in (pyate.combo_basic, pyate.basic, pyate.cvalues, pyate.weirdness):
    started = time.perf_counter()
    terms = method(" ".join(paragraphs)).sort_values(ascending=False).index.tolist()
    found[method.__name__] = terms, time.perf_counter() - started
print(json.dumps(found))
"""


def plain(term):
    """Without case, punctuation or plural endings."""
    return tuple(re.sub(r"(?<=..)(es|en|s|x|e)$", "", w) for w in re.findall(r"\w+", term.lower()))


def scores(ranked, gold, text):
    """The share of the first headwords that are listed, and of the frequent terms found."""
    words, listed, found = plain(text), set(map(plain, gold)), list(map(plain, ranked))
    runs = (words[at : at + n] for n in range(1, 9) for at in range(len(words)))
    frequent = {
        run for run, times in Counter(r for r in runs if r in listed).items() if times >= FEWEST
    }
    return fmean(one in listed for one in found[:FIRST]), len(frequent & set(found)) / len(frequent)


def read(data, domain, language):
    text = zstandard.open(data / "terms" / f"{domain}-{language}.txt.zst", "rt").read()
    return text, (data / "terms" / f"{domain}-{language}.terms.txt").read_text().splitlines()


def general_text(data, work):
    """PyATE's wheel lacks its 300 passages of Wikipedia, so these stand in."""
    with zstandard.open(data / "wikipedia-en/part-1.txt.zst", "rt") as lines:
        passages = islice((line for line in lines if len(line) > 500), 0, 30_000, 100)
        (work / "general.txt").write_text("".join(passages), "utf-8")
    return work / "general.txt"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--pyate")
    given = parser.parse_args()
    for language in ("en", "fr", "nl"):
        results = {}
        for domain in DOMAINS:
            text, gold = read(given.data, domain, language)
            database = given.work / f"terms-{domain}-{language}.db"
            database.unlink(missing_ok=True)
            started = time.perf_counter()
            with Lexicon(database) as lexicon:
                lexicon.build(given.data / "terms" / f"{domain}-{language}.txt.zst", lang=language)
                ranked = [entry.word for entry in lexicon.entries(order="termhood", limit=None)]
            found = {"lexbuilder build": (ranked, time.perf_counter() - started)}
            if given.pyate and language == "en":
                done = subprocess.run(
                    [given.pyate, "-c", PYATE, general_text(given.data, given.work)],
                    input=text,
                    capture_output=True,
                    text=True,
                    check=True,
                )
                found |= json.loads(done.stdout)
            for method, (terms, seconds) in found.items():
                results.setdefault(method, []).append((*scores(terms, gold, text), seconds))
        for method, rows in results.items():
            precision, recall, seconds = map(fmean, zip(*rows, strict=True))
            each = " / ".join(f"{row[0]:.2f}" for row in rows)
            cells = method, f"{precision:.2f} ({each})", f"{recall:.2f}", f"{seconds:.1f} s"
            print("|", " | ".join([language, *cells]), "|")


if __name__ == "__main__":
    main()
