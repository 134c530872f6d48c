"""A factor over whole clusters: statistics of the measures of the pairs within each."""

cimport cython
from libc.string cimport memcpy, memset

from corefx._core.base.prefetch cimport prefetch
from corefx._core.base.types cimport i16, i32, i64, u8, u32
from corefx._core.engine.model.pairs cimport PairFeatures, PairGraph
from corefx._core.engine.model.partition cimport NONE, ChangedPairs, Move, Pair, Partition
from corefx._core.engine.model.setwise cimport ClusterFactor, term
from corefx._core.learning.sparse cimport Gradient

import numpy as np

cdef enum:
    # Measures are counted in whole 30,000ths, so that sums are exact however often pairs come
    # and go, and hundredths fall on the edges of bins.
    ONE = 30000
    VECTOR = 8          # 16-bit numbers in a register
    LANES = 32          # measures that are summarized at once
    MAX_PENDING = 256   # pairs; few enough for 16-bit counts and 32-bit totals
    MIN_FOR_LANES = 3

# What can be said of one measure, in the order of its weights. The bins follow.
STATISTICS = ("exists", "forall", "average", "min", "max")

cdef enum Statistic:
    EXISTS, FORALL, AVERAGE, MINIMUM, MAXIMUM, N_STATISTICS


cdef struct Summary:
    # Of one measure over the relevant pairs of a set; all zeros if there are none. `depth` is
    # ONE minus the minimum. Counting the pairs at each extreme lets most be taken out again.
    i64 total
    i32 count
    i32 at_height
    i32 at_depth
    i16 height
    i16 depth


SUMMARY = np.dtype([("total", "i8"), ("count", "i4"), ("at_height", "i4"), ("at_depth", "i4"),
                    ("height", "i2"), ("depth", "i2")])


cdef inline void add_summary(Summary* whole, Summary part) noexcept nogil:
    whole.total += part.total
    whole.count += part.count
    whole.at_height = (whole.at_height * (whole.height >= part.height)
                       + part.at_height * (part.height >= whole.height))
    whole.at_depth = (whole.at_depth * (whole.depth >= part.depth)
                      + part.at_depth * (part.depth >= whole.depth))
    whole.height, whole.depth = max(whole.height, part.height), max(whole.depth, part.depth)


cdef inline bint remove_summary(Summary* whole, Summary part, bint graded) noexcept nogil:
    # False if an extreme is lost, so that the rest must be summarized afresh.
    whole.total -= part.total
    whole.count -= part.count
    whole.at_height -= part.at_height * (part.height == whole.height)
    whole.at_depth -= part.at_depth * (part.depth == whole.depth)
    # Unless it is graded there are two levels, so with one lost all that remain are at the other.
    if not graded and whole.at_height == 0:
        whole.height, whole.at_height = 0, whole.count
    if not graded and whole.at_depth == 0:
        whole.depth, whole.at_depth = 0, whole.count
    if whole.count == 0:
        whole.height = whole.depth = 0
    return whole.count == 0 or (whole.at_height > 0 and whole.at_depth > 0)


cdef struct Lanes:
    # The summaries of LANES measures, field by field, so that the compiler vectorises them.
    i32[LANES] total
    i16[LANES] count
    i16[LANES] at_height
    i16[LANES] at_depth
    i16[LANES] height
    i16[LANES] depth


cdef inline i16 level_of(i16 value, i16 graded) noexcept nogil:
    # What counts for the extremes. A value that is not relevant stays negative.
    return value & -<i16>((graded != 0) | (value == ONE) | (value < 0))


cdef inline Lanes summarize_lanes(const i16* measured, const i64* offsets, i32 count,
                                  const i16* graded, i32 width) noexcept nogil:
    cdef Lanes lanes
    cdef const i16* values
    cdef i16 value, level, depth, is_relevant
    cdef i32 index, lane
    memset(&lanes, 0, sizeof(Lanes))
    for index in range(count):
        values = measured + offsets[index]
        for lane in range(width):
            value = values[lane]
            is_relevant = value >= 0
            level = level_of(value, graded[lane])
            depth = <i16>(ONE - level) | <i16>(is_relevant - 1)
            lanes.total[lane] += <i16>(value & -is_relevant)
            lanes.count[lane] += is_relevant
            lanes.at_height[lane] = count_at(lanes.at_height[lane], lanes.height[lane], level)
            lanes.at_depth[lane] = count_at(lanes.at_depth[lane], lanes.depth[lane], depth)
            lanes.height[lane] = max(lanes.height[lane], level)
            lanes.depth[lane] = max(lanes.depth[lane], depth)
    return lanes


