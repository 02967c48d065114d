"""Link the words of a new parallel text: by the aligner, or from the user's own alignments."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from lexbuilder.db import bitexts, texts
from lexbuilder.db.corpora import StoredCorpus
from lexbuilder.formats.parallel.pairs import GivenLinks
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.translation import alignment
from lexbuilder.methods.translation.long_pairs import in_pieces
from lexbuilder.methods.translation.misalignment import Side, misaligned
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.links import Links, Sentences
from lexbuilder.records.raw_text import RawText
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import SENTENCE_ENDS

# A small addition learns too little from itself, so earlier pairs make it up to this many.
_PAIRS_TO_LEARN_FROM = 100_000


def align(
    workspace: Workspace, new: list[Text], pairs: Ints, earlier: list[StoredCorpus]
) -> tuple[Links, Flags]:
    """The links between the two `new` sides, and which pairs are misaligned and so have none."""
    count, workers = len(pairs), workspace.workers
    source, target = (
        Text.join(side, sum(len(text.tokens) for text in side), workers.memory.array)
        for side in zip(new, *_to_learn_from(workspace, pairs, earlier), strict=True)
    )
    ours, theirs = _side(source), _side(target)
    ends = [np.array([x in SENTENCE_ENDS for x in t.vocabulary.terms]) for t in (source, target)]
    pieces = in_pieces(ours.sentences, theirs.sentences, (ends[0], ends[1]))
    with workspace.progress.step("Aligning words", alignment.STEPS) as advance:
        links = pieces.rejoined(alignment.align(pieces.source, pieces.target, workers, advance))
    with workspace.progress.step("Checking the pairs"):
        twins = np.array([target.vocabulary.find(term) for term in source.vocabulary.terms])
        wrong = misaligned(ours, theirs, links, twins, workers)
    return links.of_pairs(~wrong).only(np.arange(len(wrong)) < count), wrong[:count]


def _to_learn_from(
    workspace: Workspace, pairs: Ints, earlier: list[StoredCorpus]
) -> Iterator[list[Text]]:
    """Not the new pairs again, each of which would vouch for itself."""
    room = _PAIRS_TO_LEARN_FROM - len(pairs)
    for corpus in earlier:
        if room > 0:
            with workspace.database.reading() as connection:
                wanted = ~np.isin(bitexts.pair_hashes(connection, [corpus.sides[1].id]), pairs)
                wanted &= np.cumsum(wanted) <= room
                room -= int(wanted.sum())
                yield [
                    texts.load(connection, [side.id], workspace.workers, copies=True).only(wanted)
                    for side in corpus.sides
                ]


def _side(text: Text) -> Side:
    sizes = np.fromiter(map(len, text.vocabulary.spellings), np.int32)
    characters = np.add.reduceat(sizes[text.tokens], text.starts[:-1])
    return Side(Sentences(text.vocabulary.term[text.tokens], text.starts), characters)


def adopt(given: list[GivenLinks], source: RawText, target: RawText) -> Links:
    """Links between space-separated tokens become links between all of our tokens in each."""
    found = []
    sides = (
        _parts(text, [one.tokenised[side] for one in given])
        for side, text in enumerate([source, target])
    )
    for (links, _), ours, theirs in zip(given, *sides, strict=True):
        found.append(sorted({(a, b) for i, j in links for a in ours[i] for b in theirs[j]}))
    flat = np.array([pair for pairs in found for pair in pairs], np.uint16).reshape(-1, 2)
    return Links(np.cumsum([0, *map(len, found)]), flat[:, 0].copy(), flat[:, 1].copy())


def _parts(text: RawText, tokenised: list[bool]) -> Iterator[dict[int, list[int]]]:
    """For each segment, the tokens that lie in each of its space-separated parts.

    In a segment that came `tokenised`, each token is a part.
    """
    spellings = text.types.spellings
    gaps = [len(f"x{spelling}".split()) - 1 for spelling in spellings]
    for (start, end), as_given in zip(pairwise(text.starts.tolist()), tokenised, strict=True):
        parts, part = defaultdict(list), 0
        for position, token in enumerate(text.tokens[start:end].tolist()):
            part += gaps[token]
            parts[position if as_given else part].append(position)
        yield parts
