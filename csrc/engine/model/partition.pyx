"""Clusters, and the one kind of move that changes them."""

cimport cython

from corefx._core.base.unionfind cimport find_root

import numpy as np

from corefx.base.errors import UsageError

PAIR = np.dtype([("first", np.int32), ("second", np.int32), ("number", np.int64)])


@cython.final
cdef class Partition:
    """A partition of `n_items` items, which all start alone."""

    def __init__(self, i32 n_items):
        cdef i32 item
        cdef i32[:, ::1] rows = np.empty((9, n_items + 1), dtype=np.int32)
        self.n_items = self.n_clusters = n_items
        self.label, self.after, self.size = rows[0], rows[1], rows[2]
        self.head, self.next, self.previous = rows[3], rows[4], rows[5]
        self.clusters, self.place, self.moved = rows[6], rows[7], rows[8]
        for item in range(n_items + 1):
            self.label[item] = self.after[item] = self.head[item] = item
            self.clusters[item] = self.place[item] = item
            self.next[item] = self.previous[item] = NONE
            self.size[item] = item < n_items

    cdef void apply(self) noexcept nogil:
        cdef i32 index, item, source = self.move.source, target = self.move.target
        if self.opens_target():
            self.swap_places(target, self.n_clusters)
            self.n_clusters += 1
        for index in range(self.move.count):
            item = self.moved[index]
            if self.previous[item] == NONE:
                self.head[source] = self.next[item]
            else:
                self.next[self.previous[item]] = self.next[item]
            if self.next[item] != NONE:
                self.previous[self.next[item]] = self.previous[item]
            self.previous[item], self.next[item] = NONE, self.head[target]
            if self.head[target] != NONE:
                self.previous[self.head[target]] = item
            self.head[target] = item
            self.label[item] = target
        self.size[source] -= self.move.count
        self.size[target] += self.move.count
        if self.size[source] == 0:
            self.n_clusters -= 1
            self.swap_places(source, self.n_clusters)
        self.move.count = 0

    cdef void swap_places(self, i32 cluster, i32 place) noexcept nogil:
        cdef i32 other = self.clusters[place]
        self.clusters[self.place[cluster]] = other
        self.place[other] = self.place[cluster]
        self.clusters[place] = cluster
        self.place[cluster] = place

    cdef void stage_merge(self, i32 one, i32 other) noexcept nogil:
        if self.size[one] > self.size[other]:
            one, other = other, one
        cdef i32 item = self.head[one]
        self.begin(one, other)
        while item != NONE:
            self.take(item)
            item = self.next[item]

    cdef void stage_split(self, const i32* members, i32 cut, i32 count) noexcept nogil:
        cdef i32 index
        cdef bint front = 2 * <i64>cut <= count
        self.begin(self.label[members[0]], self.empty_cluster())
        for index in range(0 if front else cut, cut if front else count):
            self.take(members[index])

    cdef i32 list_members(self, i32 cluster, i32* members) noexcept nogil:
        cdef i32 count = 0, item = self.head[cluster]
        while item != NONE:
            members[count] = item
            count += 1
            item = self.next[item]
        return count

    def labels(self):
        """A copy of each item's cluster."""
        return np.array(self.label[:self.n_items])

    def staged(self):
        """The staged move's items, and the cluster that they would join."""
        return np.array(self.moved[:self.move.count]), self.move.target

    def stage(self, items, target=None):
        """Stage, with checks, the move of one cluster's `items` to `target` or a new cluster.

        Returns False, and stages nothing, if the partition would stay as it is.
        """
        chosen = sorted(set(items))
        self.discard()
        if not chosen:
            return False
        if chosen[0] < 0 or chosen[len(chosen) - 1] >= self.n_items:
            raise UsageError(f"a move's items must lie between 0 and {self.n_items - 1}")
        cdef i32 item, source = self.label[<i32>chosen[0]]
        for item in chosen:
            if self.label[item] != source:
                raise UsageError("a move's items must all come from one cluster")
        if target is not None and not (0 <= target < self.n_items and self.size[<i32>target]):
            raise UsageError(f"a move's target must be a cluster in use or None, not {target}")
        if target == source or (target is None and len(chosen) == self.size[source]):
            return False
        self.begin(source, self.empty_cluster() if target is None else target)
        for item in chosen:
            self.take(item)
        return True


