"""A proposer and a training signal in Python. compiled_plugins.pyx has the same two in Cython.

Try: corefx bench -p examples/plugins.py:Follow -p single-flip
"""

import math

from corefx.plugins import Move, Proposer, Signal


class Follow(Proposer):
    """A random item follows another into its cluster or, if it draws itself, leaves."""

    def propose(self, state, rng):
        item, leader = rng.integers(state.n_items, size=2)
        return Move([item], None if leader == item else state.labels[leader])

    def log_ratio(self, state, move):
        # Any member of a cluster leads there, and there is one way to be alone.
        forth = 1 if move.target is None else state.sizes[move.target]
        back = max(state.sizes[state.labels[move.items[0]]] - 1, 1)
        return math.log(back / forth)


class Cautious(Signal):
    """Each rightly joined pair earns 1, and each wrongly joined one loses `cost`."""

    def __init__(self, cost=3.0):
        self.cost = cost

    def gain(self, state, move):
        source = state.members(state.labels[move.items[0]])
        staying = list(set(source) - set(move.items))
        joined = [] if move.target is None else state.members(move.target)
        return self.worth(move.items, joined) - self.worth(move.items, staying)

    def worth(self, items, others):
        right = self.gold[items][:, None] == self.gold[others]
        return right.sum() - self.cost * (~right).sum()
