"""Fitted models as plain data. They are all that `tag` needs, and name no corpus.

Arrays are little-endian bytes. A unit vector is int8, each component times UNIT.
"""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from itertools import count

import msgspec
from msgspec import Struct

from lexbuilder.records.settings import Method

UNIT = 127
SLOT_DIMENSIONS = 64
# Strengths and a chooser's weights are stored as whole numbers of this step.
STEP = 1 / 16
_KEY_BITS = 53  # Any reader of JSON keeps a number of this size exact.


class Representation(Struct, frozen=True, dict=True):
    """What turns a context into a vector, for one method.

    Each of `words` has a unit vector in `rows`, and a float32 in `weights`: its share of the text
    for `auto`, and its weight in a sum for the published methods. Only `auto` has the rest.
    `slots` has a vector for each place beside a word and each of `slot_terms` or the segment's
    edge there, and `word_slots` has one for each of the commonest words. Any `encoder` is a
    folder or a hub name with its revision, and has a float32 mean and spread for each dimension.
    Its trends are float32 unit vectors, which are taken out of each of its own.
    """

    method: Method
    words: list[str]
    rows: bytes
    weights: bytes
    slot_terms: list[str] = []
    slots: bytes = b""
    word_slots: bytes = b""
    encoder: str | None = None
    encoder_mean: bytes = b""
    encoder_spread: bytes = b""
    encoder_trends: bytes = b""

    @cached_property
    def key(self) -> int:
        """It follows from the content, so it means the same in any database."""
        digest = hashlib.sha256(msgspec.msgpack.encode(self)).digest()
        return int.from_bytes(digest[:8], "little") >> 64 - _KEY_BITS

    @cached_property
    def row_of(self) -> dict[str, int]:
        return dict(zip(self.words, count()))

    @cached_property
    def column_of(self) -> dict[str, int]:
        return dict(zip(self.slot_terms, count()))

    @property
    def dimensions(self) -> int:
        """Those of a context's vector."""
        slots = SLOT_DIMENSIONS if self.method == Method.AUTO else 0
        return len(self.encoder_mean) // 4 + len(self.rows) // len(self.words) + slots


class SenseModel(Struct, frozen=True, omit_defaults=True):
    """A sense as small clusters of contexts, in the representation of that key.

    A cluster has a unit vector in `centres`, and in `sizes` (float32) the length of its contexts'
    sum. `associates` (int32) are rows of the representation, each with one of `strengths` (uint8).
    A context is typical if its cosine to the whole sense reaches `usual`. `parts` are the parts of
    speech that it is used as. A fixed phrase has the terms `frame`, `lead` of them before the word.
    """

    representation: int
    centres: bytes
    sizes: bytes
    associates: bytes = b""
    strengths: bytes = b""
    usual: float = -1
    parts: list[str] = []
    frame: list[str] = []
    lead: int = 0
    # A reviewer has since moved lines here, so its examples say more than its clusters.
    lacks_examples: bool = False


class ChooserModel(Struct, frozen=True):
    """A logistic regression that chooses among an entry's translations, `texts`.

    Each text has a float32 in `biases`, and in `dense` (int8) a weight for each dimension.
    `sparse` (int8) has the weight that each of `features` (int32, in order) gives to the text
    that `labels` (uint16) numbers.
    """

    representation: int
    texts: list[str]
    biases: bytes
    dense: bytes
    features: bytes
    labels: bytes
    sparse: bytes


def merged(models: Sequence[SenseModel | None]) -> SenseModel | None:
    """The model of one sense that is made of these."""
    present = [model for model in models if model]
    if not present:
        return None
    alike = [model for model in present if model.representation == present[0].representation]
    return SenseModel(
        present[0].representation,
        b"".join(model.centres for model in alike),
        b"".join(model.sizes for model in alike),
        b"".join(model.associates for model in alike),
        b"".join(model.strengths for model in alike),
        min(model.usual for model in alike),
        sorted({part for model in alike for part in model.parts}),
        lacks_examples=len(alike) < len(models) or any(model.lacks_examples for model in alike),
    )
