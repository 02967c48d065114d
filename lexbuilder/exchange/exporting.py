"""Choose what a file is to hold, and hand it to the format's writer."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from lexbuilder.db import listing, translations
from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import sense_number
from lexbuilder.db.listing import EntryFilter
from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.formats.output import whole_file
from lexbuilder.lookup import choosing
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.exchange import (
    Exported,
    ExportSettings,
    Format,
    Languages,
    Omissions,
    Vectors,
)
from lexbuilder.records.filters import Filters
from lexbuilder.records.results import Entry, Order, ReviewStatus, Sense
from lexbuilder.text.language import Language

Writer = Callable[[BinaryIO, Iterable[Entry], Languages, Omissions], None]

SHEETS = (Format.XLSX, Format.CSV)
_BY_SUFFIX = {f".{one}": one for one in (Format.TBX, Format.TSV, Format.JSON, *SHEETS)}
_BY_SUFFIX |= {".vec": Format.WORD2VEC, ".bin": Format.WORD2VEC}


def format_of(file: str) -> Format:
    if found := _BY_SUFFIX.get(Path(file).suffix.lower()):
        return found
    raise InputError(f"{file}: its ending names no format. Give --format: {', '.join(Format)}.")


def export(workspace: Workspace, file: str, settings: ExportSettings, filters: Filters) -> Exported:
    if Path(file).resolve() in workspace.database.files():
        raise InputError(f"{file} is the database itself. Name another file.")
    if settings.format != Format.APERTIUM and (settings.pair or settings.missing_only):
        raise InputError("--pair and --missing-only belong to --format apertium.")
    if settings.format == Format.JSON:
        from lexbuilder.exchange import archiving

        return archiving.export(workspace, file, settings.include_proposed, filters)
    wanted = choosing.checked(workspace, filters)
    chosen = Chosen(wanted, settings)
    with workspace.database.reading() as connection:
        if settings.format == Format.WORD2VEC:
            from lexbuilder.exchange import vectors

            senses = [] if settings.vectors == Vectors.WORDS else list(chosen.entries(connection))
            chosen.counts[0] = vectors.export(
                workspace, connection, file, wanted, senses, settings, chosen.omitted
            )
        elif settings.format == Format.APERTIUM:
            from lexbuilder.exchange.apertium import exporting as apertium

            source = Language(wanted.language)
            both = source, workspace.require_target(source, wanted.target)
            entries = chosen.entries(connection)
            apertium.export(workspace, connection, file, entries, both, settings, chosen.omitted)
        else:
            entries, languages = chosen.entries(connection), chosen.languages(connection)
            with whole_file(file) as out:
                _writer(settings, file)(out, entries, languages, chosen.omitted)
    return Exported(file, settings.format, *chosen.counts, chosen.omitted.listed())  # type: ignore[call-arg, arg-type]


@dataclass
class Chosen:
    """`counts` are of the entries, senses and translations that have been handed on."""

    wanted: EntryFilter
    settings: ExportSettings
    omitted: Omissions = field(default_factory=Omissions)
    counts: list[int] = field(default_factory=lambda: [0, 0, 0])

    def languages(self, connection: Connection) -> Languages:
        language, target = self.wanted.language, self.wanted.target
        return Languages(
            language, [target] if target else translations.all_targets(connection, language)
        )

    def entries(self, connection: Connection) -> Iterator[Entry]:
        """They stream, in a stable order. Raises at once if there are none."""
        settings, wanted = self.settings, self.wanted
        is_sheet = settings.format in SHEETS
        if is_sheet:
            wanted = replace(wanted, translated=False)  # Translators may fill the gaps.
        elif wanted.status not in (None, *self._statuses):
            raise InputError(
                f"A lexicon holds no {wanted.status} senses. --include-proposed adds the proposed, "
                "and json and the sheets hold all."
            )
        elif not settings.include_proposed:
            wanted = replace(wanted, status=ReviewStatus.APPROVED)
        ids = listing.entry_ids(connection, wanted, Order.USEFUL if is_sheet else Order.WORD)
        examples = settings.format not in (Format.GLOSSARY, Format.WORD2VEC, Format.APERTIUM)
        aligned = settings.format in (Format.TBX, Format.DMLEX)
        found = choosing.read(connection, wanted, ids, examples, aligned)
        rest = self._counted(found if is_sheet else map(self._cut_down, found))
        if not (first := list(islice(rest, 1))):
            raise self._why_empty(connection)
        return chain(first, rest)

    @property
    def _statuses(self) -> list[ReviewStatus]:
        return [ReviewStatus.APPROVED] + [ReviewStatus.PROPOSED] * self.settings.include_proposed

    def _cut_down(self, entry: Entry) -> Entry:
        statuses, target = self._statuses, self.wanted.target

        def cut(sense: Sense) -> Sense:
            own = [
                t
                for t in sense.translations
                if t.status in statuses and target in (None, t.target_language)
            ]
            own.sort(key=lambda one: (one.target_language, one.status != ReviewStatus.APPROVED))
            sense.translations[:] = own
            return sense

        # Shares change with every build, and ids do not.
        kept = (cut(sense) for sense in entry.senses if sense.status in statuses)
        entry.senses[:] = sorted(kept, key=lambda sense: sense_number(sense.sense_id))
        return entry

    def _counted(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in (entry for entry in entries if entry.senses):
            self.counts[0] += 1
            self.counts[1] += len(entry.senses)
            self.counts[2] += sum(
                self.wanted.target in (None, one.target_language)
                for sense in entry.senses
                for one in sense.translations
            )
            yield entry

    def _why_empty(self, connection: Connection) -> NotFoundError:
        if self.settings.format not in SHEETS and not self.settings.include_proposed:
            proposed = listing.count(connection, replace(self.wanted, status=ReviewStatus.PROPOSED))
            if proposed:
                return nothing_approved(proposed)
        return NotFoundError(
            "The file would be empty: no sense matches. `lexbuilder status` tells what there is."
        )


def nothing_approved(entries: int) -> NotFoundError:
    return NotFoundError(
        f"The file would be empty: nothing that matches is approved ({entries:,} entries have "
        "proposed senses). Approve some with `lexbuilder review`, or add --include-proposed."
    )


def _writer(settings: ExportSettings, file: str) -> Writer:
    if settings.format in SHEETS:
        from lexbuilder.formats.lexicons.sheet_writing import write_csv, write_xlsx

        return write_xlsx if settings.format == Format.XLSX else write_csv
    write = import_module(f"lexbuilder.formats.lexicons.{settings.format}").write
    if settings.format == Format.GLOSSARY:
        separator = "," if file.lower().endswith(".csv") else "\t"
        return partial(write, separator=separator, commonest=settings.commonest)
    return write
