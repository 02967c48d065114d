"""The methods that write a lexicon to a file, and read one in."""

import os
from typing import Unpack

from lexbuilder.lexicon.base import Base, FilePath
from lexbuilder.lookup.entry_filter import MAX_NUMBER
from lexbuilder.records.exchange import Exported, ExportSettings, Format, Gaps, Imported, Vectors
from lexbuilder.records.filters import Filters
from lexbuilder.records.settings import DEFAULT_SPACE, check_range, choice
from lexbuilder.stages.build_lock import check_name


class Exchange(Base):
    def export(
        self,
        file: FilePath,
        *,
        format: Format | str | None = None,
        include_proposed: bool = False,
        include_forbidden: bool = False,
        commonest: bool = False,
        header: bool = False,
        vectors: Vectors | str = Vectors.WORDS,
        space: str = DEFAULT_SPACE,
        pair: FilePath | None = None,
        missing_only: bool = False,
        force: bool = False,
        **filters: Unpack[Filters],
    ) -> Exported:
        """Write the approved lexicon, or a review sheet, whole or not at all.

        With `lang` and `to` exchanged, it is written the other way round.
        Without `force` it replaces no corpus, database, imported lexicon or edited sheet.
        """
        from lexbuilder.exchange import exporter

        path = os.fspath(file)
        chosen = choice(Format, format) if format else exporter.format_of(path)
        named = None if pair is None else os.fspath(pair)
        settings = ExportSettings(
            chosen,
            include_proposed,
            commonest,
            choice(Vectors, vectors),
            space,
            named,
            missing_only,
            force,
            include_forbidden,
            header,
        )
        return exporter.export(self._workspace(), path, settings, filters)

    def import_file(
        self,
        file: FilePath,
        *,
        lang: str | None = None,
        to: str | None = None,
        encoding: str = "utf-8",
        dry_run: bool = False,
        reviewer: str | None = None,
    ) -> Imported:
        """Read a review sheet or a lexicon, as one change. A `dry_run` only tells what it would.

        `reviewer` signs it with the name of whoever filled the sheet in.
        """
        from lexbuilder.exchange.importer import Importer

        check_name("--reviewer", reviewer)
        signed = reviewer.strip() if reviewer else self.reviewer
        importer = Importer(self._workspace(), os.fspath(file), encoding, signed, dry_run)
        return importer.run(lang, to)

    def gaps(
        self, *, lang: str | None = None, to: str | None = None, limit: int | None = None
    ) -> Gaps:
        """Compare the approved lexicon with the corpus, commonest first."""
        from lexbuilder.exchange import gaps

        check_range("--limit", limit, 1, MAX_NUMBER)
        workspace = self._workspace()
        language = workspace.language(lang)
        with workspace.in_turn:
            found = gaps.find(workspace, language, workspace.target(language, to))
        return Gaps(found.missing[:limit], found.unsupported[:limit])
