"""Random weightings of documents, made in blocks so that memory stays small."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from corefx.base.arrays import Doubles
from corefx.base.errors import UsageError

_BLOCK_CELLS = 1 << 20


def bootstrap_weights(documents: int, samples: int, seed: int) -> Iterator[Doubles]:
    """How often each document is drawn, when as many are drawn with replacement."""
    random = _generator(documents, samples, seed)
    for size in _block_sizes(documents, samples):
        yield random.multinomial(documents, np.full(documents, 1 / documents), size).astype(float)


def swap_masks(documents: int, samples: int, seed: int) -> Iterator[Doubles]:
    """Weights over one system's documents and then another's, taking each from just one."""
    random = _generator(documents, samples, seed)
    for size in _block_sizes(documents, samples):
        mask = random.integers(2, size=(size, documents)).astype(float)
        yield np.hstack([mask, 1 - mask])


def _generator(documents: int, samples: int, seed: int) -> np.random.Generator:
    if documents < 2:
        raise UsageError(
            "intervals and significance tests resample documents: they need two or more"
        )
    if samples < 1 or seed < 0:
        raise UsageError("samples must be at least 1, and seed at least 0")
    return np.random.default_rng(seed)


def _block_sizes(documents: int, samples: int) -> Iterator[int]:
    step = max(_BLOCK_CELLS // documents, 1)
    return (min(step, samples - done) for done in range(0, samples, step))
