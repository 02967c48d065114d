"""Read text that is in no corpus, as the corpora were read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from lexbuilder.methods.stream import Stream
from lexbuilder.records.arrays import Ints
from lexbuilder.records.raw_text import TokenTypes
from lexbuilder.records.results import Instance
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import Vocabulary
from lexbuilder.text.terms import MARKUP, Terms
from lexbuilder.text.tokens import Tokeniser

_MOST_TOKENS_A_WORD = 5


def read_lines(lines: Sequence[str], terms: Terms) -> Stream:
    return Stream.of(as_text(lines, terms))


def as_text(lines: Sequence[str], terms: Terms) -> Text:
    """A segment for each line."""
    spellings, tokens, lengths = _encode(lines, terms)
    return _text(*_tagged(spellings, tokens, lengths, terms), lengths)


def read_instances(
    instances: Sequence[Instance], terms: Terms, known: Vocabulary | None = None
) -> tuple[Stream, Ints]:
    """A segment for each instance, and the anchor of each one's target.

    A target becomes one token of the term `word`, however it is written. With a corpus's `known`
    vocabulary, terms have its numbers, and the words that it lacks are set aside.
    """
    sides = [side for instance in instances for side in (instance.left, instance.right)]
    spellings, tokens, lengths = _encode(sides, terms)
    places, numbers = np.cumsum(lengths)[::2], np.arange(len(instances))
    tokens = np.insert(tokens, places, len(spellings) + numbers)
    spellings += [f" {instance.target.strip() or instance.word}" for instance in instances]
    sizes = lengths[::2] + 1 + lengths[1::2]
    own, tokens = _tagged(spellings, tokens, sizes, terms)
    every = [*own.terms, *(instance.word for instance in instances)]
    term = np.append(own.term[: -len(instances)], len(own.terms) + numbers).astype(np.int32)
    frequency = np.bincount(term[tokens], minlength=len(every))
    is_word = np.append(np.arange(len(own.terms)) < own.word_count, np.ones(len(instances), bool))
    own = Vocabulary.collect(
        own.spellings, term, own.shape, every, frequency, is_word, own.tag, own.tags
    )
    stream = Stream.of(_text(_renumbered(own, known) if known else own, tokens, sizes))
    return stream, stream.anchor_at(places + numbers)


def _tagged(
    spellings: list[str], tokens: Ints, lengths: Ints, terms: Terms
) -> tuple[Vocabulary, Ints]:
    """The vocabulary, which keeps the order of the spellings, and the tokens in its numbers."""
    tokens = tokens.astype(np.int32)
    types = terms.annotate(TokenTypes.bare(spellings, tokens), tokens, lengths).types
    return terms.vocabulary(types.spellings, types.counts, types.annotations)[0], tokens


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


def _renumbered(own: Vocabulary, known: Vocabulary) -> Vocabulary:
    number = np.array([known.find(text) for text in own.terms], np.int32)
    number[number < 0] = len(known.terms)
    frequency = np.bincount(number, own.frequency, len(known.terms) + 1).astype(np.int64)
    terms = [*known.terms, MARKUP]
    return replace(
        own, term=number[own.term], terms=terms, frequency=frequency, word_count=known.word_count
    )


def _text(vocabulary: Vocabulary, tokens: Ints, lengths: Ints) -> Text:
    numbers, starts = np.arange(len(lengths)), np.concatenate([[0], np.cumsum(lengths)])
    return Text(vocabulary, tokens, starts, numbers, numbers, starts[:-1], [])
