"""Truth signals, each computed from the moved items alone."""

cimport cython
from libc.math cimport fabs

from corefx._core.base.hashing cimport scramble
from corefx._core.base.types cimport i64, u8, u64
from corefx._core.engine.model.linear cimport BestLinks
from corefx._core.engine.model.partition cimport NONE, ChangedPairs, Move

import numpy as np

# Smaller changes of a ratio are rounding errors.
cdef double TIE = 1e-12

cdef enum:
    LARGEST_TABLE = 65536   # cells; a larger one would not stay in the cache


cdef class Signal:
    """The signal that prefers nothing, and the base of all others."""

    def __init__(self, i32 n_items):
        self.n_items = n_items

    cdef double delta(self, Partition partition) except? -1e300 nogil:
        return 0

    cdef int accept(self, Partition partition) except -1 nogil:
        return 0


cdef checked_gold(gold):
    labels = np.ascontiguousarray(gold, dtype=np.int32)
    if labels.ndim != 1 or (len(labels) and not 0 <= labels.min() <= labels.max() < len(labels)):
        raise ValueError("gold labels must be numbers below the number of items")
    return labels


@cython.final
cdef class Overlaps:
    """How many items each cluster shares with each gold entity.

    A small problem has a plain table, and a large one a hash table with chains.
    """

    cdef bint plain
    cdef i32[:, ::1] table
    cdef i32[::1] bucket, next, count
    cdef i64[::1] key
    cdef i32 unused     # the head of the list of free cells

    def __init__(self, i32 n_items, i32 n_entities):
        self.plain = <i64>n_items * n_entities <= LARGEST_TABLE
        if self.plain:
            self.table = np.zeros((n_items + 1, n_entities), dtype=np.int32)
            return
        self.bucket = np.full(2 << int(n_items).bit_length(), NONE, dtype=np.int32)
        self.next = np.arange(1, n_items + 2, dtype=np.int32)
        self.count = np.zeros(n_items + 1, dtype=np.int32)
        self.key = np.zeros(n_items + 1, dtype=np.int64)

    cdef inline i32* find(self, i64 key) noexcept nogil:
        # The reference to the key's cell, or the NONE that ends its chain.
        cdef i32* cell = &self.bucket[scramble(key) & <u64>(self.bucket.shape[0] - 1)]
        while cell[0] != NONE and self.key[cell[0]] != key:
            cell = &self.next[cell[0]]
        return cell

    cdef inline i32 get(self, i32 cluster, i32 entity) noexcept nogil:
        if self.plain:
            return self.table[cluster, entity]
        cdef i32 cell = self.find(<i64>cluster << 32 | entity)[0]
        return 0 if cell == NONE else self.count[cell]

    cdef void add(self, i32 cluster, i32 entity, i32 change) noexcept nogil:
        if self.plain:
            self.table[cluster, entity] += change
            return
        cdef i64 key = <i64>cluster << 32 | entity
        cdef i32* reference = self.find(key)
        cdef i32 cell = reference[0]
        if cell == NONE:
            cell = reference[0] = self.unused
            self.unused = self.next[cell]
            self.key[cell], self.next[cell] = key, NONE
        self.count[cell] += change
        if self.count[cell] == 0:
            reference[0] = self.next[cell]
            self.next[cell], self.unused = self.unused, cell


cdef struct Share:
    # One gold entity's items: among the moved, and in the source and target before the move.
    i32 entity
    i32 moved
    i32 in_source
    i32 in_target


SHARE = np.dtype([(name, np.int32) for name in ("entity", "moved", "in_source", "in_target")])


