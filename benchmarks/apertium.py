"""Measure how often Apertium picks the reference's word, before and after an export.

    python benchmarks/apertium.py DATA WORK [--slice development] [--show 20]

Europarl English-Spanish is cut into blocks of 100 lines. Of each ten blocks, eight build the
lexicon, one is for development and one is the test. Nobody reviews: a translation is approved,
with its sense, if it has at least 3 aligned lines and a tenth of the sense's.

An instance is a word of a held-out sentence that the pair tags as an exported headword, in an
open class. It is a hit if the lemma that lexical selection chooses is in the reference, whose
words count under every lemma that the pair's Spanish analyser gives them. A word within a term
that the export adds is a hit if the reference has every word of the term's translation.
"""

import argparse
import re
import shutil
import subprocess
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path

import numpy as np
from xopen import xopen

from lexbuilder import Lexicon
from lexbuilder.formats.apertium.forms import PIECES, escape, parse
from lexbuilder.formats.apertium.modes import find_mode

BLOCK = 100
SLICES = {"training": range(8), "development": [8], "test": [9]}
FEWEST_LINES, LEAST_SHARE = 3, 0.1
OPEN_CLASSES = {"n", "np", "vblex", "adj", "adv"}


def read_slice(data, name):
    """Held-out sentences that the training text has too are left out."""
    with (
        xopen(data / "europarl-en-es/europarl.en.zst", encoding="utf-8") as english,
        xopen(data / "europarl-en-es/europarl.es.zst", encoding="utf-8") as spanish,
    ):
        pairs = [(en.strip(), es.strip()) for en, es in zip(english, spanish, strict=True)]
    own = [pair for line, pair in enumerate(pairs) if line // BLOCK % 10 in SLICES[name]]
    seen = set() if name == "training" else {en for en, _ in read_slice(data, "training")}
    return [pair for pair in own if pair[0] not in seen]


def reviewed(data, work):
    """A database that exists is used again."""
    database, partial = work / "apertium.db", work / "apertium-partial.db"
    if not database.exists():
        files = [work / "training.en", work / "training.es"]
        for file, lines in zip(files, zip(*read_slice(data, "training"), strict=True), strict=True):
            file.write_text("\n".join(lines) + "\n", "utf-8")
        with Lexicon(partial, reviewer="filter") as lexicon:
            lexicon.build(files, lang="en", to="es")
            approve(lexicon)
        shutil.move(partial, database)
    return Lexicon(database)


def approve(lexicon):
    passed = []
    for sense in (sense for entry in lexicon.select() for sense in entry.senses):
        good = [t for t in sense.translations if t.count >= FEWEST_LINES]
        if good := [t for t in good if t.probability >= LEAST_SHARE]:
            passed.append(replace(sense, translations=good))
    lexicon.approve(passed)


def run(mode, lines, until=None):
    """The output of a mode for each line, or that of the stages before the command `until`."""
    pipeline = mode.read_text().strip()
    if until:
        pipeline = pipeline[: re.search(rf"\| *{until}", pipeline).start()]
    stream = "".join(f"{escape(line)} .[\n]" for line in lines)
    command = ["sh", "-c", pipeline, "mode", "-g"]
    done = subprocess.run(command, input=stream, capture_output=True, text=True, check=True)
    found = done.stdout.split("[\n]")[:-1]
    assert len(found) == len(lines)
    return found


def units(line):
    return [re.split(r"(?<!\\)/", unit) for _, unit in PIECES.findall(line) if unit]


def lemmas(analyses, sentence):
    """A reference as its text, and as all the lemmas that its words may have."""
    found = {unit[0].lower() for unit in units(analyses)}
    for analysis in (one for unit in units(analyses) for one in unit[1:]):
        head, end = analysis.partition("<")[0], analysis.partition("#")[2]
        found |= {(head + end).lower(), head.lower()}
    return f" {sentence.lower()} ", found


def picks(mode, sentences):
    """For each sentence, each known word's form and the lemma that it is translated by."""
    return [
        [
            (form, chosen.partition("<")[0].replace("#", "").lower())
            for source, chosen, *_ in units(line)
            if (form := parse(source))
        ]
        for line in run(mode, sentences, until="apertium-transfer -b")
    ]


def is_in(lemma, reference):
    text, known = reference
    return lemma in known or f" {lemma} " in text or known.issuperset(lemma.split() or [""])


def unit_by_unit(stock, overlaid):
    """Where the overlay reads words otherwise, each has all that they are translated by."""
    found = []
    matcher = SequenceMatcher(None, *([form for form, _ in line] for line in (stock, overlaid)))
    for kind, a, b, c, d in matcher.get_opcodes():
        whole = " ".join(lemma for _, lemma in overlaid[c:d])
        found += overlaid[c:d] if kind == "equal" else [(form, whole) for form, _ in stock[a:b]]
    return found


def interval(differences, counts):
    """95% of the gains in 2,000 samples of the sentences, in points."""
    samples = np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))
    gains = 100 * differences[samples].sum(axis=1) / counts[samples].sum(axis=1)
    return "{:+.1f} to {:+.1f}".format(*np.percentile(gains, [2.5, 97.5]))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--slice", choices=["development", "test"], default="test")
    parser.add_argument("--show", type=int, default=0, help="print this many changed sentences")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    modes = {"stock": find_mode("en", "es", "eng-spa")}
    with reviewed(options.data, options.work) as lexicon:
        headwords = {row[0] for row in lexicon.sql("SELECT word FROM approved_lexicon").rows}
        for name in ("commonest", "rules"):
            folder = options.work / name
            done = lexicon.export(folder, format="apertium", commonest=name == "commonest")
            subprocess.run(["sh", folder / "build.sh"], check=True, capture_output=True)
            modes[name] = folder / "modes" / "eng-spa.mode"
    print(f"{done.entries} entries, {done.senses} senses, {done.translations} translations")
    for omission in done.omitted:
        print(f"  left out {omission.count} {omission.reason}: {', '.join(omission.names[:4])}")

    english, spanish = zip(*read_slice(options.data, options.slice), strict=True)
    analysed = run(find_mode("es", "en", "spa-eng"), spanish, until="apertium-tagger")
    references = list(map(lemmas, analysed, spanish))
    chosen = {name: picks(mode, english) for name, mode in modes.items()}
    chosen = {name: list(map(unit_by_unit, chosen["stock"], own)) for name, own in chosen.items()}
    output = {name: run(mode, english) for name, mode in modes.items()}
    report(chosen, output, references, headwords)
    changed = (n for n in range(len(english)) if output["stock"][n] != output["rules"][n])
    for number in islice(changed, options.show):
        lines = english, spanish, output["stock"], output["rules"]
        print("", *(own[number] for own in lines), sep="\n")


