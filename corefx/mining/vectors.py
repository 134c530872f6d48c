"""Word vectors: positive PMI with nearby words, reduced by a randomised truncated SVD."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from corefx._core.mining.contexts import BASIS_WIDTH, add_gram_product, context_cells
from corefx._core.ranking.layers import aligned_zeros
from corefx.base.arrays import Floats, Ints, Longs, as_ints
from corefx.base.parallel import Start, run_now
from corefx.knowledge.words import DIMENSIONS

# A word's contexts are counted at about this many of its occurrences.
MAX_SAMPLES = 2000
CONTEXT_WORDS = 6000
# Words this frequent say much about a word beside them, and nothing about one further off.
FUNCTION_WORDS = 80
# The offsets that are counted together, and their weight. Neighbours tell a word's kind,
# the wider window its topic.
WINDOW = (-5, -4, -3, -2, 2, 3, 4, 5)
WEIGHTS = {(-2,): 0.8, (-1,): 1.0, (1,): 1.0, (2,): 0.8, WINDOW: 0.5}
CONTEXT_SMOOTHING = 0.75
POWER_ITERATIONS = 5
_REACH = max(WINDOW)
# An eigenvalue under this share of the largest is rounding error.
_NEGLIGIBLE = 1e-10


def induce_vectors(passages: Iterable[Ints], frequency: Longs, start: Start = run_now) -> Floats:
    """A unit vector for each word, from passages of word numbers in which 0 is any other word."""
    principal = principal_components(_weighted_contexts(passages, frequency), start)
    vectors = principal - principal.mean(axis=0)
    vectors[0] = 0
    length = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(length, 1e-9), dtype=np.float32)


def _weighted_contexts(passages: Iterable[Ints], frequency: Longs) -> Any:
    """A sparse matrix of words by contexts, holding positive pointwise mutual information."""
    by_frequency = 1 + np.argsort(-frequency[1:], kind="stable")[: CONTEXT_WORDS - 1]
    rank = np.zeros(len(frequency), dtype=np.uint32)
    rank[by_frequency] = np.arange(1, len(by_frequency) + 1)
    content_rank = np.where(rank > FUNCTION_WORDS, rank, 0)
    shape = len(frequency), CONTEXT_WORDS
    counts = {offsets: sparse.csr_array(shape, dtype=np.float32) for offsets in WEIGHTS}
    random, share = np.random.default_rng(0), MAX_SAMPLES / frequency
    for words in passages:
        # Both ends are blank.
        inner = words[_REACH:-_REACH]
        sampled = _REACH + np.flatnonzero(random.random(len(inner)) < share.take(inner))
        for offsets in WEIGHTS:
            column_of = content_rank if offsets == WINDOW else rank
            steps = np.array(offsets, dtype=np.int64)
            cells = context_cells(words, sampled, column_of, steps, CONTEXT_WORDS)
            counts[offsets] += _count_cells(cells, shape)
    blocks = [weight * _positive_pmi(counts.pop(offsets)) for offsets, weight in WEIGHTS.items()]
    # SciPy 1.11 stacks arrays into a matrix, whose sums would have two axes.
    matrix = sparse.csr_array(sparse.hstack(blocks, format="csr"))
    # Without this, the components would describe the frequent words alone.
    length = np.sqrt(matrix.power(2).sum(axis=1))
    matrix.data /= np.repeat(np.maximum(length, 1e-9) ** 0.75, np.diff(matrix.indptr))
    return matrix


def _count_cells(cells: NDArray[np.uint32], shape: tuple[int, int]) -> Any:
    cell, count = np.unique(cells, return_counts=True)
    starts = cell.searchsorted(np.arange(shape[0] + 1, dtype=np.uint32) * np.uint32(shape[1]))
    columns = as_ints(cell % np.uint32(shape[1]))
    return sparse.csr_array((count.astype(np.float32), columns, as_ints(starts)), shape=shape)


def _positive_pmi(counts: Any) -> Any:
    context = counts.sum(axis=0) ** CONTEXT_SMOOTHING
    expected = np.repeat(counts.sum(axis=1), np.diff(counts.indptr)) * context[counts.indices]
    pmi = np.log(counts.data * context.sum() / expected)
    # One chance meeting is weak evidence, however surprising.
    counts.data = np.maximum(pmi, 0) * counts.data / (counts.data + 1)
    counts.eliminate_zeros()
    return counts


def principal_components(matrix: Any, start: Start = run_now) -> Floats:
    """The leading left singular vectors, times the roots of their values.

    It is the subspace iteration and the Nyström step of Halko et al. (2011). scikit-learn's SVD
    takes five times as long, as it multiplies without vector instructions.
    """
    columns = matrix.tocsc()
    starts, cells = columns.indptr.astype(np.int64), (as_ints(columns.indices), columns.data)
    # Always two halves, so that the sums do not depend on the number of threads.
    middle = starts.searchsorted(starts[-1] // 2)
    basis, product, other = (aligned_zeros(matrix.shape[0], BASIS_WIDTH) for _ in range(3))
    product[:] = np.random.default_rng(0).random(product.shape, dtype=np.float32) - 0.5
    for _ in range(POWER_ITERATIONS):
        np.matmul(product, _whitening(product, product, 0.5), out=basis)
        product[:] = other[:] = 0
        wait = start(partial(add_gram_product, other, basis, starts[middle:], *cells))
        add_gram_product(product, basis, starts[: middle + 1], *cells)
        wait()
        product += other
    factor = product @ _whitening(basis, product, 0.5)
    vectors: Floats = factor @ _whitening(factor, factor, 0.25)[:, :DIMENSIONS]
    return vectors


def _whitening(left: Floats, right: Floats, power: float) -> Floats:
    """The eigenvectors of left' right, the largest first, each over a power of its value."""
    values, vectors = np.linalg.eigh(left.T.astype(np.float64) @ right)
    is_kept = values > _NEGLIGIBLE * values[-1]
    scales = np.power(values, -power, out=np.zeros_like(values), where=is_kept)
    return np.asarray((vectors * scales)[:, ::-1], dtype=np.float32, order="C")
