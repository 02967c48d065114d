"""The methods that apply a lexicon to new text."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from lexbuilder.lexicon.base import Base, FilePath
from lexbuilder.records.results import Instance, Tagged, TaggedWord

if TYPE_CHECKING:
    from lexbuilder.tagging.tagger import Tagger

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
        """Each word of a text, or of its lines, that has an entry. The longest entry wins."""
        lines = iter(text.split("\n") if isinstance(text, str) else text)
        batches = iter(lambda: list(islice(lines, _LINES_AT_ONCE)), [])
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


def _tag_batches(tagger: Tagger, batches: Iterable[list[str]]) -> Iterator[TaggedWord]:
    number = 1
    for lines in batches:
        yield from tagger.tag_lines(lines, number)
        number += len(lines)
