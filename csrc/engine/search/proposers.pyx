"""Wick and McCallum's three proposers: single-flip, split-merge and adaptive split-merge.

Each stages one move on a partition. Scratch arrays have an entry for each item, and the adaptive
proposer's affinities are a symmetric (n_items, n_items) matrix with a zero diagonal.
"""

cimport cython
from libc.math cimport M_LN2, exp, log

from corefx._core.base.rng cimport next_below, next_bits, next_uniform
from corefx._core.engine.model.partition cimport NONE, Move

import numpy as np

from corefx.base.errors import UsageError

# Affinities stay within this, so that every move keeps some chance.
cdef float AFFINITY_LIMIT = 8


class NoRatioError(UsageError):
    """A proposer, whose name is the argument, was asked to sample and has no `log_ratio`."""

    def __str__(self):
        return (f"{self.args[0]} cannot sample exactly until it defines log_ratio, "
                "which is 0 for a symmetric proposer")


cdef class Proposer:
    """The proposer that lets every step pass, and the base of all others."""

    cdef int propose(self, Partition partition, Rng* rng) except -1 nogil:
        return 0

    cdef double log_ratio(self, Partition partition, Rng* rng) except? -1e300 nogil:
        with gil:
            raise NoRatioError(type(self).__name__)

    cdef int observe(self, Partition partition, double delta) except -1 nogil:
        return 0

    def affinity(self):
        """The log-odds that it now gives each pair of sharing a cluster; None if it has none."""
        return None


cdef class SingleFlip(Proposer):
    """Moves a random item to any other cluster, or to a new one. This is symmetric."""

    cdef int propose(self, Partition partition, Rng* rng) except -1 nogil:
        cdef i32 item = next_below(rng, partition.n_items)
        cdef i32 source = partition.label[item]
        cdef i32 choices = partition.n_clusters - (partition.size[source] == 1)
        cdef i32 target = partition.clusters[next_below(rng, choices)]
        # Its own cluster stands for the one just out of reach: the last, or else an empty one.
        partition.begin(source, partition.clusters[choices] if target == source else target)
        partition.take(item)
        return 1

    cdef double log_ratio(self, Partition partition, Rng* rng) except? -1e300 nogil:
        return 0


@cython.final
cdef class SplitMerge(Proposer):
    """Draws two items, and merges their clusters or splits them apart by a coin for each other."""

    cdef i32[::1] members

    def __init__(self, i32 n_items):
        self.n_items = n_items
        self.members = np.empty(n_items, dtype=np.int32)

    cdef int propose(self, Partition partition, Rng* rng) except -1 nogil:
        cdef i32 one = next_below(rng, self.n_items), other = next_below(rng, self.n_items - 1)
        other += other >= one
        cdef i32 cluster = partition.label[one]
        if partition.label[other] != cluster:
            partition.stage_merge(cluster, partition.label[other])
            return 1
        cdef i32 item = partition.head[cluster], front = 0, back = partition.size[cluster]
        while item != NONE:
            if item == one or (item != other and next_bits(rng) >> 63):
                self.members[front] = item
                front += 1
            else:
                back -= 1
                self.members[back] = item
            item = partition.next[item]
        partition.stage_split(&self.members[0], front, partition.size[cluster])
        return 1

    cdef double log_ratio(self, Partition partition, Rng* rng) except? -1e300 nogil:
        cdef Move move = partition.move
        cdef double coins = partition.size[move.source] + partition.size[move.target] - 2
        return coins * (M_LN2 if partition.opens_target() else -M_LN2)


cdef inline double sigmoid(double log_odds) noexcept nogil:
    return 1 / (1 + exp(-log_odds))


cdef checked_affinities(start, i32 n_items):
    given = np.asarray(start)
    if given.dtype.kind not in "biuf" or given.shape != (n_items, n_items):
        raise UsageError(f"the starting affinities must be {n_items} by {n_items} numbers")
    log_odds = np.clip(given.astype(np.float64), -AFFINITY_LIMIT, AFFINITY_LIMIT)
    np.fill_diagonal(log_odds, 0)
    if not (np.abs(log_odds - log_odds.T) <= 1e-5).all():
        raise UsageError("the starting affinities must be symmetric, and none may be NaN")
    return np.ascontiguousarray((log_odds + log_odds.T) / 2, dtype=np.float32)


