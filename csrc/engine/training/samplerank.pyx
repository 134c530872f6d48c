"""SampleRank: a walk that corrects the weights when they misrank a proposal and staying put."""

cimport cython
from libc.math cimport INFINITY, fabs

from corefx._core.base.rng cimport Rng, next_below, next_uniform
from corefx._core.base.types cimport i32, i64, u64
from corefx._core.engine.model.factors cimport Factor
from corefx._core.engine.model.linear cimport BestLinks
from corefx._core.engine.model.partition cimport NONE, ChangedPairs, Partition
from corefx._core.engine.search.proposers cimport Proposer
from corefx._core.engine.search.sampler cimport Walk, accepts, kind_of_move
from corefx._core.engine.training.signals cimport Signal
from corefx._core.learning.sparse cimport Gradient, Sparse
from corefx._core.learning.updates cimport UpdateRule

import numpy as np


@cython.final
cdef class TrainingWalk(Walk):
    """A walk over a factor whose weights are `rule`'s. Gold never decides acceptance.

    The better of the two states must win by `cost_margin` times the signal's change, and by at
    least `min_margin`. The rule is asked only when it does not. Given `along`, a move into a
    cluster is forbidden unless it joins a pair of that graph.
    """

    cdef Signal signal
    cdef UpdateRule rule
    cdef Gradient gradient
    cdef public double cost_margin, min_margin
    cdef public ChangedPairs along
    cdef public bint retries    # whether the proposer hears no verdict that an update has outdated
    cdef readonly i64 updates

    def __init__(self, Factor factor not None, Proposer proposer not None, u64 seed,
                 Signal signal not None, UpdateRule rule not None, Gradient gradient not None):
        super().__init__(factor, proposer, seed)
        if signal.n_items not in (0, factor.n_items):
            raise ValueError(f"the signal is for {signal.n_items} items, not {factor.n_items}")
        if gradient.slot.shape[0] != rule.weights.size:
            raise ValueError("the gradient must be as long as the weights")
        self.signal, self.rule, self.gradient = signal, rule, gradient

    cdef int run(self, i64 steps) except -1 nogil:
        cdef i64 _step
        for _step in range(steps):
            self.steps += 1
            if self.proposer.propose(self.partition, &self.rng):
                self.judge()
            self.rule.weights.tick()
            self.temperature *= self.cooling
        return 0

    cdef inline int judge(self) except -1 nogil:
        cdef i32 kind = kind_of_move(self.partition)
        cdef i64 updates_before = self.updates
        cdef double gain = 0, delta = -INFINITY
        if self.is_allowed():
            # The signal is worked out while the factor's features come from memory.
            self.factor.prefetch_move(self.partition)
            gain = self.signal.delta(self.partition)
            delta = self.factor.delta(self.partition)
        cdef double log_odds = delta / self.temperature
        self.proposed[kind] += 1
        if delta > -INFINITY:
            self.learn(delta, gain)
            if self.exact:
                log_odds += self.proposer.log_ratio(self.partition, &self.rng)
        if self.adapting and not (self.retries and self.updates > updates_before):
            self.proposer.observe(self.partition, delta)
        if accepts(log_odds, 1, &self.rng):
            self.accepted[kind] += 1
            self.signal.accept(self.partition)
            self.commit(delta)
        else:
            self.partition.discard()
        return 0

    cdef inline bint is_allowed(self) noexcept nogil:
        if self.along is None or self.partition.opens_target():
            return True
        self.along.find(self.partition)
        return self.along.n_joined > 0

    cdef inline void learn(self, double delta, double gain) noexcept nogil:
        cdef double sign = 2 * (gain > 0) - 1
        cdef double margin = sign * delta - max(self.cost_margin * fabs(gain), self.min_margin)
        if not fabs(gain) > 0 or margin > 0:
            return
        if self.rule.may_update(margin):
            self.gradient.clear()
            self.factor.add_gradient(self.partition, self.gradient, sign)
            if self.rule.update(self.gradient.merged(), margin):
                self.factor.reweigh()
                self.updates += 1

    cdef int force(self, double delta) except -1 nogil:
        self.signal.delta(self.partition)
        self.signal.accept(self.partition)
        self.commit(delta)
        return 0

    def examine(self, items, target=None):
        """A move's change of score, of signal and of features (a dict), without making it."""
        cdef i32 entry
        if not self.partition.stage(items, target):
            return 0.0, 0.0, {}
        cdef double delta = self.factor.delta(self.partition)
        cdef double gain = self.signal.delta(self.partition)
        self.gradient.clear()
        if delta > -INFINITY:
            self.factor.add_gradient(self.partition, self.gradient, 1)
        self.partition.discard()
        cdef Sparse change = self.gradient.merged()
        return delta, gain, {
            change.indices[entry]: change.values[entry] for entry in range(change.count)}


@cython.final
cdef class GoldHints(Proposer):
    """For training: in a `share` of steps, proposes that a random item follow its best gold link.

    The item takes its branch along if the model has `links`. Other steps are left to `proposer`.
    """

    cdef Proposer proposer
    cdef BestLinks links
    cdef const i32[::1] antecedents
    cdef double share
    cdef bint hinted

    def __init__(self, Proposer proposer not None, const i32[::1] antecedents not None,
                 double share, BestLinks links=None):
        self.n_items, self.adapts = <i32>antecedents.shape[0], proposer.adapts
        if proposer.n_items not in (0, self.n_items):
            raise ValueError(f"the proposer is for {proposer.n_items} items, not {self.n_items}")
        if self.n_items and not NONE <= np.min(antecedents) <= np.max(antecedents) < self.n_items:
            raise ValueError("an antecedent must be an item or -1")
        self.proposer, self.antecedents, self.share = proposer, antecedents, share
        self.links = links

    def affinity(self):
        return self.proposer.affinity()

    cdef int propose(self, Partition partition, Rng* rng) except -1 nogil:
        self.hinted = next_uniform(rng) < self.share
        if not self.hinted:
            return self.proposer.propose(partition, rng)
        cdef i32 item = next_below(rng, self.n_items)
        cdef i32 source = partition.label[item], target = source
        if self.antecedents[item] != NONE:
            target = partition.label[self.antecedents[item]]
        elif partition.size[source] > 1:
            target = partition.empty_cluster()
        if target == source:
            return 0
        if self.links is not None:
            return self.links.stage_branch(partition, item, target)
        partition.begin(source, target)
        partition.take(item)
        return 1

    cdef double log_ratio(self, Partition partition, Rng* rng) except? -1e300 nogil:
        return 0 if self.hinted else self.proposer.log_ratio(partition, rng)

    cdef int observe(self, Partition partition, double delta) except -1 nogil:
        return 0 if self.hinted else self.proposer.observe(partition, delta)
