"""Choosing the strongest pairs of a table."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from corefx.base.arrays import Bools
from corefx.knowledge.counting import Block
from corefx.knowledge.margins import Margins

_NO_PAIRS = Block(np.zeros(0, dtype=np.uint64), np.zeros(0, dtype=np.int64))


def best_pairs(margins: Margins, run: Iterable[Block], heads: int, pairs: int) -> Block:
    """The pairs of highest N, without the diagonal, among the commonest heads."""
    is_common = np.zeros(len(margins.vocabulary), dtype=bool)
    is_common[np.argsort(-margins.totals.sum(axis=0), kind="stable")[:heads]] = True
    best, best_scores = _NO_PAIRS, np.zeros(0)
    cutoff = 0.0
    for block in run:
        first, second = block.words()
        common = _select(block, is_common[first] & is_common[second])
        scores = margins.scores(*common.words(), common.counts, diagonal=False)
        best = _join([best, _select(common, scores > cutoff)])
        best_scores = np.append(best_scores, scores[scores > cutoff])
        if len(best_scores) > pairs:
            cutoff = np.partition(best_scores, -pairs)[-pairs]
            keep, tied = best_scores > cutoff, np.flatnonzero(best_scores == cutoff)
            keep[tied[: pairs - np.count_nonzero(keep)]] = True
            best, best_scores = _select(best, keep), best_scores[keep]
    return best


def pairs_above(margins: Margins, run: Iterable[Block], threshold: float, diagonal: bool) -> Block:
    """The pairs whose N is at least `threshold`."""
    return _join(
        _select(block, margins.scores(*block.words(), block.counts, diagonal) >= threshold)
        for block in run
    )


def _select(block: Block, keep: Bools) -> Block:
    return Block(block.keys[keep], block.counts[keep])


def _join(blocks: Iterable[Block]) -> Block:
    return Block(*map(np.concatenate, zip(_NO_PAIRS, *blocks, strict=True)))
