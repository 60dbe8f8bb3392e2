"""The site's sentence encoder, for builds and workers. A request has only the one that its build carries."""

import os
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from hashlib import blake2b
from pathlib import Path

import numpy as np
from django.conf import settings

from core import incidents
from core.cache import ProcessCache
from core.models import Incident
from text.encoder import Embeddings, Encoder, EncoderUnavailable

# Where exporters put the network, the quantised one first.
NETWORK_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENISER_FILE = "tokenizer.json"
RETRY_SECONDS = 600
KEEP_DAYS = 30  # since a vector was last asked for
_BLOCK = 2_000


class CachingEncoder(Encoder):
    """Encodes a text once on each host. The cache is a file that may be deleted at any time."""

    def encode(self, texts: Sequence[str], max_tokens: int = 32) -> Embeddings:
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        distinct = list(rows)
        vectors = np.empty((len(distinct), self.dimensions), np.float32)
        with closing(_open_cache()) as cache:
            for start in range(0, len(distinct), _BLOCK):
                block = slice(start, start + _BLOCK)
                vectors[block] = self._encode_block(cache, distinct[block], max_tokens)
        return vectors if len(rows) == len(texts) else vectors[[rows[text] for text in texts]]

    def _encode_block(self, cache: sqlite3.Connection, texts: list[str], max_tokens: int) -> Embeddings:
        keys = [blake2b(f"{self.identity} {max_tokens} {text}".encode(), digest_size=16).digest() for text in texts]
        among, today = f"key IN ({', '.join('?' * len(keys))})", _today()
        stored = dict(cache.execute(f"SELECT key, vector FROM vectors WHERE {among}", keys))
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in stored}
        encoded = super().encode(list(missing.values()), max_tokens).astype(np.float16)
        fresh = {key: vector.tobytes() for key, vector in zip(missing, encoded, strict=True)}
        with cache:
            cache.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", [(*row, today) for row in fresh.items()])
            cache.execute(f"UPDATE vectors SET used_on = ? WHERE {among} AND used_on < ?", [today, *keys, today - 7])
        stored |= fresh
        packed = b"".join(stored[key] for key in keys)
        return np.frombuffer(packed, np.float16).reshape(len(keys), -1).astype(np.float32)


def _today() -> int:
    return int(time.time() // 86_400)


def _open_cache() -> sqlite3.Connection:
    cache = sqlite3.connect(settings.KINDRED_HOME / "vectors.sqlite3", timeout=60)
    with cache:
        cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB, used_on INTEGER)")
        cache.execute("CREATE INDEX IF NOT EXISTS by_use ON vectors (used_on)")
        cache.execute("DELETE FROM vectors WHERE used_on < ?", [_today() - KEEP_DAYS])
    return cache


_loaded: ProcessCache[tuple[Encoder | None, float]] = ProcessCache()


def site_encoder() -> Encoder | None:
    """None if it is off or cannot be had. The dashboard then says why, and a later build tries again."""
    name = settings.KINDRED_ENCODER
    if not name:
        return None

    def load(previous: object) -> tuple[Encoder | None, float]:
        try:
            return CachingEncoder.from_files(name, *_files(name)), float("inf")
        except EncoderUnavailable as error:
            incidents.record(Incident.Kind.ENCODER, "", str(error))
            return None, time.monotonic() + RETRY_SECONDS

    return _loaded.get(name, load, lambda entry: time.monotonic() < entry[1])[0]


def _files(name: str) -> tuple[Path, Path]:
    """The network and the tokeniser. The hub is asked only for what its cache on this host lacks."""
    if (folder := Path(name).expanduser()).is_dir():
        for network in NETWORK_FILES:
            if (folder / network).is_file():
                return folder / network, folder / TOKENISER_FILE
        raise EncoderUnavailable(f"The folder {name} holds none of {', '.join(NETWORK_FILES)}.")
    return _hub_files(name)


def _hub_files(name: str) -> tuple[Path, Path]:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    from huggingface_hub import file_exists, hf_hub_download, try_to_load_from_cache

    def first_of(*files: str) -> Path:
        for file in files:
            if isinstance(cached := try_to_load_from_cache(name, file), str):
                return Path(cached)
        # Asking first fails at once where there is no network. A download would retry for half a minute.
        for file in files:
            if file_exists(name, file):
                return Path(str(hf_hub_download(name, file)))
        raise FileNotFoundError(f"It has no {' or '.join(files)}.")

    try:
        return first_of(*NETWORK_FILES), first_of(TOKENISER_FILE)
    except Exception as error:  # The hub's client, its HTTP client and the disk each have their own.
        cause = str(error).partition("\n")[0]
        raise EncoderUnavailable(f"{name} is no folder, and could not be fetched from the hub: {cause}") from error
