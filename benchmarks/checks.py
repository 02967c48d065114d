"""Plant errors in held-out translations, and see how many `check` and plain matching catch.

    python benchmarks/checks.py DATA WORK {europarl,software} [--speed]

A script builds a lexicon in WORK and approves its surest senses, each with the translations that
have a tenth of it. A second lexicon aligns the held-out lines, and a line is right if the aligner
links each use of an approved word there to one of its approved translations. Lexicons that are
already in WORK are used again.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from functools import cache
from itertools import islice
from pathlib import Path

import simplemma
from measuring import lexbuilder
from xopen import xopen

from lexbuilder import Lexicon
from lexbuilder.formats.parallel.bitext import read_pairs

TARGETS = {"europarl": "fr", "software": "de"}
WORDS = 300
FORBIDDEN = "zorglub"


def europarl(data):
    """The pairs to build on, and the held-out ones, which are from other sittings."""

    def first(part, pairs):
        stem = data / f"europarl-en-fr/part-{part}"
        with xopen(f"{stem}.en.zst") as english, xopen(f"{stem}.fr.zst") as french:
            return list(islice(zip(english, french, strict=True), pairs))

    return first(1, 80_000), first(3, 5_000)


def software(data):
    """Each source is taken once, so that no held-out one is in the rest."""
    memory = read_pairs([str(data / "memories/software-en-de.tmx.zst")], "en", "de")
    pairs = list({" ".join(pair.source.split()): pair.target for pair in memory}.items())
    random.Random(1).shuffle(pairs)
    return pairs[2_500:], pairs[:2_500]


def written(stem, pairs, target):
    files = [stem.with_suffix(f".{code}") for code in ("en", target)]
    for side, file in enumerate(files):
        file.write_text("".join(" ".join(pair[side].split()) + "\n" for pair in pairs), "utf-8")
    return files


def approve(lexicon):
    """Nouns only. Half of the words are those with most at stake."""
    chosen = {}
    for order, differ in (("at-stake", True), ("termhood", False)):
        for summary in lexicon.entries(order=order, translations_differ=differ, limit=WORDS):
            senses = lexicon.entry(summary.word).senses
            if (
                all(s.part_of_speech == "noun" and s.translations for s in senses)
                and summary.confidence > 0.7
            ):
                chosen[summary.word] = senses
    for number, senses in enumerate(chosen.values()):
        for sense in senses:
            own = [t.translation for t in sense.translations if t.probability >= 0.1] or [
                sense.translations[0].translation
            ]
            lexicon.edit(sense.sense_id, translations=own, forbid=[f"{FORBIDDEN}{number}"])
            lexicon.approve([sense.sense_id])


def approved(lexicon):
    """By word, the approved translations of each sense."""
    query = """SELECT word, sense_id, translation FROM sense_translations
               WHERE status = 'approved' ORDER BY word, sense_id, rank"""
    found = defaultdict(lambda: defaultdict(list))
    for word, sense, translation in lexicon.sql(query).rows:
        found[word][sense].append(translation)
    return {word: list(senses.values()) for word, senses in found.items()}


@cache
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


def planted(kind, target, use, glossary, forbidden, chance):
    """The sentence with one error, or None if it cannot have one of this kind."""
    word, sense, form = use
    own = glossary[word][sense]
    others = [t for texts in glossary[word] for t in texts if t not in own]
    if target.lower().count(form.lower()[:5]) > 1 or (kind == "wrong-sense" and not others):
        return None
    new = {"missing": "xyz", "forbidden": forbidden[word]}.get(kind) or chance.choice(others)
    return target.replace(form, new)


def cases_in(lexicon, aligned, pairs, target):
    """Each has its kind, the word that has the error if any, and its two sentences."""
    glossary, chance = approved(lexicon), random.Random(0)
    query = (
        f"SELECT word, translation FROM sense_translations WHERE translation LIKE '{FORBIDDEN}%'"
    )
    forbidden, right = dict(lexicon.sql(query).rows), right_lines(aligned, glossary, target)
    cases = [("right", "", *pairs[line - 1]) for line in right]
    for kind in ("missing", "wrong-sense", "forbidden"):
        for line, uses in right.items():
            (source, text), use = pairs[line - 1], chance.choice(uses)
            if text := planted(kind, text, use, glossary, forbidden, chance):
                cases.append((kind, use[0], source, text))
    return cases


def by_strings(source, target, glossary):
    """The terms that are in the source as they stand, while none of their translations is."""
    return {
        word
        for word, senses in glossary.items()
        if word in source.lower()
        and re.search(rf"\b{re.escape(word)}\b", source, re.I)
        and not any(t.lower() in target.lower() for texts in senses for t in texts)
    }


def print_catches(lexicon, cases):
    """Any finding in a right line is a false alarm. An error is caught if its word is named,
    alone or in a longer term.
    """
    glossary, flagged = approved(lexicon), defaultdict(set)
    for finding in lexicon.check_pairs(case[2:] for case in cases):
        flagged[finding.line].add(finding.word)
    totals, ours, theirs = Counter(), Counter(), Counter()
    for line, (kind, word, source, text) in enumerate(cases, 1):
        totals[kind] += 1
        for counts, words in ((ours, flagged[line]), (theirs, by_strings(source, text, glossary))):
            counts[kind] += any(word in named for named in words)
    print(f"{len(glossary)} words")
    for kind, total in totals.items():
        print(f"| {kind} | {total:,} | {ours[kind] / total:.1%} | {theirs[kind] / total:.1%} |")


def print_speeds(work, pairs, target):
    for size in (20_000, 80_000):
        files = written(work / "timed", pairs[:size], target)
        for command in (["tag", files[0]], ["hints", files[0]], ["check", *files]):
            done = lexbuilder(*command, "--workers", 1, "--db", work / "checked.db", fine=(0, 1))
            cells = f"{len(pairs[:size]):,} | {done.seconds:.1f} s | {done.memory * 1024:.0f} MB"
            print(f"| {command[0]} | {cells} |")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("corpus", choices=TARGETS)
    parser.add_argument("--speed", action="store_true")
    given = parser.parse_args()
    work, target = given.work, TARGETS[given.corpus]
    rest, pairs = {"europarl": europarl, "software": software}[given.corpus](given.data)
    work.mkdir(parents=True, exist_ok=True)
    train, held = written(work / "train", rest, target), written(work / "held", pairs, target)
    is_new = not (work / "checked.db").exists()
    with (
        Lexicon(work / "checked.db", reviewer="script") as lexicon,
        Lexicon(work / "aligned.db") as aligned,
    ):
        if is_new:
            lexicon.build(train, lang="en", to=target)
            approve(lexicon)
            aligned.ingest(train, lang="en", to=target)
            aligned.ingest(held, lang="en", to=target, name="held")
        print_catches(lexicon, cases_in(lexicon, aligned, pairs, target))
    if given.speed:
        print_speeds(work, rest, target)


if __name__ == "__main__":
    main()
