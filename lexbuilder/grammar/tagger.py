"""Tag tokens with a linear model over a window of five."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, repeat

import numpy as np

from lexbuilder.grammar import features
from lexbuilder.grammar.features import OFFSETS, PAIRS, Clues
from lexbuilder.grammar.lemmas import lemmas_of
from lexbuilder.grammar.model import Model
from lexbuilder.grammar.readings import Look, Readings, read_spellings
from lexbuilder.grammar.tags import TAGS, WIDTH, best_tags
from lexbuilder.records.arrays import Ints
from lexbuilder.records.paragraph import Token
from lexbuilder.text.language import Language
from lexbuilder.text.tokens import cut

# Readings are scored once a block, and tokens a piece at a time, which the processor's cache holds.
_BLOCK_TOKENS = 1 << 22
_PIECE_TOKENS = 1 << 13


class Tagger:
    """A segment's tags depend on that segment alone. Time is linear, and memory is bounded.

    >>> from lexbuilder.grammar.model import built_in
    >>> [tokens] = Tagger(Language("en"), built_in("en")).read(["She saw the leaves."])
    >>> [(token.lemma, token.tag) for token in tokens]
    [('she', 'pronoun'), ('see', 'verb'), ('the', 'determiner'), ('leaf', 'noun pl'), ('', '')]
    """

    def __init__(self, language: Language, model: Model) -> None:
        self.language, self._model = language, model
        self._pairs = model.pairs.reshape(len(PAIRS), -1, WIDTH).astype(np.int16)

    def read(self, texts: Sequence[str]) -> list[list[Token]]:
        """Each text's tokens, with their lemmas and tags."""
        series, tokens, lengths = cut(self.language, texts)
        spellings = series.to_list()
        written = [spellings[token] for token in tokens.tolist()]
        tags = [TAGS[tag] for tag in self.tag(spellings, tokens, lengths).tolist()]
        found = list(map(Token, written, self.lemmas(written, tags), tags))
        return [found[start:end] for start, end in pairwise([0, *np.cumsum(lengths).tolist()])]

    def tag(self, spellings: Sequence[str], tokens: Ints, lengths: Ints) -> Ints:
        """A place in TAGS for each token. Tokens index `spellings`, in segments of `lengths`."""
        readings = read_spellings(self.language, spellings)
        starts = np.append(0, np.cumsum(lengths))
        cuts = np.searchsorted(starts, np.arange(0, len(tokens), _BLOCK_TOKENS))
        tags = np.zeros(len(tokens), np.uint8)
        for first, last in pairwise(np.union1d(cuts, [len(lengths)]).tolist()):
            if starts[first] < starts[last]:
                block = slice(starts[first], starts[last])
                tags[block] = self._tag_block(readings, tokens[block], lengths[first:last])
        return tags

    def lemmas(self, spellings: Sequence[str], tags: Sequence[str]) -> list[str]:
        """In lower case, but for the nouns of a language that capitalises them."""
        return lemmas_of(self.language, self._model, spellings, tags)

    def _tag_block(self, spellings: Readings, tokens: Ints, lengths: Ints) -> Ints:
        model = self._model
        numbers, places = features.number_readings(spellings.looks, tokens, lengths)
        is_used = np.zeros(2 * len(spellings.forms), bool)
        is_used[numbers] = True
        readings = features.readings_numbered(spellings, np.flatnonzero(is_used))
        rows = (np.cumsum(is_used, dtype=np.int32) - 1)[numbers]
        clues = features.clues_of(readings, model.words)
        scores = {0: _summed(model.own, rows_of(clues, model.own_rows))}
        near = rows_of(clues, model.near_rows)
        scores |= {offset: _summed(model.near[n], near) for n, offset in enumerate(OFFSETS)}
        kinds, kind_count = kinds_of(clues, model.kinds), len(model.kinds) + 1

        words = np.flatnonzero((readings.looks < Look.MARK)[rows])
        window = dict(features.windows(rows, places, places[words], len(readings.forms) - 1))
        tags = np.zeros(len(tokens), np.uint8)
        for start in range(0, len(words), _PIECE_TOKENS):
            piece = slice(start, start + _PIECE_TOKENS)
            total = np.zeros((len(words[piece]), WIDTH), np.int16)
            kind = {}
            for offset, own in window.items():
                total += scores[offset].take(own[piece], axis=0)
                kind[offset] = kinds.take(own[piece])
            for weights, (left, right) in zip(self._pairs, PAIRS, strict=True):
                total += weights.take(kind[left] * kind_count + kind[right], axis=0)
            tags[words[piece]] = best_tags(total, model.has_genders)
        return tags


def rows_of(clues: Clues, tables: Mapping[str, Mapping[str | int, int]]) -> list[Ints]:
    """For each clue that has a table, the row of each reading's value."""
    return [_looked_up(table, clues.values[clue]) for clue, table in tables.items()]


def kinds_of(clues: Clues, kinds: Mapping[str | int, int]) -> Ints:
    own = _looked_up(kinds, clues.values["word"])
    return np.where(own > 0, own, _looked_up(kinds, clues.classes))


def _looked_up(table: Mapping[str | int, int], values: Sequence[str | int]) -> Ints:
    return np.fromiter(map(table.get, values, repeat(0)), np.intp, len(values))


def _summed(weights: Ints, rows: list[Ints]) -> Ints:
    total = np.zeros((len(rows[0]), WIDTH), np.int16)
    for own in rows:
        total += weights.take(own, axis=0)
    return total
