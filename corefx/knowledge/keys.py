"""Sorted arrays of hashes, in which 0 stands for all that are absent."""

from __future__ import annotations

import numpy as np

from corefx.base.archive import Section
from corefx.base.arrays import Hashes, Ints


def rising_keys(state: Section, name: str) -> Hashes:
    """A stored vocabulary."""
    keys = state.array(name, np.uint64, None)
    if not is_vocabulary(keys):
        raise state.damaged(f"{name} must rise from 0")
    return keys


def is_vocabulary(hashes: Hashes) -> bool:
    """Whether hashes rise from 0, the hash of the empty word, as `find_rows` needs."""
    return bool(len(hashes) and hashes[0] == 0 and (hashes[1:] > hashes[:-1]).all())


def find_rows(vocabulary: Hashes, hashes: Hashes) -> Ints:
    """The place of each hash in a vocabulary; 0 where it is absent."""
    below = np.searchsorted(vocabulary, hashes, side="right") - 1
    return np.where(vocabulary[below] == hashes, below, 0).astype(np.int32)
