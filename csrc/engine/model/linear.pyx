"""Pair scores from features and weights, and the factors made of them: sums and best links."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from corefx._core.base.prefetch cimport prefetch
from corefx._core.engine.model.pairs cimport StoredPairs
from corefx._core.engine.model.partition cimport NONE, Pair
from corefx._core.learning.sparse cimport dot_features

import numpy as np

cdef enum:
    # Keeps a step's cost independent of the size of a huge entity, which merges move instead.
    MAX_BRANCH = 48


cdef inline double sum_weights(const float* weights, const i32* indices, i32 count) noexcept nogil:
    # Two sums, as each addition would otherwise wait for the one before.
    cdef double even = 0, odd = weights[indices[count - 1]] if count & 1 else 0
    cdef i32 entry
    for entry in range(count >> 1):
        even += weights[indices[2 * entry]]
        odd += weights[indices[2 * entry + 1]]
    return even + odd


cdef inline double sum_packed(const float* weights, const uint16_t* row, i64 width) noexcept nogil:
    # In single precision, as widening each weight would double the work.
    cdef float first = 0, second = 0, third = 0, fourth = 0
    cdef const uint16_t* end = row + width
    cdef uint32_t[2] two
    while end - row >= 4:
        # Loads are the limit, so one fetches two indices.
        memcpy(two, row, sizeof(two))
        first += weights[two[0] & 0xFFFF]
        second += weights[two[0] >> 16]
        third += weights[two[1] & 0xFFFF]
        fourth += weights[two[1] >> 16]
        row += 4
    while row < end:
        first += weights[row[0]]
        row += 1
    return (first + second) + (third + fourth)


def pack_rows(FeatureRows rows not None):
    """Binary rows of one length, as one-hot templates give, as a table of 16-bit indices.

    Returns None for other rows, or if an index may not fit.
    """
    if not (rows.binary and 0 < rows.indices.shape[0] == rows.n_rows * rows.longest
            and rows.n_weights <= 2**16):
        return None
    return np.asarray(rows.indices).astype(np.uint16).reshape(rows.n_rows, rows.longest)


@cython.final
cdef class LinearScores:
    """Scores a problem's pairs with `weights[offset:]`, which may change.

    `problem` has the checked attributes of `corefx.engine.Problem`.
    """

    def __init__(self, problem, const float[::1] weights not None, i32 offset, bint with_priors):
        self.graph, self.features = problem.graph, problem.features
        self.stored = self.features.rows if isinstance(self.features, StoredPairs) else None
        self.is_packed = self.stored is not None and problem.packed_rows is not None
        self.packed = problem.packed_rows if self.is_packed else None
        self.has_pair_prior = with_priors and problem.pair_prior is not None
        self.pair_prior = problem.pair_prior
        self.weights, self.offset, self.epoch = weights, offset, 1
        # Plain numbers: a short text would feel the check of a struct's dtype.
        self.cache_memory = np.zeros(2 * self.graph.n_pairs + 1, dtype=np.int64)
        self.cached = <Cached*>&self.cache_memory[0]
        self.indices = np.empty(self.features.max_features + 1, dtype=np.int32)
        self.values = np.empty(self.features.max_features + 1, dtype=np.float32)

    cdef double compute(self, i32 first, i32 second, i64 pair) noexcept nogil:
        if self.is_packed:
            return self.of_packed(pair)
        cdef double score = self.pair_prior[pair] if self.has_pair_prior else 0
        if self.stored is not None:
            return score + self.of_row(self.stored, pair)
        cdef i32* indices = &self.indices[0]
        cdef i32 count = self.features.sparse(first, second, pair, indices, &self.values[0])
        return score + dot_features(&self.weights[self.offset], indices, &self.values[0], count)

    cdef double of_packed(self, i64 pair) noexcept nogil:
        cdef double score = sum_packed(
            &self.weights[self.offset], &self.packed[pair, 0], self.packed.shape[1])
        return score + self.pair_prior[pair] if self.has_pair_prior else score

    cdef double of_row(self, FeatureRows rows, i64 row) noexcept nogil:
        cdef i64 start = rows.starts[row]
        cdef i32 count = <i32>(rows.starts[row + 1] - start)
        cdef const float* weights = &self.weights[self.offset]
        if count == 0:
            return 0
        if rows.binary:
            return sum_weights(weights, &rows.indices[start], count)
        return dot_features(weights, &rows.indices[start], &rows.values[start], count)

    cdef void prefetch_pair(self, i64 pair) noexcept nogil:
        if self.is_packed:
            prefetch(&self.packed[pair, 0])
            prefetch(&self.packed[pair, self.packed.shape[1] - 1])
            return
        prefetch(&self.cached[pair])
        if self.stored is not None and self.stored.starts[pair] < self.stored.starts[pair + 1]:
            prefetch(&self.stored.indices[self.stored.starts[pair]])
            prefetch(&self.stored.indices[self.stored.starts[pair + 1] - 1])

    cdef void add_pair(self, i32 first, i32 second, i64 pair, Gradient gradient,
                       double sign) noexcept nogil:
        cdef i32 entry
        if self.is_packed:
            for entry in range(self.packed.shape[1]):
                gradient.add(self.offset + self.packed[pair, entry], sign)
            return
        for entry in range(
                self.features.sparse(first, second, pair, &self.indices[0], &self.values[0])):
            gradient.add(self.offset + self.indices[entry], sign * self.values[entry])

    def snapshot(self):
        """The score of every pair, as the weights are now."""
        cdef i32 item
        cdef i64 pair
        result = np.empty(self.graph.n_pairs, np.float32)
        cdef float[::1] pairs = result
        with nogil:
            for item in range(self.graph.n_items):
                for pair in range(self.graph.starts[item], self.graph.starts[item + 1]):
                    pairs[pair] = <float>self.of_pair(self.graph.first_of(pair, item), item, pair)
        return result

    def best_links(self, const i32[::1] labels not None):
        """Each item's best earlier candidate in its cluster (or -1), and that choice's score."""
        cdef i32 item, first
        cdef i64 pair
        cdef float score
        if labels.shape[0] != self.graph.n_items:
            raise ValueError("there must be one label for each item")
        result = np.empty(labels.shape[0], np.int32), np.empty(labels.shape[0], np.float32)
        cdef i32[::1] links = result[0]
        cdef float[::1] scores = result[1]
        with nogil:
            for item in range(self.graph.n_items):
                links[item], scores[item] = NONE, 0
                for pair in range(self.graph.starts[item], self.graph.starts[item + 1]):
                    first = self.graph.first_of(pair, item)
                    if labels[first] == labels[item]:
                        score = <float>self.of_pair(first, item, pair)
                        if links[item] == NONE or score > scores[item]:
                            links[item], scores[item] = first, score
        return result


@cython.final
cdef class LearnedPairSum(Factor):
    """The sum of pair scores within clusters.

    Up to a constant and the weights' sign, this is Wick and McCallum's factor across clusters.
    """

    cdef LinearScores scores
    cdef ChangedPairs changed

    def __init__(self, LinearScores scores not None, ChangedPairs changed not None):
        self.n_items, self.scores, self.changed = scores.graph.n_items, scores, changed

    cdef void prefetch_move(self, Partition partition) noexcept nogil:
        cdef i64 index
        self.changed.find(partition)
        for index in range(min(self.changed.count, 16)):
            self.scores.prefetch_pair(self.changed.pairs[index].number)

    cdef double delta(self, Partition partition) noexcept nogil:
        cdef double score, change = 0
        cdef i64 index
        cdef Pair pair
        self.changed.find(partition)
        if self.scores.is_packed and not self.scores.has_pair_prior:
            return self.packed_delta()
        for index in range(self.changed.count):
            pair = self.changed.pairs[index]
            score = self.scores.of_pair(pair.first, pair.second, pair.number)
            change += score * (2 * (index < self.changed.n_joined) - 1)
        return change

    cdef inline double packed_delta(self) noexcept nogil:
        # Adding a packed row up costs less than looking for its score in the cache.
        cdef const float* weights = &self.scores.weights[self.scores.offset]
        cdef const uint16_t* rows = &self.scores.packed[0, 0]
        cdef i64 index, width = self.scores.packed.shape[1]
        cdef double change = 0
        for index in range(self.changed.count):
            change += (2 * (index < self.changed.n_joined) - 1) * <double>sum_packed(
                weights, rows + width * self.changed.pairs[index].number, width)
        return change

    cdef void add_gradient(self, Partition partition, Gradient gradient,
                           double sign) noexcept nogil:
        cdef i64 index
        cdef Pair pair
        for index in range(self.changed.count):
            pair = self.changed.pairs[index]
            self.scores.add_pair(pair.first, pair.second, pair.number, gradient,
                                 sign if index < self.changed.n_joined else -sign)

    cdef void reweigh(self) noexcept nogil:
        self.scores.epoch += 1


cdef class BestLinks(Factor):
    """Each item scores its best earlier candidate in its cluster, or else 0 for being new.

    A new item that is not the first of its cluster is a stray, and costs `stray_penalty`.
    """

    def __init__(self, ChangedPairs changed not None, const float[::1] pair_scores not None,
                 double stray_penalty):
        self.graph, self.changed, self.n_items = changed.graph, changed, changed.graph.n_items
        if pair_scores.shape[0] != self.graph.n_pairs:
            raise ValueError("there must be one score for each pair")
        self.pair_scores = pair_scores
        self.stray_penalty = stray_penalty
        cdef i64[:, ::1] rows = np.full((3, self.n_items), NONE, dtype=np.int64)
        self.link, self.new_link, self.seen = rows[0], rows[1], rows[2]
        self.relinked = np.empty(self.n_items, dtype=np.int32)

    cdef double value(self, i32 item, i64 link) noexcept nogil:
        return 0 if link == NONE else self.pair_scores[link]

    cdef double delta(self, Partition partition) noexcept nogil:
        cdef double change = 0
        cdef i32 item, strays = partition.empties_source() - partition.opens_target()
        cdef i64 index, pair, old, new
        self.changed.find(partition)
        self.n_relinked = 0
        for index in range(self.changed.count):
            item, pair = self.changed.pairs[index].second, self.changed.pairs[index].number
            old = self.link[item]
            if index >= self.changed.n_joined:
                if pair != old:
                    continue
            elif old != NONE and self.pair_scores[pair] < self.pair_scores[old]:
                continue
            if self.seen[item] == partition.serial:
                continue
            self.seen[item] = partition.serial
            new = self.link_after(partition, item)
            if new != old:
                self.relinked[self.n_relinked], self.new_link[self.n_relinked] = item, new
                self.n_relinked += 1
                change += self.value(item, new) - self.value(item, old)
                strays += (new == NONE) - (old == NONE)
        return change - self.stray_penalty * strays

    cdef i64 link_after(self, Partition partition, i32 item) noexcept nogil:
        cdef i64 pair, best = NONE
        cdef float highest = -INFINITY
        for pair in range(self.graph.starts[item], self.graph.starts[item + 1]):
            if (partition.after[self.graph.first_of(pair, item)] == partition.after[item]
                    and self.pair_scores[pair] > highest):
                best, highest = pair, self.pair_scores[pair]
        return best

    cdef void accept(self, Partition partition) noexcept nogil:
        cdef i32 index
        for index in range(self.n_relinked):
            self.link[self.relinked[index]] = self.new_link[index]

    cdef bint stage_branch(self, Partition partition, i32 item, i32 target) noexcept nogil:
        cdef i32 done = 0
        if target == partition.label[item]:
            return False
        partition.begin(partition.label[item], target)
        partition.take(item)
        while done < partition.move.count <= MAX_BRANCH:
            self.take_children(partition, partition.moved[done])
            done += 1
        if done < partition.move.count or (partition.empties_source() and partition.opens_target()):
            partition.discard()
            return False
        return True

    cdef void take_children(self, Partition partition, i32 item) noexcept nogil:
        cdef i64 slot
        cdef i32 other = partition.head[partition.move.source]
        if self.graph.complete:
            while other != NONE:
                if other > item and self.link[other] == self.graph.starts[other] + item:
                    partition.take(other)
                other = partition.next[other]
        else:
            for slot in range(self.graph.later_slots(item), self.graph.slots[item + 1]):
                if self.link[self.graph.neighbour[slot]] == self.graph.pair[slot]:
                    partition.take(self.graph.neighbour[slot])


@cython.final
cdef class LearnedLinks(BestLinks):
    """Best links for training: chosen by the fixed scores, but valued with the live weights."""

    cdef LinearScores scores

    def __init__(self, ChangedPairs changed not None, pair_scores, double stray_penalty,
                 LinearScores scores not None):
        super().__init__(changed, pair_scores, stray_penalty)
        self.scores = scores

    cdef double value(self, i32 item, i64 link) noexcept nogil:
        if link == NONE:
            return 0
        return self.scores.of_pair(self.graph.first_of(link, item), item, link)

    cdef void add_gradient(self, Partition partition, Gradient gradient,
                           double sign) noexcept nogil:
        cdef i32 index, item
        for index in range(self.n_relinked):
            item = self.relinked[index]
            self.add_link(item, self.new_link[index], gradient, sign)
            self.add_link(item, self.link[item], gradient, -sign)

    cdef void add_link(self, i32 item, i64 link, Gradient gradient, double sign) noexcept nogil:
        if link != NONE:
            self.scores.add_pair(self.graph.first_of(link, item), item, link, gradient, sign)

    cdef void reweigh(self) noexcept nogil:
        self.scores.epoch += 1


def greedy_labels(PairGraph graph not None, const float[::1] pair_scores not None,
                  const float[::1] new_scores not None):
    """The partition in which each item joins its best candidate if that beats being new."""
    cdef i32 item
    cdef i64 pair
    cdef float highest
    if pair_scores.shape[0] != graph.n_pairs or new_scores.shape[0] != graph.n_items:
        raise ValueError("there must be one score for each pair and one for each item")
    result = np.empty(graph.n_items, dtype=np.int32)
    cdef i32[::1] labels = result
    for item in range(graph.n_items):
        labels[item], highest = item, new_scores[item]
        for pair in range(graph.starts[item], graph.starts[item + 1]):
            if pair_scores[pair] > highest:
                labels[item], highest = labels[graph.first_of(pair, item)], pair_scores[pair]
    return result
