"""Word vectors and classes from a stream of tokens: PPMI, a truncated SVD, then k-means."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from corefx.arrays import Floats, Ints, Longs
from corefx.association.words import CLASS_COUNTS, DIMENSIONS, VECTOR_LENGTH

CONTEXT_WORDS = 6000
# Words this frequent say much about a word beside them, and nothing about one further off.
FUNCTION_WORDS = 80
# The offsets that are counted together, and their weight. Neighbours tell a word's kind,
# the wider window its topic.
NEIGHBOURS = {(-2,): 0.8, (-1,): 1.0, (1,): 1.0, (2,): 0.8}
WINDOW, WINDOW_WEIGHT = (-5, -4, -3, -2, 2, 3, 4, 5), 0.5
CONTEXT_SMOOTHING = 0.75
POWER_ITERATIONS = 4
K_MEANS_ITERATIONS = 15


def induce_vectors(passages: Iterable[Ints], frequency: Longs) -> Floats:
    """A unit vector for each word, from passages of word numbers in which 0 is any other word."""
    contexts = _weighted_contexts(passages, frequency)
    vectors = np.zeros((len(frequency), DIMENSIONS), dtype=np.float32)
    principal = _principal_components(contexts)
    vectors[1:, : principal.shape[1]] = (principal - principal.mean(axis=0))[1:]
    return _unit_rows(vectors)


def quantise(vectors: Floats) -> NDArray[np.int8]:
    """Unit vectors as bytes."""
    return np.asarray(np.rint(vectors * VECTOR_LENGTH), dtype=np.int8)


def induce_classes(vectors: Floats) -> NDArray[np.int16]:
    """Each word's class at every grain; row 0 keeps class 0."""
    classes = np.zeros((len(vectors), len(CLASS_COUNTS)), dtype=np.int16)
    for grain, count in enumerate(CLASS_COUNTS):
        classes[1:, grain] = 1 + _spherical_k_means(vectors[1:], count)
    return classes


def _weighted_contexts(passages: Iterable[Ints], frequency: Longs) -> Any:
    """A sparse matrix of words by contexts, holding positive pointwise mutual information."""
    by_frequency = 1 + np.argsort(-frequency[1:], kind="stable")[: CONTEXT_WORDS - 1]
    rank = np.zeros(len(frequency), dtype=np.uint32)
    rank[by_frequency] = np.arange(1, len(by_frequency) + 1)
    content_rank = np.where(rank > FUNCTION_WORDS, rank, 0)
    weights = {**NEIGHBOURS, WINDOW: WINDOW_WEIGHT}
    shape = len(frequency), CONTEXT_WORDS
    counts = {offsets: sparse.csr_array(shape, dtype=np.float32) for offsets in weights}
    for words in passages:
        for offsets in weights:
            context = (content_rank if offsets == WINDOW else rank)[words]
            counts[offsets] += _count_contexts(words, context, offsets, shape)
    blocks = [weight * _positive_pmi(counts.pop(offsets)) for offsets, weight in weights.items()]
    matrix = sparse.hstack(blocks, format="csr")
    # Without this, the components would describe the frequent words alone.
    length = np.sqrt(matrix.power(2).sum(axis=1))
    matrix.data /= np.repeat(np.maximum(length, 1e-9) ** 0.75, np.diff(matrix.indptr))
    return matrix


def _count_contexts(
    words: Ints, context: NDArray[np.uint32], offsets: tuple[int, ...], shape: tuple[int, int]
) -> Any:
    row_start = words.astype(np.uint32) * np.uint32(shape[1])
    cells = []
    for offset in offsets:
        shifted = np.roll(context, -offset)
        cells.append((row_start + shifted)[shifted > 0])
    cell, count = np.unique(np.concatenate(cells), return_counts=True)
    row, column = np.divmod(cell.astype(np.int32), shape[1])
    return sparse.csr_array((count.astype(np.float32), (row, column)), shape=shape)


def _positive_pmi(counts: Any) -> Any:
    context = counts.sum(axis=0) ** CONTEXT_SMOOTHING
    expected = np.repeat(counts.sum(axis=1), np.diff(counts.indptr)) * context[counts.indices]
    pmi = np.log(counts.data * context.sum() / expected)
    # One chance meeting is weak evidence, however surprising.
    counts.data = np.maximum(pmi, 0) * counts.data / (counts.data + 1)
    counts.eliminate_zeros()
    return counts


def _principal_components(matrix: Any) -> Floats:
    from sklearn.utils.extmath import randomized_svd

    left, strength, _ = randomized_svd(
        matrix,
        min(DIMENSIONS, *matrix.shape),
        n_oversamples=16,
        n_iter=POWER_ITERATIONS,
        random_state=0,
    )
    return np.asarray(left * np.sqrt(strength), dtype=np.float32)


def _spherical_k_means(vectors: Floats, count: int) -> Longs:
    if len(vectors) <= count:
        return np.arange(len(vectors))
    centres = vectors[np.random.default_rng(0).choice(len(vectors), count, replace=False)]
    blocks = np.array_split(vectors, 1 + len(vectors) // 2048)
    members = np.arange(len(vectors))
    for _ in range(K_MEANS_ITERATIONS):
        nearest = np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])
        ones = np.ones(len(vectors), dtype=np.float32)
        membership = sparse.csr_array((ones, (nearest, members)), shape=(count, len(vectors)))
        centres = _unit_rows(membership @ vectors)
    return nearest


def _unit_rows(vectors: Floats) -> Floats:
    length = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(length, 1e-9), dtype=np.float32)