def report(chosen, output, references, headwords):
    def is_instance(form):
        return form.text.lower() in headwords and form.part in OPEN_CLASSES

    hits = {
        name: np.array(
            [
                sum(is_instance(form) and is_in(lemma, reference) for form, lemma in line)
                for line, reference in zip(lines, references, strict=True)
            ]
        )
        for name, lines in chosen.items()
    }
    counts = np.array([sum(is_instance(form) for form, _ in line) for line in chosen["stock"]])
    print(f"{len(counts)} sentences, {counts.sum()} instances")
    print("overlay\thits\tchanged\tother words changed\t#\t@\t*\tlines with more marks")
    for name, lines in chosen.items():
        changed = [
            is_instance(form)
            for line, before in zip(lines, chosen["stock"], strict=True)
            for (form, lemma), (_, old) in zip(line, before, strict=True)
            if lemma != old
        ]
        marks = [sum(line.count(mark) for line in output[name]) for mark in "#@*"]
        worse = sum(
            any(line.count(mark) > old.count(mark) for mark in "#@*")
            for line, old in zip(output[name], output["stock"], strict=True)
        )
        rate = f"{hits[name].sum() / counts.sum():.1%}"
        print(name, rate, changed.count(True), changed.count(False), *marks, worse, sep="\t")
    for name, base in (("commonest", "stock"), ("rules", "stock"), ("rules", "commonest")):
        differing = [
            (is_in(lemma, reference), is_in(old, reference))
            for line, before, reference in zip(chosen[name], chosen[base], references, strict=True)
            for (form, lemma), (_, old) in zip(line, before, strict=True)
            if lemma != old and is_instance(form)
        ]
        print(
            f"{name} over {base}: {interval(hits[name] - hits[base], counts)} points; of "
            f"{len(differing)} changes, {differing.count((True, False))} mend a miss and "
            f"{differing.count((False, True))} spoil a hit"
        )


if __name__ == "__main__":
    main()
