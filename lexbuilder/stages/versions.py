"""Tell what is new in a file that was ingested before, so that none of it is counted twice."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from lexbuilder.db import texts
from lexbuilder.db.corpora import KnownFile
from lexbuilder.errors import InputError
from lexbuilder.formats import files
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.arrays import Ints
from lexbuilder.records.paragraph import Paragraph
from lexbuilder.records.text import Text

# With less of their text in common than this, two files only happen to have the same name.
_LEAST_SHARED = 0.1
_PASSAGES_SOUGHT = 30
_PASSAGE_TOKENS = 12

# A paragraph's digest and length.
_Mark = tuple[bytes, int]


class Versions:
    def __init__(self, workspace: Workspace, known: list[KnownFile]) -> None:
        self._workspace = workspace
        self._by_name: dict[tuple[str, ...], list[KnownFile]] = defaultdict(list)
        for file in known:
            parts = files.uncompressed_path(file.name).parts
            self._by_name[tuple(part for part in parts if part != "..")].append(file)
        self._load = lru_cache(2)(self._load_text)
        self.unchanged: dict[str, str] = {}

    def new_paragraphs(
        self, path: str, read: Callable[[], Iterable[Paragraph]], whole: Iterable[Paragraph]
    ) -> Iterator[Paragraph]:
        """Those of `whole` that no earlier version had. `read` gives them all a second time.

        A file with nothing new goes into `unchanged`. One that was edited is refused, since its
        old wording would stay in the counts.
        """
        earlier = self._earlier(path)
        old = Counter(mark for file in earlier for mark in self._marks(file))
        new = Counter(_mark(paragraph.text) for paragraph in read()) if old else old
        name, corpora = files.display_name(path), list(dict.fromkeys(f.corpus for f in earlier))
        if new and not new - old:
            self.unchanged[name] = f"already in corpus {corpora[-1]!r}"
            return
        shares_paragraphs = _size(old & new) > _LEAST_SHARED * min(_size(old), _size(new))
        if not (shares_paragraphs or self._shares_passages(earlier, read)):
            yield from whole
            return
        if lost := old - new:
            commands = " and ".join(f"`lexbuilder corpus remove {corpus}`" for corpus in corpora)
            raise InputError(
                f"{name} was ingested before, and {lost.total():,} of its {old.total():,} "
                f"paragraphs have since changed or gone. To replace it, run {commands} first. "
                "If it is other text, rename it."
            )
        self._workspace.progress.note(
            f"{name} has grown. Only its new paragraphs ({(new - old).total():,}) are added."
        )
        for paragraph in whole:
            if old[mark := _mark(paragraph.text)]:
                old[mark] -= 1
            else:
                yield paragraph

    def _earlier(self, path: str) -> list[KnownFile]:
        """Files are stored under their names as typed, any of which this one's path may end in."""
        if not self._by_name or not files.can_reread(path):
            return []
        places = Path(path).absolute(), Path(path).resolve()
        paths = [files.uncompressed_path(str(place)).parts for place in places]
        endings = dict.fromkeys(parts[start:] for parts in paths for start in range(len(parts)))
        return [file for ending in endings for file in self._by_name.get(ending, [])]

    def _shares_passages(
        self, earlier: list[KnownFile], read: Callable[[], Iterable[Paragraph]]
    ) -> bool:
        """Finds the old text where every paragraph has changed, as in a file of one long line."""
        passages = set()
        for text, starts in map(self._stored, earlier):
            places = np.linspace(starts[0], starts[-1], _PASSAGES_SOUGHT, False, dtype=np.int64)
            ends = text.starts[text.segment_of(places) + 1]
            for place in places[places + _PASSAGE_TOKENS <= ends].tolist():
                passages.add(_spaced(text.spell(place, place + _PASSAGE_TOKENS)))
        found = set[str]()
        for words in (_spaced(paragraph.text) for paragraph in read()) if passages else ():
            found.update(passage for passage in passages if passage in words)
        return len(found) > _LEAST_SHARED * len(passages)

    def _marks(self, file: KnownFile) -> Iterator[_Mark]:
        text, starts = self._stored(file)
        return (_mark(text.spell(*bounds)) for bounds in pairwise(starts.tolist()))

    def _stored(self, file: KnownFile) -> tuple[Text, Ints]:
        """The text that holds the file, and the bounds of the file's paragraphs in it."""
        text, documents = self._load(file.text_id)
        own = documents[file.name]
        first, last = np.searchsorted(text.document, [own[0], own[-1] + 1])
        return text, text.starts[first : last + 1]

    def _load_text(self, text_id: int) -> tuple[Text, dict[str, list[int]]]:
        """The text, and the numbers of each file's documents."""
        with self._workspace.database.reading() as connection:
            text = texts.load(connection, [text_id], self._workspace.workers)
        documents = defaultdict(list)
        for number, document in enumerate(text.documents):
            documents[document.file].append(number)
        return text, documents


def _spaced(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())


def _mark(text: str) -> _Mark:
    words = _spaced(text)
    return hashlib.blake2b(words.encode(), digest_size=8).digest(), len(words)


def _size(paragraphs: Counter[_Mark]) -> int:
    return sum(length * times for (_, length), times in paragraphs.items())
