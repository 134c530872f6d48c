"""The greedy start: from left to right, each item joins the cluster that scores best, or none."""

from libc.math cimport expf, logf

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i32, i64
from corefx._core.engine.model.factors cimport Factor
from corefx._core.engine.model.linear cimport LinearScores
from corefx._core.engine.model.pairs cimport PairGraph
from corefx._core.engine.model.partition cimport NONE, Partition

import numpy as np


def greedy_start(LinearScores scores not None, Factor clusters not None, bint pools):
    """Canonical labels, each item's link (or -1) and its score, the priors as they counted, and
    for each pair the change in `clusters` if its later item joined the earlier one's cluster.

    Joining a cluster scores the item's best link into it, plus the change in `clusters`: the
    same factors and constraints that a walk would ask, so the start obeys them too. If it
    `pools`, the priors are log-odds, and that link gets the odds of all the item's links into
    the cluster. Three fair links to one "he" thus beat a single better one to another.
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
    cdef i32 item, first, cluster, staged, n_clusters = 0
    cdef i64 pair
    cdef double score, change, highest
    with nogil:
        for item in range(n_items):
            allow_interrupt(item)
            best[item] = NONE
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
                staged = first
                change = join_delta(partition, clusters, item, cluster)
                changes[pair] = <float>change
                if score + change > highest:
                    highest = score + change
                    links[item] = first
                    link_scores[item] = <float>score
            for pair in range(graph.starts[item], graph.starts[item + 1]):
                changes[pair] = changes[best[partition.label[graph.first_of(pair, item)]]]
            if links[item] == NONE:
                partition.discard()
                labels[item] = n_clusters
                n_clusters += 1
                continue
            if staged != links[item]:
                join_delta(partition, clusters, item, partition.label[links[item]])
            clusters.accept(partition)
            partition.apply()
            labels[item] = labels[links[item]]
    return result


cdef inline double join_delta(Partition partition, Factor clusters, i32 item,
                              i32 cluster) noexcept nogil:
    # Leaves the move staged.
    partition.discard()
    partition.begin(partition.label[item], cluster)
    partition.take(item)
    return clusters.delta(partition)
