"""Why each item is where it is."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from corefx.base.arrays import Doubles, Ints, Longs
from corefx.clustering.constraints import check_absent
from corefx.clustering.inputs import ScoresLike, later_items, read_scores
from corefx.clustering.values import read_labels


@dataclass(frozen=True, eq=False)
class Reasons:
    """What `explain_clusters` finds. But for `score`, each is an array with an entry for each item.

    Attributes:
        score: The partition's score.
        support: The sum of the item's scores with the rest of its cluster.
        partner: The item of its cluster that it scores highest with, or -1.
        representative: The item of its cluster that has the most support.
        rival: The representative of the other cluster that attracts it most, or -1 if none does.
        margin: What the score would lose if the item went there, or without a rival went alone.
            A small margin marks an item to review.
    """

    score: float
    support: Doubles
    partner: Longs
    representative: Longs
    rival: Longs
    margin: Doubles


def explain_clusters(scores: ScoresLike, labels: ArrayLike, *, absent: float = 0.0) -> Reasons:
    """The evidence for a partition, from the scores as `cluster` takes them.

    Constraints are not considered, and a rival has at least one given score with the item.
    """
    check_absent(absent)
    cluster = read_labels(labels, "labels")
    n_items, sizes = len(cluster), np.bincount(cluster)
    items, others, values = _directed_pairs(scores, n_items)
    inside = cluster[items] == cluster[others]
    missing = sizes[cluster] - 1 - np.bincount(items[inside], minlength=n_items)
    support = np.bincount(items[inside], values[inside], n_items) + _priced(missing, absent)
    partner, _ = _best(items[inside], others[inside], values[inside], n_items)
    leader, _ = _best(cluster, np.arange(n_items), support, len(sizes))

    keys = items[~inside].astype(np.int64) * len(sizes) + cluster[others[~inside]]
    keys, which, present = np.unique(keys, return_inverse=True, return_counts=True)
    drawn, towards = np.divmod(keys, max(len(sizes), 1))
    pull = np.bincount(which, values[~inside], len(keys)) + _priced(
        sizes[towards] - present, absent
    )
    rival, attraction = _best(drawn[pull > 0], leader[towards[pull > 0]], pull[pull > 0], n_items)
    margin = support - attraction
    return Reasons(float(support.sum()) / 2, support, partner, leader[cluster], rival, margin)


def _directed_pairs(scores: ScoresLike, n_items: int) -> tuple[Ints, Ints, Doubles]:
    pairs = read_scores(scores, n_items)
    if isinstance(pairs, np.ndarray):
        second, first = (ends.astype(np.int32) for ends in np.tril_indices(n_items, -1))
        values = pairs[second, first]
    else:
        first, second, values = pairs.indices, later_items(pairs), pairs.data
    both = np.tile(values.astype(np.float64), 2)
    return np.concatenate([first, second]), np.concatenate([second, first]), both


def _priced(counts: Longs, absent: float) -> Doubles:
    return np.multiply(counts, absent, out=np.zeros(len(counts)), where=counts > 0)


def _best(
    owners: Ints | Longs, options: Ints | Longs, values: Doubles, n_owners: int
) -> tuple[Longs, Doubles]:
    """Each owner's first option of the highest value, and that value; -1 and 0 if it has none."""
    order = np.lexsort((options, -values, owners))
    top = order[np.flatnonzero(np.diff(owners[order], prepend=-1))]
    chosen, highest = np.full(n_owners, -1, dtype=np.int64), np.zeros(n_owners)
    chosen[owners[top]], highest[owners[top]] = options[top], values[top]
    return chosen, highest
