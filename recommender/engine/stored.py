"""Saves a fitted model as a file of arrays and a JSON manifest, and maps it back into memory.

A fitted model is a dataclass. Its fields are arrays, CSR matrices, other such dataclasses or JSON
values, so no model has saving code of its own and nothing is pickled.

The arrays follow one another in NumPy's format, and the manifest has their offsets. With only two files, a
request can afford to look whether they have changed.
"""

import dataclasses
import json
import mmap
import typing
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import numpy as np
from numpy.lib import format as npy
from scipy.sparse import csr_array

FORMAT_VERSION = 2
MANIFEST, ARRAYS = "manifest.json", "arrays.npy"
_CSR_PARTS = ("data", "indices", "indptr")

Model = TypeVar("Model")


class BrokenBuild(Exception):
    """A build that must not serve. The message says why, in words for an admin."""


def save(model: Any, folder: Path) -> None:
    """Writes the model's files into an existing folder. A number that is not finite breaks the build."""
    with (folder / ARRAYS).open("wb") as arrays:
        manifest = {"format": FORMAT_VERSION, "model": _write(model, arrays)}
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
        with (folder / ARRAYS).open("rb") as file:
            arrays = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return typing.cast(Model, _read(kind, manifest["model"], arrays))
    except (OSError, ValueError, EOFError, KeyError, TypeError) as error:
        raise BrokenBuild(f"A file of the build is missing or damaged ({error}).") from error


def is_finite(value: Any) -> bool:
    """Whether every array in a fitted model is free of NaN and infinity."""
    if dataclasses.is_dataclass(value):
        return all(is_finite(getattr(value, field.name)) for field in dataclasses.fields(value))
    array = value.data if isinstance(value, csr_array) else value
    return not isinstance(array, np.ndarray) or array.dtype.kind != "f" or bool(np.isfinite(array).all())


def _write(value: Any, arrays: BinaryIO) -> dict[str, Any]:
    if isinstance(value, np.ndarray):
        arrays.write(bytes(-arrays.tell() % npy.ARRAY_ALIGN))
        offset = arrays.tell()
        npy.write_array(arrays, value, version=(1, 0), allow_pickle=False)
        return {"array": offset}
    if isinstance(value, csr_array):
        parts = [_write(getattr(value, part), arrays) for part in _CSR_PARTS]
        return {"csr": parts, "shape": [int(size) for size in value.shape]}
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
        return {"fields": {name: _write(getattr(value, name), arrays) for name in names}}
    return {"value": value}


def _read(kind: Any, entry: dict[str, Any], arrays: mmap.mmap) -> Any:
    if "array" in entry:
        arrays.seek(entry["array"])
        npy.read_magic(arrays)
        shape, is_fortran, dtype = npy.read_array_header_1_0(arrays)
        return np.ndarray(shape, dtype, arrays, arrays.tell(), order="F" if is_fortran else "C")
    if "csr" in entry:
        parts = tuple(_read(None, part, arrays) for part in entry["csr"])
        return csr_array(parts, shape=tuple(entry["shape"]), copy=False)
    if "fields" in entry:
        cls: Any = next(option for option in (kind, *typing.get_args(kind)) if dataclasses.is_dataclass(option))
        hints = typing.get_type_hints(cls)
        return cls(**{name: _read(hints[name], field, arrays) for name, field in entry["fields"].items()})
    return entry["value"]
