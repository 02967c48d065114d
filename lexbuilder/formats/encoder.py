"""Load a pretrained sentence encoder in ONNX format, from a folder or the Hugging Face Hub."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from lexbuilder.errors import InputError
from lexbuilder.records.arrays import Floats

# The quantised model is preferred for its speed.
_MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MAX_PIECES = 128


def load_encoder(model: str) -> Callable[[str], Floats]:
    """A function from a sentence to the mean of its token vectors. Threads may share it."""
    try:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        files = _find(model, ("tokenizer.json",)), _find(model, _MODEL_FILES)
    except ImportError:
        raise InputError(
            '--encoder needs an extra. In lexbuilder\'s folder, run `pip install ".[encoder]"`.'
        ) from None
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        tokeniser = Tokenizer.from_file(files[0]).compile()
        session = onnxruntime.InferenceSession(files[1], options, ["CPUExecutionProvider"])
    except Exception as error:  # Neither library has an error class of its own to catch.
        raise _unusable(model, error) from None
    names = [wanted.name for wanted in session.get_inputs()]

    def encode(sentence: str) -> Floats:
        # One at a time: a quantised model's output would depend on the rest of a batch.
        encoded = tokeniser.encode(sentence, padding=None, truncation=Truncation(_MAX_PIECES))
        pieces = np.array([encoded.ids], np.int64)
        inputs = {"input_ids": pieces, "attention_mask": np.ones_like(pieces)}
        feed = {name: inputs.get(name, np.zeros_like(pieces)) for name in names}
        output = session.run(None, feed)[0]
        return output.reshape(-1, output.shape[-1]).mean(axis=0)

    return encode


def _find(model: str, names: tuple[str, ...]) -> str:
    """The first of these files that the model has."""
    folder = Path(model)
    if folder.is_dir():
        for name in names:
            if (folder / name).is_file():
                return str(folder / name)
        raise _unusable(model, f"it has no {' or '.join(names)}")
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    cause: object = None
    for name in names:
        try:
            return hf_hub_download(model, name)
        except EntryNotFoundError as error:
            cause = error
        except Exception as error:  # A bad name, no access, or any failure of the network.
            raise _unusable(model, error) from None
    raise _unusable(model, cause)


def _unusable(model: str, cause: object) -> InputError:
    reason = str(cause).strip().partition("\n")[0].rstrip(".")
    return InputError(
        f"The encoder {model!r} cannot be loaded: {reason}. Give a folder or hub name that has "
        "tokenizer.json and an ONNX model, such as Xenova/all-MiniLM-L6-v2."
    )
