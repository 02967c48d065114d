"""Read parallel files into two texts in memory, segment for segment. No database is touched."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from lexbuilder.errors import InputError
from lexbuilder.formats import files, parallel
from lexbuilder.formats.parallel import GivenLinks, Input, Pair
from lexbuilder.progress import Advance, Progress
from lexbuilder.records.arrays import Ints
from lexbuilder.records.paragraph import Paragraph
from lexbuilder.records.reading import ReadText
from lexbuilder.records.results import PairCounts
from lexbuilder.stages.direction import Direction
from lexbuilder.stages.text_building import BATCH_CHARACTERS, Batch, TextBuilder, some_of, tokenise
from lexbuilder.text.language import Language
from lexbuilder.text.segments import tidy
from lexbuilder.text.tokens import Cut
from lexbuilder.workers import Workers

_SPELLINGS_JUDGED = 100


def check_sides(source: ReadText, target: ReadText) -> None:
    """Refuse sides whose commonest words are each other's function words rather than their own."""
    languages = Language(source.language), Language(target.language)

    def listed(side: ReadText, language: Language) -> int:
        common = map(language.lower, side.text.vocabulary.spellings[:_SPELLINGS_JUDGED])
        return len(language.listed_function_words.forms.intersection(common))

    if all(
        listed(side, other) > 2 * listed(side, own) + 3
        for side, own, other in [(source, *languages), (target, *languages[::-1])]
    ):
        raise InputError(
            f"{some_of(list(source.digests))}: its first side is in {target.language!r}, and the "
            f"second in {source.language!r}. Put the source first, or head the columns with "
            "their languages."
        )


@dataclass
class PairReader:
    """Keeps each pair that is whole, translated and new. `known` holds earlier pairs' hashes."""

    direction: Direction
    encoding: str
    known: Ints
    hashes: list[int] = field(default_factory=list)
    links: list[GivenLinks] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    _dropped: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self._seen = set(self.known.tolist())

    def new_pairs(self, given: Input) -> Iterator[Pair]:
        return self._new(self._pairs(given, lambda amount: None))

    @property
    def counts(self) -> PairCounts:
        dropped = (self._dropped[cause] for cause in ("empty", "untranslated", "repeated"))
        return PairCounts(len(self.hashes), *dropped)

    def read(
        self,
        inputs: list[Input],
        alignments: str | None,
        builders: list[TextBuilder],
        workers: Workers,
        progress: Progress,
    ) -> list[ReadText]:
        """The source text and the target text, or neither if no pair is new."""
        paths = list({file for given in inputs for file in (given.source_file, given.target_file)})
        with progress.step("Reading", files.total_bytes(paths)) as advance:
            work = partial(_tokenise, [builder.language for builder in builders])
            for sides in workers.spread(work, self._batches(inputs, alignments, advance)):
                for builder, side in zip(builders, sides, strict=True):
                    builder.add(*side)
        if not self.hashes and not self._dropped["repeated"]:
            names = some_of([files.display_name(given.source_file) for given in inputs])
            raise InputError(
                f"{names}: no pair has text on both sides that differs. Check the file."
            )
        # Pairs are known by their own hashes, so the files need no digests.
        with progress.step("Lemmatising"):
            return [
                builder.assemble({batch.file: "" for batch in builder.batches})
                for builder in builders
                if builder.batches
            ]

    def _batches(
        self, inputs: list[Input], alignments: str | None, advance: Advance
    ) -> Iterator[tuple[Input, list[tuple[int, Pair]]]]:
        """Each pair comes with its document's number. A unit with an id is a document."""
        link_lines = files.read_lines(alignments, self.encoding) if alignments else iter([])
        for given in inputs:
            pairs = self._pairs(given, advance)
            if alignments:
                pairs = parallel.with_links(pairs, link_lines, alignments)
            batch, size, document, unit, before = [], 0, 0, None, len(self.hashes)
            for pair in self._new(pairs):
                document, unit = document + (pair.unit != unit), pair.unit
                batch.append((document, pair))
                size += len(pair.source)
                if size >= BATCH_CHARACTERS:
                    yield given, batch
                    batch, size = [], 0
            if batch:
                yield given, batch
            if len(self.hashes) == before:
                self.skipped[files.display_name(given.source_file)] = "it has no new pairs"
        if alignments and any(line.strip() for line in link_lines):
            raise InputError(f"{alignments}: it goes on past the text. Give it one line a pair.")

    def _pairs(self, given: Input, advance: Advance) -> Iterator[Pair]:
        if given.is_tmx:
            tags = self.direction.tags[given.source_file]
            return parallel.tmx_pairs(given.source_file, *tags, advance)
        codes = self.direction.source.code, self.direction.target.code
        return parallel.text_pairs(given, *codes, self.encoding, advance)

    def _new(self, pairs: Iterator[Pair]) -> Iterator[Pair]:
        for pair in pairs:
            # A file's own tokens must still join up to its text.
            source = pair.source if pair.tokens[0] else tidy(pair.source, pair.target)
            target = pair.target if pair.tokens[1] else tidy(pair.target, pair.source)
            digest = hashlib.blake2b(f"{source}\n{target}".encode(), digest_size=8).digest()
            key = int.from_bytes(digest, "little", signed=True)
            if not (source and target):
                self._dropped["empty"] += 1
            elif source == target:
                self._dropped["untranslated"] += 1
            elif key in self._seen:
                self._dropped["repeated"] += 1
            else:
                self._seen.add(key)
                self.hashes.append(key)
                if pair.links is not None:
                    self.links.append(pair.links)
                yield pair._replace(source=source, target=target)


def _tokenise(
    languages: list[Language], work: tuple[Input, list[tuple[int, Pair]]]
) -> list[tuple[Batch, Cut]]:
    given, pairs = work
    sides = []
    for side, language in enumerate(languages):
        file = given.target_file if side else given.source_file
        title = files.uncompressed_path(file).name
        paragraphs = [
            Paragraph(p.texts[side], p.line, document, p.unit or title, p.tokens[side])
            for document, p in pairs
        ]
        sides.append(tokenise(language, files.display_name(file), paragraphs))
    return sides