cdef class OverlapSignal(Signal):
    """The base of signals that depend only on the overlaps of clusters and gold entities."""

    cdef const i32[::1] gold
    cdef const i64[::1] entity_size
    cdef Overlaps overlaps
    cdef Share[::1] shares
    cdef i32 n_shares
    cdef i32[::1] share_of

    def __init__(self, gold):
        cdef i32 item
        self.gold = labels = checked_gold(gold)
        self.n_items = len(labels)
        self.entity_size = np.bincount(labels).astype(np.int64)
        self.overlaps = Overlaps(self.n_items, self.entity_size.shape[0])
        self.shares = np.zeros(self.n_items, dtype=SHARE)
        self.share_of = np.zeros(self.n_items, dtype=np.int32)
        for item in range(self.n_items):
            self.overlaps.add(item, self.gold[item], 1)

    @cython.final
    cdef void find_shares(self, Partition partition) noexcept nogil:
        cdef Move move = partition.move
        cdef i32 index, entity, place
        self.n_shares = 0
        for index in range(move.count):
            entity = self.gold[partition.moved[index]]
            place = self.share_of[entity]
            if place < self.n_shares and self.shares[place].entity == entity:
                self.shares[place].moved += 1
                continue
            self.share_of[entity] = self.n_shares
            self.shares[self.n_shares] = Share(entity, 1, self.overlaps.get(move.source, entity),
                                               self.overlaps.get(move.target, entity))
            self.n_shares += 1

    cdef int accept(self, Partition partition) except -1 nogil:
        cdef i32 index
        cdef Share share
        for index in range(self.n_shares):
            share = self.shares[index]
            self.overlaps.add(partition.move.source, share.entity, -share.moved)
            self.overlaps.add(partition.move.target, share.entity, share.moved)
        return 0


cdef inline i64 pairs_gained(i64 moved, i64 in_source, i64 in_target) noexcept nogil:
    return moved * (in_target - (in_source - moved))


@cython.final
cdef class Accuracy(OverlapSignal):
    """The share of all pairs that are rightly together or rightly apart (the Rand index)."""

    cdef double delta(self, Partition partition) except? -1e300 nogil:
        cdef Move move = partition.move
        cdef i32 index
        cdef Share share
        cdef i64 gain = -pairs_gained(
            move.count, partition.size[move.source], partition.size[move.target])
        self.find_shares(partition)
        for index in range(self.n_shares):
            share = self.shares[index]
            gain += 2 * pairs_gained(share.moved, share.in_source, share.in_target)
        return gain / (0.5 * self.n_items * (self.n_items - 1))


@cython.final
cdef class BCubed(OverlapSignal):
    """B-cubed F1."""

    cdef i64[::1] squares   # each cluster's sum of squared overlaps
    cdef double precision, recall, new_precision, new_recall    # times the number of items
    cdef i64 source_squares, target_squares

    def __init__(self, gold):
        super().__init__(gold)
        self.squares = np.ones(self.n_items, dtype=np.int64)
        self.precision, self.recall = self.n_items, np.count_nonzero(self.entity_size)

    cdef double delta(self, Partition partition) except? -1e300 nogil:
        cdef Move move = partition.move
        cdef i32 index
        cdef Share share
        cdef i32 source_size = partition.size[move.source]
        cdef i32 target_size = partition.size[move.target]
        self.find_shares(partition)
        self.source_squares = self.squares[move.source]
        self.target_squares = self.squares[move.target]
        self.new_recall = self.recall
        for index in range(self.n_shares):
            share = self.shares[index]
            self.source_squares -= share.moved * (2 * <i64>share.in_source - share.moved)
            self.target_squares += share.moved * (2 * <i64>share.in_target + share.moved)
            self.new_recall += (2.0 * pairs_gained(share.moved, share.in_source, share.in_target)
                                / self.entity_size[share.entity])
        self.new_precision = self.precision + (
            purity(self.source_squares, source_size - move.count)
            + purity(self.target_squares, target_size + move.count)
            - purity(self.squares[move.source], source_size)
            - purity(self.squares[move.target], target_size))
        return untied((harmonic_mean(self.new_precision, self.new_recall)
                       - harmonic_mean(self.precision, self.recall)) / self.n_items)

    cdef int accept(self, Partition partition) except -1 nogil:
        self.squares[partition.move.source] = self.source_squares
        self.squares[partition.move.target] = self.target_squares
        self.precision, self.recall = self.new_precision, self.new_recall
        return OverlapSignal.accept(self, partition)


cdef inline double purity(i64 squares, i32 size) noexcept nogil:
    return <double>squares / size if size else 0


