"""Fit each sense's model to its contexts."""

import msgspec
import numpy as np

from lexbuilder.methods.contexts.bags import Bags
from lexbuilder.methods.contexts.embedder import Associates, Embedder, packed_units
from lexbuilder.methods.senses import kmeans
from lexbuilder.methods.senses.auto.uses import fixed_frame
from lexbuilder.methods.senses.division import KnownSenses
from lexbuilder.methods.senses.placer import Candidate, Placer
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.models import STEP, SenseModel
from lexbuilder.records.results import Kind
from lexbuilder.records.vocabulary import PARTS

_ASSOCIATES = 256
_LEAST_SHARE_OF_PART = 0.15
_LEAST_SQUARE = 0.01
# In formulaic text all of a sense's contexts are alike, and rounding must not tell them apart.
_ROUNDING = 0.01


def fit(embedder: Embedder, known: KnownSenses) -> list[SenseModel]:
    """A model for each sense. Time is that of embedding the contexts once."""
    contexts, sense_of, count = known.contexts, known.sense_of, len(known.kinds)
    bags = Bags.of(contexts, embedder.limit)
    counts = bags.counts(sense_of, count)
    steps = np.rint(embedder.strength(bags, counts.sum(axis=0)) / STEP).astype(np.uint8)
    key, rows = embedder.representation.key, embedder.row[bags.words].astype("<i4")
    models = []
    for worth in counts * steps:
        best = np.flatnonzero(worth)
        best = best[np.argsort(-worth[best], kind="stable")[:_ASSOCIATES]]
        models.append(SenseModel(key, b"", b"", rows[best].tobytes(), steps[best].tobytes()))
    vectors = embedder.vectors(contexts, Associates.of([models]), bags=bags)
    sums = kmeans.group_sums(vectors, known.cluster, len(known.sense))
    usual = _usual(vectors, sense_of, kmeans.group_sums(sums, known.sense, count))
    for sense, kind in enumerate(known.kinds):
        own = sense_of == sense
        frame = kind == Kind.PHRASE and fixed_frame(contexts[own], embedder.vocabulary.word_count)
        models[sense] = msgspec.structs.replace(
            with_clusters(models[sense], sums[known.sense == sense]),
            usual=usual[sense],
            parts=_parts(contexts.part[own]),
            frame=[embedder.vocabulary.terms[term] for term in frame.terms] if frame else [],
            lead=frame.before if frame else 0,
        )
    return models


def fitted_placer(embedder: Embedder, known: KnownSenses, capitals_mark_names: bool) -> Placer:
    """For senses that are not stored."""
    senses = zip(fit(embedder, known), known.kinds, known.shares.tolist(), strict=True)
    return Placer(embedder, [[Candidate(*sense) for sense in senses]], capitals_mark_names)


def with_clusters(model: SenseModel, sums: Floats) -> SenseModel:
    """Each row of `sums` adds up the vectors of one more cluster."""
    # A context with no known word has no direction, but its sense must stay open.
    sizes = np.maximum(np.linalg.norm(sums, axis=1), _LEAST_SQUARE).astype("<f4")
    centres = model.centres + packed_units(unit(sums))
    return msgspec.structs.replace(model, centres=centres, sizes=model.sizes + sizes.tobytes())


def _usual(vectors: Floats, sense_of: Ints, sums: Floats) -> list[float]:
    """For each sense, the cosine to it that three quarters of its contexts reach."""
    # The cosine of each vector to its sense's sum without it, from products alone.
    squares = np.einsum("ij,ij->i", vectors, vectors)
    to_all = (vectors @ sums.T)[np.arange(len(vectors)), sense_of]
    others = np.square(sums).sum(axis=1)[sense_of] - 2 * to_all + squares
    to_the_others = (to_all - squares) / np.sqrt(np.maximum(others, _LEAST_SQUARE))
    own = (np.sort(to_the_others[sense_of == sense]) for sense in range(len(sums)))
    return [round(float(cosines[len(cosines) // 4]) - _ROUNDING, 4) for cosines in own]


def _parts(parts: Ints) -> list[str]:
    common = np.flatnonzero(np.bincount(parts) >= _LEAST_SHARE_OF_PART * len(parts))
    return [PARTS[part] for part in common.tolist() if part]
