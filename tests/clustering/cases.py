"""Small problems under constraints, with the score of any partition by the definition."""

from itertools import combinations

import numpy as np
from scipy import sparse

from tests.reference.partitions import pair_sum


def sparse_case(rng, n_items, absent):
    """An edge list, and the same scores as a full matrix."""
    pairs = [pair for pair in combinations(range(n_items), 2) if rng.random() < 0.7]
    edges = [(i, j, int(rng.integers(-6, 8)) / 4) for i, j in pairs]
    matrix = np.full((n_items, n_items), absent, dtype=float)
    for i, j, value in edges:
        matrix[i, j] = matrix[j, i] = value
    return edges, matrix


def constrained_score(matrix, labels, must_link=(), cannot_link=(), max_size=None, sources=None):
    labels = list(labels)
    limited = [pair for pair in zip(labels, sources or (), strict=False) if pair[1] is not None]
    allowed = (
        all(labels[i] == labels[j] for i, j in must_link)
        and all(labels[i] != labels[j] for i, j in cannot_link)
        and (max_size is None or max(map(labels.count, labels)) <= max_size)
        and len(set(limited)) == len(limited)
    )
    return pair_sum(matrix, labels) if allowed else -np.inf


def many_components(n_blocks, size=6):
    """Noisy blocks with shuffled items, and each item's block."""
    rng = np.random.default_rng(0)
    blocks = [np.triu(rng.normal(0.5, 1, (size, size)), 1) for _ in range(n_blocks)]
    matrix = sparse.block_diag([sparse.csr_array(b + b.T) for b in blocks], format="csr")
    order = rng.permutation(n_blocks * size)
    return matrix[order][:, order], order // size
