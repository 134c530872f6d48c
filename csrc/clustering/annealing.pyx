"""Simulated annealing by sweeps, in which each item in turn may go to its best other cluster.

An item moves if it loses less than an exponential draw times its own temperature, `heat` times its
scale. Each item has a lower bound on that loss, so most visits read neither edges nor sums.
"""

cimport cython
from libc.math cimport INFINITY, fabs

from corefx._core.base.prefetch cimport prefetch, prefetch_span
from corefx._core.base.rng cimport Rng, next_below, next_bits, next_uniform, seeded
from corefx._core.base.types cimport i32, i64, u8, u64
from corefx._core.clustering.graph cimport AHEAD, MIN_PREFETCHED, Row, ScoreGraph, count_at
from corefx._core.clustering.sums cimport ClusterSums

import numpy as np

cdef enum:
    DRAW_BITS = 10
    BATCH = 64      # items whose draws are made together
    # Where absent pairs attract, an item also tries this many clusters that it has no edge to.
    MAX_EXTRAS = 32

# Quantiles of the exponential distribution, as a logarithm would be most of a visit.
cdef float[1 << DRAW_BITS] EXPONENTIAL
EXPONENTIAL[:] = (-np.log((np.arange(1 << DRAW_BITS) + 0.5) / (1 << DRAW_BITS))).tolist()
# A gain below this share of an item's sum or scale may be rounding.
cdef double ROUNDING = 1e-9


