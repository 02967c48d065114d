"""The way between a text's tokens and its content words."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexbuilder.lookup.new_text import read_lines
from lexbuilder.methods.stream import BOUNDARY
from lexbuilder.text.language import Language
from lexbuilder.text.terms import Terms

TERMS = Terms(Language("xx"), frozenset({"the"}))


@given(st.lists(st.lists(st.sampled_from(["cat", "the"]), max_size=30), min_size=1, max_size=20))
def test_anchors_and_positions_lead_to_each_other(segments):
    segments = [*segments, ["cat"]]
    stream = read_lines([" ".join(words) for words in segments], TERMS)
    tokens = [(number, word) for number, words in enumerate(segments) for word in words]
    positions = [at for at, (_, word) in enumerate(tokens) if word == "cat"]
    anchors = np.flatnonzero(stream.words != BOUNDARY)
    assert stream.positions(anchors).tolist() == positions
    assert stream.anchor_at(np.array(positions)).tolist() == anchors.tolist()
    steps = [
        (after - at) * (tokens[at][0] == tokens[after][0])
        for at, after in zip(positions, positions[1:] + positions[-1:], strict=True)
    ]
    assert stream.steps(anchors).tolist() == steps
