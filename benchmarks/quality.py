"""Print the tables of docs/results.md.

    python benchmarks/quality.py DATA WORK

DATA holds wikipedia-en/ and gold/. WORK is a folder for the databases. It takes about half an
hour on two cores, and needs the `encoder` extra.
"""

import sys
from pathlib import Path
from statistics import fmean

from corpora import built, read_tsv, wikipedia_sample

from lexbuilder import Kind
from lexbuilder.records.results import Basis
from lexbuilder.records.settings import InduceSettings
from lexbuilder.stages import induce
from lexbuilder.stages.entry_words import frequent_headwords

METHODS = {
    "`auto`": {},
    "`auto --granularity 0.7`": {"granularity": 0.7},
    "`--encoder auto`": {"encoder": "auto"},
    "`rapp`": {"method": "rapp"},
    "`schutze`": {"method": "schutze"},
}
SEEDS = 5
COLUMNS = {
    "Adjusted Rand": ".2f",
    "Accuracy": ".2f",
    "Senses": ".1f",
    "Left whole": ".0%",
    "SemCor": ".1f",
    "Pseudowords": ".1%",
    "Confidence": ".2f",
}


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def lemmas_in(lexicon, words):
    """Those that the corpus has as words. Each is asked for, however rare."""
    known = {word for (word,) in lexicon.sql("SELECT word FROM word_counts").rows}
    return sorted(known & set(words))


def add_terms(lexicon):
    """Make the multiword entries that `build` would, since they take their words' uses away."""
    workspace = lexicon._workspace()
    language, settings = workspace.language(None), InduceSettings()
    if not lexicon.sql("SELECT 1 FROM sense_inventory LIMIT 1").rows:
        terms = [h for h in frequent_headwords(workspace, language) if h.basis == Basis.PHRASE]
        induce._run(workspace, language, settings, None, [], terms, [], whole=False)


def score_method(lexicon, gold, options, with_semcor):
    """One run's value for each of COLUMNS, or None."""
    plain = lemmas_in(lexicon, (gold / "single-sense.txt").read_text().split())
    files = [gold / "coarsewsd.tsv", *[gold / "semcor.tsv"] * with_semcor]
    labelled = [line["word"] for file in files for line in read_tsv(file)]
    name = repr(options)
    lexicon.induce(lemmas_in(lexicon, labelled + plain), experiment=name, **options)
    coarse, *semcor = (lexicon.evaluate_senses(file, experiment=name) for file in files)
    entries = [lexicon.entry(word, experiment=name) for word in plain]
    return [
        coarse.mean.adjusted_rand,
        coarse.mean.accuracy,
        coarse.mean.senses,
        fmean(sum(s.kind == Kind.WORD for s in entry.senses) == 1 for entry in entries),
        100 * semcor[0].weighted.b_cubed if semcor else None,
        lexicon.evaluate_pseudowords(**options).accuracy if with_semcor else None,
        coarse.confidence_correlation,
    ]


def mean_and_range(values, style):
    if not (values := [value for value in values if value is not None]):
        return ""
    spread = f" ({min(values):{style}}–{max(values):{style}})" if len(values) > 1 else ""
    return f"{fmean(values):{style}}{spread}"


def senses_table(lexicons, gold):
    header("Words", "Method", *COLUMNS)
    for size, lexicon in lexicons.items():
        for name, options in METHODS.items():
            if size == "65M" or name in ("`auto`", "`--encoder auto`"):
                seeds = range(SEEDS if name == "`auto`" else 1)
                # The encoder would take an hour over SemCor's thousand words.
                with_semcor = "encoder" not in options
                runs = [
                    score_method(lexicon, gold, options | {"seed": seed}, with_semcor and not seed)
                    for seed in seeds
                ]
                row(size, name, *map(mean_and_range, zip(*runs, strict=True), COLUMNS.values()))


def schutze_table(lexicon):
    header("Features", "SVD", "2 clusters", "10 clusters")
    for features in ("local", "chi-square", "global"):
        for svd in (False, True):
            options = {"method": "schutze", "features": features, "svd": svd, "count": 20}
            scores = [lexicon.evaluate_pseudowords(senses=k, **options) for k in (2, 10)]
            row(features, "yes" if svd else "no", *(f"{s.accuracy:.1%}" for s in scores))
    print(f"\nAlways the commoner half: {scores[0].baseline:.1%}")


def labels(lexicon, word, experiment):
    senses = lexicon.entry(word, experiment=experiment).senses
    return "; ".join(sense.label for sense in senses if sense.kind == Kind.WORD)


def yarowsky_table(lexicon, gold):
    lines = read_tsv(gold / "yarowsky.tsv")
    lexicon.induce([line["word"] for line in lines])
    lexicon.induce([line["word"] for line in lines], granularity=0.7, experiment="fine")
    header("Word", "Senses sought", "`rapp`", "`auto`", "`auto --granularity 0.7`")
    for line in lines:
        [pair] = lexicon.descriptors(line["word"], limit=1)
        row(
            line["word"],
            f"{line['sense_1']} / {line['sense_2']}",
            f"{pair.first_word} / {pair.second_word}",
            *(labels(lexicon, line["word"], cut) for cut in (None, "fine")),
        )


def similarity_table(lexicons, gold):
    files = sorted((gold / "similarity").glob("*.tsv"))
    header("Words", "Space", *(file.stem for file in files))
    for size, space in [("65M", "default"), ("65M", "rapp"), ("8M", "default"), ("1M", "default")]:
        scores = [lexicons[size].evaluate_similarity(file, space=space) for file in files]
        row(size, space, *(f"{s.spearman:.3f} ({s.scored / s.pairs:.0%})" for s in scores))


def main(data, work):
    work.mkdir(parents=True, exist_ok=True)
    lexicons = {
        "65M": built(work / "65m.db", data / "wikipedia-en"),
        "8M": built(work / "8m.db", data / "wikipedia-en/part-1.txt.zst"),
        "1M": built(work / "1m.db", wikipedia_sample(data, work, 1, 1_000_000)),
    }
    gold = data / "gold"
    for lexicon in lexicons.values():
        add_terms(lexicon)
    yarowsky_table(lexicons["65M"], gold)
    senses_table(lexicons, gold)
    schutze_table(lexicons["65M"])
    similarity_table(lexicons, gold)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
