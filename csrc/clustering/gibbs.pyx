"""Gibbs sweeps over items and blocks of items, with parallel tempering.

Replica k has the stationary distribution exp(score / (temperature * ladder[k])), under the
constraints. A sweep redraws the cluster of each item given all others, and then that of each block
whose items are together. Blocks are fixed beforehand, so that is a Gibbs update too. Neighbouring
replicas then exchange each region in which they differ by the Metropolis rule. Regions are small
where the replicas mostly agree, so a large problem needs no finer ladder than a small one.
"""

cimport cython
from cpython.ref cimport PyObject
from libc.math cimport INFINITY, log, pow

from corefx._core.base.rng cimport Rng, next_below, next_uniform, seeded
from corefx._core.base.types cimport i32, i64, u8, u64
from corefx._core.clustering.connected cimport Connected
from corefx._core.clustering.crossover cimport Regions
from corefx._core.clustering.graph cimport Row, ScoreGraph
from corefx._core.clustering.sums cimport ClusterSums
from corefx._core.engine.search.sampler cimport accepts, kind_of_move

import numpy as np

from corefx._core.engine.search.sampler import KINDS


cdef extern from "clustering/table.h" nogil:
    float exp_negative(float exponent)
    int gibbs_choice(double* gains, float* weights, int count, double coldness, double draw)

cdef enum:
    MAX_REPLICAS = 64
    EXCHANGE = 3    # its place after the KINDS of move
    # A block is redrawn once in as many sweeps as it has multiples of this many items, which keeps
    # the cost of a sweep linear.
    CHEAP_BLOCK = 4
    # The edges or sums that one call may read before it returns, so that Ctrl-C is seen.
    MAX_WORK = 20_000_000


@cython.final
cdef class Blocks:
    """The clusters that a series of merges makes, as ranges of one ordering of the items."""

    cdef ScoreGraph graph
    cdef i32[::1] order             # (n_items)
    cdef i32[::1] starts, sizes     # (n_merges) in `order`
    cdef double[::1] inner          # (n_merges) the sum of a block's own scores, if they are dense

    def __init__(self, ScoreGraph graph not None, const i32[::1] kept not None,
                 const i32[::1] gone not None):
        """`kept` and `gone` are from `greedy_merges` of the same graph."""
        cdef i32 merge, item, one, other, end = 0, n_items = graph.n_items
        cdef i32 n_merges = <i32>kept.shape[0]
        cdef i32[::1] size = np.ones(n_items, dtype=np.int32)
        cdef i32[::1] start = np.zeros(n_items, dtype=np.int32)
        cdef double[::1] total = np.zeros(n_items)
        cdef const float* scores
        self.graph = graph
        self.order = np.empty(n_items, dtype=np.int32)
        self.starts = np.empty(n_merges, dtype=np.int32)
        self.sizes = np.empty(n_merges, dtype=np.int32)
        self.inner = np.zeros(n_merges)
        # A cluster that joins another starts after it: first as an offset, then as a place.
        for merge in range(n_merges):
            start[gone[merge]] = size[kept[merge]]
            size[kept[merge]] += size[gone[merge]]
            self.sizes[merge] = size[kept[merge]]
        for item in range(n_items):
            if start[item] == 0:
                start[item] = end
                end += size[item]
        for merge in reversed(range(n_merges)):
            self.starts[merge] = start[kept[merge]]
            start[gone[merge]] += start[kept[merge]]
        for item in range(n_items):
            self.order[start[item]] = item
        for merge in range(n_merges if graph.dense else 0):
            total[kept[merge]] += total[gone[merge]]
            for one in range(self.starts[merge], start[gone[merge]]):
                scores = graph.row(self.order[one]).scores
                for other in range(start[gone[merge]], self.starts[merge] + self.sizes[merge]):
                    total[kept[merge]] += scores[self.order[other]]
            self.inner[merge] = total[kept[merge]]


