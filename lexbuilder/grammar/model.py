"""A fitted tagger as plain data, and its file: a zip of numpy arrays."""

import io
import zlib
from dataclasses import dataclass
from functools import cache
from importlib import resources

import numpy as np
import orjson

from lexbuilder.grammar.word_list import WordList
from lexbuilder.records.arrays import Ints
from lexbuilder.text.language import Language

# An edit puts one ending in place of another: "ves>f" makes leaves into leaf.
Edit = str


@dataclass(frozen=True)
class Model:
    """Weights are whole numbers, so their sums do not depend on the order of adding.

    `own_rows[clue][value]` is a row of `own`, which scores the word itself. `near_rows` leads
    likewise to `near[offset]`, which scores a neighbour. Row 0 of both is for unknown values.
    `pairs[pair][kind, kind]` scores two words together, and `kinds` numbers the kinds.

    `edits` counts, for a slot (see `lemmas`) and a suffix, the edits that led to lemmas.
    `lemma_weights` rank a slot's candidates, and `exceptions` has the treebank's lemma wherever
    they would choose another.
    """

    words: WordList
    own_rows: dict[str, dict[str | int, int]]
    near_rows: dict[str, dict[str | int, int]]
    kinds: dict[str | int, int]
    own: Ints
    near: Ints
    pairs: Ints
    has_genders: bool
    edits: dict[str, dict[str, dict[Edit, int]]]
    lemma_weights: dict[str, list[float]]
    exceptions: dict[str, dict[str, str]]
    digest: str = ""  # Of its file.

    def to_bytes(self) -> bytes:
        # JSON's keys are strings, and values may be numbers, so the tables are lists in order.
        tables = {
            "own": {clue: list(rows) for clue, rows in self.own_rows.items()},
            "near": {clue: list(rows) for clue, rows in self.near_rows.items()},
            "kinds": list(self.kinds),
            "has_genders": self.has_genders,
            "edits": self.edits,
            "lemma_weights": self.lemma_weights,
            "exceptions": self.exceptions,
        }
        file = io.BytesIO()
        np.savez_compressed(
            file,
            tables=np.frombuffer(orjson.dumps(tables), np.uint8),
            forms=np.frombuffer("\n".join(self.words.forms).encode(), np.uint8),
            profiles=np.asfortranarray(self.words.profiles),
            lemmas=np.asfortranarray(self.words.lemmas),
            own=self.own,
            near=self.near,
            pairs=self.pairs,
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        with np.load(io.BytesIO(data)) as arrays:
            tables = orjson.loads(arrays["tables"].tobytes())
            forms = arrays["forms"].tobytes().decode().split("\n")
            return cls(
                WordList(forms, arrays["profiles"], arrays["lemmas"]),
                number_values(tables["own"]),
                number_values(tables["near"]),
                dict(zip(tables["kinds"], range(1, len(tables["kinds"]) + 1), strict=True)),
                arrays["own"],
                arrays["near"],
                arrays["pairs"],
                tables["has_genders"],
                tables["edits"],
                tables["lemma_weights"],
                tables["exceptions"],
                f"{zlib.crc32(data):08x}",
            )


def number_values(values: dict[str, list[str | int]]) -> dict[str, dict[str | int, int]]:
    """Number the values of all clues in one run, from 1."""
    numbered, first = {}, 1
    for clue, own in values.items():
        numbered[clue] = dict(zip(own, range(first, first + len(own)), strict=True))
        first += len(own)
    return numbered


def is_built_in(language: Language) -> bool:
    return _file(language.base).is_file()


@cache
def built_in(base: str) -> Model:
    return Model.from_bytes(_file(base).read_bytes())


def _file(base: str) -> "resources.abc.Traversable":
    return resources.files("lexbuilder.grammar") / "models" / f"{base}.npz"
