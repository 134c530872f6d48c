"""In how many articles each observation of csrc/mining/observations.pyx was made."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.lexicon import string_hash
from corefx._core.mining.numbering import Numbering, count_groups
from corefx.base.arrays import Hashes

Words: TypeAlias = NDArray[np.uint32]
"""The low halves of folded hashes."""
Observations: TypeAlias = NDArray[np.uint32]
"""Shape (rows, 4): a Usage or Relation, a word, a label, and a number of articles."""

KIND, WORD, LABEL, ARTICLES = range(4)
_NONE: Observations = np.zeros((0, 4), dtype=np.uint32)
_ODD = np.uint64(0x9E3779B97F4A7C15)


def words_of(text: str) -> Words:
    return np.array(list(map(string_hash, text.split())), dtype=np.uint64).astype(np.uint32)


def joined(high: Words | int, low: Words) -> Hashes:
    """The keys of a usage and some words, or of pairs of words."""
    keys: Hashes = np.asarray(high, dtype=np.uint64) << np.uint64(32) | low.astype(np.uint64)
    return keys


def count_articles(articles: Sequence[NDArray[np.uint32]]) -> Observations:
    """From each article's observations, with repeats."""
    rows = np.concatenate([_NONE[:, :ARTICLES], *articles])
    numbers, first = Numbering().add(_identities(rows))
    counts = count_groups(numbers, np.array(list(map(len, articles)), dtype=np.int64), len(first))
    return np.column_stack([rows.take(first, axis=0), counts])


def add_up(batches: Iterable[Observations]) -> Observations:
    """The sums of many batches, in memory for the distinct observations."""
    numbering, distinct, articles = Numbering(), [_NONE], np.zeros(0, dtype=np.uint32)
    for batch in batches:
        numbers, new = numbering.add(_identities(batch))
        distinct.append(batch.take(new, axis=0))
        if len(numbering) > len(articles):
            articles = np.pad(articles, (0, len(numbering)))
        # No observation is twice in a batch.
        articles[numbers] += batch[:, ARTICLES]
    total = np.concatenate(distinct)
    total[:, ARTICLES] = articles[: len(total)]
    return total


def _identities(rows: NDArray[np.uint32]) -> Hashes:
    """One number for a row's three."""
    return joined(rows[:, WORD], rows[:, LABEL]) + rows[:, KIND] * _ODD
