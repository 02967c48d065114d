"""The parts of a language's text that are judged on their own."""

from typing import NamedTuple

import numpy as np

from lexbuilder.db import corpora, texts
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods import thresholds
from lexbuilder.records.arrays import Ints
from lexbuilder.text.language import Language


class Scope(NamedTuple):
    """Some `segments`, with each term's `frequency` in them and their `size` in running words."""

    segments: Ints
    frequency: Ints
    size: int
    is_parallel: bool

    @property
    def fewest(self) -> int:
        """So many occurrences here earn an entry."""
        return thresholds.term_frequency(self.size)


def scopes(workspace: Workspace, language: Language) -> list[Scope]:
    """All the text, then its small memories together, then all its parallel text.

    So a large corpus does not hide a memory's terms. Scopes that are the same are given once.
    """
    text = workspace.stream(language).text
    vocabulary = text.vocabulary
    found = [
        Scope(np.arange(len(text.lines)), vocabulary.frequency, vocabulary.running_words, False)
    ]
    with workspace.database.reading() as connection:
        sizes = corpora.sizes(connection, language.code, only_parallel=True)
        addresses = {key: texts.read_addresses(connection, key) for key in sizes}
    small = [key for key, size in sizes.items() if size < thresholds.SMALL_SIZE]
    for ids in filter(None, [small, list(sizes) if len(small) < len(sizes) else []]):
        inside = np.isin(text.addresses, np.concatenate([addresses[key] for key in ids]))
        if inside.all():
            return [found[0]._replace(is_parallel=True), *found[1:]]
        frequency = text.frequency_in(inside)
        found.append(Scope(np.flatnonzero(inside), frequency, sum(sizes[key] for key in ids), True))
    return found
