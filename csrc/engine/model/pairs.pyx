"""The contract between feature extraction and the engine: which pairs, with what features."""

cimport cython
from libc.math cimport INFINITY, isfinite

from corefx._core.base.prefetch cimport prefetch

import numpy as np

from corefx.base.errors import UsageError


cdef class PairFeatures:
    """Pairs without any feature; subclasses supply sparse features, measures or both."""

    cdef i32 sparse(self, i32 first, i32 second, i64 pair, i32* indices,
                    float* values) noexcept nogil:
        return 0

    cdef i32 flags(self, i32 first, i32 second, i64 pair, i32* indices) noexcept nogil:
        return 0

    cdef void measures(self, i32 first, i32 second, i64 pair, float* values) noexcept nogil:
        pass

    cdef void prefetch_measures(self, i64 pair) noexcept nogil:
        pass


cdef i64 longest_row(const i64[::1] starts, i64 total) noexcept nogil:
    # Negative unless the offsets rise from 0 to `total`.
    cdef i64 row, longest = 0
    if starts.shape[0] == 0 or starts[0] != 0 or starts[starts.shape[0] - 1] != total:
        return -1
    for row in range(starts.shape[0] - 1):
        if starts[row + 1] < starts[row]:
            return -1
        longest = max(longest, starts[row + 1] - starts[row])
    return longest if longest < 2147483647 else -1


@cython.final
cdef class FeatureRows:
    """CSR rows of features whose indices are below `n_weights`. The arrays are not copied."""

    def __init__(self, const i64[::1] starts not None, const i32[::1] indices not None,
                 const float[::1] values not None, i32 n_weights):
        cdef i64 entry
        cdef bint binary = True, valid = indices.shape[0] == values.shape[0]
        with nogil:
            self.longest = <i32>longest_row(starts, indices.shape[0])
            for entry in range(indices.shape[0] if valid else 0):
                valid &= (indices[entry] >= 0) & (indices[entry] < n_weights)
                valid &= isfinite(values[entry]) != 0
                binary &= values[entry] == 1
        if self.longest < 0:
            raise UsageError("the row offsets must rise from 0 to the number of features")
        if not valid:
            raise UsageError(f"each feature needs an index below {n_weights} and a finite value")
        self.starts, self.indices, self.values = starts, indices, values
        self.n_rows, self.n_weights, self.binary = starts.shape[0] - 1, n_weights, binary


@cython.final
cdef class StoredPairs(PairFeatures):
    """Features extracted beforehand: for each pair of `graph`, a sparse row and one of measures."""

    def __init__(self, PairGraph graph not None, FeatureRows rows not None,
                 const float[:, ::1] measures=None):
        if rows.n_rows != graph.n_pairs or (
                measures is not None and measures.shape[0] != graph.n_pairs):
            raise UsageError(f"features need one row for each of the {graph.n_pairs} pairs")
        self.rows, self.table = rows, measures
        self.n_items, self.n_weights = graph.n_items, rows.n_weights
        self.max_features = rows.longest
        self.n_measures = 0 if measures is None else <i32>measures.shape[1]

    cdef i32 sparse(self, i32 first, i32 second, i64 pair, i32* indices,
                    float* values) noexcept nogil:
        cdef i64 start = self.rows.starts[pair]
        cdef i32 entry, count = <i32>(self.rows.starts[pair + 1] - start)
        for entry in range(count):
            indices[entry] = self.rows.indices[start + entry]
            values[entry] = self.rows.values[start + entry]
        return count

    cdef i32 flags(self, i32 first, i32 second, i64 pair, i32* indices) noexcept nogil:
        cdef i64 start = self.rows.starts[pair]
        cdef i32 entry, count = <i32>(self.rows.starts[pair + 1] - start)
        for entry in range(count):
            indices[entry] = self.rows.indices[start + entry]
        return count

    cdef void measures(self, i32 first, i32 second, i64 pair, float* values) noexcept nogil:
        cdef i32 measure
        for measure in range(self.n_measures):
            values[measure] = self.table[pair, measure]

    cdef void prefetch_measures(self, i64 pair) noexcept nogil:
        prefetch(&self.table[pair, 0])
        prefetch(&self.table[pair, self.n_measures - 1])


