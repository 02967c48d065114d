"""Tag tokens with a linear model over a window of five."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise, repeat

import numpy as np

from lexbuilder.grammar import features
from lexbuilder.grammar.features import OFFSETS, PAIRS, Clues
from lexbuilder.grammar.lemmas import lemmas_of
from lexbuilder.grammar.model import Model
from lexbuilder.grammar.readings import Look, Readings, read_spellings
from lexbuilder.grammar.tags import CLOSED, TAGS, WIDTH, best_tags
from lexbuilder.records.arrays import Ints
from lexbuilder.records.paragraph import Token
from lexbuilder.records.raw_text import UNANNOTATED, Annotated, TokenTypes
from lexbuilder.text.language import Language
from lexbuilder.text.tokens import cut
from lexbuilder.workers import ALONE, Workers

# Readings are scored once a block, and tokens a piece at a time, which the processor's cache holds.
_BLOCK_TOKENS = 1 << 21
_BLOCK_SPELLINGS = 20_000
_PIECE_TOKENS = 1 << 11
_PADDED_WIDTH = 24
_SPLIT_TOKENS = 1 << 17
_RULED_OUT = -10_000


class Tagger:
    """A segment's tags depend on that segment alone. Memory grows only with the spellings.

    >>> from lexbuilder.grammar.model import built_in
    >>> [tokens] = Tagger(Language("en"), built_in("en")).read(["She saw the leaves."])
    >>> [(token.lemma, token.tag) for token in tokens]
    [('she', 'pronoun'), ('see', 'verb'), ('the', 'determiner'), ('leaf', 'noun pl'), ('', '')]
    """

    def __init__(self, language: Language, model: Model) -> None:
        self.language, self._model, self.digest = language, model, model.digest
        self._listed = language.listed_function_words.forms
        self._was_closed = model.own[:, CLOSED].max(axis=1) > 0
        self._pairs = _widened(model.pairs.reshape(len(PAIRS), -1, WIDTH))
        self._own, self._near = _widened(model.own), _widened(model.near)

    def read(self, texts: Sequence[str]) -> list[list[Token]]:
        """Each text's tokens, with their lemmas and tags."""
        series, tokens, lengths = cut(self.language, texts)
        spellings = series.to_list()
        written = [spellings[token] for token in tokens.tolist()]
        tags = [TAGS[tag] for tag in self.tag(spellings, tokens, lengths).tolist()]
        found = list(map(Token, written, self.lemmas(written, tags), tags))
        return [found[start:end] for start, end in pairwise([0, *np.cumsum(lengths).tolist()])]

    def tag(
        self, spellings: Sequence[str], tokens: Ints, lengths: Ints, workers: Workers = ALONE
    ) -> Ints:
        """A place in TAGS for each token. Tokens index `spellings`, in segments of `lengths`."""
        if not len(tokens):
            return np.zeros(0, np.uint8)
        read = list(workers.spread(self._read, _in_blocks(spellings), holds_gil=True))
        looks = np.concatenate([own for own, _ in read])
        rows = np.concatenate([*(own[:-1] for _, own in read), read[0][1][-1:]])
        del read
        starts = np.append(0, np.cumsum(lengths))
        cuts = np.searchsorted(starts, np.arange(0, len(tokens), _BLOCK_TOKENS))
        blocks = (
            (tokens[starts[first] : starts[last]], lengths[first:last])
            for first, last in pairwise(np.union1d(cuts, [len(lengths)]).tolist())
            if starts[first] < starts[last]
        )
        tagged = workers.spread(lambda block: self._tag_block(looks, rows, *block), blocks, True)
        return np.concatenate(list(tagged))

    def annotate(
        self, types: TokenTypes, tokens: Ints, lengths: Ints, workers: Workers = ALONE
    ) -> Annotated:
        """Split each type by its tags, and renumber `tokens` in place to match.

        A segment in which any token came with a lemma or a tag is left as it is.
        """
        is_given = np.array([one != UNANNOTATED for one in types.annotations], bool)
        if not is_given.any():
            tags = self.tag(types.spellings, tokens, lengths, workers)
        else:
            tags = np.zeros(len(tokens), np.uint8)
            starts = np.cumsum(lengths) - lengths
            is_bare = ~np.logical_or.reduceat(np.append(is_given[tokens], False), starts)
            bare = np.repeat(is_bare, lengths)
            tags[bare] = self.tag(types.spellings, tokens[bare], lengths[is_bare], workers)
        old, tag, counts = _split(len(types.spellings), tokens, tags)
        spellings = [types.spellings[number] for number in old]
        given, names = [types.annotations[number] for number in old], [TAGS[one] for one in tag]
        blocks = zip(_in_blocks(spellings), _in_blocks(names), strict=True)
        lemmas = workers.spread(lambda block: self.lemmas(*block), blocks, holds_gil=True)
        guessed = zip(chain.from_iterable(lemmas), names, strict=True)
        both = [new if new[1] else own for own, new in zip(given, guessed, strict=True)]
        return Annotated(TokenTypes(spellings, both, counts), given)

    def lemmas(self, spellings: Sequence[str], tags: Sequence[str]) -> list[str]:
        """In lower case, but for abbreviations, and nouns where those have capitals."""
        return lemmas_of(self.language, self._model, spellings, tags)

    def _read(self, spellings: Sequence[str]) -> tuple[Ints, Ints]:
        """Each spelling's look, and the `_rows` of its two readings. The last row is the edge's."""
        readings = read_spellings(self.language, spellings)
        has_capital = np.isin(readings.looks, [Look.CAPITALISED, Look.UPPER])
        possible = np.flatnonzero(np.column_stack([np.ones_like(has_capital), has_capital]))
        found = self._rows(features.readings_numbered(readings, possible))
        rows = np.zeros((2 * len(spellings) + 1, found.shape[1]), np.int32)
        rows[np.append(possible, -1)] = found
        return readings.looks, rows

    def _rows(self, readings: Readings) -> Ints:
        """For each reading: whether it is a word, may be a function word, its kind and its rows."""
        model = self._model
        clues = features.clues_of(readings, model.words)
        own = dict(zip(model.own_rows, rows_of(clues, model.own_rows), strict=True))
        is_listed = np.fromiter(map(self._listed.__contains__, clues.values["word"]), bool)
        may_be_closed = clues.may_be_closed | is_listed | self._was_closed[own["word"]]
        traits = readings.looks < Look.MARK, may_be_closed, kinds_of(clues, model.kinds)
        return np.stack([*traits, *own.values(), *rows_of(clues, model.near_rows)], axis=1)

    def _tag_block(self, looks: Ints, known: Ints, tokens: Ints, lengths: Ints) -> Ints:
        model = self._model
        numbers, places = features.number_readings(looks, tokens, lengths)
        is_used = np.zeros(len(known), bool)
        is_used[numbers] = is_used[-1] = True
        used = np.flatnonzero(is_used)
        is_word, may_be_closed, kinds, *rows = np.ascontiguousarray(known[used].T)

        own, near = rows[: len(model.own_rows)], rows[len(model.own_rows) :]
        scores = {0: _summed(self._own, own)}
        scores |= {offset: _summed(self._near[n], near) for n, offset in enumerate(OFFSETS)}
        # No context makes a function word of apple.
        scores[0][np.ix_(may_be_closed == 0, CLOSED)] = _RULED_OUT

        readings = (np.cumsum(is_used, dtype=np.int32) - 1).take(numbers)
        words = np.flatnonzero(is_word.astype(bool).take(readings))
        padded = features.padded(readings, places, len(used) - 1)
        padded_kinds, kind_count = kinds.take(padded), len(model.kinds) + 1
        tags = np.zeros(len(tokens), np.uint8)
        for start in range(0, len(words), _PIECE_TOKENS):
            piece = words[start : start + _PIECE_TOKENS]
            total, centres = np.zeros((len(piece), _PADDED_WIDTH), np.int16), places.take(piece)
            kind = {}
            for offset, weights in scores.items():
                total += weights.take(padded.take(centres + offset), axis=0)
                kind[offset] = padded_kinds.take(centres + offset)
            for weights, (left, right) in zip(self._pairs, PAIRS, strict=True):
                total += weights.take(kind[left] * kind_count + kind[right], axis=0)
            tags[piece] = best_tags(total, model.has_genders)
        return tags