@cython.final
cdef class Annealer:
    """Moves the items of `sums`, each at a temperature in proportion to its entry of `scales`."""

    cdef ClusterSums sums
    cdef const double[::1] scales
    # Without a table: what each item's best move lost, less what its neighbours' moves may have
    # changed since. It overlooks the other items of clusters, so `forget` comes before the end.
    cdef float[::1] margins
    cdef Rng rng
    cdef i32 cursor

    def __init__(self, ClusterSums sums not None, const double[::1] scales not None, u64 seed):
        if scales.shape[0] != sums.graph.n_items:
            raise ValueError("each item needs a scale")
        self.sums = sums
        self.scales = scales
        self.margins = np.full(sums.graph.n_items, -INFINITY, dtype=np.float32)
        self.rng = seeded(seed)

    def forget(self):
        """Look at every item afresh."""
        self.margins[:] = -INFINITY

    def place(self, const i32[::1] labels not None):
        """Go to `labels`, as `ClusterSums.place` does, and look afresh at what that touches."""
        cdef i32[::1] before = self.sums.labels()
        cdef i32 item
        self.sums.place(labels)
        with nogil:
            for item in range(0 if self.sums.tabled else self.sums.graph.n_items):
                if self.sums.partition.label[item] != before[item]:
                    self.margins[item] = -INFINITY
                    self.lower_neighbours(item)

    def run(self, i64 steps, double heat):
        """Visit `steps` items and return how many moved. At a `heat` of 0, only gains count."""
        cdef i32 count, n_items = self.sums.graph.n_items
        cdef i64 moved = 0
        with nogil:
            while steps > 0 and n_items > 1:
                count = <i32>min(steps, <i64>min(<i32>BATCH, n_items - self.cursor))
                moved += self.run_batch(self.cursor, count, heat)
                steps -= count
                self.cursor += count
                if self.cursor == n_items:
                    self.cursor = 0
                    self.sums.end_sweep()
        return moved

    cdef i32 run_batch(self, i32 first, i32 count, double heat) noexcept nogil:
        cdef double[BATCH] tolerated
        cdef bint tabled = self.sums.tabled
        cdef i32 at, item, moved = 0
        for at in range(count):
            tolerated[at] = heat * self.scales[first + at] * EXPONENTIAL[
                next_bits(&self.rng) >> (64 - DRAW_BITS)]
        if count > 0 and self.sums.graph.n_items > MIN_PREFETCHED:
            self.prefetch_due(first, count, tolerated)
        for at in range(count):
            item = first + at
            if (self.tabled_margin(item) if tabled else self.margins[item]) < tolerated[at]:
                moved += self.visit(item, tolerated[at])
        return moved

    cdef void prefetch_due(self, i32 first, i32 count, const double* tolerated) noexcept nogil:
        # Reading a row fetches ahead into the next, which is no help when most items are skipped.
        cdef const i32* label = &self.sums.partition.label[0]
        cdef Row[BATCH] rows
        cdef i32 at, n_due = 0
        cdef i64 edge
        for at in range(count):
            if self.margins[first + at] < tolerated[at]:
                rows[n_due] = self.sums.graph.row(first + at)
                rows[n_due].length = min(rows[n_due].length, <i64>AHEAD)
                n_due += 1
        if 4 * n_due > 3 * count:
            return
        for at in range(n_due):
            prefetch_span(rows[at].others, 4 * rows[at].length + 60)
            prefetch_span(rows[at].scores, 4 * rows[at].length + 60)
        for at in range(n_due):
            for edge in range(rows[at].length):
                prefetch(&label[rows[at].others[edge]])
        for at in range(n_due):
            for edge in range(rows[at].length):
                prefetch(&self.sums.slots[label[rows[at].others[edge]]])

    cdef inline double tabled_margin(self, i32 item) noexcept nogil:
        if self.sums.partition.size[self.sums.partition.label[item]] == 1:
            return -self.sums.rival[item]
        return self.sums.support(item) - max(self.sums.rival[item], 0)

    cdef bint visit(self, i32 item, double tolerated) noexcept nogil:
        cdef i32 n_clusters = self.sums.partition.n_clusters, n_extras = 0, first = 0
        if self.sums.graph.absent > 0:
            n_extras = min(n_clusters, <i32>MAX_EXTRAS)
            first = next_below(&self.rng, n_clusters - n_extras + 1)
        self.sums.gather(&item, 1, 0, &self.sums.partition.clusters[first], n_extras)
        cdef const double* gains = &self.sums.gains[0]
        cdef double best = -INFINITY
        cdef i32 at, n_ties = 0, chosen = 0
        for at in range(1, self.sums.n_options):
            best = max(best, gains[at])
        if self.sums.tabled:
            best = self.sums.uncapped(best)
        cdef double loss = gains[0] - best
        cdef double rounding = ROUNDING * (self.scales[item] if self.sums.tabled else fabs(best))
        if best == -INFINITY or not loss < (tolerated if tolerated > 0 else -rounding):
            self.margins[item] = <float>loss if n_extras == 0 else -INFINITY
            return False
        for at in range(1, self.sums.n_options):
            if gains[at] == best:
                n_ties += 1
                if n_ties == 1 or next_below(&self.rng, n_ties) == 0:
                    chosen = at
        self.move(item, self.sums.options[chosen])
        self.margins[item] = <float>min(-loss, 0)
        return True

    cdef inline void move(self, i32 item, i32 target) noexcept nogil:
        self.sums.move(item, target)
        self.margins[item] = -INFINITY
        if not self.sums.tabled:
            self.lower_neighbours(item)

    cdef inline void lower_neighbours(self, i32 item) noexcept nogil:
        cdef Row row = self.sums.graph.row(item)
        cdef float absent = <float>self.sums.graph.absent
        cdef i64 edge
        for edge in range(row.length):
            self.margins[row.others[edge]] = lowered(
                self.margins[row.others[edge]], 2 * <float>fabs(row.scores[edge] - absent))

    def undo_losses(self, const i32[::1] before not None):
        """Take back each connected set of moves since `before` that did not gain.

        `before` holds this partition's own earlier labels.
        """
        cdef i32 first, count, n_items = self.sums.graph.n_items
        if before.shape[0] != n_items or not (
                0 <= np.min(before, initial=0) <= np.max(before, initial=0) <= n_items):
            raise ValueError("each item needs a label up to the number of items")
        cdef i32[::1] items = np.empty(n_items, dtype=np.int32)
        cdef i32[::1] current = self.sums.labels()
        cdef u8[::1] seen = np.zeros(n_items, dtype=np.uint8)
        with nogil:
            for first in range(n_items):
                if not seen[first] and before[first] != current[first]:
                    items[0] = first
                    count = list_changed(self.sums.graph, &before[0], &current[0], &items[0],
                                         &seen[0])
                    self.try_undoing(&items[0], count, &before[0], &current[0])

    cdef void try_undoing(self, const i32* items, i32 count, const i32* before,
                          const i32* current) noexcept nogil:
        # An item's neighbours either are among `items` or never moved.
        cdef double gain = 0
        cdef i64 edge, mass, n_absent = 0
        cdef i32 index, item, other, change
        cdef Row row
        for index in range(count):
            item = items[index]
            row = self.sums.graph.row(item)
            for edge in range(row.length):
                other = row.others[edge]
                change = (before[other] == before[item]) - (current[other] == current[item])
                if change and (other < item or before[other] == current[other]):
                    gain += change * <double>row.scores[edge]
                    n_absent -= change * count_at(row, edge)
        if gain <= 0 and self.sums.graph.absent == 0:
            return
        for index in range(count):
            item = items[index]
            mass = self.sums.graph.masses[item]
            n_absent += mass * (self.sums.slots[before[item]].mass
                                - self.sums.slots[current[item]].mass + mass)
            self.move(item, before[item])
        cdef bint keeps = self.sums.graph.with_absent(gain, n_absent) > 0
        for index in range(count if self.sums.graph.constrained else 0):
            keeps = keeps and self.sums.fits(items[index])
        for index in range(0 if keeps else count):
            self.move(items[index], current[items[index]])


