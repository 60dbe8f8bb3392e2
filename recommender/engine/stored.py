"""Saves a fitted model as `.npy` and JSON files, and maps it back into memory.

A fitted model is a dataclass. Its fields are arrays, CSR matrices, other such dataclasses or JSON
values, so no model has saving code of its own and nothing is pickled.
"""

import dataclasses
import json
import typing
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
_CSR_PARTS = ("data", "indices", "indptr")

Model = TypeVar("Model")


class BrokenBuild(Exception):
    """A build that must not serve. The message says why, in words for an admin."""


def save(model: Any, folder: Path) -> None:
    """Writes the model's files into an existing folder. A number that is not finite breaks the build."""
    manifest = {"format": FORMAT_VERSION, "model": _write(model, folder, "model")}
    try:
        (folder / MANIFEST).write_text(json.dumps(manifest, allow_nan=False), "utf-8")
    except ValueError as error:
        raise BrokenBuild("A model holds a number that is not finite.") from error


def load(kind: type[Model], folder: Path) -> Model:
    """The model that `save` wrote, with its arrays mapped read-only."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT_VERSION:
            raise BrokenBuild(f"The build has format {manifest['format']}, and this version reads {FORMAT_VERSION}.")
        return typing.cast(Model, _read(kind, manifest["model"], folder, "model"))
    except (OSError, ValueError, EOFError, KeyError) as error:
        raise BrokenBuild(f"A file of the build is missing or damaged ({error}).") from error


def _write(value: Any, folder: Path, name: str) -> dict[str, Any]:
    if isinstance(value, np.ndarray):
        np.save(folder / f"{name}.npy", value, allow_pickle=False)
        return {"array": True}
    if isinstance(value, csr_array):
        for part in _CSR_PARTS:
            _write(getattr(value, part), folder, f"{name}.{part}")
        return {"csr": [int(size) for size in value.shape]}
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.init]
        return {"fields": {part: _write(getattr(value, part), folder, f"{name}.{part}") for part in names}}
    return {"value": value}


def _read(kind: Any, entry: dict[str, Any], folder: Path, name: str) -> Any:
    if "array" in entry:
        # A plain view of the map: `np.memmap` adds Python overhead to every slice.
        return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))
    if "csr" in entry:
        parts = tuple(_read(None, {"array": True}, folder, f"{name}.{part}") for part in _CSR_PARTS)
        return csr_array(parts, shape=tuple(entry["csr"]), copy=False)
    if "fields" in entry:
        cls: Any = next(option for option in (kind, *typing.get_args(kind)) if dataclasses.is_dataclass(option))
        hints = typing.get_type_hints(cls)
        return cls(**{part: _read(hints[part], sub, folder, f"{name}.{part}") for part, sub in entry["fields"].items()})
    return entry["value"]
