"""The commands that read a lexicon."""

from collections import Counter
from typing import Annotated

from typer import Argument, Context, Option

from lexbuilder.cli import entry_views, status_views
from lexbuilder.cli import options as o
from lexbuilder.cli.filters import filtered
from lexbuilder.cli.output import hint, print_json, print_json_array, print_table
from lexbuilder.records.filters import Filters
from lexbuilder.records.results import Order
from lexbuilder.records.settings import DEFAULT_SPACE, PHRASES_SHOWN, Metric

_ENTRIES_SHOWN = 50


def show(
    context: Context,
    word: o.Word,
    examples: Annotated[int, Option(min=0, help="Examples for each sense, up to 5.")] = 3,
    phrases: Annotated[
        int, Option(min=0, help="How many of its terms and expressions; 0 for all.")
    ] = PHRASES_SHOWN,
    experiment: o.Experiment = None,
    lang: o.Lang = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Show a word's senses, and the terms that contain it.

    Example: lexbuilder show bank
    """
    with o.opened(context, db) as lexicon:
        entry = lexicon.entry(word, lang=lang, phrases=phrases or None, experiment=experiment)
    if json:
        return print_json(entry)
    entry_views.print_entry(entry, examples)
    if word.isalpha() and word.casefold() not in (entry.word.casefold(), entry.headword.casefold()):
        own = f"For its own entry: `lexbuilder induce {word}`."
        hint(f"\n{word!r} counts as {entry.headword!r}. {own}")
    return None


@filtered
def list_entries(
    context: Context,
    filters: Filters,
    order: Annotated[
        Order | None,
        Option(
            "--sort", help="The order. Default: frequency, or at-stake with --translations-differ."
        ),
    ] = None,
    limit: Annotated[
        int | None,
        Option("--limit", "-n", help=f"0 for all. Default: {_ENTRIES_SHOWN}, or all with --json."),
    ] = None,
    experiment: o.Experiment = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """List entries by filter.

    Example: lexbuilder list --multiword --sort termhood
    """
    cut_short = limit is None and not json
    with o.opened(context, db) as lexicon:
        entries = lexicon.entries(
            order=order,
            limit=_ENTRIES_SHOWN if cut_short else limit or None,
            experiment=experiment,
            **filters,
        )
    if json:
        return print_json_array(entries)
    if not entries:
        return hint("No entry matches. `lexbuilder status` tells what has been built.")
    entry_views.print_summaries(entries, filters["translations_differ"])
    if cut_short and len(entries) == _ENTRIES_SHOWN:
        hint(f"These are the first {_ENTRIES_SHOWN}. For all: --limit 0.")
    return hint("Next: `lexbuilder show WORD`, or `lexbuilder review` with the same filters.")


def status(context: Context, db: o.Db = None, json: o.Json = False) -> None:
    """Show what has been built, and what is out of date.

    Example: lexbuilder status
    """
    with o.opened(context, db) as lexicon:
        found = lexicon.status()
    (print_json if json else status_views.print_status)(found)


def associates(
    context: Context,
    word: o.Word,
    limit: o.Limit = 20,
    lang: o.Lang = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """List the words that typically stand beside a word.

    Example: lexbuilder associates palm
    """
    with o.opened(context, db) as lexicon:
        found = lexicon.associates(word, lang=lang, limit=limit or None)
    if json:
        return print_json(found)
    return print_table(["word", "score", "count"], [(a.word, a.score, a.count) for a in found])


def similar(
    context: Context,
    word: o.Word,
    metric: o.Metric = Metric.COSINE,
    space: o.Space = DEFAULT_SPACE,
    limit: o.Limit = 20,
    lang: o.Lang = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """List the words that occur in contexts like a word's.

    Example: lexbuilder similar palm --space rapp --metric city-block
    """
    with o.opened(context, db) as lexicon:
        found = lexicon.similar(word, lang=lang, space=space, metric=metric, limit=limit or None)
    if json:
        return print_json(found)
    return print_table(["word", "similarity"], [(s.word, s.score) for s in found])


def descriptors(
    context: Context,
    word: o.Word,
    space: o.MethodSpace = None,
    limit: o.Limit = 10,
    lang: o.Lang = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Rank Rapp's descriptor pairs for a word's two main senses.

    Example: lexbuilder descriptors bass
    """
    with o.opened(context, db) as lexicon:
        pairs = lexicon.descriptors(word, lang=lang, space=space, limit=limit or None)
    if json:
        return print_json(pairs)
    rows = [(rank, p.first_word, p.second_word, p.score) for rank, p in enumerate(pairs, 1)]
    return print_table(["rank", "first", "second", "score"], rows)


def concordance(
    context: Context,
    word: o.Word,
    sense: Annotated[str | None, Option(metavar="ID", help="Only this sense's lines.")] = None,
    like: Annotated[
        str | None,
        Option(metavar="SENTENCE", help="Only lines that use the word as this sentence does."),
    ] = None,
    translation: Annotated[
        str | None, Option(metavar="TEXT", help="Only lines where the word has this translation.")
    ] = None,
    to: Annotated[str | None, Option(help="Show only this language's translations.")] = None,
    limit: o.Limit = 20,
    lang: o.Lang = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Show a word's sentences and their translations.

    Example: lexbuilder concordance bank --like "They fished from the bank of the river."
    """
    with o.opened(context, db) as lexicon:
        lines = lexicon.concordance(
            word,
            lang=lang,
            sense=sense,
            like=like,
            translation=translation,
            to=to,
            limit=limit or None,
        )
    (print_json_array if json else entry_views.print_lines)(lines)
    if not lines:
        hint("No line matches. `lexbuilder show WORD` lists its senses and translations.")


def sql(
    context: Context,
    query: Annotated[str, Argument(help="One SELECT statement.")],
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Run a read-only SQL query.

    Views: word_counts, pair_counts, word_vectors, descriptor_pairs, sense_inventory,
    sense_descriptors, sense_examples, sense_translations, translation_examples,
    approved_lexicon, review_history, context_clusters and runs. To see a view's columns,
    run "SELECT * FROM sense_inventory LIMIT 1".

    Example: lexbuilder sql "SELECT label, share FROM sense_inventory WHERE word = 'bank'"
    """
    with o.opened(context, db) as lexicon, lexicon.stream_sql(query) as (columns, rows):
        if json:
            keys = _distinct(columns)
            print_json_array(dict(zip(keys, row, strict=True)) for row in rows)
        else:
            print_table(columns, rows)


def _distinct(columns: list[str]) -> list[str]:
    """A join can repeat a name, and a JSON object cannot."""
    seen: Counter[str] = Counter()
    keys = []
    for column in columns:
        seen[column] += 1
        keys.append(column if seen[column] == 1 else f"{column}:{seen[column]}")
    return keys
