"""How well a clustering agrees with gold labels."""

from collections.abc import Sequence

import numpy as np
from sklearn import metrics

from lexbuilder.records.scores import ClusterScores

_COUNTED_SHARE = 0.03


def agreement(gold: Sequence[str], found: Sequence[str]) -> ClusterScores:
    """B-cubed is Bagga and Baldwin's (1998); paired F and V-measure are as in SemEval-2010.

    >>> scores = agreement("aabb", "xxxy")
    >>> scores.accuracy, round(scores.b_cubed, 3), round(scores.paired_f, 3)
    (0.75, 0.706, 0.4)
    """
    labels, clusters = (np.unique(list(side), return_inverse=True)[1] for side in (gold, found))
    table = metrics.cluster.contingency_matrix(labels, clusters).astype(np.float64)
    size, by_label, by_cluster = len(labels), table.sum(axis=1), table.sum(axis=0)
    precision = (table**2 / by_cluster).sum() / size
    recall = (table**2 / by_label[:, None]).sum() / size
    in_both, in_gold, in_found = ((n * (n - 1)).sum() for n in (table, by_label, by_cluster))
    return ClusterScores(
        adjusted_rand=float(metrics.adjusted_rand_score(labels, clusters)),
        accuracy=float(table.max(axis=0).sum() / size),
        b_cubed=float(2 * precision * recall / (precision + recall)),
        paired_f=float(2 * in_both / (in_gold + in_found)) if in_gold + in_found else 1.0,
        v_measure=float(metrics.v_measure_score(labels, clusters)),
        senses=float(np.count_nonzero(by_cluster >= _COUNTED_SHARE * size) or 1),
    )
