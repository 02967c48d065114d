"""Find the sentence around a token. A segment may be a whole paragraph."""

from typing import NamedTuple

import numpy as np

from lexbuilder.records.arrays import Ints
from lexbuilder.records.text import Text
from lexbuilder.records.vocabulary import SENTENCE_ENDS, Shape


class Sentences(NamedTuple):
    """Token positions. A sentence that reaches further than was looked is cut off there."""

    start: Ints
    end: Ints


def sentences_at(text: Text, positions: Ints, reach: int) -> Sentences:
    """A full stop ends a sentence unless it follows an initial or runs on, as in a web address."""
    spellings, segments = text.vocabulary.spellings, text.segment_of(positions)
    places = positions[:, None] + np.arange(-reach, reach + 1)
    is_end = text.vocabulary.shape[text.tokens.take(places, mode="clip")] == Shape.OPENER
    around = places[is_end][:, None] + np.arange(-1, 2)
    is_end[is_end.copy()] = [
        len(spellings[before].strip()) > 1 and spellings[after][0].isspace()
        if spellings[mark] == "."
        else spellings[mark].strip() in SENTENCE_ENDS
        for before, mark, after in text.tokens.take(around, mode="clip").tolist()
    ]
    start = np.where(is_end[:, :reach], places[:, :reach] + 1, places[:, :1]).max(axis=1)
    end = np.where(is_end[:, reach:], places[:, reach:], places[:, -1:]).min(axis=1) + 1
    return Sentences(
        np.maximum(start, text.starts[segments]), np.minimum(end, text.starts[segments + 1])
    )
