"""The commands that run the stages."""

import os
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Context, Option

from lexbuilder.cli import entry_views, status_views
from lexbuilder.cli import options as o
from lexbuilder.cli.output import counted, hint, print_json
from lexbuilder.lexicon.base import DATABASE_VARIABLE
from lexbuilder.records.results import (
    Built,
    EntrySummary,
    Induced,
    Ingested,
    Order,
    ReviewStatus,
    Space,
    Stretch,
    Translated,
)
from lexbuilder.records.settings import DEFAULT_SPACE, Features, Method, Weighting

if TYPE_CHECKING:
    from lexbuilder.lexicon import Lexicon

DEMO_DATABASE = "demo.db"
DEMO_WORD = "seal"
_FILES_HELP = "Text, documents, memories or tables; folders or zip archives; - for stdin."
_FIRST_SHOWN = 8
_SKIPPED_SHOWN = 10
_STRETCHES_SHOWN = 5


def demo(context: Context, db: o.Db = None, json: o.Json = False) -> None:
    """Build the bundled sample, and show what it gives.

    Unless a database is named, it goes in demo.db, away from your own lexicon.

    Example: lexbuilder demo
    """
    named = db or context.obj or os.environ.get(DATABASE_VARIABLE)
    with o.opened(context, named or DEMO_DATABASE) as lexicon:
        hint("Building the sample. The first run takes longer, while some code is compiled.")
        lexicon.build_demo()
        entry = lexicon.entry(DEMO_WORD)
        first = lexicon.entries(order=Order.USEFUL, limit=_FIRST_SHOWN, status="proposed")
    if json:
        return print_json(entry)
    entry_views.print_first(first)
    print(f"\nOne of them in full, as `lexbuilder show {DEMO_WORD}` prints it:\n")
    entry_views.print_entry(entry, examples=2)
    where = "" if named else f" --db {DEMO_DATABASE}"
    return hint(
        f"\nTry `lexbuilder serve{where}`, or `lexbuilder list --multiword --sort termhood{where}`."
        "\nFor your own memory: `lexbuilder build memory.tmx`. For text, add `--lang en`."
    )


