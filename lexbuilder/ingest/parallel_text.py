"""Read parallel files into two texts in memory, segment for segment. No database is touched."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from lexbuilder.errors import InputError
from lexbuilder.formats import files
from lexbuilder.formats.memories.units import Flaw
from lexbuilder.formats.parallel import pharaoh
from lexbuilder.formats.parallel.bitext import Bitext
from lexbuilder.formats.parallel.inputs import Input
from lexbuilder.formats.parallel.pairs import GivenLinks, Pair
from lexbuilder.ingest import word_links
from lexbuilder.ingest.text_builder import (
    BATCH_CHARACTERS,
    TextBuilder,
    Tokenised,
    tokenise,
    wrong_language,
)
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.progress import Advance
from lexbuilder.records.paragraph import Paragraph
from lexbuilder.records.raw_text import RawCorpus
from lexbuilder.records.results import Stretch
from lexbuilder.text.language import Language
from lexbuilder.text.segments import tidy

# Links hold their positions in 16 bits.
MAX_PAIR_TOKENS = 50_000


class _Numbered(NamedTuple):
    key: int
    document: int
    pair: Pair


@dataclass
class PairReader:
    """Keeps each pair that is whole and translated, once. `dropped` counts the others by cause.

    `one_sided` says where a side is empty and the other is not, which often marks a slip, and
    `damaged` where a unit has a character that its format forbids.
    """

    bitext: Bitext
    dropped: Counter[str] = field(default_factory=Counter)
    one_sided: list[Stretch] = field(default_factory=list)
    damaged: list[Stretch] = field(default_factory=list)
    _seen: set[int] = field(default_factory=set)

    def distinct_pairs(self) -> Iterator[tuple[int, Pair]]:
        """Each with its hash."""
        for given in self.bitext.inputs:
            yield from self._distinct(given, self.bitext.pairs(given))

    def read(
        self, alignments: str | None, encoding: str, workspace: Workspace
    ) -> tuple[RawCorpus, list[Stretch]]:
        """The pairs with any `alignments` of the user's, and the stretches in other languages."""
        inputs, direction = self.bitext.inputs, self.bitext.direction
        paths = list({file for given in inputs for file in (given.source_file, given.target_file)})
        languages = [Language(direction.source), Language(direction.target)]
        builders = [TextBuilder(language, workspace) for language in languages]
        hashes: list[int] = []
        links: list[GivenLinks] = []
        with workspace.progress.step("Reading", files.total_bytes(paths)) as advance:
            for sides, kept in workspace.workers.spread(
                partial(_tokenise, languages), self._batches(alignments, encoding, advance)
            ):
                for builder, side in zip(builders, sides, strict=True):
                    builder.add(side)
                hashes += [key for key, _ in kept]
                links += [own for _, own in kept if own]
        names = files.some_of([files.display_name(given.source_file) for given in inputs])
        _check_languages(names, builders)
        if not hashes:
            causes = ", ".join(f"{n:,} {why.replace('_', ' ')}" for why, n in self.dropped.items())
            raise InputError(
                f"{names}: no pair has text on both sides that differs and is finished"
                f"{causes and f' ({causes})'}. Check the file."
            )
        self.dropped["foreign"] = len(self._seen) - len(hashes)
        # Pairs are known by their own hashes, so the files need no digests.
        source, target = (
            builder.assemble({batch.file: "" for batch in builder.batches}) for builder in builders
        )
        given = word_links.adopt(links, source, target) if alignments else None
        foreign = [stretch for builder in builders for stretch in builder.foreign]
        return RawCorpus([source, target], np.array(hashes), given), foreign

    def _batches(
        self, alignments: str | None, encoding: str, advance: Advance
    ) -> Iterator[tuple[list[str], list[_Numbered]]]:
        """Each with the names of its two files. A unit with an id is a document."""
        link_lines = files.read_lines(alignments, encoding) if alignments else iter([])
        for given in self.bitext.inputs:
            names = [files.display_name(file) for file in (given.source_file, given.target_file)]
            pairs = self.bitext.pairs(given, advance)
            if alignments:
                pairs = pharaoh.with_links(pairs, link_lines, alignments)
            batch, size, document, unit = [], 0, 0, None
            for key, pair in self._distinct(given, pairs):
                document, unit = document + (pair.unit != unit), pair.unit
                batch.append(_Numbered(key, document, pair))
                size += len(pair.source)
                if size >= BATCH_CHARACTERS:
                    yield names, batch
                    batch, size = [], 0
            if batch:
                yield names, batch
        if alignments and any(line.strip() for line in link_lines):
            raise InputError(f"{alignments}: it goes on past the text. Give it one line a pair.")

    def _distinct(self, given: Input, pairs: Iterator[Pair]) -> Iterator[tuple[int, Pair]]:
        lacking = None
        for pair in pairs:
            if pair.flaw:
                self.dropped[pair.flaw.value] += 1
                self.damaged += [Stretch(pair.file, pair.line, 1)] * (pair.flaw == Flaw.DAMAGED)
                continue
            # A file's own tokens must still join up to its text.
            source = pair.source if pair.tokens[0] else tidy(pair.source, pair.target)
            target = pair.target if pair.tokens[1] else tidy(pair.target, pair.source)
            digest = hashlib.blake2b(f"{source}\n{target}".encode(), digest_size=8).digest()
            key = int.from_bytes(digest, "little", signed=True)
            before, lacking = lacking, None
            if bool(source) != bool(target):
                lacking = files.display_name(given.target_file if source else given.source_file)
                run = self.one_sided.pop() if lacking == before else Stretch(lacking, pair.line, 0)
                self.one_sided.append(replace(run, segments=run.segments + 1))
            if not (source and target):
                self.dropped["empty"] += 1
            elif source == target:
                self.dropped["untranslated"] += 1
            elif key in self._seen:
                self.dropped["repeated"] += 1
            else:
                self._seen.add(key)
                yield key, pair._replace(source=source, target=target)


def _tokenise(
    languages: list[Language], work: tuple[list[str], list[_Numbered]]
) -> tuple[list[Tokenised], list[tuple[int, GivenLinks | None]]]:
    """Both sides, and the hash and links of each pair that is kept."""
    names, pairs = work
    sides = []
    for side, file in enumerate(names):
        title = files.uncompressed_path(file).name
        paragraphs = [
            Paragraph(p.texts[side], p.line, document, p.unit or title, p.tokens[side])
            for _, document, p in pairs
        ]
        sides.append((languages[side], file, paragraphs))
    read, kept = tokenise(sides)
    for batch in (one.batch for one in read):
        for line in batch.lines[batch.lengths > MAX_PAIR_TOKENS].tolist():
            raise InputError(
                f"{batch.file}, line {line}: a segment has over {MAX_PAIR_TOKENS:,} tokens. "
                "Align the text by paragraphs or sentences."
            )
    return read, [(one.key, one.pair.links) for one in compress(pairs, kept)]


def _check_languages(names: str, builders: list[TextBuilder]) -> None:
    source, target = (builder.language for builder in builders)
    first, second = (builder.true_language() for builder in builders)
    if (first, second) == (target.base, source.base):
        raise InputError(
            f"{names}: its first side is in {target.code!r}, and the second in {source.code!r}. "
            "Put the source first, or head the columns with their languages."
        )
    if first:
        raise wrong_language(f"{names}: its source", first, "--lang", source)
    if second:
        raise wrong_language(f"{names}: its translation", second, "--to", target)
