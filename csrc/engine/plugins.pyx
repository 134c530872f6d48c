"""Adapters that let a walk call a proposer or a signal written in Python."""

cimport cython
from libc.math cimport INFINITY, isfinite

from corefx._core.base.rng cimport Rng, next_bits
from corefx._core.base.types cimport i32
from corefx._core.engine.model.partition cimport Partition
from corefx._core.engine.search.proposers cimport Proposer
from corefx._core.engine.training.signals cimport Signal

from collections import namedtuple
from numbers import Integral, Real
from operator import index

import numpy as np

from corefx.base.errors import UsageError

Move = namedtuple("Move", ["items", "target"], defaults=[None])
Move.__doc__ = "Transfer `items`, all of one cluster, to cluster `target`, or to a new one if None."


@cython.final
cdef class State:
    """A read-only view of a walk's partition. It changes as the walk goes on: copy what you keep.

    A cluster is a number below `n_items`, which means nothing and is reused once it is empty.
    """

    cdef Partition partition
    cdef readonly i32 n_items
    cdef readonly object labels
    cdef object all_sizes, all_clusters, landscape, pair_scores

    def __cinit__(self, Partition partition not None, landscape=None):
        self.landscape = landscape
        self.partition = partition
        self.n_items = partition.n_items
        self.labels = read_only(partition.label[:self.n_items])
        self.all_sizes = read_only(partition.size[:self.n_items])
        self.all_clusters = read_only(partition.clusters)

    @property
    def clusters(self):
        """The clusters in use, in no particular order."""
        return self.all_clusters[:self.partition.n_clusters]

    @property
    def sizes(self):
        """The size of each cluster, by number: 0 for one that is not in use."""
        return self.all_sizes

    @property
    def scores(self):
        """The symmetric pair scores, as an array or a SciPy CSR array. A signal sees None."""
        if self.pair_scores is None and self.landscape is not None:
            self.pair_scores = self.landscape.pair_scores()
        return self.pair_scores

    def members(self, cluster):
        """A new array of the cluster's items, in no particular order."""
        if not isinstance(cluster, Integral) or not 0 <= cluster < self.n_items:
            raise UsageError(f"a cluster is a number below {self.n_items}, not {cluster!r}")
        members = np.empty(self.partition.size[<i32>cluster], dtype=np.int32)
        cdef i32[::1] room = members
        if room.shape[0]:
            self.partition.list_members(cluster, &room[0])
        return members

    def after(self, move):
        """A new array of the labels as they would be after `move`."""
        labels = self.labels.copy()
        target = self.partition.empty_cluster() if move.target is None else move.target
        labels[list(move.items)] = target
        return labels


cdef read_only(i32[::1] values):
    return np.asarray(memoryview(values).toreadonly())


cdef staged_move(Partition partition):
    items, target = partition.staged()
    return Move(items, None if partition.opens_target() else target)


cdef str method_name(plugin, str method):
    return f"{type(plugin).__name__}.{method}"


@cython.final
cdef class PythonProposer(Proposer):
    """Asks `plugin` for each move, and checks its answers."""

    cdef object plugin, landscape, generator, move
    cdef State state

    def __init__(self, plugin, landscape, bint adapts):
        self.plugin = plugin
        self.landscape = landscape
        self.adapts = adapts
        self.n_items = landscape.n_items

    def affinity(self):
        return self.plugin.affinity()

    cdef int propose(self, Partition partition, Rng* rng) except -1 nogil:
        with gil:
            if self.state is None or self.state.partition is not partition:
                self.state = State(partition, self.landscape)
                self.generator = np.random.default_rng(next_bits(rng))
            self.move = self.plugin.propose(self.state, self.generator)
            return self.move is not None and self.stage(partition)

    cdef bint stage(self, Partition partition) except -1:
        move = self.move
        try:
            if not isinstance(move, Move):
                raise TypeError("it must return a Move or None")
            target = None if move.target is None else index(move.target)
            return partition.stage([index(item) for item in move.items], target)
        except (TypeError, UsageError) as error:
            name = method_name(self.plugin, "propose")
            raise UsageError(f"{name} returned a bad move, {move!r:.200}: {error}") from None

    cdef double log_ratio(self, Partition partition, Rng* rng) except? -1e300 nogil:
        with gil:
            ratio = self.plugin.log_ratio(self.state, self.move)
            if not isinstance(ratio, Real) or not ratio < INFINITY:
                name = method_name(self.plugin, "log_ratio")
                raise UsageError(f"{name} must return a finite number or -inf, not {ratio!r:.200}")
            return ratio

    cdef int observe(self, Partition partition, double delta) except -1 nogil:
        if self.adapts:
            with gil:
                self.plugin.observe(self.state, self.move, delta)
        return 0


@cython.final
cdef class PythonSignal(Signal):
    """Asks `plugin` for each move's gain, and checks its answers."""

    cdef object plugin, move
    cdef State state

    def __init__(self, plugin, i32 n_items):
        self.plugin = plugin
        self.n_items = n_items

    cdef double delta(self, Partition partition) except? -1e300 nogil:
        with gil:
            if self.state is None or self.state.partition is not partition:
                self.state = State(partition)
            self.move = staged_move(partition)
            gain = self.plugin.gain(self.state, self.move)
            if not isinstance(gain, Real) or not isfinite(gain):
                name = method_name(self.plugin, "gain")
                raise UsageError(f"{name} must return a finite number, not {gain!r:.200}")
            return gain

    cdef int accept(self, Partition partition) except -1 nogil:
        with gil:
            self.plugin.accept(self.state, self.move)
        return 0
