"""Work out what newly read files replace, what they add, and what to tell the user."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import compress, count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lexbuilder.errors import InputError
from lexbuilder.formats import files
from lexbuilder.ingest import editions, word_links
from lexbuilder.ingest.storage import Addition, CorpusUpdate, Remaining
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods import addresses
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.raw_text import RawCorpus, RawText
from lexbuilder.records.results import Ingested, PairCounts, Replaced, Stretch
from lexbuilder.records.settings import IngestSettings

_MOST_MISALIGNED = 0.95


class Read(NamedTuple):
    """`files` are those of the source side, and `details` are to be recorded with the run."""

    raw: RawCorpus
    files: list[str]
    foreign: list[Stretch]
    pairs: PairCounts | None
    details: dict[str, Any]
    one_sided: list[Stretch]


def prepare(
    workspace: Workspace,
    update: CorpusUpdate,
    read: Read,
    paths: Sequence[str],
    settings: IngestSettings,
) -> tuple[Addition | None, Ingested]:
    """Work out what the files replace and what they add. Nothing is written."""
    raw, source = read.raw, read.raw.sides[0]
    # The name of a folder covers all that is in it, so files that have left it go too.
    is_folder = len(paths) == 1 and Path(paths[0]).is_dir()
    covering = settings.name or (_default_name(paths) if is_folder else None)
    was_known = _known_pairs(update.remaining(source.language), raw)
    replaced = []
    for corpus, gone in list(editions.outdated_files(update, raw, covering)):
        update.drop(corpus, gone)
        replaced.append(
            Replaced(corpus.name, [*compress(update.files(corpus), gone)], bool(gone.all()))
        )

    others = update.remaining(source.language)
    keys = addresses.paragraph_keys(source.types.spellings, source.tokens, source.starts)
    layout = addresses.Layout(np.diff(source.starts), source.file, raw.pairs)
    own = addresses.assign(keys, layout, [(one.layout, one.addresses) for one in others])
    counted = addresses.first_holders([*(one.addresses for one in others), own])[-1]
    is_news = ~_known_pairs(others, raw) if read.pairs else counted
    is_whole_edition = any(one.whole for one in replaced)
    kept = (np.bincount(source.file, is_news) > 0)[source.file] | is_whole_edition
    skipped = _skipped(read, own, kept, others)
    wrong = np.zeros(len(kept), bool)
    added = None
    if kept.any():
        name = _free_name(settings.name, paths, replaced, {one.name for one in update.staying})
        raw = raw.only(kept)
        sides = update.count(raw, own[kept], counted[kept])
        raw = raw._replace(sides=[side.raw for side in sides])
        if read.pairs and not raw.links:
            languages = [side.language for side in raw.sides]
            earlier = [one for one in update.staying if one.languages == languages]
            texts = [side.text for side in sides]
            links, wrong[kept] = word_links.align(workspace, texts, raw.pairs, earlier)
            raw = raw._replace(links=links)
            if wrong[kept].mean() > _MOST_MISALIGNED:
                first = _runs(source, wrong)[0]
                raise InputError(
                    f"{first.file}: from line {first.line} on, the two sides do not translate each "
                    "other. Check that they are the same text, and match line for line."
                )
        added = Addition(name, raw, sides, _run_settings(name, settings, read.details))
    pairs = read.pairs and replace(
        read.pairs,
        added=int((~was_known & ~wrong).sum()),
        repeated=read.pairs.repeated + int((was_known & ~wrong).sum()),
        misaligned=int(wrong.sum()),
    )
    copies = int((kept & ~counted).sum())
    return added, Ingested(
        None, skipped, pairs, copies, replaced, read.foreign, _runs(source, wrong), read.one_sided
    )


def _known_pairs(stored: list[Remaining], raw: RawCorpus) -> Flags:
    languages = [side.language for side in raw.sides]
    known = [one.layout.pair for one in stored if one.corpus.languages == languages]
    return np.isin(raw.pairs, np.concatenate([np.empty(0, np.int64), *known]))


def _skipped(read: Read, own: Ints, kept: Flags, others: list[Remaining]) -> dict[str, str]:
    """The reason for each file that adds nothing."""
    source, foreign = read.raw.sides[0], {one.file for one in read.foreign}
    names, firsts = list(source.digests), np.unique(source.file, return_index=True)[1]
    skipped = {
        name: "it is in another language" if name in foreign else "no text in it"
        for name in map(files.display_name, read.files)
        if name not in source.digests
    }
    left = firsts[~kept[firsts]]
    holders = (
        dict(zip(own[kept].tolist(), source.file[kept].tolist(), strict=True)) if len(left) else {}
    )
    reasons = {
        key: f"the same text as {names[holders[key]]}"
        for key in own[left].tolist()
        if key in holders
    }
    for one in reversed(others):
        held = own[left][np.isin(own[left], one.addresses)].tolist()
        reasons |= dict.fromkeys(held, f"already in corpus {one.corpus.name!r}")
    for row in left.tolist():
        skipped[names[source.file[row]]] = reasons.get(own[row], "")
    return dict.fromkeys(skipped, "it has no new pairs") if read.pairs else skipped


def _runs(text: RawText, flagged: Flags) -> list[Stretch]:
    names = list(text.digests)
    goes_on = np.append(False, flagged[:-1] & (np.diff(text.file) == 0))
    firsts = np.flatnonzero(flagged & ~goes_on)
    sizes = np.add.reduceat(flagged, firsts, dtype=np.int64)
    return [
        Stretch(names[text.file[row]], int(text.lines[row]), size)
        for row, size in zip(firsts.tolist(), sizes.tolist(), strict=True)
    ]


def _run_settings(name: str, settings: IngestSettings, details: dict[str, Any]) -> dict[str, Any]:
    lists = {"function_words": settings.function_words, "lemmas": settings.lemmas}
    given = {key: value for key, value in (asdict(settings.layout) | lists).items() if value}
    stored = {"name": name, "encoding": settings.encoding, **details}
    return stored | {key: files.display_name(value) for key, value in given.items()}


def _free_name(
    name: str | None, paths: Sequence[str], replaced: list[Replaced], taken: set[str]
) -> str:
    """The name asked for, or that of the earlier edition, or else the default."""
    if name in taken:
        raise InputError(
            f"There is a corpus {name!r} already, with other text. Choose another --name."
        )
    stem = name or next((one.corpus for one in replaced if one.whole), _default_name(paths))
    choices = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(choice for choice in choices if choice not in taken)


def _default_name(paths: Sequence[str]) -> str:
    """The first file's, or that of a folder which holds them all."""
    stem = files.uncompressed_path(paths[0]).stem
    if paths[0] != files.STDIN:
        first = Path(paths[0]).resolve()
        one_stem = all(files.uncompressed_path(path).stem == stem for path in paths)
        one_folder = all(Path(path).resolve().parent == first.parent for path in paths)
        if one_folder and not one_stem and first.parent != Path.cwd():
            stem = first.parent.name
        elif first.is_dir():
            stem = first.name
    return files.display_name(stem) or "corpus"
