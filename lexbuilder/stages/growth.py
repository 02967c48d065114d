"""Tell which entries a little more text leaves as they were."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from lexbuilder.db import corpora, texts
from lexbuilder.db.entries import CurrentEntry, InduceRun
from lexbuilder.lookup.occurrences import Units
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.arrays import Flags
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis
from lexbuilder.text.language import Language

# Text that grows by this much gets new vectors, and an entry whose uses do gets new senses.
GROWTH = 0.05
# Less text than this is built whole in a few seconds.
FEWEST_WORDS = 50_000


def is_slight(workspace: Workspace, language: Language, earlier: Sequence[InduceRun]) -> bool:
    """Whether text has only been added since these runs, and little since the first of them."""
    with workspace.database.reading() as connection:
        sizes = corpora.sizes(connection, language.code)
    if not earlier or not all(run.is_sound for run in earlier):
        return False
    first = sum(sizes[key] for key in earlier[0].texts)
    return first >= FEWEST_WORDS and sum(sizes.values()) < (1 + GROWTH) * first


def steady(
    workspace: Workspace,
    language: Language,
    earlier: Sequence[InduceRun],
    currents: Sequence[CurrentEntry],
    units: Units,
    new: Sequence[Headword],
) -> dict[CurrentEntry, int]:
    """The entries of the `earlier` runs whose uses have hardly changed, each with its frequency.

    Uses are counted in all the text, and in that of each target language, since a small memory
    may hold all of a word's translations. A word also loses the uses that `new` phrases take.
    """
    text = workspace.stream(language).text
    with workspace.database.reading() as connection:

        def segments_of(ids: Sequence[int]) -> Flags:
            addresses = (texts.read_addresses(connection, key) for key in ids)
            return np.isin(text.addresses, np.concatenate([np.empty(0, np.int64), *addresses]))

        every = corpora.text_ids(connection, language.code)
        added = {run.id: segments_of([*set(every) - set(run.texts)]) for run in earlier}
        scopes = [np.ones(len(text.lines), bool)] + [
            segments_of([key for key, _ in corpora.parallel_ids(connection, language.code, to)])
            for to in corpora.target_languages(connection, language.code)
        ]
    totals = [units.counter(scope) for scope in scopes]
    gains = {key: [units.counter(scope & own) for scope in scopes] for key, own in added.items()}
    taken: Counter[str] = Counter()
    for phrase in (one for one in new if one.basis == Basis.PHRASE):
        taken.update(dict.fromkeys(phrase.terms, totals[0](phrase)))

    def has_changed(current: CurrentEntry) -> bool:
        headword = current.headword
        return any(
            (gained := gain(headword) + taken[headword.word.lower()]) > 0
            and gained >= GROWTH * (total(headword) - gain(headword))
            for total, gain in zip(totals, gains[current.run_id], strict=True)
        )

    return {
        one: totals[0](one.headword)
        for one in currents
        if one.headword.basis != Basis.FORM and one.frequency and not has_changed(one)
    }
