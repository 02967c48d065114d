"""Time the export of a large lexicon for Apertium, and the compiling of that export.

    python benchmarks/apertium_speed.py DATA WORK [--senses 100000]

The lexicon is that of apertium.py, whose senses have corpus lines and so cues. A made-up glossary
brings it to the size: half words that are nouns, verbs or adjectives, and half terms of two words.
Each has an example, which gives it cues if its word has other senses.
"""

import argparse
import random
import shutil
from pathlib import Path

from apertium import reviewed
from measuring import lexbuilder, measure
from wordfreq import top_n_list

from lexbuilder import Lexicon

WORDS = 40_000
PARTS = ["noun", "noun", "noun", "verb", "adjective"]


def glossary(count):
    english, spanish = (
        [word for word in top_n_list(code, WORDS)[300:] if word.isalpha()] for code in ("en", "es")
    )
    verbs = [word for word in spanish if word.endswith(("ar", "er", "ir"))]
    yield "en", "es", "part of speech", "gender (es)", "example"
    for number in range(count):
        size = 1 + number % 2
        part = random.choice(PARTS) if size == 1 else "noun"
        source = random.choices(english, k=size)
        target = random.choices(verbs if part == "verb" else spanish, k=size)
        example = [*random.choices(english, k=2), *source, *random.choices(english, k=2)]
        gender = random.choice("mf") * (part == "noun")
        yield " ".join(source), " ".join(target), part, gender, " ".join(example)


def enlarged(data, work, senses):
    """A database that exists is used again."""
    database = work / f"apertium-{senses}.db"
    if not database.exists():
        reviewed(data, work).close()
        partial, file = shutil.copy(work / "apertium.db", work / "enlarged.db"), work / "terms.tsv"
        with Lexicon(partial, reviewer="glossary") as lexicon:
            rows = glossary(senses - len(lexicon.sense_ids(status="approved")))
            file.write_text("\n".join(map("\t".join, rows)), "utf-8")
            lexicon.import_file(file)
        shutil.move(partial, database)
    return database


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--senses", type=int, default=100_000)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    random.seed(0)
    database, folder = enlarged(options.data, options.work, options.senses), options.work / "large"
    export = lexbuilder("export", folder, "--format", "apertium", "--db", database)
    print(f"export: {export.seconds:.1f} s, {export.memory:.1f} GB")
    built = measure("sh", folder / "build.sh")
    print(f"build.sh: {built.seconds:.1f} s, {built.memory:.1f} GB")


if __name__ == "__main__":
    main()
