"""A table's counts: a sparse matrix in checksummed pages, held in memory or read on demand."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from corefx._core.knowledge.counts import fill_cells, find_counts
from corefx.base.archive import Section, State
from corefx.base.arrays import Ints, Longs
from corefx.base.errors import CorefxError
from corefx.knowledge.counting import Block

PAGE_CELLS = 1 << 16
# A page is half a MiB. A table of up to this many is read at once.
MAX_LOADED_PAGES = 32
MAX_CACHED_PAGES = 4096

Cells: TypeAlias = NDArray[np.uint32]
"""Shape (cells, 2): an anaphor and its count."""
CellReader: TypeAlias = Callable[[int, int], Cells]
"""Gives the cells from a start to a stop."""


class Counts:
    """Compressed sparse rows, with a row for each antecedent.

    A table may be far larger than memory. Each page is checked whenever it is read, so a file
    that changes under an open table gives an error, and never a wrong count.
    """

    def __init__(self, state: Section, words: int, size: int, read: CellReader) -> None:
        self.row_starts = starts = state.array("row_starts", np.int64, words + 1)
        if starts[0] != 0 or starts[-1] != size or (starts[1:] < starts[:-1]).any():
            raise state.damaged("row_starts must rise from 0 to the number of pairs")
        self.checksums = state.array("checksums", np.uint32, -(-size // PAGE_CELLS))
        self._read_page = partial(_checked_page, state, self.checksums, words, size, read)
        self._cached_page = lru_cache(MAX_CACHED_PAGES)(self._read_page)
        self._cells: Cells | None = None
        if len(self.checksums) <= MAX_LOADED_PAGES:
            self._keep(self._all_cells())

    @classmethod
    def from_state(cls, state: Section, words: int) -> Self:
        cells = state.array("cells", np.uint32, None, 2)
        counts = cls(state, words, len(cells), lambda start, stop: cells[start:stop])
        for page in range(len(counts.checksums)):
            counts._read_page(page)
        counts._keep(cells)
        return counts

    @classmethod
    def from_run(cls, run: Iterable[Block], words: int) -> Self:
        pages = [_NO_CELLS]
        index = paginate(run, words, pages.append)
        return cls.from_state(Section({**index, "cells": np.concatenate(pages)}), words)

    def __len__(self) -> int:
        return int(self.row_starts[-1])

    def to_state(self) -> State:
        cells = self._all_cells() if self._cells is None else self._cells
        return {"row_starts": self.row_starts, "checksums": self.checksums, "cells": cells}

    def find(self, rows: Ints, columns: Ints) -> Longs:
        """The count of each pair of words."""
        if self._cells is not None:
            return find_counts(self.row_starts, self._cells, 0, rows, columns)
        order = rows.argsort()
        rows, columns = rows[order], columns[order]
        # Sorted by row, the pairs whose rows reach into a page lie side by side.
        edges = np.arange(len(self.checksums) + 1) * PAGE_CELLS
        lows = self.row_starts[rows + 1].searchsorted(edges[:-1], side="right")
        highs = self.row_starts[rows].searchsorted(edges[1:])
        counts = np.zeros(len(rows), dtype=np.int64)
        for page in np.flatnonzero(lows < highs).tolist():
            asked, cells = slice(lows[page], highs[page]), self._cached_page(page)
            counts[order[asked]] += find_counts(
                self.row_starts, cells, page * PAGE_CELLS, rows[asked], columns[asked]
            )
        return counts

    def run(self) -> Iterator[Block]:
        """All pairs in order."""
        for page in range(len(self.checksums)):
            start, cells = page * PAGE_CELLS, self._read_page(page)
            low, high = self.row_starts.searchsorted([start, start + len(cells) - 1], side="right")
            edges = self.row_starts[low - 1 : high + 1].clip(start, start + len(cells))
            rows = np.repeat(np.arange(low - 1, high, dtype=np.int32), np.diff(edges))
            yield Block.of(rows, cells[:, 0].astype(np.int32), cells[:, 1].astype(np.int64))

    def _all_cells(self) -> Cells:
        return np.concatenate([_NO_CELLS, *map(self._read_page, range(len(self.checksums)))])

    def _keep(self, cells: Cells) -> None:
        """Use these checked cells from now on, and let go of the file."""
        self._cells = cells
        self._read_page = partial(_slice_page, cells)
        self._cached_page = lru_cache(0)(self._read_page)


_NO_CELLS: Cells = np.empty((0, 2), dtype=np.uint32)


def _slice_page(cells: Cells, page: int) -> Cells:
    return cells[page * PAGE_CELLS : (page + 1) * PAGE_CELLS]


def _checked_page(
    state: Section,
    checksums: NDArray[np.uint32],
    words: int,
    size: int,
    read: CellReader,
    page: int,
) -> Cells:
    cells = read(page * PAGE_CELLS, min((page + 1) * PAGE_CELLS, size))
    if zlib.crc32(cells.data) != checksums[page]:
        raise state.damaged(f"page {page} of the counts fails its checksum, or has changed")
    if cells[:, 0].max() >= words:
        raise state.damaged(f"page {page} of the counts names an unknown word")
    return cells


def paginate(run: Iterable[Block], words: int, write: Callable[[Cells], object]) -> State:
    """Hand a run to `write` as pages of cells, and return the index that `Counts` needs."""
    row_sizes = np.zeros(words + 1, dtype=np.int64)
    checksums = []
    waiting = np.empty((0, 2), dtype="<u4")
    for block in run:
        if block.counts.max(initial=0) >> 32:
            raise CorefxError("a pair occurs over 4,294,967,295 times, more than a table can hold")
        cells = np.empty((len(waiting) + len(block.keys), 2), dtype=np.uint32)
        cells[: len(waiting)] = waiting
        fill_cells(cells[len(waiting) :], row_sizes[1:], *block)
        cells = cells.astype("<u4", copy=False)
        *pages, waiting = np.split(cells, range(PAGE_CELLS, len(cells) + 1, PAGE_CELLS))
        for page in pages:
            checksums.append(zlib.crc32(page.data))
            write(page)
    if len(waiting):
        checksums.append(zlib.crc32(waiting.data))
        write(waiting)
    return {"row_starts": row_sizes.cumsum(), "checksums": np.array(checksums, dtype=np.uint32)}
