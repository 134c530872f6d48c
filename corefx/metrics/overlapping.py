"""The pairs of a key mention and a response mention that share tokens."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from corefx.base.arrays import Bools, Doubles, Ints, Longs, as_ints
from corefx.base.errors import InputError
from corefx.document.mentions import Mentions

# Real mentions overlap a few others each. This allows 2,000 that are all nested in one another.
MAX_PAIRS = 1 << 22
MAX_PAIRS_PER_MENTION = 32


class Overlaps(NamedTuple):
    """One entry for each pair, sorted by row and then by column."""

    rows: Ints
    """The key mention."""
    columns: Ints
    """The response mention."""
    tokens: Doubles
    """How many they share."""
    shares_head: Bools
    """Whether the key mention's head is one of them."""


def overlaps(key: Mentions, rows: Bools, response: Mentions, columns: Bools) -> Overlaps:
    """The overlaps among the key's and the response's mentions that two masks choose."""
    row, start, end = _pieces(key, rows)
    column, other_start, other_end = _pieces(response, columns)
    # Of two pieces that overlap, one starts inside the other.
    inside = other_start.searchsorted(start), other_start.searchsorted(end)
    around = start.searchsorted(other_start, side="right"), start.searchsorted(other_end)
    count = sum(int((high - low).sum()) for low, high in (inside, around))
    if count > (limit := max(MAX_PAIRS, MAX_PAIRS_PER_MENTION * (len(row) + len(column)))):
        raise InputError(
            f"{count:,} pairs of unequal mentions overlap, and at most {limit:,} can be matched"
        )
    ours, theirs = np.hstack([_ranges(*inside), _ranges(*around)[::-1]])
    first = np.maximum(start[ours], other_start[theirs])
    last = np.minimum(end[ours], other_end[theirs])
    head = key.head[row[ours]]
    pairs, pair = np.unique(row[ours] << 32 | column[theirs], return_inverse=True)
    return Overlaps(
        as_ints(pairs >> 32),
        as_ints(pairs & 0x7FFFFFFF),
        np.bincount(pair, last - first).astype(float),
        np.bincount(pair, (first <= head) & (head < last)) > 0,
    )


def token_counts(mentions: Mentions) -> Ints:
    """The size of each mention, without the gaps of a discontinuous one."""
    sizes = mentions.end - mentions.start
    for row, pieces in mentions.parts.items():
        sizes[row] = sum(end - start for start, end in pieces)
    return sizes


def _pieces(mentions: Mentions, chosen: Bools) -> Longs:
    """Shape (3, pieces): the mention, start and end of each, in order of their starts."""
    is_whole = chosen.copy()
    is_whole[list(mentions.parts)] = False
    whole = np.flatnonzero(is_whole)
    split = [(row, *span) for row, spans in mentions.parts.items() if chosen[row] for span in spans]
    unsplit = np.stack([whole, mentions.start[whole], mentions.end[whole]])
    pieces = np.hstack([unsplit, np.array(split, dtype=np.int64).reshape(-1, 3).T])
    return np.asarray(pieces[:, pieces[1].argsort(kind="stable")])


def _ranges(low: Longs, high: Longs) -> Longs:
    """Shape (2, pairs): every i, and with it every j in range(low[i], high[i])."""
    lengths = high - low
    owner = np.repeat(np.arange(len(low)), lengths)
    return np.stack([owner, np.arange(len(owner)) + (high - lengths.cumsum())[owner]])