def _in_blocks(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    return (texts[at : at + _BLOCK_SPELLINGS] for at in range(0, len(texts), _BLOCK_SPELLINGS))


def _widened(weights: Ints) -> Ints:
    """Rows of an even width, in the type of their sums, are the quickest to gather and add."""
    wide = np.zeros((*weights.shape[:-1], _PADDED_WIDTH), np.int16)
    wide[..., :WIDTH] = weights
    return wide


def _split(type_count: int, tokens: Ints, tags: Ints) -> tuple[list[int], list[int], Ints]:
    """Number the pairs of a type and a tag, in order. Give each one's type, tag and count."""
    pieces = [slice(at, at + _SPLIT_TOKENS) for at in range(0, len(tokens), _SPLIT_TOKENS)]
    seen = np.zeros((type_count, 32), bool)
    for piece in pieces:
        seen[tokens[piece], tags[piece]] = True
    # A bit for each tag takes far less room than a table of all the new numbers.
    bits = np.packbits(seen, axis=1, bitorder="little").view("<u4").ravel()
    sizes = np.bitwise_count(bits)
    firsts = np.cumsum(sizes, dtype=np.int32) - sizes
    counts = np.zeros(sizes.sum(), np.int64)
    for piece in pieces:
        lower = bits.take(tokens[piece]) & ((np.uint32(1) << tags[piece]) - np.uint32(1))
        tokens[piece] = firsts.take(tokens[piece]) + np.bitwise_count(lower)
        np.add.at(counts, tokens[piece], 1)
    old, tag = np.nonzero(seen)
    return old.tolist(), tag.tolist(), counts


def rows_of(clues: Clues, tables: Mapping[str, Mapping[str | int, int]]) -> list[Ints]:
    """For each clue that has a table, the row of each reading's value."""
    return [_looked_up(table, clues.values[clue]) for clue, table in tables.items()]


def kinds_of(clues: Clues, kinds: Mapping[str | int, int]) -> Ints:
    own = _looked_up(kinds, clues.values["word"])
    return np.where(own > 0, own, _looked_up(kinds, clues.classes))


def _looked_up(table: Mapping[str | int, int], values: Sequence[str | int]) -> Ints:
    return np.fromiter(map(table.get, values, repeat(0)), np.intp, len(values))


def _summed(weights: Ints, rows: list[Ints]) -> Ints:
    total = np.zeros((len(rows[0]), _PADDED_WIDTH), np.int16)
    for own in rows:
        total += weights.take(own, axis=0)
    return total
