"""The table file: a header, the counts as raw cells to map into memory, then a model archive."""

from __future__ import annotations

import os
import shutil
import struct
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from corefx._core.knowledge.counts import find_counts
from corefx.base.archive import Section, State, read_archive, write_archive
from corefx.base.arrays import Ints, Longs
from corefx.base.atomic import StrPath
from corefx.base.errors import CorefxError, ModelError, UsageError
from corefx.knowledge.counting import Block

MAGIC = b"corefx assoc"
VERSION = 1
PAGE_CELLS = 1 << 16
_HEADER = struct.Struct("<12sI")
_CELL_BYTES = 8

Cells: TypeAlias = NDArray[np.uint32]


class Counts:
    """A sparse matrix with a row for each antecedent, whose cells are (anaphor, count).

    A table may be far larger than memory, so each page of cells is checked when first used.
    """

    def __init__(self, state: Section, words: int, cells: Cells) -> None:
        self.row_starts = starts = state.array("row_starts", np.int64, words + 1)
        if starts[0] != 0 or starts[-1] != len(cells) or (starts[1:] < starts[:-1]).any():
            raise state.damaged("row_starts must rise from 0 to the number of pairs")
        self.checksums = state.array("checksums", np.uint32, -(-len(cells) // PAGE_CELLS))
        self._cells, self._state = cells, state
        self._is_checked = np.zeros(len(self.checksums), dtype=bool)

    @classmethod
    def from_state(cls, state: Section, words: int) -> Self:
        counts = cls(state, words, state.array("cells", np.uint32, None, 2))
        counts._check(range(len(counts.checksums)))
        return counts

    @classmethod
    def from_run(cls, run: Iterable[Block], words: int) -> Self:
        pages: list[Cells] = [np.empty((0, 2), dtype=np.uint32)]
        index = paginate(run, words, pages.append)
        return cls(Section(index), words, np.concatenate(pages))

    def __len__(self) -> int:
        return len(self._cells)

    def to_state(self) -> State:
        self._check(range(len(self.checksums)))
        return {"row_starts": self.row_starts, "checksums": self.checksums, "cells": self._cells}

    def find(self, rows: Ints, columns: Ints) -> Longs:
        """The count of each pair of words."""
        if not self._is_checked.all():
            asked = np.unique(rows)
            needed = np.zeros(len(self.checksums) + 1, dtype=np.int64)
            np.add.at(needed, self.row_starts[asked] // PAGE_CELLS, 1)
            np.add.at(needed, -(-self.row_starts[asked + 1] // PAGE_CELLS), -1)
            self._check(np.flatnonzero(needed.cumsum()).tolist())
        return find_counts(self.row_starts, self._cells, rows, columns)

    def run(self) -> Iterator[Block]:
        """All pairs in order."""
        for page in range(len(self.checksums)):
            self._check([page])
            start, cells = page * PAGE_CELLS, self._page(page)
            low, high = self.row_starts.searchsorted([start, start + len(cells) - 1], side="right")
            edges = self.row_starts[low - 1 : high + 1].clip(start, start + len(cells))
            rows = np.repeat(np.arange(low - 1, high, dtype=np.int32), np.diff(edges))
            yield Block.of(rows, cells[:, 0].astype(np.int32), cells[:, 1].astype(np.int64))

    def _page(self, page: int) -> Cells:
        return self._cells[page * PAGE_CELLS : (page + 1) * PAGE_CELLS]

    def _check(self, pages: Iterable[int]) -> None:
        for page in pages:
            if self._is_checked[page]:
                continue
            cells = self._page(page)
            if zlib.crc32(cells.data) != self.checksums[page]:
                raise self._state.damaged(f"page {page} of the counts fails its checksum")
            if cells[:, 0].max() >= len(self.row_starts) - 1:
                raise self._state.damaged(f"page {page} of the counts names an unknown word")
            self._is_checked[page] = True


class _TableSection(Section):
    def damaged(self, cause: str) -> ModelError:
        return ModelError(f"{self._path}: the association table is damaged: {cause}")


def paginate(run: Iterable[Block], words: int, write: Callable[[Cells], object]) -> State:
    """Hand a run to `write` as pages of cells, and return the index that `Counts` needs."""
    row_sizes = np.zeros(words + 1, dtype=np.int64)
    checksums = []
    waiting = np.empty((0, 2), dtype="<u4")
    for block in run:
        if block.counts.max(initial=0) >> 32:
            raise CorefxError("a pair occurs over 4,294,967,295 times, more than a table can hold")
        rows, columns = block.words()
        np.add.at(row_sizes[1:], rows, 1)
        cells = np.empty((len(waiting) + len(rows), 2), dtype="<u4")
        cells[: len(waiting)] = waiting
        cells[len(waiting) :, 0], cells[len(waiting) :, 1] = columns, block.counts
        *pages, waiting = np.split(cells, range(PAGE_CELLS, len(cells) + 1, PAGE_CELLS))
        for page in pages:
            checksums.append(zlib.crc32(page.data))
            write(page)
    if len(waiting):
        checksums.append(zlib.crc32(waiting.data))
        write(waiting)
    return {"row_starts": row_sizes.cumsum(), "checksums": np.array(checksums, dtype=np.uint32)}


def write_counts(stream: BinaryIO, run: Iterable[Block], words: int) -> State:
    """Begin a table file. What this returns belongs in the state for `write_state`."""
    stream.write(_HEADER.pack(MAGIC, VERSION))
    return paginate(run, words, lambda cells: stream.write(cells.data))


def write_state(stream: BinaryIO, state: State) -> None:
    """End a table file."""
    with tempfile.TemporaryDirectory() as folder:
        write_archive(Path(folder, "state"), state)
        with Path(folder, "state").open("rb") as archive:
            shutil.copyfileobj(archive, stream)


def read_table(path: StrPath) -> tuple[Section, Cells]:
    """A table file's state, and its cells mapped into memory."""
    size = _check_header(path)
    try:
        state = _TableSection(read_archive(path)._state, os.fspath(path))
    except ModelError:
        raise ModelError(f"{path}: the association table is cut off or damaged") from None
    count = int(state.array("row_starts", np.int64, None).max(initial=0))
    if _HEADER.size + count * _CELL_BYTES > size:
        raise state.damaged(f"it declares {count:,} pairs in a file of {size:,} bytes")
    cells = np.memmap(path, dtype="<u4", mode="r", offset=_HEADER.size, shape=(count, 2))
    return state, np.asarray(cells)


def check_destination(path: StrPath) -> None:
    """Refuse a place that cannot take a table, or that holds something else.

    A command that lacks the output's name, as in `-o *.xz`, must not cost the user a corpus.
    """
    place = Path(path)
    is_special = str(path) == "-" or (place.exists() and not place.is_file())
    if is_special or not place.resolve().parent.is_dir():
        raise UsageError(f"{path}: the output must be a file in a folder that exists")
    if place.exists():
        with place.open("rb") as stream:
            if not MAGIC.startswith(stream.read(len(MAGIC))):
                raise UsageError(f"{path} is not an association table, so it will not be replaced")


def _check_header(path: StrPath) -> int:
    try:
        with Path(path).open("rb") as stream:
            header, size = stream.read(_HEADER.size), stream.seek(0, os.SEEK_END)
    except OSError as error:
        raise ModelError(f"{path}: cannot open the association table: {error.strerror}") from None
    if len(header) < _HEADER.size or not header.startswith(MAGIC):
        raise ModelError(f"{path}: not an association table; `corefx mine` makes one")
    _, version = _HEADER.unpack(header)
    if version != VERSION:
        raise ModelError(
            f"{path}: the association table has format version {version}, and this corefx reads "
            f"version {VERSION}: upgrade corefx"
        )
    return size
