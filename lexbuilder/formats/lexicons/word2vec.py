"""Write vectors in word2vec's text and binary formats."""

import re
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from lexbuilder.records.exchange import Omissions

_SEPARATOR = re.compile(r"[\s\x00]")


def write(
    out: BinaryIO,
    names: Sequence[str],
    vectors: NDArray[np.float32],
    binary: bool,
    omitted: Omissions,
) -> None:
    """`vectors` has a row for each name. Of names that come out alike, the first is kept."""
    rows: dict[str, int] = {}
    for row, name in enumerate(names):
        key = _SEPARATOR.sub("_", name)
        if not key or rows.setdefault(key, row) != row:
            omitted.add("vectors whose name is empty or taken", name)
    dimensions = vectors.shape[1]
    out.write(f"{len(rows)} {dimensions}\n".encode())
    # Nine digits give back every 32-bit float exactly.
    template = " ".join(["%.9g"] * dimensions)
    for key, row in rows.items():
        if binary:
            numbers = vectors[row].astype("<f4").tobytes()
        else:
            numbers = (template % tuple(vectors[row].tolist())).encode()
        out.write(key.encode() + b" " + numbers + b"\n")
