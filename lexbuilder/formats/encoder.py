"""Load a masked language model from a folder or the Hugging Face Hub."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from lexbuilder.errors import InputError
from lexbuilder.records.arrays import Floats
from lexbuilder.records.settings import AUTO_ENCODER

_BY_LANGUAGE = {"en": "distilbert/distilbert-base-uncased@12040accade4e8a0f71eabdb258fecc2e7e948be"}
_MULTILINGUAL = (
    "distilbert/distilbert-base-multilingual-cased@45c032ab32cc946ad88a166f7cb282f58c753c2e"
)
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
# A longer word is a web address or the like. This keeps a passage within the model's 512 places.
_PIECES_A_WORD = 8


def model_for(name: str, language: str) -> str:
    return _BY_LANGUAGE.get(language, _MULTILINGUAL) if name == AUTO_ENCODER else name


def require_extra() -> None:
    try:
        import huggingface_hub  # noqa: F401
        import safetensors  # noqa: F401
        import tokenizers  # noqa: F401

        import lexbuilder.formats.transformer  # noqa: F401
    except ImportError:
        raise InputError(
            "The encoder needs an extra. In lexbuilder's folder, run "
            '`pip install ".[encoder]"`, or do without it: `lexbuilder build --encoder none`.'
        ) from None


@lru_cache(maxsize=2)
def load_encoder(model: str) -> "Encoder":
    """`model` is a folder, or a hub name with any revision after an @."""
    require_extra()
    try:
        return Encoder(*_fetch(model))
    except KeyError as error:
        raise _unusable(model, f"it has no {error}, as a masked language model would") from None
    except Exception as error:  # The network, the hub and three libraries have errors of their own.
        raise _unusable(model, error) from None


class Encoder:
    """Threads may share it. `name` finds the very same model again."""

    def __init__(self, name: str, config: Path, tokenizer: Path, weights: Path) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        from lexbuilder.formats.transformer import FAMILIES, Graph

        self.name, sizes = name, json.loads(config.read_text("utf-8"))
        if (family := sizes.get("model_type")) not in FAMILIES:
            raise ValueError(f"it is of the type {family}")
        names = FAMILIES[family]
        arrays = {
            _usual_name(key, family): values.astype(np.float32, copy=False)
            for key, values in load_file(weights).items()
        }
        self._tokeniser = Tokenizer.from_file(str(tokenizer)).compile()
        self._start, self._mask, self._end = self._pieces_of("[MASK]", marked=True)
        self._pieces = arrays["embeddings.word_embeddings.weight"]
        self._places = arrays["embeddings.position_embeddings.weight"]
        if family == "bert":
            self._places = self._places + arrays["embeddings.token_type_embeddings.weight"][0]

        graph = Graph(arrays)
        states = [graph.norm("x", "embeddings.LayerNorm")]
        for number in range(sizes[names.layers]):
            parts = [f"{names.layer}.{number}.{part}" for part in names.parts]
            states.append(graph.layer(states[-1], parts, sizes[names.heads]))
        # Senses show best a little below the top, but the head reads only the top layer.
        upper = graph.step("Mean", *states[-max(len(states) // 3, 1) :])
        self._read = graph.function(graph.step("Concat", upper, states[-1], axis=-1))
        head = Graph(arrays)
        self._transform = head.function(
            head.norm(head.gelu(head.dense("x", names.transform)), names.norm)
        )
        self._biases = arrays[names.bias]

    def __reduce__(self) -> tuple[Callable[[str], "Encoder"], tuple[str]]:
        """The runtime cannot be sent to another machine, which loads the model for itself."""
        return load_encoder, (self.name,)

    def vectors(self, words: Sequence[str | None]) -> list[Floats]:
        """Those of the upper layers, and of the top one. Each has a row for each word of a
        passage, the mean of its pieces. None is a hidden word.

        Passages are read one at a time: in int8, the result would depend on the rest of a batch.
        """
        pieces = [self._pieces_of(word or "")[:_PIECES_A_WORD] or [self._mask] for word in words]
        ids = [self._start, *(piece for own in pieces for piece in own), self._end]
        states = self._read(self._pieces[ids] + self._places[: len(ids)])
        sizes = np.array([len(own) for own in pieces])
        sums = np.add.reduceat(states[1:-1], np.cumsum(sizes) - sizes)
        return np.hsplit(sums / sizes[:, None].astype(np.float32), 2)

    def substitutes(self, vectors: Floats) -> Floats:
        """Shape (top vectors, `spellings`): the log odds that each could stand in that place."""
        return self._transform(vectors) @ self._pieces.T + self._biases

    @cached_property
    def spellings(self) -> list[str]:
        return [self._tokeniser.id_to_token(number) or "" for number in range(len(self._pieces))]

    def _pieces_of(self, word: str, marked: bool = False) -> list[int]:
        marks = {"add_special_tokens": marked, "encode_special_tokens": not marked}
        return list(self._tokeniser.encode(word, padding=None, truncation=None, **marks).ids)


def _usual_name(key: str, family: str) -> str:
    """The first BERT models call a norm's weights gamma and beta."""
    return key.removeprefix(f"{family}.").replace(".gamma", ".weight").replace(".beta", ".bias")


def _fetch(model: str) -> tuple[str, Path, Path, Path]:
    """The model's lasting name, and its files."""
    if Path(model).is_absolute():
        name, files = model, [Path(model, file) for file in _FILES]
        if missing := [file.name for file in files if not file.is_file()]:
            raise ValueError(f"it has no {' and no '.join(missing)}")
    else:
        from huggingface_hub import hf_hub_download

        hub, _, revision = model.partition("@")
        files = [Path(hf_hub_download(hub, file, revision=revision or None)) for file in _FILES]
        name = f"{hub}@{files[0].parent.name}"  # The cache names each folder by its commit.
    config, tokenizer, weights = files
    return name, config, tokenizer, weights


def _unusable(model: str, cause: object) -> InputError:
    reason = str(cause).strip().partition("\n")[0].rstrip(".")
    return InputError(
        f"The encoder {model!r} cannot be loaded: {reason}. It must be a BERT or DistilBERT masked "
        "language model. To change a lexicon's encoder, run `lexbuilder build --encoder auto`, or "
        "`--encoder none` to do without."
    )
