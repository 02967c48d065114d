"""Tell what a file is, and read it into the lexicon as one change."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lexbuilder.db import migrate
from lexbuilder.errors import InputError
from lexbuilder.exchange import archive_importer, protection, sheets, term_languages, terms
from lexbuilder.exchange.garbage import collection_paused
from lexbuilder.exchange.sheet_history import Sheet
from lexbuilder.formats import files
from lexbuilder.formats.detection import structured_format
from lexbuilder.formats.lexicons import (
    archive,
    detect,
    dix,
    glossary_reader,
    multiterm,
    sheet_reader,
    tbx_reader,
)
from lexbuilder.formats.lexicons.languages import UnstatedSourceError
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.exchange import Imported, ImportedSense, Omissions, Outcome
from lexbuilder.records.settings import Format, Layout
from lexbuilder.review import draft
from lexbuilder.review.draft import Draft
from lexbuilder.text.language import Language

_READERS = {
    "tbx": tbx_reader.read,
    "multiterm": multiterm.read,
    "dix": dix.read,
    "glossary": glossary_reader.read,
}


@dataclass
class Importer:
    """The whole file is read before anything is written."""

    workspace: Workspace
    file: str
    encoding: str
    reviewer: str
    dry_run: bool

    @collection_paused()
    def run(self, lang: str | None, to: str | None) -> Imported:
        name, omitted = files.display_name(self.file), Omissions()
        # A termbase is often downloaded as an archive of one file.
        file, *others = files.find_files([self.file])
        if others or Path(self.file).is_dir() or not files.can_reread(file):
            raise InputError(f"{name}: import takes one file, not several or a pipe.")
        source = files.uncompressed_path(file).name
        kind: str | None
        if structured_format(file, Layout()) not in (None, Format.SPREADSHEET):
            raise _no_lexicon(name)
        if archive.is_archive(file):
            held = archive.read(file)
            self._create()
            if restored := archive_importer.restore(self.workspace, name, held, self.dry_run):
                return restored
            kind, found = "json", archive_importer.as_terms(held, omitted)
        elif (kind := detect.format_of(file)) in (None, "glossary") and sheet_reader.is_sheet(
            file, self.encoding
        ):
            return self._import_sheet(file)
        elif kind is None:
            raise _no_lexicon(name)
        else:
            found = self._read(file, kind, lang, to, omitted)
            term_languages.check_sides(found, kind, name)
            term_languages.join_known(self.workspace, found, lang, to)
            self._create()

        def apply(change: Draft) -> Outcome:
            protection.note_import(change.connection, self.file)
            return Outcome(*terms.apply(change, found, source))

        return self._apply(kind, "import", apply, omitted)

    def _import_sheet(self, file: str) -> Imported:
        sheet = Sheet(file, list(sheet_reader.read(file, self.encoding)))
        omitted = Omissions()
        unread = dict.fromkeys(name for row in sheet.rows for name in row.unread)
        for name in unread:
            omitted.add("columns that were added to the sheet", name or "(no heading)")

        def apply(change: Draft) -> Outcome:
            outcome = sheets.apply(self.workspace, change, sheet, self.reviewer, omitted)
            if not (outcome.problems or unread):
                protection.note_whole_sheet(change.connection, self.file)
            return outcome

        return self._apply("sheet", sheet.action, apply, omitted)

    def _read(
        self, file: str, kind: str, lang: str | None, to: str | None, omitted: Omissions
    ) -> list[ImportedSense]:
        """Languages that are left out follow the database if it has just one, or else the file."""
        read = _READERS[kind]
        lang, to = (code and Language.parse(code).code for code in (lang, to))
        known = self.workspace.languages() if self.workspace.database.exists() else []
        lang = lang or (known[0] if len(known) == 1 else None)
        targets = self.workspace.target_codes(Language(lang)) if lang in known else []
        try:
            found = list(read(file, lang, to, self.encoding, omitted))
        except UnstatedSourceError as error:
            # A lexicon that has languages already may want the glossary the other way round.
            if known or not error.likeliest:
                raise
            self.workspace.progress.note(
                f"The first language, {error.likeliest}, is taken as the source. "
                "--lang chooses the other."
            )
            found = list(read(file, error.likeliest, to, self.encoding, omitted))
        except InputError:
            if to or len(targets) != 1:
                raise
            found = list(read(file, lang, targets[0], self.encoding, omitted))
        if not found:
            raise InputError(f"{files.display_name(self.file)}: it has no terms to import.")
        return found

    def _create(self) -> None:
        database = self.workspace.database
        if not database.exists():
            with database.exclusive():
                migrate.upgrade(database)

    def _apply(
        self, kind: str, action: str, apply: Callable[[Draft], Outcome], omitted: Omissions
    ) -> Imported:
        outcome: list[Outcome] = []
        shown: set[str] = set()

        def alter(change: Draft) -> None:
            outcome.append(apply(change))
            shown.update(change.with_lines())

        made = draft.make(self.workspace.database, self.reviewer, action, alter, self.dry_run)
        [(count, problems, overturned)] = outcome
        matched = sum(one.sense_id in shown for one in made.senses)
        facts = made.count, matched, max(count - made.count, 0), made, problems, omitted.listed()
        return Imported(
            files.display_name(self.file), kind, not self.dry_run, *facts, [*overturned]
        )


def _no_lexicon(name: str) -> InputError:
    return InputError(
        f"{name}: it is no review sheet, glossary, termbase, Apertium dictionary or lexbuilder "
        "JSON. For a corpus, use `lexbuilder build`."
    )
