"""Sequences that keep a large corpus's arrays out of memory."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

MAX_BYTES_IN_MEMORY = 100_000_000

Arrays: TypeAlias = tuple[NDArray[Any], ...]
_Item = TypeVar("_Item")


class Mapped(Sequence[_Item]):
    """`function(number)` for each of some numbers, computed whenever it is asked for."""

    def __init__(self, function: Callable[[int], _Item], numbers: Sequence[int]) -> None:
        self._function, self._numbers = function, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: Any) -> Any:
        return self._function(self._numbers[index])

    def __iter__(self) -> Iterator[_Item]:
        return map(self._function, self._numbers)


def select(items: Sequence[_Item], numbers: Sequence[int]) -> Sequence[_Item]:
    return Mapped(items.__getitem__, numbers)


def spool(items: Iterable[Arrays], count: int) -> Sequence[Arrays]:
    """A list of `count` items or, if they are large, a temporary file. Do not change them."""
    unread, listed, size = iter(items), [], 0
    for arrays in unread:
        listed.append(arrays)
        size += sum(array.nbytes for array in arrays)
        # Memory that was once taken is seldom given back, so the first items must decide.
        if size * count > MAX_BYTES_IN_MEMORY * max(len(listed), count / 10):
            break
    else:
        return listed
    file = _ArrayFile()
    places = list(map(file.write, listed))
    listed.clear()
    places += map(file.write, unread)
    return Mapped(lambda number: file.read(*places[number]), range(len(places)))


_Shapes: TypeAlias = list[tuple[tuple[int, ...], np.dtype[Any]]]


class _ArrayFile:
    """Written once and then read by any thread. A memory map would count as resident memory."""

    def __init__(self) -> None:
        import tempfile

        self._folder = tempfile.gettempdir()
        self._file: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def write(self, arrays: Arrays) -> tuple[int, _Shapes]:
        offset = self._file.tell()
        try:
            self._file.writelines(array.tobytes() for array in arrays)
        except OSError as error:
            error.filename = self._folder
            raise
        return offset, [(array.shape, array.dtype) for array in arrays]

    def read(self, offset: int, shapes: _Shapes) -> Arrays:
        arrays = tuple(np.empty(shape, dtype) for shape, dtype in shapes)
        with self._lock:
            self._file.seek(offset)
            for array in arrays:
                self._file.readinto(array.reshape(-1).view(np.uint8))  # type: ignore[attr-defined]
        return arrays
