"""Tell whether a file is one that a corpus was read from, under whatever name it now has."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PureWindowsPath

import numpy as np

from lexbuilder.db import corpora, texts
from lexbuilder.db.connection import Connection
from lexbuilder.formats.files import uncompressed_path
from lexbuilder.records.text import Document
from lexbuilder.workers import Workers

_SEGMENTS_COMPARED = 8
_TOKENS_A_SEGMENT = 40
_LEAST_SHARED = 0.6
# Runs of this many words tell a file's text from any other, if it has enough of them.
_RUN, _FEWEST_RUNS = 3, 4


def find(
    connection: Connection, workers: Workers, name: str, opening: str, trusts_name: bool
) -> Document | None:
    """The file of a corpus whose text this `opening` has, or else that has this `name`.

    Unless it `trusts_name`, a namesake must also have the words of the stored file.
    """
    own_words, own_runs = _runs(opening, 1), _runs(opening, _RUN)
    for document, segments in _openings(connection, workers):
        runs = {run for segment in segments for run in _runs(segment, _RUN)}
        if len(runs) >= _FEWEST_RUNS and len(runs & own_runs) >= _LEAST_SHARED * len(runs):
            return document
        if _bare(document.file) == _bare(name):
            words = _runs(" ".join(segments), 1)
            if trusts_name or len(words & own_words) >= _LEAST_SHARED * len(words):
                return document
    return None


def _bare(file: str) -> str:
    """The corpus may have been read on Windows, whose paths take either slash."""
    return PureWindowsPath(uncompressed_path(file)).name.casefold()


def _runs(text: str, length: int) -> set[tuple[str, ...]]:
    """Only the words are compared, since a file has them inside its markup."""
    words = re.findall(r"\w+", text)
    return set(zip(*(words[start:] for start in range(length)), strict=False))


def _openings(connection: Connection, workers: Workers) -> Iterator[tuple[Document, list[str]]]:
    """Each file of each corpus, with its first segments."""
    for language in corpora.languages(connection):
        translations = [target for _, target in corpora.parallel_ids(connection, language)]
        for text_id in [*corpora.text_ids(connection, language), *translations]:
            found: dict[Document, list[str]] = defaultdict(list)
            for block in texts.blocks(connection, text_id, workers):
                numbers, firsts, sizes = np.unique(
                    block.document, return_index=True, return_counts=True
                )
                for number, first, size in zip(numbers, firsts, sizes, strict=True):
                    own = found[block.documents[number]._replace(title="")]
                    for at in range(first, first + min(size, _SEGMENTS_COMPARED - len(own))):
                        start, end = block.starts[at : at + 2]
                        own.append(block.spell(start, min(end, start + _TOKENS_A_SEGMENT)))
                if block.documents[-1]._replace(title="") in found:
                    break
            yield from found.items()