cdef struct Group:
    const i32* items
    i32 count


@cython.final
cdef class AdaptiveSplitMerge(Proposer):
    """Splits or merges a random cluster as a learned n-by-n matrix of affinities suggests.

    When the model dislikes a move, the affinities across the two sides shift by `rate` against it.
    They begin at 0, or at the symmetric log-odds `start`.
    """

    cdef float[:, ::1] log_odds
    cdef float rate
    cdef i32[::1] members
    cdef float[::1] pull        # a group's total affinity to each item
    cdef double[::1] chances    # of merging a group with each cluster in use
    cdef i32 one_seed, other_seed

    def __init__(self, i32 n_items, double rate=1.0, start=None):
        self.n_items, self.adapts, self.rate = n_items, True, <float>rate
        self.log_odds = (np.zeros((n_items, n_items), dtype=np.float32) if start is None
                         else checked_affinities(start, n_items))
        self.members = np.empty(n_items, dtype=np.int32)
        self.pull = np.empty(n_items, dtype=np.float32)
        self.chances = np.empty(n_items, dtype=np.float64)

    def affinity(self):
        return np.array(self.log_odds)

    cdef int propose(self, Partition partition, Rng* rng) except -1 nogil:
        cdef i32 place = 0, cluster = partition.clusters[next_below(rng, partition.n_clusters)]
        cdef Group group = Group(&self.members[0], partition.size[cluster])
        partition.list_members(cluster, &self.members[0])
        if next_uniform(rng) >= self.cohesion(group):
            self.propose_split(partition, group, rng)
            return 1
        cdef double draw = next_uniform(rng) * self.weigh_merges(partition, group, cluster, cluster)
        while place < partition.n_clusters - 1 and draw >= self.chances[place]:
            draw -= self.chances[place]
            place += 1
        if partition.clusters[place] == cluster:    # only by rounding
            return 0
        partition.stage_merge(cluster, partition.clusters[place])
        return 1

    cdef double cohesion(self, Group group) noexcept nogil:
        # The chance that this cluster, once drawn, is merged rather than split.
        if group.count == 1 or group.count == self.n_items:
            return group.count == 1
        return sigmoid(self.mean_affinity(group, group) * group.count / (group.count - 1))

    cdef double mean_affinity(self, Group one, Group other) noexcept nogil:
        cdef double total = 0
        cdef i32 row, column
        for row in range(one.count):
            for column in range(other.count):
                total += self.log_odds[one.items[row], other.items[column]]
        return total / one.count / other.count

    cdef double weigh_merges(self, Partition partition, Group group, i32 skipped,
                             i32 also_skipped) noexcept nogil:
        # Fills `chances` and returns their sum.
        cdef i32 index, item, cluster
        cdef double total = 0
        self.pull[:] = 0
        for index in range(group.count):
            add_row(&self.pull[0], &self.log_odds[group.items[index], 0], self.n_items)
        self.chances[:partition.n_clusters] = 0
        for item in range(self.n_items):
            self.chances[partition.place[partition.label[item]]] += self.pull[item]
        for index in range(partition.n_clusters):
            cluster = partition.clusters[index]
            if cluster == skipped or cluster == also_skipped:
                self.chances[index] = 0
            elif self.chances[index] == 0:      # most are, and exp is the main cost
                self.chances[index] = 0.5
            else:
                self.chances[index] = sigmoid(
                    self.chances[index] / (<double>group.count * partition.size[cluster]))
            total += self.chances[index]
        return total

    cdef void propose_split(self, Partition partition, Group group, Rng* rng) noexcept nogil:
        cdef i32 item, front = 0, back = group.count
        self.sum_repulsions(group, next_uniform(rng) * self.sum_repulsions(group, -1))
        while front < back:
            item = self.members[front]
            if item == self.one_seed or (item != self.other_seed and next_uniform(rng)
                                         < self.follows(item, self.one_seed, self.other_seed)):
                front += 1
            else:
                back -= 1
                self.members[front] = self.members[back]
                self.members[back] = item
        partition.stage_split(group.items, front, group.count)

    cdef double sum_repulsions(self, Group group, double draw) noexcept nogil:
        # Given a draw below the sum, it stops at the pair drawn and makes that the seeds.
        cdef double total = 0
        cdef i32 row, column
        for row in range(group.count):
            for column in range(row):
                total += sigmoid(-self.log_odds[group.items[row], group.items[column]])
                if draw >= 0:
                    self.one_seed = group.items[row]
                    self.other_seed = group.items[column]
                    if total > draw:
                        return total
        return total

    cdef inline double follows(self, i32 item, i32 seed, i32 rival) noexcept nogil:
        cdef double pull = sigmoid(self.log_odds[seed, item])
        return pull / (pull + sigmoid(self.log_odds[rival, item]))

    cdef double log_ratio(self, Partition partition, Rng* rng) except? -1e300 nogil:
        # Summing over a split's possible seeds would cost the cube of its size. Instead a merge
        # draws a seed from each side, and each move is weighed against the other with those seeds.
        cdef bint splits = partition.opens_target()
        cdef Group moved = Group(&self.members[0], partition.move.count)
        cdef Group whole = Group(moved.items, self.list_sides(partition))
        cdef Group rest = Group(moved.items + moved.count, whole.count - moved.count)
        cdef i32 moved_seed = self.one_seed, rest_seed = self.other_seed
        if not splits:
            moved_seed = moved.items[next_below(rng, moved.count)]
            rest_seed = rest.items[next_below(rng, rest.count)]
        elif partition.after[moved_seed] != partition.move.target:
            moved_seed, rest_seed = rest_seed, moved_seed
        cdef double apart = partition.n_clusters + splits
        cdef double merge = log(
            (self.merge_chance(partition, moved, rest) + self.merge_chance(partition, rest, moved))
            / (apart * moved.count * rest.count))
        cdef double split = log(
            (1 - self.cohesion(whole)) / (apart - 1)
            * sigmoid(-self.log_odds[moved_seed, rest_seed]) / self.sum_repulsions(whole, -1))
        split += self.log_following(moved, moved_seed, rest_seed)
        split += self.log_following(rest, rest_seed, moved_seed)
        return merge - split if splits else split - merge

    cdef i32 list_sides(self, Partition partition) noexcept nogil:
        # Lists the moved items, then those that they leave or join; returns how many in all.
        cdef Move move = partition.move
        cdef i32 index, count = move.count
        cdef i32 item = partition.head[move.source if partition.opens_target() else move.target]
        for index in range(move.count):
            self.members[index] = partition.moved[index]
        while item != NONE:
            if partition.after[item] == partition.label[item]:
                self.members[count] = item
                count += 1
            item = partition.next[item]
        return count

    cdef double merge_chance(self, Partition partition, Group drawn, Group other) noexcept nogil:
        cdef double chance = sigmoid(self.mean_affinity(drawn, other))
        cdef double rivals = self.weigh_merges(
            partition, drawn, partition.move.source, partition.move.target)
        return self.cohesion(drawn) * chance / (chance + rivals)

    cdef double log_following(self, Group side, i32 seed, i32 rival) noexcept nogil:
        cdef double total = 0
        cdef i32 index
        for index in range(side.count):
            if side.items[index] != seed:
                total += log(self.follows(side.items[index], seed, rival))
        return total

    cdef int observe(self, Partition partition, double delta) except -1 nogil:
        if delta >= 0:
            return 0
        cdef float value, shift = self.rate if partition.opens_target() else -self.rate
        cdef i32 row, column, one, other, count = self.list_sides(partition)
        for row in range(partition.move.count):
            for column in range(partition.move.count, count):
                one = self.members[row]
                other = self.members[column]
                value = min(max(self.log_odds[one, other] + shift, -AFFINITY_LIMIT), AFFINITY_LIMIT)
                self.log_odds[one, other] = self.log_odds[other, one] = value
        return 0


cdef inline void add_row(float* total, const float* row, i32 length) noexcept nogil:
    cdef i32 index
    for index in range(length):
        total[index] += row[index]
