"""Read pairs of segments from any parallel files, folders or archives."""

from collections.abc import Container, Iterator, Sequence
from itertools import islice

from lexbuilder.errors import InputError
from lexbuilder.formats import files, jsonl, parquet
from lexbuilder.formats.detection import MEMORIES, format_of, structured_format
from lexbuilder.formats.entities import unescape
from lexbuilder.formats.files import Source, UnreadableError, display_name
from lexbuilder.formats.memories.memory import Languages, Memory
from lexbuilder.formats.memories.units import Assumed, Flaw, tag_of
from lexbuilder.formats.parallel import columns, inputs, line_aligned
from lexbuilder.formats.parallel.direction import find_direction
from lexbuilder.formats.parallel.headings import is_near
from lexbuilder.formats.parallel.inputs import Input
from lexbuilder.formats.parallel.pairs import Pair
from lexbuilder.formats.xml_stream import DAMAGED
from lexbuilder.progress import Advance
from lexbuilder.records.settings import Format, Layout


def read_pairs(
    paths: Sequence[str], lang: str | None, to: str | None, encoding: str = "utf-8"
) -> Iterator[Pair]:
    """Every pair in order, the unfinished and repeated ones too. `Bitext` tells more of them."""
    return iter(Bitext(files.find_files(paths), paths, lang, to, encoding))


def has_translated_memory(
    found: Sequence[str], named: Container[str], encoding: str, layout: Layout
) -> bool:
    """Such a file is parallel text even if the user names no target language."""
    for file in found:
        try:
            format = structured_format(file, layout)
            if format in MEMORIES and not Memory(file, format, encoding).awaits_translation():
                return True
        except UnreadableError:
            pass
        except InputError:
            if file in named:
                raise
    return False


class Bitext:
    """Parallel files with their two languages. Each pass over it streams them afresh.

    Of the `found` files, those that the user `named` must be readable. The others lay in a folder
    or an archive. `skipped` has the reason for each file or worksheet that is passed over.
    """

    def __init__(
        self,
        found: Sequence[str],
        named: Container[str],
        lang: str | None,
        to: str | None,
        encoding: str = "utf-8",
        layout: Layout | None = None,
    ) -> None:
        self._encoding, self._layout = encoding, layout or Layout()
        self._assumed = Assumed(lang, to, by_name=len(found) > 1 or not to)
        self.inputs, unread = inputs.group(found, named, (lang, to), encoding, self._layout)
        memories: dict[str, Languages] = {}
        for given in (one for one in self.inputs if one.format in MEMORIES):
            try:
                memories[given.source_file] = self._memory(given).languages()
            except InputError as error:
                if given.source_file in named and not isinstance(error, UnreadableError):
                    raise
                unread[given.source_file] = error
        self._leave_out(unread)
        # Other files may have what the memories lack.
        has_others = len(memories) < len(self.inputs)
        useful = {file: one for file, one in memories.items() if _has(one, lang) and _has(one, to)}
        self.direction = find_direction(useful or ({} if has_others else memories), lang, to)
        for file, own in memories.items():
            if code := self.direction.lacked_by(own):
                unread[file] = InputError(f"{display_name(file)}: it has no {code!r}. Check it.")
        for given in self.inputs:
            if given.source_file == given.target_file not in named and given.format not in MEMORIES:
                unread |= self._tried(given)
        self._leave_out(unread)

    def __iter__(self) -> Iterator[Pair]:
        return (pair for given in self.inputs for pair in self.pairs(given))

    def pairs(self, given: Input, advance: Advance = lambda amount: None) -> Iterator[Pair]:
        if given.source_file != given.target_file:
            return line_aligned.read(given[:2], self._encoding, self._layout, advance)
        if given.format in MEMORIES:
            return self._units(given, advance)
        return (
            pair._replace(source=unescape(pair.source), target=unescape(pair.target))
            if "&" in pair.source or "&" in pair.target
            else pair
            for pair in self._rows(given, advance)
        )

    def _leave_out(self, unread: dict[str, InputError]) -> None:
        kept = [given for given in self.inputs if given.source_file not in unread]
        if not kept:  # A file that might have been read has the more useful message.
            raise unread[self.inputs[0].source_file if self.inputs else next(iter(unread))]
        self.inputs = kept
        self.skipped = {display_name(one): files.cause_of(unread[one], one) for one in unread}

    def _tried(self, given: Input) -> dict[str, InputError]:
        """A table in a folder may be of other languages, or of no text at all."""
        try:
            list(islice(self.pairs(given), 1))
        except UnreadableError as error:
            return {given.source_file: error}
        return {}

    def _memory(self, given: Input) -> Memory:
        assert given.format
        return Memory(given.source_file, given.format, self._encoding, self._assumed)

    def _units(self, given: Input, advance: Advance) -> Iterator[Pair]:
        """Each side is the segment of its first tag that has one."""
        name = display_name(given.source_file)
        sides = self.direction.source_tags, self.direction.target_tags
        for line, unit, _, segments, flaw in self._memory(given).units(advance):
            source, target = (next(filter(None, map(segments.get, tags)), "") for tags in sides)
            if DAMAGED in source or DAMAGED in target:
                source, target = source.replace(DAMAGED, ""), target.replace(DAMAGED, "")
                flaw = flaw or Flaw.DAMAGED
            yield Pair(unescape(source), unescape(target), name, line, unit, flaw)

    def _rows(self, given: Input, advance: Advance) -> Iterator[Pair]:
        file, name, format = given.source_file, display_name(given.source_file), given.format
        codes = self.direction.source, self.direction.target
        if format == Format.SPREADSHEET:
            return columns.from_workbook(file, *codes, advance, self.skipped.__setitem__)
        if format == Format.PARQUET:
            return columns.from_records(parquet.records(file, advance), name, *codes)
        if not format:
            source = Source.open(file, self._encoding, advance)
            if (format := format_of(source, self._layout)) == Format.JSONL:
                return columns.from_records(jsonl.records(source), name, *codes)
            if format in (Format.TABLE, Format.TEXT):
                return columns.from_table(source, *codes)
        raise InputError(
            f"{name}: a file in the format {format} holds one language. "
            "Name its translation after it, or leave out --to."
        )


def _has(memory: Languages, code: str | None) -> bool:
    return not code or any(is_near(tag, tag_of(code)) for tag in memory.tags)