@cython.final
cdef class Gibbs:
    """A chain with the interface of `Walk`, whose step visits one item in each replica.

    `ladder` starts at 1. With `connected`, edges must connect each cluster, as they do in `labels`.
    """

    cdef ScoreGraph graph
    cdef list owned
    cdef PyObject* replicas[MAX_REPLICAS]   # ClusterSums, from the coldest
    cdef const double[::1] ladder
    cdef Blocks blocks
    cdef Connected connected
    cdef Regions regions
    cdef float[::1] weights                 # (n_items + 10) of the options
    cdef u8[::1] exchanged                  # (n_items) by region
    cdef Rng rng
    cdef i64[4] proposed, accepted          # in the coldest replica
    cdef i32[::1] best
    cdef i64 steps_a_call
    cdef readonly i64 steps
    cdef readonly double best_score         # of the states at the end of a sweep or an `advance`
    cdef public double temperature
    cdef public double cooling              # multiplies the temperature for each step
    cdef public bint adapting               # without effect: nothing adapts

    def __init__(self, ScoreGraph graph not None, labels, const double[::1] ladder not None,
                 Blocks blocks, bint connected, double cap, u64 seed):
        if not 0 < ladder.shape[0] <= MAX_REPLICAS:
            raise ValueError(f"a ladder has from 1 to {MAX_REPLICAS} temperatures")
        if blocks is not None and blocks.graph is not graph:
            raise ValueError("the blocks are of another graph")
        self.graph = graph
        self.owned = [ClusterSums(graph, labels, cap) for _ in range(ladder.shape[0])]
        for rung, replica in enumerate(self.owned):
            self.replicas[rung] = <PyObject*>replica
        self.ladder = ladder
        self.blocks = blocks
        self.connected = Connected(graph) if connected else None
        self.regions = Regions(graph.n_items)
        self.weights = np.empty(graph.n_items + 10, dtype=np.float32)
        self.exchanged = np.empty(graph.n_items, dtype=np.uint8)
        self.rng = seeded(seed)
        self.best = self.owned[0].labels()
        self.best_score = self.owned[0].score()
        self.steps_a_call = 1 + MAX_WORK // (
            ladder.shape[0] * (30 + graph.n_slots // max(graph.n_items, 1)))
        self.temperature = 1
        self.cooling = 1

    def advance(self, i64 steps):
        """Take up to `steps` steps, or fewer after a moment, and return how many were taken."""
        cdef i32 n_items = self.graph.n_items
        if n_items < 2:
            self.steps += steps
            return steps
        steps = min(steps, self.steps_a_call)
        cdef i64 last = self.steps + steps
        with nogil:
            while self.steps < last:
                self.run(min(last - self.steps, n_items - self.steps % n_items))
                self.keep_if_best()
        return steps

    def record(self, i32[:, ::1] labels not None, double[::1] scores not None, i64 thin):
        """Fill each row of `labels`, and `scores`, with the state after `thin` more steps.

        Returns the number of rows filled, which is short if they take more than a moment.
        """
        cdef i32 item, n_items = self.graph.n_items
        cdef Py_ssize_t row, n_rows = min(labels.shape[0], 1 + self.steps_a_call // (thin + 1))
        if labels.shape[1] != n_items or labels.shape[0] != scores.shape[0]:
            raise ValueError("there must be a row of labels for each score")
        with nogil:
            for row in range(n_rows):
                self.run(thin if n_items > 1 else 0)
                for item in range(n_items):
                    labels[row, item] = (<ClusterSums>self.replicas[0]).partition.label[item]
                scores[row] = (<ClusterSums>self.replicas[0]).total()
        return n_rows

    def best_labels(self):
        return np.array(self.best)

    def moves(self):
        """For each kind of move, and for exchanges, how many were proposed and accepted."""
        return {kind: (self.proposed[at], self.accepted[at])
                for at, kind in enumerate((*KINDS, "exchange"))}

    cdef void keep_if_best(self) noexcept nogil:
        cdef double score = (<ClusterSums>self.replicas[0]).total()
        cdef i32 item
        if score > self.best_score:
            self.best_score = score
            for item in range(self.graph.n_items):
                self.best[item] = (<ClusterSums>self.replicas[0]).partition.label[item]

    cdef void run(self, i64 steps) noexcept nogil:
        cdef i32 rung, item, first, end, n_items = self.graph.n_items
        cdef double coldness
        while steps:
            first = self.steps % n_items
            end = <i32>min(first + steps, <i64>n_items)
            for rung in range(self.ladder.shape[0]):
                coldness = 1 / (self.temperature * self.ladder[rung])
                for item in range(first, end):
                    self.redraw(<ClusterSums>self.replicas[rung], &item, 1, 0, coldness)
                if end < n_items:
                    continue
                if self.blocks is not None:
                    self.redraw_blocks(<ClusterSums>self.replicas[rung], coldness)
                (<ClusterSums>self.replicas[rung]).end_sweep()
            self.steps += end - first
            steps -= end - first
            if end == n_items:
                # Even and odd pairs take turns, which keeps a state moving in one direction.
                for rung in range(self.steps // n_items & 1, self.ladder.shape[0] - 1, 2):
                    self.exchange(rung)
            if self.cooling != 1:
                self.temperature *= pow(self.cooling, end - first)

    cdef void redraw_blocks(self, ClusterSums sums, double coldness) noexcept nogil:
        cdef const i32* label = &sums.partition.label[0]
        cdef const i32* items
        cdef i32 block, size, index
        cdef i64 sweep = self.steps // self.graph.n_items
        for block in range(self.blocks.sizes.shape[0]):
            size = self.blocks.sizes[block]
            if <unsigned int>(sweep + block) % <unsigned int>(1 + size // CHEAP_BLOCK):
                continue
            items = &self.blocks.order[self.blocks.starts[block]]
            index = 1
            while index < size and label[items[index]] == label[items[0]]:
                index += 1
            if index == size:
                self.redraw(sums, items, size, self.blocks.inner[block], coldness)

    cdef inline void redraw(self, ClusterSums sums, const i32* items, i32 count, double inner,
                            double coldness) noexcept nogil:
        # The items leave if the draw is below their chance of leaving, which has a cheap bound.
        cdef double draw = next_uniform(&self.rng)
        if not sums.tabled or draw < odds_of_leaving(sums, items, count, inner, coldness):
            self.choose(sums, items, count, inner, coldness, draw)

    cdef void choose(self, ClusterSums sums, const i32* items, i32 count, double inner,
                     double coldness, double draw) noexcept nogil:
        if self.graph.dense or self.connected is not None or self.graph.absent == -INFINITY:
            sums.gather(items, count, inner, NULL, 0)
        else:
            self.gather_with_stranger(sums, items, count, coldness)
        cdef i32 at = gibbs_choice(&sums.gains[0], &self.weights[0], sums.n_options, coldness, draw)
        if at and (not sums.tabled or sums.uncapped(sums.gains[at]) > -INFINITY):
            self.move(sums, items, count, sums.options[at])

    cdef void gather_with_stranger(self, ClusterSums sums, const i32* items, i32 count,
                                   double coldness) noexcept nogil:
        # The clusters that the items have no edge to are too many to list. As in Neal's algorithm
        # 8, one stands for them all: the items' own if it is such, or else one drawn uniformly.
        cdef i32 at, own = sums.partition.label[items[0]], stranger = own
        cdef bint whole = sums.partition.size[own] == count
        cdef i32 n_others = sums.partition.n_clusters - whole
        if n_others and (whole or touches(sums, items, count, own)):
            stranger = sums.partition.clusters[next_below(&self.rng, n_others)]
            if whole and stranger == own:
                stranger = sums.partition.clusters[n_others]
        sums.gather(items, count, 0, &stranger, 1)
        if n_others and not touches(sums, items, count, stranger):
            for at in range(sums.n_options):
                if sums.options[at] == stranger:
                    sums.gains[at] += log(n_others) / coldness

    cdef void move(self, ClusterSums sums, const i32* items, i32 count, i32 target) noexcept nogil:
        cdef i32 index, kind
        sums.partition.begin(sums.partition.label[items[0]], target)
        for index in range(count):
            sums.partition.take(items[index])
        kind = kind_of_move(sums.partition)
        cdef bint allowed = self.connected is None or self.connected.delta(sums.partition) == 0
        sums.partition.discard()
        if <PyObject*>sums == self.replicas[0]:
            self.proposed[kind] += 1
            self.accepted[kind] += allowed
        for index in range(count if allowed else 0):
            sums.move(items[index], target)

    cdef void exchange(self, i32 rung) noexcept nogil:
        cdef PyObject* cold = self.replicas[rung]
        cdef PyObject* hot = self.replicas[rung + 1]
        cdef double difference = (
            1 / self.ladder[rung] - 1 / self.ladder[rung + 1]) / self.temperature
        cdef i32 region, size, balance = 0
        self.regions.find(<ClusterSums>cold, <ClusterSums>hot)
        for region in range(self.regions.count):
            self.exchanged[region] = accepts(difference * self.regions.gains[region], 1, &self.rng)
            size = self.regions.starts[region + 1] - self.regions.starts[region]
            balance += size if self.exchanged[region] else -size
            self.proposed[EXCHANGE] += 1
            self.accepted[EXCHANGE] += self.exchanged[region]
        # If most items would move, the replicas change places and the other regions move.
        if balance > 0:
            self.replicas[rung] = hot
            self.replicas[rung + 1] = cold
        for region in range(self.regions.count):
            if self.exchanged[region] != (balance > 0):
                self.regions.exchange(<ClusterSums>cold, <ClusterSums>hot, region)


cdef inline double odds_of_leaving(ClusterSums sums, const i32* items, i32 count, double inner,
                                   double coldness) noexcept nogil:
    # An upper bound, from the table: every other cluster might attract as much as the rivals do.
    cdef i32 index, own = sums.partition.label[items[0]]
    cdef double rival = 0, support = -2 * inner
    for index in range(count):
        support += sums.table[own, items[index]]
        rival += sums.rival[items[index]]
    if sums.partition.size[own] > count:
        rival = max(rival, 0)
    if rival >= support:
        return 1
    return sums.partition.n_clusters * exp_negative(<float>((rival - support) * coldness))


cdef bint touches(ClusterSums sums, const i32* items, i32 count, i32 cluster) noexcept nogil:
    # Whether an edge leads from the items to any other item of the cluster.
    cdef i32 index
    cdef bint found = False
    cdef i64 edge
    cdef Row row
    for index in range(count):
        sums.marked[items[index]] = True
    for index in range(count):
        row = sums.graph.row(items[index])
        for edge in range(row.length):
            found |= ((sums.partition.label[row.others[edge]] == cluster)
                      & (sums.marked[row.others[edge]] == 0))
    for index in range(count):
        sums.marked[items[index]] = False
    return found


def count_led_by(const i32[:, ::1] samples not None, const i32[::1] leaders not None):
    """For each item, the samples in which its leader is the first item of its cluster."""
    cdef i32 item, label, n_items = <i32>samples.shape[1]
    cdef Py_ssize_t row
    if leaders.shape[0] != n_items:
        raise ValueError("each item needs a leader")
    result = np.zeros(n_items, dtype=np.int64)
    cdef i64[::1] counts = result
    cdef i32[::1] first = np.empty(n_items, dtype=np.int32)
    for row in range(samples.shape[0]):
        for item in reversed(range(n_items)):
            label = samples[row, item]
            if not 0 <= label < n_items:
                raise ValueError("labels must be numbers below the number of items")
            first[label] = item
        for item in range(n_items):
            counts[item] += first[samples[row, item]] == leaders[item]
    return result
