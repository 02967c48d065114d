"""Time builds from parallel text beside their peers, in one run.

    python benchmarks/bilingual.py DATA WORK --eflomal PYTHON [--pyate PYTHON] [--europarl]

With --pyate, the software memory is built beside a pipeline: spaCy tags both sides, PyATE ranks
the English terms, and eflomal aligns. That pipeline still has to join the terms to their
translations. With --europarl, the million pairs are built beside eflomal alone, which gets them
already cut into tokens. For the interpreters, see alignment.py and terms.py.
"""

import argparse
from pathlib import Path

from alignment import RUN_EFLOMAL, read_side, write_numbers
from measuring import lexbuilder, measure, row

from lexbuilder.formats.parallel.bitext import read_pairs

TAG_AND_RANK = """
import sys, pyate, spacy
for path, model in zip(sys.argv[1:], ("en_core_web_sm", "de_core_news_sm")):
    nlp = spacy.load(model, exclude=["parser", "ner"])
    if nlp.lang == "en":
        nlp.add_pipe("combo_basic")
    lemmas = ("\\n" if one.is_space else one.lemma_.lower() for one in nlp(open(path).read()))
    open(path + ".lemmas", "w").write(" ".join(lemmas).strip())
"""


def built(work, *files):
    for old in work.glob("bilingual.db*"):
        old.unlink()
    return lexbuilder("build", *files, "--lang", "en", "--db", work / "bilingual.db")


def aligned(given, files):
    links = given.work / "links.forward", given.work / "links.backward"
    for old in links:
        old.unlink(missing_ok=True)
    return measure(given.eflomal, "-c", RUN_EFLOMAL, *files, *links).seconds


def memory(given):
    path = given.data / "memories/software-en-de.tmx.zst"
    ours, pairs = built(given.work, path), list(read_pairs([str(path)], "en", "de"))
    files = [given.work / "memory.en", given.work / "memory.de"]
    for file, side in zip(files, ("source", "target"), strict=True):
        file.write_text("".join(" ".join(getattr(p, side).split()) + "\n" for p in pairs), "utf-8")
    ranking = measure(given.pyate, "-c", TAG_AND_RANK, *files).seconds
    aligning = aligned(given, [f"{file}.lemmas" for file in files])
    facts = f"{ours.memory:.2f} GB; eflomal takes {aligning:.0f} s"
    row("The software memory", ours.seconds, "spaCy, PyATE and eflomal", ranking + aligning, facts)


def europarl(given):
    ours = built(given.work, *sorted(given.data.glob("europarl-en-fr/*.zst")), "--to", "fr")
    files = [given.work / "europarl.en", given.work / "europarl.fr"]
    for file in files:
        write_numbers(read_side(given.data, file.suffix[1:], None)[0], file)
    row("Europarl", ours.seconds, "eflomal", aligned(given, files), f"{ours.memory:.2f} GB")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--eflomal", metavar="PYTHON", required=True)
    parser.add_argument("--pyate", metavar="PYTHON")
    parser.add_argument("--europarl", action="store_true")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    # A smaller memory compiles the kernels.
    built(given.work, given.data / "memories/medical-en-es.tmx.zst")
    if given.pyate:
        memory(given)
    if given.europarl:
        europarl(given)


if __name__ == "__main__":
    main()
