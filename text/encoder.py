"""A sentence encoder: an ONNX transformer whose token states are mean-pooled (Reimers and Gurevych, 2019)."""

import hashlib
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

Embeddings = NDArray[np.float32]

_CHARACTERS_PER_TOKEN = 16  # generous: it only keeps the tokeniser from reading what will be cut off
_TEXTS_PER_THREAD = 64


class EncoderUnavailable(Exception):
    """The message says why, in words for an admin."""


@dataclass(frozen=True, eq=False)
class Encoder:
    """It holds its model's files as arrays, so a build that has one carries it to every host."""

    name: str
    identity: str  # a digest of the files: only vectors of one identity can be compared
    network: NDArray[np.uint8]
    tokeniser: NDArray[np.uint8]

    @classmethod
    def from_files(cls, name: str, network: Path, tokeniser: Path) -> Self:
        """Raises `EncoderUnavailable` unless they can encode a text."""
        try:
            arrays = [np.fromfile(path, np.uint8) for path in (network, tokeniser)]
            digest = hashlib.sha256(b"".join(array.tobytes() for array in arrays))
            encoder = cls(name, digest.hexdigest()[:32], *arrays)
            _runtime_of(encoder).encode("trial", 8)
        except Exception as error:  # ONNX Runtime's errors have no base class of their own.
            raise EncoderUnavailable(f"{name} cannot be run: {error}") from error
        return encoder

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Encoder) and other.identity == self.identity

    def __hash__(self) -> int:
        return hash(self.identity)

    def has_word(self, word: str) -> bool:
        """Whether it is common enough to be a token of its own."""
        return len(_runtime_of(self).tokeniser.encode(word, add_special_tokens=False, padding=None).ids) == 1

    @property
    def dimensions(self) -> int:
        return _runtime_of(self).dimensions

    def encode(self, texts: Sequence[str], max_tokens: int = 32) -> Embeddings:
        """(texts, dimensions), each row of length 1.

        Each text is run alone. A quantised network scales a batch as a whole, so a text's
        vector would otherwise depend on its neighbours.
        """
        encode = partial(_runtime_of(self).encode, max_tokens=max_tokens)
        threads = min(os.cpu_count() or 1, 8, len(texts) // _TEXTS_PER_THREAD)
        if threads > 1:
            with ThreadPoolExecutor(threads) as pool:
                return np.array(list(pool.map(encode, texts)))
        return np.array(list(map(encode, texts)), np.float32).reshape(-1, self.dimensions)


class _Runtime:
    def __init__(self, encoder: Encoder) -> None:
        # Imported here, as they cost some 90 MB. ONNX Runtime reports to its maker unless told not to.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        import tokenizers

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        providers = ["CPUExecutionProvider"]
        self._session = onnxruntime.InferenceSession(encoder.network.tobytes(), options, providers)
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self.tokeniser = tokenizers.Tokenizer.from_str(encoder.tokeniser.tobytes().decode()).compile()
        self._truncation = tokenizers.Truncation
        self.dimensions = len(self.encode("", 8))

    def encode(self, text: str, max_tokens: int) -> Embeddings:
        start = text[: max_tokens * _CHARACTERS_PER_TOKEN]
        tokens = self.tokeniser.encode(start, padding=None, truncation=self._truncation(max_tokens))
        ids = np.array([tokens.ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
        pooled = states[0].sum(axis=0, dtype=np.float32)
        return pooled / np.sqrt(pooled @ pooled)


_runtimes: dict[str, _Runtime] = {}
_lock = threading.Lock()


def _runtime_of(encoder: Encoder) -> _Runtime:
    """A process loads a model once, however many builds carry it."""
    with _lock:
        if encoder.identity not in _runtimes:
            _runtimes[encoder.identity] = _Runtime(encoder)
        return _runtimes[encoder.identity]
