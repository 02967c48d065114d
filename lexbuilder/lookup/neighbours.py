"""A word's first-order and second-order neighbours, and Rapp's pairs among them."""

import numpy as np

from lexbuilder.db import corpora, entries, spaces, word_vectors, words
from lexbuilder.errors import NotFoundError
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods import thresholds
from lexbuilder.methods.senses import descriptor_pairs
from lexbuilder.methods.vectors.cell_weights import log_likelihood
from lexbuilder.methods.vectors.similarity import dense_rows, similarities
from lexbuilder.records.arrays import Floats
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Associate, Basis, DescriptorPair, ScoredWord
from lexbuilder.records.settings import DEFAULT_SPACE, PAIR_WINDOW, RAPP_SPACE, Metric
from lexbuilder.text.language import Language


def associates(workspace: Workspace, language: Language, headword: Headword) -> list[Associate]:
    """All that are frequent enough for an entry and seen more than by chance, strongest first."""
    counts = _pair_counts(workspace, language, headword)
    with workspace.database.reading() as connection:
        totals = words.totals(connection, language.code, list(counts))
        all_pairs = words.all_pairs(connection, language.code)
        floor = thresholds.entry_frequency(corpora.running_words(connection, language.code))
    frequent = [word for word in counts if totals[word][0] >= floor and word not in headword.terms]
    frequent.sort(key=lambda word: (-totals[word][0], word))
    scores = log_likelihood(
        [counts[word] for word in frequent],
        sum(counts.values()),
        [totals[word][1] for word in frequent],
        max(all_pairs, 1),
    )
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    return [Associate(frequent[i], float(scores[i]), counts[frequent[i]]) for i in order]


def similar(
    workspace: Workspace,
    language: Language,
    headword: Headword,
    space_name: str,
    metric: Metric,
    limit: int | None,
) -> list[ScoredWord]:
    space = workspace.space(language, space_name)
    known = workspace.vectors(space)
    scores = similarities(known.rows, vector(workspace, language, headword, space), metric)
    if headword.word in known.number:
        scores[known.number[headword.word]] = np.nan
    best = np.argsort(-scores, kind="stable")[:limit]
    return [ScoredWord(known.words[i], float(scores[i])) for i in best if not np.isnan(scores[i])]


def descriptors(
    workspace: Workspace,
    language: Language,
    headword: Headword,
    space_name: str | None,
    limit: int | None,
) -> list[DescriptorPair]:
    """The entry's stored pairs where they suffice, and otherwise all pairs ranked afresh."""
    with workspace.database.reading() as connection:
        entry = entries.find(connection, language.code, headword.word)
        stored = entries.pairs(connection, entry) if entry and space_name is None else []
        has_rapps = RAPP_SPACE in spaces.catalogue(connection, language.code)
    if limit and len(stored) >= limit:
        return stored[:limit]
    space = workspace.space(language, space_name or (RAPP_SPACE if has_rapps else DEFAULT_SPACE))
    known = workspace.vectors(space)
    strongest = [
        a.word for a in associates(workspace, language, headword) if a.word in known.number
    ]
    strongest = strongest[: descriptor_pairs.ASSOCIATES]
    ranked = descriptor_pairs.rank_pairs(
        vector(workspace, language, headword, space),
        dense_rows(known.rows, [known.number[word] for word in strongest]),
    )
    return [
        DescriptorPair(strongest[first], strongest[second], float(score))
        for first, second, score in zip(*ranked, strict=True)
    ][:limit]


def vector(
    workspace: Workspace, language: Language, headword: Headword, space: spaces.StoredSpace
) -> Floats:
    """A lemma's own row. Any other headword is projected from its counts in the text."""
    known = workspace.vectors(space)
    if headword.basis == Basis.LEMMA and headword.word in known.number:
        found = dense_rows(known.rows, [known.number[headword.word]])[0]
    else:
        from lexbuilder.lookup import occurrences
        from lexbuilder.methods.vectors.spaces import project
        from lexbuilder.methods.vectors.word_table import WordTable

        stream = workspace.stream(language)
        places = occurrences.require(workspace, language, headword)
        with workspace.database.reading() as connection:
            projection = word_vectors.load_projection(connection, space)
        table = WordTable.of(known, stream.text.vocabulary)
        found = project(stream, places.anchors, places.span, table, known, projection)
    if not found.any():
        raise NotFoundError(
            f"{headword.word!r} has too few neighbours for a vector in space "
            f"{space.summary.name!r}. Add more text with `lexbuilder build FILE`."
        )
    return found


def _pair_counts(workspace: Workspace, language: Language, headword: Headword) -> dict[str, int]:
    if headword.basis == Basis.LEMMA:
        with workspace.database.reading() as connection:
            return words.neighbours(connection, language.code, headword.word)
    from lexbuilder.lookup import occurrences
    from lexbuilder.methods.vectors.pair_counts import count_around

    stream = workspace.stream(language)
    places = occurrences.require(workspace, language, headword)
    row = count_around(stream, places.anchors, PAIR_WINDOW, stream.word_count, places.span)
    terms = stream.text.vocabulary.terms
    return {terms[word]: int(count) for word, count in zip(row.columns, row.counts, strict=True)}