@cython.final
cdef class PairGraph:
    """Every pair of `n_items` items, or only each item's earlier `candidates`, in CSR form.

    A pair's number is its place in `candidates`, or `second * (second - 1) // 2 + first`.
    """

    def __init__(self, i32 n_items, const i64[::1] starts=None, const i32[::1] candidates=None):
        cdef bint valid
        cdef i64[::1] cursor
        if n_items < 0 or (starts is None) != (candidates is None):
            raise UsageError("a pair graph needs a number of items, and both arrays or neither")
        self.n_items, self.complete = n_items, starts is None
        if self.complete:
            items = np.arange(n_items + 1, dtype=np.int64)
            self.starts = items * (items - 1) // 2
            self.n_pairs = self.starts[n_items]
            return
        self.starts, self.candidates, self.n_pairs = starts, candidates, candidates.shape[0]
        if starts.shape[0] != n_items + 1 or longest_row(starts, self.n_pairs) < 0:
            raise UsageError("each item needs an offset, rising from 0 to the number of pairs")
        if self.n_pairs >= 2147483647:
            raise UsageError("a sparse pair graph holds fewer than 2**31 pairs")
        self.slots = np.zeros(n_items + 1, dtype=np.int64)
        self.neighbour = np.empty(2 * self.n_pairs, dtype=np.int32)
        self.pair = np.empty(2 * self.n_pairs, dtype=np.int32)
        cursor = np.empty(n_items, dtype=np.int64)
        with nogil:
            valid = self.count_slots() and self.fill_slots(cursor)
        if not valid:
            raise UsageError("an item's candidates must be earlier items, each listed once")

    cdef bint count_slots(self) noexcept nogil:
        cdef i32 item
        cdef i64 pair
        for item in range(self.n_items):
            for pair in range(self.starts[item], self.starts[item + 1]):
                if not 0 <= self.candidates[pair] < item:
                    return False
                self.slots[self.candidates[pair] + 1] += 1
        for item in range(self.n_items):
            self.slots[item + 1] += self.slots[item] + self.starts[item + 1] - self.starts[item]
        return True

    cdef bint fill_slots(self, i64[::1] cursor) noexcept nogil:
        cdef i32 first, second
        cdef i64 pair, slot
        for second in range(self.n_items):
            cursor[second] = self.slots[second]
            for pair in range(self.starts[second], self.starts[second + 1]):
                first = self.candidates[pair]
                self.neighbour[cursor[second]], self.pair[cursor[second]] = first, <i32>pair
                self.neighbour[cursor[first]], self.pair[cursor[first]] = second, <i32>pair
                cursor[second] += 1
                cursor[first] += 1
        for first in range(self.n_items):
            for slot in range(self.later_slots(first) + 1, self.slots[first + 1]):
                if self.neighbour[slot] == self.neighbour[slot - 1]:
                    return False
        return True

    def by_slot(self, const float[::1] values not None):
        """One value for each pair of a sparse graph, repeated under both its items."""
        cdef i64 slot
        if self.complete or values.shape[0] != self.n_pairs:
            raise UsageError("only one value for each pair of a sparse graph can be put by slot")
        result = np.empty(2 * self.n_pairs, dtype=np.float32)
        cdef float[::1] spread = result
        for slot in range(2 * self.n_pairs):
            spread[slot] = values[self.pair[slot]]
        return result

    def as_matrix(self, const float[::1] values not None):
        """One value for each pair as a symmetric matrix, with -inf where there is no pair."""
        cdef i32 first, second
        cdef i64 pair
        if values.shape[0] != self.n_pairs:
            raise UsageError(f"there must be one value for each of the {self.n_pairs} pairs")
        result = np.full((self.n_items, self.n_items), -INFINITY, dtype=np.float32)
        cdef float[:, ::1] matrix = result
        with nogil:
            for second in range(self.n_items):
                for pair in range(self.starts[second], self.starts[second + 1]):
                    first = self.first_of(pair, second)
                    matrix[first, second] = matrix[second, first] = values[pair]
        return result
