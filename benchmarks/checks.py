"""Plant errors in held-out translations, and see how many `check` and plain matching catch.

    python benchmarks/checks.py WORK TRAIN.en TRAIN.xx HELD.en HELD.xx --to xx

The lexicon is built from the first two files. A script approves its surest senses, each with the
translations that have a tenth of it. A second lexicon aligns the held-out lines, and a line is
right if the aligner links each use of an approved word there to one of its approved translations.
"""

import argparse
import random
import re
import time
from collections import Counter, defaultdict
from pathlib import Path

import simplemma

from lexbuilder import Lexicon

WORDS = 300
FORBIDDEN = "zorglub{}"


def approve(lexicon):
    """By word, each sense's translations. Half of the words are those with most at stake."""
    glossary = {}
    for order, differ in (("at-stake", True), ("termhood", False)):
        for summary in lexicon.entries(order=order, translations_differ=differ, limit=WORDS):
            senses = lexicon.entry(summary.word).senses
            if (
                all(s.part_of_speech == "noun" and s.translations for s in senses)
                and summary.confidence > 0.7
            ):
                glossary[summary.word] = senses
    found = {}
    for number, (word, senses) in enumerate(glossary.items()):
        found[word] = []
        for sense in senses:
            own = [t.translation for t in sense.translations if t.probability >= 0.1] or [
                sense.translations[0].translation
            ]
            lexicon.edit(sense.sense_id, translations=own, forbid=[FORBIDDEN.format(number)])
            lexicon.approve([sense.sense_id])
            found[word].append(own)
    return found


def lemmas(text, language):
    return [simplemma.lemmatize(word, language).lower() for word in re.findall(r"\w+", text)]


def right_lines(aligned, glossary, target):
    """By line, the uses of approved words, each with its sense and the words that render it."""
    uses, wrong = defaultdict(list), set()
    for word, senses in glossary.items():
        for line in aligned.concordance(word, limit=None):
            if line.corpus == "held":
                form = line.targets[target].form if target in line.targets else ""
                own = [
                    n
                    for n, texts in enumerate(senses)
                    if any(lemmas(form, target) == lemmas(t, target) for t in texts)
                ]
                if own:
                    uses[line.line].append((word, own[0], form))
                else:
                    wrong.add(line.line)
    return {line: own for line, own in uses.items() if line not in wrong}


def planted(kind, target, use, glossary, chance):
    """The sentence with one error, or None if it cannot have one of this kind."""
    word, sense, form = use
    own = glossary[word][sense]
    others = [t for texts in glossary[word] for t in texts if t not in own]
    if target.lower().count(form.lower()[:5]) > 1 or (kind == "wrong-sense" and not others):
        return None
    forbidden = FORBIDDEN.format(list(glossary).index(word))
    new = {"missing": "xyz", "forbidden": forbidden}.get(kind) or chance.choice(others)
    return target.replace(form, new)


def by_strings(source, target, glossary):
    """Whether a glossary's term is in the source as it stands, and its translation is not."""
    return any(
        re.search(rf"\b{re.escape(word)}\b", source, re.I)
        and not any(t.lower() in target.lower() for texts in senses for t in texts)
        for word, senses in glossary.items()
        if word in source.lower()
    )


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("work", type=Path)
    parser.add_argument("files", type=Path, nargs=4)
    parser.add_argument("--to", required=True)
    given = parser.parse_args()
    train, held, target = given.files[:2], given.files[2:], given.to
    sources, targets = (file.read_text("utf-8").split("\n") for file in held)
    with (
        Lexicon(given.work / "checked.db", reviewer="script") as lexicon,
        Lexicon(given.work / "aligned.db") as aligned,
    ):
        lexicon.build(train, lang="en", to=target)
        aligned.ingest(train, lang="en", to=target)
        aligned.ingest(held, lang="en", to=target, name="held")
        glossary = approve(lexicon)
        right, chance = right_lines(aligned, glossary, target), random.Random(0)
        cases = [("right", sources[line - 1], targets[line - 1]) for line in right]
        for kind in ("missing", "wrong-sense", "forbidden"):
            for line, uses in right.items():
                if text := planted(kind, targets[line - 1], chance.choice(uses), glossary, chance):
                    cases.append((kind, sources[line - 1], text))
        files = [given.work / f"cases.{code}" for code in ("en", target)]
        for side, file in enumerate(files, 1):
            file.write_text("".join(case[side] + "\n" for case in cases), "utf-8")
        started = time.perf_counter()
        flagged = {finding.line for finding in lexicon.check(files)}
        checked = time.perf_counter()
        sum(1 for _ in lexicon.tag_file(files[0]))
        ratio = (checked - started) / (time.perf_counter() - checked)
        print(f"{len(glossary)} words; check took {ratio:.1f} times as long as tag")
    totals, ours, theirs = Counter(), Counter(), Counter()
    for line, (kind, source, text) in enumerate(cases, 1):
        totals[kind] += 1
        ours[kind] += line in flagged
        theirs[kind] += by_strings(source, text, glossary)
    for kind, total in totals.items():
        print(f"| {kind} | {total:,} | {ours[kind] / total:.1%} | {theirs[kind] / total:.1%} |")


if __name__ == "__main__":
    main()