@cython.final
cdef class ChangedPairs:
    """Finds the pairs of `graph` that the moves of one partition join or part."""

    def __init__(self, PairGraph graph not None):
        self.graph = graph
        room = <i64>graph.n_items * graph.n_items // 4 if graph.complete else graph.n_pairs
        self.pairs = np.empty(room + 1, dtype=PAIR)

    cdef void find(self, Partition partition) noexcept nogil:
        if self.serial == partition.serial:
            return
        self.serial, self.count = partition.serial, 0
        if self.graph.complete and partition.move.count == 1:
            self.n_joined = add_mates(self, partition, partition.move.target, 0)
            self.count = add_mates(self, partition, partition.move.source, self.n_joined)
        elif self.graph.complete:
            self.add_crossing(partition, partition.move.target)
            self.n_joined = self.count
            self.add_crossing(partition, partition.move.source)
        else:
            self.add_edges(partition)

    cdef void add_crossing(self, Partition partition, i32 cluster) noexcept nogil:
        cdef i32 index, first, second, other = partition.head[cluster]
        while other != NONE:
            if partition.after[other] == cluster:
                for index in range(partition.move.count):
                    first = min(other, partition.moved[index])
                    second = max(other, partition.moved[index])
                    self.pairs[self.count] = Pair(first, second, self.graph.starts[second] + first)
                    self.count += 1
            other = partition.next[other]

    cdef void add_edges(self, Partition partition) noexcept nogil:
        cdef i32 index, item, other
        cdef i64 slot, place, joined = 0, count = 0
        cdef Move move = partition.move
        for index in range(move.count):
            item = partition.moved[index]
            for slot in range(self.graph.slots[item], self.graph.slots[item + 1]):
                other = self.graph.neighbour[slot]
                if partition.label[other] == move.target:
                    self.pairs[count] = self.pairs[joined]
                    place = joined
                    joined += 1
                elif partition.after[other] == move.source:
                    place = count
                else:
                    continue
                self.pairs[place] = Pair(min(item, other), max(item, other), self.graph.pair[slot])
                count += 1
        self.n_joined, self.count = joined, count


cdef inline i64 add_mates(ChangedPairs changed, Partition partition, i32 cluster,
                          i64 count) noexcept nogil:
    # `add_crossing` for one moved item, without branches: its pair with itself is overwritten.
    cdef i32 first, second, item = partition.moved[0], other = partition.head[cluster]
    while other != NONE:
        first, second = min(item, other), max(item, other)
        changed.pairs[count] = Pair(first, second, changed.graph.starts[second] + first)
        count += other != item
        other = partition.next[other]
    return count


def components(const i32[::1] first not None, const i32[::1] second not None, i32 n_items):
    """A graph's connected components, numbered in order of first appearance.

    The caller has checked that the edges' ends are items.
    """
    cdef Py_ssize_t edge
    cdef i32 one, other, count = 0
    if first.shape[0] != second.shape[0]:
        raise ValueError("each edge needs two ends")
    result = np.arange(n_items, dtype=np.int32)
    cdef i32[::1] parent = result
    with nogil:
        for edge in range(first.shape[0]):
            one = find_root(&parent[0], first[edge])
            other = find_root(&parent[0], second[edge])
            parent[max(one, other)] = min(one, other)
        # A parent comes before its child, so it already holds their component's number.
        for one in range(n_items):
            if parent[one] == one:
                parent[one] = count
                count += 1
            else:
                parent[one] = parent[parent[one]]
    return result
