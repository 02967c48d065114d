"""The commands that score a lexicon."""

from dataclasses import astuple
from typing import Annotated

from typer import Argument, Context, Option, Typer

from lexbuilder.cli import options as o
from lexbuilder.cli.output import counted, hint, print_json, print_table
from lexbuilder.errors import InputError
from lexbuilder.records.settings import DEFAULT_SPACE, GRANULARITY, Features, Method, Metric

_MEASURES = ["adjusted Rand", "accuracy", "B-cubed", "paired F", "V-measure", "senses"]
_UNKNOWN_SHOWN = 10

app = Typer(help="Score senses, translations or vectors.", no_args_is_help=True)


@app.command()
def senses(
    context: Context,
    file: Annotated[str, Argument(help="A table of word, sense, left, target, right; maybe pos.")],
    by_word: Annotated[bool, Option("--by-word", help="Also print each word's scores.")] = False,
    experiment: o.Experiment = None,
    encoding: o.Encoding = "utf-8",
    lang: o.Lang = None,
    workers: o.Workers = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Score the stored senses against labelled sentences.

    Example: lexbuilder evaluate senses labelled.tsv --by-word
    """
    with o.opened(context, db, workers) as lexicon:
        found = lexicon.evaluate_senses(file, lang=lang, experiment=experiment, encoding=encoding)
    if json:
        return print_json(found)
    if by_word:
        rows = [(w.word, w.pos, w.instances, *astuple(w.scores)) for w in found.words]
        print_table(["word", "pos", "instances", *_MEASURES], rows)
        print()
    means = {
        "mean over words": found.mean,
        "  one cluster": found.baseline_mean,
        "weighted by instances": found.weighted,
        "  one cluster ": found.baseline_weighted,
    }
    print_table(["", *_MEASURES], [(name, *astuple(scores)) for name, scores in means.items()])
    missing = sum(not word.has_entry for word in found.words)
    print(
        f"\n{counted(found.instances, 'instance')} of {counted(len(found.words), 'word')}. "
        f"Words with no entry count as one cluster: {missing:,}."
    )
    if found.confidence_correlation is not None:
        print(f"Confidence against purity: Spearman {found.confidence_correlation:.2f}.")
    return None


@app.command()
def pseudowords(
    context: Context,
    count: Annotated[int, Option(help="How many pseudowords.")] = 50,
    method: o.Method = Method.AUTO,
    senses: Annotated[int, Option(help="How many senses; 0 lets the method choose.")] = 2,
    granularity: o.Granularity = GRANULARITY,
    encoder: o.Encoder = None,
    features: o.Features = Features.GLOBAL,
    svd: o.Svd = True,
    space: o.MethodSpace = None,
    lang: o.Lang = None,
    seed: o.Seed = 0,
    workers: o.Workers = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Test a method on merged word pairs, which needs no labels.

    Example: lexbuilder evaluate pseudowords --method schutze --senses 10
    """
    with o.opened(context, db, workers) as lexicon:
        found = lexicon.evaluate_pseudowords(
            lang=lang,
            count=count,
            method=method,
            senses=senses or None,
            granularity=granularity,
            encoder=encoder,
            space=space,
            features=features,
            svd=svd,
            seed=seed,
        )
    if json:
        return print_json(found)
    header = ["first", "second", "held out", "senses", "accuracy", "baseline"]
    print_table(header, map(astuple, found.pseudowords))
    return print(
        f"\nMean accuracy {found.accuracy:.1%} on {counted(len(found.pseudowords), 'pseudoword')}; "
        f"always choosing the commoner half gives {found.baseline:.1%}."
    )


@app.command()
def similarity(
    context: Context,
    file: Annotated[str, Argument(help="A table of word1, word2 and score.")],
    metric: o.Metric = Metric.COSINE,
    space: o.Space = DEFAULT_SPACE,
    encoding: o.Encoding = "utf-8",
    lang: o.Lang = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Correlate word similarity with human scores.

    Example: lexbuilder evaluate similarity men.tsv
    """
    with o.opened(context, db) as lexicon:
        found = lexicon.evaluate_similarity(
            file, lang=lang, space=space, metric=metric, encoding=encoding
        )
    if json:
        return print_json(found)
    print(f"Spearman {found.spearman:.3f} on {found.scored:,} of {counted(found.pairs, 'pair')}.")
    return _name_unknown(found.unknown_words)


@app.command()
def synonyms(
    context: Context,
    file: Annotated[str, Argument(help="A table of word, answer, and a column for each choice.")],
    metric: o.Metric = Metric.COSINE,
    space: o.Space = DEFAULT_SPACE,
    encoding: o.Encoding = "utf-8",
    lang: o.Lang = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Answer multiple-choice synonym questions.

    Example: lexbuilder evaluate synonyms toefl.tsv --space rapp --metric city-block
    """
    with o.opened(context, db) as lexicon:
        found = lexicon.evaluate_synonyms(
            file, lang=lang, space=space, metric=metric, encoding=encoding
        )
    if json:
        return print_json(found)
    print(
        f"{found.correct:,} of {counted(found.questions, 'question')} right "
        f"({found.accuracy:.1%}); {found.questions - found.answered:,} could not be answered."
    )
    return _name_unknown(found.unknown_words)


@app.command()
def translations(
    context: Context,
    files: Annotated[
        list[str],
        Argument(help="A table of instances, then any table of answers; or parallel text."),
    ],
    held_out: Annotated[
        bool, Option("--held-out", help="The files are parallel text that was not ingested.")
    ] = False,
    to: o.To = None,
    encoding: o.Encoding = "utf-8",
    lang: o.Lang = None,
    workers: o.Workers = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Score the choice of translations, beside the commonest.

    Example: lexbuilder evaluate translations --held-out test.en test.fr
    """
    with o.opened(context, db, workers) as lexicon:
        if held_out:
            found = lexicon.evaluate_held_out(files, lang=lang, to=to, encoding=encoding)
        elif len(files) > 2:
            raise InputError("Give a table of instances and one of answers, or add --held-out.")
        else:
            found = lexicon.evaluate_translations(*files, lang=lang, to=to, encoding=encoding)
    if json:
        return print_json(found)
    scores = {"all words": found.overall, "words with a choice": found.with_choice}
    print_table(
        ["", "words", "instances", "by context", "commonest"],
        [(name, *astuple(score)) for name, score in scores.items() if score],
    )
    if found.already_seen:
        hint(f"{counted(found.already_seen, 'pair')} repeated or already ingested, and left out.")
    return None


def _name_unknown(words: list[str]) -> None:
    if words:
        shown = ", ".join(words[:_UNKNOWN_SHOWN]) + ", …" * (len(words) > _UNKNOWN_SHOWN)
        hint(f"{counted(len(words), 'word')} had no vector: {shown}")
