"""Seeded problems with a planted partition, for the engine's benchmarks."""

import numpy as np


def planted_labels(n_items, size, rng):
    """Clusters of `size` items, whose numbers are scattered."""
    return rng.permutation(n_items) // size


def dense_scores(n_items, size=5, noise=0.7, seed=0):
    """Scores of +1 within planted clusters and -1 between them, with normal noise."""
    rng = np.random.default_rng(seed)
    gold = planted_labels(n_items, size, rng)
    scores = np.where(gold[:, None] == gold, 1, -1) + rng.normal(0, noise, (n_items, n_items))
    upper = np.triu(scores, 1).astype(np.float32)
    return np.ascontiguousarray(upper + upper.T), gold


def sparse_edges(n_items, size=20, noise=1.0, seed=0):
    """Ten edges an item, six within its cluster and four anywhere, scored as in `dense_scores`."""
    rng = np.random.default_rng(seed)
    items = np.arange(n_items, dtype=np.int32)
    place = items % size
    steps = rng.permuted(
        np.tile(np.arange(1, (size + 1) // 2, dtype=np.int8), (n_items, 1)), axis=1
    )
    near = (items - place)[:, None] + (place[:, None] + steps[:, :6]) % size
    # Each far edge takes its length from a range of its own, so that no pair is drawn twice.
    bounds = np.linspace(size, n_items // 2, 5).astype(np.int32)
    far = (items[:, None] + rng.integers(bounds[:-1], bounds[1:], (n_items, 4), np.int32)) % n_items
    scores = rng.standard_normal((n_items, 10), dtype=np.float32) * np.float32(noise)
    scores += np.float32([1] * 6 + [-1] * 4)
    name = rng.permutation(items)
    gold = np.empty(n_items, dtype=np.int32)
    gold[name] = items // size
    return (np.repeat(name, 10), name[np.hstack([near, far])].ravel(), scores.ravel()), gold


def pairwise_f1(labels, gold):
    def pairs(keys):
        counts = np.unique(keys, return_counts=True)[1]
        return int((counts * (counts - 1)).sum())

    return 2 * pairs(labels.astype(np.int64) * len(gold) + gold) / (pairs(labels) + pairs(gold))
