"""Hand the chosen part of the lexicon to the format's writer."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from lexbuilder.db.connection import Connection
from lexbuilder.errors import InputError
from lexbuilder.exchange import archive_exporter, protection, reverse_lexicon
from lexbuilder.exchange.garbage import collection_paused
from lexbuilder.exchange.selection import Selection
from lexbuilder.formats.lexicons import dmlex, glossary_writer, sheet_writer, tbx_writer, tsv
from lexbuilder.formats.output import whole_file
from lexbuilder.lookup import entry_filter
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.exchange import (
    SHEETS,
    TAKE_COMMONEST,
    TAKE_FORBIDDEN,
    Exported,
    ExportSettings,
    Format,
    Languages,
    Omissions,
    Vectors,
)
from lexbuilder.records.filters import Filters
from lexbuilder.records.results import Entry
from lexbuilder.text.language import Language

Writer = Callable[[BinaryIO, Iterable[Entry], Languages, Omissions], None]

_WRITERS: dict[Format, Writer] = {
    Format.TBX: tbx_writer.write,
    Format.DMLEX: dmlex.write,
    Format.TSV: tsv.write,
    Format.XLSX: sheet_writer.write_xlsx,
    Format.CSV: sheet_writer.write_csv,
}
_BY_SUFFIX = {f".{one}": one for one in (Format.TBX, Format.TSV, Format.JSON, *SHEETS)}
_BY_SUFFIX |= {".vec": Format.WORD2VEC, ".bin": Format.WORD2VEC}


def format_of(file: str) -> Format:
    if found := _BY_SUFFIX.get(Path(file).suffix.lower()):
        return found
    if Path(file).suffix.lower() == ".dix":
        raise InputError(f"{file}: Apertium needs a folder. Name one, with --format apertium.")
    raise InputError(f"{file}: its ending names no format. Give --format: {', '.join(Format)}.")


@collection_paused()
def export(workspace: Workspace, file: str, settings: ExportSettings, filters: Filters) -> Exported:
    if settings.format != Format.APERTIUM and (settings.pair or settings.missing_only):
        raise InputError("--pair and --missing-only belong to --format apertium.")
    if settings.commonest and settings.format not in TAKE_COMMONEST:
        raise InputError("--commonest belongs to --format glossary or apertium.")
    if settings.include_forbidden and settings.format not in TAKE_FORBIDDEN:
        raise InputError("--include-forbidden belongs to --format tbx or tsv.")
    if settings.header and settings.format != Format.GLOSSARY:
        raise InputError("--header belongs to --format glossary.")
    protection.check(workspace, file, settings.force)
    if settings.format == Format.JSON:
        return archive_exporter.export(workspace, file, settings.include_proposed, filters)
    omitted = Omissions()
    chosen = reverse_lexicon.selection(workspace, filters, settings, omitted) or Selection(
        entry_filter.checked(workspace, filters), settings, omitted
    )
    wanted = chosen.wanted
    with workspace.database.reading() as connection:
        if settings.format == Format.WORD2VEC:
            from lexbuilder.exchange import vector_exporter

            senses = [] if settings.vectors == Vectors.WORDS else list(chosen.entries(connection))
            chosen.counts["entries"] = vector_exporter.export(
                workspace, connection, file, wanted.language, senses, settings, omitted
            )
        elif settings.format == Format.APERTIUM:
            from lexbuilder.exchange.apertium import exporter as apertium

            source = Language(wanted.language)
            both = source, workspace.require_target(source, wanted.target)
            entries = chosen.entries(connection)
            apertium.export(workspace, connection, file, entries, both, settings, omitted)
        elif settings.format == Format.GLOSSARY:
            _write_glossary(connection, file, chosen, omitted)
        else:
            entries, languages = chosen.entries(connection), chosen.languages(connection)
            with whole_file(file) as out:
                _WRITERS[settings.format](out, entries, languages, omitted)
    if settings.format == Format.GLOSSARY:
        protection.note_export(workspace.database, file)
    counts = chosen.counts["entries"], chosen.counts["senses"], chosen.counts["translations"]
    return Exported(file, settings.format, *counts, omitted.listed())


def _write_glossary(
    connection: Connection, file: str, chosen: Selection, omitted: Omissions
) -> None:
    entries, languages = list(chosen.entries(connection)), chosen.languages(connection)
    commonest, unsettled = chosen.settings.commonest, set()
    if len(languages.targets) == 1 and not commonest:
        unsettled = chosen.unsettled(connection, entries, languages.targets[0])
    with whole_file(file) as out:
        glossary_writer.write(
            out,
            entries,
            languages,
            omitted,
            separator="," if file.lower().endswith(".csv") else "\t",
            header=chosen.settings.header,
            commonest=commonest,
            unsettled=unsettled,
        )
