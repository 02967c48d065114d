"""The methods that apply a lexicon to new text."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from lexbuilder.db import decisions
from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.lexicon.base import Base, FilePath, as_list
from lexbuilder.records.hints import Finding, HintedLine
from lexbuilder.records.results import Instance, Tagged, TaggedWord
from lexbuilder.text.language import Language

if TYPE_CHECKING:
    from lexbuilder.tagging.steering import Engine
    from lexbuilder.tagging.tagger import Tagger
    from lexbuilder.tagging.target_search import TargetSearch

_LINES_AT_ONCE = 20_000


class NewText(Base):
    """A rejected sense or translation is never chosen, and approved ones are preferred."""

    def tag(
        self,
        text: str | Iterable[str],
        *,
        lang: str | None = None,
        to: str | None = None,
        approved_only: bool = False,
        experiment: str | None = None,
    ) -> Iterator[TaggedWord]:
        """Each word of a text, or of its lines, that has an entry."""
        batches = _batches(text)
        return _tag_batches(
            self.tagger(lang=lang, to=to, approved_only=approved_only, experiment=experiment),
            batches,
        )

    def tag_file(
        self,
        file: FilePath,
        *,
        lang: str | None = None,
        to: str | None = None,
        approved_only: bool = False,
        experiment: str | None = None,
        encoding: str = "utf-8",
    ) -> Iterator[TaggedWord]:
        """The same for a file, or for "-" (standard input), whose lines are tagged as they come."""
        from lexbuilder.formats.files import lines_as_they_come

        batches = lines_as_they_come(os.fspath(file), encoding, _LINES_AT_ONCE)
        return _tag_batches(
            self.tagger(lang=lang, to=to, approved_only=approved_only, experiment=experiment),
            batches,
        )

    def tag_instances(
        self,
        instances: FilePath | Iterable[Instance],
        *,
        lang: str | None = None,
        to: str | None = None,
        approved_only: bool = False,
        experiment: str | None = None,
        encoding: str = "utf-8",
    ) -> Iterator[Tagged]:
        """One result for each instance, in order. A file has the columns of `Instance`."""
        from lexbuilder.formats.gold import read_instances

        if isinstance(instances, str | os.PathLike):
            instances = read_instances(os.fspath(instances), encoding)
        return self.tagger(
            lang=lang, to=to, approved_only=approved_only, experiment=experiment
        ).tag_instances(instances)

    def hints(
        self, text: str | Iterable[str], *, lang: str | None = None, to: str | None = None
    ) -> Iterator[HintedLine]:
        """Each line of a text with its approved terms, in the sense that they have there."""
        return _hint_batches(self._term_tagger(lang, to)[0], _batches(text))

    def hints_file(
        self,
        file: FilePath,
        *,
        lang: str | None = None,
        to: str | None = None,
        encoding: str = "utf-8",
    ) -> Iterator[HintedLine]:
        """The same for a file, or for "-" (standard input), whose lines are read as they come."""
        from lexbuilder.formats.files import can_reread, display_name, lines_as_they_come
        from lexbuilder.tagging.language_guard import batches_in

        tagger, language, _ = self._term_tagger(lang, to)
        batches = lines_as_they_come(path := os.fspath(file), encoding, _LINES_AT_ONCE)
        if can_reread(path):  # On a pipe, one foreign line at the start must not end the stream.
            batches = batches_in(language, batches, display_name(path))
        return _hint_batches(tagger, batches)

    def check(
        self,
        files: FilePath | Iterable[FilePath],
        *,
        lang: str | None = None,
        to: str | None = None,
        encoding: str = "utf-8",
    ) -> Iterator[Finding]:
        """Where a translation lacks an approved term, or has a forbidden one or another sense's.

        `files` are a source and its translation, or any bilingual files that `ingest` reads.
        """
        from lexbuilder.formats.files import can_reread, find_files
        from lexbuilder.formats.parallel.bitext import Bitext
        from lexbuilder.tagging.checker import findings
        from lexbuilder.tagging.language_guard import pairs_in

        tagger, language, target = self._term_tagger(lang, to)
        paths = as_list(files)
        bitext = Bitext(find_files(paths), paths, language.code, target.code, encoding)
        for given in bitext.inputs:
            if given.source_file != given.target_file and all(map(can_reread, given[:2])):
                # Files of unequal length are refused before every line is found to be wrong.
                deque(bitext.pairs(given), maxlen=0)
        return findings(tagger, self._search(target), pairs_in(language, target, bitext))

    def check_pairs(
        self, pairs: Iterable[tuple[str, str]], *, lang: str | None = None, to: str | None = None
    ) -> Iterator[Finding]:
        """The same for sentences and their translations. A finding's `line` counts them from 1.

        No pair is refused for its language, since an engine's attempts may be of any kind.
        """
        from lexbuilder.formats.parallel.pairs import Pair
        from lexbuilder.tagging.checker import findings

        tagger, _, target = self._term_tagger(lang, to)
        numbered = (Pair(*texts, "", line) for line, texts in enumerate(pairs, 1))
        return findings(tagger, self._search(target), numbered)

    def steer(
        self,
        text: str | Iterable[str],
        engine: Engine,
        *,
        lang: str | None = None,
        to: str | None = None,
        batch_size: int = 32,
    ) -> Iterator[str]:
        """The translation of each line by `engine`, which is steered towards the approved terms.

        `engine` takes a list of up to `batch_size` lines, and returns a translation of each.
        """
        from lexbuilder.tagging.steering import steered

        if batch_size < 1:
            raise InputError("batch_size must be 1 or more.")
        tagger, _, target = self._term_tagger(lang, to)
        search, batches = self._search(target), _batches(text, batch_size)
        return (output for lines in batches for output in steered(tagger, search, lines, engine))

    def _search(self, target: Language) -> TargetSearch:
        from lexbuilder.lookup.headwords import stored_terms
        from lexbuilder.tagging.target_search import TargetSearch

        with self._database.reading() as connection:
            return TargetSearch(stored_terms(connection, target))

    def _term_tagger(self, lang: str | None, to: str | None) -> tuple[Tagger, Language, Language]:
        workspace = self._workspace()
        language = workspace.language(lang, with_text=False)
        target = workspace.require_target(language, to)
        with self._database.reading() as connection:
            if not decisions.has_terms(connection, language.code, target.code):
                raise NotFoundError(
                    f"No translation into {target.code!r} is approved yet. Approve some with "
                    "`lexbuilder review`, or bring a glossary with `lexbuilder import`."
                )
        return self.tagger(lang=language.code, to=target.code, approved_only=True), language, target

    def tagger(
        self,
        *,
        lang: str | None = None,
        to: str | None = None,
        approved_only: bool = False,
        experiment: str | None = None,
    ) -> Tagger:
        """Keeps the models that it loads, over many calls of its `tag_lines` or `tag_instances`."""
        from lexbuilder.tagging.tagger import Tagger

        workspace = self._workspace()
        language = workspace.language(lang, with_text=False)
        target = workspace.target(language, to)
        if to:
            workspace.require_translations(language, workspace.require_target(language, to))
        return Tagger(workspace, language, target, experiment, approved_only)


def _batches(text: str | Iterable[str], size: int = _LINES_AT_ONCE) -> Iterator[list[str]]:
    lines = iter(text.split("\n") if isinstance(text, str) else text)
    return iter(lambda: list(islice(lines, size)), [])


def _hint_batches(tagger: Tagger, batches: Iterable[list[str]]) -> Iterator[HintedLine]:
    from lexbuilder.tagging.hints import hinted_lines

    number = 1
    for lines in batches:
        yield from hinted_lines(tagger, lines, number)
        number += len(lines)


def _tag_batches(tagger: Tagger, batches: Iterable[list[str]]) -> Iterator[TaggedWord]:
    number = 1
    for lines in batches:
        yield from tagger.tag_lines(lines, number)
        number += len(lines)
