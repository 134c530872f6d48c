"""The greedy start: from left to right, each item joins the cluster that scores best, or none."""

from libc.math cimport INFINITY, expf, logf

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i32, i64, u8
from corefx._core.engine.model.factors cimport Factor
from corefx._core.engine.model.linear cimport LinearScores
from corefx._core.engine.model.pairs cimport PairGraph
from corefx._core.engine.model.partition cimport NONE, Partition

import numpy as np


def greedy_start(LinearScores scores not None, Factor clusters not None, bint pools,
                 const i32[:, ::1] must_link=None):
    """Canonical labels, each item's link (or -1) and its score, the priors as they counted, and
    for each pair the change in `clusters` if its later item joined the earlier one's cluster.

    Joining a cluster scores the item's best link into it, plus the change in `clusters`: the
    same factors and constraints that a walk would ask, so the start obeys them too. If it
    `pools`, the priors are log-odds, and that link gets the odds of all the item's links into
    the cluster. Three fair links to one "he" thus beat a single better one to another.

    The rows of `must_link`, which the caller has checked, are joined first, unless a constraint
    forbids it. So an item is weighed against a group's later members too. Two groups never
    join, but a member's link may draw in a cluster that has no group.
    """
    cdef PairGraph graph = scores.graph
    cdef i32 n_items = graph.n_items
    if clusters.n_items != n_items or pools and not scores.has_pair_prior:
        raise ValueError("the factor is of other items, or there are no priors to pool")
    cdef Partition partition = Partition(n_items)
    result = (np.empty(n_items, dtype=np.int32), np.empty(n_items, dtype=np.int32),
              np.empty(n_items, dtype=np.float32),
              np.empty(graph.n_pairs, dtype=np.float32) if pools else None,
              np.empty(graph.n_pairs, dtype=np.float32))
    cdef i32[::1] labels = result[0], links = result[1]
    cdef float[::1] link_scores = result[2], pooled = result[3], changes = result[4]
    # By cluster, for the item in hand.
    cdef i64[::1] best = np.empty(n_items, dtype=np.int64)
    cdef float[::1] odds = np.empty(n_items, dtype=np.float32)
    cdef u8[::1] has_group = np.zeros(n_items, dtype=np.uint8)
    cdef i32 item, first, cluster, staged
    cdef i64 pair
    cdef double score, change, highest
    with nogil:
        best[:] = NONE
        if must_link is not None:
            labels[:] = NONE
            join_groups(partition, clusters, must_link, has_group, labels)
        for item in range(n_items):
            allow_interrupt(item)
            for pair in range(graph.starts[item], graph.starts[item + 1]):
                first = graph.first_of(pair, item)
                cluster = partition.label[first]
                if best[cluster] < graph.starts[item]:
                    best[cluster] = pair
                    odds[cluster] = 0
                elif scores.of_pair(first, item, pair) > scores.of_pair(
                        graph.first_of(best[cluster], item), item, best[cluster]):
                    best[cluster] = pair
                if pools:
                    pooled[pair] = scores.pair_prior[pair]
                    odds[cluster] += expf(pooled[pair])
            links[item] = staged = NONE
            link_scores[item] = 0
            highest = 0
            for pair in range(graph.starts[item], graph.starts[item + 1]):
                first = graph.first_of(pair, item)
                cluster = partition.label[first]
                if pair != best[cluster]:
                    continue
                score = scores.of_pair(first, item, pair)
                if pools:
                    pooled[pair] = logf(odds[cluster])
                    score += pooled[pair] - scores.pair_prior[pair]
                if cluster == partition.label[item]:
                    change = 0
                elif has_group[cluster] and has_group[partition.label[item]]:
                    change = -INFINITY
                else:
                    staged = first
                    change = join_delta(partition, clusters, item, cluster)
                changes[pair] = <float>change
                if score + change > highest:
                    highest = score + change
                    links[item] = first
                    link_scores[item] = <float>score
            for pair in range(graph.starts[item], graph.starts[item + 1]):
                changes[pair] = changes[best[partition.label[graph.first_of(pair, item)]]]
            if links[item] == NONE or partition.label[links[item]] == partition.label[item]:
                partition.discard()
                continue
            if staged != links[item]:
                join_delta(partition, clusters, item, partition.label[links[item]])
            has_group[partition.move.target] |= has_group[partition.move.source]
            clusters.accept(partition)
            partition.apply()
        number_clusters(partition, labels, best)
    return result


cdef void join_groups(Partition partition, Factor clusters, const i32[:, ::1] must_link,
                      u8[::1] has_group, i32[::1] stand_in) noexcept nogil:
    # An item that is refused passes its later partners on, so that the group is not cut there.
    cdef Py_ssize_t row
    cdef i32 item, partner
    for row in range(must_link.shape[0]):
        item = must_link[row, 0]
        partner = must_link[row, 1]
        partner = partner if stand_in[partner] == NONE else stand_in[partner]
        if partition.label[partner] == partition.label[item]:
            continue
        if join_delta(partition, clusters, item, partition.label[partner]) == -INFINITY:
            stand_in[item] = partner
            continue
        has_group[partition.move.target] = True
        clusters.accept(partition)
        partition.apply()
    partition.discard()


cdef void number_clusters(Partition partition, i32[::1] labels, i64[::1] number) noexcept nogil:
    cdef i32 item, n_clusters = 0
    number[:] = NONE
    for item in range(partition.n_items):
        if number[partition.label[item]] == NONE:
            number[partition.label[item]] = n_clusters
            n_clusters += 1
        labels[item] = <i32>number[partition.label[item]]


cdef inline double join_delta(Partition partition, Factor clusters, i32 item,
                              i32 cluster) noexcept nogil:
    # Of merging the item's cluster with another. Leaves the move staged.
    partition.discard()
    partition.stage_merge(partition.label[item], cluster)
    return clusters.delta(partition)
