"""Find the stretches of a sequence in which something holds, from weak evidence at each place."""

import numpy as np

from lexbuilder.records.arrays import Flags, Floats


def stretches(evidence: Floats, cost: float) -> Flags:
    """The places whose evidence adds up to most, if each unbroken stretch of them has this cost.

    So one place needs strong evidence, while a stretch takes in its doubtful members.

    >>> stretches(np.array([2, -9, 2, -1, 2, 2, -9, 5.0]), 3).astype(int).tolist()
    [0, 0, 1, 1, 1, 1, 0, 1]
    """
    found = np.zeros(len(evidence), bool)
    if evidence[evidence > 0].sum() <= cost:
        return found
    # Viterbi's algorithm. With two states, only the lead of one over the other has to be kept.
    leads, lead = [], -cost
    for value in evidence.tolist():
        lead = min(max(lead, -cost), 0) + value
        leads.append(lead)
    inside = False
    for place in reversed(range(len(leads))):
        inside = found[place] = leads[place] > (-cost if inside else 0)
    return found
