"""Learning which tags each word may have."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from corefx.base.arrays import Bools, Ints
from corefx.text.vocabulary import FACTS, Keys, Vocabulary

if TYPE_CHECKING:
    from corefx.knowledge.words import WordKnowledge

_MIN_KNOWN_COUNT = 3
_MIN_SURE_COUNT = 25


def build_vocabulary(
    keys: Keys, counts: Ints, is_name: Bools, words: WordKnowledge | None
) -> Vocabulary:
    """From how often each word (a row) had each tag (a column), and any word classes."""
    classed = keys[:0] if words is None else words.hashes[1:].astype(np.uint32)
    merged = np.union1d(keys, classed)
    facts = np.zeros((len(merged), len(FACTS)), dtype=np.uint32)
    rows = np.searchsorted(merged, keys)
    facts[rows, 0] = keys * (counts.sum(axis=1) >= _MIN_KNOWN_COUNT)
    facts[rows, 1:4] = summarize_tags(counts, is_name)
    if words is not None:
        facts[np.searchsorted(merged, classed), 4:] = words.classes[1:]
    return Vocabulary(merged, facts)


def summarize_tags(counts: Ints, is_name: Bools) -> Keys:
    """The `choices`, `usual` and `sure` of each row of tag counts. `is_name` marks some tags."""
    rows, total, left = np.arange(len(counts)), counts.sum(axis=1), counts.copy()
    ranked = []
    for _ in range(3):
        best = left.argmax(axis=1)
        ranked.append((best + 1) * (left[rows, best] * 25 > total))
        left[rows, best] = 0
    choices = ranked[0] | ranked[1] << 8 | ranked[2] << 16 | (total > 3) << 24
    is_sure = (total >= _MIN_SURE_COUNT) & (counts.max(axis=1) >= 0.99 * total)
    # However seldom a common word is a name, a capital may show that it is one.
    n_names = counts[:, is_name].sum(axis=1)
    may_be_name = (n_names >= _MIN_KNOWN_COUNT) & (2 * n_names <= total)
    is_sure &= ~may_be_name
    return np.stack([choices, ranked[0], ranked[0] * is_sure], axis=1).astype(np.uint32)
