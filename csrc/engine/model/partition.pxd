cimport cython

from corefx._core.base.types cimport i32, i64
from corefx._core.engine.model.pairs cimport PairGraph


cdef enum:
    NONE = -1   # no item, no link, the end of a list


cdef struct Move:
    # Transfer `count` items from cluster `source` to cluster `target`, which may be empty.
    i32 source
    i32 target
    i32 count


@cython.final
cdef class Partition:
    # Items in clusters, and at most one staged move. A proposer stages it with `begin` and
    # `take`, factors and signals read it, and the walk ends it with `apply` or `discard`.
    # A move must change the partition: it takes some item, and not all of them to an empty cluster.
    cdef readonly i32 n_items
    cdef readonly i32 n_clusters
    cdef i32[::1] label         # each item's cluster, below n_items
    cdef i32[::1] after         # ... once the staged move is applied
    cdef i32[::1] size
    cdef i32[::1] head          # each cluster's members are a linked list that ends in NONE
    cdef i32[::1] next
    cdef i32[::1] previous
    cdef i32[::1] clusters      # the n_clusters clusters in use, then the empty ones
    cdef i32[::1] place         # where each cluster is in `clusters`
    cdef Move move
    cdef i32[::1] moved         # the staged move's items
    cdef i64 serial             # counts staged moves, so that work on one can be shared

    cdef inline i32 empty_cluster(self) noexcept nogil:
        # There is one unless every item is alone.
        return self.clusters[self.n_clusters]

    cdef inline void begin(self, i32 source, i32 target) noexcept nogil:
        self.move = Move(source, target, 0)
        self.serial += 1

    cdef inline void take(self, i32 item) noexcept nogil:
        self.moved[self.move.count] = item
        self.move.count += 1
        self.after[item] = self.move.target

    cdef inline bint empties_source(self) noexcept nogil:
        return self.move.count == self.size[self.move.source]

    cdef inline bint opens_target(self) noexcept nogil:
        return self.size[self.move.target] == 0

    cdef inline void discard(self) noexcept nogil:
        cdef i32 index
        for index in range(self.move.count):
            self.after[self.moved[index]] = self.move.source
        self.move.count = 0

    cdef void apply(self) noexcept nogil
    # Stages the smaller cluster's move into the larger.
    cdef void stage_merge(self, i32 one, i32 other) noexcept nogil
    # Stages the split of a whole cluster into members[:cut] and members[cut:count].
    cdef void stage_split(self, const i32* members, i32 cut, i32 count) noexcept nogil
    # Writes a cluster's members and returns how many.
    cdef i32 list_members(self, i32 cluster, i32* members) noexcept nogil
    cdef void swap_places(self, i32 cluster, i32 place) noexcept nogil


cdef struct Pair:
    i32 first
    i32 second
    i64 number


@cython.final
cdef class ChangedPairs:
    # The pairs of a graph that the staged move joins or parts. They are found once for each
    # move, however many factors ask; on a sparse graph the cost is the moved items' degree.
    cdef readonly PairGraph graph
    cdef Pair[::1] pairs        # the joined pairs, then the parted ones
    cdef i64 n_joined
    cdef i64 count
    cdef i64 serial

    cdef void find(self, Partition partition) noexcept nogil
    cdef void add_crossing(self, Partition partition, i32 cluster) noexcept nogil
    cdef void add_edges(self, Partition partition) noexcept nogil
