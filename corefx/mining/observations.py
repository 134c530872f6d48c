"""In how many articles each observation of csrc/mining/observations.pyx was made."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.lexicon import string_hash
from corefx.base.arrays import Hashes

Words: TypeAlias = NDArray[np.uint32]
"""The low halves of folded hashes."""
Observations: TypeAlias = NDArray[np.uint32]
"""Shape (rows, 4): a Usage or Relation, a word, a label, and a number of articles."""

KIND, WORD, LABEL, ARTICLES = range(4)
_NONE: Observations = np.zeros((0, 4), dtype=np.uint32)
_MAX_WAITING = 2_000_000
_ODD = np.uint64(0x9E3779B97F4A7C15)


def words_of(text: str) -> Words:
    return np.array(list(map(string_hash, text.split())), dtype=np.uint64).astype(np.uint32)


def joined(high: Words | int, low: Words) -> Hashes:
    """The keys of a usage and some words, or of pairs of words."""
    keys: Hashes = np.asarray(high, dtype=np.uint64) << np.uint64(32) | low.astype(np.uint64)
    return keys


def count_articles(articles: Sequence[NDArray[np.uint32]]) -> Observations:
    """From each article's observations, with repeats."""
    once = [rows[np.unique(_identities(rows), return_index=True)[1]] for rows in articles]
    rows = np.concatenate([_NONE[:, :ARTICLES], *once])
    return _added(np.column_stack([rows, np.ones(len(rows), dtype=np.uint32)]))


def add_up(batches: Iterable[Observations]) -> Observations:
    """The sums of many batches, in memory for the distinct observations."""
    total, waiting, n_waiting = _NONE, [], 0
    for batch in batches:
        waiting.append(batch)
        n_waiting += len(batch)
        if n_waiting > max(_MAX_WAITING, len(total)):
            total, waiting, n_waiting = _added(np.concatenate([total, *waiting])), [], 0
    return _added(np.concatenate([total, *waiting]))


def _identities(rows: NDArray[np.uint32]) -> Hashes:
    """One number for a row's three, as sorting by three columns is several times slower."""
    return joined(rows[:, WORD], rows[:, LABEL]) + rows[:, KIND] * _ODD


def _added(rows: Observations) -> Observations:
    _, first, places = np.unique(_identities(rows), return_index=True, return_inverse=True)
    distinct = rows[first]
    distinct[:, ARTICLES] = np.bincount(places, rows[:, ARTICLES])
    return distinct
