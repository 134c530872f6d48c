"""Exact pair counts in bounded memory: sorted runs that spill to disk, and their merge."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefx._core.knowledge.counts import merge_counts
from corefx._core.knowledge.rows import Accumulator, add_anaphors, add_row_sizes, fill_rows
from corefx.base.arrays import Bytes, Hashes, Ints, Longs

BLOCK_PAIRS = 1 << 17
_SPILLED = np.dtype([("key", np.uint64), ("count", np.uint32)])
# A pair takes 4 bytes, so that no count of a run passes 32 bits.
_MAX_MEMORY = 4 * ((1 << 32) - 1)
# A block of each run is in memory during a merge, with about as much again in partial results.
_MERGE_BYTES_PER_PAIR = 96


class Block(NamedTuple):
    """Distinct pairs with rising keys. A run is a series of blocks that rise in turn."""

    keys: Hashes
    counts: Longs

    @classmethod
    def of(cls, antecedents: Ints, anaphors: Ints, counts: Longs) -> Block:
        return cls((antecedents.astype(np.int64) << 32 | anaphors).view(np.uint64), counts)

    def words(self) -> tuple[Ints, Ints]:
        """The antecedent and the anaphor of each pair."""
        return (self.keys >> np.uint64(32)).astype(np.int32), self.keys.astype(np.int32)


class Counter:
    """Counts pairs of words in about `memory` bytes, and spills into `folder` beyond that."""

    def __init__(self, vocabulary_size: int, memory: int, folder: Path) -> None:
        self.totals = np.zeros((2, vocabulary_size), dtype=np.int64)
        """How often each word was the antecedent, and the anaphor, of a counted pair."""
        self._memory, self._folder = min(memory, _MAX_MEMORY), folder
        self._waiting: list[tuple[Ints, Ints, Hashes]] = []
        self._needed = 0
        self._spills: list[Path] = []

    def add(self, words: Ints, window: Ints, passes: Bytes) -> None:
        """Markable j has `window[j] <= j` candidates, the markables just before it.

        `passes` has a byte for each candidate of each markable in turn: whether the pair counts.
        """
        bits = np.packbits(passes, bitorder="little")
        chunks = np.pad(bits, (0, -len(bits) % 8)).view("<u8").astype(np.uint64, copy=False)
        needed = words.nbytes + window.nbytes + chunks.nbytes + 4 * int(np.count_nonzero(passes))
        if self._waiting and self._needed + needed > self._memory:
            self._spill()
        self._waiting.append((words, window, chunks))
        self._needed += needed

    def finish(self) -> Iterator[Block]:
        """Complete `totals`, and return the run of all counts."""
        if not self._spills:
            return self._count_waiting()
        self._spill()
        room = self._memory // (_MERGE_BYTES_PER_PAIR * len(self._spills))
        size = min(max(room, 256), BLOCK_PAIRS)
        return merge_runs([_read_spill(path, size) for path in self._spills])

    def _count_waiting(self) -> Iterator[Block]:
        sizes = np.zeros(self.totals.shape[1], dtype=np.int64)
        for batch in self._waiting:
            add_row_sizes(sizes, *batch)
        starts = np.append(0, sizes.cumsum())
        anaphors, free = np.empty(starts[-1], dtype=np.uint32), starts.copy()
        while self._waiting:
            fill_rows(anaphors, free, *self._waiting.pop())
        self._needed = 0
        self.totals[0] += sizes
        add_anaphors(self.totals[1], anaphors)
        return _count_rows(anaphors, starts)

    def _spill(self) -> None:
        self._spills.append(self._folder / f"{len(self._spills)}.run")
        with self._spills[-1].open("wb") as stream:
            for block in self._count_waiting():
                records = np.empty(len(block.keys), dtype=_SPILLED)
                records["key"], records["count"] = block
                stream.write(records.data)


def merge_runs(runs: Sequence[Iterator[Block]]) -> Iterator[Block]:
    """The run that holds the sums of several."""
    if len(runs) == 1:
        return (block for block in runs[0] if len(block.keys))
    half = len(runs) // 2
    return _merge_two(merge_runs(runs[:half]), merge_runs(runs[half:]))


def _merge_two(left_run: Iterator[Block], right_run: Iterator[Block]) -> Iterator[Block]:
    left, right = next(left_run, None), next(right_run, None)
    while left and right:
        keys, counts, left_taken, right_taken = merge_counts(*left, *right)
        yield Block(keys, counts)
        left, right = _rest(left, left_taken, left_run), _rest(right, right_taken, right_run)
    for block, run in (left, left_run), (right, right_run):
        if block:
            yield block
            yield from run


def _rest(block: Block, taken: int, run: Iterator[Block]) -> Block | None:
    if taken < len(block.keys):
        return Block(block.keys[taken:], block.counts[taken:])
    return next(run, None)


def _count_rows(anaphors: NDArray[np.uint32], starts: Longs) -> Iterator[Block]:
    """In blocks of whole rows."""
    accumulator, first = Accumulator(len(starts) - 1), 0
    while starts[first] < len(anaphors):
        stop = int(starts.searchsorted(min(starts[first] + BLOCK_PAIRS, len(anaphors))))
        yield Block(*accumulator.count(anaphors, starts, first, stop))
        first = stop


def _read_spill(path: Path, size: int) -> Iterator[Block]:
    # The file is opened for each block, as there may be more runs than file descriptors.
    for offset in range(0, path.stat().st_size, size * _SPILLED.itemsize):
        records = np.fromfile(path, dtype=_SPILLED, count=size, offset=offset)
        yield Block(records["key"].copy(), records["count"].astype(np.int64))