cdef inline i16 count_at(i16 count, i16 highest, i16 value) noexcept nogil:
    # How many are at the maximum once `value` is added, without a branch.
    return (count & -<i16>(highest >= value)) + <i16>(value >= highest)


@cython.final
cdef class Aggregates(ClusterFactor):
    """Statistics of each measure over the graph's pairs within a cluster.

    `wanted[measure, statistic]` says which to emit. Of the average, minimum and maximum, each
    one wanted is also binned once for every number in `bins`.
    """

    cdef PairGraph graph
    cdef PairFeatures features
    cdef ChangedPairs changed
    cdef const u8[:, ::1] wanted
    # Whether a measure's minimum or maximum is wanted. If not, its extremes only say 1 or less.
    cdef i16[::1] graded
    cdef const i32[::1] bins
    cdef i32 n_measures, n_bins
    cdef Summary[:, ::1] rows   # after the staged rows comes a scratch row
    cdef i16[:, ::1] measured   # by pair, once `known`; padded to whole VECTORs
    cdef i64[MAX_PENDING] pending   # offsets in it of the pairs that await `flush`
    cdef i32 n_pending
    cdef u8[::1] known
    cdef float[::1] raw
    cdef i32[::1] members

    def __init__(self, ChangedPairs changed not None, PairFeatures features not None, weights,
                 i32 offset, const u8[:, ::1] wanted not None, const i32[::1] bins not None):
        cdef i32 measure
        self.graph, self.changed, self.features = changed.graph, changed, features
        self.wanted, self.bins = wanted, bins
        self.n_measures, self.n_bins = features.n_measures, sum(bins)
        super().__init__(self.graph.n_items, weights, offset)
        width = (self.n_measures + VECTOR - 1) // VECTOR * VECTOR
        self.graded = np.zeros(width, dtype=np.int16)
        for measure in range(self.n_measures):
            self.graded[measure] = wanted[measure, <i32>MINIMUM] or wanted[measure, <i32>MAXIMUM]
        self.rows = np.zeros((self.n_items + 3, self.n_measures), dtype=SUMMARY)
        self.measured = np.empty((self.graph.n_pairs, width), dtype=np.int16)
        self.known = np.zeros(self.graph.n_pairs, dtype=np.uint8)
        self.raw = np.empty(self.n_measures, dtype=np.float32)
        self.members = np.empty(self.n_items, dtype=np.int32)

    cdef void prefetch_move(self, Partition partition) noexcept nogil:
        cdef i64 index, pair
        self.changed.find(partition)
        for index in range(min(self.changed.count, 16)):
            pair = self.changed.pairs[index].number
            prefetch(&self.measured[pair, 0])
            if not self.known[pair]:
                self.features.prefetch_measures(pair)

    cdef void summarize(self, Partition partition) noexcept nogil:
        cdef Move move = partition.move
        cdef i32 measure, source = self.n_items, target = source + 1, leaving = source + 2
        cdef i64 index
        cdef bint intact = True
        self.changed.find(partition)
        if partition.empties_source():
            self.copy_row(move.source, leaving)
        else:
            self.scan(partition, &partition.moved[0], move.count, leaving)
        self.copy_row(move.target, target)
        for measure in range(self.n_measures):
            add_summary(&self.rows[target, measure], self.rows[leaving, measure])
        for index in range(self.changed.n_joined):
            self.add(self.changed.pairs[index], target)
        self.flush(target)
        for index in range(self.changed.n_joined, self.changed.count):
            self.add(self.changed.pairs[index], leaving)
        self.flush(leaving)
        self.copy_row(move.source, source)
        for measure in range(self.n_measures):
            intact &= remove_summary(&self.rows[source, measure], self.rows[leaving, measure],
                                     self.graded[measure])
        if not intact:
            # Few of a large cluster's moves take the last pair at an extreme, so on average
            # this costs little.
            self.scan(partition, &self.members[0], self.list_staying(partition), source)

    cdef i32 list_staying(self, Partition partition) noexcept nogil:
        cdef i32 count = 0, item = partition.head[partition.move.source]
        while item != NONE:
            self.members[count] = item
            count += partition.after[item] == partition.move.source
            item = partition.next[item]
        return count

    cdef void scan(self, Partition partition, const i32* items, i32 count, i32 row) noexcept nogil:
        # Summarizes the pairs within the items that move, or within those that stay behind.
        cdef i32 index, earlier, first, second
        cdef i64 pair
        for index in range(self.n_measures):
            self.rows[row, index] = Summary(0, 0, 0, 0, 0, 0)
        for index in range(count if count > 1 else 0):
            if self.graph.complete:
                for earlier in range(index):
                    first = min(items[earlier], items[index])
                    second = max(items[earlier], items[index])
                    self.add(Pair(first, second, self.graph.starts[second] + first), row)
                continue
            second = items[index]
            for pair in range(self.graph.starts[second], self.graph.starts[second + 1]):
                first = self.graph.candidates[pair]
                if (partition.label[first] == partition.move.source
                        and partition.after[first] == partition.after[second]):
                    self.add(Pair(first, second, pair), row)
        self.flush(row)

    cdef inline void add(self, Pair pair, i32 row) noexcept nogil:
        # It takes effect at the next `flush` of that row.
        if not self.known[pair.number]:
            self.fetch(pair)
        self.pending[self.n_pending] = pair.number * self.measured.shape[1]
        self.n_pending += 1
        if self.n_pending == MAX_PENDING:
            self.flush(row)

    cdef void flush(self, i32 row) noexcept nogil:
        cdef i32 index, measure, lane
        cdef Lanes lanes
        if self.n_pending < MIN_FOR_LANES:
            for index in range(self.n_pending):
                self.add_one(&self.measured[0, 0] + self.pending[index], row)
            self.n_pending = 0
            return
        for measure in range(self.n_measures):
            lane = measure % LANES
            if lane == 0:
                lanes = summarize_lanes(
                    &self.measured[0, measure], self.pending, self.n_pending,
                    &self.graded[measure], min(<i32>self.measured.shape[1] - measure, <i32>LANES))
            add_summary(&self.rows[row, measure], Summary(
                lanes.total[lane], lanes.count[lane], lanes.at_height[lane], lanes.at_depth[lane],
                lanes.height[lane], lanes.depth[lane]))
        self.n_pending = 0

    cdef inline void add_one(self, const i16* values, i32 row) noexcept nogil:
        cdef i32 measure
        cdef i16 level
        for measure in range(self.n_measures):
            level = level_of(values[measure], self.graded[measure])
            if level >= 0:
                add_summary(&self.rows[row, measure],
                            Summary(values[measure], 1, 1, 1, level, ONE - level))

    cdef void fetch(self, Pair pair) noexcept nogil:
        cdef i32 measure
        cdef double value
        self.features.measures(pair.first, pair.second, pair.number, &self.raw[0])
        for measure in range(self.n_measures):
            value = self.raw[measure]
            self.measured[pair.number, measure] = (
                <i16>(min(value, 1.0) * <double>ONE + 0.5) if value >= 0 else -1)
        for measure in range(self.n_measures, self.measured.shape[1]):
            self.measured[pair.number, measure] = -1
        self.known[pair.number] = True

    cdef double describe(self, i32 row, Gradient gradient, double sign) noexcept nogil:
        # Scoring has an inlined copy of its own, which writes nothing and so reloads nothing.
        return self.terms(row, None, 0) if gradient is None else self.terms(row, gradient, sign)

    cdef inline double terms(self, i32 row, Gradient gradient, double sign) noexcept nogil:
        cdef i32 measure, statistic, start, index
        cdef u32 width
        cdef Summary summary
        cdef double[5] levels, sums
        cdef u32[5] wholes
        cdef const u8* wanted
        cdef double total = 0
        for measure in range(self.n_measures):
            summary, wanted = self.rows[row, measure], &self.wanted[measure, 0]
            if summary.count == 0:
                continue
            start = measure * (N_STATISTICS + 3 * self.n_bins)
            levels[<i32>EXISTS] = ONE * (summary.height == ONE)
            levels[<i32>FORALL] = ONE * (summary.depth == 0)
            levels[<i32>AVERAGE] = <double>summary.total / summary.count
            levels[<i32>MINIMUM], levels[<i32>MAXIMUM] = ONE - summary.depth, summary.height
            for statistic in range(<i32>N_STATISTICS):
                wholes[statistic], sums[statistic] = min(<i32>levels[statistic], ONE - 1), 0
                if wanted[statistic]:
                    sums[statistic] = term(
                        self, start + statistic, levels[statistic] * (1 / <double>ONE), gradient,
                        sign)
            start += N_STATISTICS
            # The statistics are innermost, where they unroll into sums that overlap.
            for index in range(self.bins.shape[0]):
                width = self.bins[index]
                for statistic in range(<i32>AVERAGE, <i32>N_STATISTICS):
                    if wanted[statistic]:
                        sums[statistic] += term(
                            self, start + (statistic - AVERAGE) * self.n_bins
                            + wholes[statistic] * width // ONE, 1, gradient, sign)
                start += width
            for statistic in range(<i32>N_STATISTICS):
                total += sums[statistic]
        return total

    cdef void copy_row(self, i32 origin, i32 destination) noexcept nogil:
        memcpy(&self.rows[destination, 0], &self.rows[origin, 0], self.n_measures * sizeof(Summary))
