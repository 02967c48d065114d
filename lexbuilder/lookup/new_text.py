"""Read text that is in no corpus into the numbering of the corpora."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from lexbuilder.methods.stream import Stream
from lexbuilder.records.arrays import Ints
from lexbuilder.records.results import Instance
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import Vocabulary
from lexbuilder.text.terms import MARKUP, Terms
from lexbuilder.text.tokens import Tokeniser

_MOST_TOKENS_A_WORD = 5


def read_lines(lines: Sequence[str], terms: Terms, known: Vocabulary) -> Stream:
    """A segment for each line. Words that the corpora lack are set aside."""
    spellings, tokens, lengths = _encode(lines, terms)
    return _stream(spellings, tokens.copy(), lengths, [], terms, known)


def read_instances(
    instances: Sequence[Instance], words: Sequence[int], terms: Terms, known: Vocabulary
) -> tuple[Stream, Ints]:
    """A segment for each instance, and the anchor of each one's target.

    A target becomes one token of the term in `words`, however it is written.
    """
    sides = [side for instance in instances for side in (instance.left, instance.right)]
    spellings, tokens, lengths = _encode(sides, terms)
    targets = [f" {instance.target.strip() or instance.word}" for instance in instances]
    places, numbers = np.cumsum(lengths)[::2], np.arange(len(instances))
    tokens = np.insert(tokens, places, len(spellings) + numbers)
    sizes = lengths[::2] + 1 + lengths[1::2]
    stream = _stream(spellings + targets, tokens, sizes, words, terms, known)
    return stream, stream.anchor_at(places + numbers)


def _encode(texts: Sequence[str], terms: Terms) -> tuple[list[str], Ints, Ints]:
    """The spellings, the tokens end to end, and how many each text has."""
    tokeniser = Tokeniser(terms.language)
    tokens, lengths = tokeniser.encode(texts)
    spellings = tokeniser.spellings()
    if not terms.attested:
        return spellings, tokens, lengths
    written = map(spellings.__getitem__, tokens.tolist())
    joined = [list(_as_tagged(list(islice(written, n)), terms)) for n in lengths.tolist()]
    numbers: dict[str, int] = {}
    renumbered = [numbers.setdefault(one, len(numbers)) for text in joined for one in text]
    return list(numbers), np.array(renumbered, np.int32), np.array([*map(len, joined)], np.int64)


def _as_tagged(tokens: list[str], terms: Terms) -> Iterator[str]:
    """Join the tokens that a tagged corpus has as one, such as well-known or high school."""
    start = 0
    while start < len(tokens):
        ends = range(min(start + _MOST_TOKENS_A_WORD, len(tokens)), start + 1, -1)
        forms = ((end, terms.language.form("".join(tokens[start:end]))) for end in ends)
        end = next((end for end, form in forms if form in terms.attested), start + 1)
        yield "".join(tokens[start:end])
        start = end


def _stream(
    spellings: list[str],
    tokens: Ints,
    lengths: Ints,
    last_terms: Sequence[int],
    terms: Terms,
    known: Vocabulary,
) -> Stream:
    """The last spellings are given `last_terms`, whatever they look like."""
    own, _ = terms.vocabulary(spellings, np.ones(len(spellings), np.int64))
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