cdef inline double harmonic_mean(double one, double other) noexcept nogil:
    return 2 * one * other / (one + other)


cdef inline double untied(double change) noexcept nogil:
    return change if fabs(change) > TIE else 0


@cython.final
cdef class MutualInformation(OverlapSignal):
    """Mutual information over the mean of the two entropies; 1 if both entropies are 0."""

    cdef const double[::1] n_log_n
    # Sums of n log n over the sizes of entities, of clusters and of their overlaps.
    cdef double entities, clusters, cells, new_clusters, new_cells

    def __init__(self, gold):
        super().__init__(gold)
        sizes = np.arange(self.n_items + 1)
        self.n_log_n = table = sizes * np.log(np.maximum(sizes, 1))
        self.entities = table[np.asarray(self.entity_size)].sum()

    cdef double delta(self, Partition partition) except? -1e300 nogil:
        cdef Move move = partition.move
        cdef i32 index
        cdef Share share
        self.find_shares(partition)
        self.new_clusters = self.clusters + self.shift(
            move.count, partition.size[move.source], partition.size[move.target])
        self.new_cells = self.cells
        for index in range(self.n_shares):
            share = self.shares[index]
            self.new_cells += self.shift(share.moved, share.in_source, share.in_target)
        return untied(self.normalized(self.new_clusters, self.new_cells)
                      - self.normalized(self.clusters, self.cells))

    cdef inline double shift(self, i32 moved, i32 in_source, i32 in_target) noexcept nogil:
        return ((self.n_log_n[in_source - moved] + self.n_log_n[in_target + moved])
                - (self.n_log_n[in_source] + self.n_log_n[in_target]))

    cdef inline double normalized(self, double clusters, double cells) noexcept nogil:
        cdef double whole = self.n_log_n[self.n_items]
        cdef double entropies = 2 * whole - clusters - self.entities
        # Times the number of items, as here, an entropy is either 0 or above 1.
        return 2 * (whole + cells - clusters - self.entities) / entropies if entropies > 0.5 else 1

    cdef int accept(self, Partition partition) except -1 nogil:
        self.clusters, self.cells = self.new_clusters, self.new_cells
        return OverlapSignal.accept(self, partition)


@cython.final
cdef class LinkCosts(BestLinks):
    """Best links that are valued by their errors against the gold labels."""

    cdef const i32[::1] gold
    cdef u8[::1] anaphoric      # whether some candidate of the item is in its gold entity
    cdef double false_new, false_link, wrong_link

    cdef double value(self, i32 item, i64 link) noexcept nogil:
        if link == NONE:
            return -self.false_new if self.anaphoric[item] else 0
        if self.gold[self.graph.first_of(link, item)] == self.gold[item]:
            return 0
        return -self.wrong_link if self.anaphoric[item] else -self.false_link


@cython.final
cdef class LinkSignal(Signal):
    """Minus the cost of the items whose best link is wrong; the scores choose the links.

    `costs` are those of a false new, a false link and a wrong link. Strays cost as false links.
    """

    cdef LinkCosts links

    def __init__(self, gold, ChangedPairs changed not None, pair_scores, costs):
        cdef i32 item
        cdef i64 pair
        cdef LinkCosts links = LinkCosts(changed, pair_scores, costs[1])
        links.gold = checked_gold(gold)
        if links.gold.shape[0] != links.n_items:
            raise ValueError("there must be one gold label for each item")
        links.false_new, links.false_link, links.wrong_link = costs
        links.anaphoric = np.zeros(links.n_items, dtype=np.uint8)
        self.n_items, self.links = links.n_items, links
        with nogil:
            for item in range(links.n_items):
                for pair in range(links.graph.starts[item], links.graph.starts[item + 1]):
                    if links.gold[links.graph.first_of(pair, item)] == links.gold[item]:
                        links.anaphoric[item] = True

    cdef double delta(self, Partition partition) except? -1e300 nogil:
        return untied(self.links.delta(partition))

    cdef int accept(self, Partition partition) except -1 nogil:
        self.links.accept(partition)
        return 0
