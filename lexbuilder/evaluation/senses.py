"""Score the stored senses against labelled sentences, through the same code as `tag`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
from scipy import stats

from lexbuilder.db import proposals
from lexbuilder.db.ids import sense_number
from lexbuilder.formats.gold import Labelled
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.senses.agreement import agreement
from lexbuilder.records.scores import ClusterScores, SenseEvaluation, WordScores
from lexbuilder.tagging.tagger import Tagger
from lexbuilder.text.language import Language

_FEWEST_FOR_PURITY = 10


def evaluate(
    workspace: Workspace, language: Language, labelled: list[Labelled], experiment: str | None
) -> SenseEvaluation:
    """Each word and part of speech is scored on its own. A word with no entry is one cluster."""
    tagged = Tagger(workspace, language, None, experiment).tag_instances(
        row.instance for row in labelled
    )
    groups: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for row, result in zip(labelled, tagged, strict=True):
        key = language.form(row.instance.word), row.pos.lower()
        groups[key].append((row.sense, result.sense_id or ""))
    words, baselines = [], []
    for (word, pos), pairs in sorted(groups.items()):
        gold, found = zip(*pairs, strict=True)
        words.append(WordScores(word, pos, len(gold), any(found), agreement(gold, found)))
        baselines.append(agreement(gold, [""] * len(gold)))
    sizes = [word.instances for word in words]
    scores = [word.scores for word in words]
    return SenseEvaluation(
        sum(sizes),
        sum(word.instances for word in words if word.has_entry),
        _mean(scores),
        _mean(scores, sizes),
        _mean(baselines),
        _mean(baselines, sizes),
        _confidence_correlation(workspace, list(groups.values())),
        words,
    )


def _mean(scores: list[ClusterScores], weights: Sequence[int] | None = None) -> ClusterScores:
    return ClusterScores(*np.average([astuple(one) for one in scores], 0, weights).tolist())


def _confidence_correlation(
    workspace: Workspace, groups: list[list[tuple[str, str]]]
) -> float | None:
    ids, purities = [], []
    for pairs in groups:
        labels: dict[str, Counter[str]] = defaultdict(Counter)
        for label, sense_id in pairs:
            labels[sense_id][label] += 1
        for sense_id, counts in labels.items():
            if sense_id and counts.total() >= _FEWEST_FOR_PURITY:
                ids.append(sense_id)
                purities.append(max(counts.values()) / counts.total())
    with workspace.database.reading() as connection:
        confidences = [proposals.confidence(connection, sense_number(key)) for key in ids]
    if min(len(set(confidences)), len(set(purities))) < 2:
        return None
    return float(stats.spearmanr(confidences, purities).statistic)