cdef inline float lowered(float margin, float change) noexcept nogil:
    # Infinity less infinity is unknown, and so as low as can be.
    margin -= change
    return margin if margin == margin else -INFINITY


cdef i32 list_changed(ScoreGraph graph, const i32* before, const i32* current, i32* items,
                      u8* seen) noexcept nogil:
    # Extends `items` from its first to all that edges between changed items reach.
    cdef i32 other, index = 0, count = 1
    cdef i64 edge
    cdef Row row
    seen[items[0]] = True
    while index < count:
        row = graph.row(items[index])
        for edge in range(row.length):
            other = row.others[edge]
            if before[other] != current[other] and not seen[other]:
                seen[other] = True
                items[count] = other
                count += 1
        index += 1
    return count


def small_groups(ScoreGraph graph not None, const i32[::1] labels, double min_gain, double noise,
                 u64 seed):
    """Groups of a few items that attract each other, each within one cluster of `labels`, if given.

    As in the refinement of Leiden's algorithm, each item that is still alone joins a group: here
    the one with the highest mean score, which is first lowered by a random share up to `noise`,
    among those whose sum is above `min_gain`.
    """
    if labels is not None and labels.shape[0] != graph.n_items:
        raise ValueError("each item needs a label")
    cdef ClusterSums sums = ClusterSums(graph)
    cdef Rng rng = seeded(seed)
    cdef bint anywhere = labels is None
    cdef i32 item, at, group, chosen
    cdef double mean, best
    with nogil:
        for item in range(graph.n_items):
            if sums.partition.size[sums.partition.label[item]] > 1:
                continue
            sums.gather(&item, 1, 0, NULL, 0)
            chosen = item
            best = 0
            for at in range(1, sums.n_options):
                # A group has the number of its first item, which never leaves it.
                group = sums.options[at]
                if sums.gains[at] > min_gain and (anywhere or labels[group] == labels[item]):
                    mean = sums.gains[at] / sums.partition.size[group]
                    mean *= 1 - noise * next_uniform(&rng)
                    if mean > best:
                        chosen = group
                        best = mean
            if chosen != item:
                sums.move(item, chosen)
    return sums.labels()
