"""The model file: a versioned zip of one JSON tree and the raw arrays that it points to."""

from __future__ import annotations

import json
import math
import zipfile
import zlib
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from corefx.base.atomic import StrPath, write_atomically
from corefx.base.errors import ModelError

State: TypeAlias = Mapping[str, Any]
"""Nested mappings whose leaves are JSON values or NumPy arrays."""

FORMAT = "corefx model"
VERSION = 2
MAX_BYTES = 4 << 30
_INDEX = "model.json"
_ARRAY = "$array"
_CHUNK_BYTES = 1 << 16
_SAMPLE_BYTES = 1 << 13
_ALIGNMENT = 64

_Value = TypeVar("_Value")
_Scalar = TypeVar("_Scalar", bound=np.generic)


class Section:
    """Checked access to a loaded state: whatever is absent or malformed is a ModelError."""

    def __init__(self, state: State, path: str = "model", prefix: str = "") -> None:
        self._state, self._path, self._prefix = state, path, prefix

    def has(self, key: str) -> bool:
        return self._state.get(key) is not None

    def section(self, key: str) -> Section:
        return Section(self.value(key, dict), self._path, f"{self._prefix}{key}.")

    def value(self, key: str, kind: type[_Value]) -> _Value:
        value = self._state.get(key)
        if kind is float and type(value) is int and abs(value) < 2**53:
            value = float(value)
        if not isinstance(value, kind) or (isinstance(value, float) and not math.isfinite(value)):
            raise self.damaged(f"{key} is missing or is not a {kind.__name__}")
        return value

    def strings(self, key: str) -> list[str]:
        values = self.value(key, list)
        if not all(isinstance(value, str) for value in values):
            raise self.damaged(f"{key} is not a list of strings")
        return values

    def array(self, key: str, dtype: type[_Scalar], *shape: int | None) -> NDArray[_Scalar]:
        """A finite, read-only array of this type and shape; None admits any length."""
        array = self.value(key, np.ndarray)
        fits = array.ndim == len(shape) and all(
            wanted in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
        )
        if array.dtype != dtype or not fits:
            raise self.damaged(f"{key} has the wrong type or shape: {array.dtype} {array.shape}")
        if array.dtype.kind == "f" and not _is_finite(array):
            raise self.damaged(f"{key} holds a number that is not finite")
        return array

    def damaged(self, cause: str) -> ModelError:
        where = f"in {self._prefix[:-1]}, " if self._prefix else ""
        return ModelError(f"{self._path}: the model is damaged: {where}{cause}")


def _is_finite(array: NDArray[Any]) -> bool:
    if array.dtype == np.float16:
        # NumPy tests half floats one by one. Only infinity and NaN have all exponent bits set.
        largest, most_negative = (array.view(kind).max(initial=0) for kind in (np.int16, np.uint16))
        return bool(largest < 0x7C00 and most_negative < 0xFC00)
    return bool(np.isfinite(array).all())


def write_archive(path: StrPath, state: State, version: int = VERSION) -> None:
    """Store a state atomically. Equal states give equal bytes."""
    arrays: list[NDArray[Any]] = []

    def set_aside(array: NDArray[Any]) -> dict[str, Any]:
        arrays.append(array.astype(array.dtype.newbyteorder("<")))
        return {_ARRAY: len(arrays) - 1, "dtype": arrays[-1].dtype.str, "shape": array.shape}

    tree = {"format": FORMAT, "version": version, "state": state}
    index = json.dumps(tree, default=set_aside, allow_nan=False)
    with write_atomically(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        # A bare ZipInfo has a fixed date.
        archive.writestr(zipfile.ZipInfo(_INDEX), index, zipfile.ZIP_DEFLATED)
        for number, array in enumerate(arrays):
            member = zipfile.ZipInfo(f"arrays/{number}")
            data = array.tobytes()
            archive.writestr(member, data, _compression(data), compresslevel=1)


def _compression(data: bytes) -> int:
    """Inflating would be most of loading, so only what shrinks to a third is deflated."""
    sample = data[len(data) // 2 :][:_SAMPLE_BYTES]
    shrinks = 3 * len(zlib.compress(sample, 1)) < len(sample)
    return zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED


def read_archive(
    path: StrPath, upgrade: Callable[[dict[str, Any], int], State] = lambda state, _: state
) -> Section:
    """Load a state, or raise ModelError. Nothing in the file is executed.

    `upgrade` is given the state and the file's version.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            return Section(upgrade(*_read_state(archive, path)), str(path))
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise ModelError(f"{path}: cannot open the model: {error.strerror}") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        AttributeError,
        EOFError,
        LookupError,
        OSError,
        OverflowError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise ModelError(
            f"{path}: not a corefx model, or one that is cut off or damaged ({error})"
        ) from None


def _read_state(archive: zipfile.ZipFile, path: StrPath) -> tuple[dict[str, Any], int]:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise ValueError(f"it declares more than {MAX_BYTES >> 30} GiB")
    if any(member.compress_type > zipfile.ZIP_DEFLATED for member in archive.infolist()):
        raise ValueError("unknown compression")
    index = archive.read(_INDEX)
    header = json.loads(index)
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise ValueError("wrong format name")
    if header["version"] > VERSION:
        raise ModelError._of_version(path, "model", header["version"], VERSION)
    unread = _places(archive)

    def fetch(node: dict[str, Any]) -> Any:
        if _ARRAY not in node:
            return node
        dtype, name = np.dtype(node["dtype"]), f"arrays/{node[_ARRAY]}"
        if dtype.kind not in "biuf":
            raise ValueError(f"an array of {dtype}")
        # Each member is read once, so that the size limit bounds the memory.
        place = unread.pop(name)
        _fill(place, archive, name)
        array = np.frombuffer(place.toreadonly(), dtype).reshape(node["shape"])
        return array.astype(dtype.newbyteorder("="), copy=False)

    return dict(json.loads(index, object_hook=fetch)["state"]), header["version"]


def _places(archive: zipfile.ZipFile) -> dict[str, memoryview]:
    """Room for each member, in one block: NumPy asks for huge pages, which fill far faster."""
    members = archive.infolist()
    block = np.empty(sum(member.file_size + _ALIGNMENT for member in members), dtype=np.uint8)
    places, end = {}, 0
    for member in members:
        start = end + -(block.ctypes.data + end) % _ALIGNMENT
        end = start + member.file_size
        places[member.filename] = block.data[start:end]
    return places


def _fill(place: memoryview, archive: zipfile.ZipFile, name: str) -> None:
    filled = 0
    with archive.open(name) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            place[filled : filled + len(chunk)] = chunk
            filled += len(chunk)
    if filled < len(place):
        raise ValueError(f"{name} is too short")
