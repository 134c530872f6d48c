"""Every partition of a few items, and its score by the definition."""

import numpy as np


def all_partitions(n_items):
    """As label tuples, numbered in order of first appearance."""
    found = [()]
    for _ in range(n_items):
        found = [(*labels, new) for labels in found for new in range(max(labels, default=-1) + 2)]
    return found


def pair_sum(scores, labels):
    labels = np.asarray(labels)
    return float(np.asarray(scores)[np.triu(labels[:, None] == labels, 1)].sum())


def distribution(n_items, score):
    """Each partition's probability in proportion to exp(score(labels))."""
    weights = {labels: np.exp(score(labels)) for labels in all_partitions(n_items)}
    total = sum(weights.values())
    return {labels: weight / total for labels, weight in weights.items()}


def total_variation(samples, expected):
    rows, counts = np.unique(samples, axis=0, return_counts=True)
    seen = dict(zip(map(tuple, rows.tolist()), counts / len(samples), strict=True))
    assert all(expected[labels] > 0 for labels in seen), "a forbidden partition was drawn"
    return sum(abs(seen.get(labels, 0) - share) for labels, share in expected.items()) / 2
