cimport cython
from libc.math cimport INFINITY

from corefx._core.base.types cimport i32, i64, u8
from corefx._core.clustering.graph cimport ScoreGraph, Slot
from corefx._core.engine.model.partition cimport Partition


@cython.final
cdef class ClusterSums:
    # A partition of a graph that gives the sum of any item's scores with any cluster.
    cdef readonly ScoreGraph graph
    cdef readonly Partition partition
    cdef Slot[::1] slots        # (n_items + 1) by cluster

    # Dense scores keep their sums in a table, in which a score below -cap counts as -cap.
    cdef bint tabled
    cdef double cap
    cdef double[:, ::1] table   # (n_items + 1, n_items) by cluster, then item
    cdef double[::1] rival      # (n_items) at least the item's highest sum with another cluster
    cdef bint keeps_rivals      # if not, they are all infinite
    cdef i64 n_moves            # in this sweep

    # Where `gather` found that its items could go. Their own cluster is first.
    cdef i32 n_options
    cdef i32[::1] options       # (n_items + 2) clusters
    cdef double[::1] gains      # (n_items + 10) the items' sum with each; -inf if forbidden
    cdef i32[::1] listed        # (n_items + 2) the pairs of records behind that sum

    cdef u8[::1] marked         # (n_items + 1) scratch, all 0 between calls
    cdef i32[::1] renamed       # (n_items + 1) scratch, all NONE between calls
    cdef i64[::1] source_seen   # (n_sources) the last `stamp` at which a source was marked
    cdef i64 stamp

    # Lists the options of `items`, all of one cluster, whose scores among each other sum to
    # `inner`: every cluster if there is a table, or else those with an edge and the `extras`.
    # Being alone is always an option, either as the first or as the last.
    cdef void gather(self, const i32* items, i32 count, double inner, const i32* extras,
                     i32 n_extras) noexcept nogil
    cdef void read_table(self, const i32* items, i32 count, double inner) noexcept nogil
    cdef void read_edges(self, const i32* items, i32 count, const i32* extras,
                         i32 n_extras) noexcept nogil
    cdef void apply_constraints(self, const i32* items, i32 count) noexcept nogil
    cdef void mark_sources(self, const i32* items, i32 count) noexcept nogil
    cdef bint has_marked_source(self, i32 cluster, i32 skipped) noexcept nogil
    # Whether the item's own cluster obeys max_size, and has no other item from its sources.
    cdef bint fits(self, i32 item) noexcept nogil
    cdef void move(self, i32 item, i32 target) noexcept nogil
    cdef void end_sweep(self) noexcept nogil
    # Regroups `items`, which make up whole clusters, by `labels`: one for each, up to n_items.
    cdef void regroup(self, const i32* items, const i32* labels, i32 count) noexcept nogil
    cdef double total(self) noexcept nogil
    cdef void fill_table(self) noexcept nogil

    cdef inline double support(self, i32 item) noexcept nogil:
        # The item's sum with its own cluster, from the table.
        cdef i32 cluster = self.partition.label[item]
        return self.table[cluster, item] if self.partition.size[cluster] > 1 else 0

    cdef inline double uncapped(self, double value) noexcept nogil:
        return value if value > -0.5 * self.cap else -INFINITY