def build(
    context: Context,
    files: Annotated[list[str] | None, Argument(help=_FILES_HELP)] = None,
    lang: o.Lang = None,
    to: o.ParallelTo = None,
    name: o.Name = None,
    encoding: o.Encoding = "utf-8",
    alignments: o.Alignments = None,
    format: o.CorpusFormat = None,
    columns: o.Columns = None,
    text_key: o.TextKey = None,
    function_words: o.FunctionWords = None,
    lemmas: o.Lemmas = None,
    granularity: o.LastGranularity = None,
    encoder: o.Encoder = None,
    encoder_words: Annotated[
        int | None,
        Option(help="How many common words the encoder reads. Default: as last time, or 500."),
    ] = None,
    seed: o.LastSeed = None,
    workers: o.Workers = None,
    memory: o.Memory = None,
    scheduler: o.Scheduler = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Build a lexicon from a memory or other text.

    The stages are ingest, vectors, induce and translate. With no file, it runs those that
    are out of date.

    Example: lexbuilder build memory.tmx --lang en --to fr
    """
    with o.opened(context, db, workers, scheduler, memory) as lexicon:
        built = lexicon.build(
            files or [],
            lang=lang,
            to=to,
            name=name,
            encoding=encoding,
            alignments=alignments,
            format=format,
            columns=columns,
            text_key=text_key,
            function_words=function_words,
            lemmas=lemmas,
            granularity=granularity,
            encoder=encoder,
            encoder_words=encoder_words,
            seed=seed,
        )
        since: Literal["last"] | None = "last" if lexicon.history(limit=1) else None
        first = [] if json else _first_to_review(lexicon, built, since)
    if json:
        return print_json(built)
    _print_built(built)
    entry_views.print_first(first)
    option = " --since last" * bool(since)
    return hint(
        f"\nNext: `lexbuilder list --sort useful{option}`, then `review{option}` or `serve`."
    )


def _first_to_review(
    lexicon: "Lexicon", built: Built, since: Literal["last"] | None
) -> list[EntrySummary]:
    """In the language that was built last."""
    done: list[Induced | Translated] = [*built.induced, *built.translated]
    if not done:
        return []
    return lexicon.entries(
        order=Order.USEFUL,
        limit=_FIRST_SHOWN,
        lang=done[-1].language,
        to=done[-1].target_language if isinstance(done[-1], Translated) else None,
        status=ReviewStatus.PROPOSED,
        since=since,
    )


def ingest(
    context: Context,
    files: Annotated[list[str] | None, Argument(help=_FILES_HELP)] = None,
    lang: o.Lang = None,
    to: o.ParallelTo = None,
    name: o.Name = None,
    encoding: o.Encoding = "utf-8",
    alignments: o.Alignments = None,
    format: o.CorpusFormat = None,
    columns: o.Columns = None,
    text_key: o.TextKey = None,
    function_words: o.FunctionWords = None,
    lemmas: o.Lemmas = None,
    workers: o.Workers = None,
    memory: o.Memory = None,
    scheduler: o.Scheduler = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Only read files in, ready for a later build.

    Example: lexbuilder ingest wiki.txt.zst --lang en --name wiki
    """
    with o.opened(context, db, workers, scheduler, memory) as lexicon:
        ingested = lexicon.ingest(
            files or [],
            lang=lang,
            to=to,
            name=name,
            encoding=encoding,
            alignments=alignments,
            format=format,
            columns=columns,
            text_key=text_key,
            function_words=function_words,
            lemmas=lemmas,
        )
    (print_json if json else _print_ingested)(ingested)
    if (ingested.corpus or function_words or lemmas) and not json:
        hint("Next: `lexbuilder build` makes the vectors and senses.")


def vectors(
    context: Context,
    weighting: Annotated[
        Weighting | None, Option(help="How counts are weighted. Default: ppmi.")
    ] = None,
    window: Annotated[
        int | None, Option(help="Content words on each side. Default: ppmi 10, count 25, else 2.")
    ] = None,
    dimensions: Annotated[
        int | None, Option(help="After SVD; 0 for no SVD. Default: up to 300, by corpus size.")
    ] = None,
    space: o.Space = DEFAULT_SPACE,
    lang: o.Lang = None,
    seed: o.Seed = 0,
    workers: o.Workers = None,
    memory: o.Memory = None,
    scheduler: o.Scheduler = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Make or replace a named space of word vectors.

    Example: lexbuilder vectors --space narrow --weighting entropy --dimensions 0
    """
    with o.opened(context, db, workers, scheduler, memory) as lexicon:
        made = lexicon.vectors(
            lang=lang,
            space=space,
            weighting=weighting,
            window=window,
            dimensions=dimensions,
            seed=seed,
        )
    (print_json if json else _print_space)(made)
    if not json:
        option = "" if space == DEFAULT_SPACE else f" --space {space}"
        hint(f"Next: `lexbuilder induce{option}`, or `lexbuilder similar WORD{option}`.")


def induce(
    context: Context,
    words: Annotated[
        list[str] | None, Argument(help="Words, inflected forms or quoted phrases. Default: all.")
    ] = None,
    method: o.Method = Method.AUTO,
    senses: Annotated[
        int | None, Option(help="How many senses. Default: auto chooses, the others find 2.")
    ] = None,
    granularity: o.LastGranularity = None,
    encoder: o.Encoder = None,
    features: o.Features = Features.GLOBAL,
    svd: o.Svd = True,
    space: o.MethodSpace = None,
    experiment: o.Experiment = None,
    lang: o.Lang = None,
    seed: o.LastSeed = None,
    workers: o.Workers = None,
    memory: o.Memory = None,
    scheduler: o.Scheduler = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Find the senses of some words, or of all.

    Example: lexbuilder induce axes "power plant" --granularity 0.6
    """
    with o.opened(context, db, workers, scheduler, memory) as lexicon:
        induced = lexicon.induce(
            words or [],
            lang=lang,
            method=method,
            senses=senses,
            granularity=granularity,
            encoder=encoder,
            space=space,
            features=features,
            svd=svd,
            experiment=experiment,
            seed=seed,
        )
    (print_json if json else _print_induced)(induced)
    if not json:
        option = f" --experiment {experiment}" if experiment else ""
        hint(f"Next: `lexbuilder show WORD{option}`.")


def translate(
    context: Context,
    words: Annotated[list[str] | None, Argument(help="Entries. Default: all.")] = None,
    to: Annotated[str | None, Option(help="Target language. Default: each.")] = None,
    lang: o.Lang = None,
    workers: o.Workers = None,
    memory: o.Memory = None,
    scheduler: o.Scheduler = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Give each sense its translations, from the parallel text.

    Example: lexbuilder translate plant --to fr
    """
    with o.opened(context, db, workers, scheduler, memory) as lexicon:
        done = lexicon.translate(words or [], lang=lang, to=to)
    if json:
        return print_json(done)
    for translated in done:
        _print_translated(translated)
    return hint("Next: `lexbuilder list --translations-differ`, or `lexbuilder tag FILE`.")


def _print_built(built: Built) -> None:
    if built.ingested:
        _print_ingested(built.ingested)
    for space in built.spaces:
        _print_space(space)
    for induced in built.induced:
        _print_induced(induced)
    for translated in built.translated:
        _print_translated(translated)
    if not (built.spaces or built.induced or built.translated):
        print("Everything is up to date.")


def _print_ingested(ingested: Ingested) -> None:
    for file, reason in list(ingested.skipped.items())[:_SKIPPED_SHOWN]:
        print(f"Skipped {file}: {reason}.")
    if len(ingested.skipped) > _SKIPPED_SHOWN:
        print(f"Skipped {len(ingested.skipped) - _SKIPPED_SHOWN:,} more; --json lists them all.")
    _print_stretches(ingested.foreign, "in another language", "paragraph")
    if pairs := ingested.pairs:
        causes = {
            "fuzzy or unconfirmed": pairs.fuzzy,
            "not to be translated": pairs.do_not_translate,
            "damaged": pairs.damaged,
            "misaligned": pairs.misaligned,
            "in another language": pairs.foreign,
        }
        others = "".join(f", {count:,} {cause}" for cause, count in causes.items() if count)
        left_out = (
            f"{pairs.empty:,} with an empty side, {pairs.untranslated:,} untranslated{others}"
        )
        if ingested.replaced:  # What the earlier edition had is repeated, but not left out.
            new = counted(pairs.added, "new pair")
            print(f"Read {new}, and {pairs.repeated:,} unchanged or repeated. Left out {left_out}.")
        else:
            kept = counted(pairs.added, "pair")
            print(f"Kept {kept}. Left out {left_out} and {pairs.repeated:,} repeated.")
        _print_stretches(ingested.damaged, "with a control character that XML forbids", "pair")
        _print_stretches(ingested.one_sided, "with text on one side only", "pair")
        _print_stretches(ingested.misaligned, "whose sides do not translate each other", "pair")
    for one in ingested.replaced:
        part = "" if one.whole else f"{', '.join(one.files[:_SKIPPED_SHOWN])} in "
        print(
            f"Replaced {part}corpus {one.corpus!r} with this new edition. Every decision is kept."
        )
    if corpus := ingested.corpus:
        sizes = f"{counted(corpus.words, 'word')} in {counted(corpus.documents, 'document')}"
        print(f"Added corpus {corpus.name!r} ({status_views.languages(corpus)}): {sizes}.")
        if ingested.copies:
            print(f"Other corpora have {ingested.copies:,} of its paragraphs, which count once.")
    else:
        print("No text was added.")


def _print_stretches(stretches: list[Stretch], cause: str, unit: str) -> None:
    """The longest, since they are the ones to mend."""
    if stretches:
        print(f"Left out {counted(sum(one.segments for one in stretches), unit)} {cause}:")
    for one in sorted(stretches, key=lambda one: -one.segments)[:_STRETCHES_SHOWN]:
        language = f" ({one.language})" if one.language else ""
        print(f"  {one.file}, from line {one.line}: {counted(one.segments, unit)}{language}")
    if len(stretches) > _STRETCHES_SHOWN:
        print(f"  and in {len(stretches) - _STRETCHES_SHOWN:,} more places; --json lists them all.")


def _print_space(space: Space) -> None:
    print(f"Made space {space.name!r} ({space.language}): {status_views.describe_space(space)}.")


def _print_induced(induced: Induced) -> None:
    where = f", in experiment {induced.experiment!r}" if induced.experiment else ""
    found = f"{counted(induced.senses, 'sense')} for {counted(induced.entries, 'entry', 'entries')}"
    print(f"Found {found} ({induced.language}){where}.")
    if induced.kept:
        print(f"The new text leaves {counted(induced.kept, 'entry', 'entries')} as before.")


def _print_translated(done: Translated) -> None:
    entries = counted(done.entries, "entry", "entries")
    found = f"{counted(done.translations, 'translation')} for {entries}"
    print(
        f"Found {found} ({done.language} to {done.target_language}). "
        f"Senses with no evidence: {done.without_evidence:,}."
    )
