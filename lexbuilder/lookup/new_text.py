"""Read text that is in no corpus into the numbering of the corpora."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexbuilder.methods.stream import Stream
from lexbuilder.records.arrays import Ints
from lexbuilder.records.reading import UNANNOTATED, TokenTypes
from lexbuilder.records.results import Instance
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import Vocabulary
from lexbuilder.text.terms import MARKUP, Terms
from lexbuilder.text.tokens import Tokeniser


def read_lines(lines: Sequence[str], terms: Terms, known: Vocabulary) -> Stream:
    """A segment for each line. Words that the corpora lack are set aside."""
    tokeniser = Tokeniser(terms.language)
    tokens, lengths = tokeniser.encode(lines)
    return _stream(tokeniser.spellings(), tokens.copy(), lengths, [], terms, known)


def read_instances(
    instances: Sequence[Instance], words: Sequence[int], terms: Terms, known: Vocabulary
) -> tuple[Stream, Ints]:
    """A segment for each instance, and the anchor of each one's target.

    A target becomes one token of the term in `words`, however it is written.
    """
    tokeniser = Tokeniser(terms.language)
    sides = [side for instance in instances for side in (instance.left, instance.right)]
    tokens, lengths = tokeniser.encode(sides)
    spellings = tokeniser.spellings()
    targets = [f" {instance.target.strip() or instance.word}" for instance in instances]
    places, numbers = np.cumsum(lengths)[::2], np.arange(len(instances))
    tokens = np.insert(tokens, places, len(spellings) + numbers)
    sizes = lengths[::2] + 1 + lengths[1::2]
    stream = _stream(spellings + targets, tokens, sizes, words, terms, known)
    return stream, stream.anchor_at(places + numbers)


def _stream(
    spellings: list[str],
    tokens: Ints,
    lengths: Ints,
    last_terms: Sequence[int],
    terms: Terms,
    known: Vocabulary,
) -> Stream:
    """The last spellings are given `last_terms`, whatever they look like."""
    own, _ = terms.vocabulary(
        TokenTypes(spellings, [UNANNOTATED] * len(spellings), np.ones(len(spellings), np.int64))
    )
    term = np.array([known.find(text) for text in own.terms], np.int32)[own.term]
    term[term < 0] = len(known.terms)
    term[len(term) - len(last_terms) :] = last_terms
    frequency = np.bincount(term[tokens], minlength=len(known.terms) + 1)
    vocabulary = replace(
        own,
        term=term,
        terms=[*known.terms, MARKUP],
        frequency=frequency,
        word_count=known.word_count,
    )
    numbers, starts = np.arange(len(lengths)), np.concatenate([[0], np.cumsum(lengths)])
    return Stream.of(Text(vocabulary, tokens, starts, numbers, numbers, starts[:-1], []))
