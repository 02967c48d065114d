"""Find the stored files of which a new corpus is a later edition.

An edition has the name of the earlier text, and most of its source wording.
"""

import zlib
from collections.abc import Iterator

import numpy as np

from lexbuilder.db.corpora import StoredCorpus
from lexbuilder.formats import files
from lexbuilder.ingest.storage import CorpusUpdate
from lexbuilder.methods.addresses import mixed, paragraph_keys, passage_keys
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.raw_text import RawCorpus, RawText

_MOSTLY = 0.5


def outdated_files(
    update: CorpusUpdate, new: RawCorpus, name: str | None
) -> Iterator[tuple[StoredCorpus, Flags]]:
    """Each corpus that is to lose files, and which. `name` is one that covers all of `new`.

    Under that name a corpus goes whole. Elsewhere, a file goes for a changed file of its own name.
    """
    languages = [side.language for side in new.sides]
    stems = set(map(_stem, new.sides[0].digests)) - {_stem(files.STDIN)}
    candidates = [
        corpus
        for corpus in update.stored
        if corpus.languages == languages
        and (corpus.name == name or not stems.isdisjoint(map(_stem, update.files(corpus))))
    ]
    if not candidates:
        return
    theirs, fingerprints = _Passages(new.sides[0]), _fingerprints(new)
    for corpus in candidates:
        old = update.load(corpus)
        ours, own_prints = _Passages(old.sides[0]), _fingerprints(old)
        if corpus.name == name and np.isin(ours.keys, theirs.keys).mean() >= _MOSTLY:
            gone = np.full(len(own_prints), set(own_prints) != set(fingerprints))
        else:
            kept = np.isin(ours.named_keys, theirs.named_keys)
            gone = np.bincount(ours.file, kept) >= _MOSTLY * np.bincount(ours.file)
            gone &= ~np.isin(own_prints, fingerprints)
        if gone.any():
            yield corpus, gone


class _Passages:
    """Unlike whole paragraphs, most of these outlast an edit in each paragraph."""

    def __init__(self, text: RawText) -> None:
        self.keys, paragraph = passage_keys(text.types.spellings, text.tokens, text.starts)
        self.file = text.file[paragraph]
        self.named_keys = mixed(self.keys, _stem_hashes(text)[self.file])


def _fingerprints(corpus: RawCorpus) -> Ints:
    """For each file, a hash of its name, its paragraphs, their translations and their lines."""
    text = corpus.sides[0]
    keys = paragraph_keys(text.types.spellings, text.tokens, text.starts)
    sums = _stem_hashes(text)
    np.add.at(sums, text.file, mixed(keys + corpus.pairs, text.lines))
    return sums


def _stem_hashes(text: RawText) -> Ints:
    return np.array([zlib.crc32(_stem(file).encode()) for file in text.digests], np.int64)


def _stem(file: str) -> str:
    """A file keeps its name in another folder, format or compression."""
    return files.uncompressed_path(file).stem.casefold()
