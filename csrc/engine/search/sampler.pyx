"""The Metropolis-Hastings walk over partitions.

`score` is always that of the current partition. `best` has a label for each item, and differs from
the current labels only at the items listed in `strayed`.
"""

from libc.math cimport INFINITY, fabs

from corefx._core.base.rng cimport next_bits, seeded
from corefx._core.base.types cimport u64
from corefx._core.engine.model.partition cimport NONE

import numpy as np

cdef extern from "<time.h>" nogil:
    cdef struct timespec:
        long tv_sec
        long tv_nsec
    int TIME_UTC
    int timespec_get(timespec* moment, int base)

KINDS = ("transfer", "merge", "split")

cdef enum:
    BLOCK = 256     # steps between looks at the clock

# The running score drifts by rounding, which must not pass for progress.
cdef double DRIFT = 1e-11


cdef inline double now() noexcept nogil:
    cdef timespec moment
    timespec_get(&moment, TIME_UTC)
    return moment.tv_sec + 1e-9 * moment.tv_nsec


cdef class Walk:
    """A walk that starts with every item alone, at score 0, and keeps the best state it meets.

    The factor and the proposer belong to this walk from now on.
    """

    def __init__(self, Factor factor not None, Proposer proposer not None, u64 seed):
        if proposer.n_items not in (0, factor.n_items):
            raise ValueError(f"the proposer is for {proposer.n_items} items, not {factor.n_items}")
        self.partition = Partition(factor.n_items)
        self.factor = factor
        self.proposer = proposer
        self.rng = seeded(seed)
        self.temperature = 1
        self.cooling = 1
        self.adapting = True
        self.best = np.arange(factor.n_items, dtype=np.int32)
        self.strayed = np.empty(factor.n_items, dtype=np.int32)
        self.has_strayed = np.zeros(factor.n_items, dtype=np.uint8)

    cdef int run(self, i64 steps) except -1 nogil:
        cdef double delta, log_odds
        cdef bint observed = self.adapting and self.proposer.adapts
        cdef i64 _step
        for _step in range(steps):
            self.steps += 1
            if self.proposer.propose(self.partition, &self.rng):
                self.proposed[kind_of_move(self.partition)] += 1
                delta = self.factor.delta(self.partition)
                log_odds = delta / self.temperature
                if self.exact and delta > -INFINITY:
                    log_odds += self.proposer.log_ratio(self.partition, &self.rng)
                if observed:
                    self.proposer.observe(self.partition, delta)
                if accepts(log_odds, 1, &self.rng):
                    self.accepted[kind_of_move(self.partition)] += 1
                    self.commit(delta)
                else:
                    self.partition.discard()
            self.temperature *= self.cooling
        return 0

    cdef int force(self, double delta) except -1 nogil:
        self.commit(delta)
        return 0

    cdef void commit(self, double delta) noexcept nogil:
        cdef i32 index, item
        for index in range(self.partition.move.count):
            item = self.partition.moved[index]
            if not self.has_strayed[item]:
                self.has_strayed[item] = True
                self.strayed[self.n_strayed] = item
                self.n_strayed += 1
        self.factor.accept(self.partition)
        self.partition.apply()
        self.score += delta
        if self.score > self.best_score + DRIFT * fabs(self.best_score):
            self.keep_as_best()

    cdef void keep_as_best(self) noexcept nogil:
        cdef i32 index, item
        for index in range(self.n_strayed):
            item = self.strayed[index]
            self.best[item] = self.partition.label[item]
            self.has_strayed[item] = False
        self.n_strayed = 0
        self.best_score = self.score

    def place(self, const i32[::1] labels not None):
        """Go from all items alone to `labels`, numbers below the number of items.

        That state is the first best. An item that is forbidden to join the first item of its
        cluster stays alone.
        """
        cdef i32 item, n_items = self.partition.n_items
        cdef double delta
        if labels.shape[0] != n_items or self.partition.n_clusters != n_items:
            raise ValueError("a walk is placed from singletons, with one label for each item")
        for item in range(n_items):
            if not 0 <= labels[item] < n_items:
                raise ValueError("labels must be numbers below the number of items")
        cdef i32[::1] cluster_of = np.full(n_items, NONE, dtype=np.int32)
        with nogil:
            for item in range(n_items):
                if cluster_of[labels[item]] == NONE:
                    cluster_of[labels[item]] = self.partition.label[item]
                    continue
                self.partition.begin(self.partition.label[item], cluster_of[labels[item]])
                self.partition.take(item)
                delta = self.factor.delta(self.partition)
                if delta > -INFINITY:
                    self.force(delta)
                else:
                    self.partition.discard()
            self.keep_as_best()

    def advance(self, i64 steps, double seconds=0.05):
        """Take up to `steps` steps and return how many were taken.

        It returns early after about `seconds`, so that the caller can see Ctrl-C.
        """
        cdef i64 first = self.steps, last = first + steps
        cdef double began = now()
        if self.partition.n_items < 2:
            self.steps = last
        self.partition.discard()
        with nogil:
            while self.steps < last:
                self.run(min(<i64>BLOCK, last - self.steps))
                if fabs(now() - began) >= seconds:
                    break
        return self.steps - first

    def record(self, i32[:, ::1] labels not None, double[::1] scores not None, i64 thin):
        """Fill each row of `labels`, and `scores`, with the state after about `thin` more steps.

        Returns the number of rows filled, which is short if they take more than a moment.
        """
        cdef i32 item, n_items = self.partition.n_items
        cdef Py_ssize_t row = 0
        cdef double began = now()
        if labels.shape[1] != n_items or labels.shape[0] != scores.shape[0]:
            raise ValueError("there must be a row of labels for each score")
        self.partition.discard()
        with nogil:
            while row < labels.shape[0] and (row == 0 or fabs(now() - began) < 0.05):
                if n_items > 1:
                    # At a fixed interval, a walk that alternates would show only one state.
                    self.run(thin + <i64>(next_bits(&self.rng) >> 63))
                for item in range(n_items):
                    labels[row, item] = self.partition.label[item]
                scores[row] = self.score
                row += 1
        return row

    def labels(self):
        """The current labels, numbered in order of first appearance."""
        return renumber_rows(np.atleast_2d(self.partition.labels()))[0]

    def best_labels(self):
        """The best labels so far, numbered in order of first appearance."""
        return renumber_rows(np.array(self.best, ndmin=2))[0]

    def moves(self):
        """For each kind of move, how many were proposed and how many accepted."""
        return {kind: (self.proposed[at], self.accepted[at]) for at, kind in enumerate(KINDS)}

    def apply(self, items, target=None):
        """Make a move as `Partition.stage` takes it, unless forbidden; returns its score change."""
        if not self.partition.stage(items, target):
            return 0.0
        cdef double delta = self.factor.delta(self.partition)
        if delta > -INFINITY:
            self.force(delta)
        self.partition.discard()
        return delta


def renumber_rows(labels):
    """Number each row's clusters in order of first appearance, in place; returns `labels`.

    The labels come from walks, so each is below the length of a row.
    """
    cdef i32[:, ::1] rows = labels
    cdef i32[::1] number_of = np.empty(rows.shape[1], dtype=np.int32)
    cdef Py_ssize_t row, item
    cdef i32 count
    for row in range(rows.shape[0]):
        number_of[:] = NONE
        count = 0
        for item in range(rows.shape[1]):
            if number_of[rows[row, item]] == NONE:
                number_of[rows[row, item]] = count
                count += 1
            rows[row, item] = number_of[rows[row, item]]
    return labels
