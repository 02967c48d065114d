"""Read sentences that are in no corpus into the numbering of the corpora."""

from collections.abc import Sequence

import numpy as np

from lexbuilder.methods.stream import Stream
from lexbuilder.records.arrays import Ints
from lexbuilder.records.results import Instance
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import Vocabulary
from lexbuilder.text.terms import MARKUP, Terms
from lexbuilder.text.tokens import Tokeniser


def read_instances(
    instances: Sequence[Instance], words: Sequence[int], terms: Terms, known: Vocabulary
) -> tuple[Stream, Ints]:
    """A stream with a segment for each instance, and the anchor of each one's target.

    A target becomes one token of the term in `words`, however it is written. Words that the
    corpora lack are set aside.
    """
    tokeniser = Tokeniser(terms.language)
    sides = [side for instance in instances for side in (instance.left, instance.right)]
    tokens, lengths = tokeniser.encode(sides)
    spellings = tokeniser.spellings()
    targets = [f" {instance.target.strip() or instance.word}" for instance in instances]
    ends = np.cumsum(lengths)
    tokens = np.insert(tokens, ends[::2], len(spellings) + np.arange(len(targets)))
    own, _ = terms.vocabulary(spellings + targets, np.ones(len(spellings) + len(targets), np.int64))

    term = np.array([known.find(text) for text in own.terms], np.int32)[own.term]
    term[term < 0] = len(known.terms)
    term[len(spellings) :] = words
    frequency = np.bincount(term[tokens], minlength=len(known.terms) + 1)
    vocabulary = Vocabulary(
        own.spellings, term, own.shape, [*known.terms, MARKUP], frequency, known.word_count
    )
    numbers = np.arange(len(instances))
    starts = np.concatenate([[0], ends[1::2] + numbers + 1])
    stream = Stream.of(Text(vocabulary, tokens, starts, numbers, numbers, starts[:-1], []))
    return stream, stream.anchor_at(ends[::2] + numbers)
