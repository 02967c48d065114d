"""Steer a real neural engine by a flat glossary and by hints, and score it with the references.

    python benchmarks/engine.py WORK [--lines N]

WORK is a folder that benchmarks/checks.py has filled. The engine is the recipe of docs/hints.md,
so torch and transformers are needed, and sacrebleu too. A term counts where the reference has one
of the word's approved translations, and is an error if the output lacks that translation. Lemmas
are simplemma's, and no score comes from `check`.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import sacrebleu
from checks import approved, lemmas

from lexbuilder import Lexicon

NAMES = {"fr": "French", "de": "German"}
LONGEST_LINE = 25


def documented_engine(target):
    """It translates each line once, so that every way starts from the same drafts."""
    page = (Path(__file__).parent.parent / "docs/hints.md").read_text("utf-8")
    names, done = {}, {}
    exec(re.search(r"```python\n(from transformers .*?)```", page, re.DOTALL)[1], names)

    def engine(lines):
        if new := [line for line in lines if line not in done]:
            done.update(zip(new, names["engine"](new, NAMES[target]), strict=True))
        return [done[line] for line in lines]

    return engine


def flat_glossary(lexicon, work, target):
    """A lexicon with only the commonest approved translation of each word."""
    query = """SELECT word, translation, SUM(count) AS n FROM sense_translations
               WHERE status = 'approved' GROUP BY word, translation ORDER BY n, translation"""
    commonest = {word: translation for word, translation, _ in lexicon.sql(query).rows}
    rows = [("en", target), *commonest.items()]
    (work / "flat.tsv").write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    (work / "flat.db").unlink(missing_ok=True)
    flat = Lexicon(work / "flat.db", reviewer="script")
    flat.import_file(work / "flat.tsv")
    return flat


def term_errors(glossary, lines, references, outputs, target):
    """The terms and the errors: of all words, of the ambiguous, and with no approved word."""

    def held(sentence, texts):
        words = f" {' '.join(lemmas(sentence, target))} "
        return {text for text in texts if f" {' '.join(lemmas(text, target))} " in words}

    terms, errors = Counter(), Counter()
    for line, reference, output in zip(lines, references, outputs, strict=True):
        for word in {term.word for term in line.terms}:
            texts = {text for sense in glossary[word] for text in sense}
            if right := held(reference, texts):
                given = held(output, texts)
                kinds = ["all"] + ["ambiguous"] * (len(glossary[word]) > 1)
                terms.update(kinds)
                errors.update(kinds * right.isdisjoint(given) + ["unapproved"] * (not given))
    return terms, errors


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("work", type=Path)
    parser.add_argument("--lines", type=int, default=1000)
    given = parser.parse_args()
    with Lexicon(given.work / "checked.db") as lexicon:
        [target], glossary = lexicon.target_languages(), approved(lexicon)
        hinted = [
            line
            for line in lexicon.hints_file(given.work / "held.en")
            if line.terms and len(line.text.split()) <= LONGEST_LINE
        ]
        # Lines of one length waste no time on padding.
        lines = sorted(hinted[: given.lines], key=lambda line: len(line.text))
        every = (given.work / f"held.{target}").read_text("utf-8").split("\n")
        sources, references = [one.text for one in lines], [every[one.line - 1] for one in lines]
        engine = documented_engine(target)
        with flat_glossary(lexicon, given.work, target) as flat:
            ways = {"flat glossary": flat, "hints": lexicon}
            steered = {name: list(one.steer(sources, engine)) for name, one in ways.items()}
    for name, outputs in ({"unaided": engine(sources)} | steered).items():
        terms, errors = term_errors(glossary, lines, references, outputs, target)
        cells = [f"{errors[kind]} of {terms[kind]:,}" for kind in ("all", "ambiguous")]
        chrf = sacrebleu.corpus_chrf(outputs, [references]).score
        print(f"| {name} | {' | '.join(cells)} | {errors['unapproved']} | {chrf:.2f} |")
    print(f"{len(lines):,} lines")


if __name__ == "__main__":
    main()
