"""Why each item is where it is."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from corefx.base.arrays import Doubles, Floats, Ints, Longs, renumber
from corefx.clustering.inputs import Csr, ScoresLike, later_items, read_scores
from corefx.clustering.signs import absent_score, signed_or_sparse
from corefx.clustering.values import listed, read_labels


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


def explain_clusters(
    scores: ScoresLike, labels: ArrayLike, *, absent: float | None = None
) -> Reasons:
    """The evidence for a partition, from the scores as `cluster` takes them.

    Constraints are not considered, and a rival has at least one given score with the item.
    """
    cluster = read_labels(labels, "labels")
    pairs = read_scores(scores := listed(scores), len(cluster))
    if absent is None and isinstance(pairs, np.ndarray):
        pairs = signed_or_sparse(pairs, scores)
    return _explain(pairs, cluster, absent_score(pairs, absent), 0.0)


def review_margins(scores: ScoresLike, labels: Longs, absent: float) -> Doubles:
    """The margins, but that of an item alone is what it would lose in its best cluster, or inf."""
    pairs, cluster = read_scores(scores, len(labels)), renumber(labels)
    return _explain(pairs, cluster, absent, -np.inf).margin


def _explain(pairs: Floats | Csr, cluster: Ints, absent: float, lone_floor: float) -> Reasons:
    """A rival attracts an item by more than 0, or one that is alone by more than `lone_floor`."""
    n_items, sizes = len(cluster), np.bincount(cluster)
    items, others, values = _directed_pairs(pairs)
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
    floor = np.where(sizes[cluster] == 1, lone_floor, 0)
    counts = pull > floor[drawn]
    rival, attraction = _best(drawn[counts], leader[towards[counts]], pull[counts], n_items)
    margin = support - np.where(rival < 0, floor, attraction)
    return Reasons(float(support.sum()) / 2, support, partner, leader[cluster], rival, margin)


def _directed_pairs(pairs: Floats | Csr) -> tuple[Ints, Ints, Doubles]:
    if isinstance(pairs, np.ndarray):
        second, first = (ends.astype(np.int32) for ends in np.tril_indices(len(pairs), -1))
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
