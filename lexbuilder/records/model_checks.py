"""Check models that come from a file. The kernels trust their sizes and numbers."""

import math
import struct

from lexbuilder.records.models import SLOT_DIMENSIONS, ChooserModel, Representation, SenseModel
from lexbuilder.records.settings import Method

_SLOT_PLACES = 4
_LONGEST_REACH = 3


def is_sound(one: Representation) -> bool:
    words, is_auto = len(one.words), one.method == Method.AUTO
    slots = _SLOT_PLACES * (len(one.slot_terms) + 1) * SLOT_DIMENSIONS
    return (
        0 < words <= len(one.rows)
        and len(one.rows) % words == len(one.encoder_mean) % 4 == 0
        and _are_numbers(one.weights, words)
        and len(one.encoder_trends) % (len(one.encoder_mean) or 4) == 0
        and _are_numbers(one.encoder_trends, len(one.encoder_trends) // 4)
        and _are_numbers(one.encoder_spread, len(one.encoder_mean) // 4)
        and len(one.slots) == slots * is_auto
        and len(one.word_slots) in range(0, words * SLOT_DIMENSIONS + 1, SLOT_DIMENSIONS)
        and bool(one.encoder_mean) == (one.encoder is not None) <= is_auto
    )


def fits(model: SenseModel | ChooserModel, representation: Representation) -> bool:
    if isinstance(model, ChooserModel):
        texts, cells = len(model.texts), len(model.sparse)
        return (
            _are_numbers(model.biases, texts)
            and 0 < len(model.dense) == texts * representation.dimensions
            and len(model.features) == 4 * cells
            and _are_below(model.labels, "H", cells, texts)
        )
    clusters, rest = divmod(len(model.centres), representation.dimensions)
    return (
        not rest
        and _are_numbers(model.sizes, clusters)
        and _are_below(model.associates, "I", len(model.strengths), len(representation.words))
        and 0 <= model.lead <= _LONGEST_REACH
        and (not model.frame or 0 <= len(model.frame) - model.lead - 1 <= _LONGEST_REACH)
    )


def _are_numbers(blob: bytes, count: int) -> bool:
    return len(blob) == 4 * count and math.isfinite(sum(struct.unpack(f"<{count}f", blob)))


def _are_below(blob: bytes, code: str, count: int, limit: int) -> bool:
    layout = struct.Struct(f"<{count}{code}")
    return len(blob) == layout.size and max(layout.unpack(blob), default=0) < limit
