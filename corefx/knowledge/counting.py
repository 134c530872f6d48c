"""Exact pair counts in bounded memory: sorted runs that spill to disk, and their merge."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corefx._core.knowledge.counts import count_sorted, merge_counts
from corefx.base.arrays import Hashes, Ints, Longs

BLOCK_PAIRS = 1 << 17
_SPILLED = np.dtype([("key", np.uint64), ("count", np.uint32)])
_MAX_BUFFERED = (1 << 32) - 1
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
    """Counts pair keys in a buffer of `memory` bytes, which it spills into `folder` when full."""

    def __init__(self, vocabulary_size: int, memory: int, folder: Path) -> None:
        self.totals = np.zeros((2, vocabulary_size), dtype=np.int64)
        """How often each word was the antecedent, and the anaphor, of a spilled pair."""
        self._memory, self._folder = memory, folder
        self._buffer = np.empty(min(max(memory // 8, 1), _MAX_BUFFERED), dtype=np.uint64)
        self._filled = 0
        self._spills: list[Path] = []

    def add(self, keys: Hashes) -> None:
        while len(keys):
            if self._filled == len(self._buffer):
                self._spill()
            taken = min(len(keys), len(self._buffer) - self._filled)
            self._buffer[self._filled : self._filled + taken] = keys[:taken]
            self._filled += taken
            keys = keys[taken:]

    def finish(self) -> Iterator[Block]:
        """Complete `totals`, free the buffer, and return the run of all counts."""
        self._spill()
        del self._buffer
        room = self._memory // (_MERGE_BYTES_PER_PAIR * len(self._spills))
        size = min(max(room, 256), BLOCK_PAIRS)
        return merge_runs([_read_spill(path, size) for path in self._spills])

    def _spill(self) -> None:
        keys = self._buffer[: self._filled]
        keys.sort()
        self._spills.append(self._folder / f"{len(self._spills)}.run")
        with self._spills[-1].open("wb") as stream:
            for block in _count_in_blocks(keys):
                for totals, words in zip(self.totals, block.words(), strict=True):
                    np.add.at(totals, words, block.counts)
                records = np.empty(len(block.keys), dtype=_SPILLED)
                records["key"], records["count"] = block
                stream.write(records.data)
        self._filled = 0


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


def _count_in_blocks(keys: Hashes) -> Iterator[Block]:
    start = 0
    while start < len(keys):
        last = keys[min(start + BLOCK_PAIRS, len(keys)) - 1]
        stop = int(keys.searchsorted(last, side="right"))
        yield Block(*count_sorted(keys[start:stop]))
        start = stop


def _read_spill(path: Path, size: int) -> Iterator[Block]:
    # The file is opened for each block, as there may be more runs than file descriptors.
    for offset in range(0, path.stat().st_size, size * _SPILLED.itemsize):
        records = np.fromfile(path, dtype=_SPILLED, count=size, offset=offset)
        yield Block(records["key"].copy(), records["count"].astype(np.int64))
